//! Classroom 50's result.json. The student can read it, and its scores are whole numbers.

use gradeline_results::{Status, SubmissionResult, TestResult};
use gradeline_text::failure::Failure;
use serde_json::{Value, json};

use super::audience::{counted_maximum, student_copy};
use super::excerpt::shorten;
use super::wording::{Standing, test_name, who};
use super::{feedback, json, text};

/// The site shows this file of the checkout to the student, and no test's `output`.
pub const FEEDBACK_FILE: &str = "release-body.md";
/// GitHub takes 125,000 characters for a release's text.
const FEEDBACK_LENGTH: usize = 100_000;

/// The student's feedback as Markdown: one block of code, so that no output becomes markup.
pub fn feedback(assignment: &str, submission: &SubmissionResult) -> String {
    let letter = shorten(&feedback::letter(assignment, submission), FEEDBACK_LENGTH);
    let longest_run = letter.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{letter}{fence}\n")
}

pub(super) fn render(assignment: &str, submission: &SubmissionResult) -> Result<String, Failure> {
    let Some(score) = submission.settled_score() else {
        return Err(Failure::Machine(format!(
            "{} has no final score ({}), and Classroom 50 would record any number as one; \
             `--format text` shows why",
            who(submission),
            Standing::of(submission).word()
        )));
    };
    // The site's runner sets these; the defaults are for a trial elsewhere.
    let setting = |name: &str, default: &str| {
        std::env::var(name).ok().filter(|value| !value.is_empty()).unwrap_or_else(|| default.into())
    };
    let commit = setting("COMMIT_URL", "");
    let (score, maximum) = whole(score, submission.max_score);
    json::to_string(&json!({
        "schema": "classroom50/result/v1",
        "classroom": setting("CLASSROOM", "local"),
        "assignment": setting("ASSIGNMENT", assignment),
        "submission": setting("SUBMISSION_TAG", "submit/local"),
        "commit": commit,
        "release": setting("RELEASE_URL", ""),
        "review": setting("REVIEW_URL", &commit),
        "datetime": jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
        "score": score,
        "max-score": maximum,
        "tests": student_copy(submission).tests.iter().map(entry).collect::<Vec<_>>(),
    }))
}

fn entry(test: &TestResult) -> Value {
    // No score may pass its maximum here, so earned extra credit brings its own.
    let (score, maximum) = whole(test.score, counted_maximum(test).max(test.score));
    json!({
        "test-name": test_name(test),
        "passed": test.status == Status::Passed,
        "score": score,
        "max-score": maximum,
        "output": text::explanation(test),
    })
}

fn whole(score: f64, maximum: f64) -> (u64, u64) {
    (score.min(maximum).round() as u64, maximum.round() as u64)
}
