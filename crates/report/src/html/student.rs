//! What student.html and results.html show.

use gradeline_results::{ReasonKind, SubmissionResult, TestResult};
use serde::Serialize;

use super::outcome::{TestView, shown};
use crate::questions::{self, Question};
use crate::text::{is_unearned_extra, same_reasons};
use crate::wording::{
    Standing, copies, count, fraction, is_set_by_person, lateness, percent, rubric_lines, who,
};

/// A stored transcript has fewer lines, unless it is a flood.
const WHOLE_SCREEN: usize = 5000;

/// How much of a student's tests is shown.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Everything,
    Failures,
    ShortFailures,
    Causes,
}

/// A student's line in a list.
#[derive(Serialize)]
pub struct Summary {
    name: String,
    score: String,
    percent: f64,
    is_final: bool,
    /// Where the submission stands, in a few words.
    badge: String,
    /// `good`, `unsure`, or `plain` for a final score below the maximum.
    tone: &'static str,
    late: Option<String>,
    is_copy: bool,
    questions: Vec<Question>,
}

#[derive(Serialize)]
pub(super) struct Student {
    position: usize,
    #[serde(flatten)]
    summary: Summary,
    caveat: Option<&'static str>,
    remarks: Vec<(&'static str, String)>,
    failures: Vec<TestView>,
    others: Vec<TestView>,
    is_abridged: bool,
    /// Its body is left for the script to parse.
    is_deferred: bool,
}

impl Summary {
    pub fn new(submission: &SubmissionResult) -> Self {
        let (standing, questions) = (Standing::of(submission), questions::of(submission));
        let is_failure = |test: &&TestResult| {
            test.counts_against()
                && test.reason.as_ref().is_none_or(|it| it.kind != ReasonKind::Overridden)
        };
        let failures = submission.tests.iter().filter(is_failure).count();
        let score = submission.score.unwrap_or_default();
        let has_full_marks = score >= submission.max_score && (score > 0.0 || failures == 0);
        let (badge, tone) = match standing {
            Standing::Error => ("no score".into(), "unsure"),
            Standing::Review => ("not final".into(), "unsure"),
            _ if !questions.is_empty() => ("rubric open".into(), "unsure"),
            _ if is_set_by_person(submission) => ("set by a person".into(), "plain"),
            _ if has_full_marks => ("full marks".into(), "good"),
            _ if failures > 0 => (format!("{} not passed", count(failures, "test")), "plain"),
            Standing::Passed => ("tests passed".into(), "plain"),
            Standing::Failed => ("marked".into(), "plain"),
        };
        let so_far = if standing == Standing::Review { " so far" } else { "" };
        Self {
            name: who(submission),
            score: format!("{}{so_far}", fraction(submission.score, submission.max_score)),
            percent: percent(score, submission.max_score),
            is_final: submission.settled_score().is_some(),
            badge,
            tone,
            late: lateness(submission),
            is_copy: !submission.same_as.is_empty(),
            questions,
        }
    }
}

impl Student {
    pub(super) fn new(
        position: usize,
        submission: &SubmissionResult,
        detail: Detail,
        is_deferred: bool,
    ) -> Self {
        let (failed, others): (Vec<&TestResult>, Vec<&TestResult>) =
            submission.tests.iter().partition(|test| test.counts_against());
        let lines = match detail {
            Detail::Everything | Detail::Failures => WHOLE_SCREEN,
            Detail::ShortFailures => 12,
            Detail::Causes => 0,
        };
        let view = |tests: &[&TestResult], lines| match lines {
            WHOLE_SCREEN => TestView::new(tests, lines).with_pictures(tests),
            _ => TestView::new(tests, lines),
        };
        let failure = |tests: &Vec<&TestResult>| view(tests, lines);
        let other = |test: &TestResult| {
            let is_shown = detail == Detail::Everything
                || (detail == Detail::Failures && is_unearned_extra(test));
            view(&[test], if is_shown { lines } else { 0 })
        };
        let notes = submission.notes.iter().cloned().chain(copies(submission));
        let comment = submission.comment.iter().map(|comment| ("comment", comment.clone()));
        let remarks = notes.map(|note| ("note", note)).chain(comment);
        Self {
            position,
            summary: Summary::new(submission),
            caveat: Standing::of(submission).caveat(),
            remarks: shown(rubric_lines(submission).into_iter().chain(remarks)),
            failures: same_reasons(failed.into_iter()).iter().map(failure).collect(),
            others: others.into_iter().map(other).collect(),
            is_abridged: detail != Detail::Everything,
            is_deferred,
        }
    }
}
