//! Games that several tests of one submission look at, and that are played only once.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use gradeline_results::Event;

use crate::timing::Timing;

pub(super) struct Played {
    /// No other game has it. A helper that knows it need not be sent the outcome, which is long.
    pub number: u64,
    /// What the player's function gave, in the helper's own encoding.
    pub outcome: String,
    pub transcript: Vec<Event>,
    pub timing: Timing,
}

impl Played {
    pub(super) fn new(outcome: String, transcript: Vec<Event>, timing: Timing) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        Self { number: COUNT.fetch_add(1, Ordering::Relaxed), outcome, transcript, timing }
    }
}

#[derive(Default)]
pub(crate) struct SharedGames {
    /// `None` while a test is playing it.
    games: Mutex<HashMap<String, Option<Arc<Played>>>>,
    changed: Condvar,
    /// The keys that were asked for since `take_asked`.
    asked: Mutex<HashSet<String>>,
}

/// The right to play a game. If it is dropped unused, the next test that asks plays instead.
pub(super) struct Claim<'a> {
    games: &'a SharedGames,
    key: String,
    played: Option<Arc<Played>>,
}

impl SharedGames {
    /// Waits if another test is playing that game now.
    pub(super) fn get(&self, key: String) -> Result<Arc<Played>, Claim<'_>> {
        self.asked.lock().unwrap_or_else(PoisonError::into_inner).insert(key.clone());
        let is_being_played = |games: &mut HashMap<_, _>| matches!(games.get(&key), Some(None));
        let games = self.changed.wait_while(self.lock(), is_being_played);
        let mut games = games.unwrap_or_else(PoisonError::into_inner);
        games.entry(key.clone()).or_default().clone().ok_or_else(|| Claim {
            games: self,
            key,
            played: None,
        })
    }

    pub(crate) fn take_asked(&self) -> HashSet<String> {
        std::mem::take(&mut self.asked.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Option<Arc<Played>>>> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim<'_> {
    pub(super) fn fulfil(mut self, played: Arc<Played>) {
        self.played = Some(played);
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        let key = std::mem::take(&mut self.key);
        match self.played.take() {
            None => self.games.lock().remove(&key),
            played => self.games.lock().insert(key, played),
        };
        self.games.changed.notify_all();
    }
}
