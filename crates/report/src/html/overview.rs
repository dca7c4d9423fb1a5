//! What overview.html shows: the class as a whole.

use std::collections::HashMap;
use std::io;

use gradeline_results::{ReasonKind, Status, SubmissionResult, TestResult, Visibility};
use serde::Serialize;

use super::Link;
use super::causes::Causes;
use crate::Grading;
use crate::excerpt::shorten;
use crate::statistics::{Scores, distinct_tests};
use crate::wording::{Standing, cause, count, number, one_line, percent, test_name};

const BINS: usize = 10;
/// With fewer results than this, a low pass rate says little about the test.
const ENOUGH_TO_DOUBT: usize = 5;

#[derive(Serialize)]
pub(super) struct Overview {
    assignment: String,
    facts: Vec<String>,
    submissions: usize,
    all_passed: usize,
    mean: Option<String>,
    median: Option<String>,
    maximum: String,
    bins: Vec<Bin>,
    unsettled: usize,
    looks: Vec<Look>,
    strays: Vec<(String, String)>,
    rates: Vec<Rate>,
    causes: Causes,
}

#[derive(Serialize)]
struct Bin {
    from: usize,
    count: usize,
    height: f64,
}

/// A student who needs a person's look.
#[derive(Serialize)]
struct Look {
    link: Link,
    status: &'static str,
    why: String,
}

#[derive(Serialize)]
struct Rate {
    name: String,
    tags: Vec<String>,
    passed: usize,
    total: usize,
    percent: f64,
    failed_percent: f64,
    is_doubtful: bool,
}

impl Overview {
    pub(super) fn new(grading: Grading) -> io::Result<Self> {
        let results = grading.results;
        let submissions = &results.submissions;
        let scores = Scores::settled(submissions);
        let maximum = submissions.iter().map(|found| found.max_score).fold(0.0, f64::max);
        let host = &results.host;
        let means = [("sandbox", &host.sandbox), ("turns", &host.turns), ("clock", &host.clock)];
        let means = means.into_iter().filter(|(_, value)| !value.is_empty());
        let means = means.map(|(name, value)| format!("{name} {}", one_line(value)));
        let facts = [count(submissions.len(), "submission"), format!("seed {}", results.seed)];
        let strays = results.not_understood.iter();
        Ok(Self {
            assignment: one_line(&results.assignment),
            facts: facts.into_iter().chain(means).collect(),
            submissions: submissions.len(),
            all_passed: submissions
                .iter()
                .filter(|it| Standing::of(it) == Standing::Passed)
                .count(),
            mean: scores.mean().map(number),
            median: scores.median().map(number),
            maximum: number(maximum),
            bins: bins(scores.all(), maximum),
            unsettled: submissions.len() - scores.len(),
            looks: submissions.iter().enumerate().filter_map(look).collect(),
            strays: strays.map(|file| (one_line(&file.path), one_line(&file.reason))).collect(),
            rates: rates(submissions),
            causes: Causes::new(grading)?,
        })
    }
}

fn bins(scores: &[f64], maximum: f64) -> Vec<Bin> {
    let mut counts = [0; BINS];
    for score in scores {
        counts[(percent(*score, maximum) as usize * BINS / 100).min(BINS - 1)] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or_default() as f64;
    let bin = |(index, count)| Bin {
        from: index * 100 / BINS,
        count,
        height: percent(count as f64, tallest),
    };
    counts.into_iter().enumerate().map(bin).collect()
}

fn look((position, submission): (usize, &SubmissionResult)) -> Option<Look> {
    let first = |wanted: fn(&TestResult) -> bool| {
        let test = submission.tests.iter().find(|test| wanted(test))?;
        let is_shared = submission.tests.iter().filter(|it| it.reason == test.reason).count() > 1;
        Some(if is_shared { cause(test) } else { format!("{}: {}", test_name(test), cause(test)) })
    };
    let standing = Standing::of(submission);
    let why = match standing {
        Standing::Error => first(|test| test.status == Status::Error),
        Standing::Review => first(|test| {
            test.status == Status::Blocked
                && test.reason.as_ref().is_some_and(|reason| reason.kind != ReasonKind::Needs)
        }),
        Standing::Passed | Standing::Failed => return None,
    };
    let why = why.or_else(|| submission.notes.first().map(|note| one_line(note)));
    let why = shorten(&why.or(standing.caveat().map(String::from))?, 400);
    Some(Look { link: Link::new(position, submission), status: standing.word(), why })
}

fn rates(submissions: &[SubmissionResult]) -> Vec<Rate> {
    let mut statuses: HashMap<&str, Vec<Status>> = HashMap::new();
    for test in submissions.iter().flat_map(|submission| &submission.tests) {
        statuses.entry(&test.id).or_default().push(test.status);
    }
    let rate = |test: &TestResult| {
        let all = &statuses[test.id.as_str()];
        let with = |wanted| all.iter().filter(|status| **status == wanted).count();
        let (passed, failed, total) = (with(Status::Passed), with(Status::Failed), all.len());
        let mut tags: Vec<String> = test.tags.iter().map(|tag| one_line(tag)).collect();
        tags.extend(test.extra_credit.then(|| "extra credit".into()));
        tags.extend((test.visibility != Visibility::Visible).then(|| "hidden".into()));
        Rate {
            name: test_name(test),
            tags,
            passed,
            total,
            percent: percent(passed as f64, total as f64),
            failed_percent: percent(failed as f64, total as f64),
            is_doubtful: !test.extra_credit && total >= ENOUGH_TO_DOUBT && failed * 2 > total,
        }
    };
    distinct_tests(submissions).into_iter().map(rate).collect()
}
