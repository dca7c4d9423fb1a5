//! Rubrics: named levels worked out from the results, leaving to a person what only a person can
//! judge.

mod read;

use std::collections::BTreeMap;

use gradeline_results::{ReasonKind, RubricResult, Status, TestResult};
pub(super) use read::read;

/// Sums of decimal points are not exact.
const TOLERANCE: f64 = 1e-9;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rubric {
    pub(super) lines: Vec<Line>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Line {
    pub id: String,
    name: String,
    /// What a person judges, when the whole line is theirs.
    person: Option<String>,
    /// The best first.
    pub levels: Vec<Level>,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Level {
    pub name: String,
    /// All must hold.
    when: Vec<Condition>,
    /// What a person must also find to award it.
    person: Option<String>,
}

/// A demand on some tests: those with these ids or tags, or else all.
#[derive(Debug, Clone, Default, PartialEq)]
struct Condition {
    tests: Vec<String>,
    /// How the ids of their cases start.
    cases: Vec<String>,
    tags: Vec<String>,
    min_passed: Option<usize>,
    max_failed: Option<usize>,
    /// Of their points, from 0 to 1.
    min_share: Option<f64>,
    min_extra_credit: Option<f64>,
}

/// What a person decided on one line.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choice {
    pub level: Option<String>,
    pub comment: Option<String>,
}

impl Rubric {
    /// Each line's id, and the names of its levels, the best first.
    pub fn levels(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.lines
            .iter()
            .map(|line| (line.id.as_str(), line.levels.iter().map(|it| it.name.as_str()).collect()))
    }

    /// One result a line. `choices` are a person's, by the line's id.
    pub fn judge(
        &self,
        tests: &[TestResult],
        choices: &BTreeMap<String, Choice>,
    ) -> Vec<RubricResult> {
        let judge = |line: &Line| {
            let Choice { level, comment } = choices.get(&line.id).cloned().unwrap_or_default();
            let (level, pending) = match (level, &line.person) {
                (Some(level), _) => (Some(level), Vec::new()),
                (None, Some(question)) => (None, vec![question.clone()]),
                (None, None) => line.reached(tests),
            };
            RubricResult { id: line.id.clone(), name: line.name.clone(), level, pending, comment }
        };
        self.lines.iter().map(judge).collect()
    }
}

impl Line {
    /// The best level that the results alone give, and what stands before each better one that
    /// is still open.
    fn reached(&self, tests: &[TestResult]) -> (Option<String>, Vec<String>) {
        let mut pending = Vec::new();
        for level in &self.levels {
            let holds = |at_best| level.when.iter().all(|demand| demand.holds(tests, at_best));
            let open = match &level.person {
                _ if !holds(true) => continue,
                Some(question) => question,
                None if holds(false) => return (Some(level.name.clone()), pending),
                None => "depends on tests that could not be graded",
            };
            pending.push(format!("{}: {open}", level.name));
        }
        (None, pending)
    }
}

impl Condition {
    /// `at_best` takes every test that could not be graded as passed.
    fn holds(&self, results: &[TestResult], at_best: bool) -> bool {
        let names = |test: &TestResult| {
            self.tests.contains(&test.id) || self.cases.iter().any(|it| test.id.starts_with(it))
        };
        let selects = |test: &&TestResult| {
            (self.tests.is_empty() && self.tags.is_empty())
                || names(test)
                || test.tags.iter().any(|tag| self.tags.contains(tag))
        };
        let is_granted = |test: &TestResult| at_best && is_ungraded(test);
        let score = |test: &TestResult| if is_granted(test) { test.max_score } else { test.score };
        let selected = results.iter().filter(selects);
        let extra: f64 = selected.clone().filter(|test| test.extra_credit).map(score).sum();
        // Leaving out an extension is no failure, unless the condition names it.
        let counted = selected.filter(|test| !test.extra_credit || names(test));
        let passed =
            counted.clone().filter(|t| t.status == Status::Passed || is_granted(t)).count();
        let earned: f64 = counted.clone().map(score).sum();
        let possible: f64 = counted.clone().map(|test| test.max_score).sum();
        self.min_passed.is_none_or(|min| passed >= min)
            && self.max_failed.is_none_or(|max| counted.count() - passed <= max)
            && self.min_share.is_none_or(|min| earned + TOLERANCE >= min * possible)
            && self.min_extra_credit.is_none_or(|min| extra + TOLERANCE >= min)
    }
}

fn is_ungraded(test: &TestResult) -> bool {
    let kind = test.reason.as_ref().map(|reason| reason.kind);
    test.status == Status::Error
        || (test.status == Status::Blocked && kind.is_some_and(ReasonKind::is_unobserved))
}
