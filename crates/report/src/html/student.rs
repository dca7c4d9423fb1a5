//! What student.html shows.

use gradeline_results::{Status, SubmissionResult, TestResult, Visibility};
use serde::Serialize;

use super::Link;
use crate::diff::{Comparison, compare};
use crate::excerpt::{Line, both_ends, screen, sentences, shorten};
use crate::text::{is_unearned_extra, place, remarks_on, same_reasons};
use crate::wording::{
    Standing, cause, fraction, lateness, percent, rubric_lines, status_word, test_fraction,
    test_name,
};

/// How much of a student's tests is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Everything,
    Failures,
    ShortFailures,
    Causes,
}

#[derive(Serialize)]
pub(super) struct Student {
    link: Link,
    score: String,
    percent: f64,
    standing: &'static str,
    caveat: Option<&'static str>,
    late: Option<String>,
    remarks: Vec<(&'static str, String)>,
    failures: Vec<Outcome>,
    others: Vec<Outcome>,
    is_abridged: bool,
}

/// One test, or several that share a reason.
#[derive(Serialize)]
pub(super) struct Outcome {
    tests: Vec<Title>,
    message: Option<String>,
    screen: Vec<Line>,
    comparison: Option<Comparison>,
    blocks: Vec<(&'static str, Vec<Line>)>,
    remarks: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Title {
    name: String,
    score: String,
    status: &'static str,
    is_hidden: bool,
    is_extra: bool,
}

impl Student {
    pub(super) fn new(position: usize, submission: &SubmissionResult, detail: Detail) -> Self {
        let standing = Standing::of(submission);
        let (failed, others): (Vec<&TestResult>, Vec<&TestResult>) =
            submission.tests.iter().partition(|test| test.counts_against());
        let failure = |tests: &Vec<&TestResult>| match detail {
            Detail::Everything | Detail::Failures => Outcome::new(tests, 40),
            Detail::ShortFailures => Outcome::new(tests, 6),
            Detail::Causes => Outcome::new(tests, 0),
        };
        let other = |test: &TestResult| {
            let is_shown = detail == Detail::Everything
                || (detail == Detail::Failures && is_unearned_extra(test));
            Outcome::new(&[test], if is_shown { 40 } else { 0 })
        };
        let notes = submission.notes.iter().map(|note| ("note", note.clone()));
        let comment = submission.comment.iter().map(|comment| ("comment", comment.clone()));
        Self {
            link: Link::new(position, submission),
            score: fraction(submission.score, submission.max_score),
            percent: percent(submission.score.unwrap_or_default(), submission.max_score),
            standing: standing.word(),
            caveat: standing.caveat(),
            late: lateness(submission),
            remarks: shown(rubric_lines(submission).into_iter().chain(notes).chain(comment)),
            failures: same_reasons(failed.into_iter()).iter().map(failure).collect(),
            others: others.into_iter().map(other).collect(),
            is_abridged: detail != Detail::Everything,
        }
    }
}

impl Outcome {
    /// Shows up to `lines` lines of the screen, and with none only the cause.
    pub(super) fn new(tests: &[&TestResult], lines: usize) -> Self {
        let first = tests[0];
        let message = (first.status != Status::Passed).then(|| cause(first));
        let mut outcome = Self {
            tests: tests.iter().map(|test| Title::new(test)).collect(),
            message: message
                .map(|message| if lines == 0 { shorten(&message, 300) } else { message }),
            screen: Vec::new(),
            comparison: None,
            blocks: Vec::new(),
            remarks: Vec::new(),
        };
        if lines > 0 {
            outcome.add_evidence(first, lines);
        }
        if lines > 0 || first.status == Status::Passed {
            let place = first.reason.as_ref().and_then(place).map(|place| ("where", place));
            let remarks = remarks_on(tests).into_iter().map(|(label, text)| (label, text.clone()));
            let command = first.reproduce.clone().map(|command| ("reproduce", command));
            outcome.remarks = shown(place.into_iter().chain(remarks).chain(command));
        }
        outcome
    }

    fn add_evidence(&mut self, test: &TestResult, lines: usize) {
        self.screen = screen(&test.transcript, lines);
        let Some(reason) = &test.reason else { return };
        let mut blocks = vec![("details", &reason.detail)];
        match (&reason.expected, &reason.actual) {
            (Some(expected), Some(actual)) => self.comparison = Some(compare(expected, actual)),
            (expected, actual) => blocks.extend([("expected", expected), ("actual", actual)]),
        }
        let block =
            |(label, text): (_, &Option<String>)| Some((label, both_ends(text.as_ref()?, lines)));
        self.blocks = blocks.into_iter().filter_map(block).collect();
    }
}

impl Title {
    fn new(test: &TestResult) -> Self {
        Self {
            name: test_name(test),
            score: test_fraction(test),
            status: if is_unearned_extra(test) { "unearned" } else { status_word(test.status) },
            is_hidden: test.visibility != Visibility::Visible,
            is_extra: test.extra_credit,
        }
    }
}

fn shown(remarks: impl Iterator<Item = (&'static str, String)>) -> Vec<(&'static str, String)> {
    remarks.map(|(label, text)| (label, sentences(&text).join("\n"))).collect()
}
