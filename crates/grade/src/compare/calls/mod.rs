//! Compares functions with the model's: what they return, raise and print.

mod choose;
mod command;
pub(crate) mod example;
mod fairness;
mod judge;
mod ranking;
mod runner;
pub(super) mod source;
mod vary;

use std::collections::BTreeSet;

pub(super) use choose::{are_calls, choose};
use gradeline_console::language::Language;
pub(super) use judge::judge;
use runner::{Done, Ending};
use serde::{Deserialize, Serialize};

use crate::assignment::Test;
use crate::value::{Equality, Likeness, Value};

/// What the model does on each call, the simplest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Cases {
    pub calls: Vec<Case>,
    /// The words in the model's string literals, which tell its wording from text that it computes.
    vocabulary: BTreeSet<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub call: String,
    gives: Gives,
    printed: String,
    /// The answer is the model's own choice, which the handout may not make.
    #[serde(default)]
    is_convention: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Gives {
    /// As the harness wrote it.
    Value(serde_json::Value),
    /// Of this class.
    Exception(String),
    /// The call ends the program.
    Exit,
}

impl Cases {
    /// Without the words of the source that no case shows, such as those of its docstrings.
    pub(super) fn for_students(&self) -> Self {
        let shown: String = self
            .calls
            .iter()
            .map(|it| format!("{} {}", it.call, it.printed).to_lowercase())
            .collect();
        let mut cases = self.clone();
        cases.vocabulary.retain(|word| shown.contains(word));
        cases
    }

    pub(super) fn is_whole(&self) -> bool {
        let is_whole =
            |case: &Case| !matches!(case.gives, Gives::Value(_)) || case.value().is_some();
        !self.calls.is_empty() && self.calls.iter().all(is_whole)
    }
}

impl Case {
    /// `None` if the call could not be made, or did not finish.
    fn of(call: &str, Done { ending, printed }: Done) -> Option<Self> {
        let gives = match ending {
            Ending::Returned(it) if it.has_value() => Gives::Value(it.value),
            Ending::Returned(it) => {
                Gives::Exception(it.classes.first().filter(|_| it.missing.is_none())?.clone())
            }
            Ending::Exited => Gives::Exit,
            Ending::Failed(_) => return None,
        };
        Some(Self { call: call.to_owned(), gives, printed, is_convention: false })
    }

    fn value(&self) -> Option<Value> {
        if let Gives::Value(written) = &self.gives { Value::decode(written) } else { None }
    }

    fn gives_the_same_as(&self, other: &Self, test: &Test) -> bool {
        match self.value().zip(other.value()) {
            Some((ours, theirs)) => equality(test).compare(&ours, &theirs) == Likeness::Same,
            None => self.gives == other.gives,
        }
    }
}

fn language(test: &Test) -> Language {
    test.language().unwrap_or(Language::Python)
}

/// The model's way of working a float out is not the only right one.
fn equality(test: &Test) -> Equality {
    Equality { language: language(test), tolerance: test.tolerance, forgives_rounding: true }
}

#[cfg(test)]
mod tests;
