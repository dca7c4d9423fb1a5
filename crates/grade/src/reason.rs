//! Words what went wrong with a program, for a beginner.

use gradeline_console::console::Stop;
use gradeline_console::language::{Cause, Crash, Place};
use gradeline_console::sandbox::Excess;
use gradeline_console::session::call::Returned;
use gradeline_console::session::{Phase, Turn};
use gradeline_results::{Reason, ReasonKind};

/// Why a test did not pass. It is boxed because it travels as an error.
pub type Verdict<T = ()> = Result<T, Box<Reason>>;

#[rustfmt::skip]
const SIGNALS: [(i32, &str); 6] = [
    (libc::SIGSEGV, "a segmentation fault (SIGSEGV): it used memory that is not its own"),
    (libc::SIGBUS, "a bus error (SIGBUS): it used memory that is not there"),
    (libc::SIGFPE, "an arithmetic error (SIGFPE), such as a division by zero"),
    (libc::SIGABRT, "an abort (SIGABRT), as after a failed assertion"),
    (libc::SIGILL, "an illegal instruction (SIGILL)"),
    (libc::SIGKILL, "the signal SIGKILL"),
];

pub(crate) fn because(kind: ReasonKind, message: impl Into<String>) -> Box<Reason> {
    Box::new(Reason::new(kind, message).with_full_stop())
}

/// Our fault or the machine's, and never the student's zero.
pub(crate) fn our_fault(error: impl std::fmt::Display) -> Box<Reason> {
    because(ReasonKind::GraderError, format!("The test could not be run: {error}"))
}

/// The crash, limit or debugger that ended a turn, or the exception that ended one of its calls.
pub fn failure(turn: &Turn) -> Option<Box<Reason>> {
    match &turn.phase {
        Phase::Returned(results) => {
            results.iter().find_map(call_failure).or_else(|| program_failure(turn))
        }
        _ => program_failure(turn),
    }
}

/// The same, leaving out what happened to calls.
pub(crate) fn program_failure(turn: &Turn) -> Option<Box<Reason>> {
    match &turn.phase {
        Phase::Waiting | Phase::Exited(_) | Phase::Returned(_) | Phase::Crashed(..) => {
            turn.crash().map(|crash| of_crash(&crash))
        }
        Phase::Stopped(why, limits) => Some(because(kind_of_stop(*why), why.describe(limits))),
        Phase::AtDebugger(debugger) => {
            let call = debugger.call;
            let message =
                format!("The program stopped at a debugger; remove the forgotten `{call}`");
            Some(placed(because(ReasonKind::Debugger, message), debugger.place.as_ref()))
        }
    }
}

/// Why a call gave no value, if it gave none.
pub(crate) fn call_failure(result: &Returned) -> Option<Box<Reason>> {
    if let Some(why) = &result.mistake {
        return Some(because(
            ReasonKind::AssignmentError,
            format!("The call can't be judged, as {why}"),
        ));
    }
    if let Some(said) = &result.misfit {
        let why = said.split_whitespace().collect::<Vec<_>>().join(" ");
        let message = format!("The call does not compile with this program: {why}");
        return Some(because(ReasonKind::BuildFailed, message));
    }
    let trace = result.trace.as_ref()?;
    let mut reason = match &result.crash {
        Some(crash) => of_crash(crash),
        None => Box::new(Reason {
            detail: Some(trace.clone()),
            ..Reason::new(ReasonKind::Crashed, "The call crashed.")
        }),
    };
    if let Some(name) = &result.missing {
        (reason.message, reason.detail) =
            (format!("The program has no function named {name}."), None);
    }
    Some(reason)
}

pub fn of_crash(crash: &Crash) -> Box<Reason> {
    use ReasonKind::*;
    let crashed = |what: &str| (Crashed, format!("The program crashed with {what}"));
    let (kind, message) = match &crash.cause {
        Cause::Exception { shown, .. } => crashed(shown),
        Cause::Thrown => crashed("an uncaught exception"),
        Cause::Panic(text) => crashed(&format!("a panic: {text}")),
        Cause::MaybeJoined(text) => (
            NotObserved,
            format!("A thread panicked, and the program may or may not have handled that: {text}"),
        ),
        Cause::Signal(signal) => match SIGNALS.iter().find(|(known, _)| known == signal) {
            Some((_, meaning)) => crashed(meaning),
            None => (Crashed, format!("The program was killed by signal {signal}")),
        },
        Cause::OutOfMemory => {
            (MemoryLimit, "The program asked for more memory than there is".to_owned())
        }
        Cause::Syntax(text) => (SyntaxError, format!("The program has a syntax error: {text}")),
        Cause::MissingLibrary { kind, name } => (
            MissingModule,
            format!(
                "The program needs the {kind} `{name}`, which is neither handed in nor installed here"
            ),
        ),
        Cause::MissingFile(name) => {
            (MissingFile, format!("The program loads {name}, which is not there"))
        }
        Cause::MissingMainClass(name) => {
            (MissingFile, format!("There is no class {name} to start"))
        }
        Cause::MissingCommand(name) => return program_missing(name),
        Cause::TooOld { feature, needs } => (
            InterpreterTooOld,
            format!("The program uses {feature}, which needs {needs}; the one here is too old"),
        ),
        Cause::NoDisplay => {
            (NotObserved, "The program opens a window, and there is no display here".to_owned())
        }
        Cause::NoTerminal => (
            NotObserved,
            "The program opens a terminal of its own, which the sandbox does not allow".to_owned(),
        ),
        Cause::Sanitizer { tool, found } => (Sanitizer, format!("{tool} reports: {found}")),
        Cause::SanitizerFailed => {
            (GraderError, "The sanitizer or valgrind can't work on this machine".to_owned())
        }
    };
    let reason = Reason { detail: crash.report.clone(), ..*because(kind, message) };
    placed(Box::new(reason), crash.place.as_ref())
}

/// A path is the student's to hand in, and a bare name the machine's to have.
pub(crate) fn program_missing(name: &str) -> Box<Reason> {
    match name.contains('/') && !name.starts_with('/') {
        true => file_missing(name.trim_start_matches("./")),
        false => our_fault(format!("`{name}` is not installed, or not on PATH")),
    }
}

pub(crate) fn file_missing(name: &str) -> Box<Reason> {
    because(ReasonKind::MissingFile, format!("The submission has no file named {name}"))
}

fn kind_of_stop(why: Stop) -> ReasonKind {
    match why {
        Stop::Over(Excess::Cpu | Excess::Wall) | Stop::ReadsForEver | Stop::SleepsForEver => {
            ReasonKind::TimeLimit
        }
        Stop::Over(Excess::Memory) => ReasonKind::MemoryLimit,
        Stop::Over(Excess::Output) => ReasonKind::OutputLimit,
        Stop::Over(Excess::Processes) => ReasonKind::ProcessLimit,
        Stop::Over(Excess::Disk | Excess::Folders) => ReasonKind::DiskLimit,
    }
}

fn placed(mut reason: Box<Reason>, place: Option<&Place>) -> Box<Reason> {
    if let Some(Place { file, line }) = place {
        (reason.file, reason.line) = (Some(file.clone()), *line);
    }
    reason
}
