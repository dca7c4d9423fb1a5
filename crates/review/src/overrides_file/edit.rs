//! Rewrites a YAML text to hold other content, touching only the entries that differ. Comments,
//! order, quoting and line ends stay. The caller reads the result back, since aliases can mislead.

use std::ops::Range;

use gradeline_text::yaml::{self, Document, Node, Style, quoted};
use serde_json::{Map, Value};

/// Maps this far down are written on one line, as a test's score and comment are.
const BLOCK_LEVELS: usize = 4;

/// Every scalar becomes text, or `null`.
pub fn to_json(node: &Node) -> Value {
    match &node.value {
        _ if node.is_null() => Value::Null,
        yaml::Value::Scalar(text, _) => text.as_str().into(),
        yaml::Value::List(items) => items.iter().map(to_json).collect(),
        yaml::Value::Map(entries) => {
            entries.iter().map(|(key, value)| (name(key), to_json(value))).collect()
        }
    }
}

/// The document's text, changed to read as the map `content`.
pub fn with_content(document: &Document, content: &Value) -> Option<String> {
    let (text, root) = (document.text.as_str(), &document.root);
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut editor = Editor { text, line_end, edits: Vec::new() };
    match &root.value {
        yaml::Value::Map(_) if editor.is_flow(root) => editor.in_flow(root, content)?,
        yaml::Value::Map(entries) => editor.in_block(entries, content.as_object()?, 0)?,
        _ => editor.insert(text.len(), editor.block(content.as_object()?.iter(), 0, 0)),
    }
    editor.edits.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut changed, mut copied) = (String::new(), 0);
    for (range, new) in editor.edits {
        changed += text.get(copied..range.start)?;
        changed += &new;
        copied = range.end;
    }
    Some(changed + text.get(copied..)?)
}

pub(super) fn is_empty(value: &Value) -> bool {
    value.is_null() || value.as_object().is_some_and(Map::is_empty)
}

/// Whether they are equal, where `null`, `{}` and a missing key all mean the same.
pub(super) fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Object(one), Value::Object(other)) => {
            one.iter().all(|(key, value)| is_same(value, &right[key]))
                && other.iter().all(|(key, value)| one.contains_key(key) || is_empty(value))
        }
        _ => left == right || (is_empty(left) && is_empty(right)),
    }
}

/// `value` on one line.
pub(super) fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => scalar(text),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Object(entries) => {
            let entries =
                entries.iter().map(|(key, value)| format!("{}: {}", scalar(key), flow(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

fn scalar(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|it| it.is_alphanumeric() || "._-/@".contains(it))
        && !text.eq_ignore_ascii_case("null");
    if is_plain { text.to_owned() } else { quoted(text) }
}

fn name(key: &Node) -> &str {
    key.text().unwrap_or_default()
}

struct Editor<'a> {
    text: &'a str,
    line_end: &'static str,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    /// Changes a map that has a line for each key.
    fn in_block(
        &mut self,
        entries: &[(Node, Node)],
        wanted: &Map<String, Value>,
        level: usize,
    ) -> Option<()> {
        for (key, node) in entries {
            match wanted.get(name(key)) {
                Some(value) if to_json(node) == *value => {}
                Some(value) => self.change_entry(key, node, value, level)?,
                None if is_empty(&to_json(node)) => {}
                None => self.remove_entry(key, node)?,
            }
        }
        let (key, node) = entries.last()?;
        let added = self.block(new_entries(entries, wanted), self.column(key), level);
        self.insert(self.lines_of(key, node)?.end, added);
        Some(())
    }

    fn change_entry(&mut self, key: &Node, node: &Node, value: &Value, level: usize) -> Option<()> {
        let lines = self.lines_of(key, node)?;
        let after_colon = key.span.end + self.text.get(key.span.end..)?.find(':')? + 1;
        // An alias or a merged entry has the place of its anchor.
        let is_here = |node: &Node| (after_colon..lines.end).contains(&node.span.start);
        let is_nothing =
            matches!(&node.value, yaml::Value::Scalar(text, Style::Plain) if text.is_empty());
        match (&node.value, value.as_object()) {
            (yaml::Value::Map(entries), Some(wanted))
                if !self.is_flow(node) && entries.iter().all(|(key, _)| is_here(key)) =>
            {
                self.in_block(entries, wanted, level + 1)?;
            }
            (_, Some(wanted)) if is_nothing || (is_here(node) && is_empty(&to_json(node))) => {
                if !is_nothing {
                    self.edits.push((after_colon..node.extent.end, String::new()));
                }
                self.insert(lines.end, self.block(wanted.iter(), self.column(key) + 2, level + 1));
            }
            _ if is_here(node) && !is_nothing && self.is_flow(node) => self.in_flow(node, value)?,
            _ => self
                .edits
                .push((after_colon..lines.end, format!(" {}{}", flow(value), self.line_end))),
        }
        Some(())
    }

    /// The entry's comments stay, each on a line of its own.
    fn remove_entry(&mut self, key: &Node, node: &Node) -> Option<()> {
        let (lines, mut scalars) = (self.lines_of(key, node)?, vec![key.span.clone()]);
        collect_scalars(node, &mut scalars);
        let (mut kept, mut start) = (String::new(), lines.start);
        for line in self.text.get(lines.clone())?.split_inclusive('\n') {
            let is_comment = |at: &usize| !scalars.iter().any(|span| span.contains(&(start + at)));
            if let Some(at) = line.match_indices('#').map(|(at, _)| at).find(is_comment) {
                kept += &line[..line.len() - line.trim_start_matches(' ').len()];
                kept += &line[at..];
            }
            start += line.len();
        }
        self.edits.push((lines, kept));
        Some(())
    }

    /// Changes a scalar, or something in brackets.
    fn in_flow(&mut self, node: &Node, value: &Value) -> Option<()> {
        let entries = if let yaml::Value::Map(entries) = &node.value { &entries[..] } else { &[] };
        let is_kept = |(key, _): &(Node, Node)| value.get(name(key)).is_some();
        let (Some(first), Some(wanted)) = (entries.iter().position(is_kept), value.as_object())
        else {
            self.edits.push((node.span.start..node.extent.end, flow(value)));
            return Some(());
        };
        self.edits.push((entries[0].0.span.start..entries[first].0.span.start, String::new()));
        let mut end = 0;
        for (key, inner) in &entries[first..] {
            let before = std::mem::replace(&mut end, inner.extent.end);
            match wanted.get(name(key)) {
                Some(value) if to_json(inner) == *value => {}
                Some(value) => self.in_flow(inner, value)?,
                None => self.edits.push((before..end, String::new())),
            }
        }
        let added = new_entries(entries, wanted)
            .map(|(key, it)| format!(", {}: {}", scalar(key), flow(it)));
        self.edits.push((end..end, added.collect()));
        Some(())
    }

    fn is_flow(&self, node: &Node) -> bool {
        match &node.value {
            yaml::Value::Scalar(_, style) => matches!(style, Style::Plain | Style::Quoted),
            // A list that is not indented starts where its first item does, which may be a bracket.
            yaml::Value::List(items)
                if items.first().is_some_and(|it| it.span.start <= node.span.start) =>
            {
                false
            }
            _ => self.text.get(node.span.start..).is_some_and(|rest| rest.starts_with(['{', '['])),
        }
    }

    /// The lines of an entry, without the blank lines and comments after it.
    fn lines_of(&self, key: &Node, node: &Node) -> Option<Range<usize>> {
        let (column, mut scalars) = (self.column(key), vec![key.span.clone()]);
        collect_scalars(node, &mut scalars);
        let last = scalars.iter().map(|span| span.end).max()?;
        let mut end = self.past_line(self.text.get(..last)?.trim_end().len());
        let mut at = end;
        for line in self.text[end..].split_inclusive('\n') {
            at += line.len();
            let content = line.trim_start();
            if content.is_empty() || content.starts_with('#') {
                continue;
            } else if line.len() - content.len() <= column && !content.starts_with(['}', ']']) {
                break;
            }
            end = at;
        }
        Some(key.span.start - column..end)
    }

    fn column(&self, key: &Node) -> usize {
        self.text[..key.span.start].rsplit('\n').next().map_or(0, str::len)
    }

    fn past_line(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |length| at + length + 1)
    }

    /// Puts whole lines at the start of a line, or after a last line that has no end.
    fn insert(&mut self, at: usize, lines: String) {
        if !lines.is_empty() {
            let is_mid_line = at > 0 && !self.text[..at].ends_with('\n');
            self.edits
                .push((at..at, format!("{}{lines}", if is_mid_line { self.line_end } else { "" })));
        }
    }

    fn block<'v>(
        &self,
        entries: impl Iterator<Item = (&'v String, &'v Value)>,
        column: usize,
        level: usize,
    ) -> String {
        let entry = |(key, value): (&String, &Value)| {
            let rest = match value.as_object().filter(|_| level + 1 < BLOCK_LEVELS) {
                Some(inner) => {
                    format!("{}{}", self.line_end, self.block(inner.iter(), column + 2, level + 1))
                }
                None => format!(" {}{}", flow(value), self.line_end),
            };
            format!("{:column$}{}:{rest}", "", scalar(key))
        };
        entries.map(entry).collect()
    }
}

fn new_entries<'v>(
    entries: &[(Node, Node)],
    wanted: &'v Map<String, Value>,
) -> std::vec::IntoIter<(&'v String, &'v Value)> {
    let known: std::collections::HashSet<&str> = entries.iter().map(|(key, _)| name(key)).collect();
    wanted.iter().filter(|(key, _)| !known.contains(key.as_str())).collect::<Vec<_>>().into_iter()
}

/// The places of all the text in `node`.
fn collect_scalars(node: &Node, spans: &mut Vec<Range<usize>>) {
    match &node.value {
        yaml::Value::Scalar(text, Style::Plain) if text.is_empty() => {}
        yaml::Value::Scalar(..) => spans.push(node.span.clone()),
        yaml::Value::List(items) => items.iter().for_each(|item| collect_scalars(item, spans)),
        yaml::Value::Map(entries) => {
            entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .for_each(|it| collect_scalars(it, spans));
        }
    }
}
