//! Moves a program's bytes, and looks at its threads.
//!
//! A look counts only if the threads and their context switches are the same before and after it.

use std::time::{Duration, Instant};

use super::Console;
use super::decision::{BlockedThread, Observation};
use super::time::owner;
use crate::clock::WaitKind;
use crate::os::{Blocked, Snapshot, Thread};

/// Where we may not ask the kernel, this much silence counts as waiting.
const QUIET_PERIOD: Duration = Duration::from_millis(200);

/// The last signs of life in one turn.
pub(super) struct Activity {
    pub at: Instant,
    /// The CPU time that the program had used when bytes last moved, or it rested.
    pub cpu: Duration,
    /// The virtual time at which it last printed.
    pub printed_at: Option<Duration>,
}

impl Console {
    /// Moves bytes both ways, and gives whether there were any.
    pub(super) fn exchange(&mut self, activity: &mut Activity) -> bool {
        // The terminal drops or delays an echo for which it has no room. So each piece of a long
        // line waits until the one before has been read, and its echo taken.
        let must_wait = self.feed.is_mid_line() && self.has_unread_input();
        let printed: u64 = self.streams.iter_mut().map(|stream| stream.drain()).sum();
        self.allowance = self.allowance.saturating_sub_unsigned(printed);
        let answers = self.streams[0].screen.take_answers();
        if self.terminal.is_some() {
            self.feed.push(&answers);
        }
        if printed > 0 {
            activity.printed_at = Some(self.now());
        }
        let has_moved = (!must_wait && self.feed.flush()) || printed > 0;
        if has_moved {
            (activity.at, activity.cpu) = (Instant::now(), self.meter.cpu());
        }
        has_moved
    }

    pub(super) fn has_unread_input(&self) -> bool {
        self.terminal.as_ref().is_some_and(|terminal| terminal.has_unread_input())
    }

    /// `None` when something ran, or may have.
    pub(super) fn look(&mut self, activity: &mut Activity) -> Option<(Snapshot, Observation)> {
        let has_unread_input = self.has_unread_input() || self.feed.is_mid_line();
        let snapshot = self.tree.at_rest()?;
        let threads = self.blocked_threads(&snapshot);
        let waits = self.clock.as_mut().map(|clock| clock.waits()).unwrap_or_default();
        let (naps, waits): (Vec<_>, _) = waits.into_iter().partition(|it| it.kind == WaitKind::Nap);
        if naps.into_iter().any(|nap| owner(nap, &snapshot).is_some()) {
            return None;
        }
        // Bytes that move now may wake it, and the kernel may take its time over that.
        if self.exchange(activity) || self.tree.at_rest().as_ref() != Some(&snapshot) {
            return None;
        }
        let seen = Observation {
            threads,
            waits,
            has_unread_input,
            has_unfinished_line: self.streams[0].screen.has_unfinished_line(),
            is_quiet: activity.at.elapsed() >= QUIET_PERIOD,
            virtual_time: self.now(),
            real_time: Instant::now(),
        };
        Some((snapshot, seen))
    }

    pub(super) fn blocked_threads(&self, snapshot: &Snapshot) -> Vec<BlockedThread> {
        let blocked = match &self.terminal {
            Some(terminal) if self.has_exact_turns => {
                self.tree.blocked(snapshot, terminal.device())
            }
            Some(_) => vec![Blocked::Unknown; snapshot.threads.len()],
            None => vec![Blocked::Elsewhere; snapshot.threads.len()],
        };
        let one = |(thread, blocked): (&Thread, Blocked)| BlockedThread {
            id: thread.own_tid,
            is_main: thread.tid == thread.pid,
            blocked,
        };
        snapshot.threads.iter().zip(blocked).map(one).collect()
    }
}
