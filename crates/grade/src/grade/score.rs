//! Adds a submission's tests up, with what a person has decided.

use std::sync::atomic::Ordering;

use gradeline_results::{Reason, ReasonKind, Status, SubmissionResult, TestResult};

use super::PreparedSubmission;
use crate::assignment::Penalty;
use crate::assignment::overrides::Ruling;

impl PreparedSubmission<'_> {
    /// Applies a person's ruling on one test, if there is one.
    pub(super) fn ruled(&self, mut test: TestResult) -> TestResult {
        let student = self.grader.override_for(&self.submission.id);
        let Some(Ruling { score, comment }) = student.and_then(|it| it.tests.get(&test.id)) else {
            return test;
        };
        test.comment.clone_from(comment);
        if let Some(score) = *score {
            let found = test.reason.take().map(|reason| reason.message);
            test.notes.push(
                format!(
                    "A person set this score. The grader gave {}. {}",
                    test.score,
                    found.unwrap_or_default()
                )
                .trim_end()
                .to_owned(),
            );
            (test.score, test.status, test.hint) = (score, Status::Passed, None);
            if score < test.max_score {
                test.status = Status::Failed;
                test.reason = Some(Reason::new(ReasonKind::Overridden, "A person set this score."));
            }
        }
        test
    }

    pub(super) fn total(&self, tests: Vec<TestResult>) -> SubmissionResult {
        let (assignment, submission) = (&self.grader.assignment, self.submission);
        let student = self.grader.override_for(&submission.id).cloned().unwrap_or_default();
        let is_whole = self.grader.options.only.is_empty();
        let earned = rounded(tests.iter().map(|test| test.score).sum());
        let ruling = student.ruling.score.filter(|_| is_whole);
        let late_penalty =
            match assignment.late.filter(|_| submission.student.late && ruling.is_none()) {
                Some(Penalty::Percent(percent)) => rounded(earned * percent / 100.0),
                Some(Penalty::Points(points)) => points.min(earned),
                None => 0.0,
            };
        let has_error = tests.iter().any(|test| test.status == Status::Error);
        let is_unobserved =
            |test: &TestResult| test.reason.as_ref().is_some_and(|it| it.kind.is_unobserved());
        let mut notes = [submission.notes.as_slice(), &self.deviations].concat();
        notes.extend(
            ruling.map(|_| format!("A person set the score. The tests add up to {earned}.")),
        );
        SubmissionResult {
            id: submission.id.clone(),
            student: submission.student.clone(),
            score: ruling.or((!has_error).then(|| rounded(earned - late_penalty))),
            max_score: rounded(
                tests.iter().filter(|it| !it.extra_credit).map(|it| it.max_score).sum(),
            ),
            review: tests.iter().any(is_unobserved) && !student.reviewed && ruling.is_none(),
            late_penalty,
            notes,
            comment: student.ruling.comment,
            rubric: if is_whole && self.grader.options.run.is_none() {
                assignment.rubric.judge(&tests, &student.rubric)
            } else {
                Vec::new()
            },
            starts: self.starts.load(Ordering::Relaxed),
            tests,
        }
    }
}

/// Sums of decimal points are not exact. Adding zero turns -0 into 0.
pub(super) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
