//! Gradescope's results.json. The site itself withholds each test by its visibility.

use gradeline_results::{Status, SubmissionResult, TestResult, Visibility};
use gradeline_text::failure::Failure;
use serde_json::{Value, json};

use super::audience::{counted_maximum, is_visible, student_test};
use super::excerpt::{sentences, shorten};
use super::page::Page;
use super::wording::{Standing, cause, lateness, one_line, rounded, test_name};
use super::{json, text};

/// Gradescope cuts the middle out of an output past 100,000 characters.
const OUTPUT_LENGTH: usize = 60_000;

pub(super) fn render(submission: &SubmissionResult) -> Result<String, Failure> {
    let standing = Standing::of(submission);
    // The site takes no result without a score, so an unsettled one is labelled as such.
    let earned = submission.tests.iter().map(|test| test.score).sum();
    let mut lines = Vec::from_iter(standing.caveat().map(|caveat| format!("NOT FINAL. {caveat}")));
    lines.extend(lateness(submission));
    lines.extend(submission.comment.iter().flat_map(|comment| sentences(comment)));

    let tests = submission.tests.iter().map(|test| entry(&student_test(test, submission)));
    let tests: Vec<Value> = tests.chain(rubric(submission)).collect();
    document(submission.score.unwrap_or(earned), standing, &lines.join("\n"), &tests)
}

/// The result that stands until grading replaces it.
pub fn unfinished() -> Result<String, Failure> {
    let output = "NOT FINAL. The autograder did not finish, so this is not your score. \
                  Submit again, and tell your instructor if you see this twice.";
    document(0.0, Standing::Error, output, &[])
}

fn document(
    score: f64,
    standing: Standing,
    output: &str,
    tests: &[Value],
) -> Result<String, Failure> {
    json::to_string(&json!({
        "score": rounded(score),
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"status": standing.word()},
        "tests": tests,
    }))
}

fn entry(test: &TestResult) -> Value {
    let extra = if test.extra_credit { " (extra credit)" } else { "" };
    let mut entry = json!({
        "name": format!("{}{extra}", test_name(test)),
        "score": rounded(test.score),
        "max_score": rounded(counted_maximum(test)),
        "status": if test.status == Status::Passed { "passed" } else { "failed" },
        "output": shorten(&text::explanation(test), OUTPUT_LENGTH),
        "tags": test.tags,
        "visibility": test.visibility,
        "extra_data": {"id": test.id, "status": test.status},
    });
    if let (Status::Error, Some(entry)) = (test.status, entry.as_object_mut()) {
        entry.shift_remove("score");
    }
    entry
}

/// An entry that carries the rubric's text, and no points.
fn rubric(submission: &SubmissionResult) -> Option<Value> {
    let mut page = Page::default();
    text::rubric(&mut page, submission);
    // A level may give away how hidden tests went.
    let all_visible = submission.tests.iter().all(is_visible);
    let visibility = if all_visible { Visibility::Visible } else { Visibility::AfterPublished };
    let output = shorten(&page.finish_plain(), OUTPUT_LENGTH);
    (!output.is_empty()).then(|| {
        json!({"name": "Rubric", "score": 0, "max_score": 0, "output": output, "visibility": visibility})
    })
}

/// The notes and the causes of errors. They go to the autograder's own output, which only staff see:
/// as a hidden test they would cost the student the sight of their total.
pub fn for_staff(submission: &SubmissionResult) -> String {
    let mut page = Page::default();
    submission.notes.iter().for_each(|note| page.field("note", note));
    for test in &submission.tests {
        let id = one_line(&test.id);
        if test.status == Status::Error {
            page.field("error", &format!("{id}: {}", cause(test)));
            let detail = test.reason.iter().flat_map(|reason| &reason.detail);
            detail.for_each(|detail| page.field("details", detail));
        }
        test.notes.iter().for_each(|note| page.field("note", &format!("{id}: {note}")));
    }
    shorten(&page.finish_plain(), OUTPUT_LENGTH)
}
