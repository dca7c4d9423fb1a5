//! Keeps hidden tests from running beside visible ones. At the level `user` all programs share
//! /tmp and see each other's command lines, so a hidden test could hand its input to a visible one
//! that prints it. What a program leaves in /tmp is removed when it ends.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use gradeline_results::Visibility;

#[derive(Default)]
pub(crate) struct Separation {
    /// The visibility of the running tests, and how many they are.
    running: Mutex<(Visibility, usize)>,
    emptied: Condvar,
}

/// Held while a test runs.
pub(crate) struct Admission<'a>(&'a Separation);

impl Separation {
    /// Waits until no test of another visibility runs.
    pub(crate) fn admit(&self, visibility: Visibility) -> Admission<'_> {
        let must_wait = |(theirs, count): &mut (_, usize)| *count > 0 && *theirs != visibility;
        let waited = self.emptied.wait_while(self.lock(), must_wait);
        let mut running = waited.unwrap_or_else(PoisonError::into_inner);
        *running = (visibility, running.1 + 1);
        Admission(self)
    }

    fn lock(&self) -> MutexGuard<'_, (Visibility, usize)> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Admission<'_> {
    fn drop(&mut self) {
        self.0.lock().1 -= 1;
        self.0.emptied.notify_all();
    }
}
