//! Reads a model solution's source, and makes changed copies of it: with one bug, with other
//! wording, or with marks that show which lines a run reaches. Nothing here runs a program.

mod bug;
mod constants;
mod copy;
mod functions;
mod marks;
mod operators;
mod rewording;
mod shown;
mod source;
mod statements;

use std::ops::Range;

pub(crate) use constants::Constants;
pub(crate) use copy::{ChangedFile, ModelCopy};
pub(crate) use functions::Function;
pub(crate) use marks::{MarkKind, Marked, Marks, Place, read_marks};
pub(crate) use rewording::rewordings;
pub(crate) use source::{Grammar, MAX_SOURCE_BYTES, Source, descendants};
use tree_sitter::Node;

/// In a comment, says that the handout leaves the values in this line to the student.
const OPEN_LINE: &str = "gradeline: any";

/// One small change that is likely to be a bug.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mutant {
    /// Counted from 1.
    pub line: usize,
    /// Such as `> to >=`.
    pub change: String,
    range: Range<usize>,
    replacement: String,
}

impl Mutant {
    fn new(node: Node, replacement: impl Into<String>, change: impl Into<String>) -> Self {
        Self {
            line: node.start_position().row + 1,
            change: change.into(),
            range: node.byte_range(),
            replacement: replacement.into(),
        }
    }

    /// `source` is the file that it was made from.
    pub(crate) fn applied_to(&self, source: &Source) -> ChangedFile {
        source.changed(&self.text(source))
    }

    /// Its line as it reads after the change, without the indentation.
    pub(crate) fn changed_line(&self, source: &Source) -> String {
        self.text(source).lines().nth(self.line - 1).unwrap_or_default().trim().to_owned()
    }

    fn text(&self, source: &Source) -> String {
        let mut text = source.text.clone();
        text.replace_range(self.range.clone(), &self.replacement);
        text
    }
}

impl Source {
    /// In the order of the file. In a compiled language some of them will not build.
    pub(crate) fn mutants(&self) -> Vec<Mutant> {
        let mut mutants = Vec::new();
        for node in self.nodes() {
            let found = [operators::mutants(self, node), statements::mutants(self, node)].concat();
            if !found.is_empty() && !operators::is_outside_the_logic(self, node) {
                mutants.extend(found);
            }
        }
        let comments = self.nodes().filter(|it| it.kind().ends_with("comment"));
        let open = comments.filter(|it| self.code(*it).contains(OPEN_LINE));
        let open: Vec<_> = open.map(|it| it.start_position().row + 1).collect();
        mutants.retain(|mutant| !open.contains(&mutant.line));
        mutants.sort_by_key(|mutant| mutant.range.start);
        mutants
    }
}

/// One line of at most 40 characters, for a description.
fn brief(code: &str) -> String {
    let words = code.trim_end_matches(';').split_whitespace().collect::<Vec<_>>().join(" ");
    match words.char_indices().nth(40) {
        Some((end, _)) => format!("{}...", &words[..end]),
        None => words,
    }
}

#[cfg(test)]
mod tests;
