//! Plays a test's cases on the cores that no other submission needs. They still come out in their
//! order, and as if none had been played before it was asked for.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::parallel::in_parallel;
use crate::prepare::PreparedSubmission;

pub(super) struct PlayedAhead<'a, Case, Found, Play> {
    prepared: &'a PreparedSubmission<'a>,
    due: &'a [Case],
    /// For the first of those; `None` for one that was passed over.
    ready: VecDeque<Option<Found>>,
    /// It starts the program once.
    play: Play,
    /// Whether the caller may want no more after this.
    may_be_last: fn(&Found) -> bool,
    has_begun: bool,
}

impl<'a, Case, Found, Play> PlayedAhead<'a, Case, Found, Play> {
    pub(super) fn new(
        prepared: &'a PreparedSubmission<'a>,
        due: &'a [Case],
        play: Play,
        may_be_last: fn(&Found) -> bool,
    ) -> Self {
        Self { prepared, due, ready: VecDeque::new(), play, may_be_last, has_begun: false }
    }
}

impl<Case: Sync, Found: Send, Play: Fn(&Case) -> Found + Sync> Iterator
    for PlayedAhead<'_, Case, Found, Play>
{
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        let (play, may_be_last) = (&self.play, self.may_be_last);
        // The first goes alone, as it shows whether the program starts at all.
        if std::mem::replace(&mut self.has_begun, true) && self.ready.is_empty() {
            let has_stopped = AtomicBool::new(false);
            let unless_stopped = |case: &Case| {
                let found = (!has_stopped.load(Ordering::Relaxed)).then(|| play(case))?;
                has_stopped.fetch_or(may_be_last(&found), Ordering::Relaxed);
                Some(found)
            };
            self.ready = in_parallel(self.due, self.prepared.jobs, unless_stopped).into();
        }
        let case = self.due.split_off_first()?;
        Some(self.ready.pop_front().flatten().unwrap_or_else(|| play(case)))
    }
}

impl<Case, Found, Play> Drop for PlayedAhead<'_, Case, Found, Play> {
    fn drop(&mut self) {
        self.prepared.uncount_starts(self.ready.iter().flatten().count() as u32);
    }
}
