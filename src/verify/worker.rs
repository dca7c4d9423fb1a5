//! Has one Python process run a list of jobs, and holds each to its limits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Instant;

use regex::bytes::Regex;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Settings;
use super::conditions::Factor;
use super::interpreter::Interpreter;
use super::launch::Launch;
use super::program::{Ending, Limit};
use super::protocol::{Job, Record, Recorder, Run};
use crate::limits::Limits;

macro_rules! sources {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("python/", $name)))),*] };
}

const SOURCES: [(&str, &str); 12] = sources!(
    "sitecustomize.py",
    "gradeline_worker/__init__.py",
    "gradeline_worker/clock.py",
    "gradeline_worker/conditions.py",
    "gradeline_worker/machine.py",
    "gradeline_worker/plain.py",
    "gradeline_worker/pretty.py",
    "gradeline_worker/records.py",
    "gradeline_worker/script.py",
    "gradeline_worker/server.py",
    "gradeline_worker/session.py",
    "gradeline_worker/stand_in.py"
);

/// Starts every record. No program prints it by chance.
const MARK: &str = "\u{1}gradeline-4f1c9a7e:";

/// Runs jobs that share a hash seed. A job that takes the worker down is the last in the answer.
pub(super) fn run(
    python: &Interpreter,
    jobs: &[&Job],
    settings: &Settings,
) -> io::Result<Vec<Run>> {
    let limits = settings.limits();
    let scratch = tempfile::Builder::new().prefix("gradeline-").rand_bytes(10).tempdir()?;
    let folder = &scratch.path().canonicalize()?;
    let name = &folder.file_name().unwrap_or_default().to_string_lossy();
    fs::create_dir_all(folder.join("hook/gradeline_worker"))?;
    SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join("hook").join(name), text))?;
    let mut request = format!("{MARK} {} {}\n", limits.memory, limits.disk);
    jobs.iter().for_each(|job| job.write_line(limits.cpu, &mut request));
    fs::write(folder.join("request"), request)?;

    let launch = Launch {
        python,
        script: &folder.join("run/main.py"),
        folder,
        environment: environment(python, folder, jobs[0].conditions.get(Factor::HashSeed)),
        errors: File::create(folder.join("errors"))?,
    };
    let (_process, output) = launch.start()?;
    let mut stream = Stream::new(output, limits);
    let broken = || {
        let errors = fs::read_to_string(folder.join("errors")).unwrap_or_default();
        io::Error::other(format!("it did not start as a worker\n{errors}"))
    };
    if stream.next_record(&mut Vec::new())?.is_err() {
        return Err(broken());
    }
    let mut runs = Vec::new();
    for job in jobs {
        let mut recorder = Recorder::new(job, name);
        let (ending, is_last) = loop {
            match stream.next_record(&mut recorder.printed)? {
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
            return if runs.is_empty() { Err(broken()) } else { Ok(runs) };
        }
        runs.push(recorder.finish(ending));
        if is_last {
            break;
        }
    }
    Ok(runs)
}

/// Nothing is inherited but what tells Python where its packages are.
fn environment(python: &Interpreter, folder: &Path, hash_seed: u32) -> Vec<(OsString, OsString)> {
    let mut search_path = folder.join("hook").into_os_string();
    let mut variables = Vec::new();
    for (name, value) in &python.variables {
        if name == "PYTHONPATH" {
            search_path.extend([":".as_ref(), value.as_os_str()]);
        } else {
            variables.push((name.clone(), value.clone()));
        }
    }
    let mut programs =
        python.executable.parent().unwrap_or(Path::new("/bin")).as_os_str().to_owned();
    programs.push(":/usr/local/bin:/usr/bin:/bin");
    let ours = [
        ("PYTHONPATH", search_path),
        ("PATH", programs),
        ("PYTHONHASHSEED", hash_seed.to_string().into()),
        ("LANG", "C.UTF-8".into()),
        ("TZ", "UTC0".into()),
        ("USER", "user".into()),
        // Threads don't survive a fork, and no window can be opened.
        ("OPENBLAS_NUM_THREADS", "1".into()),
        ("MPLBACKEND", "agg".into()),
    ];
    variables.extend(ours.map(|(name, value)| (name.into(), value)));
    variables
}

/// A worker's output.
struct Stream {
    pipe: File,
    limits: Limits,
    mark: Regex,
    buffer: Vec<u8>,
    /// How much of the buffer has been handed out.
    taken: usize,
}

impl Stream {
    fn new(pipe: File, limits: Limits) -> Self {
        let mark = Regex::new(MARK).expect("the mark is plain text");
        Self { pipe, limits, mark, buffer: Vec::new(), taken: 0 }
    }

    /// Adds the text before the next record to `printed`. Without a record, says why none came.
    fn next_record(&mut self, printed: &mut Vec<u8>) -> io::Result<Result<Record, Ending>> {
        let deadline = Instant::now() + self.limits.wall;
        loop {
            let unread = &self.buffer[self.taken..];
            let mark = self.mark.find(unread);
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
            if let Some(ending) = self.read_more(deadline)? {
                return Ok(Err(ending));
            }
        }
    }

    fn read_more(&mut self, deadline: Instant) -> io::Result<Option<Ending>> {
        let left = deadline.saturating_duration_since(Instant::now());
        let timeout = Timespec::try_from(left).map_err(io::Error::other)?;
        let mut watched = [PollFd::new(&self.pipe, PollFlags::IN)];
        let ready = rustix::io::retry_on_intr(|| poll(&mut watched, Some(&timeout)))?;
        if ready == 0 || left.is_zero() {
            return Ok(Some(Ending::Limit(Limit::Waiting)));
        }
        self.buffer.drain(..std::mem::take(&mut self.taken));
        let mut chunk = [0; 1 << 14];
        let length = self.pipe.read(&mut chunk)?;
        self.buffer.extend_from_slice(&chunk[..length]);
        Ok((length == 0).then_some(Ending::Lost))
    }
}
