//! Compares console programs with the model: what they print, and the files that they write.

mod ahead;
pub(super) mod answers;
mod choose;
mod explore;
mod judge;
pub(super) mod literals;
pub mod play;
mod vary;

use std::collections::BTreeSet;

pub(super) use choose::choose;
pub(super) use judge::judge;
use play::Recording;
use serde::{Deserialize, Serialize};

/// What the model does on each case, the simplest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cases {
    pub runs: Vec<Recording>,
    /// The words in the model's string literals, which tell its wording from text that it computes.
    vocabulary: BTreeSet<String>,
}

impl Cases {
    /// Without the words of the source that no case shows, such as those of its docstrings.
    pub(super) fn for_students(&self) -> Self {
        let text_of = |run: &Recording| {
            let files = run.files.values().map(String::as_str).collect::<String>();
            format!("{} {} {files}", run.input.args.join(" "), run.screen()).to_lowercase()
        };
        let shown: String = self.runs.iter().map(text_of).collect();
        let mut cases = self.clone();
        cases.vocabulary.retain(|word| shown.contains(word));
        cases
    }
}
