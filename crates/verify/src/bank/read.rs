//! Reads a bank in any format.

use std::borrow::Cow;
use std::path::Path;

use gradeline_text::failure::Failure;

use super::entry::{Entry, Malformed, Snippet};
use super::import::{self, anki, gift, listed, workbook};
use super::keys::Keys;
use super::question::Draft;
use super::slot::Spelling;
use super::source::{Format, Source};
use super::tree::{self, Node};
use super::{javascript, json, record, table, yaml};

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
        let at_line = |error| source.syntax_error(&error);
        let refusal = |why: String| source.refusal(&why);
        let records = |nodes: Vec<Node>, spelling| record::entries(&nodes, spelling, source, keys);
        let literals = |nodes| records(nodes, Some(Spelling::Literal));
        let drafts = |drafts: Vec<Draft>| {
            drafts.into_iter().zip(1..).map(|(draft, at)| Entry::of_draft(draft, at)).collect()
        };
        let listed = |is_markdown| {
            drafts(
                listed::read(source.text(), is_markdown).into_iter().map(|it| it.draft).collect(),
            )
        };
        let entries: Vec<Entry> = match source.format() {
            Format::Yaml => {
                records(yaml::entries(text, keys).map_err(at_line)?, Some(Spelling::Yaml))
            }
            Format::Json => {
                literals(tree::entries(vec![json::parse(text).map_err(at_line)?], keys))
            }
            Format::JsonLines => {
                literals(match text.trim_start().starts_with('[').then(|| json::parse(text)) {
                    Some(Ok(root)) if !root.list().is_empty() => root.list().to_vec(),
                    _ => json::lines(text),
                })
            }
            Format::JavaScript => {
                literals(javascript::entries(text, source.path(), keys).map_err(at_line)?)
            }
            Format::Table => {
                let (nodes, delimiter) = table::entries(text, keys).map_err(at_line)?;
                records(nodes, Some(Spelling::Cell { delimiter }))
            }
            Format::Workbook => {
                records(workbook::entries(source.archive(), keys).map_err(refusal)?, None)
            }
            Format::Xml => drafts(import::xml(text).map_err(refusal)?),
            Format::Package => drafts(import::package(source.archive()).map_err(refusal)?),
            Format::Gift => drafts(gift::read(text)),
            Format::Anki => drafts(anki::read(text).map_err(refusal)?),
            Format::Listed => listed(false),
            format => Some(listed(true))
                .filter(|entries: &Vec<_>| format == Format::Markdown && !entries.is_empty())
                .ok_or_else(|| source.refusal("this is a lesson, and a bank is needed"))?,
        };
        Ok(Self { entries })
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
