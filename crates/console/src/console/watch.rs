//! The loop that runs a program until its turn is over: it moves bytes, holds the program to its
//! limits, looks at its threads, and does what `decision` says.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};

use super::decision::{
    BlockedThread, Decision, Evidence, Goal, Observation, Pace, Request, decide,
    patience_with_busy_thread,
};
use super::look::Activity;
use super::real_time::TIME_TO_READ;
use super::time::BusyStretch;
use super::{Console, State, Stop};
use crate::os::{Blocked, Snapshot};
use crate::sandbox::Excess;

const SHORTEST_PAUSE: Duration = Duration::from_micros(40);
/// A start takes far longer than a turn, and any output ends a pause at once.
const STARTING_PAUSE: Duration = Duration::from_millis(2);
const LONGEST_PAUSE: Duration = Duration::from_millis(5);
/// Each is one read that got end of input, in one turn.
const MAX_ENDS_OF_INPUT: u32 = 1000;
/// Without exact turns each takes a quiet period, and we can't see whether it was read.
const MAX_UNSEEN_ENDS_OF_INPUT: u32 = 50;
/// A program that has woken this often in one turn, over this much time, will never stop.
const MAX_SLEEPS: (u32, Duration) = (5000, Duration::from_secs(3600));

/// What one call of `watch` has seen so far.
struct Progress {
    request: Request,
    began_virtually: Duration,
    activity: Activity,
    sleeps: u32,
    ends_of_input: u32,
    busy: BusyStretch,
}

enum Next {
    Done(State),
    /// We woke the program, or typed.
    Acted,
    /// It rests, and we can do nothing about that.
    Idle,
    /// It runs, or waits for a core.
    Running,
}

impl Console {
    pub(super) fn watch(&mut self, goal: Goal) -> io::Result<State> {
        if self.skip_to(goal)? {
            return Ok(State::Waiting);
        }
        (self.real_time.is_turn_guessed, self.real_time.may_have_waited) = (false, false);
        let began = Instant::now();
        let mut progress = Progress {
            request: Request {
                goal,
                pace: self.time.pace,
                settle: self.settle,
                input_has_ended: self.input_has_ended,
                asks_since: None,
                printed_at: None,
            },
            began_virtually: self.now(),
            activity: Activity { at: began, cpu: self.meter.cpu(), printed_at: None },
            sleeps: 0,
            ends_of_input: 0,
            busy: self.begin_turn()?,
        };
        // Real time that a test lets pass is not the program's.
        let free_until = if let Goal::UntilReal(end) = goal { end } else { began };
        let (mut pause, mut idle_since) = (Duration::ZERO, None::<Instant>);
        let mut looked_at = began;
        let state = loop {
            let has_ended = self.pause(pause)?;
            self.note_silence(progress.activity.at, looked_at);
            looked_at = Instant::now();
            if has_ended {
                break self.finish()?;
            }
            if let Some(since) = idle_since.take() {
                // Beyond that, it was we who waited for a core.
                self.meter.add_idle_time(since.max(free_until).elapsed().min(4 * LONGEST_PAUSE));
            }
            let has_typed = self.feed.has_pending();
            let has_moved = self.exchange(&mut progress.activity);
            let next = match self.excess(self.waited + free_until.elapsed())? {
                Some(excess) => Next::Done(self.stop(Stop::Over(excess))?),
                None if self.has_returned() => self.end_calls()?,
                // A look just after typing would find it busy with that.
                None if has_typed && has_moved => Next::Running,
                None => match self.look(&mut progress.activity) {
                    Some((snapshot, seen)) => self.act(&snapshot, &seen, &mut progress)?,
                    None => self.attend_to_busy(&mut progress)?,
                },
            };
            match next {
                Next::Done(state) => break state,
                Next::Acted => {
                    progress.activity.at = Instant::now();
                    self.meter.add_wake();
                }
                Next::Idle => idle_since = Some(Instant::now()),
                Next::Running => {}
            }
            let is_starting = self.state.is_none() && progress.activity.at == began;
            let shortest = if is_starting { STARTING_PAUSE } else { SHORTEST_PAUSE };
            pause = progress.activity.at.elapsed().clamp(shortest, LONGEST_PAUSE);
        };
        self.waited += free_until.elapsed();
        if state != State::Stopped(Stop::Over(Excess::Disk)) {
            self.meter
                .check_free_space(self.streams.iter().map(|it| it.screen.finished_lines()))?;
        }
        Ok(state)
    }

    fn excess(&mut self, waited: Duration) -> io::Result<Option<Excess>> {
        if self.allowance < 0 {
            return Ok(Some(Excess::Output));
        }
        self.meter
            .check(&self.tree)
            .map_or_else(|| self.meter.check_wall(waited), |it| Ok(Some(it)))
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

    fn act(
        &mut self,
        snapshot: &Snapshot,
        seen: &Observation,
        progress: &mut Progress,
    ) -> io::Result<Next> {
        progress.activity.cpu = self.meter.cpu();
        progress.busy.restart(self.meter.cpu());
        if let Some(excess) = self.meter.check_snapshot(&self.tree, snapshot) {
            return self.stop(Stop::Over(excess)).map(Next::Done);
        }
        self.real_time.has_mattered |= !self.has_exact_turns
            && seen.has_unread_input
            && progress.activity.at.elapsed() >= TIME_TO_READ;
        progress.request.printed_at = progress.activity.printed_at;
        let decision = decide(seen, &progress.request);
        for pace in [Pace::Quick, Pace::Patient] {
            let differs = || decide(seen, &Request { pace, ..progress.request }) != decision;
            if !self.time.other_paces.contains(&pace) && differs() {
                self.time.other_paces.push(pace);
            }
        }
        match decision {
            Decision::LookAgain => return Ok(Next::Idle),
            Decision::SendEndOfInput => return self.send_end_of_input(progress),
            Decision::Waiting(evidence) => {
                self.time.only_reads = seen.waits.is_empty()
                    && matches!(seen.threads[..], [only] if only.blocked == Blocked::Terminal);
                return self.end_turn(snapshot, &seen.threads, evidence, progress);
            }
            Decision::Sleep(wait) => {
                progress.sleeps += 1;
                let slept = seen.virtual_time.saturating_sub(progress.began_virtually);
                if progress.sleeps > MAX_SLEEPS.0 && slept > MAX_SLEEPS.1 {
                    return self.stop(Stop::SleepsForEver).map(Next::Done);
                }
                self.fire(wait, snapshot)?;
            }
            Decision::Fire(wait) => {
                if progress.request.asks_since.is_none() {
                    tracing::debug!(
                        due_in = ?wait.deadline.saturating_sub(seen.virtual_time),
                        "the program asks for input, but its timers fire first"
                    );
                    progress.request.asks_since = Some(seen.virtual_time);
                }
                self.fire(wait, snapshot)?;
            }
        }
        self.follow_cpu_time(&mut progress.busy)?;
        Ok(Next::Acted)
    }

    /// One thread may spin until another wakes, or has read a line.
    fn attend_to_busy(&mut self, progress: &mut Progress) -> io::Result<Next> {
        self.keep_time_moving(&mut progress.busy)?;
        let (goal, screen) = (progress.request.goal, &self.streams[0].screen);
        let patience =
            patience_with_busy_thread(goal, screen.has_unfinished_line(), self.limits.cpu);
        let spent = self.meter.cpu().saturating_sub(progress.activity.cpu);
        self.note_busy(spent);
        if patience.is_none_or(|patience| spent < patience) || self.has_timer_before(goal) {
            return Ok(Next::Running);
        }
        progress.activity.cpu = self.meter.cpu();
        let has_unread_input = self.has_unread_input();
        let snapshot = self.tree.snapshot();
        let threads = self.blocked_threads(&snapshot);
        let has_reader = threads.iter().any(|thread| thread.blocked == Blocked::Terminal);
        if has_unread_input || !has_reader || self.exchange(&mut progress.activity) {
            return Ok(Next::Running);
        }
        if self.input_has_ended {
            return self.send_end_of_input(progress);
        }
        self.time.only_reads = true;
        self.end_turn(&snapshot, &threads, Evidence::ReadsBesideBusyThread, progress)
    }

    fn send_end_of_input(&mut self, progress: &mut Progress) -> io::Result<Next> {
        progress.ends_of_input += 1;
        let most = if self.has_exact_turns { MAX_ENDS_OF_INPUT } else { MAX_UNSEEN_ENDS_OF_INPUT };
        if progress.ends_of_input > most {
            self.real_time.has_mattered |= !self.has_exact_turns;
            return self.stop(Stop::ReadsForEver).map(Next::Done);
        }
        if let Some(terminal) = &self.terminal {
            self.feed.push(&terminal.end_of_input_bytes());
        }
        Ok(Next::Acted)
    }

    fn end_turn(
        &mut self,
        snapshot: &Snapshot,
        threads: &[BlockedThread],
        evidence: Evidence,
        progress: &Progress,
    ) -> io::Result<Next> {
        if let (Goal::Until(end), Some(clock)) = (progress.request.goal, &self.clock) {
            clock.advance_to(end)?;
        }
        if let Some(excess) = self.meter.check_disk(&self.tree, snapshot) {
            return self.stop(Stop::Over(excess)).map(Next::Done);
        }
        if evidence == Evidence::Silence {
            self.real_time.is_turn_guessed = true;
            self.meter.remove_idle_time(progress.activity.at.elapsed());
        }
        let reader = threads.iter().position(|thread| thread.blocked.reads_terminal());
        self.time.reader = reader.map(|index| snapshot.threads[index].clone());
        tracing::debug!(clock = ?self.now(), "turn over: the program is waiting, as {evidence}");
        Ok(Next::Done(State::Waiting))
    }

    fn end_calls(&mut self) -> io::Result<Next> {
        match self.meter.check_disk(&self.tree, &self.tree.snapshot()) {
            Some(excess) => self.stop(Stop::Over(excess)).map(Next::Done),
            None => Ok(Next::Done(State::Waiting)),
        }
    }

    fn stop(&mut self, why: Stop) -> io::Result<State> {
        tracing::debug!(?why, cpu = ?self.meter.cpu(), "turn over: the program is stopped");
        match why {
            Stop::Over(Excess::Wall) => self.note_if_sleeping_really(),
            Stop::Over(Excess::Cpu) => self.note_if_reading_unseen(),
            _ => {}
        }
        self.tree.kill()?;
        self.read_to_end();
        Ok(State::Stopped(why))
    }

    fn finish(&mut self) -> io::Result<State> {
        let exit = self.tree.wait()?;
        tracing::debug!(status = ?exit.status, cpu = ?exit.cpu, "turn over: the program has ended");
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
