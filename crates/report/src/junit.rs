//! JUnit XML: a suite for each submission.

use gradeline_results::{Status, SubmissionResult, TestResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::wording::{Standing, cause, kind_word, number, one_line, test_name};
use super::{Grading, cannot_render, text};

pub(super) fn render(grading: Grading) -> Result<String, Failure> {
    let mut report = Report::new(one_line(&grading.results.assignment));
    for submission in grading.submissions() {
        report.add_test_suite(suite(&submission.map_err(cannot_render)?));
    }
    let xml = report.to_string().map_err(cannot_render)?;
    // XML can't hold these two characters, even escaped.
    Ok(ci_log::markup(&xml).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn suite(submission: &SubmissionResult) -> TestSuite {
    let id = one_line(&submission.id);
    let mut suite = TestSuite::new(&id);
    suite.add_property(("status", Standing::of(submission).word()));
    if let Some(score) = submission.settled_score() {
        suite.add_property(("score", number(score).as_str()));
    }
    suite.add_property(("max_score", number(submission.max_score).as_str()));
    for test in &submission.tests {
        let mut case = TestCase::new(one_line(&test.id), status(test));
        case.set_classname(&id).add_property(("name", test_name(test).as_str()));
        suite.add_test_case(case);
    }
    suite
}

fn status(test: &TestResult) -> TestCaseStatus {
    // A blocked test cost points, so a CI page must not show it as a harmless skip.
    let mut status = match test.status {
        Status::Passed => return TestCaseStatus::success(),
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ if test.extra_credit => TestCaseStatus::skipped(),
        Status::Failed | Status::Blocked => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(cause(test));
    status.set_type(kind_word(test)).set_description(text::explanation(test));
    status
}
