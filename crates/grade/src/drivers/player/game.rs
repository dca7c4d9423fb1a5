//! The folder, program and clock that a player is playing with.

use std::sync::Arc;
use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::Session;

use super::players_fault;
use super::shared::{Claim, Played};
use crate::assignment::StartDate;
use crate::outcome::Outcome;
use crate::reason::Verdict;

const MAX_STARTS: u32 = 1000;

/// A folder and the program that runs in it: a test's own, or a shared game's.
pub(super) struct Game<'a> {
    pub(super) session: Option<Session>,
    pub(super) is_harness: bool,
    pub(super) test_dir: TestDir,
    seed: Seed,
    starts: u32,
    /// The time at which the last program stopped, since 1970.
    pub(super) calendar: Duration,
    is_date_chosen: bool,
    pub(super) outcome: Outcome,
    pub(super) claim: Option<Claim<'a>>,
    /// The shared games that the outcome already holds.
    added: Vec<Arc<Played>>,
}

impl<'a> Game<'a> {
    pub(super) fn new(
        test_dir: TestDir,
        seed: Seed,
        date: Option<StartDate>,
        claim: Option<Claim<'a>>,
    ) -> Self {
        let calendar = date.map_or_else(|| seed.calendar(), |date| date.calendar(seed));
        Self {
            session: None,
            is_harness: false,
            test_dir,
            seed,
            starts: 0,
            calendar,
            is_date_chosen: date.is_some(),
            outcome: Outcome::default(),
            claim,
            added: Vec::new(),
        }
    }

    pub(super) fn session(&mut self) -> Verdict<&mut Session> {
        self.session.as_mut().ok_or_else(|| players_fault("no program has been started"))
    }

    /// Stops the running program, and lets some seconds pass, as they would for a person.
    pub(super) fn next_seed(&mut self) -> Verdict<Seed> {
        self.stop();
        self.starts += 1;
        if self.starts > MAX_STARTS {
            return Err(players_fault(format!(
                "it started the program more than {MAX_STARTS} times"
            )));
        }
        let seed = self.seed.for_part(&self.starts.to_string());
        let gap = if self.is_date_chosen && self.starts == 1 { 0 } else { 2 + seed.value() % 60 };
        let whole_seconds = self.calendar.as_secs() + gap;
        self.calendar = Duration::new(whole_seconds, seed.calendar().subsec_nanos());
        Ok(seed)
    }

    pub(super) fn stop(&mut self) {
        if let Some(session) = self.session.take() {
            self.calendar = self.calendar.saturating_add(session.elapsed());
            self.outcome.record(&session);
        }
    }

    pub(super) fn add(&mut self, played: &Arc<Played>) {
        if self.added.iter().any(|earlier| Arc::ptr_eq(earlier, played)) {
            return;
        }
        self.added.push(Arc::clone(played));
        self.outcome.transcript.extend_from_slice(&played.transcript);
        self.outcome.timing.add(&played.timing);
    }
}
