//! Says in one sentence how a text differs from what was expected.

use std::borrow::Cow;

use gradeline_text::is_invisible;

use super::align::{Pair, unplaced};
use super::{MatchMode, loose};

const MAX_QUOTED: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mismatch {
    /// One sentence, for a beginner.
    pub message: String,
    /// With placeholders filled in, so that it differs from `actual` only where that is wrong.
    pub expected: String,
    pub actual: String,
}

impl Mismatch {
    pub(super) fn new(subject: &str, pairs: &[Pair], actual: String, mode: MatchMode) -> Self {
        let shown = pairs.iter().filter(|pair| !pair.line.is_any() || !pair.partners.is_empty());
        let expected = shown.map(|pair| pair.shown.as_str()).collect::<Vec<_>>().join("\n");
        let first_wrong = pairs.iter().find(|pair| !pair.is_right);
        let message = first_wrong
            .and_then(|pair| pair.fault.clone())
            .or_else(|| {
                let line = shortened(&unplaced(pairs)?.shown);
                Some(format!("The line \"{line}\" is missing from {subject}."))
            })
            .unwrap_or_else(|| describe(subject, &expected, &actual, mode));
        Self { message, expected, actual }
    }
}

/// A text cut to a length that fits in a sentence.
pub(super) fn shortened(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

fn describe(subject: &str, expected: &str, actual: &str, mode: MatchMode) -> String {
    let (wanted, got): (Vec<_>, Vec<_>) =
        (expected.split('\n').collect(), actual.split('\n').collect());
    let (wanted_at, got_at) = first_difference(expected, actual, mode);
    let (wanted_rest, got_rest) = (&wanted[wanted_at..], &got[got_at..]);
    let place = format!("Line {} of {subject}", got_at + 1);
    let quote = |line: &str| format!("\"{}\"", shortened(line));
    let with_text = |lines: &[&str]| lines.iter().find(|line| !line.is_empty()).map(|l| quote(l));
    match (with_text(wanted_rest), with_text(got_rest)) {
        (Some(line), None) if actual.trim().is_empty() => {
            format!("Expected {line}, but {subject} is empty.")
        }
        (Some(line), None) => format!("The line {line} is missing from the end of {subject}."),
        (None, Some(line)) => format!("The line {line} should not be at the end of {subject}."),
        (None, None)
            if got.len() > wanted.len() && !expected.ends_with('\n') && !expected.is_empty() =>
        {
            format!(
                "The last line of {subject} ends with a line break, but the answer should be typed on that same line."
            )
        }
        (None, None) if got.len() < wanted.len() && !actual.ends_with('\n') => {
            format!("The last line of {subject} should end with a line break.")
        }
        (None, None) => format!("The number of blank lines at the end of {subject} is wrong."),
        _ if got_rest[0].is_empty() => format!("{place} is a blank line that should not be there."),
        _ if wanted_rest[0].is_empty() => {
            format!("A blank line is missing before line {} of {subject}.", got_at + 1)
        }
        _ if got_rest.len() > wanted_rest.len() && got_rest[1..].contains(&wanted_rest[0]) => {
            format!("{place}, {}, should not be there.", quote(got_rest[0]))
        }
        _ if got_rest.len() < wanted_rest.len() && wanted_rest[1..].contains(&got_rest[0]) => {
            format!(
                "The line {} is missing before line {} of {subject}.",
                quote(wanted_rest[0]),
                got_at + 1
            )
        }
        _ => {
            let (wanted, got) = (wanted_rest[0], got_rest[0]);
            let cause = cause(wanted, got).map(|cause| format!(": {cause}")).unwrap_or_default();
            let (wanted, got) = near_difference(wanted, got);
            format!("{place} should be {}, but is {}{cause}.", quote(&wanted), quote(&got))
        }
    }
}

/// Drops the start that two long lines share, so that their difference survives shortening.
fn near_difference(wanted: &str, got: &str) -> (String, String) {
    let shared = wanted.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
    let cut = |line: &str| match shared + 10 < MAX_QUOTED {
        true => line.to_owned(),
        false => std::iter::once('…').chain(line.chars().skip(shared - MAX_QUOTED / 2)).collect(),
    };
    (cut(wanted), cut(got))
}

/// The index of the first line that differs, in each text; its count of lines if there is none.
fn first_difference(expected: &str, actual: &str, mode: MatchMode) -> (usize, usize) {
    if mode == MatchMode::Loose {
        let (wanted, got) = (loose::marks(expected), loose::marks(actual));
        let same = wanted.iter().zip(&got).take_while(|(a, b)| a.same(b)).count();
        let line_of = |text: &str, mark: &loose::Mark| text[..mark.at].matches('\n').count();
        let starts_line = |text: &str, marks: &[loose::Mark]| {
            same == 0
                || marks.get(same).is_none_or(|m| text[marks[same - 1].at..m.at].contains('\n'))
        };
        // Where one line merely goes on longer than the other, those two are the pair to show.
        let index =
            same - usize::from(!starts_line(expected, &wanted) || !starts_line(actual, &got));
        let line = |text: &str, marks: &[loose::Mark]| {
            marks.get(index).map_or(text.split('\n').count(), |mark| line_of(text, mark))
        };
        return (line(expected, &wanted), line(actual, &got));
    }
    let same = expected.split('\n').zip(actual.split('\n')).take_while(|(a, b)| a == b).count();
    (same, same)
}

/// Names a difference that is easy to overlook.
fn cause(wanted: &str, got: &str) -> Option<String> {
    let agree =
        |keep: &dyn Fn(&char) -> bool| wanted.chars().filter(keep).eq(got.chars().filter(keep));
    if agree(&|c| *c != ' ' && !is_invisible(*c)) {
        let stray = got.chars().find(|c| is_invisible(*c) && !wanted.contains(*c));
        return Some(match stray {
            Some('\t') => "it has a tab character".to_owned(),
            Some(other) => format!("it has the invisible character U+{:04X}", u32::from(other)),
            None => "only the spacing differs".to_owned(),
        });
    }
    if wanted.to_lowercase() == got.to_lowercase() {
        return Some("only upper and lower case differ".to_owned());
    }
    let (wanted_marks, got_marks) = (loose::marks(wanted), loose::marks(got));
    let same_words = wanted_marks.len() == got_marks.len()
        && wanted_marks.iter().zip(&got_marks).all(|(a, b)| a.same(b));
    same_words.then(|| match agree(&|c| c.is_alphanumeric()) {
        true => "only the punctuation differs".to_owned(),
        false => "only case and punctuation differ".to_owned(),
    })
}
