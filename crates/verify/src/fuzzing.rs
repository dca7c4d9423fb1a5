//! What must hold for this crate's private readers, whatever the bytes. The command's own
//! `fuzzing` module calls these from its targets.

use crate::bank::{Document, PageQuestions, Source};

/// The questions beside a lesson stand on lines of its page.
pub fn page_questions(source: &Source, document: &Document) {
    let Document::Lesson(blocks) = document else { return };
    let questions = PageQuestions::of(source, blocks);
    let past_the_end = source.text().split(['\n', '\r']).count() + 1;
    assert!(!questions.covers(0, false) && !questions.covers(past_the_end, false));
    for block in blocks {
        assert!(questions.covers(block.line, false) || !questions.covers(block.line, true));
    }
}
