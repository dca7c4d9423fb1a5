//! A spreadsheet of scores: a row for each submission, a column for each test.

use gradeline_results::{Results, Status, SubmissionResult, TestResult};
use gradeline_text::failure::Failure;
use gradeline_text::{ci_log, formula};

use super::statistics::distinct_tests;
use super::wording::{Standing, number, one_line};
use super::written;

/// Those that come before the tests and rubric lines.
pub const COLUMNS: [&str; 8] =
    ["id", "name", "email", "score", "max_score", "status", "late", "late_penalty"];

pub(super) fn render(results: &Results) -> Result<String, Failure> {
    let tests = distinct_tests(&results.submissions);
    let mut rubric: Vec<&str> = Vec::new();
    for line in results.submissions.iter().flat_map(|submission| &submission.rubric) {
        if !rubric.contains(&line.id.as_str()) {
            rubric.push(&line.id);
        }
    }
    written(|output| {
        let mut sheet = ::csv::Writer::from_writer(output);
        let test_columns = tests.iter().map(|test| test_column(&test.id));
        let rubric_columns = rubric.iter().map(|id| text(&format!("rubric:{id}")));
        let fixed_columns = COLUMNS.into_iter().map(String::from);
        sheet.write_record(fixed_columns.chain(test_columns).chain(rubric_columns))?;
        for submission in &results.submissions {
            let scores = tests.iter().map(|test| test_score(submission, &test.id));
            let levels = rubric.iter().map(|id| level(submission, id));
            sheet.write_record(fixed_cells(submission).into_iter().chain(scores).chain(levels))?;
        }
        sheet.flush()
    })
}

/// A test called `score` must not be taken for the total.
fn test_column(id: &str) -> String {
    if COLUMNS.contains(&id) { format!("test:{id}") } else { text(id) }
}

fn fixed_cells(submission: &SubmissionResult) -> [String; COLUMNS.len()] {
    let student = &submission.student;
    [
        text(&submission.id),
        student.name.as_deref().map(text).unwrap_or_default(),
        student.email.as_deref().map(text).unwrap_or_default(),
        submission.settled_score().map(number).unwrap_or_default(),
        number(submission.max_score),
        Standing::of(submission).word().into(),
        if student.late { "yes" } else { "no" }.into(),
        number(submission.late_penalty),
    ]
}

fn test_score(submission: &SubmissionResult, id: &str) -> String {
    let is_known = |test: &&TestResult| {
        test.status != Status::Error
            && !test.reason.as_ref().is_some_and(|it| it.kind.is_unobserved())
    };
    let test = submission.tests.iter().find(|test| test.id == id);
    test.filter(is_known).map(|test| number(test.score)).unwrap_or_default()
}

fn level(submission: &SubmissionResult, id: &str) -> String {
    let Some(line) = submission.rubric.iter().find(|line| line.id == id) else {
        return String::new();
    };
    match &line.level {
        Some(level) if line.pending.is_empty() => text(level),
        Some(level) => text(&format!("{level} (so far)")),
        None => String::new(),
    }
}

/// A cell that a spreadsheet shows and never computes.
fn text(cell: &str) -> String {
    ci_log::plain(&formula::guarded(&one_line(cell))).into_owned()
}
