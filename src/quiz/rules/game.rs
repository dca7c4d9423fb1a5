//! What is fixed when a room is made. It is the first line of the room's file: keep the names.

use serde::{Deserialize, Serialize};

use super::Millis;
use crate::bank::{self, Snippet};
use crate::quiz::limits;
use crate::quiz::refusal::Refusal;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Game {
    pub(crate) teams: bool,
    pub(crate) seconds: u32,
    pub(crate) questions: Vec<Question>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Question {
    pub(crate) id: String,
    pub(crate) code: String,
    pub(crate) stdin: String,
    pub(crate) output: String,
    pub(crate) is_error: bool,
    pub(crate) explanation: String,
    pub(crate) topic: String,
    pub(crate) difficulty: String,
    /// In the order shown, `output` among them. Empty when answers are typed.
    pub(crate) options: Vec<String>,
}

/// What a player sends as an answer.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Reply {
    Text(String),
    Choice(usize),
}

impl Game {
    pub(super) fn duration(&self) -> Millis {
        Millis::from(self.seconds) * 1000
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        let problem = if !limits::SECONDS.contains(&self.seconds) {
            let (least, most) = limits::SECONDS.into_inner();
            format!("The timer must be from {least} to {most} seconds.")
        } else if self.questions.is_empty() {
            "No snippet matches those filters.".to_owned()
        } else {
            return Ok(());
        };
        Err(Refusal::BadSettings(problem))
    }
}

impl Question {
    /// The reply as text, and whether it is right.
    pub(in crate::quiz) fn judge(&self, reply: Reply) -> Result<(String, bool), Refusal> {
        match reply {
            Reply::Choice(index) => {
                let option = self.options.get(index).ok_or(Refusal::BadAnswer)?;
                Ok((option.clone(), *option == self.output))
            }
            Reply::Text(_) if !self.options.is_empty() => Err(Refusal::BadAnswer),
            Reply::Text(text) if text.chars().count() > limits::ANSWER_CHARACTERS => {
                Err(Refusal::AnswerTooLong)
            }
            Reply::Text(text) => {
                let (output, is_error) = (self.output.clone(), self.is_error);
                let right =
                    bank::accepts(&Snippet { output, is_error, ..Snippet::default() }, &text);
                Ok((text, right))
            }
        }
    }
}
