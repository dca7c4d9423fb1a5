//! One entry of a bank: a snippet, or why it is none.

use super::question::{Draft, Question, Refusal};
use super::slot::Slot;

/// One "what does this print?" question. Its texts have `\n` for line ends.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Snippet {
    /// As written, or else the entry's position from 1.
    pub id: String,
    /// Where the entry starts in its file.
    pub line: usize,
    pub code: String,
    /// What the code prints, or with `is_error` the class of the exception that it raises.
    pub output: String,
    pub is_error: bool,
    /// In lower case, like `difficulty`.
    pub tier: Option<String>,
    pub difficulty: Option<String>,
    pub topic: Option<String>,
    pub explanation: Option<String>,
    pub distractors: Vec<String>,
    pub stdin: Option<String>,
    /// The versions of Python that it is meant for, as written.
    pub python: Option<String>,
    /// Marked as not to be verified.
    pub skip: bool,
    /// Where `output` is an answer that we had to interpret, and not simply what is printed.
    pub question: Option<Question>,
}

impl Snippet {
    /// Whether its distractors are the other options of a multiple-choice question.
    pub fn has_options(&self) -> bool {
        self.question.as_ref().is_some_and(Question::has_options)
    }
}

/// An entry that is no snippet.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Malformed {
    pub id: String,
    pub line: usize,
    pub message: String,
    pub skip: bool,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub snippet: Result<Snippet, Malformed>,
    /// The id was written in the file, not made from the position.
    pub has_id: bool,
    /// It has the keys for code and output, whatever else is wrong with it.
    pub is_meant: bool,
    pub(super) slot: Option<Slot>,
}

impl Entry {
    /// An entry that `--update` leaves alone. `skip` is whether the bank marks it to be skipped.
    pub(super) fn new(read: Result<Snippet, Refusal>, id: String, line: usize, skip: bool) -> Self {
        let snippet = match read {
            Ok(snippet) => Ok(Snippet { id, line, skip, ..snippet }),
            Err(Refusal::Invalid(message)) => Err(Malformed { id, line, message, skip }),
            Err(Refusal::Skipped(message)) => Err(Malformed { id, line, message, skip: true }),
        };
        Self { snippet, has_id: false, is_meant: true, slot: None }
    }

    /// Quiz tools let questions share a name, so a draft's is not held to be unique.
    pub(super) fn of_draft(mut draft: Draft, position: usize) -> Self {
        let (id, line) = (draft.id.take().unwrap_or(position.to_string()), draft.line);
        let read = draft.snippet();
        Self {
            is_meant: !matches!(read, Err(Refusal::Skipped(_))),
            ..Self::new(read, id, line, false)
        }
    }
}
