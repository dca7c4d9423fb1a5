//! Lessons: pages, notebooks and docstrings whose blocks of code share their variables.

mod block;
pub(crate) mod comment;
mod comments;
mod cues;
mod docstring;
mod fence;
mod ipython;
mod leeway;
mod magics;
mod markdown;
mod notebook;
mod page;
mod passage;
mod premises;
mod python;
mod rst;
#[cfg(test)]
mod tests;
mod transcript;

pub use block::{Block, OnCrash, Pairing, Scope, Skip};
use gradeline_text::failure::Failure;
pub use leeway::Leeway;
use passage::Line;

use super::source::{Format, Source};

/// The blocks of a lesson, in order. Each output in a comment follows its block, as one of its own.
pub(super) fn read(source: &Source) -> Result<Vec<Block>, Failure> {
    let lines = || Line::all(source.text());
    let blocks = match source.format() {
        Format::Markdown => markdown::read(&lines()),
        Format::Notebook => notebook::read(source),
        Format::Python => docstring::read(source.text(), &lines()),
        _ => Ok(rst::read(&lines())),
    };
    let blocks = blocks.map_err(|error| source.syntax_error(&error))?;
    Ok(blocks.into_iter().flat_map(Block::with_parts).collect())
}
