//! The report for a person at a terminal.

mod class;
mod failure;

use std::io;

pub(super) use failure::{explain, explanation, place, remarks_on, same_reasons};
use gradeline_results::{Status, SubmissionResult, TestResult};

use super::Grading;
use super::page::{BAD, GOOD, Page, QUIET, STRONG, UNSURE, paint};
use super::wording::{
    Standing, copies, count, failure_count, fraction, is_set_by_person, lateness, one_line,
    rubric_lines, test_fraction, test_name, who,
};

pub(super) fn render(grading: Grading) -> io::Result<String> {
    let results = grading.results;
    let mut page = Page::default();
    let is_class = results.submissions.len() != 1;
    for submission in &results.submissions {
        // In a class, the table says all there is to say of a plain pass.
        if !is_class || has_something_to_say(submission) {
            let submission = &grading.transcripts.restore(submission)?;
            page.gap();
            heading(&mut page, &results.assignment, submission);
            tests(&mut page, submission, !is_class);
            verdict(&mut page, submission);
        }
    }
    if !results.not_understood.is_empty() {
        page.gap();
        page.line(&paint(UNSURE, "Files not understood, and given to no student"));
        for file in &results.not_understood {
            page.line(&format!("  - {}: {}", one_line(&file.path), one_line(&file.reason)));
        }
    }
    for doubt in super::doubts::of(&results.submissions) {
        page.gap();
        page.line(&paint(UNSURE, "Is this in the handout?"));
        page.field("note", &doubt.text);
        doubt.remedy.iter().for_each(|line| page.line(&format!("    {line}")));
    }
    if is_class {
        page.gap();
        class::table(&mut page, results);
    }
    Ok(page.finish())
}

fn has_something_to_say(submission: &SubmissionResult) -> bool {
    Standing::of(submission) != Standing::Passed
        || !submission.notes.is_empty()
        || !submission.same_as.is_empty()
        || submission.tests.iter().any(|test| !test.notes.is_empty())
}

pub(super) fn heading(page: &mut Page, assignment: &str, submission: &SubmissionResult) {
    page.line(&paint(STRONG, &format!("{}: {}", one_line(assignment), who(submission))));
}

/// Lists the tests, explaining each cause once.
pub(super) fn tests(page: &mut Page, submission: &SubmissionResult, list_passed: bool) {
    let passed = submission.tests.iter().filter(|test| test.status == Status::Passed);
    for test in passed {
        if list_passed || !test.notes.is_empty() || test.comment.is_some() {
            title(page, test);
            failure::remarks(page, &[test]);
        }
    }
    for group in same_reasons(submission.tests.iter().filter(|test| test.counts_against())) {
        page.gap();
        group.iter().for_each(|test| title(page, test));
        explain(page, &group);
        page.gap();
    }
    let unearned = submission.tests.iter().filter(|test| is_unearned_extra(test));
    let names: Vec<String> = unearned.map(test_name).collect();
    if !names.is_empty() {
        page.line(&paint(QUIET, &format!("  - Extra credit not earned: {}", names.join("; "))));
    }
}

pub(super) fn is_unearned_extra(test: &TestResult) -> bool {
    test.status != Status::Passed && !test.counts_against()
}

fn title(page: &mut Page, test: &TestResult) {
    let (style, symbol, word) = match test.status {
        Status::Failed if test.manual => (STRONG, "•", ""),
        Status::Passed => (GOOD, "✓", ""),
        Status::Failed => (BAD, "✗", ", failed"),
        Status::Blocked => (UNSURE, "-", ", blocked"),
        Status::Error => (UNSURE, "!", ", error"),
    };
    let extra = if test.extra_credit { ", extra credit" } else { "" };
    let name = test_name(test);
    let id = if word.is_empty() || name == test.id {
        String::new()
    } else {
        format!(" [{}]", one_line(&test.id))
    };
    let facts = paint(QUIET, &format!("({}{extra}{word}){id}", test_fraction(test)));
    page.line(&format!("  {} {name} {facts}", paint(style, symbol)));
}

/// The rubric's lines.
pub(super) fn rubric(page: &mut Page, submission: &SubmissionResult) {
    rubric_lines(submission).iter().for_each(|(label, text)| page.field(label, text));
}

/// The rubric, remarks and score.
pub(super) fn verdict(page: &mut Page, submission: &SubmissionResult) {
    page.gap();
    rubric(page, submission);
    submission.notes.iter().for_each(|note| page.field("note", note));
    copies(submission).iter().for_each(|note| page.field("note", note));
    submission.comment.iter().for_each(|comment| page.field("comment", comment));
    page.gap();

    let standing = Standing::of(submission);
    let score = format!("Score: {}", fraction(submission.score, submission.max_score));
    let mut facts = Vec::new();
    let failures = failure_count(submission);
    if failures > 0 {
        facts.push(format!("{} did not pass", count(failures, "test")));
    }
    facts.extend(lateness(submission));
    let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join("; ")) };
    page.line(&format!("{}{facts}", paint(style_of(submission), &score)));
    if let Some(caveat) = standing.caveat() {
        page.line(&paint(UNSURE, caveat));
    }
}

fn style_of(submission: &SubmissionResult) -> anstyle::Style {
    match Standing::of(submission) {
        Standing::Passed | Standing::Failed if is_set_by_person(submission) => STRONG,
        Standing::Failed if submission.score > Some(submission.max_score) => STRONG,
        Standing::Passed => GOOD,
        Standing::Failed => BAD,
        Standing::Review | Standing::Error => UNSURE,
    }
}
