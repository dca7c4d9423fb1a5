//! Numbers and short phrases that every format words alike.

use gradeline_results::{ReasonKind, Status, SubmissionResult, TestResult};
use gradeline_text::printable;

use super::excerpt::sentences;

/// Points to at most two decimals: `8`, `7.5`.
pub(super) fn number(value: f64) -> String {
    rounded(value).to_string()
}

/// Points as the reports show them, to two decimals.
pub fn rounded(value: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (value * 100.0).round() / 100.0 + 0.0
}

/// `8/10`, or `?/10` while there is no score.
pub(super) fn fraction(score: Option<f64>, maximum: f64) -> String {
    format!("{}/{}", score.map_or("?".into(), number), number(maximum))
}

pub(super) fn test_fraction(test: &TestResult) -> String {
    let is_open = test.reason.as_ref().is_some_and(|reason| reason.kind == ReasonKind::Manual);
    fraction((test.status != Status::Error && !is_open).then_some(test.score), test.max_score)
}

/// `part` of `whole`, from 0 to 100.
pub(super) fn percent(part: f64, whole: f64) -> f64 {
    if whole > 0.0 { rounded(part / whole * 100.0).clamp(0.0, 100.0) } else { 0.0 }
}

/// `1 test`, `2 tests`.
pub(super) fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", if amount == 1 { "" } else { "s" })
}

/// Untrusted text on one line.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n").replace('\t', " ")
}

/// The student's name and id, or the id alone.
pub(super) fn who(submission: &SubmissionResult) -> String {
    one_line(&match &submission.student.name {
        Some(name) if *name != submission.id => format!("{name} ({})", submission.id),
        _ => submission.id.clone(),
    })
}

pub(super) fn test_name(test: &TestResult) -> String {
    one_line(if test.name.is_empty() { &test.id } else { &test.name })
}

pub(super) fn status_word(status: Status) -> &'static str {
    match status {
        Status::Passed => "passed",
        Status::Failed => "failed",
        Status::Blocked => "blocked",
        Status::Error => "error",
    }
}

/// The sentence on why a test did not pass, on one line.
pub(super) fn cause(test: &TestResult) -> String {
    let message = test.reason.as_ref().map_or(status_word(test.status), |reason| &reason.message);
    sentences(message).join(" ")
}

/// `late, penalty 2`, for late work.
pub(super) fn lateness(submission: &SubmissionResult) -> Option<String> {
    if submission.late_penalty > 0.0 {
        Some(format!("late, penalty {}", number(submission.late_penalty)))
    } else {
        submission.student.late.then(|| "late".into())
    }
}

/// The note on a submission whose code others have too.
pub(super) fn copies(submission: &SubmissionResult) -> Option<String> {
    let others = Some(submission.same_as.join(", ")).filter(|others| !others.is_empty())?;
    Some(format!("Apart from comments and white space, the code is the same as that of {others}."))
}

/// How many tests did not pass, leaving out those that a person marks.
pub(super) fn failure_count(submission: &SubmissionResult) -> usize {
    submission.tests.iter().filter(|test| test.counts_against() && !test.manual).count()
}

/// Whether the score is a person's, and not what the tests add up to.
pub(super) fn is_set_by_person(submission: &SubmissionResult) -> bool {
    let earned: f64 = submission.tests.iter().map(|test| test.score).sum();
    submission.score.is_some_and(|score| (score + submission.late_penalty - earned).abs() > 0.005)
}

/// The name that a reason's kind has in results.json.
pub(super) fn kind_word(test: &TestResult) -> String {
    let kind = test.reason.as_ref().and_then(|reason| serde_json::to_value(reason.kind).ok());
    kind.as_ref().and_then(|kind| kind.as_str()).unwrap_or(status_word(test.status)).to_owned()
}

/// The rubric, as labels and their texts.
pub(super) fn rubric_lines(submission: &SubmissionResult) -> Vec<(&'static str, String)> {
    let mut lines = Vec::new();
    for line in &submission.rubric {
        let level = line.level.as_deref().unwrap_or("for a person to judge");
        let so_far =
            if line.level.is_some() && !line.pending.is_empty() { " (so far)" } else { "" };
        lines.push(("rubric", format!("{}: {level}{so_far}", line.name)));
        lines.extend(line.pending.iter().map(|question| ("to judge", question.clone())));
        lines.extend(line.comment.iter().map(|comment| ("comment", comment.clone())));
    }
    lines
}

/// Where a submission stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Passed,
    Failed,
    Review,
    Error,
}

impl Standing {
    pub(super) fn of(submission: &SubmissionResult) -> Self {
        if submission.score.is_none() {
            Self::Error
        } else if submission.review {
            Self::Review
        } else if submission.tests.iter().any(TestResult::counts_against) {
            Self::Failed
        } else {
            Self::Passed
        }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Review => "review",
            Self::Error => "error",
        }
    }

    /// Why the score can't go into a gradebook yet, if it can't.
    pub(super) fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Passed | Self::Failed => None,
            Self::Review => Some("This score is not final: a person has to review the submission."),
            Self::Error => {
                Some("No score yet: the grading went wrong, which is not the student's fault.")
            }
        }
    }
}
