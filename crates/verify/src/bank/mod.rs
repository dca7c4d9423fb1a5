//! Reads and rewrites the files that hold snippets. Nothing here runs Python.
//!
//! Each bank format is parsed into one kind of tree that remembers where its values stand, so one
//! piece of code makes snippets of it, and an update replaces the bytes of a value and no others.

mod claim;
mod entry;
mod forgiving;
mod javascript;
mod keys;
mod lesson;
mod lexer;
mod rewrite;
mod slot;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

use std::borrow::Cow;
use std::path::Path;

pub use claim::{Effect, Kind, Leeway, Raised};
pub use entry::{Entry, Malformed, Snippet};
pub use forgiving::accepts;
use gradeline_text::failure::Failure;
pub use keys::{KeyName, Keys};
pub use lesson::{Block, Skip};
pub use rewrite::rewrite;
use source::Format;
pub use source::Source;

/// What a file holds.
#[derive(Debug, Clone)]
pub enum Document {
    Bank(Bank),
    Lesson(Vec<Block>),
}

impl Document {
    pub fn of(source: &Source, keys: &Keys) -> Result<Self, Failure> {
        match source.format() {
            Format::Markdown | Format::Transcript | Format::Notebook => {
                lesson::read(source).map(Self::Lesson)
            }
            _ => Bank::of(source, keys).map(Self::Bank),
        }
    }
}

/// The entries of a bank, in the file's order.
#[derive(Debug, Clone)]
pub struct Bank {
    pub entries: Vec<Entry>,
}

impl Bank {
    /// Reads the bank at `path`, whose extension gives the format.
    pub fn read(path: &Path, keys: &Keys) -> Result<Self, Failure> {
        Self::of(&Source::read(path)?, keys)
    }

    /// Reads a bank from memory. `name` gives the format, and stands in messages.
    pub fn parse(name: &str, text: &str) -> Result<Self, Failure> {
        Self::of(&Source::new(Path::new(name), text.as_bytes())?, &Keys::default())
    }

    pub fn of(source: &Source, keys: &Keys) -> Result<Self, Failure> {
        let text = &*without_fence(source.text());
        let nodes = match source.format() {
            Format::Yaml => yaml::entries(text, keys),
            Format::Json => javascript::json(text).map(|root| tree::entries(vec![root], keys)),
            Format::JsonLines => Ok(match javascript::json(text) {
                Ok(root) if !root.items().is_empty() => root.items().to_vec(),
                _ => javascript::json_lines(text),
            }),
            Format::JavaScript => javascript::entries(text, keys),
            Format::Table => table::entries(text, keys),
            Format::Markdown | Format::Transcript | Format::Notebook => {
                return Err(source.refusal("this is a lesson, and a bank is needed"));
            }
        };
        let nodes = nodes.map_err(|error| source.syntax_error(&error))?;
        let entries = nodes.iter().zip(1..).map(|(node, n)| Entry::new(node, n, source, keys));
        Ok(Self { entries: entries.collect() })
    }

    /// The entries that are well formed.
    pub fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        self.entries.iter().filter_map(|entry| entry.snippet.as_ref().ok())
    }

    pub(crate) fn malformed(&self) -> impl Iterator<Item = &Malformed> {
        self.entries.iter().filter_map(|entry| entry.snippet.as_ref().err())
    }
}

/// Blanks out the fence around a bank that was copied from a page, moving no other byte.
fn without_fence(text: &str) -> Cow<'_, str> {
    let inner = text.trim().strip_prefix("```").and_then(|rest| rest.split_once('\n'));
    let Some(inner) = inner.and_then(|(_, rest)| rest.strip_suffix("```")) else {
        return text.into();
    };
    let start = text.trim_end().len() - "```".len() - inner.len();
    ("\n".repeat(start) + inner).into()
}
