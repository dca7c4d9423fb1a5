//! Tells which question a turn of the model's asks, whatever values its prompt holds.

use std::collections::BTreeSet;

use crate::compare::console::answers::tokens::{Kind, tokens};
use crate::compare::console::answers::{has_prompt, prompt_of};
use crate::compare::console::literals::Literals;
use crate::compare::console::play::Recording;

pub(super) struct Questions {
    vocabulary: BTreeSet<String>,
    /// The model never asks: what it prints before a read is its answer to the line before.
    is_filter: bool,
}

impl Questions {
    pub fn new(examples: &[Recording], literals: &Literals) -> Self {
        let is_filter = examples.iter().all(|it| it.turns[0].is_empty() && !has_prompt(it));
        Self { vocabulary: literals.vocabulary(), is_filter }
    }

    /// The same for "Score for Ann: " and "Score for Bob: ".
    pub fn asked_by(&self, turn: &str) -> String {
        if self.is_filter {
            return String::new();
        }
        let prompt = prompt_of(turn);
        let words = tokens(&prompt, false).into_iter().filter(|it| it.kind == Kind::Word);
        let own = words.map(|it| it.text).filter(|it| self.vocabulary.contains(&it.to_lowercase()));
        let end = prompt.chars().last().filter(|it| ":?>=".contains(*it)).map(String::from);
        own.chain(end).collect::<Vec<_>>().join(" ")
    }
}
