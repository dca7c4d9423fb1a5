//! What is fixed when a room is made. It is the first line of the room's file: keep the names.

use gradeline_verify::bank::{self, Snippet};
use serde::{Deserialize, Serialize};

use super::Millis;
use crate::limits;
use crate::refusal::Refusal;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Game {
    pub teams: bool,
    pub seconds: u32,
    pub questions: Vec<Question>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub id: String,
    pub code: String,
    pub stdin: String,
    pub output: String,
    pub is_error: bool,
    pub explanation: String,
    pub topic: String,
    pub difficulty: String,
    /// In the order shown, `output` among them. Empty when answers are typed.
    pub options: Vec<String>,
}

/// What a player sends as an answer.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reply {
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
    pub fn judge(&self, reply: Reply) -> Result<(String, bool), Refusal> {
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
