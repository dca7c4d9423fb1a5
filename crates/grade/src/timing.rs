//! Where a verdict may be down to our clock or our typing, and not to the program.

use gradeline_console::console::Pace;
use gradeline_console::session::Session;
use gradeline_results::{Reason, ReasonKind, TestResult};

use crate::reason::because;

const NOTE: &str = "Timing is not exact";

/// What the sessions of one test showed.
#[derive(Debug, Clone, Default)]
pub(crate) struct Timing {
    /// The paces at which a session would have gone otherwise.
    pub other_paces: Vec<Pace>,
    /// Time was to pass for a program that can't be given the virtual clock.
    ignores_clock: bool,
    has_real_timer: bool,
    /// The host has no virtual clock, and the program slept or was to see time pass.
    pub depends_on_real_time: bool,
    divided_by_no_time: bool,
    has_hurried_a_timer: bool,
    /// The program seems to have timed its own computing, which the clock leaves out.
    pub has_timed_work: bool,
}

impl Timing {
    pub(crate) fn record(&mut self, session: &Session) {
        self.add(&Self {
            other_paces: session.other_paces().to_vec(),
            ignores_clock: session.ignores_clock(),
            has_real_timer: session.has_real_timer(),
            depends_on_real_time: session.depends_on_real_time(),
            divided_by_no_time: session.divided_by_no_time(),
            has_hurried_a_timer: session.has_hurried_a_timer(),
            has_timed_work: session.has_timed_work(),
        });
    }

    pub(crate) fn add(&mut self, other: &Self) {
        for pace in &other.other_paces {
            if !self.other_paces.contains(pace) {
                self.other_paces.push(*pace);
            }
        }
        self.ignores_clock |= other.ignores_clock;
        self.has_real_timer |= other.has_real_timer;
        self.depends_on_real_time |= other.depends_on_real_time;
        self.divided_by_no_time |= other.divided_by_no_time;
        self.has_hurried_a_timer |= other.has_hurried_a_timer;
        self.has_timed_work |= other.has_timed_work;
    }

    /// Leaves a failure to a person, if the program might have passed on a real clock.
    pub(crate) fn cast_doubt(&self, failure: &mut Option<Box<Reason>>, notes: &mut Vec<String>) {
        use ReasonKind::*;
        let why = if self.ignores_clock {
            "the program is statically linked, so it does not see the grader's clock"
        } else if self.has_real_timer {
            "the program sets a kind of timer that does not follow the grader's clock"
        } else {
            "this machine has no virtual clock; see `gradeline doctor`"
        };
        let is_inexact = self.ignores_clock
            || self.has_real_timer
            || (self.depends_on_real_time && failure.is_some());
        if is_inexact {
            notes.push(format!("{NOTE}: {why}."));
        }
        let Some(failure) = failure else { return };
        let message = match failure.kind {
            WrongOutput | DiffersFromModel | Assertion | UnexpectedInput | ExitedEarly
            | TimeLimit
                if is_inexact =>
            {
                format!("This test depends on time, and {why}")
            }
            Crashed if self.divided_by_no_time => "The program timed a computation and then \
                divided by zero; on the grader's clock a computation takes almost no time"
                .to_owned(),
            WrongOutput | DiffersFromModel | Assertion | UnexpectedInput | ExitedEarly
            | Crashed
                if self.has_hurried_a_timer =>
            {
                "One of the program's timers was made to fire early, because it would have \
                outlasted the CPU limit while a thread kept computing"
                    .to_owned()
            }
            _ => return,
        };
        **failure =
            Reason { detail: Some(failure.message.clone()), ..*because(NotObserved, message) };
    }
}

/// Whether a test is under review because the program ran on the real clock, where it may well go
/// otherwise next time.
pub(crate) fn is_in_doubt(test: &TestResult) -> bool {
    test.reason.as_ref().is_some_and(|reason| reason.kind == ReasonKind::NotObserved)
        && test.notes.iter().any(|note| note.starts_with(NOTE))
}
