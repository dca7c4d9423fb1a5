//! The table that ends a class's text report.

use gradeline_results::{Results, SubmissionResult};

use super::style_of;
use crate::excerpt::shorten;
use crate::page::{Page, QUIET, STRONG, paint, width};
use crate::statistics::Scores;
use crate::wording::{
    Standing, count, failure_count, fraction, is_set_by_person, number, one_line, who,
};

const NAME_WIDTH: usize = 60;

pub(super) fn table(page: &mut Page, results: &Results) {
    let submissions = &results.submissions;
    let title = count(submissions.len(), "submission");
    page.line(&paint(STRONG, &format!("{}: {title}", one_line(&results.assignment))));

    let cells = |submission: &SubmissionResult| {
        (shorten(&who(submission), NAME_WIDTH), fraction(submission.score, submission.max_score))
    };
    let rows: Vec<(String, String)> = submissions.iter().map(cells).collect();
    let name_width = rows.iter().map(|(name, _)| width(name)).max().unwrap_or(0);
    let score_width = rows.iter().map(|(_, score)| score.len()).max().unwrap_or(0);
    for (submission, (name, score)) in submissions.iter().zip(&rows) {
        let padding = " ".repeat(name_width - width(name));
        let standing = paint(style_of(submission), &standing(submission));
        let late = if submission.student.late { paint(QUIET, "  late") } else { String::new() };
        page.line(&format!("  {name}{padding}  {score:>score_width$}  {standing}{late}"));
    }

    let scores = Scores::settled(submissions);
    if let (Some(mean), Some(median)) = (scores.mean(), scores.median()) {
        page.gap();
        let waiting = match submissions.len() - scores.len() {
            0 => String::new(),
            unsettled => format!("; {unsettled} without a final score"),
        };
        page.line(&format!("Mean {}, median {}{waiting}", number(mean), number(median)));
    }
}

fn standing(submission: &SubmissionResult) -> String {
    let failures = failure_count(submission);
    match Standing::of(submission) {
        Standing::Passed | Standing::Failed if is_set_by_person(submission) => {
            "set by a person".into()
        }
        Standing::Passed => "passed".into(),
        Standing::Failed if failures == 0 => "marked".into(),
        Standing::Failed => format!("{} did not pass", count(failures, "test")),
        Standing::Review => "needs review".into(),
        Standing::Error => "error, no score".into(),
    }
}
