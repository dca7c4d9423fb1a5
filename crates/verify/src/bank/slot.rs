//! Where a stored output stands in its file, and how to spell another there.

use std::fmt::Write;
use std::ops::Range;

use super::rewrite::Edit;
use super::source::Source;
use super::tree::Node;

/// How a format spells text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Yaml,
    /// A JavaScript or JSON string.
    Literal,
    Cell {
        delimiter: u8,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Slot {
    span: Range<usize>,
    spelling: Spelling,
}

impl Slot {
    /// `None` if the value is not ours to replace: shared with other entries, or computed.
    pub(super) fn of(node: &Node, spelling: Spelling) -> Option<Self> {
        let is_own = !node.is_shared && node.flaw().is_none();
        is_own.then(|| Self { span: node.extent.clone(), spelling })
    }

    /// Puts `value` here, spelled as the old value was if that spelling can hold it.
    pub(super) fn edit(&self, value: &str, source: &Source) -> Edit {
        let old = &source.text()[self.span.clone()];
        let quote = old.chars().next_back().filter(|last| "'`".contains(*last)).unwrap_or('"');
        let text = match self.spelling {
            Spelling::Yaml => yaml(value, old, source),
            Spelling::Literal if quote == '`' && old.contains('\n') => {
                let lines: Vec<_> =
                    value.split('\n').map(|line| escaped(line, '`', source)).collect();
                format!("`{}`", lines.join(source.line_end()))
            }
            Spelling::Literal => quoted(value, quote, source),
            Spelling::Cell { delimiter } => {
                let is_bare = !value.contains(['"', '\r', '\n', char::from(delimiter)]);
                match is_bare && !old.starts_with('"') {
                    true => value.to_owned(),
                    false => format!("\"{}\"", value.replace('"', "\"\"")),
                }
            }
        };
        Edit { span: self.span.clone(), text }
    }
}

fn yaml(value: &str, old: &str, source: &Source) -> String {
    let is_one_line = !value.contains(|letter| needs_escape(letter, source));
    let is_word = |letter: char| letter.is_ascii_alphanumeric() || "_. ".contains(letter);
    let is_simple = value.chars().all(is_word) && value.trim() == value && !value.is_empty();
    match old.chars().next() {
        Some('|' | '>') => yaml_block(value, old, source),
        Some('\'') if is_one_line => format!("'{}'", value.replace('\'', "''")),
        Some(first) if first != '"' && is_simple => value.to_owned(),
        Some(_) => double_quoted_yaml(value, source),
        None => format!(" {}", double_quoted_yaml(value, source)),
    }
}

/// Keeps the block's first line, with any comment on it.
fn yaml_block(value: &str, old: &str, source: &Source) -> String {
    let header = old.lines().next().unwrap_or_default();
    let (indicator, comment) = header.split_at(header.find([' ', '\t']).unwrap_or(header.len()));
    let first = old.lines().skip(1).find(|line| !line.trim().is_empty());
    let indent = first.map(|line| &line[..line.len() - line.trim_start_matches(' ').len()]);
    let body = value.strip_suffix('\n').unwrap_or(value);
    let fits = matches!(indicator, "|" | "|-" | ">" | ">-")
        && body.starts_with(|letter: char| !letter.is_whitespace())
        && body.rsplit('\n').next().is_some_and(|last| !last.trim().is_empty())
        && !body.contains(|letter| letter != '\n' && needs_escape(letter, source));
    let Some(indent) = indent.filter(|_| fits) else {
        return double_quoted_yaml(value, source) + comment;
    };
    let mut text = if body.contains('\n') {
        header.replacen('>', "|", usize::from(indicator.starts_with('>')))
    } else {
        header.to_owned()
    };
    for line in body.split('\n') {
        text.extend([source.line_end(), if line.is_empty() { "" } else { indent }, line]);
    }
    text
}

fn double_quoted_yaml(value: &str, source: &Source) -> String {
    // YAML has no surrogate pairs.
    let letters = value.chars().map(|letter| match u32::from(letter) {
        code @ 0x10000.. if needs_escape(letter, source) => format!("\\U{code:08x}"),
        _ => escaped(letter.encode_utf8(&mut [0; 4]), '"', source),
    });
    format!("\"{}\"", letters.collect::<String>())
}

/// A string of JavaScript, and with `"` also of JSON.
pub(super) fn quoted(value: &str, quote: char, source: &Source) -> String {
    format!("{quote}{}{quote}", escaped(value, quote, source))
}

fn escaped(value: &str, quote: char, source: &Source) -> String {
    let mut text = String::new();
    for letter in value.chars() {
        match letter {
            '\n' => text.push_str("\\n"),
            '\t' => text.push_str("\\t"),
            _ if letter == quote || letter == '\\' => text.extend(['\\', letter]),
            _ if needs_escape(letter, source) => {
                for unit in letter.encode_utf16(&mut [0; 2]) {
                    let _ = write!(text, "\\u{unit:04x}");
                }
            }
            _ => text.push(letter),
        }
    }
    if quote == '`' { text.replace("${", "\\${") } else { text }
}

fn needs_escape(letter: char, source: &Source) -> bool {
    let is_special =
        matches!(letter, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    letter.is_control()
        || is_special
        || !letter.is_ascii() && source.encode(&letter.to_string()).is_none()
}
