//! Moves a program's clock: over deadlines, under a busy thread, and for think time.

use std::io;
use std::time::{Duration, Instant};

use super::Console;
use super::watch::Goal;
use crate::clock::{self, Wait, WaitKind};
use crate::process::{Snapshot, Thread};

/// Shorter think times are only there to make the clock move.
const NOTICEABLE: Duration = Duration::from_millis(100);
/// The real time that we will spend in all, for a program that ignores the virtual clock.
const REAL_BUDGET: Duration = Duration::from_secs(10);
/// CPU time after which a thread that never rests must no longer hold the clock still.
const LONG_BUSY: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(super) struct ClockState {
    /// The thread that last waited for input.
    pub reader: Option<Thread>,
    /// Its one thread reads with no time-out, and nothing was typed since. Time can't wake it.
    pub only_reads: bool,
    /// Think time that passed on the real clock, or should have.
    passed_really: Duration,
    ignores_clock: bool,
}

/// When the tree was last at rest.
pub(super) struct Busy {
    cpu: Duration,
    virtual_time: Duration,
}

impl Busy {
    pub(super) fn since(cpu: Duration, virtual_time: Duration) -> Self {
        Self { cpu, virtual_time }
    }
}

impl Console {
    /// The time that has passed for the program.
    pub fn now(&self) -> Duration {
        self.clock.as_ref().map_or(self.waited, clock::Clock::now) + self.time.passed_really
    }

    /// Whether time was to pass for a program that can't be given the virtual clock, as a
    /// statically linked one can't. What it says about time then proves little.
    pub fn ignores_clock(&self) -> bool {
        self.time.ignores_clock
    }

    pub(super) fn goal_after(&mut self, time: Duration) -> Goal {
        if let Some(clock) = &self.clock {
            let is_left_out = |reader: &Thread| {
                self.tree.inspecting(|| reader.has_loaded(clock::PRELOAD_NAME)) == Some(false)
            };
            if time < NOTICEABLE || !self.time.reader.as_ref().is_some_and(is_left_out) {
                return Goal::Until(clock.now().saturating_add(time));
            }
            self.time.ignores_clock = true;
        }
        self.time.passed_really = self.time.passed_really.saturating_add(time);
        let is_too_long = self.time.ignores_clock && self.time.passed_really > REAL_BUDGET;
        Goal::UntilReal(Instant::now() + if is_too_long { Duration::ZERO } else { time })
    }

    /// Moves the clock to a deadline, and wakes its owner.
    pub(super) fn fire(&mut self, wait: Wait, snapshot: &Snapshot) -> io::Result<()> {
        let Some(clock) = &mut self.clock else { return Ok(()) };
        let Some(owner) = owner(wait, snapshot) else { return clock.withdraw(wait) };
        clock.advance_to(wait.deadline)?;
        clock.mark_fired(wait)?;
        match wait.kind {
            WaitKind::Alarm { .. } => owner.signal_process(libc::SIGALRM),
            _ => owner.signal(clock::WAKE_SIGNAL),
        }
        Ok(())
    }

    /// A thread may spin until another one wakes. So under a busy thread, time slices end, and
    /// deadlines come as CPU time passes; once half the CPU limit is spent, they come at once.
    pub(super) fn keep_time_moving(&mut self, busy: &Busy) -> io::Result<()> {
        let spent = self.meter.cpu().saturating_sub(busy.cpu);
        let Some(clock) = self.clock.as_mut().filter(|_| spent >= LONG_BUSY) else { return Ok(()) };
        let (slices, waits): (Vec<_>, Vec<_>) =
            clock.waits().into_iter().partition(|wait| wait.kind == WaitKind::Slice);
        let is_late = self.meter.cpu() > self.limits.cpu / 2;
        let due =
            waits.first().filter(|wait| is_late || wait.deadline <= busy.virtual_time + spent);
        if slices.is_empty() && due.is_none() {
            return Ok(());
        }
        let snapshot = self.tree.snapshot();
        for owner in slices.into_iter().filter_map(|slice| owner(slice, &snapshot)) {
            owner.signal(clock::WAKE_SIGNAL);
        }
        due.map_or(Ok(()), |wait| self.fire(*wait, &snapshot))
    }
}

fn owner(wait: Wait, snapshot: &Snapshot) -> Option<&Thread> {
    snapshot.threads.iter().find(|thread| thread.own_tid == wait.owner && !thread.is_dead())
}
