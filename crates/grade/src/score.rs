//! Scores a submission from what its tests found, what a person decided, and whether it was late.
//! Everything here is pure, so a changed decision or late rule runs no program.

use std::collections::{HashMap, HashSet};

use gradeline_results::{
    Reason, ReasonKind, Status, Student, SubmissionResult, TestResult, Visibility,
};

use crate::assignment::late::{self, LateRule, Lateness};
use crate::assignment::overrides::{Override, Ruling};
use crate::assignment::{Assignment, Test};
use crate::outcome::Outcome;
use crate::reason::because;

/// How one grading scores its submissions.
#[derive(Clone, Copy)]
pub struct Scoring<'a> {
    pub assignment: &'a Assignment,
    /// Ids of the tests to report; empty for all.
    pub only: &'a [String],
    /// `--run` leaves tests out, so the rubric can't be judged.
    pub leaves_tests_out: bool,
}

impl Scoring<'_> {
    /// `found` holds the tests' results as their drivers gave them, and no score yet.
    pub fn score(&self, found: SubmissionResult, decided: &Override) -> SubmissionResult {
        let tests = self.tests(found.tests, decided);
        let is_whole = self.only.is_empty();
        let earned = rounded(tests.iter().map(|test| test.score).sum());
        let ruling = decided.ruling.score.filter(|_| is_whole);
        let rule = self.assignment.late.as_ref();
        let lateness =
            late::lateness(rule, &found.student, decided.due.as_ref(), decided.handed_in.as_ref());
        let cost = |rule: &LateRule| rule.cost(lateness, decided.due.is_some(), earned);
        let (least, most) = rule.filter(|_| ruling.is_none()).map(cost).unwrap_or_default();
        let (late_penalty, late_unknown) = (rounded(least), least < most && !decided.reviewed);
        let outdated = decided.has_marks() && decided.work.is_some() && decided.work != found.work;
        let has_error = tests.iter().any(|test| test.status == Status::Error);
        let waits = |test: &TestResult| match test.reason.as_ref().map(|reason| reason.kind) {
            Some(ReasonKind::Manual) => true,
            kind => kind.is_some_and(ReasonKind::is_unobserved) && !decided.reviewed,
        };
        let mut notes = found.notes;
        notes.extend(
            ruling.map(|_| format!("A person set the score. The tests add up to {earned}.")),
        );
        SubmissionResult {
            score: ruling.or((!has_error).then(|| rounded(earned - late_penalty))),
            max_score: rounded(
                tests.iter().filter(|it| !it.extra_credit).map(|it| it.max_score).sum(),
            ),
            review: (tests.iter().any(waits) && ruling.is_none()) || late_unknown || outdated,
            reviewed: decided.reviewed,
            student: Student { late: lateness != Lateness::OnTime, ..found.student },
            late_unknown,
            outdated,
            late_penalty,
            notes,
            comment: decided.ruling.comment.clone(),
            rubric: if is_whole && !self.leaves_tests_out {
                self.assignment.rubric.judge(&tests, &decided.rubric)
            } else {
                Vec::new()
            },
            tests,
            ..found
        }
    }

    /// The results to report. A ruling on a test also decides whether those that need it count.
    fn tests(&self, found: Vec<TestResult>, decided: &Override) -> Vec<TestResult> {
        let mut by_test = by_test(self.assignment, found);
        for test in self.assignment.in_order_of_needs() {
            let mut needed = test.needs.iter().filter_map(|id| by_test.get(id.as_str())).flatten();
            let lacking = needed.find(|result| result.status != Status::Passed);
            // A suite's points may come from its cases' weights, which only the results hold.
            let own = by_test.get(test.id.as_str()).filter(|_| test.action.uses_framework());
            let points = own.map(|own| rounded(own.iter().map(|it| it.max_score).sum()));
            let weighed = points.map(|points| Test { points, ..test.clone() });
            let whole = weighed.as_ref().unwrap_or(test);
            let blocked = lacking.map(|lacking| blocked_by(lacking, whole));
            let Some(results) = by_test.get_mut(test.id.as_str()) else { continue };
            match blocked {
                Some(blocked) => *results = vec![blocked],
                None if was_blocked(results) => *results = vec![not_run_yet(whole)],
                None if test.manual => {
                    *results = vec![for_a_person(whole, std::mem::take(results))]
                }
                None => {}
            }
            let points: f64 = results.iter().map(|result| result.max_score).sum();
            for (index, result) in results.iter_mut().enumerate() {
                // A ruling on a whole test is shared among its cases by their worth.
                let shared = decided.tests.get(&test.id).map(|Ruling { score, comment }| Ruling {
                    score: score.map(|score| {
                        if points > 0.0 {
                            rounded(score * result.max_score / points)
                        } else {
                            score
                        }
                    }),
                    comment: comment.clone().filter(|_| index == 0),
                });
                decided
                    .tests
                    .get(&result.id)
                    .or(shared.as_ref())
                    .inspect(|ruling| apply(ruling, result));
            }
        }
        let is_reported = |test: &&Test| self.only.is_empty() || self.only.contains(&test.id);
        let reported = self.assignment.tests.iter().filter(is_reported);
        reported.filter_map(|test| by_test.remove(test.id.as_str())).flatten().collect()
    }
}

/// Sorts results by the id of the test that gave them.
pub(crate) fn by_test(
    assignment: &Assignment,
    results: Vec<TestResult>,
) -> HashMap<&str, Vec<TestResult>> {
    let mut by_test: HashMap<_, Vec<_>> = HashMap::new();
    for result in results {
        if let Some(test) = assignment.test_of(&result.id) {
            by_test.entry(test.id.as_str()).or_default().push(result);
        }
    }
    by_test
}

/// Whether the tests that need this result's test can count, and so are worth running.
pub(crate) fn may_pass(result: &TestResult, decided: Option<&Override>) -> bool {
    let whole = result.id.split_once('/').map_or(result.id.as_str(), |(test, _)| test);
    let given = decided.and_then(|it| it.tests.get(&result.id).or(it.tests.get(whole))?.score);
    result.status == Status::Passed || given.is_some_and(|score| score >= result.max_score)
}

/// The result of a `test` that needs one which did not pass.
pub(crate) fn blocked_by(lacking: &TestResult, test: &Test) -> TestResult {
    let other = match lacking.visibility {
        Visibility::Visible => format!("the test `{}`", lacking.id),
        _ => "another test".to_owned(),
    };
    let message = format!("This test was not run, because {other} did not pass");
    Outcome::failed(because(ReasonKind::Needs, message)).into_result(test)
}

/// Whether these are the results of a test that was not run because of its `needs`.
pub(crate) fn was_blocked(results: &[TestResult]) -> bool {
    results.iter().any(|it| it.reason.as_ref().is_some_and(|it| it.kind == ReasonKind::Needs))
}

fn not_run_yet(test: &Test) -> TestResult {
    let message = "This test has not been run since a person passed one that it needs";
    Outcome::failed(because(ReasonKind::NotObserved, message)).into_result(test)
}

/// Stands in for each test that the assignment has gained since `found` was.
pub(crate) fn add_missing_tests(assignment: &Assignment, found: &mut Vec<TestResult>) {
    let known: HashSet<_> =
        found.iter().filter_map(|it| Some(&assignment.test_of(&it.id)?.id)).collect();
    let message = "This test has not been run on this submission yet";
    let missing = assignment.tests.iter().filter(|test| !known.contains(&test.id));
    found.extend(
        missing.map(|test| {
            Outcome::failed(because(ReasonKind::NotObserved, message)).into_result(test)
        }),
    );
}

pub(crate) fn awaits_points() -> Box<Reason> {
    because(ReasonKind::Manual, "A person has yet to give these points")
}

/// The one result of a `manual` test. What its action found is there for the person to see.
fn for_a_person(test: &Test, found: Vec<TestResult>) -> TestResult {
    let mut result =
        TestResult { manual: true, ..Outcome::failed(awaits_points()).into_result(test) };
    for TestResult { reason, notes, transcript, pictures, .. } in found {
        let reason = reason.filter(|reason| reason.kind != ReasonKind::Manual);
        result.notes.extend(reason.map(|reason| reason.message));
        result.notes.extend(notes);
        result.transcript.extend(transcript);
        result.pictures.extend(pictures);
    }
    result
}

fn apply(Ruling { score, comment }: &Ruling, test: &mut TestResult) {
    test.comment.clone_from(comment);
    let Some(score) = score.map(|score| score.min(test.max_score)) else { return };
    let found = test.reason.take().map(|reason| reason.message).unwrap_or_default();
    let note = format!("A person set this score. The grader gave {}. {found}", test.score);
    test.notes.extend((!test.manual).then(|| note.trim_end().to_owned()));
    (test.score, test.status, test.hint) = (score, Status::Passed, None);
    if score < test.max_score {
        test.status = Status::Failed;
        test.reason = Some(Reason::new(ReasonKind::Overridden, "A person set this score."));
    }
}

/// Sums of decimal points are not exact. Adding zero turns -0 into 0.
pub(crate) fn rounded(points: f64) -> f64 {
    (points * 1e6).round() / 1e6 + 0.0
}
