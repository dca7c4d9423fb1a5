//! Reads a bank in any format.

use std::borrow::Cow;
use std::path::Path;

use gradeline_text::failure::Failure;

use super::entry::{Entry, Malformed, Snippet};
use super::keys::Keys;
use super::slot::Spelling;
use super::source::{Format, Source};
use super::{javascript, json, table, tree, yaml};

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
        let literals = |nodes| (nodes, Spelling::Literal);
        let read = match source.format() {
            Format::Yaml => yaml::entries(text, keys).map(|nodes| (nodes, Spelling::Yaml)),
            Format::Json => json::parse(text).map(|root| literals(tree::entries(vec![root], keys))),
            Format::JsonLines => {
                let array = text.trim_start().starts_with('[').then(|| json::parse(text));
                Ok(literals(match array {
                    Some(Ok(root)) if !root.list().is_empty() => root.list().to_vec(),
                    _ => json::lines(text),
                }))
            }
            Format::JavaScript => javascript::entries(text, source.path(), keys).map(literals),
            Format::Table => table::entries(text, keys)
                .map(|(nodes, delimiter)| (nodes, Spelling::Cell { delimiter })),
            _ => return Err(source.refusal("this is a lesson, and a bank is needed")),
        };
        let (nodes, spelling) = read.map_err(|error| source.syntax_error(&error))?;
        let entry = |(node, position)| Entry::new(node, position, spelling, source, keys);
        Ok(Self { entries: nodes.iter().zip(1..).map(entry).collect() })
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
