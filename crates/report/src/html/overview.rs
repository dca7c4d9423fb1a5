//! What overview.html shows: the class as a whole.

use std::collections::{HashMap, HashSet};
use std::io;

use gradeline_results::{Status, SubmissionResult, TestResult};
use serde::Serialize;

use super::Link;
use super::outcome::TestView;
use crate::Grading;
use crate::audience::is_visible;
use crate::causes::{self, Cause};
use crate::doubts::{self, Doubt};
use crate::questions::{self, Kind, Question};
use crate::statistics::{Scores, distinct_tests};
use crate::wording::{count, failure_count, number, one_line, percent, test_name};

const MOST_CAUSES: usize = 40;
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
    /// How many students wait for a person.
    waiting: usize,
    looks: Vec<Look>,
    doubts: Vec<Doubt>,
    copies: Vec<Vec<Link>>,
    strays: Vec<(String, String)>,
    rates: Vec<Rate>,
    causes: Vec<CauseView>,
    rarer_causes: usize,
    script_digest: String,
}

#[derive(Serialize)]
struct Bin {
    from: usize,
    count: usize,
    height: f64,
}

/// A question, and all the students whom it is about.
#[derive(Serialize)]
struct Look {
    kind: Kind,
    text: String,
    /// Text and code by turns.
    how: Vec<String>,
    students: Vec<Link>,
}

#[derive(Serialize)]
struct CauseView {
    headlines: Vec<String>,
    tests: Vec<String>,
    percent: f64,
    students: Vec<Link>,
    example: Option<(Link, TestView)>,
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
    pub(super) fn new(grading: Grading, script_digest: String) -> io::Result<Self> {
        let results = grading.results;
        let submissions = &results.submissions;
        let scores = Scores::settled(submissions);
        let maximum = submissions.iter().map(|found| found.max_score).fold(0.0, f64::max);
        let host = &results.host;
        let machine = [
            ("sandbox", &host.sandbox),
            ("turns", &host.turns),
            ("clock", &host.clock),
            ("start", &host.start),
        ];
        let machine = machine.into_iter().filter(|(_, value)| !value.is_empty());
        let machine = machine.map(|(name, value)| format!("{name} {}", one_line(value)));
        let facts = [count(submissions.len(), "submission"), format!("seed {}", results.seed)];
        let strays = results.not_understood.iter();
        let (queue, causes) = (questions::queue(submissions), causes::of(submissions));
        let look = |(question, students): &(Question, Vec<usize>)| Look {
            kind: question.kind,
            text: question.text.clone(),
            how: question.how_to_settle().split('`').map(str::to_owned).collect(),
            students: links(students, submissions),
        };
        let commonest = causes.iter().take(MOST_CAUSES).map(|cause| cause_view(cause, grading));
        Ok(Self {
            assignment: one_line(&results.assignment),
            facts: facts.into_iter().chain(machine).collect(),
            submissions: submissions.len(),
            all_passed: submissions.iter().filter(|it| failure_count(it) == 0).count(),
            mean: scores.mean().map(number),
            median: scores.median().map(number),
            maximum: number(maximum),
            bins: bins(scores.all(), maximum),
            unsettled: submissions.len() - scores.len(),
            waiting: queue.iter().flat_map(|(_, students)| students).collect::<HashSet<_>>().len(),
            looks: queue.iter().map(look).collect(),
            doubts: doubts::of(submissions),
            copies: gradeline_results::copies(submissions)
                .iter()
                .map(|set| links(set, submissions))
                .collect(),
            strays: strays.map(|file| (one_line(&file.path), one_line(&file.reason))).collect(),
            rates: rates(submissions),
            causes: commonest.collect::<io::Result<_>>()?,
            rarer_causes: causes.len().saturating_sub(MOST_CAUSES),
            script_digest,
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

fn cause_view(cause: &Cause, grading: Grading) -> io::Result<CauseView> {
    let submissions = &grading.results.submissions;
    let example = |(position, tests): (&usize, &Vec<&TestResult>)| {
        let whole = grading.transcripts.restore(&submissions[*position])?;
        let test = whole.tests.iter().find(|test| test.id == tests[0].id).unwrap_or(tests[0]);
        io::Result::Ok((Link::new(*position, &whole), TestView::new(&[test], 10)))
    };
    let mut tests = Vec::new();
    for name in cause.students.values().flatten().map(|test| test_name(test)) {
        if !tests.contains(&name) {
            tests.push(name);
        }
    }
    Ok(CauseView {
        headlines: cause.headlines.clone(),
        tests,
        percent: percent(cause.students.len() as f64, submissions.len() as f64),
        students: links(cause.students.keys(), submissions),
        example: cause.students.iter().next().map(example).transpose()?,
    })
}

fn links<'a>(
    positions: impl IntoIterator<Item = &'a usize>,
    submissions: &[SubmissionResult],
) -> Vec<Link> {
    let mut positions: Vec<usize> = positions.into_iter().copied().collect();
    positions.sort_by_cached_key(|position| super::name_order(&submissions[*position]));
    positions.into_iter().map(|position| Link::new(position, &submissions[position])).collect()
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
        tags.extend((!is_visible(test)).then(|| "hidden".into()));
        tags.extend(test.manual.then(|| "marked by a person".into()));
        Rate {
            name: test_name(test),
            tags,
            passed,
            total,
            percent: percent(passed as f64, total as f64),
            failed_percent: percent(failed as f64, total as f64),
            is_doubtful: !test.extra_credit
                && !test.manual
                && total >= ENOUGH_TO_DOUBT
                && failed * 2 > total,
        }
    };
    distinct_tests(submissions).into_iter().map(rate).collect()
}
