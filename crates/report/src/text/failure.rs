//! Explains why a test did not pass.

use gradeline_results::{Reason, ReasonKind, Status, TestResult};

use crate::excerpt;
use crate::page::Page;
use crate::wording::one_line;

const SCREEN_LINES: usize = 12;
const DETAIL_LINES: usize = 20;

/// Gathers tests that have the same cause, in the order of their first.
pub(crate) fn same_reasons<'a>(
    tests: impl Iterator<Item = &'a TestResult>,
) -> Vec<Vec<&'a TestResult>> {
    let mut groups: Vec<Vec<&TestResult>> = Vec::new();
    for test in tests {
        let is_same = |first: &TestResult| match (&first.reason, &test.reason) {
            // Each has a screen of its own for a person to judge.
            _ if first.manual || test.manual => false,
            (Some(left), Some(right)) => left == right || is_same_syntax_error(left, right),
            _ => false,
        };
        match groups.iter_mut().find(|group| is_same(group[0])) {
            Some(group) => group.push(test),
            None => groups.push(vec![test]),
        }
    }
    groups
}

/// A run, a call and a check of the source each put one syntax error in words of their own.
fn is_same_syntax_error(left: &Reason, right: &Reason) -> bool {
    [left, right].iter().all(|reason| reason.kind == ReasonKind::SyntaxError)
        && (left.file == right.file || left.file.is_none() || right.file.is_none())
}

/// A hint is about what its test checks, and a program that can't start never got that far.
fn is_hint_apt(tests: &[&TestResult]) -> bool {
    match tests.first().and_then(|test| test.reason.as_ref()).map(|reason| reason.kind) {
        Some(ReasonKind::SyntaxError) => false,
        Some(ReasonKind::BuildFailed | ReasonKind::MissingFile) => tests.len() == 1,
        _ => true,
    }
}

/// Writes the reason that `tests` share, with the first one's screen.
pub(crate) fn explain(page: &mut Page, tests: &[&TestResult]) {
    let Some(first) = tests.first() else { return };
    for line in first.reason.iter().flat_map(|reason| excerpt::sentences(&reason.message)) {
        page.line(&format!("    {line}"));
    }
    let screen = excerpt::screen(&first.transcript, SCREEN_LINES);
    let was_typed = screen.iter().flat_map(|line| &line.spans).any(|span| span.marked);
    page.block("screen", &screen);
    if was_typed {
        page.legend("«…» was typed by the test");
    }
    if let Some(reason) = &first.reason {
        evidence(page, reason);
    }
    remarks(page, tests);
    if let Some(command) = &first.reproduce {
        page.field("reproduce", command);
    }
}

/// What `explain` writes of one test, without colour.
pub(crate) fn explanation(test: &TestResult) -> String {
    let mut page = Page::default();
    if test.status == Status::Passed {
        remarks(&mut page, &[test]);
    } else {
        explain(&mut page, &[test]);
    }
    page.finish_plain()
}

fn evidence(page: &mut Page, reason: &Reason) {
    match (&reason.expected, &reason.actual) {
        (Some(expected), Some(actual)) => {
            page.comparison(&crate::diff::compare_for(reason, expected, actual))
        }
        (Some(text), None) => page.block("expected", &excerpt::both_ends(text, DETAIL_LINES)),
        (None, Some(text)) => page.block("actual", &excerpt::both_ends(text, DETAIL_LINES)),
        (None, None) => {}
    }
    if let Some(detail) = &reason.detail {
        page.block("details", &excerpt::both_ends(detail, DETAIL_LINES));
    }
    if let Some(place) = place(reason) {
        page.field("where", &place);
    }
}

/// `game.py, line 12`, as far as it is known.
pub(crate) fn place(reason: &Reason) -> Option<String> {
    let file = reason.file.as_deref().map(one_line);
    let parts: Vec<String> =
        file.into_iter().chain(reason.line.map(|line| format!("line {line}"))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}

pub(super) fn remarks(page: &mut Page, tests: &[&TestResult]) {
    remarks_on(tests).into_iter().for_each(|(label, text)| page.field(label, text));
}

/// The hints, notes and comments of `tests`, each once and with its label.
pub(crate) fn remarks_on<'a>(tests: &[&'a TestResult]) -> Vec<(&'static str, &'a String)> {
    let mut remarks = Vec::new();
    for test in tests {
        let hint = test.hint.iter().filter(|_| is_hint_apt(tests)).map(|text| ("hint", text));
        let notes = test.notes.iter().map(|text| ("note", text));
        let comment = test.comment.iter().map(|text| ("comment", text));
        for remark in hint.chain(notes).chain(comment) {
            if !remarks.contains(&remark) {
                remarks.push(remark);
            }
        }
    }
    remarks
}
