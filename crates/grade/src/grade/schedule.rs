//! Spreads tests over threads. Each thread keeps to one submission while others are unopened, so
//! few are open at a time; at the end, and for a single submission, they share its tests.
//!
//! Tests that stand together tend to wait for one shared game, so every other thread takes them
//! from the end.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;

use gradeline_results::{ReasonKind, Status, SubmissionResult, TestResult};

use super::test::{self, Record};
use super::{Grader, PreparedSubmission, because, our_fault};
use crate::assignment::Test;
use crate::submission::Submission;

enum Slot {
    Due,
    Running,
    /// `None` when it was left out.
    Done(Option<Box<TestResult>>),
}

struct Open<'a> {
    work: Arc<PreparedSubmission<'a>>,
    /// One for each of the assignment's tests.
    slots: Vec<Slot>,
}

#[derive(Default)]
struct Board<'a> {
    /// The index of the first submission that nobody has opened.
    next: usize,
    opening: usize,
    open: BTreeMap<usize, Open<'a>>,
    is_cancelled: bool,
}

enum Job<'a> {
    Open(usize),
    /// A submission, a test, and the name of a test that it needs and that did not pass.
    Test(usize, usize, Arc<PreparedSubmission<'a>>, Option<String>),
}

struct Schedule<'a> {
    grader: &'a Grader,
    submissions: &'a [Submission],
    board: Mutex<Board<'a>>,
    changed: Condvar,
}

impl Grader {
    /// Hands each result to `finished`, with its submission's index, as soon as it is complete.
    /// Stops early if that gives `false`.
    pub fn grade(
        &self,
        submissions: &[Submission],
        jobs: usize,
        finished: impl Fn(usize, SubmissionResult) -> bool + Sync,
    ) {
        let schedule = Schedule {
            grader: self,
            submissions,
            board: Mutex::default(),
            changed: Condvar::new(),
        };
        let threads = jobs.min(submissions.len() * self.assignment.tests.len());
        thread::scope(|scope| {
            let (schedule, finished) = (&schedule, &finished);
            for number in 1..threads {
                scope.spawn(move || schedule.work(finished, number % 2 == 1));
            }
            schedule.work(finished, false);
        });
    }

    /// Whether a test is reported, or needed by one that is.
    fn is_wanted(&self, test: &Test) -> bool {
        let mut dependents =
            self.assignment.tests.iter().filter(|other| other.needs.contains(&test.id));
        self.is_reported(test) || dependents.any(|other| self.is_wanted(other))
    }
}

impl<'a> Schedule<'a> {
    fn work(&self, finished: &impl Fn(usize, SubmissionResult) -> bool, from_end: bool) {
        let tests = &self.grader.assignment.tests;
        let mut own = None;
        while let Some(job) = self.take(own, from_end) {
            let (index, mut board) = match job {
                Job::Open(index) => {
                    let work = Arc::new(PreparedSubmission::prepare(
                        self.grader,
                        &self.submissions[index],
                    ));
                    let is_due =
                        |test| self.grader.is_wanted(test) && !self.grader.is_left_out(test);
                    let slots = tests
                        .iter()
                        .map(|it| if is_due(it) { Slot::Due } else { Slot::Done(None) })
                        .collect();
                    let mut board = self.lock();
                    board.opening -= 1;
                    board.open.insert(index, Open { work, slots });
                    (index, board)
                }
                Job::Test(index, number, work, lacking) => {
                    let result =
                        run(&work, &tests[number], lacking).map(|it| Box::new(work.ruled(it)));
                    let mut board = self.lock();
                    board
                        .open
                        .entry(index)
                        .and_modify(|open| open.slots[number] = Slot::Done(result));
                    (index, board)
                }
            };
            own = Some(index);
            let is_complete =
                board.open[&index].slots.iter().all(|slot| matches!(slot, Slot::Done(_)));
            let complete = is_complete.then(|| board.open.remove(&index)).flatten();
            drop(board);
            if let Some(Open { work, slots }) = complete {
                let results = slots.into_iter().zip(tests).filter_map(|(slot, test)| match slot {
                    Slot::Done(Some(result)) if self.grader.is_reported(test) => Some(*result),
                    _ => None,
                });
                let goes_on = finished(index, work.total(results.collect()));
                self.lock().is_cancelled |= !goes_on;
            }
            self.changed.notify_all();
        }
    }

    /// `None` when nothing is left to do.
    fn take(&self, own: Option<usize>, from_end: bool) -> Option<Job<'a>> {
        let mut board = self.lock();
        while !board.is_cancelled {
            if let Some(job) = own.and_then(|index| self.ready_test(&mut board, index, from_end)) {
                return Some(job);
            }
            if board.next < self.submissions.len() {
                (board.next, board.opening) = (board.next + 1, board.opening + 1);
                return Some(Job::Open(board.next - 1));
            }
            let open: Vec<_> = board.open.keys().copied().collect();
            if let Some(job) =
                open.iter().find_map(|&index| self.ready_test(&mut board, index, from_end))
            {
                return Some(job);
            }
            if open.is_empty() && board.opening == 0 {
                break;
            }
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn ready_test(&self, board: &mut Board<'a>, index: usize, from_end: bool) -> Option<Job<'a>> {
        let (tests, open) = (&self.grader.assignment.tests, board.open.get_mut(&index)?);
        let needed = |number: usize| {
            let all = tests.iter().zip(&open.slots);
            all.filter(move |(other, _)| tests[number].needs.contains(&other.id))
                .map(|(_, slot)| slot)
        };
        let is_ready = |&number: &usize| {
            matches!(open.slots[number], Slot::Due)
                && needed(number).all(|slot| matches!(slot, Slot::Done(_)))
        };
        let mut ready = (0..tests.len()).filter(is_ready);
        let number = if from_end { ready.next_back() } else { ready.next() }?;
        let lacking = needed(number).find_map(|slot| match slot {
            Slot::Done(Some(result)) if result.status != Status::Passed => {
                Some(match result.visibility {
                    gradeline_results::Visibility::Visible => format!("the test `{}`", result.id),
                    _ => "another test".to_owned(),
                })
            }
            _ => None,
        });
        open.slots[number] = Slot::Running;
        Some(Job::Test(index, number, Arc::clone(&open.work), lacking))
    }

    fn lock(&self) -> std::sync::MutexGuard<'_, Board<'a>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn run(work: &PreparedSubmission, test: &Test, lacking: Option<String>) -> Option<TestResult> {
    let without_running = |reason| Some(test::result(test, Record::default(), Err(reason)));
    if let Some(other) = lacking {
        return without_running(because(
            ReasonKind::Needs,
            format!("This test was not run, because {other} did not pass"),
        ));
    }
    if work.grader.options.deadline.is_some_and(|deadline| std::time::Instant::now() >= deadline) {
        let message = "This test was not run, because grading ran out of time";
        return without_running(because(ReasonKind::NotObserved, message));
    }
    // A bug of ours costs one test, not the class.
    catch_unwind(AssertUnwindSafe(|| work.run_test(test)))
        .unwrap_or_else(|_| without_running(our_fault("gradeline has a bug")))
}
