//! Has one Python process run a list of jobs, and holds each to its limits.

use std::io::{self, Read};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use gradeline_console::limits::Limits;
use regex::bytes::Regex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::conditions::Factor;
use super::launch::{Launcher, Process};
use super::program::{Ending, Limit};
use super::protocol::{Job, Record, Recorder, Run};

/// Most snippets end sooner than this, and are never measured.
const MEASURING_PERIOD: Duration = Duration::from_millis(20);

/// Starts every record. No program prints it by chance.
const MARK: &str = "\u{1}gradeline-4f1c9a7e:";
static FINDER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(MARK).expect("the mark is plain text"));

/// Runs jobs that share a hash seed. A job that takes the worker down is the last in the answer.
pub(super) fn run(launcher: &Launcher, jobs: &[&Job]) -> io::Result<Vec<Run>> {
    let mut limits = launcher.settings.limits();
    limits.disk += jobs.iter().map(|job| job.files.size()).max().unwrap_or(0);
    let mut request = format!("{MARK} {} {}\n", limits.memory, limits.disk);
    jobs.iter().for_each(|job| job.write_line(limits.cpu, &mut request));
    let process = launcher.start(&request, jobs[0].conditions.get(Factor::HashSeed), limits)?;
    let folder = &process.run_folder.display().to_string();
    let mut stream = Stream { process, limits, buffer: Vec::new(), taken: 0 };
    // However short the limit for a snippet, the interpreter gets time to start.
    let to_start = limits.wall.max(Limits::TEST.wall);
    if stream.next_record(&mut Vec::new(), to_start)?.is_err() {
        return Err(stream.failure());
    }
    let mut runs = Vec::new();
    for job in jobs {
        let mut recorder = Recorder::new(job, folder);
        let (ending, is_last) = loop {
            // Copying a lesson's files is not its own doing.
            let is_copying = !recorder.has_begun && !job.files.files.is_empty();
            let patience = if is_copying { 10 * to_start } else { limits.wall };
            match stream.next_record(&mut recorder.printed, patience)? {
                Ok(record) => {
                    if let Some(ending) = recorder.take(record) {
                        break (ending, false);
                    }
                }
                Err(ending) => break (ending, true),
            }
        };
        if !recorder.has_begun {
            // An earlier job may have spoiled the worker; a new one gets another try.
            return if runs.is_empty() { Err(stream.failure()) } else { Ok(runs) };
        }
        runs.push(recorder.finish(ending));
        if is_last {
            break;
        }
    }
    Ok(runs)
}

/// A worker's output.
struct Stream {
    process: Process,
    limits: Limits,
    buffer: Vec<u8>,
    /// How much of the buffer has been handed out.
    taken: usize,
}

impl Stream {
    fn failure(&mut self) -> io::Error {
        io::Error::other(format!("it did not start as a worker\n{}", self.process.complaint()))
    }

    /// Adds the text before the next record to `printed`. Without a record, says why none came.
    fn next_record(
        &mut self,
        printed: &mut Vec<u8>,
        patience: Duration,
    ) -> io::Result<Result<Record, Ending>> {
        let began = Instant::now();
        let mut next_measure = began + MEASURING_PERIOD;
        loop {
            let unread = &self.buffer[self.taken..];
            let mark = FINDER.find(unread);
            // The end of the text may be the start of a mark.
            let text = mark.map_or(unread.len().saturating_sub(MARK.len()), |mark| mark.start());
            printed.extend_from_slice(&unread[..text]);
            self.taken += text;
            let line = mark.map_or(&[][..], |mark| &unread[mark.end()..]);
            let end = line.iter().position(|&byte| byte == b'\n');
            // A record spells a value twice, with two digits for a byte.
            if (printed.len() + end.unwrap_or(line.len()) / 4) as u64 > self.limits.output {
                return Ok(Err(Ending::Limit(Limit::Output)));
            }
            if let Some(end) = end {
                self.taken += MARK.len() + end + 1;
                return Ok(Ok(Record::parse(&line[..end])));
            }
            if Instant::now() >= next_measure {
                let is_late = began.elapsed() > patience;
                if let Some(limit) = self.process.excess().or(is_late.then_some(Limit::Waiting)) {
                    return Ok(Err(Ending::Limit(limit)));
                }
                next_measure = Instant::now() + MEASURING_PERIOD;
            }
            if !self.read_more(next_measure)? {
                return Ok(Err(Ending::Lost));
            }
        }
    }

    /// Reads what comes before `until`, and says whether the worker is still there.
    fn read_more(&mut self, until: Instant) -> io::Result<bool> {
        let left = until.saturating_duration_since(Instant::now());
        let timeout = Timespec::try_from(left).map_err(io::Error::other)?;
        let mut watched = [PollFd::new(&self.process.output, PollFlags::IN)];
        if rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))? == 0 {
            return Ok(true);
        }
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let mut chunk = [0; 1 << 14];
        let length = self.process.output.read(&mut chunk)?;
        self.buffer.extend_from_slice(&chunk[..length]);
        Ok(length > 0)
    }
}
