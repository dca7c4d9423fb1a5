//! What an audit found. These types are its JSON: a field may be added, but never renamed or removed.

use serde::Serialize;
use serde_json::Value;

use crate::mutants::{Mutant, Source};

const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
pub struct Audit {
    version: u32,
    pub(super) mutants: Vec<MutantResult>,
    pub(super) rewordings: Vec<RewordingResult>,
    pub(super) cases: Vec<Cases>,
    pub(super) unreached: Vec<UnreachedLine>,
    pub(super) notes: Vec<String>,
}

#[derive(Debug, Serialize)]
pub(super) struct MutantResult {
    pub file: String,
    pub line: usize,
    pub change: String,
    /// The line after the change.
    pub code: String,
    pub status: MutantStatus,
    #[serde(flatten)]
    pub difference: Option<Difference>,
    /// A test ended in an error on it, which is a fault of that test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum MutantStatus {
    /// It does not get full marks.
    Caught,
    /// It gets full marks, though some input tells it from the model.
    Missed,
    /// It gets full marks, and no such input was found.
    Same,
}

#[derive(Debug, Serialize)]
pub(super) struct Difference {
    pub input: Value,
    /// The longest pause before a line, in seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub think: Option<f64>,
    /// What each does at the first place where they differ.
    pub model: String,
    pub mutant: String,
}

#[derive(Debug, Serialize)]
pub(super) struct RewordingResult {
    pub change: &'static str,
    /// Ids of tests.
    pub failed: Vec<String>,
}

/// What a `compare` test chose.
#[derive(Debug, Serialize)]
pub(super) struct Cases {
    pub test: String,
    pub inputs: Vec<Value>,
}

#[derive(Debug, Serialize)]
pub(super) struct UnreachedLine {
    pub file: String,
    pub line: usize,
    pub code: String,
}

impl Audit {
    pub(super) fn new() -> Self {
        Self {
            version: VERSION,
            mutants: Vec::new(),
            rewordings: Vec::new(),
            cases: Vec::new(),
            unreached: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Whether some bug gets full marks.
    pub fn has_missed(&self) -> bool {
        self.with_status(MutantStatus::Missed).next().is_some()
    }

    pub(super) fn with_status(&self, status: MutantStatus) -> impl Iterator<Item = &MutantResult> {
        self.mutants.iter().filter(move |mutant| mutant.status == status)
    }
}

impl MutantResult {
    pub(super) fn caught(source: &Source, mutant: &Mutant) -> Self {
        Self {
            file: source.file.clone(),
            line: mutant.line,
            change: mutant.change.clone(),
            code: mutant.changed_line(source),
            status: MutantStatus::Caught,
            difference: None,
            error: None,
        }
    }
}
