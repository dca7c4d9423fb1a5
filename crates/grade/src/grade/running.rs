//! A student's program while it runs: turns, with crashes, limits and calls told apart.

use std::io;
use std::time::Duration;

use gradeline_console::console::call::{Call, Caller, Returned};
use gradeline_console::console::{Console, State, Turn};
use gradeline_console::language;
use gradeline_console::process::Status;
use gradeline_results::{Reason, ReasonKind};

use super::{Verdict, because, our_fault};

pub struct Running {
    pub console: Console,
    caller: Caller,
    /// The words that started it.
    words: Vec<String>,
    was_interrupted: bool,
}

/// One turn.
#[derive(Debug, Clone)]
pub struct Seen {
    pub text: String,
    pub phase: Phase,
    /// Also after a crash.
    pub exit_code: Option<i32>,
    /// A program on pipes wrote to standard error, which `text` does not hold.
    pub has_errors: bool,
}

#[derive(Debug, Clone)]
pub enum Phase {
    Waiting,
    Exited,
    /// One outcome for each call.
    Returned(Vec<Returned>),
    /// It crashed, went over a limit, or stands at a debugger.
    Failed(Box<Reason>),
}

impl Running {
    pub(super) fn new(console: Console, words: Vec<String>) -> Self {
        Self { console, caller: Caller::default(), words, was_interrupted: false }
    }

    pub fn turn(&mut self) -> Verdict<Seen> {
        let turn = self.console.turn();
        self.read(turn)
    }

    pub fn pass(&mut self, time: Duration) -> Verdict<Seen> {
        let turn = self.console.pass(time);
        self.read(turn)
    }

    pub(super) fn settle(&mut self, time: Duration) -> Verdict<Seen> {
        let turn = self.console.settle(time);
        self.read(turn)
    }

    pub(crate) fn interrupt(&mut self) -> Verdict {
        self.was_interrupted = true;
        self.console.interrupt().map_err(our_fault)
    }

    /// The harness must have had its first turn.
    pub fn call(&mut self, calls: &[Call]) -> Verdict<Seen> {
        let turn = self.caller.call(&mut self.console, calls);
        self.read(turn)
    }

    pub(super) fn is_calling(&self) -> bool {
        !self.caller.is_idle()
    }

    fn read(&mut self, turn: io::Result<Turn>) -> Verdict<Seen> {
        let Turn { text, state } = turn.map_err(our_fault)?;
        let errors = self.console.take_errors();
        let failed = |reason| Phase::Failed(Box::new(reason));
        let (phase, exit_code) = match state {
            State::Stopped(why) => (failed(why.explain(self.console.limits())), None),
            State::Waiting => match self.caller.outcomes(&self.console) {
                Some(outcomes) => (Phase::Returned(outcomes), None),
                None => (language::debugger(&text).map_or(Phase::Waiting, failed), None),
            },
            // Dying of Ctrl-C is what that key is for.
            State::Ended(Status::Signal(libc::SIGINT)) if self.was_interrupted => {
                (Phase::Exited, Some(130))
            }
            State::Ended(status) => {
                let output = if errors.is_empty() { &text } else { &errors };
                let crash =
                    self.not_found(output, status).or_else(|| language::crash(output, status));
                let (Status::Code(code) | Status::Signal(code)) = status;
                let code = if status == Status::Code(code) { code } else { 128 + code };
                (crash.map_or(Phase::Exited, failed), Some(code))
            }
        };
        Ok(Seen { text, phase, exit_code, has_errors: !errors.is_empty() })
    }

    /// Whether our own shell could not find a program that the command names.
    fn not_found(&self, output: &str, status: Status) -> Option<Reason> {
        let line =
            output.lines().find(|line| line.starts_with("sh: ") && line.ends_with("not found"))?;
        let name = line.rsplit(": ").nth(1)?;
        let is_ours = self.words.iter().any(|word| word.split([' ', ';']).any(|it| it == name));
        (status == Status::Code(127) && is_ours).then(|| *program_missing(name))
    }
}

/// A path is the student's to hand in, and a bare name the machine's to have.
pub(super) fn program_missing(name: &str) -> Box<Reason> {
    match name.contains('/') && !name.starts_with('/') {
        true => file_missing(name.trim_start_matches("./")),
        false => our_fault(format!("`{name}` is not installed, or not on PATH")),
    }
}

pub(super) fn file_missing(name: &str) -> Box<Reason> {
    because(ReasonKind::MissingFile, format!("The submission has no file named {name}"))
}

/// Why a call gave no value, if it gave none.
pub(super) fn call_failure(outcome: &Returned) -> Option<Box<Reason>> {
    let trace = outcome.trace.as_ref()?;
    let mut reason = language::crash(trace, Status::Code(1)).unwrap_or_else(|| Reason {
        detail: Some(trace.clone()),
        ..Reason::new(ReasonKind::Crashed, "The call crashed.")
    });
    if let Some(name) = &outcome.missing {
        (reason.message, reason.detail) =
            (format!("The program has no function named {name}."), None);
    }
    Some(Box::new(reason))
}
