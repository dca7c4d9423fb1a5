//! What a bank or lesson says that some code does.

use gradeline_console::language::Traceback;
use serde::{Deserialize, Serialize};

use super::Snippet;

/// How code is meant to be run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Kind {
    /// A bank's snippet: a program of its own.
    Script,
    /// A lesson's block of code. Its output may end with the value of its last line.
    Fence,
    /// Typed at `>>>`, which echoes every value.
    Prompt,
    /// A notebook's cell, which shows the value of its last line.
    Cell,
    /// What one statement of the block before it does, which a comment shows. An exact one is as a
    /// tool would write it.
    Part { is_exact: bool },
    /// Sets up the variables for the blocks after it.
    Prepare,
}

/// What code does: as stored, or as it really ran.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    /// `None` where only the exception is told.
    pub printed: Option<String>,
    /// The value that a notebook shows below the printed text.
    pub value: Option<String>,
    pub error: Option<Raised>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raised {
    /// The exception's class.
    pub name: String,
    pub message: Option<String>,
}

impl Effect {
    pub fn printing(text: impl Into<String>) -> Self {
        Self { printed: Some(text.into()), ..Self::default() }
    }

    /// Reads text that shows an exception, with or without a traceback.
    pub fn ending_in_error(text: &str) -> Option<Self> {
        Some(Self::of_traceback(&Traceback::find(text)?, text))
    }

    /// What `text` claims, given where its traceback is.
    pub(super) fn of_traceback(traceback: &Traceback, text: &str) -> Self {
        let (name, message) = traceback.exception(text);
        let error = Raised { name: name.to_owned(), message: message.map(str::to_owned) };
        let printed = Some(text[..traceback.start].to_owned()).filter(|it| !it.trim().is_empty());
        Self { printed, value: None, error: Some(error) }
    }

    /// As one text, for a person to read.
    pub fn text(&self) -> String {
        let error = self.error.as_ref().map(Raised::line);
        let parts = [&self.printed, &self.value, &error].into_iter().flatten();
        let parts = parts.filter(|part| !part.is_empty());
        parts.map(|part| part.strip_suffix('\n').unwrap_or(part)).collect::<Vec<_>>().join("\n")
    }
}

impl Raised {
    /// As a traceback ends.
    pub fn line(&self) -> String {
        match self.message.as_deref() {
            None | Some("") => self.name.clone(),
            Some(message) => format!("{}: {message}", self.name),
        }
    }
}

impl Snippet {
    pub fn claim(&self) -> Effect {
        if !self.is_error {
            return Effect::printing(&self.output);
        }
        let error = Raised { name: self.output.trim().to_owned(), message: None };
        Effect { error: Some(error), ..Effect::default() }
    }
}
