//! One driver for each kind of test. A driver runs a test on a prepared submission and gives its
//! outcomes. It knows nothing of other tests, of overrides' scores or of lateness.

pub(crate) mod call;
pub(crate) mod dialogue;
pub(crate) mod files;
pub(crate) mod pictures;
pub(crate) mod piped;
pub(crate) mod player;
mod source;
mod start;
mod timed_work;

use gradeline_console::clock::Seed;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::call::Call;
use gradeline_console::session::{Session, Turn};
use gradeline_results::{Event, TestResult};
pub(crate) use player::SharedGames;

use crate::assignment::{Action, Test};
use crate::outcome::Outcome;
use crate::prepare::PreparedSubmission;
use crate::reason::Verdict;
use crate::timing::Timing;

/// One run of one test on one submission.
#[derive(Clone, Copy)]
pub(crate) struct TestRun<'a> {
    pub prepared: &'a PreparedSubmission<'a>,
    pub test: &'a Test,
    /// Counts the test's `repeat`, from 0.
    pub round: u32,
}

impl TestRun<'_> {
    pub(crate) fn seed(&self) -> Seed {
        self.prepared.grader.seed(self.test, self.round)
    }

    /// A program that reads while a timer runs may be animating, or timing its prompt out. If it
    /// fails, and another reading of that would have changed a turn, it is played again that way.
    fn drive_at_best_pace(self) -> Vec<Outcome> {
        let usual = self.drive();
        let mut doubts = Timing::default();
        usual.iter().filter(|it| it.reason.is_some()).for_each(|it| doubts.add(&it.timing));
        let at_pace = |&pace| {
            tracing::debug!(test = self.test.id, ?pace, "failed, so trying another pace");
            TestRun { test: &Test { pace, ..self.test.clone() }, ..self }.drive()
        };
        let better = doubts.other_paces.iter().map(at_pace).find(|it| rank(it) > rank(&usual));
        better.unwrap_or_else(|| match doubts.has_timed_work {
            true => timed_work::retry(self, usual),
            false => usual,
        })
    }

    /// No outcome means that the test is left out.
    fn drive(self) -> Vec<Outcome> {
        match &self.test.action {
            Action::Dialogue(dialogue) => vec![dialogue::run(self, dialogue)],
            Action::Piped { stdin, stdout } => vec![piped::run(self, stdin, stdout.as_ref())],
            Action::Player { file, function } => Vec::from_iter(player::run(self, file, function)),
            Action::Compare(compare) => vec![crate::compare::run(self, compare)],
            Action::Check50(check) => vec![crate::check50::run(self, check)],
            Action::Nothing => vec![Outcome::failed(crate::score::awaits_points())],
            Action::Suite(suite) => crate::suite::run(self, suite),
            Action::StudentTests(wanted) => vec![crate::suite::run_student_tests(self, wanted)],
            Action::Start => vec![start::run(self)],
            Action::Source(check) => vec![source::run(self, check)],
        }
    }
}

/// The results of one test: of its worst round, if it is repeated. None if it is left out.
pub(crate) fn run(prepared: &PreparedSubmission, test: &Test) -> Vec<TestResult> {
    worst_round(prepared, test).into_iter().map(|outcome| outcome.into_result(test)).collect()
}

/// Like `run`, but nothing is cut from the transcripts.
pub fn run_whole(prepared: &PreparedSubmission, test: &Test) -> Vec<TestResult> {
    worst_round(prepared, test).into_iter().map(|it| it.into_whole_result(test)).collect()
}

fn rank(outcomes: &[Outcome]) -> (f64, usize) {
    let passed = outcomes.iter().filter(|outcome| outcome.reason.is_none()).count();
    (outcomes.iter().map(Outcome::share).sum(), passed)
}

fn worst_round(prepared: &PreparedSubmission, test: &Test) -> Vec<Outcome> {
    let _admission = prepared.grader.separation.as_ref().map(|it| it.admit(test.visibility));
    let mut worst: Option<Vec<Outcome>> = None;
    for round in 0..test.repeat {
        let mut outcomes = TestRun { prepared, test, round }.drive_at_best_pace();
        for reason in outcomes.iter_mut().filter_map(|it| it.reason.as_mut()) {
            prepared.name_own_line(test, reason);
            prepared.name_cell(reason);
        }
        for failed in outcomes.iter_mut().filter(|it| round > 0 && it.reason.is_some()) {
            let note =
                format!("Run {} of {}; each has other random numbers.", round + 1, test.repeat);
            failed.transcript.insert(0, Event::Note(note));
        }
        if rank(&outcomes).0 == 0.0 {
            return outcomes;
        }
        if worst.as_ref().is_none_or(|earlier| rank(&outcomes) < rank(earlier)) {
            worst = Some(outcomes);
        }
    }
    worst.unwrap_or_default()
}

/// Starts the test's program or call on a terminal, and gives its first turn.
pub fn begin(
    prepared: &PreparedSubmission,
    test: &Test,
    test_dir: &TestDir,
    seed: Seed,
) -> Verdict<(Session, Turn)> {
    let Some(source) = &test.call else {
        return prepared.start(test_dir, prepared.program(test, &[], seed)?);
    };
    call::begin(prepared, test, test_dir, seed, Call::Source(source.clone()))
}
