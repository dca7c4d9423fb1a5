//! A room with what the rules leave out: its clock, its file and who is connected to it.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use serde_json::json;

use super::journal::{self, Journal};
use super::protocol::Outbox;
use super::refusal::Refusal;
use super::rules::{Event, Millis, Phase, Reply, Room, SeatId};
use super::views::View;
use super::{Warn, secret};

/// How often the time left is saved, and so the most that a restart adds to it.
const SAVE_CLOCK_EVERY: Millis = 1000;

pub(super) struct LiveRoom {
    code: String,
    /// In seconds since 1970.
    pub(super) created: u64,
    room: Room,
    /// `None` once a write has failed: the game goes on, and the file stays whole up to there.
    journal: Option<Journal>,
    clock_at_start: Millis,
    started: Instant,
    last_event: Millis,
    players: HashMap<SeatId, Outbox>,
    /// Typed for the open question, and not locked in. Pages send theirs again after a restart.
    drafts: BTreeMap<SeatId, String>,
    hosts: Vec<Outbox>,
    /// The host's state lists every player, so it is sent once for a burst of joins or answers.
    hosts_are_behind: bool,
    warn: Warn,
}

impl LiveRoom {
    pub(super) fn create(code: &str, room: Room, file: &Path, warn: Warn) -> Self {
        let mut live = Self::new(code, room, 0, warn);
        match Journal::create(file, live.room.game(), live.created) {
            Ok(journal) => live.journal = Some(journal),
            Err(error) => live.stop_saving(&error),
        }
        live
    }

    pub(super) fn resume(code: &str, file: &Path, warn: Warn) -> io::Result<Self> {
        let (journal, saved) = Journal::resume(file)?;
        let live = Self::new(code, saved.room, saved.clock, warn);
        Ok(Self { journal: Some(journal), created: saved.created.unwrap_or(live.created), ..live })
    }

    fn new(code: &str, room: Room, clock: Millis, warn: Warn) -> Self {
        Self {
            code: code.to_owned(),
            created: journal::seconds(SystemTime::now()),
            room,
            journal: None,
            clock_at_start: clock,
            started: Instant::now(),
            last_event: clock,
            players: HashMap::new(),
            drafts: BTreeMap::new(),
            hosts: Vec::new(),
            hosts_are_behind: false,
            warn,
        }
    }

    pub(super) fn room(&self) -> &Room {
        &self.room
    }

    /// Seats a player. A seat's token takes it at once; its name, only while nobody is in it,
    /// and not for a player who `is_new`.
    pub(super) fn join(
        &mut self,
        name: String,
        token: Option<&str>,
        is_new: bool,
        outbox: &Outbox,
    ) -> Result<SeatId, Refusal> {
        let is_owner = match (self.room.seat_named(&name), token) {
            (Some((_, seat)), Some(token)) if secret::matches(token, &seat.token) => true,
            (Some((id, _)), _) if self.players.contains_key(&id) => return Err(Refusal::SeatTaken),
            (Some(_), _) if is_new => return Err(Refusal::SeatAway),
            // Else a phone that was asleep when its player was removed would join afresh.
            (None, Some(_)) => return Err(Refusal::Removed),
            (None, None) if self.room.has_removed(&name) && !self.room.is_locked() => {
                return Err(Refusal::NameRemoved);
            }
            _ => false,
        };
        if !is_owner {
            self.apply(&Event::Join { name: name.clone(), token: secret::new_secret() })?;
        }
        let (id, seat) = self.room.seat_named(&name).ok_or(Refusal::NoSeat)?;
        let joined =
            json!({"type": "joined", "room": self.code, "name": seat.name(), "token": seat.token});
        outbox.send(joined.to_string());
        if let Some(earlier) = self.players.insert(id, outbox.clone()) {
            earlier.dismiss(Refusal::Replaced);
        }
        self.tell_players(|seat| seat == id);
        self.hosts_are_behind = true;
        Ok(id)
    }

    pub(super) fn answer(
        &mut self,
        seat: SeatId,
        round: usize,
        reply: Reply,
        outbox: &Outbox,
    ) -> Result<(), Refusal> {
        self.check_seated(seat, outbox)?;
        let (text, right) = self.room.open_question().ok_or(Refusal::NotOpen)?.judge(reply)?;
        self.apply(&Event::Answer { seat, round, text, right })
    }

    /// Keeps what is typed, to stand as the answer if the question ends first.
    pub(super) fn draft(
        &mut self,
        seat: SeatId,
        round: usize,
        text: String,
        outbox: &Outbox,
    ) -> Result<(), Refusal> {
        self.check_seated(seat, outbox)?;
        // A keystroke that crosses the deadline is nobody's mistake.
        if let Some(question) = self.room.open_question().filter(|_| round == self.room.round()) {
            self.drafts.insert(seat, question.judge(Reply::Text(text))?.0);
        }
        Ok(())
    }

    /// Refuses a connection whose seat has passed to another, or was removed.
    fn check_seated(&self, seat: SeatId, outbox: &Outbox) -> Result<(), Refusal> {
        if self.players.get(&seat) == Some(outbox) { Ok(()) } else { Err(Refusal::NotJoined) }
    }

    /// Applies an event, after the drafts if it ends the question.
    pub(super) fn apply(&mut self, event: &Event) -> Result<(), Refusal> {
        let (now, is_reveal) = (self.now(), *event == Event::Next { from: Phase::Question });
        if self.room.time_left(now).is_some_and(|left| left == 0 || is_reveal) {
            self.lock_in_drafts(now.min(self.room.last_moment()));
            // With those, everybody may have answered.
            if is_reveal && self.room.phase() != Phase::Question {
                return Ok(());
            }
        }
        self.apply_at(now, event)
    }

    fn lock_in_drafts(&mut self, at: Millis) {
        let round = self.room.round();
        for (seat, text) in std::mem::take(&mut self.drafts) {
            let question = self.room.open_question().filter(|_| !text.trim().is_empty());
            if let Some(Ok((text, right))) = question.map(|it| it.judge(Reply::Text(text))) {
                // It is refused if the player has since locked in, or been removed.
                let _ = self.apply_at(at, &Event::Answer { seat, round, text, right });
            }
        }
    }

    /// Applies an event, saves it, and then tells whom it concerns.
    fn apply_at(&mut self, now: Millis, event: &Event) -> Result<(), Refusal> {
        let phase = self.room.phase();
        self.room.apply(now, event)?;
        self.last_event = now;
        if let Some(Err(error)) = self.journal.as_mut().map(|journal| journal.append(now, event)) {
            self.stop_saving(&error);
        }
        match event {
            Event::Answer { seat, round, .. } => {
                let receipt = json!({"type": "answered", "round": round}).to_string();
                self.players.get(seat).inspect(|player| player.send(receipt));
            }
            Event::Remove { seat } => {
                if let Some(player) = self.players.remove(seat) {
                    player.dismiss(Refusal::Removed);
                }
            }
            _ => {}
        }
        self.hosts_are_behind |= *event != Event::Tick;
        if self.room.phase() != phase {
            self.drafts.clear();
        }
        // A removed name must leave the players' leaderboards too.
        if self.room.phase() != phase || matches!(event, Event::Remove { .. }) {
            self.tell_players(|seat| self.players.contains_key(&seat));
            self.tell_hosts();
        }
        Ok(())
    }

    /// Does what is due, and returns the time until the open question's deadline.
    pub(super) fn tick(&mut self) -> Option<Duration> {
        let now = self.now();
        let clock_is_unsaved = now - self.last_event >= SAVE_CLOCK_EVERY;
        if self.room.time_left(now).is_some_and(|left| left == 0 || clock_is_unsaved) {
            self.apply(&Event::Tick).expect("the rules never refuse a tick");
        }
        if self.hosts_are_behind {
            self.tell_hosts();
        }
        self.room.time_left(now).map(Duration::from_millis)
    }

    pub(super) fn add_host(&mut self, outbox: &Outbox) {
        self.hosts.push(outbox.clone());
        self.tell_hosts();
    }

    pub(super) fn remove_host(&mut self, outbox: &Outbox) {
        self.hosts.retain(|host| host != outbox);
    }

    /// Frees the seat, unless a newer connection has it.
    pub(super) fn disconnect(&mut self, seat: SeatId, outbox: &Outbox) {
        if self.players.get(&seat) == Some(outbox) {
            self.players.remove(&seat);
            self.hosts_are_behind = true;
        }
    }

    /// Sends the players away, and returns the hosts who were watching.
    pub(super) fn close(self) -> Vec<Outbox> {
        self.players.into_values().for_each(|player| player.dismiss(Refusal::Closed));
        self.hosts
    }

    fn now(&self) -> Millis {
        self.clock_at_start.saturating_add(self.started.elapsed().as_millis() as Millis)
    }

    fn stop_saving(&mut self, error: &io::Error) {
        self.journal = None;
        self.hosts_are_behind = true;
        (self.warn)(&format!("room {} is no longer being saved: {error}", self.code));
    }

    fn tell_players(&self, wanted: impl Fn(SeatId) -> bool) {
        for (seat, state) in View::of(&self.code, &self.room, self.now()).for_players(wanted) {
            self.players[&seat].send(state);
        }
    }

    fn tell_hosts(&mut self) {
        self.hosts_are_behind = false;
        let view = View::of(&self.code, &self.room, self.now());
        let state = view.for_host(|seat| self.players.contains_key(&seat), self.journal.is_some());
        self.hosts.iter().for_each(|host| host.send(state.clone()));
    }
}
