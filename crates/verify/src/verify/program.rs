//! What is run, and what was seen when it ran.

use std::path::PathBuf;

use serde::Serialize;

use super::conditions::Factor;
use crate::bank::{Effect, Kind, Leeway, Snippet};

/// Code that runs in one process: a snippet, or a whole lesson.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    pub stdin: String,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Step {
    pub kind: Kind,
    pub code: String,
    /// `None` for code that runs only for the sake of what follows.
    pub claim: Option<Effect>,
    pub leeway: Leeway,
}

impl Program {
    pub(super) fn of(snippet: &Snippet) -> Self {
        let (code, claim) = (snippet.code.clone(), Some(snippet.claim()));
        let step = Step { kind: Kind::Script, code, claim, leeway: Leeway::default() };
        Self { steps: vec![step], stdin: snippet.stdin.clone().unwrap_or_default() }
    }
}

/// One step, run once.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Observation {
    pub printed: String,
    /// Ways to show the value of the last line, the usual one first.
    pub values: Vec<String>,
    pub ending: Ending,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) enum Ending {
    #[default]
    Finished,
    /// By `SystemExit`, with status 0.
    Left,
    Raised(Exception),
    /// The process ended with this status, and no exception.
    Exited(i32),
    Killed {
        signal: i32,
    },
    /// The worker itself was ended.
    Lost,
    Limit(Limit),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Exception {
    pub name: String,
    pub message: String,
    /// A `raise` in the lesson made it, so no version of Python words it otherwise.
    pub is_own: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Limit {
    Processor,
    Waiting,
    Output,
    Memory,
    Processes,
    Disk,
}

impl Ending {
    /// The process did not live on to the next step.
    pub(super) fn is_fatal(&self) -> bool {
        !matches!(self, Self::Finished | Self::Left | Self::Raised(_))
    }

    pub(super) fn exception(&self, name: &str) -> Option<&Exception> {
        match self {
            Self::Raised(exception) if exception.name == name => Some(exception),
            _ => None,
        }
    }
}

/// All that was seen of one step under one interpreter. No list holds an observation twice.
#[derive(Debug, Clone, Default)]
pub(super) struct Evidence {
    /// With everything varied at once. The first is from the run with nothing changed.
    pub runs: Vec<Observation>,
    /// With one condition varied and the others held, for a step whose runs differ.
    pub trials: Vec<(Factor, Vec<Observation>)>,
}

/// The evidence on each step of a program, and the installed files that it loaded.
#[derive(Debug, Clone, Default)]
pub(super) struct Examination {
    pub steps: Vec<Evidence>,
    pub files: Vec<PathBuf>,
}
