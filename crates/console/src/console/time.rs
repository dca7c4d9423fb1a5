//! Moves a program's clock: over deadlines, under a busy thread, and for think time.

use std::io;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::Console;
use super::decision::{Goal, Pace};
use crate::clock::{self, Wait, WaitKind};
use crate::os::{Snapshot, Thread};

/// Shorter think times are only there to make the clock move.
pub(super) const NOTICEABLE: Duration = Duration::from_millis(100);
/// The real time that we will spend in all, for a program that ignores the virtual clock.
const REAL_BUDGET: Duration = Duration::from_secs(10);
/// CPU time after which a thread that never rests must no longer hold the clock still.
const LONG_BUSY: Duration = Duration::from_millis(50);
/// How far the clock may fall behind the CPU time of a program that keeps reading it.
const MOST_LAG: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct ClockState {
    pub pace: Pace,
    /// The paces at which some turn so far would have ended elsewhere.
    pub other_paces: Vec<Pace>,
    /// The thread that last waited for input.
    pub reader: Option<Thread>,
    /// Nothing was typed since the last turn, after which only a timer could make it go on.
    pub only_reads: bool,
    /// Think time that passed on the real clock, or should have.
    passed_really: Duration,
    ignores_clock: bool,
    /// The assignment chose the date.
    has_own_date: bool,
    /// How far the clock has fallen behind, over all the turns in which it was watched.
    lag: Duration,
    has_hurried_a_timer: bool,
}

/// A program's computing within one turn.
pub(super) struct BusyStretch {
    /// The CPU time when the tree last rested.
    rested_at: Duration,
    /// The timers that are running, as we first saw them since then.
    timers: Vec<SeenTimer>,
    /// One of them has fired early, so all later ones do.
    is_hurried: bool,
    /// The CPU time and the virtual time when the turn began or the clock last caught up.
    level_at: (Duration, Duration),
    lag_before: Duration,
    /// The CPU time and the count of readings when we last saw that count grow.
    last_sample: (Duration, i64),
    /// How often we saw it grow.
    growths: u32,
}

#[derive(Clone, Copy)]
struct SeenTimer {
    wait: Wait,
    cpu: Duration,
    time_left: Duration,
}

impl ClockState {
    pub(super) fn new(pace: Pace, has_own_date: bool) -> Self {
        Self { pace, has_own_date, ..Self::default() }
    }
}

impl BusyStretch {
    pub(super) fn restart(&mut self, cpu: Duration) {
        self.rested_at = cpu;
        self.timers.clear();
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
        let misses_date = |clock: &clock::Clock| self.time.has_own_date && !clock.is_attached();
        self.time.ignores_clock || self.clock.as_ref().is_some_and(misses_date)
    }

    /// Whether the program has set a timer of a kind that stays on the real clock.
    pub fn has_real_timer(&self) -> bool {
        self.clock.as_ref().is_some_and(clock::Clock::has_real_timer)
    }

    /// Whether, in the last turn, the program timed a computation and found under a millisecond
    /// where a real clock would have shown more.
    pub(crate) fn clock_stood_still(&self) -> bool {
        self.clock.as_ref().is_some_and(clock::Clock::stood_still)
    }

    /// Whether it seems to have timed its own computing, on a clock that leaves that out.
    pub fn has_timed_work(&self) -> bool {
        self.clock.as_ref().is_some_and(clock::Clock::has_timed_work)
    }

    /// Whether a timer fired early, because a busy thread was about to use up the CPU limit.
    pub fn has_hurried_a_timer(&self) -> bool {
        self.time.has_hurried_a_timer
    }

    /// How many threads were joined, and how many detached; `None` without our library.
    pub(crate) fn joined_and_detached(&self) -> Option<[usize; 2]> {
        self.clock.as_ref().filter(|it| it.is_attached()).map(clock::Clock::joined_and_detached)
    }

    /// The paces at which this run would have gone otherwise.
    pub fn other_paces(&self) -> &[Pace] {
        &self.time.other_paces
    }

    pub(super) fn begin_turn(&mut self) -> io::Result<BusyStretch> {
        self.time.only_reads = false;
        let mut readings = 0;
        if let Some(clock) = &mut self.clock {
            // In its first turn the program already runs, and how far it has come is chance.
            if self.state.is_some() || self.feed.has_pending() {
                clock.begin_turn(self.feed.has_pending())?;
            }
            readings = clock.readings();
        }
        let now = (self.meter.cpu(), self.now());
        Ok(BusyStretch {
            rested_at: now.0,
            timers: Vec::new(),
            is_hurried: false,
            level_at: now,
            lag_before: self.time.lag,
            last_sample: (now.0, readings),
            growths: 0,
        })
    }

    /// Reaches `goal` without a look at the program, if time passing can't wake it.
    pub(super) fn skip_to(&mut self, goal: Goal) -> io::Result<bool> {
        let can_skip = self.time.only_reads && !self.has_timer_before(goal);
        match (goal, &self.clock) {
            (Goal::Until(end), Some(clock)) if can_skip => clock.advance_to(end).map(|()| true),
            // A look would take another quiet period, for a moment that only moves the clock.
            (Goal::UntilReal(end), None)
                if self.real_time.is_turn_guessed && end < Instant::now() + NOTICEABLE / 2 =>
            {
                std::thread::sleep(end.saturating_duration_since(Instant::now()));
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    pub(super) fn has_timer_before(&mut self, goal: Goal) -> bool {
        let (Goal::Until(end), Some(clock)) = (goal, &mut self.clock) else { return false };
        clock.waits().iter().any(|wait| is_timer(wait) && wait.deadline <= end)
    }

    /// A process without our library sleeps in real time, which may be all that made it slow.
    pub(super) fn note_if_sleeping_really(&mut self) {
        let snapshot = self.tree.snapshot();
        let is_left_out = snapshot.processes().any(|process| self.lacks_library(process));
        self.time.ignores_clock |= self.clock.is_some() && is_left_out;
        self.real_time.has_mattered |= self.clock.is_none();
    }

    fn lacks_library(&self, thread: &Thread) -> bool {
        !thread.is_dead() && self.tree.has_loaded(thread, clock::PRELOAD_NAME) == Some(false)
    }

    pub(super) fn goal_after(&mut self, time: Duration) -> Goal {
        if let Some(clock) = &self.clock {
            let is_left_out = |reader| self.lacks_library(reader);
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
            WaitKind::Alarm { .. } => owner.signal(Signal::ALARM),
            _ => self.tree.wake(owner),
        }
        Ok(())
    }

    /// A thread may spin until another one wakes. So under a busy thread, time slices end, and a
    /// timer runs on the CPU time that is spent after it was set. One that would outlast the CPU
    /// limit fires early, though not at once: it may be the time-out of a short computation.
    pub(super) fn keep_time_moving(&mut self, busy: &mut BusyStretch) -> io::Result<()> {
        self.follow_cpu_time(busy)?;
        let (cpu, limit) = (self.meter.cpu(), self.limits.cpu);
        let is_long = cpu.saturating_sub(busy.rested_at) >= LONG_BUSY;
        let Some(clock) = self.clock.as_mut().filter(|_| is_long) else { return Ok(()) };
        let (waits, now) = (clock.waits(), clock.now());
        let seen = |&wait: &Wait| {
            let earlier = busy.timers.iter().find(|it| it.wait == wait).copied();
            earlier.unwrap_or(SeenTimer { wait, cpu, time_left: wait.deadline.saturating_sub(now) })
        };
        busy.timers = waits.iter().filter(|it| is_timer(it)).map(seen).collect();
        let due = busy.timers.first().copied().filter(|timer| {
            let spent = cpu.saturating_sub(timer.cpu);
            if timer.wait.deadline <= now || spent >= timer.time_left {
                return true;
            }
            busy.is_hurried |= cpu > limit / 2 && spent >= limit.saturating_sub(timer.cpu) / 4;
            busy.is_hurried
        });
        self.time.has_hurried_a_timer |= busy.is_hurried;
        let mut slices = waits.into_iter().filter(|it| it.kind == WaitKind::Slice).peekable();
        if slices.peek().is_none() && due.is_none() {
            return Ok(());
        }
        let snapshot = self.tree.snapshot();
        for owner in slices.filter_map(|slice| owner(slice, &snapshot)) {
            self.tree.wake(owner);
        }
        due.map_or(Ok(()), |timer| self.fire(timer.wait, &snapshot))
    }

    /// The last resort for a loop that computes until a deadline, in steps too long or too uneven
    /// for the library to count. Once the clock is [`MOST_LAG`] behind, it follows CPU time, and
    /// the run no longer replays. A program that only times one computation is left alone.
    pub(super) fn follow_cpu_time(&mut self, busy: &mut BusyStretch) -> io::Result<()> {
        let cpu = self.meter.cpu();
        let Some(clock) = self.clock.as_ref().filter(|_| cpu > busy.last_sample.0) else {
            return Ok(());
        };
        let readings = clock.readings();
        busy.growths += u32::from(readings != busy.last_sample.1);
        busy.last_sample = (cpu, readings);
        // A runtime's start, and both ends of one computation, make three.
        let enough = if cpu > self.limits.cpu / 2 { 3 } else { 4 };
        if busy.growths < enough || clock.flows() {
            return Ok(());
        }
        let passed = clock.now().saturating_sub(busy.level_at.1);
        let lag = cpu.saturating_sub(busy.level_at.0).saturating_sub(passed);
        let most = MOST_LAG.min(self.limits.cpu / 5);
        if self.time.lag < most {
            self.time.lag = busy.lag_before + lag;
            if self.time.lag < most {
                return Ok(());
            }
            tracing::debug!("the program keeps reading its clock, which now follows CPU time");
        }
        clock.add_computing_time(lag)?;
        busy.level_at = (cpu, clock.now());
        Ok(())
    }
}

fn is_timer(wait: &Wait) -> bool {
    !matches!(wait.kind, WaitKind::Slice | WaitKind::Nap)
}

pub(super) fn owner(wait: Wait, snapshot: &Snapshot) -> Option<&Thread> {
    snapshot.threads.iter().find(|thread| thread.own_tid == wait.owner && !thread.is_dead())
}
