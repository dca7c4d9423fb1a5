//! What goes back to a student: a file, or a few sentences for a gradebook.

use gradeline_results::SubmissionResult;

use super::audience::student_copy;
use super::excerpt::sentences;
use super::page::Page;
use super::text;
use super::wording::{cause, fraction, lateness, test_name};

/// The text of a feedback file.
pub(super) fn letter(assignment: &str, submission: &SubmissionResult) -> String {
    let submission = student_copy(submission);
    let mut page = Page::default();
    text::heading(&mut page, assignment, &submission);
    text::tests(&mut page, &submission, true);
    text::verdict(&mut page, &submission);
    page.finish_plain()
}

/// The score, a line for each cause of lost points, and a person's comments.
pub(super) fn summary(submission: &SubmissionResult) -> Vec<String> {
    let submission = student_copy(submission);
    let score = fraction(submission.score, submission.max_score);
    let late = lateness(&submission).map(|late| format!(" ({late})")).unwrap_or_default();
    let mut lines = vec![format!("Score: {score}{late}")];
    for tests in text::same_reasons(submission.tests.iter().filter(|test| test.counts_against())) {
        let names: Vec<String> = tests.iter().map(|test| test_name(test)).collect();
        lines.push(format!("{}: {}", names.join("; "), cause(tests[0])));
    }
    let comments = submission.tests.iter().flat_map(|test| &test.comment);
    lines.extend(comments.chain(&submission.comment).flat_map(|comment| sentences(comment)));
    lines
}
