//! Makes a snippet of one entry of a bank.

use gradeline_text::tree::Style;

use super::keys::{Key, Keys, Rank};
use super::slot::{Slot, Spelling};
use super::source::{Format, Source};
use super::tree::{Node, Value};
use super::{json, table};

/// One "what does this print?" question. Its texts have `\n` for line ends.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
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
    pub(super) fn new(
        node: &Node,
        position: usize,
        spelling: Spelling,
        source: &Source,
        keys: &Keys,
    ) -> Self {
        let known = node.fields().filter_map(|(name, node)| {
            keys.meaning(name).map(|(key, rank)| Field { key, rank, node })
        });
        let fields = Fields { known: known.collect(), source };
        let written_id = fields.label(Key::Id).ok().flatten();
        let has_id = written_id.is_some();
        let id = written_id.unwrap_or_else(|| position.to_string());
        let line = source.line(node.span.start);
        // `skip` may also hold the reason.
        let skip = fields.label(Key::Skip).ok().flatten().is_some_and(|v| truth(&v) != Some(false));
        let snippet = match &node.value {
            Value::Map(_) => fields.snippet(),
            Value::Scalar(why, Style::Unreadable) => Err(why.clone()),
            _ => {
                Err("an entry needs the keys `code` and `output`, and this one has no keys".into())
            }
        };
        let snippet = match snippet {
            Ok(snippet) => Ok(Snippet { id, line, skip, ..snippet }),
            Err(message) => Err(Malformed { id, line, message, skip }),
        };
        let slot = fields
            .best(Key::Output)
            .ok()
            .flatten()
            .and_then(|field| Slot::of(field.node, spelling));
        let is_meant = [Key::Code, Key::Output].iter().all(|&key| fields.all(key).next().is_some());
        Self { snippet, has_id, is_meant, slot }
    }
}

struct Field<'a> {
    key: Key,
    rank: Rank,
    node: &'a Node,
}

struct Fields<'a> {
    known: Vec<Field<'a>>,
    source: &'a Source,
}

impl<'a> Fields<'a> {
    fn snippet(&self) -> Result<Snippet, String> {
        let code = self.text(Key::Code)?.filter(|code| !code.trim().is_empty());
        let lower = |key| self.label(key).map(|label| label.map(|text| text.to_lowercase()));
        let mut snippet = Snippet {
            code: code.ok_or_else(|| missing(Key::Code))?,
            output: self.text(Key::Output)?.ok_or_else(|| missing(Key::Output))?,
            is_error: self.is_error()?,
            tier: lower(Key::Tier)?,
            difficulty: lower(Key::Difficulty)?,
            topic: self.label(Key::Topic)?,
            explanation: self.label(Key::Explanation)?,
            distractors: self.distractors()?,
            stdin: self.text(Key::Stdin)?.filter(|text| !text.is_empty()),
            python: self.label(Key::Python)?,
            ..Snippet::default()
        };
        if self.source.format() == Format::Table {
            table::restore_booleans(&mut snippet);
        }
        Ok(snippet)
    }

    fn all(&self, key: Key) -> impl Iterator<Item = &Field<'a>> {
        self.known.iter().filter(move |field| field.key == key)
    }

    fn best(&self, key: Key) -> Result<Option<&Field<'a>>, String> {
        let Some(best) = self.all(key).min_by_key(|field| field.rank) else { return Ok(None) };
        if self.all(key).filter(|field| field.rank == best.rank).count() > 1 {
            return Err(format!("`{}` is given twice", key.name()));
        }
        Ok(Some(best))
    }

    fn text(&self, key: Key) -> Result<Option<String>, String> {
        let Some(field) = self.best(key)? else { return Ok(None) };
        match self.text_of(key, field.node) {
            Err(_) if field.rank.is_guess() && !matches!(key, Key::Code | Key::Output) => Ok(None),
            text => text,
        }
    }

    fn text_of(&self, key: Key, node: &Node) -> Result<Option<String>, String> {
        // In YAML, a list or mapping in brackets may be meant as text.
        let written = self.source.text().get(node.extent.clone()).unwrap_or_default();
        let is_bracketed = self.source.format() == Format::Yaml && written.starts_with(['[', '{']);
        let text = match &node.value {
            Value::Scalar(_, Style::Null) => return Ok(None),
            Value::Scalar(why, Style::Unreadable) => {
                return Err(format!("`{}`: {why}", key.name()));
            }
            Value::Scalar(text, _) => text,
            _ if key != Key::Code && is_bracketed => written,
            _ => return Err(format!("`{}` must be text, not a list or mapping", key.name())),
        };
        Ok(Some(text.replace("\r\n", "\n")))
    }

    /// A value in which surrounding space means nothing, and emptiness means absence.
    fn label(&self, key: Key) -> Result<Option<String>, String> {
        let text = self.text(key)?.map(|text| text.trim().to_owned());
        Ok(text.filter(|text| !matches!(text.as_str(), "" | "~" | "null")))
    }

    fn is_error(&self) -> Result<bool, String> {
        let Some(word) = self.label(Key::IsError)? else { return Ok(false) };
        let is_guess = self.best(Key::IsError)?.is_some_and(|field| field.rank.is_guess());
        truth(&word)
            .or(is_guess.then_some(false))
            .ok_or_else(|| format!("`is_error` must be true or false, not `{word}`"))
    }

    fn distractors(&self) -> Result<Vec<String>, String> {
        let mut found = Vec::new();
        let is_alone = self.all(Key::Distractors).count() == 1;
        for field in self.all(Key::Distractors) {
            if let Value::List(items) = &field.node.value {
                for item in items {
                    found.extend(self.text_of(Key::Distractors, item)?);
                }
            } else if let Some(text) = self.text_of(Key::Distractors, field.node)? {
                match text.as_str() {
                    "" => {}
                    cell if is_alone => found.extend(split_distractors(cell)),
                    _ => found.push(text),
                }
            }
        }
        Ok(found)
    }
}

/// Several distractors in one cell: a list of quoted strings, or parted by `|` or by line breaks.
fn split_distractors(cell: &str) -> Vec<String> {
    if let Some(Ok(list)) = cell.trim_start().starts_with('[').then(|| json::parse(cell)) {
        let is_quoted = |item: &Node| cell[item.span.clone()].starts_with(['"', '\'']);
        if !list.list().is_empty() && list.list().iter().all(is_quoted) {
            return list.list().iter().filter_map(Node::text).map(str::to_owned).collect();
        }
    }
    let parts = cell.split(if cell.contains('|') { '|' } else { '\n' });
    parts.map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

fn missing(key: Key) -> String {
    let name = key.name();
    format!("the entry has no `{name}`; if it goes by another name, pass --key {name}=NAME")
}

/// Reads a boolean as people and spreadsheets, in a few languages, write one.
fn truth(word: &str) -> Option<bool> {
    match word.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "x" | "on" => Some(true),
        "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero" | "waar" => Some(true),
        "false" | "f" | "no" | "n" | "0" | "off" => Some(false),
        "falsch" | "faux" | "falso" | "onwaar" => Some(false),
        _ => None,
    }
}
