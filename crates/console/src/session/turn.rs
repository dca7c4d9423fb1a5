//! What one step of a session gives.

use super::call::Returned;
use crate::console::Stop;
use crate::language::{self, Crash, Debugger};
use crate::limits::Limits;
use crate::process::Status;

/// What a program printed before it waited for input or ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn {
    pub text: String,
    /// What a program on pipes wrote to standard error. On a terminal that is part of `text`.
    pub errors: String,
    pub phase: Phase,
    /// Where in `text` the keys were typed: all before was printed during the think time.
    /// `None` if nothing was typed.
    pub typed_at: Option<usize>,
    /// A Ruby or Rust thread that failed in this turn or an earlier one, and has not been joined.
    /// A program that is still waiting may yet do that.
    pub unjoined: Option<Box<Crash>>,
}

/// Where a program stands at the end of a turn.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Phase {
    Waiting,
    /// One result for each call.
    Returned(Vec<Returned>),
    Exited(Status),
    Crashed(Status, Box<Crash>),
    /// We killed it, under these limits.
    Stopped(Stop, Limits),
    AtDebugger(Debugger),
}

impl Turn {
    pub fn is_waiting(&self) -> bool {
        self.phase == Phase::Waiting
    }

    /// How the program ended, if it did so by itself.
    pub fn status(&self) -> Option<Status> {
        match self.phase {
            Phase::Exited(status) | Phase::Crashed(status, _) => Some(status),
            _ => None,
        }
    }

    /// As a shell gives it: 128 and the number of a signal.
    pub fn exit_code(&self) -> Option<i32> {
        self.status().map(|status| match status {
            Status::Code(code) => code,
            Status::Signal(signal) => 128 + signal,
        })
    }

    /// What ended the program, or else ended a thread of it or was found by a sanitizer.
    pub fn crash(&self) -> Option<Crash> {
        if let Phase::Crashed(_, crash) = &self.phase {
            return Some(Crash::clone(crash));
        }
        let survived =
            [&self.errors, &self.text].into_iter().find_map(|it| language::survived_crash(it));
        survived.or_else(|| self.unjoined.as_deref().filter(|_| !self.is_waiting()).cloned())
    }

    /// The result of the first call, once all have returned.
    pub fn returned(&self) -> Option<&Returned> {
        if let Phase::Returned(results) = &self.phase { results.first() } else { None }
    }

    /// Makes one turn of this and what followed it.
    pub fn extend(&mut self, later: Self) {
        self.text += &later.text;
        self.errors += &later.errors;
        self.phase = later.phase;
        self.unjoined = later.unjoined;
    }
}
