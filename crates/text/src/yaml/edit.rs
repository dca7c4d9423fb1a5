//! Changes one value of a document and no other byte. Each edit is read back, and is refused
//! unless that value is all that changed.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::{Document, Node, Style, Value, parse};

static BLOCK_HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"([|>][-+1-9]*)[ \t]*(?:#.*)?$").expect("it is valid"));

impl Document {
    /// With `new` in place of the scalar `node`, which keeps its style where that can hold it.
    pub fn with_scalar(&self, node: &Node, new: &str) -> Option<Self> {
        let Value::Scalar(old, style) = &node.value else { return None };
        let mut wanted = self.root.clone();
        replace(&mut wanted, &node.span, new);
        let in_place = |text: &str| splice(&self.text, node.span.clone(), text);
        let texts = match style {
            Style::Plain => vec![in_place(new), in_place(&quoted(new))],
            Style::Quoted => vec![in_place(&quoted(new))],
            Style::Literal => self.blocks(node, old, new, old.lines().collect())?,
            Style::Folded => self.blocks(node, old, new, Vec::new())?,
            Style::Null | Style::Unreadable => return None,
        };
        texts.into_iter().find_map(|text| self.reading_as(text, &wanted))
    }

    /// With one more item in the list under the top-level `key`. `item` starts with `- `, at the
    /// margin. `None` if the list is neither empty nor written with dashes.
    pub fn with_item(&self, key: &str, item: &str) -> Option<Self> {
        let mut wanted = self.root.clone();
        let Value::Map(entries) = &mut wanted.value else { return None };
        let (mut text, end) = (self.text.clone(), self.line_end());
        let added_end = if text.ends_with('\n') { 0 } else { end.len() };
        text += &end[..added_end];
        let Some(index) = entries.iter().position(|(name, _)| name.text() == Some(key)) else {
            let root = parse::single(&(text.clone() + key + ":" + end)).ok()?;
            return self.holding(text + key + ":" + end, root).with_item(key, item);
        };
        let next = entries.get(index + 1).map(|(name, _)| line_start(&text, name.span.start));
        let (name, list) = &mut entries[index];
        let start = name.span.end + text.get(name.span.end..)?.find('\n')? + 1;
        let body = text.get(start..next.unwrap_or(text.len()))?;
        let first = body.lines().find(|line| line.trim_start().starts_with('-'));
        let margin = first.map_or(2, indentation);
        // Blank lines and comments at the end belong to what follows.
        let is_outside = |line: &&str| {
            line.trim().is_empty()
                || line.trim_end() == "..."
                || (indentation(line) <= margin && line.trim_start().starts_with('#'))
        };
        let tail: usize =
            body.split_inclusive('\n').rev().take_while(is_outside).map(str::len).sum();
        let at = start + body.len() - tail;
        let gap = if list.items().is_empty() { "" } else { end };
        let lines: String = item.lines().map(|line| indented(line, margin, end)).collect();
        text.insert_str(at, &format!("{gap}{lines}"));
        if tail > 0 || next.is_some() {
            text.truncate(text.len() - added_end);
        }
        if list.items().is_empty() {
            let rest = &text[name.span.end..start];
            let emptied = rest.replacen(" []", "", 1);
            text = splice(&text, name.span.end..start, &emptied);
        }
        list.value = Value::List([list.items(), parse::single(item).ok()?.items()].concat());
        self.reading_as(text, &wanted)
    }

    /// With one more item in `list`, which may be written with brackets or dashes, or left empty.
    /// `item` is one line.
    pub fn with_item_in(&self, list: &Node, item: &str) -> Option<Self> {
        let (text, end, mut wanted) = (&self.text, self.line_end(), self.root.clone());
        let items = [list.items(), &[parse::single(item).ok()?]].concat();
        find_mut(&mut wanted, &list.extent).filter(|it| !it.is_shared)?.value = Value::List(items);
        let Some(last) = list.items().last() else {
            let gap = if list.extent.is_empty() { " " } else { "" };
            let mut items = [item.to_owned(), quoted(item)].into_iter();
            return items.find_map(|it| {
                self.reading_as(splice(text, list.extent.clone(), &format!("{gap}[{it}]")), &wanted)
            });
        };
        let at = last.extent.end;
        let past_line = text[at..].find(['\r', '\n']).map_or(text.len(), |found| at + found);
        let first_line = &text[line_start(text, list.extent.start)..];
        let margin = " ".repeat(indentation(first_line));
        let additions = [
            (past_line, format!("{end}{margin}- {item}")),
            (at, format!(", {item}")),
            // Between brackets, a comma would cut a plain scalar in two.
            (at, format!(", {}", quoted(item))),
        ];
        additions
            .into_iter()
            .find_map(|(at, new)| self.reading_as(splice(text, at..at, &new), &wanted))
    }

    /// The ways to write `new` as a `|` block in place of a block. `kept` are the lines of the old
    /// one, if each stands for one line of the file.
    fn blocks(&self, node: &Node, old: &str, new: &str, kept: Vec<&str>) -> Option<Vec<String>> {
        let (text, written) = (&self.text, self.text.get(node.span.clone())?);
        let first = line_start(text, node.span.end - written.trim_start().len());
        let header_end = text[..first].trim_end().len();
        let header_line = line_start(text, header_end);
        let header = BLOCK_HEADER.captures(&text[header_line..header_end])?.get(1)?;
        let margin = indentation(&text[first..])
            .checked_sub(indentation(old.lines().find(|line| !line.trim().is_empty())?))?;
        let past_line = |at: usize| text[at..].find('\n').map_or(text.len(), |n| at + n + 1);
        let body = past_line(header_end)..past_line(node.span.start + written.trim_end().len());
        let in_file: Vec<&str> = text[body.clone()].split_inclusive('\n').collect();
        let kept = &kept[..kept.len().min(in_file.len())];
        let new: Vec<&str> = new.trim_end_matches('\n').split('\n').collect();
        let mut lines = String::new();
        for step in capture_diff_slices(Algorithm::Myers, kept, &new) {
            for (offset, line) in new[step.new_range()].iter().enumerate() {
                let same = matches!(step, DiffOp::Equal { .. })
                    .then(|| in_file[step.old_range().start + offset])
                    .filter(|same| same.ends_with('\n'));
                lines +=
                    &same.map_or_else(|| indented(line, margin, self.line_end()), str::to_owned);
            }
        }
        if !text[body.clone()].ends_with('\n') {
            lines.truncate(lines.trim_end_matches(['\r', '\n']).len());
        }
        let filled = splice(text, body, &lines);
        // A first line that starts with a space needs the margin spelt out.
        let digits = [String::new()].into_iter().chain((1..=9).map(|digit| digit.to_string()));
        let place = header_line + header.start()..header_line + header.end();
        let with =
            |digit| splice(&filled, place.clone(), &format!("|{}{digit}", &header.as_str()[1..]));
        Some(digits.map(with).collect())
    }

    fn line_end(&self) -> &'static str {
        let first = self.text.split_inclusive('\n').next();
        if first.is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
    }

    fn reading_as(&self, text: String, wanted: &Node) -> Option<Self> {
        let root = parse::single(&text).ok().filter(|root| is_same(root, wanted))?;
        Some(self.holding(text, root))
    }

    fn holding(&self, text: String, root: Node) -> Self {
        Self { name: self.name.clone(), text, encoding: self.encoding, root }
    }
}

/// A string that YAML and expressions both read as `text`.
pub fn quoted(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        '\n' => "\\n".to_owned(),
        _ if is_plain(character) => character.to_string(),
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Whether a YAML file can hold it as it is.
pub fn is_plain(character: char) -> bool {
    character == '\t'
        || !(character.is_control() || matches!(character, '\u{feff}' | '\u{fffe}' | '\u{ffff}'))
}

/// An alias has the span of its anchor, so it changes too.
fn replace(node: &mut Node, span: &Range<usize>, new: &str) {
    match &mut node.value {
        Value::Scalar(text, _) if node.span == *span => new.clone_into(text),
        Value::Scalar(..) => {}
        Value::List(items) => items.iter_mut().for_each(|item| replace(item, span, new)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, value)| replace(value, span, new)),
    }
}

/// The value that these bytes spell.
fn find_mut<'a>(node: &'a mut Node, extent: &Range<usize>) -> Option<&'a mut Node> {
    if node.extent == *extent {
        return Some(node);
    }
    match &mut node.value {
        Value::Scalar(..) => None,
        Value::List(items) => items.iter_mut().find_map(|item| find_mut(item, extent)),
        Value::Map(entries) => entries.iter_mut().find_map(|(_, value)| find_mut(value, extent)),
    }
}

/// But for style and final line breaks.
fn is_same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Scalar(a, _), Value::Scalar(b, _)) => {
            a.trim_end_matches('\n') == b.trim_end_matches('\n')
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b))
        }
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| is_same(&a.0, &b.0) && is_same(&a.1, &b.1))
        }
        _ => false,
    }
}

fn splice(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |found| found + 1)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn indented(line: &str, margin: usize, end: &str) -> String {
    format!("{:width$}{line}{end}", "", width = if line.is_empty() { 0 } else { margin })
}
