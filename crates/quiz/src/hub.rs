//! All the rooms, and who may ask what of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::time::Duration;

use gradeline_text::failure::Failure;
use serde_json::{Value, json};

use super::deck::{Deck, Settings};
use super::live_room::LiveRoom;
use super::protocol::{Outbox, Request};
use super::refusal::Refusal;
use super::rules::{Event, Room, SeatId};
use super::state_folder::StateFolder;
use super::{Warn, limits, secret};

/// The longest that the host's screen lags behind joins and answers.
const TICK: Duration = Duration::from_millis(100);

/// What a connection has proved about itself.
pub(super) enum Role {
    Stranger,
    Player { room: String, seat: SeatId },
    Host { room: Option<String> },
}

pub(super) struct Hub {
    pub(super) deck: Deck,
    pub(super) host_key: String,
    rooms: BTreeMap<String, LiveRoom>,
    folder: StateFolder,
    warn: Warn,
}

impl Hub {
    /// Takes up every room that is saved in `folder`.
    pub(super) fn open(deck: Deck, mut folder: StateFolder, warn: Warn) -> Result<Self, Failure> {
        let mut rooms = BTreeMap::new();
        for code in folder.room_codes()? {
            let file = folder.room_file(&code);
            match LiveRoom::resume(&code, &file, warn) {
                Ok(live) => drop(rooms.insert(code, live)),
                Err(error) => warn(&format!(
                    "can't resume room {code}, and left {} as it is: {error}",
                    file.display()
                )),
            }
        }
        Ok(Self { deck, host_key: folder.host_key()?, rooms, folder, warn })
    }

    pub(super) fn room(&self, code: &str) -> Option<&Room> {
        self.rooms.get(code).map(LiveRoom::room)
    }

    pub(super) fn handle(
        &mut self,
        request: Request,
        role: &mut Role,
        outbox: &Outbox,
    ) -> Result<(), Refusal> {
        match (request, &*role) {
            (Request::Ping, _) => outbox.send(json!({"type": "pong"}).to_string()),

            (Request::Join { room, name, token, new }, Role::Stranger) => {
                let room = room.trim().to_ascii_uppercase();
                let seat = self.live(&room)?.join(name, token.as_deref(), new, outbox)?;
                *role = Role::Player { room, seat };
            }
            (Request::Answer { round, reply }, Role::Player { room, seat }) => {
                self.live(room)?.answer(*seat, round, reply, outbox)?;
            }
            (Request::Draft { round, text }, Role::Player { room, seat }) => {
                self.live(room)?.draft(*seat, round, text, outbox)?;
            }
            (Request::Answer { .. } | Request::Draft { .. }, _) => return Err(Refusal::NotJoined),
            (Request::Join { .. }, _) | (Request::Host { .. }, Role::Player { .. }) => {
                return Err(Refusal::AlreadyJoined);
            }

            (Request::Host { key, room }, _) if secret::matches(&key, &self.host_key) => {
                self.show_host(room, role, outbox);
            }
            (Request::Host { .. }, _) | (_, Role::Stranger | Role::Player { .. }) => {
                return Err(Refusal::NotHost);
            }

            (Request::Create(settings), Role::Host { .. }) => {
                let code = self.create(&settings)?;
                self.show_host(Some(code), role, outbox);
            }
            (Request::Close { room }, Role::Host { .. }) => {
                self.close(&room)?;
                self.show_host(None, role, outbox);
            }
            (_, Role::Host { room: None }) => return Err(Refusal::NoRoom),
            (Request::Next { from }, Role::Host { room: Some(room) }) => {
                self.live(room)?.apply(&Event::Next { from })?;
            }
            (Request::Remove { seat }, Role::Host { room: Some(room) }) => {
                self.live(room)?.apply(&Event::Remove { seat })?;
            }
            (Request::Lock { locked }, Role::Host { room: Some(room) }) => {
                self.live(room)?.apply(&Event::Lock { locked })?;
            }
            (Request::End, Role::Host { room: Some(room) }) => {
                self.live(room)?.apply(&Event::End)?
            }
        }
        Ok(())
    }

    /// Takes a connection out of whatever room it is in.
    pub(super) fn leave(&mut self, role: &Role, outbox: &Outbox) {
        // The room may have been closed meanwhile, which leaves nothing to do.
        let _ = match role {
            Role::Player { room, seat } => {
                self.live(room).map(|live| live.disconnect(*seat, outbox))
            }
            Role::Host { room: Some(room) } => self.live(room).map(|live| live.remove_host(outbox)),
            _ => Ok(()),
        };
    }

    /// Does what is due in every room, and returns how soon to call again.
    pub(super) fn tick(&mut self) -> Duration {
        self.rooms.values_mut().filter_map(LiveRoom::tick).fold(TICK, Duration::min)
    }

    fn live(&mut self, code: &str) -> Result<&mut LiveRoom, Refusal> {
        self.rooms.get_mut(code).ok_or(Refusal::NoRoom)
    }

    /// Shows a host that room, or the list of rooms when there is no such one.
    fn show_host(&mut self, room: Option<String>, role: &mut Role, outbox: &Outbox) {
        self.leave(role, outbox);
        let room = room.filter(|code| self.rooms.contains_key(code));
        match room.as_ref().and_then(|code| self.rooms.get_mut(code)) {
            Some(live) => live.add_host(outbox),
            None => outbox.send(self.room_list()),
        }
        *role = Role::Host { room };
    }

    fn room_list(&self) -> String {
        let mut rooms = Vec::from_iter(&self.rooms);
        rooms.sort_by_key(|(_, live)| Reverse(live.created));
        let summaries = rooms.into_iter().map(|(code, live)| {
            let room = live.room();
            json!({
                "room": code,
                "created": live.created,
                "phase": room.phase(),
                "round": room.round(),
                "rounds": room.game().questions.len(),
                "players": room.seats().len(),
            })
        });
        json!({"type": "rooms", "rooms": Value::from_iter(summaries)}).to_string()
    }

    fn create(&mut self, settings: &Settings) -> Result<String, Refusal> {
        if self.rooms.len() >= limits::ROOMS {
            return Err(Refusal::TooManyRooms);
        }
        let room = Room::new(self.deck.deal(settings, &mut rand::rng())?)?;
        let (code, file) = loop {
            let code = secret::new_room_code();
            let file = self.folder.room_file(&code);
            if !self.rooms.contains_key(&code) && !file.exists() {
                break (code, file);
            }
        };
        self.rooms.insert(code.clone(), LiveRoom::create(&code, room, &file, self.warn));
        Ok(code)
    }

    fn close(&mut self, code: &str) -> Result<(), Refusal> {
        let hosts = self.rooms.remove(code).ok_or(Refusal::NoRoom)?.close();
        hosts.iter().for_each(|host| host.send(self.room_list()));
        let file = self.folder.room_file(code);
        if let Err(error) = fs::remove_file(&file)
            && error.kind() != ErrorKind::NotFound
        {
            (self.warn)(&format!("can't delete {}: {error}", file.display()));
        }
        Ok(())
    }
}
