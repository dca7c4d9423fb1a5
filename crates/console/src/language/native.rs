//! Compiled programs: Rust's panics, and signals.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Cause, Crash, regex};
use crate::process::Status;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"thread '[^'\n]*'[^\n]* panicked at (?<file>[^:\n]+):(?<line>[0-9]+):[0-9]+:\n(?<text>.*)",
    )
});

/// All that is printed for a panic. Only a failed `assert_eq!` is known to take more lines.
static REPORT: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\n?thread '(?<name>[^'\n]*)'.* panicked at .*:\n.*\n?( +(left|right): .*\n)*(note: run with `RUST_BACKTRACE.*\n)?",
    )
});

/// What a shell prints for each.
const SIGNALS: [(i32, &str); 6] = [
    (libc::SIGSEGV, "Segmentation fault"),
    (libc::SIGBUS, "Bus error"),
    (libc::SIGFPE, "Floating point exception"),
    (libc::SIGABRT, "Aborted"),
    (libc::SIGILL, "Illegal instruction"),
    (libc::SIGKILL, "Killed"),
];

pub(super) fn panic(output: &str) -> Option<Crash> {
    let panic = PANIC.captures_iter(output).last()?;
    let cause = Cause::Panic(super::crash::shortened(&panic["text"]));
    Some(Crash::new(cause, panic.get(0)?.as_str(), Some(panic)))
}

/// Where `output` reports panics that ended only their own threads.
pub(super) fn thread_reports(output: &str) -> Vec<Range<usize>> {
    if !output.contains(" panicked at ") {
        return Vec::new();
    }
    let reports = REPORT.captures_iter(output).filter(|it| &it["name"] != "main");
    reports.map(|it| it.get_match().range()).collect()
}

/// Behind a wrapper script, a signal shows as a code above 128 and a word from the shell.
pub(super) fn signal(output: &str, status: Status) -> Option<Crash> {
    let signal = match status {
        Status::Signal(signal) => signal,
        Status::Code(code) => {
            SIGNALS.iter().find(|(signal, said)| code == 128 + signal && output.contains(said))?.0
        }
    };
    let is_memory = output.contains("std::bad_alloc") || output.contains("memory allocation of ");
    let cause = if is_memory { Cause::OutOfMemory } else { Cause::Signal(signal) };
    Some(Crash::of(cause))
}
