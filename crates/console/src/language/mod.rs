//! What we know of single languages: their settings, their harnesses for `call`, and their crashes.

mod crash;
mod java;
mod native;
mod node;
mod python;
mod ruby;
mod sanitizer;
mod traceback;
pub(crate) mod version;

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

pub use crash::{Cause, Crash, Debugger, Place};
use regex::Regex;
pub use traceback::Traceback;

use crate::clock::Seed;
use crate::limits::Limits;
use crate::process::Status;
use crate::sandbox::{FOLDER, SUPPORT};

/// Files that every program can read.
pub(crate) const SUPPORT_FILES: [(&str, &str); 5] = [
    ("GradelineCalls.java", include_str!("GradelineCalls.java")),
    ("gradeline_values.py", include_str!("gradeline_values.py")),
    ("call.py", include_str!("call.py")),
    ("call.rb", include_str!("call.rb")),
    ("start.rb", include_str!("start.rb")),
];
/// The folder, among those files, for an assignment's stand-ins for libraries.
pub const STAND_INS: &str = "stand-ins";

const CRASH_LINES: usize = 12;
/// Only the end of the output is searched for a crash.
const TAIL_BYTES: usize = 64 << 10;

/// What the libraries for windows say on a machine that has no screen.
const NO_DISPLAY: [&str; 10] = [
    "no display name and no $display",
    "couldn't connect to display",
    "could not connect to display",
    "cannot open display",
    "can't open display",
    "failed to open display",
    "no available video device",
    "java.awt.headlessexception",
    "libawt_xawt.so",
    "importerror: libtk",
];

static DEBUGGER: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?m)^(\(Pdb\+*\)|ipdb>|\(byebug\)|\(rdbg\)|\[\d+\] pry\(.*\)>|irb\(.*\):\d+(:\d+)?>) *\z",
    )
});

/// The languages whose functions we can call, and whose source we can check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Python,
    Ruby,
    Java,
}

impl Language {
    pub fn of_source(name: &str) -> Option<Self> {
        let is_java = name.to_ascii_lowercase().ends_with(".java");
        Self::of_file(name).or(is_java.then_some(Self::Java))
    }

    /// The language of a script, which an interpreter starts as it is. Java has none.
    pub fn of_file(name: &str) -> Option<Self> {
        match Path::new(name).extension()?.to_ascii_lowercase().to_str()? {
            "py" => Some(Self::Python),
            "rb" => Some(Self::Ruby),
            _ => None,
        }
    }

    /// The language of an interpreter, or of a `#!` line that names one.
    pub fn of_interpreter(command: &str) -> Option<Self> {
        let name = command.rsplit('/').next().unwrap_or(command);
        let all = [("python", Self::Python), ("ruby", Self::Ruby)];
        all.into_iter().find(|(word, _)| name.contains(word)).map(|(_, language)| language)
    }

    pub fn interpreter(self) -> &'static str {
        match self {
            Self::Python => "python3",
            Self::Ruby => "ruby",
            Self::Java => "java",
        }
    }

    /// The words after the interpreter that load `entry` for calls.
    pub fn harness(self, support: &Path, entry: &str) -> [String; 2] {
        let name = match self {
            Self::Python => "call.py",
            Self::Ruby => "call.rb",
            Self::Java => "GradelineCalls.java",
        };
        [support.join(name).to_string_lossy().into_owned(), entry.to_owned()]
    }
}

/// For a command that gives an interpreter a script: the language, and the first file of the
/// program's that it will touch.
pub(crate) fn first_file(words: &[String]) -> Option<(Language, &str)> {
    const PLAIN_OPTIONS: [&str; 8] = ["-u", "-B", "-O", "-OO", "-s", "-S", "-q", "-w"];
    let language = Language::of_interpreter(words.first()?)?;
    let mut rest = words[1..].iter().skip_while(|word| PLAIN_OPTIONS.contains(&word.as_str()));
    let script = rest.next().filter(|word| !word.starts_with('-'))?;
    let [harness, _] = language.harness(Path::new(SUPPORT), "");
    Some((language, if *script == harness { rest.next()? } else { script }))
}

/// The settings that make runtimes quiet, quick to start and repeatable.
pub fn variables(
    support: &Path,
    temporary: &Path,
    limits: &Limits,
    seed: Option<Seed>,
) -> Vec<(&'static str, String)> {
    [
        python::variables(),
        ruby::variables(support, seed),
        java::variables(temporary, limits),
        node::variables(),
    ]
    .concat()
}

/// The settings that put an assignment's stand-ins on the load path.
pub fn stand_in_variables(support: &Path) -> Vec<(String, String)> {
    let folder = support.join(STAND_INS).to_string_lossy().into_owned();
    ["PYTHONPATH", "RUBYLIB"].map(|name| (name.to_owned(), folder.clone())).to_vec()
}

/// Output without what a runtime says about our own settings.
pub fn without_noise(text: String) -> String {
    java::without_notice(text)
}

/// The crash that ended a program: a signal, or an exception that nothing caught.
pub fn crash(output: &str, status: Status) -> Option<Crash> {
    if status == Status::Code(0) {
        return None;
    }
    let tail = tail(output);
    let readers = [python::crash, ruby::crash, java::crash, node::crash, native::panic];
    let read = || {
        let crash = readers.iter().find_map(|read| read(tail));
        let crash = crash.or_else(|| native::signal(tail, status));
        Some(finished(
            crash.or_else(|| lacks_display(tail).then(|| Crash::of(Cause::NoDisplay)))?,
            tail,
        ))
    };
    sanitizer::report(output).or_else(read)
}

/// A crash that the output alone can't tell from a message of the program's own. `read` gives a
/// file by the name that the program would use.
pub(crate) fn script_crash(
    output: &str,
    status: Status,
    words: &[String],
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> Option<Crash> {
    let tail = Some(tail(output)).filter(|_| status != Status::Code(0))?;
    Some(finished(ruby::script_crash(tail, words, read)?, tail))
}

fn tail(output: &str) -> &str {
    &output[output.floor_char_boundary(output.len().saturating_sub(TAIL_BYTES))..]
}

/// A crash that a program may outlive: of one of its threads, or a sanitizer's finding.
pub(crate) fn survived_crash(output: &str) -> Option<Crash> {
    let readers = [python::thread_crash, java::thread_crash];
    let of_thread = || Some(finished(readers.iter().find_map(|read| read(output))?, output));
    sanitizer::report(output).or_else(of_thread)
}

/// How many Ruby or Rust threads were reported to have failed, and the last one's failure.
pub(crate) fn joinable_failures(output: &str) -> Option<(usize, Crash)> {
    let reports = thread_reports(output);
    let last = &output[reports.last()?.clone()];
    let crash = native::panic(last).or_else(|| ruby::thread_crash(last))?;
    Some((reports.len(), finished(crash, output)))
}

/// Output without those reports, which are the runtime's words and not the program's; `None` if
/// it has none.
pub fn without_thread_reports(output: &str) -> Option<String> {
    let reports = Some(thread_reports(output)).filter(|it| !it.is_empty())?;
    let mut text = output.to_owned();
    reports.into_iter().rev().for_each(|report| text.replace_range(report, ""));
    Some(text)
}

fn thread_reports(output: &str) -> Vec<Range<usize>> {
    let of_ruby = ruby::thread_reports(output);
    if of_ruby.is_empty() { native::thread_reports(output) } else { of_ruby }
}

/// Cuts the report to its end, and tells what the sandbox lacks from the program's own faults.
fn finished(mut crash: Crash, output: &str) -> Crash {
    let report = crash.report.as_deref().unwrap_or(output);
    if lacks_display(report) {
        crash.cause = Cause::NoDisplay;
    } else if ["out of pty devices", "can't get Master/Slave"].iter().any(|it| report.contains(it))
    {
        crash.cause = Cause::NoTerminal;
    }
    let lines: Vec<_> = report.trim_end().lines().collect();
    let last = lines[lines.len().saturating_sub(CRASH_LINES)..].join("\n");
    crash.report = Some(last).filter(|last| !last.is_empty());
    crash
}

fn lacks_display(report: &str) -> bool {
    let report = report.to_lowercase();
    NO_DISPLAY.iter().any(|said| report.contains(said))
}

/// Whether the shell that ran the command `words` did not find a program named in it.
pub(crate) fn command_not_found(output: &str, status: Status, words: &[String]) -> Option<Crash> {
    let line =
        output.lines().find(|line| line.starts_with("sh: ") && line.ends_with("not found"))?;
    let name = line.rsplit(": ").nth(1)?;
    let is_named = words.iter().any(|word| word.split([' ', ';']).any(|it| it == name));
    let cause = Cause::MissingCommand(name.to_owned());
    (status == Status::Code(127) && is_named).then_some(Crash::of(cause))
}

/// Whether a waiting program has stopped at a debugger's prompt.
pub fn debugger(output: &str) -> Option<Debugger> {
    // Most programs then never need the pattern, which is slow to compile.
    if !output.trim_end_matches(' ').ends_with([')', '>']) {
        return None;
    }
    let prompt = DEBUGGER.captures(output)?.get(1)?.as_str();
    let call = match prompt {
        _ if prompt.contains("pry") => "binding.pry",
        _ if prompt.starts_with("irb") => "binding.irb",
        "(byebug)" => "byebug",
        "(rdbg)" => "debugger",
        _ => "breakpoint()",
    };
    let frame = regex(r"(?m)^(?:> |From: )(?<file>[^\s(:]+)(?:\(|:| @ line )(?<line>\d+)");
    Some(Debugger { call, place: frame.captures_iter(output).last().map(Place::of) })
}

/// Whether a path in a stack trace is one of the student's files.
fn is_students(path: &str) -> bool {
    path.starts_with(FOLDER) || !path.starts_with(['/', '<']) && !path.starts_with("node:")
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

#[cfg(test)]
mod tests;
