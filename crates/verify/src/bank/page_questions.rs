//! The multiple-choice questions on a page of Markdown. They run alone, beside its lesson.

use std::ops::Range;

use super::entry::Entry;
use super::import::listed;
use super::source::{Format, Source};
use super::{Bank, Block, Skip};

pub(crate) struct PageQuestions {
    pub bank: Bank,
    /// The lines of each question, and the first line of its options.
    places: Vec<(Range<usize>, usize)>,
}

impl PageQuestions {
    /// `blocks` are those of the lesson on the same page.
    pub(crate) fn of(source: &Source, blocks: &[Block]) -> Self {
        let is_markdown = source.format() == Format::Markdown;
        let mut found = if is_markdown { listed::read(source.text(), true) } else { Vec::new() };
        let skipped: Vec<_> = blocks.iter().filter(|it| it.skip == Some(Skip::Marked)).collect();
        found.retain(|it| !skipped.iter().any(|block| it.lines.contains(&block.line)));
        let places = found.iter().map(|it| (it.lines.clone(), it.options_line)).collect();
        let mut page = Self { bank: Bank { entries: Vec::new() }, places };
        let lesson_start = blocks.iter().map(|it| it.line).find(|&line| !page.covers(line, false));
        for (mut listed, number) in found.into_iter().zip(1..) {
            listed.draft.id = Some(format!("question {number}"));
            let mut entry = Entry::of_draft(listed.draft, number);
            // It may use what the lesson has defined above it.
            if let Ok(snippet) = &mut entry.snippet
                && let Some(question) = &mut snippet.question
            {
                question.doubts_code |= lesson_start.is_some_and(|line| line < listed.lines.start);
            }
            page.bank.entries.push(entry);
        }
        page
    }

    /// Whether a question's verdict stands for the block on this line. Above the options, a block
    /// that is compared with an output of its own keeps its verdict.
    pub(crate) fn covers(&self, line: usize, is_compared: bool) -> bool {
        let next = self.places.partition_point(|(lines, _)| lines.end <= line);
        let place = self.places.get(next).filter(|(lines, _)| lines.contains(&line));
        place.is_some_and(|(_, options)| !is_compared || line >= *options)
    }
}
