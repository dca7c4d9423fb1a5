//! Decides what a student may see. Every report for a student starts from here.

use gradeline_results::{Reason, ReasonKind, Status, SubmissionResult, TestResult, Visibility};

use super::wording::count;

/// A copy with nothing that is for the instructor alone, and one line for all hidden tests.
pub(super) fn student_copy(submission: &SubmissionResult) -> SubmissionResult {
    let (visible, hidden): (Vec<_>, Vec<_>) =
        submission.tests.iter().partition(|test| is_visible(test));
    let tests = visible.into_iter().map(|test| student_test(test, submission));
    SubmissionResult {
        id: submission.id.clone(),
        student: submission.student.clone(),
        work: None,
        code: None,
        same_as: Vec::new(),
        notes: Vec::new(),
        comment: submission.comment.clone(),
        rubric: submission.rubric.clone(),
        tests: tests.chain(sum_of_hidden(&hidden)).collect(),
        ..*submission
    }
}

pub(super) fn is_visible(test: &TestResult) -> bool {
    test.visibility == Visibility::Visible
}

/// One test as a student may see it, once its visibility allows that.
pub(super) fn student_test(test: &TestResult, submission: &SubmissionResult) -> TestResult {
    let mut copy = TestResult { notes: Vec::new(), reproduce: None, ..test.clone() };
    if test.status == Status::Error {
        // The real reason may quote a player's source or the assignment's answers.
        copy.reason = Some(grading_went_wrong());
        (copy.hint, copy.transcript) = (None, Vec::new());
    } else if test.reason.as_ref().is_some_and(|reason| names_hidden_test(reason, submission)) {
        let message = "This test needs another one, which did not pass.";
        copy.reason = Some(Reason::new(ReasonKind::Needs, message));
    }
    copy
}

fn grading_went_wrong() -> Reason {
    let message = "The grading went wrong here. That is not your fault: tell your instructor.";
    Reason::new(ReasonKind::GraderError, message)
}

fn names_hidden_test(reason: &Reason, submission: &SubmissionResult) -> bool {
    let is_named = |name: &String| !name.is_empty() && reason.message.contains(name);
    let mut hidden = submission.tests.iter().filter(|test| !is_visible(test));
    reason.kind == ReasonKind::Needs
        && hidden.any(|test| is_named(&test.id) || is_named(&test.name))
}

fn sum_of_hidden(hidden: &[&TestResult]) -> Option<TestResult> {
    let name = count(hidden.len(), "hidden test");
    let (status, reason) = if hidden.iter().any(|test| test.status == Status::Error) {
        (Status::Error, Some(grading_went_wrong()))
    } else if hidden.iter().any(|test| test.counts_against()) {
        let message = "The details of hidden tests are not shown.";
        (Status::Failed, Some(Reason::new(ReasonKind::Assertion, message)))
    } else {
        (Status::Passed, None)
    };
    (!hidden.is_empty()).then(|| TestResult {
        id: name.clone(),
        name,
        status,
        reason,
        score: hidden.iter().map(|test| test.score).sum(),
        max_score: hidden.iter().map(|test| counted_maximum(test)).sum(),
        ..TestResult::default()
    })
}

/// What a test adds to the submission's maximum.
pub(super) fn counted_maximum(test: &TestResult) -> f64 {
    if test.extra_credit { 0.0 } else { test.max_score }
}
