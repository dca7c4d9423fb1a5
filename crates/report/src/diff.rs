//! Marks the characters in which two texts differ.

use std::ops::Range;

use gradeline_results::{Reason, ReasonKind};
use gradeline_text::{is_invisible, printable};
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::excerpt::{LINE_WIDTH, Line, Span};

const MOST_LINES: usize = 12;
const LINES_BEFORE: usize = 2;
const CHARACTERS_BEFORE: usize = 40;

/// The part of two texts that starts just before their first difference.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct Comparison {
    pub expected: Vec<Line>,
    pub actual: Vec<Line>,
}

/// Compares a reason's two texts. When they are the whole screens of a model and a program, their
/// wording may differ freely, so only the quotations and numbers in the message are marked.
pub(super) fn compare_for(reason: &Reason, expected: &str, actual: &str) -> Comparison {
    if reason.kind != ReasonKind::DiffersFromModel || !expected.contains('«') {
        return compare(expected, actual);
    }
    let start = Start::before_difference(expected, actual);
    let cause = reason.message.split_once(", the ").map_or("", |(_, cause)| cause);
    let quoted = cause.split('"').skip(1).step_by(2);
    let numbers = cause.split('"').step_by(2).flat_map(|it| it.split([' ', ',', ';']));
    let numbers = numbers.map(|it| it.trim_end_matches('.')).filter(|it| it.parse::<f64>().is_ok());
    let named: Vec<_> = quoted.chain(numbers).filter(|it| !it.is_empty()).collect();
    let marked = |text: &str| {
        let mut side = Side::new(text, start);
        let is_apart =
            |it: Option<char>| it.is_none_or(|it| !it.is_alphanumeric() && !"«»".contains(it));
        for (at, found) in named.iter().flat_map(|it| side.text.match_indices(it)) {
            let end = at + found.len();
            let is_new = side.marks.iter().all(|it| it.end <= at || end <= it.start);
            if is_new
                && is_apart(side.text[..at].chars().last())
                && is_apart(side.text[end..].chars().next())
            {
                side.marks.push(at..end);
            }
        }
        side.marks.sort_by_key(|it| it.start);
        side.lines(start)
    };
    Comparison { expected: marked(expected), actual: marked(actual) }
}

/// Compares two texts of any size and content.
fn compare(expected: &str, actual: &str) -> Comparison {
    let start = Start::before_difference(expected, actual);
    let (mut expected, mut actual) = (Side::new(expected, start), Side::new(actual, start));
    let (expected_words, actual_words) = (words(&expected.text), words(&actual.text));
    for (old, new) in changes(&expected_words, &actual_words) {
        let (old, new) = (bytes_of(&expected_words, old), bytes_of(&actual_words, new));
        let (head, tail) = shared_ends(&expected.text[old.clone()], &actual.text[new.clone()]);
        expected.marks.push(old.start + head..old.end - tail);
        actual.marks.push(new.start + head..new.end - tail);
    }
    Comparison { expected: expected.lines(start), actual: actual.lines(start) }
}

/// Each piece of `expected` that differs, with what `actual` has in its place, near their first
/// difference.
pub(super) fn differences(expected: &str, actual: &str) -> Vec<(String, String)> {
    let start = Start::before_difference(expected, actual);
    let (expected, actual) = (Side::new(expected, start).text, Side::new(actual, start).text);
    let (old, new) = (words(&expected), words(&actual));
    let texts = |(from, to): (Range<usize>, Range<usize>)| (old[from].concat(), new[to].concat());
    changes(&old, &new).into_iter().map(texts).collect()
}

/// What both texts share and is not shown.
#[derive(Clone, Copy)]
struct Start {
    lines: usize,
    /// Of the first line shown, when the difference lies far into it.
    characters: usize,
}

impl Start {
    fn before_difference(expected: &str, actual: &str) -> Self {
        let shared = &expected[..shared_length(expected.chars(), actual.chars())];
        let line = shared.matches('\n').count();
        let column = shared.chars().rev().take_while(|&character| character != '\n').count();
        if column + CHARACTERS_BEFORE > LINE_WIDTH {
            Self { lines: line, characters: column - CHARACTERS_BEFORE }
        } else {
            let lines = if line > LINES_BEFORE + 1 { line - LINES_BEFORE } else { 0 };
            Self { lines, characters: 0 }
        }
    }
}

struct Side {
    text: String,
    later_lines: usize,
    marks: Vec<Range<usize>>,
}

impl Side {
    fn new(whole: &str, start: Start) -> Self {
        let mut lines = whole.split_inclusive('\n').skip(start.lines);
        let mut text = String::new();
        for (index, line) in lines.by_ref().take(MOST_LINES).enumerate() {
            let skipped = if index == 0 { start.characters } else { 0 };
            let mut characters = line.trim_end_matches('\n').chars().skip(skipped);
            text.extend((skipped > 0).then_some('…'));
            text.extend(characters.by_ref().take(LINE_WIDTH));
            text.extend(characters.next().map(|_| '…'));
            text.extend(line.ends_with('\n').then_some('\n'));
        }
        Self { text, later_lines: lines.count(), marks: Vec::new() }
    }

    fn lines(&self, start: Start) -> Vec<Line> {
        let mut lines =
            Vec::from_iter((start.lines > 0).then(|| Line::left_out(start.lines, "matching")));
        let mut line = Line::default();
        for (at, character) in self.text.char_indices() {
            let mark = self.marks.iter().find(|mark| mark.contains(&at));
            let is_blank = mark.is_some_and(|mark| self.text[mark.clone()].trim().is_empty());
            let shown = show(character, mark.is_some(), is_blank);
            match line.spans.last_mut() {
                Some(last) if last.marked == mark.is_some() => last.text.push_str(&shown),
                _ if shown.is_empty() => {}
                _ => line.spans.push(Span { text: shown, marked: mark.is_some() }),
            }
            if character == '\n' {
                lines.push(std::mem::take(&mut line));
            }
        }
        lines.extend((!line.spans.is_empty()).then_some(line));
        lines.extend((self.later_lines > 0).then(|| Line::left_out(self.later_lines, "more")));
        if lines.is_empty() {
            lines.push(Line::remark("(nothing)"));
        }
        lines
    }
}

/// White space gets a symbol only where it is the whole difference.
fn show(character: char, differs: bool, is_blank: bool) -> String {
    match character {
        ' ' if is_blank => "·".into(),
        '\n' if is_blank => "⏎".into(),
        '\t' if differs => "→".into(),
        ' ' => " ".into(),
        '\n' => String::new(),
        '\t' => "    ".into(),
        _ if differs && is_invisible(character) => character.escape_default().collect(),
        _ => printable(&character.to_string()).into_owned(),
    }
}

/// Runs of letters and digits, and each other character by itself. Comparing single letters
/// would find chance matches all over two unrelated sentences.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = rest.find(|character: char| !character.is_alphanumeric()).unwrap_or(rest.len());
        let (word, after) = rest.split_at(run.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}

/// The ranges of words that differ, joined where only a space lies between two.
fn changes(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut changes: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in capture_diff_slices(Algorithm::Myers, old, new) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (old_end, new_end) = (old_at + old_range.len(), new_at + new_range.len());
        match changes.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some(last) if matches!(old[last.0.end..old_at], [] | [" "]) => {
                (last.0.end, last.1.end) = (old_end, new_end);
            }
            _ => changes.push((old_at..old_end, new_at..new_end)),
        }
        (old_at, new_at) = (old_end, new_end);
    }
    changes
}

fn bytes_of(words: &[&str], range: Range<usize>) -> Range<usize> {
    let offset = |count: usize| words[..count].iter().map(|word| word.len()).sum::<usize>();
    offset(range.start)..offset(range.end)
}

/// The bytes that a misspelling shares with its model at each end; none for unrelated words.
fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    let head = shared_length(old.chars(), new.chars());
    let tail = shared_length(old[head..].chars().rev(), new[head..].chars().rev());
    if (head + tail) * 2 >= old.len().min(new.len()) { (head, tail) } else { (0, 0) }
}

fn shared_length(left: impl Iterator<Item = char>, right: impl Iterator<Item = char>) -> usize {
    left.zip(right).take_while(|(left, right)| left == right).map(|(same, _)| same.len_utf8()).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn bracketed(expected: &str, actual: &str) -> [String; 2] {
        let Comparison { expected, actual } = compare(expected, actual);
        let span =
            |span: &Span| if span.marked { format!("[{}]", span.text) } else { span.text.clone() };
        let line = |line: &Line| line.spans.iter().map(span).collect::<String>();
        [expected, actual].map(|side| side.iter().map(line).collect::<Vec<_>>().join("\n"))
    }

    #[test]
    fn only_the_differing_characters_are_marked() {
        assert_eq!(bracketed("Keep trying.", "Keep trying!"), ["Keep trying[.]", "Keep trying[!]"]);
        assert_eq!(bracketed("Correct!", "correct!"), ["[C]orrect!", "[c]orrect!"]);
        assert_eq!(bracketed("Keep trying.", "Not yet."), ["[Keep trying].", "[Not yet]."]);
        assert_eq!(bracketed("Hi", ""), ["[Hi]", "(nothing)"]);
    }

    #[test]
    fn an_invisible_difference_is_made_visible() {
        assert_eq!(bracketed("a b", "a  b"), ["a b", "a [·]b"]);
        assert_eq!(bracketed("a\nb", "a b"), ["a[⏎]\nb", "a[·]b"]);
        assert_eq!(bracketed("a b", "a\u{a0}b"), ["a[·]b", "a[\\u{a0}]b"]);
    }

    #[test]
    fn a_difference_far_into_a_text_is_still_shown() {
        let lines = "same\n".repeat(500);
        let [expected, _] = bracketed(&format!("{lines}yes"), &format!("{lines}no"));
        assert_eq!(expected, "… 498 matching lines\nsame\nsame\n[yes]");
        let line = "é ".repeat(500);
        let [_, actual] = bracketed(&format!("{line}yes"), &format!("{line}no"));
        assert_eq!(actual, format!("…{}[no]", "é ".repeat(20)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn texts_that_differ_get_a_mark(old in "[aé1 \n\t\x1b.]{0,11}", new in "[aé1 \n\t\x1b.]{0,11}") {
            let Comparison { expected, actual } = compare(&old, &new);
            let mut spans = expected.iter().chain(&actual).flat_map(|line| &line.spans);
            prop_assert!(spans.clone().all(|span| !span.text.contains(char::is_control)));
            prop_assert_eq!(spans.any(|span| span.marked), old != new);
        }
    }
}
