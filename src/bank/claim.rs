//! What a bank or lesson says that some code does.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Snippet;

/// How code is meant to be run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Kind {
    /// A bank's snippet: a program of its own.
    Script,
    /// A lesson's block of code. Its output may end with the value of its last line.
    Fence,
    /// Typed at `>>>`, which echoes every value.
    Prompt,
    /// A notebook's cell, which shows the value of its last line.
    Cell,
}

/// What code does: as stored, or as it really ran.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Effect {
    /// `None` where only the exception is told.
    pub printed: Option<String>,
    /// The value that a notebook shows below the printed text.
    pub value: Option<String>,
    pub error: Option<Raised>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Raised {
    /// The exception's class.
    pub name: String,
    pub message: Option<String>,
}

/// What a transcript's `# doctest:` comment lets differ.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Leeway {
    /// `...` stands for any text.
    pub ellipsis: bool,
    pub spacing: bool,
}

impl Effect {
    pub(crate) fn printing(text: impl Into<String>) -> Self {
        Self { printed: Some(text.into()), ..Self::default() }
    }

    /// Reads text that shows an exception, with or without a traceback.
    pub(crate) fn ending_in_error(text: &str) -> Option<Self> {
        Some(Traceback::find(text)?.effect(text))
    }

    /// As one text, for a person to read.
    pub(crate) fn text(&self) -> String {
        let error = self.error.as_ref().map(Raised::line);
        let parts = [&self.printed, &self.value, &error].into_iter().flatten();
        let parts = parts.filter(|part| !part.is_empty());
        parts.map(|part| part.strip_suffix('\n').unwrap_or(part)).collect::<Vec<_>>().join("\n")
    }
}

impl Raised {
    /// As a traceback ends.
    pub(crate) fn line(&self) -> String {
        match self.message.as_deref() {
            None | Some("") => self.name.clone(),
            Some(message) => format!("{}: {message}", self.name),
        }
    }
}

impl Snippet {
    pub(crate) fn claim(&self) -> Effect {
        if !self.is_error {
            return Effect::printing(&self.output);
        }
        let error = Raised { name: self.output.trim().to_owned(), message: None };
        Effect { error: Some(error), ..Effect::default() }
    }
}

/// Where an exception is shown in a text.
pub(super) struct Traceback {
    /// Where it starts: all before was printed.
    pub start: usize,
    /// From the class's name to the end of that line.
    pub last_line: Range<usize>,
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^(-{20,}\n)?.*Traceback \((most recent call|innermost) last\)|^ *(File "|Cell In).*line \d"#;
    Regex::new(pattern).expect("the pattern is valid")
});

static LAST_LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^([\w<>]+\.)*[^\W\d]\w*(:.*| *)$").expect("the pattern is valid")
});

impl Traceback {
    pub(super) fn find(text: &str) -> Option<Self> {
        let (first, last) = (HEADING.find(text), HEADING.find_iter(text).last());
        let last_line = match last {
            // A message may run over several lines.
            Some(heading) => LAST_LINE.find_at(text, heading.end())?,
            None => LAST_LINE
                .find_iter(text)
                .last()
                .filter(|line| text[line.end()..].trim().is_empty())?,
        };
        Some(Self { start: first.unwrap_or(last_line).start(), last_line: last_line.range() })
    }

    /// Whether `text` has a traceback's heading, which tells it from output that only looks alike.
    pub(super) fn is_in(text: &str) -> bool {
        HEADING.is_match(text)
    }

    pub(super) fn effect(&self, text: &str) -> Effect {
        let line = text[self.last_line.clone()].trim_end();
        let (name, message) =
            line.split_once(':').map_or((line, None), |(n, m)| (n, Some(m.trim())));
        let error = Raised { name: name.to_owned(), message: message.map(str::to_owned) };
        let printed = Some(text[..self.start].to_owned()).filter(|text| !text.trim().is_empty());
        Effect { printed, value: None, error: Some(error) }
    }
}
