//! The tests that the model passes, set up to grade hundreds of its mutants quickly.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gradeline_results::{Reason, ReasonKind, Status, TestResult};
use gradeline_text::failure::Failure;

use super::in_parallel;
use crate::assignment::{Action, Compare, Test};
use crate::drivers;
use crate::prepare::PreparedSubmission;

/// The least processor time that the model is tried with.
const FIRST_CPU: Duration = Duration::from_millis(125);
/// A mutant gets this many times what was enough for the model.
const CPU_MARGIN: u32 = 4;
const SAMPLED_CASES: usize = 10;

pub(super) struct Suite {
    pub tests: Vec<Test>,
    /// The same with less processor time, since many mutants loop for ever.
    pub hurried: Vec<Test>,
    /// For each `compare` test, the same with a few of its cases, which is enough for most mutants.
    samples: Vec<Option<Test>>,
    /// Indices of those that bear on the score. The last to catch a mutant comes first, since the
    /// next mutant is mostly in the same line.
    order: Mutex<Vec<usize>>,
}

pub(super) enum Grade {
    FullMarks,
    LosesPoints,
    /// A test broke, as a player with a bug does.
    Error(String),
    DoesNotBuild,
}

impl Suite {
    /// Refuses a model that fails a test. `notes` are told of the tests that are left out.
    pub(super) fn passed_by(
        model: &PreparedSubmission,
        jobs: usize,
        notes: &mut Vec<String>,
    ) -> Result<Self, Failure> {
        let all = model.grader.assignment.tests.iter().filter(|test| !test.manual);
        let all = &all.cloned().collect::<Vec<_>>();
        let (mut tests, mut times) = (Vec::new(), Vec::new());
        let timed = |test: &Test| {
            let began = Instant::now();
            (first_failure(model, test), began.elapsed())
        };
        for (test, (failure, time)) in all.iter().zip(in_parallel(all, jobs, timed)) {
            match failure {
                None => {
                    tests.push(test.clone());
                    times.push(time);
                }
                Some(result)
                    if result.status == Status::Blocked
                        || result.status == Status::Failed && test.extra_credit =>
                {
                    notes.push(format!(
                        "The test `{}` is left out, as the model does not pass it. {}",
                        test.id,
                        message(&result)
                    ));
                }
                Some(result) => return Err(refusal(&result)),
            }
        }
        let counts =
            |test: &Test| test.points > 0.0 || all.iter().any(|it| it.needs.contains(&test.id));
        let is_unscored = !tests.iter().any(counts);
        let mut order: Vec<_> =
            (0..tests.len()).filter(|it| is_unscored || counts(&tests[*it])).collect();
        if order.is_empty() {
            return Err(Failure::Input(format!("the model passes no test. {}", notes.join(" "))));
        }
        order.sort_by_key(|index| times[*index]);
        let mut hurried = in_parallel(&tests, jobs, |test| hurried(model, test));
        keep_games_shared(&tests, &mut hurried);
        let samples = hurried.iter().map(|test| sample(model, test)).collect();
        Ok(Self { tests, hurried, samples, order: Mutex::new(order) })
    }

    /// Stops at the first test that the mutant does not pass. Those that are `unlikely` to notice
    /// it come last.
    pub(super) fn grade(
        &self,
        mutant: &PreparedSubmission,
        unlikely: impl Fn(usize) -> bool,
    ) -> Grade {
        let mut order = self.order().clone();
        order.sort_by_key(|index| unlikely(*index));
        let samples = order.iter().filter_map(|it| Some((*it, self.samples[*it].as_ref()?)));
        for (index, test) in samples.chain(order.iter().map(|it| (*it, &self.hurried[*it]))) {
            let Some(result) = first_failure(mutant, test) else { continue };
            if does_not_build(&result) {
                return Grade::DoesNotBuild;
            }
            self.order().sort_by_key(|other| *other != index);
            return match result.status {
                Status::Error => Grade::Error(format!("`{}`: {}", result.id, message(&result))),
                _ => Grade::LosesPoints,
            };
        }
        Grade::FullMarks
    }

    /// The ids of the tests that it does not pass; `None` if it does not build.
    pub(super) fn failed_by(&self, copy: &PreparedSubmission) -> Option<Vec<String>> {
        let results = self.tests.iter().flat_map(|test| drivers::run(copy, test));
        let failed = results.filter(|result| result.status != Status::Passed);
        failed.map(|result| (!does_not_build(&result)).then_some(result.id)).collect()
    }

    fn order(&self) -> MutexGuard<'_, Vec<usize>> {
        self.order.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) fn first_failure(program: &PreparedSubmission, test: &Test) -> Option<TestResult> {
    drivers::run(program, test).into_iter().find(|result| result.status != Status::Passed)
}

/// Finds what is enough by trying, which holds for every one of a test's starts.
fn hurried(model: &PreparedSubmission, test: &Test) -> Test {
    let with = |cpu| {
        let mut test = test.clone();
        test.limits.cpu = cpu;
        test
    };
    let tries = std::iter::successors(Some(FIRST_CPU), |cpu| cpu.checked_mul(2));
    let mut tries = tries.take_while(|cpu| *cpu * CPU_MARGIN < test.limits.cpu);
    let enough = tries.find(|cpu| first_failure(model, &with(*cpu)).is_none());
    with(enough.map_or(test.limits.cpu, |cpu| cpu * CPU_MARGIN))
}

/// Players share a game only under equal limits, so those that had the same ones keep the same.
fn keep_games_shared(tests: &[Test], hurried: &mut [Test]) {
    let players =
        || (0..tests.len()).filter(|it| matches!(tests[*it].action, Action::Player { .. }));
    for index in players() {
        let alike = players().filter(|it| tests[*it].limits.cpu == tests[index].limits.cpu);
        hurried[index].limits.cpu =
            alike.map(|it| hurried[it].limits.cpu).max().unwrap_or_default();
    }
}

fn sample(model: &PreparedSubmission, test: &Test) -> Option<Test> {
    let Action::Compare(compare) = &test.action else { return None };
    let compare = Compare { step: compare.cases / SAMPLED_CASES, ..compare.clone() };
    let is_worth_it = compare.step > 2;
    let sample = Test { action: Action::Compare(compare), ..test.clone() };
    (is_worth_it && first_failure(model, &sample).is_none()).then_some(sample)
}

fn does_not_build(result: &TestResult) -> bool {
    result
        .reason
        .as_ref()
        .is_some_and(|it| matches!(it.kind, ReasonKind::BuildFailed | ReasonKind::SyntaxError))
}

fn message(result: &TestResult) -> &str {
    result.reason.as_ref().map_or("", |reason| &reason.message)
}

fn refusal(result: &TestResult) -> Failure {
    let mut text = format!("the model does not pass the test `{}`. {}", result.id, message(result));
    if let Some(Reason { detail: Some(detail), .. }) = &result.reason {
        text += &format!("\n{detail}");
    }
    let text = gradeline_text::ci_log::plain(&text).into_owned();
    match result.reason.as_ref().map(|reason| reason.kind) {
        Some(ReasonKind::GraderError) => Failure::Machine(text),
        _ => Failure::Input(text),
    }
}
