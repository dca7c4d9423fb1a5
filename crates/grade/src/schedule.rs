//! Spreads tests over threads. Each thread keeps to one submission while others are unopened, so
//! few are open at a time; at the end, and for a single submission, they share its tests.
//!
//! Tests that stand together tend to wait for one shared game, so every other thread takes them
//! from the end.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

/// What there is to do. Submissions and tests are counted from 0.
pub(crate) trait Plan: Sync {
    type Prepared: Send + Sync;
    type Found: Send + Sync;

    fn prepare(&self, submission: usize) -> Self::Prepared;

    /// `needed` holds what the tests that this one needs have found.
    fn run(&self, prepared: &Self::Prepared, test: usize, needed: &[&Self::Found]) -> Self::Found;

    /// Takes what all of a submission's tests found. `false` stops the whole run.
    fn finish(&self, prepared: &Self::Prepared, found: &[&Self::Found]) -> bool;
}

/// `needs` has, for each test, the tests that must have run before it. With no tests, this would
/// never end.
pub(crate) fn run(plan: &impl Plan, submissions: usize, needs: &[Vec<usize>], jobs: usize) {
    let board = Board { next: 0, preparing: 0, open: BTreeMap::new(), is_cancelled: false };
    let schedule =
        &Schedule { plan, submissions, needs, board: Mutex::new(board), changed: Condvar::new() };
    thread::scope(|scope| {
        for number in 1..jobs.min(submissions * needs.len()) {
            scope.spawn(move || schedule.work(number % 2 == 1));
        }
        schedule.work(false);
    });
}

struct Schedule<'a, P: Plan> {
    plan: &'a P,
    submissions: usize,
    needs: &'a [Vec<usize>],
    board: Mutex<Board<P>>,
    changed: Condvar,
}

struct Board<P: Plan> {
    /// The first submission that nobody has begun to prepare.
    next: usize,
    preparing: usize,
    /// Each with the tests that nobody has begun.
    open: BTreeMap<usize, (Arc<Open<P>>, Vec<usize>)>,
    is_cancelled: bool,
}

/// A submission whose tests are under way.
struct Open<P: Plan> {
    prepared: P::Prepared,
    found: Vec<OnceLock<P::Found>>,
}

enum Task<P: Plan> {
    Prepare(usize),
    Test { submission: usize, open: Arc<Open<P>>, test: usize },
}

/// Stops the other threads if this one panics, as they may be waiting for its work.
struct CancelOnPanic<'a, P: Plan>(&'a Schedule<'a, P>);

impl<P: Plan> Drop for CancelOnPanic<'_, P> {
    fn drop(&mut self) {
        self.0.lock().is_cancelled |= thread::panicking();
        self.0.changed.notify_all();
    }
}

impl<P: Plan> Schedule<'_, P> {
    fn work(&self, from_end: bool) {
        let _guard = CancelOnPanic(self);
        let mut own = None;
        while let Some(task) = self.take(own, from_end) {
            own = Some(match task {
                Task::Prepare(submission) => {
                    self.prepare(submission);
                    submission
                }
                Task::Test { submission, open, test } => {
                    self.run_test(submission, &open, test);
                    submission
                }
            });
            self.changed.notify_all();
        }
    }

    fn prepare(&self, submission: usize) {
        let found = self.needs.iter().map(|_| OnceLock::new()).collect();
        let open = Arc::new(Open { prepared: self.plan.prepare(submission), found });
        let mut board = self.lock();
        board.preparing -= 1;
        board.open.insert(submission, (open, (0..self.needs.len()).collect()));
    }

    fn run_test(&self, submission: usize, open: &Open<P>, test: usize) {
        let needed = self.needs[test].iter().filter_map(|&it| open.found[it].get());
        let found = self.plan.run(&open.prepared, test, &needed.collect::<Vec<_>>());
        // Under the lock, so that only the last test's thread sees them all done.
        let mut board = self.lock();
        open.found[test].get_or_init(|| found);
        let Some(all) = open.found.iter().map(OnceLock::get).collect::<Option<Vec<_>>>() else {
            return;
        };
        board.open.remove(&submission);
        drop(board);
        let goes_on = self.plan.finish(&open.prepared, &all);
        self.lock().is_cancelled |= !goes_on;
    }

    /// `None` when nothing is left to do.
    fn take(&self, own: Option<usize>, from_end: bool) -> Option<Task<P>> {
        let mut board = self.lock();
        while !board.is_cancelled {
            if let Some(task) = own.and_then(|it| self.ready_test(&mut board, it, from_end)) {
                return Some(task);
            }
            if board.next < self.submissions {
                (board.next, board.preparing) = (board.next + 1, board.preparing + 1);
                return Some(Task::Prepare(board.next - 1));
            }
            let open: Vec<_> = board.open.keys().copied().collect();
            if let Some(task) =
                open.iter().find_map(|&it| self.ready_test(&mut board, it, from_end))
            {
                return Some(task);
            }
            if open.is_empty() && board.preparing == 0 {
                break;
            }
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn ready_test(
        &self,
        board: &mut Board<P>,
        submission: usize,
        from_end: bool,
    ) -> Option<Task<P>> {
        let (open, due) = board.open.get_mut(&submission)?;
        let is_ready =
            |&test: &usize| self.needs[test].iter().all(|&it| open.found[it].get().is_some());
        let at =
            if from_end { due.iter().rposition(is_ready) } else { due.iter().position(is_ready) }?;
        Some(Task::Test { submission, open: Arc::clone(open), test: due.remove(at) })
    }

    fn lock(&self) -> MutexGuard<'_, Board<P>> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    /// Each test finds one more than the sum of what it needs.
    #[derive(Default)]
    struct Sums {
        panics_on: Option<usize>,
        finished: Mutex<BTreeMap<usize, Vec<usize>>>,
    }

    impl Plan for Sums {
        type Prepared = usize;
        type Found = usize;

        fn prepare(&self, submission: usize) -> usize {
            assert_ne!(Some(submission), self.panics_on);
            submission
        }

        fn run(&self, _: &usize, _: usize, needed: &[&usize]) -> usize {
            1 + needed.iter().map(|found| **found).sum::<usize>()
        }

        fn finish(&self, submission: &usize, found: &[&usize]) -> bool {
            let found = found.iter().map(|it| **it).collect();
            self.finished.lock().unwrap().insert(*submission, found).is_none()
        }
    }

    #[test]
    fn every_test_runs_once_and_after_those_that_it_needs() {
        let plan = Sums::default();
        run(&plan, 50, &[vec![2], vec![], vec![1], vec![0, 1]], 4);
        let finished = plan.finished.into_inner().unwrap();
        assert_eq!(finished, (0..50).map(|it| (it, vec![3, 1, 2, 5])).collect());
    }

    #[test]
    fn a_panic_while_preparing_leaves_no_thread_waiting() {
        let plan = Sums { panics_on: Some(1), ..Sums::default() };
        assert!(catch_unwind(AssertUnwindSafe(|| run(&plan, 3, &[vec![], vec![]], 4))).is_err());
    }
}
