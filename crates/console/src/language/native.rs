//! Compiled programs: Rust's panics, and signals.

use std::sync::LazyLock;

use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::{locate, out_of_memory, regex, uncaught};
use crate::process::Status;

static PANIC: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"thread '[^'\n]*'[^\n]* panicked at (?<file>[^:\n]+):(?<line>[0-9]+):[0-9]+:\n(?<text>.*)",
    )
});

/// Each with what a shell prints for it, and what it means.
#[rustfmt::skip]
const SIGNALS: [(i32, &str, &str); 6] = [
    (libc::SIGSEGV, "Segmentation fault", "a segmentation fault (SIGSEGV): it used memory that is not its own"),
    (libc::SIGBUS, "Bus error", "a bus error (SIGBUS): it used memory that is not there"),
    (libc::SIGFPE, "Floating point exception", "an arithmetic error (SIGFPE), such as a division by zero"),
    (libc::SIGABRT, "Aborted", "an abort (SIGABRT), as after a failed assertion"),
    (libc::SIGILL, "Illegal instruction", "an illegal instruction (SIGILL)"),
    (libc::SIGKILL, "Killed", "the signal SIGKILL"),
];

pub(super) fn variables() -> Vec<(&'static str, String)> {
    // The leak check traces its own process, which the sandbox forbids.
    vec![("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0".into())]
}

pub(super) fn panic(output: &str) -> Option<Reason> {
    let panic = PANIC.captures_iter(output).last()?;
    let mut crash = uncaught(&format!("a panic: {}", &panic["text"]), &panic[0]);
    locate(&mut crash, Some(panic));
    Some(crash)
}

/// Behind a wrapper script, a signal shows as a code above 128 and a word from the shell.
pub(super) fn signal(output: &str, status: Status) -> Option<Reason> {
    let known = SIGNALS.iter().find(|(signal, said, _)| {
        status == Status::Signal(*signal)
            || (status == Status::Code(128 + signal) && output.contains(said))
    });
    let message = match (known, status) {
        (Some((_, _, meaning)), _) => format!("The program crashed with {meaning}."),
        (None, Status::Signal(signal)) => format!("The program was killed by signal {signal}."),
        (None, Status::Code(_)) => return None,
    };
    let crash = Reason::new(ReasonKind::Crashed, message);
    let is_memory = output.contains("std::bad_alloc") || output.contains("memory allocation of ");
    Some(if is_memory { out_of_memory(crash) } else { crash })
}
