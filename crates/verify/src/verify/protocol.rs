//! The request that a worker reads, and the records that it sends among a program's output.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use super::conditions::{Conditions, Factor};
use super::lesson_files::LessonFiles;
use super::program::{Ending, Exception, Limit, Observation, Step};
use crate::bank::Kind;

/// Steps to run in one process.
#[derive(Debug, Clone)]
pub(super) struct Job<'a> {
    pub steps: Vec<&'a Step>,
    pub stdin: &'a str,
    pub files: &'a LessonFiles,
    pub conditions: Conditions,
    /// The steps are separate plain snippets, which import no more than these modules.
    pub plain_imports: Option<Vec<&'a str>>,
}

/// What came of a job. It has fewer observations than steps if one of them ended the process.
#[derive(Debug, Clone, Default)]
pub(super) struct Run {
    pub observations: Vec<Observation>,
    pub files: Vec<PathBuf>,
}

/// Where a held clock stands: today at noon, UTC.
static NOON: LazyLock<u64> = LazyLock::new(|| {
    const DAY: u64 = 24 * 60 * 60;
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY * DAY + DAY / 2
});

impl Job<'_> {
    pub(super) fn write_line(&self, processor_time: Duration, request: &mut String) {
        for factor in Factor::ALL {
            let _ = write!(request, "{}={} ", factor.name(), self.conditions.get(factor));
        }
        let _ = write!(
            request,
            "held={} now={} seconds={} report_files={} files={} modules={} stdin=",
            u8::from(self.conditions.is_held),
            *NOON,
            processor_time.as_secs_f64(),
            u8::from(self.conditions == Conditions::default()),
            self.files.digest,
            self.plain_imports.as_deref().unwrap_or_default().join(","),
        );
        push_hex(self.stdin, request);
        request.push_str(" |");
        for step in &self.steps {
            request.push_str(match step.kind {
                _ if self.plain_imports.is_some() => " plain:",
                Kind::Script => " script:",
                Kind::Fence => " fence:",
                Kind::Prompt => " prompt:",
                Kind::Cell => " cell:",
                Kind::Part { .. } => " part:",
                Kind::Prepare => " prepare:",
            });
            push_hex(&step.code, request);
        }
        request.push('\n');
    }

    fn is_script(&self) -> bool {
        self.plain_imports.is_none() && self.steps[0].kind == Kind::Script
    }
}

fn push_hex(text: &str, out: &mut String) {
    let digit = |value: u8| char::from(b"0123456789abcdef"[usize::from(value)]);
    out.extend(text.bytes().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]));
}

fn from_hex(word: &str) -> String {
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    let bytes: Vec<u8> = word.as_bytes().chunks(2).filter_map(byte).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A marked line, without its mark.
pub(super) struct Record {
    pub kind: String,
    fields: Vec<String>,
}

impl Record {
    pub(super) fn parse(line: &[u8]) -> Self {
        let line = String::from_utf8_lossy(line);
        let mut words = line.split(' ');
        let kind = words.next().unwrap_or_default().to_owned();
        Self { kind, fields: words.map(from_hex).collect() }
    }
}

/// Builds the `Run` of one job from its output and records.
pub(super) struct Recorder<'a> {
    job: &'a Job<'a>,
    /// The job's folder, whose path differs from worker to worker.
    folder: &'a str,
    run: Run,
    pub printed: Vec<u8>,
    current: Observation,
    pub has_begun: bool,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(job: &'a Job<'a>, folder: &'a str) -> Self {
        let (run, printed, current) = Default::default();
        Self { job, folder, run, printed, current, has_begun: false }
    }

    /// Takes in a record, and returns how the process ended if this is the job's last.
    pub(super) fn take(&mut self, record: Record) -> Option<Ending> {
        match (record.kind.as_str(), &record.fields[..]) {
            ("begun", _) => self.has_begun = true,
            ("value", values) => {
                self.current.values = values.iter().map(|v| self.tidy(v)).collect()
            }
            ("left", _) => self.current.ending = Ending::Left,
            ("raised", [name, message, own]) => {
                let (name, message) = (name.clone(), self.tidy(message));
                let exception = Exception { name, message, is_own: !own.is_empty() };
                self.current.ending = Ending::Raised(exception);
            }
            ("files", paths) => {
                let installed = paths.iter().filter(|path| !path.contains(self.folder));
                self.run.files.extend(installed.map(PathBuf::from));
            }
            ("step", _) => self.end_step(),
            ("too-deep", _) => return Some(Ending::Limit(Limit::Folders)),
            ("exit", [status]) => return Some(self.ending(status.parse().unwrap_or(1))),
            _ => {}
        }
        None
    }

    /// `status` is negative for a signal.
    fn ending(&self, status: i32) -> Ending {
        match (&self.current.ending, -status) {
            (_, libc::SIGPROF | libc::SIGXCPU) => Ending::Limit(Limit::Processor),
            (_, libc::SIGXFSZ) => Ending::Limit(Limit::Disk),
            // Python ends itself with SIGINT after a KeyboardInterrupt.
            (raised @ Ending::Raised(_), ..=0 | libc::SIGINT) => raised.clone(),
            (_, signal @ 1..) => Ending::Killed { signal },
            (Ending::Left, ..0) => Ending::Raised(Exception {
                name: "SystemExit".into(),
                message: status.to_string(),
                is_own: false,
            }),
            (clean, 0) if self.job.is_script() => clean.clone(),
            _ => Ending::Exited(status),
        }
    }

    pub(super) fn finish(mut self, ending: Ending) -> Run {
        if self.run.observations.len() < self.job.steps.len() {
            if matches!(ending, Ending::Limit(_)) {
                // How far it got is chance.
                self.printed.clear();
            }
            self.current.ending = ending;
            self.end_step();
        }
        self.run
    }

    fn end_step(&mut self) {
        self.current.printed = self.tidy(&String::from_utf8_lossy(&self.printed));
        self.printed.clear();
        self.run.observations.push(std::mem::take(&mut self.current));
    }

    /// Gives text one kind of line end, and makes a path in it vary with `Factor::Folder` alone.
    fn tidy(&self, text: &str) -> String {
        let text = text.replace("\r\n", "\n");
        if !text.contains(self.folder) {
            return text;
        }
        text.replace(self.folder, &format!("/folder-{}", self.job.conditions.get(Factor::Folder)))
    }
}
