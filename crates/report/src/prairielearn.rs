//! PrairieLearn's results.json. The site shows a student all of it.

use gradeline_results::{Status, SubmissionResult, TestResult};
use gradeline_text::failure::Failure;
use serde_json::{Value, json};

use super::audience::{counted_maximum, student_copy};
use super::excerpt::shorten;
use super::page::Page;
use super::wording::{Standing, cause, rounded, test_name};
use super::{json, text};

/// Characters for all tests together: at four bytes each, under the site's limit of 1 MiB.
const TEXT_BUDGET: usize = 160_000;

pub(super) fn render(submission: &SubmissionResult) -> Result<String, Failure> {
    let submission = student_copy(submission);
    let room = TEXT_BUDGET / 2 / submission.tests.len().max(1);
    let tests: Vec<Value> = submission.tests.iter().map(|test| entry(test, room)).collect();
    let mut page = Page::default();
    text::verdict(&mut page, &submission);
    let output = page.finish_plain();

    json::to_string(&match submission.settled_score() {
        Some(score) => {
            json!({"gradable": true, "score": share(score, &submission), "output": output, "tests": tests})
        }
        // Not gradable costs the student no attempt, and records no score.
        None => {
            let caveat = Standing::of(&submission).caveat();
            json!({"gradable": false, "format_errors": [caveat], "output": output, "tests": tests})
        }
    })
}

fn share(score: f64, submission: &SubmissionResult) -> f64 {
    if submission.max_score > 0.0 {
        (score / submission.max_score).clamp(0.0, 1.0)
    } else {
        f64::from(Standing::of(submission) == Standing::Passed)
    }
}

fn entry(test: &TestResult, room: usize) -> Value {
    let message = if test.status == Status::Passed { String::new() } else { cause(test) };
    json!({
        "name": test_name(test),
        "points": rounded(test.score),
        "max_points": rounded(counted_maximum(test)),
        "message": shorten(&message, room),
        "output": shorten(&text::explanation(test), room),
    })
}
