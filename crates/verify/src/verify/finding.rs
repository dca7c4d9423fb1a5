//! What `verify` has to say about a snippet.

use serde::{Deserialize, Serialize};

use super::version::Version;
use crate::bank::Effect;

/// A snippet has the first of these that applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Skipped,
    Invalid,
    Limit,
    MissingModule,
    Nondeterministic,
    EnvironmentDependent,
    VersionDependent,
    Wrong,
    Ok,
}

impl Status {
    pub fn passes(self) -> bool {
        matches!(self, Self::Ok | Self::Skipped)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Invalid => "invalid",
            Self::Limit => "limit",
            Self::MissingModule => "missing-module",
            Self::Nondeterministic => "nondeterministic",
            Self::EnvironmentDependent => "environment-dependent",
            Self::VersionDependent => "version-dependent",
            Self::Wrong => "wrong",
            Self::Ok => "ok",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub id: String,
    pub line: usize,
    /// The stored output.
    pub expected: Option<String>,
    pub code: String,
    pub verdict: Verdict,
    /// The version and status under each interpreter that ran it.
    pub versions: Vec<(String, Status)>,
    /// `--update` has just written its output.
    pub is_updated: bool,
    /// The baseline has it, so it does not fail.
    pub is_known: bool,
    /// A block with no output of its own. It is only listed as not compared.
    pub is_silent: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub status: Status,
    /// The cause, for any status but `Ok`.
    pub message: String,
    pub actual: Option<String>,
    /// Two outputs that differ, for a snippet that is not stable.
    pub outputs: Vec<String>,
    /// What every run did, if they agree and ended in order.
    pub real: Option<Effect>,
    /// What `--update` may store.
    pub correction: Option<Effect>,
    /// Why `--update` may not, though there is a real output.
    pub kept_because: Option<String>,
    /// The name in a NameError that was not expected.
    pub undefined: Option<String>,
    /// The code could not run to its end here, through no mistake in it.
    pub is_unfinished: bool,
    /// It raised an exception that is not shown, or ended the process.
    pub has_crashed: bool,
    /// If not, the status says only whether it ran.
    pub is_compared: bool,
    /// It is the output of a statement that never ran.
    pub is_unreached: bool,
}

impl Verdict {
    pub(super) fn new(status: Status, message: impl Into<String>) -> Self {
        let (actual, outputs, correction, undefined) = Default::default();
        let is_unfinished = status <= Status::MissingModule;
        Self {
            status,
            message: message.into(),
            actual,
            outputs,
            real: None,
            correction,
            undefined,
            is_unfinished,
            kept_because: None,
            has_crashed: false,
            is_compared: true,
            is_unreached: false,
        }
    }

    /// Stops `--update` from storing the real output.
    pub(super) fn keep(&mut self, why: &str) {
        if self.correction.take().is_some() {
            self.kept_because = Some(why.to_owned());
        }
    }

    /// One verdict from those of several interpreters. `None` if there are none.
    pub(super) fn combined(each: &[(Version, Self)]) -> Option<Self> {
        let (_, worst) = each.iter().min_by_key(|(_, verdict)| verdict.status)?;
        let having = |status| {
            let alike = each.iter().filter(|(_, verdict)| verdict.status == status);
            alike.map(|(version, _)| version.to_string()).collect::<Vec<_>>().join(", ")
        };
        let mut combined = worst.clone();
        if each.iter().any(|(_, other)| other.correction != worst.correction) {
            combined.correction = None;
        }
        if each.iter().all(|(_, other)| other.status == worst.status) {
            return Some(combined);
        }
        combined.message = format!("on Python {} {}", having(worst.status), worst.message);
        if let Some((_, right)) = each.iter().find(|(_, verdict)| verdict.status == Status::Ok) {
            combined.message =
                format!("it holds on Python {}; {}", having(Status::Ok), combined.message);
            if worst.status == Status::Wrong {
                combined.status = Status::VersionDependent;
                combined.outputs = right.actual.iter().chain(&worst.actual).cloned().collect();
            }
        }
        Some(combined)
    }
}

impl Finding {
    pub fn passes(&self) -> bool {
        self.verdict.status.passes() || self.is_known
    }

    pub(super) fn new(id: &str, line: usize, verdict: Verdict) -> Self {
        let (id, versions) = (id.to_owned(), Vec::new());
        let (expected, code, is_updated, is_known, is_silent) = Default::default();
        Self { id, line, expected, code, verdict, versions, is_updated, is_known, is_silent }
    }
}
