//! Decides when a turn is over.
//!
//! A program is waiting when no thread of its tree can run and one is blocked on the terminal.
//! A look counts only if the threads and their context switches are the same before and after it.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::time::Busy;
use super::{Console, State, Stop};
use crate::clock::{Wait, WaitKind};
use crate::process::{Blocked, Snapshot, Thread};
use crate::sandbox::Excess;

/// Where we may not ask the kernel, this much silence counts as waiting.
const QUIET_PERIOD: Duration = Duration::from_millis(200);
/// A read with a time-out this short only looks for what was typed ahead.
const GLANCE: Duration = Duration::from_millis(10);
const SHORTEST_PAUSE: Duration = Duration::from_micros(40);
/// A start takes far longer than a turn, and any output ends a pause at once.
const STARTING_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// Each is one read that got end of input, in one turn.
const MAX_ENDS_OF_INPUT: u32 = 1000;
/// A program that has woken this often in one turn, over this much time, will never stop.
const MAX_SLEEPS: (u32, Duration) = (5000, Duration::from_secs(3600));

#[derive(Debug, Clone, Copy)]
pub(super) enum Goal {
    Turn,
    /// As a turn, with this much time to say more, even behind an unfinished line.
    Settle(Duration),
    /// Until the virtual clock reads this.
    Until(Duration),
    /// For a program that has the real clock.
    UntilReal(Instant),
}

/// A tree in which nothing can run.
pub(super) struct Rest {
    pub snapshot: Snapshot,
    /// For each of the snapshot's threads.
    blocked: Vec<Blocked>,
    waits: Vec<Wait>,
    has_unread_input: bool,
}

/// What one call of `watch` has seen so far.
struct Progress {
    goal: Goal,
    began_virtually: Duration,
    last_activity: Instant,
    /// When it first read the terminal in this turn.
    reads_since: Option<Duration>,
    sleeps: u32,
    ends_of_input: u32,
    busy: Busy,
}

enum Step {
    Done(State),
    /// We did something that the program will answer.
    Acted,
    Pause,
}

impl Console {
    pub(super) fn watch(&mut self, goal: Goal) -> io::Result<State> {
        if let (Goal::Until(end), Some(clock), true) = (goal, &self.clock, self.time.only_reads) {
            return clock.advance_to(end).map(|()| State::Waiting);
        }
        self.time.only_reads = false;
        let (began, began_virtually) = (Instant::now(), self.now());
        let mut progress = Progress {
            goal,
            began_virtually,
            last_activity: began,
            reads_since: None,
            sleeps: 0,
            ends_of_input: 0,
            busy: Busy::since(self.meter.cpu(), began_virtually),
        };
        self.clock.as_ref().map_or(Ok(()), |clock| clock.forget_readings())?;
        // Real time that a test lets pass is not the program's.
        let free_until = if let Goal::UntilReal(end) = goal { end } else { began };
        let mut pause = Duration::ZERO;
        let state = loop {
            if self.pause(pause)? {
                break self.finish()?;
            }
            let has_typed = self.feed.blocked_file().is_some();
            let has_moved = self.exchange();
            if has_moved {
                progress.last_activity = Instant::now();
            }
            if let Some(excess) = self.excess(self.waited + free_until.elapsed()) {
                break self.stop(Stop::Over(excess))?;
            }
            // A look just after typing would find it busy with that.
            let is_too_soon = has_typed && has_moved;
            let rest = if is_too_soon { None } else { self.look(&mut progress.last_activity) };
            let step = match rest {
                Some(rest) => self.decide(&rest, &mut progress)?,
                None => self.keep_time_moving(&progress.busy).map(|()| Step::Pause)?,
            };
            match step {
                Step::Done(state) => break state,
                Step::Acted => progress.last_activity = Instant::now(),
                Step::Pause => {}
            }
            let is_starting = self.state.is_none() && progress.last_activity == began;
            let shortest = if is_starting { STARTING_PAUSE } else { SHORTEST_PAUSE };
            pause = progress.last_activity.elapsed().clamp(shortest, LONGEST_PAUSE);
        };
        self.waited += free_until.elapsed();
        Ok(state)
    }

    /// Moves bytes both ways, and gives whether there were any.
    fn exchange(&mut self) -> bool {
        let printed: u64 = self.streams.iter_mut().map(|stream| stream.drain()).sum();
        self.allowance = self.allowance.saturating_sub_unsigned(printed);
        let answers = self.streams[0].screen.take_answers();
        if self.terminal.is_some() {
            self.feed.push(&answers);
        }
        self.feed.flush() || printed > 0
    }

    fn excess(&mut self, waited: Duration) -> Option<Excess> {
        if self.allowance < 0 {
            return Some(Excess::Output);
        }
        self.meter.check(&self.tree).or((waited > self.limits.wall).then_some(Excess::Wall))
    }

    /// Sleeps until there is something to do, and gives whether the tree has ended.
    fn pause(&self, longest: Duration) -> io::Result<bool> {
        let outputs = self.streams.iter().filter_map(|stream| stream.file());
        let readable = [self.tree.ended()].into_iter().chain(outputs).map(|it| (it, PollFlags::IN));
        let all = readable.chain(self.feed.blocked_file().map(|it| (it, PollFlags::OUT)));
        let mut files: Vec<_> =
            all.map(|(file, event)| PollFd::from_borrowed_fd(file, event)).collect();
        let timeout = Timespec::try_from(longest).unwrap_or_default();
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut files, Some(&timeout)))?;
        Ok(!files[0].revents().is_empty())
    }

    /// `None` when something ran, or may have.
    fn look(&mut self, last_activity: &mut Instant) -> Option<Rest> {
        let has_unread_input = self.terminal.as_ref().is_some_and(|it| it.has_unread_input());
        let snapshot = self.tree.at_rest()?;
        let blocked = match &self.terminal {
            Some(terminal) if self.has_exact_turns => {
                self.tree.blocked(&snapshot, terminal.device())
            }
            Some(_) => vec![Blocked::Unknown; snapshot.threads.len()],
            None => vec![Blocked::Elsewhere; snapshot.threads.len()],
        };
        let waits = self.clock.as_mut().map(|clock| clock.waits()).unwrap_or_default();
        // Bytes that move now may wake it, and the kernel may take its time over that.
        if self.exchange() {
            *last_activity = Instant::now();
            return None;
        }
        let is_stable = self.tree.at_rest().as_ref() == Some(&snapshot);
        is_stable.then_some(Rest { snapshot, blocked, waits, has_unread_input })
    }

    fn decide(&mut self, rest: &Rest, progress: &mut Progress) -> io::Result<Step> {
        progress.busy = Busy::since(self.meter.cpu(), self.now());
        if let Some(excess) = self.meter.check_snapshot(&self.tree, &rest.snapshot) {
            return self.stop(Stop::Over(excess)).map(Step::Done);
        }
        if !rest.asks_for_input(progress.last_activity.elapsed() >= QUIET_PERIOD) {
            return self.let_sleep(rest, progress);
        }
        if let Some(terminal) = self.terminal.as_ref().filter(|_| self.input_has_ended) {
            progress.ends_of_input += 1;
            if progress.ends_of_input > MAX_ENDS_OF_INPUT {
                return self.stop(Stop::ReadsForEver).map(Step::Done);
            }
            self.feed.push(&terminal.end_of_input_bytes());
            return Ok(Step::Acted);
        }
        let due = match progress.goal {
            Goal::UntilReal(end) if Instant::now() < end => return Ok(Step::Pause),
            Goal::UntilReal(_) => None,
            Goal::Until(end) => rest.waits.first().filter(|wait| wait.deadline <= end),
            Goal::Turn if self.streams[0].screen.has_unfinished_line() => None,
            // It reads, but may have more to say.
            Goal::Turn | Goal::Settle(_) => {
                let settle =
                    if let Goal::Settle(time) = progress.goal { time } else { self.settle };
                let since = *progress.reads_since.get_or_insert(self.now());
                rest.waits.iter().find(|wait| {
                    let window = if rest.may_lead_to_output(wait) { settle } else { GLANCE };
                    wait.deadline <= since + window.min(settle)
                })
            }
        };
        if let Some(wait) = due {
            self.fire(*wait, &rest.snapshot)?;
            return Ok(Step::Acted);
        }
        if let (Goal::Until(end), Some(clock)) = (progress.goal, &self.clock) {
            clock.advance_to(end)?;
        }
        self.end_turn(rest).map(Step::Done)
    }

    fn end_turn(&mut self, rest: &Rest) -> io::Result<State> {
        let began = Instant::now();
        let excess = self.meter.check_disk(&self.tree, &rest.snapshot);
        // Measuring a large folder takes our time, not the program's.
        self.waited = self.waited.saturating_sub(began.elapsed());
        if let Some(excess) = excess {
            return self.stop(Stop::Over(excess));
        }
        self.time.reader = rest.reader().cloned();
        self.time.only_reads = rest.blocked == [Blocked::Terminal] && rest.waits.is_empty();
        Ok(State::Waiting)
    }

    /// Nothing runs and nothing reads, so time moves on to the next deadline.
    fn let_sleep(&mut self, rest: &Rest, progress: &mut Progress) -> io::Result<Step> {
        let Some(&wait) = rest.waits.first() else { return Ok(Step::Pause) };
        progress.sleeps += 1;
        let slept = self.now().saturating_sub(progress.began_virtually);
        if progress.sleeps > MAX_SLEEPS.0 && slept > MAX_SLEEPS.1 {
            return self.stop(Stop::SleepsForEver).map(Step::Done);
        }
        self.fire(wait, &rest.snapshot)?;
        Ok(Step::Acted)
    }

    fn stop(&mut self, why: Stop) -> io::Result<State> {
        self.tree.kill()?;
        self.read_to_end();
        Ok(State::Stopped(why))
    }

    fn finish(&mut self) -> io::Result<State> {
        let exit = self.tree.wait()?;
        self.read_to_end();
        let excess =
            (self.allowance < 0).then_some(Excess::Output).or(self.meter.check_exit(&exit));
        Ok(excess.map_or(State::Ended(exit.status), |it| State::Stopped(Stop::Over(it))))
    }

    fn read_to_end(&mut self) {
        for stream in &mut self.streams {
            while let (0.., printed @ 1..) = (self.allowance, stream.drain()) {
                self.allowance = self.allowance.saturating_sub_unsigned(printed);
            }
            stream.screen.close();
        }
    }
}

impl Rest {
    fn threads(&self) -> impl Iterator<Item = (&Thread, Blocked)> {
        self.snapshot.threads.iter().zip(self.blocked.iter().copied())
    }

    fn reader(&self) -> Option<&Thread> {
        self.threads().find(|(_, blocked)| blocked.reads_terminal()).map(|(thread, _)| thread)
    }

    fn asks_for_input(&self, is_quiet: bool) -> bool {
        let polls = self.waits.iter().any(|wait| wait.kind == WaitKind::Polling);
        let may_read = self.blocked.contains(&Blocked::Unknown) && self.waits.is_empty();
        self.reader().is_some() || (!self.has_unread_input && (polls || (may_read && is_quiet)))
    }

    /// A read's own time-out does not, nor does a runtime's housekeeping.
    fn may_lead_to_output(&self, wait: &Wait) -> bool {
        let owner = self.threads().find(|(thread, _)| thread.own_tid == wait.owner);
        match (wait.kind, owner) {
            (WaitKind::Alarm { .. } | WaitKind::Polling, _) | (_, Some((_, Blocked::Terminal))) => {
                false
            }
            (_, Some((thread, Blocked::EventLoop { with_terminal: false }))) => {
                thread.tid == thread.pid
            }
            _ => true,
        }
    }
}
