//! Entries that are more than code and its output: a prompt with code in it, options with a key, a
//! function with its input.
//!
//! Each becomes a snippet, and a [`Question`] that holds its answers against what the code did.
//! Reading them takes judgement, so they are never rewritten, and a doubt is never a finding.

mod answer;
mod call;
mod draft;
pub(super) mod options;
mod prompt;
mod python;
pub(super) mod rich;
#[cfg(test)]
mod tests;

pub(super) use answer::Answer;
pub(crate) use answer::{also_fits_error, is_about_other_options};
pub(super) use call::{literal, with_call};
pub(super) use draft::{Draft, Refusal};
pub(super) use prompt::{Aim, is_only_code};

use super::Effect;

/// The answers of an entry, and how sure we are of what it asks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Question {
    pub(super) form: Form,
    pub(super) answers: Vec<Answer>,
    pub(super) aim: Aim,
    /// The code may be incomplete, or not Python, so a NameError or SyntaxError proves nothing.
    pub(super) doubts_code: bool,
    /// What a key such as `2` marks if it counts the other way, where the bank does not show which.
    pub(super) other_key: Vec<usize>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Form {
    /// Exactly the marked options must be right.
    #[default]
    Choice,
    /// Any of the marked answers may be.
    Typed,
    /// As `Typed`, in any letter case.
    Caseless,
    /// A value, as Python would read it.
    Value,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ruling {
    Right,
    Wrong(String),
    /// More options are right than are marked.
    Ambiguous(String),
    /// A person has to look.
    Unclear(String),
}

impl Question {
    pub fn has_options(&self) -> bool {
        self.form == Form::Choice
    }

    /// Holds the answers against what `code` really did.
    pub fn rule(&self, code: &str, real: &Effect) -> Ruling {
        let right = answer::closest(&self.answers, self.form, real);
        let (marked, unmarked): (Vec<usize>, Vec<usize>) =
            right.iter().partition(|&&place| self.answers[place].is_marked);
        let is_complete = !self.has_options() || marked.len() == self.marked().count();
        if !marked.is_empty() && is_complete && (unmarked.is_empty() || !self.has_options()) {
            return Ruling::Right;
        }
        let raised = real.error.as_ref().map_or("", |error| &error.name);
        let lacks = matches!(raised, "NameError" | "SyntaxError" | "IndentationError");
        // Arguments that we took for another type.
        let lacks =
            lacks || self.form == Form::Value && matches!(raised, "TypeError" | "AttributeError");
        if self.aim == Aim::Other || self.aim == Aim::Unknown && right.is_empty() {
            return Ruling::Unclear(NOT_OUTPUT.into());
        } else if raised == "EOFError" {
            return Ruling::Unclear("its code waits for someone to type".into());
        } else if lacks && self.doubts_code {
            return Ruling::Unclear(format!("what was read as its code raises {raised}"));
        } else if !right.is_empty() && right == self.other_key {
            let why = "its key is right only if it counts otherwise; write it as a letter";
            return Ruling::Unclear(why.into());
        }
        let is_described = |answer: &Answer| answer.describes(code, real);
        let refers = self.marked().any(|answer| answer::includes_others(&answer.text));
        if refers || right.is_empty() && self.marked().any(is_described) {
            return Ruling::Unclear(IN_WORDS.into());
        }
        let key = self.letters((0..self.answers.len()).filter(|&at| self.answers[at].is_marked));
        match (self.has_options(), right.is_empty()) {
            (false, _) => Ruling::Wrong("the real output is not the stored answer".into()),
            (true, true) => Ruling::Wrong(format!("{key} is marked, and no option is right")),
            (true, false) if is_complete => Ruling::Ambiguous(format!(
                "{key} is marked, and {} is right too",
                self.letters(unmarked)
            )),
            (true, false) => {
                Ruling::Wrong(format!("{key} is marked, but {} is right", self.letters(right)))
            }
        }
    }

    /// Why it is no fault that the code has no one output, or does not end.
    pub fn excuse(&self, code: &str) -> Option<&'static str> {
        if self.aim != Aim::Output {
            return Some(NOT_OUTPUT);
        }
        self.marked().any(|answer| answer.describes(code, &Effect::default())).then_some(IN_WORDS)
    }

    fn marked(&self) -> impl Iterator<Item = &Answer> {
        self.answers.iter().filter(|answer| answer.is_marked)
    }

    fn letters(&self, places: impl IntoIterator<Item = usize>) -> String {
        let name = |place: usize| {
            let letter = ('A'..='Z').nth(place).map_or((place + 1).to_string(), String::from);
            format!("option {letter} ({:.40})", self.answers[place].text.replace('\n', "\\n"))
        };
        places.into_iter().map(name).collect::<Vec<_>>().join(" and ")
    }
}

const NOT_OUTPUT: &str = "it does not plainly ask what its code prints";
const IN_WORDS: &str = "its answer describes the output in words";
