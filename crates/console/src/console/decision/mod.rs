//! Decides whether a turn is over. Nothing here touches a process or reads a clock.
//!
//! A program is waiting when no thread of its tree can run, all that was typed has been read, and
//! one thread is blocked on the terminal. It may still have more to say, from a timer: [`Pace`]
//! has the rule for that.

use std::fmt;
use std::time::{Duration, Instant};

use crate::clock::{Wait, WaitKind};
use crate::os::Blocked;

/// A read with a time-out this short only looks for what was typed ahead.
const GLANCE: Duration = Duration::from_millis(10);
/// How long a patient typist watches a program that keeps printing.
const LONGEST_ANIMATION: Duration = Duration::from_secs(60);

/// What a program that reads its terminal while a timer runs is taken to mean. Only the timer's
/// effect would tell an animation from a time-out, and by then it is too late to type.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Pace {
    /// An unfinished line is a prompt. Without one, the timers due within `settle` fire first.
    #[default]
    Usual,
    /// Types as soon as the program reads, before its own time-out can strike.
    Quick,
    /// Types only once the program has been silent for `settle`, even behind an unfinished line.
    Patient,
}

/// How long to run a program.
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

/// What we want of a program, and what it has done since we asked.
#[derive(Debug, Clone, Copy)]
pub(super) struct Request {
    pub goal: Goal,
    pub pace: Pace,
    pub settle: Duration,
    pub input_has_ended: bool,
    /// The virtual time at which it first asked for input.
    pub asks_since: Option<Duration>,
    /// The virtual time at which it last printed.
    pub printed_at: Option<Duration>,
}

/// A tree in which nothing can run.
#[derive(Debug, Clone)]
pub(super) struct Observation {
    pub threads: Vec<BlockedThread>,
    /// Earliest first.
    pub waits: Vec<Wait>,
    pub has_unread_input: bool,
    pub has_unfinished_line: bool,
    /// Nothing has happened for the quiet period.
    pub is_quiet: bool,
    pub virtual_time: Duration,
    pub real_time: Instant,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct BlockedThread {
    /// As a [`Wait`] names its owner.
    pub id: i32,
    /// The first thread of its process.
    pub is_main: bool,
    pub blocked: Blocked,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Decision {
    /// The turn is over.
    Waiting(Evidence),
    /// It does not ask for input, so time moves on to this deadline.
    Sleep(Wait),
    /// It asks for input, but this deadline comes first.
    Fire(Wait),
    SendEndOfInput,
    /// Only real time can change anything.
    LookAgain,
}

/// How we know that a program wants input.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Evidence {
    Reads,
    Polls,
    Silence,
    ReadsBesideBusyThread,
}

pub(super) fn decide(seen: &Observation, request: &Request) -> Decision {
    let has_reader = seen.threads.iter().any(|thread| thread.blocked.reads_terminal());
    // The reader is about to be woken. Only an event loop that was told once and did not read
    // stays like this.
    if has_reader && seen.has_unread_input && !seen.is_quiet {
        return Decision::LookAgain;
    }
    let Some(evidence) = has_reader.then_some(Evidence::Reads).or_else(|| seen.other_evidence())
    else {
        return seen.waits.first().map_or(Decision::LookAgain, |wait| Decision::Sleep(*wait));
    };
    if request.input_has_ended {
        return Decision::SendEndOfInput;
    }
    let due = match request.goal {
        Goal::UntilReal(end) if seen.real_time < end => return Decision::LookAgain,
        Goal::UntilReal(_) => None,
        Goal::Until(end) => seen.waits.first().filter(|wait| wait.deadline <= end),
        Goal::Turn | Goal::Settle(_) => {
            seen.waits.iter().find(|wait| comes_before_input(wait, seen, request))
        }
    };
    due.map_or(Decision::Waiting(evidence), |wait| Decision::Fire(*wait))
}

/// For a tree that never rests: the CPU time after which a thread that is blocked on the terminal
/// ends the turn, if nothing is printed meanwhile. The busy thread may be spinning until that input
/// comes, or may be computing; a prompt makes the first more likely.
pub(super) fn patience_with_busy_thread(
    goal: Goal,
    has_unfinished_line: bool,
    cpu_limit: Duration,
) -> Option<Duration> {
    match goal {
        Goal::Settle(_) | Goal::UntilReal(_) => None,
        Goal::Turn if !has_unfinished_line => Some((cpu_limit / 5).min(Duration::from_secs(1))),
        Goal::Turn | Goal::Until(_) => Some(Duration::from_millis(200)),
    }
}

/// Whether a program that asks for input gets to the end of `wait` before we type.
fn comes_before_input(wait: &Wait, seen: &Observation, request: &Request) -> bool {
    let since = request.asks_since.unwrap_or(seen.virtual_time);
    let may_print = seen.may_lead_to_output(wait);
    let within = |settle: Duration| since + if may_print { settle } else { GLANCE.min(settle) };
    let last = match (request.goal, request.pace) {
        // A long computation may look for a key at every step.
        (Goal::Settle(_), _) if wait.kind == WaitKind::Spinning => {
            return request.printed_at.is_none();
        }
        (Goal::Settle(time), _) => within(time),
        // An animation may look for a key that skips it.
        (_, Pace::Patient) if may_print || wait.kind == WaitKind::Polling => {
            let silent_since = request.printed_at.map_or(since, |time| time.max(since));
            silent_since.min(since + LONGEST_ANIMATION) + request.settle
        }
        _ if seen.has_unfinished_line => return false,
        (_, Pace::Quick) => within(GLANCE.min(request.settle)),
        _ => within(request.settle),
    };
    wait.deadline <= last
}

impl Observation {
    /// Whether it wants input though we see no thread that reads.
    fn other_evidence(&self) -> Option<Evidence> {
        let may_read = self.threads.iter().any(|thread| thread.blocked == Blocked::Unknown);
        let polls = |wait: &Wait| matches!(wait.kind, WaitKind::Polling | WaitKind::Spinning);
        if self.has_unread_input {
            None
        } else if self.waits.iter().any(polls) {
            Some(Evidence::Polls)
        } else {
            (may_read && self.waits.is_empty() && self.is_quiet).then_some(Evidence::Silence)
        }
    }

    /// A read's own time-out does not, nor does a runtime's housekeeping.
    fn may_lead_to_output(&self, wait: &Wait) -> bool {
        if !matches!(wait.kind, WaitKind::Plain | WaitKind::Slice) {
            return false;
        }
        let owner = self.threads.iter().find(|thread| thread.id == wait.owner);
        owner.is_none_or(|thread| match thread.blocked {
            Blocked::Terminal => false,
            Blocked::EventLoop { with_terminal: false } => thread.is_main,
            _ => true,
        })
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Reads => "no thread can run, and one reads the terminal",
            Self::Polls => "it keeps checking for a key",
            Self::Silence => "it has been silent for the quiet period",
            Self::ReadsBesideBusyThread => "one thread reads the terminal while another stays busy",
        })
    }
}

#[cfg(test)]
mod tests;
