//! What a page's prose tells the reader to save or to take as given, for the code below it.

use std::sync::LazyLock;

use regex::Regex;

use super::block::{Block, Pairing};
use super::cues;
use super::passage::Line;
use super::transcript::is_prompt;
use crate::patterns::pattern;

/// A name, file or module that the prose asks the reader to imagine.
#[derive(Debug, Clone)]
pub struct Supposed {
    pub name: String,
    /// It is said to exist already, so a variable of that name from further up is another one.
    pub replaces: bool,
}

pub(super) struct Paragraph {
    last_line: usize,
    text: String,
}

/// A word in backticks, or the bare name of a file.
static NAMED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"`['"]?([\w./-]+)(?:\(\))?['"]?`|([\w/-]+\.[a-z]\w{1,4})\b"#));

/// Leaves out transcripts, and lines of markup alone.
pub(super) fn paragraphs(lines: &[Line]) -> Vec<Paragraph> {
    let paragraph = |lines: &[Line]| {
        let lines = &lines[..lines.iter().position(is_prompt).unwrap_or(lines.len())];
        let text = lines.iter().map(|line| line.text.trim()).collect::<Vec<_>>().join(" ");
        let last_line = lines.last().filter(|_| text.contains(char::is_alphabetic))?.number;
        Some(Paragraph { last_line, text })
    };
    lines.split(Line::is_blank).filter_map(paragraph).collect()
}

pub(super) fn apply(paragraphs: &[Paragraph], blocks: &mut [Block]) {
    for (index, Paragraph { last_line, text }) in paragraphs.iter().enumerate() {
        // A literal block starts on the line of the sentence that opens it.
        let below = blocks.partition_point(|block| block.line < *last_line);
        let Some(block) = blocks.get_mut(below) else { return };
        for sentence in text.split(". ").filter(|it| cues::supposes(it)) {
            let replaces = cues::is_already_there(sentence);
            let supposed = |name: &str| Supposed { name: name.to_owned(), replaces };
            block.supposed.extend(named(sentence).map(supposed));
        }
        if paragraphs.get(index + 1).is_some_and(|next| next.last_line <= block.line) {
            continue;
        }
        let last = text.trim_end_matches([' ', ':', '.']).rsplit(". ").next().unwrap_or_default();
        if cues::is_not_as_shown(last) {
            (block.pairing, block.is_protected) = (Pairing::Possible, true);
        }
        if cues::dictates_file(last) && block.module.is_none() {
            let mut modules = named(last).filter_map(module_of);
            block.module = modules.next().filter(|_| modules.next().is_none());
        }
    }
}

fn named(sentence: &str) -> impl Iterator<Item = &str> {
    NAMED.captures_iter(sentence).filter_map(|it| Some(it.get(1).or(it.get(2))?.as_str()))
}

/// The module that a file such as `shapes.py` is imported as.
pub(super) fn module_of(file: &str) -> Option<String> {
    let is_name = |name: &&str| name.chars().all(|it| it.is_alphanumeric() || it == '_');
    file.strip_suffix(".py").filter(is_name).map(str::to_owned)
}
