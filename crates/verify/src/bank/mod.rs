//! Reads and rewrites the files that hold snippets. Nothing here runs Python.
//!
//! Each bank format is parsed into one kind of tree that remembers where its values stand, so one
//! piece of code makes snippets of it, and an update replaces the bytes of a value and no others.

mod claim;
mod entry;
mod forgiving;
mod import;
mod javascript;
mod json;
mod keys;
mod lesson;
mod page_questions;
mod question;
mod read;
mod record;
mod rewrite;
mod slot;
mod source;
mod syntax_tree;
mod table;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;

pub use claim::Effect;
pub(crate) use claim::{Kind, Raised};
pub use entry::Snippet;
pub use forgiving::accepts;
use gradeline_text::failure::Failure;
pub use keys::{KeyName, Keys};
pub use lesson::Leeway;
pub(crate) use lesson::{Block, OnCrash, Pairing, Scope, Skip, comment};
pub(crate) use page_questions::PageQuestions;
pub(crate) use question::{Question, Ruling, also_fits_error, is_about_other_options};
pub use read::Bank;
pub use rewrite::rewrite;
use source::Format;
pub use source::Source;
pub(crate) use syntax_tree::parse_python;

/// What a file holds.
#[derive(Debug, Clone)]
pub enum Document {
    Bank(Bank),
    Lesson(Vec<Block>),
}

impl Document {
    pub fn of(source: &Source, keys: &Keys) -> Result<Self, Failure> {
        match source.format() {
            Format::Markdown | Format::Transcript | Format::Notebook | Format::Python => {
                lesson::read(source).map(Self::Lesson)
            }
            _ => Bank::of(source, keys).map(Self::Bank),
        }
    }
}
