//! What is run, and what was seen when it ran.

use std::path::PathBuf;

use serde::Serialize;

use super::conditions::Factor;
use super::lesson_files::LessonFiles;
use super::matching::Ignored;
use super::project::LessonOptions;
use crate::bank::{Block, Effect, Kind, Leeway, OnCrash, Pairing, Snippet};

/// Code that runs in one process: a snippet, or a whole lesson.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Program {
    pub steps: Vec<Step>,
    pub stdin: String,
    pub files: LessonFiles,
}

#[derive(Debug, Clone, Serialize)]
pub(super) struct Step {
    pub kind: Kind,
    pub code: String,
    /// `None` for code that runs only for the sake of what follows.
    pub claim: Option<Effect>,
    pub leeway: Leeway,
    pub ignored: Ignored,
    /// The claim may be only the start of what it prints.
    pub is_partial: bool,
    pub pairing: Pairing,
    /// `--update` must leave its output alone.
    pub is_protected: bool,
    /// An exception that the claim does not show is no fault.
    pub may_raise: bool,
}

impl Step {
    fn new(kind: Kind, code: String, claim: Option<Effect>) -> Self {
        let (leeway, ignored, is_partial, pairing, is_protected, may_raise) = Default::default();
        Self { kind, code, claim, leeway, ignored, is_partial, pairing, is_protected, may_raise }
    }

    /// The block's own options change those of the project.
    pub(super) fn of(block: &Block, options: &LessonOptions) -> Self {
        Self {
            leeway: options.leeway.with(&block.options),
            ignored: options.ignored.clone(),
            is_partial: block.is_partial,
            pairing: block.pairing,
            is_protected: block.is_protected,
            may_raise: block.on_crash == OnCrash::Allow,
            ..Self::new(block.kind, block.code.clone(), block.claim.clone())
        }
    }

    /// Its first line tells the worker what to prepare.
    pub(super) fn preparing(code: String) -> Self {
        Self::new(Kind::Prepare, code, None)
    }

    pub(super) fn is_part(&self) -> bool {
        matches!(self.kind, Kind::Part { .. })
    }
}

impl Program {
    pub(super) fn of(snippet: &Snippet) -> Self {
        let (code, claim) = (snippet.code.clone(), Some(snippet.claim()));
        let step = Step::new(Kind::Script, code, claim);
        Self {
            steps: vec![step],
            stdin: snippet.stdin.clone().unwrap_or_default(),
            files: LessonFiles::default(),
        }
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
    /// The lesson or a library worded it, so no version of Python words it otherwise.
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
    Folders,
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
