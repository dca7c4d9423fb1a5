//! The rules of one room, as a state machine with no clock, chance, file or socket of its own.
//!
//! A room is its [`Game`] and the [`Event`]s applied to it, which is also how it is stored.

mod game;
mod name;
mod standings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(super) use game::{Game, Question, Reply};
use name::Name;
use serde::{Deserialize, Serialize};
pub(super) use standings::Standing;

use super::limits;
use super::refusal::Refusal;

/// Time on a room's own clock, which stands still while the server is down.
pub(super) type Millis = u64;
pub(super) type SeatId = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Phase {
    Lobby,
    Question,
    Reveal,
    Leaderboard,
    Podium,
}

/// Something that happened in a room. These are the lines of its file: keep their names.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub(super) enum Event {
    /// Takes a new seat, or moves the seat of that name to the browser that holds `token`.
    Join {
        name: String,
        token: String,
    },
    /// Carries its verdict, so that a change to the comparison never rescores a saved game.
    Answer {
        seat: SeatId,
        round: usize,
        text: String,
        right: bool,
    },
    /// Names the phase to leave, so that a click which crosses the deadline skips nothing.
    Next {
        from: Phase,
    },
    Remove {
        seat: SeatId,
    },
    Lock {
        locked: bool,
    },
    /// Goes straight to the podium. An open question does not count.
    End,
    Tick,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Seat {
    name: Name,
    pub(super) token: String,
    /// How often it has passed to another browser.
    pub(super) moves: u32,
    /// The first round that its player could answer.
    pub(super) first_round: usize,
    /// By round.
    pub(super) answers: BTreeMap<usize, Answer>,
}

impl Seat {
    pub(super) fn name(&self) -> &str {
        &self.name.shown
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Answer {
    pub(super) text: String,
    pub(super) right: bool,
    pub(super) points: u32,
    pub(super) took: Millis,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Room {
    game: Game,
    phase: Phase,
    /// How many questions have been revealed. Only those count in any score.
    revealed: usize,
    deadline: Millis,
    seats: BTreeMap<SeatId, Seat>,
    last_seat: SeatId,
    removed: Vec<Name>,
    locked: bool,
}

impl Room {
    /// An empty lobby, unless the game can't be played.
    pub(super) fn new(game: Game) -> Result<Self, Refusal> {
        game.check()?;
        Ok(Self {
            game,
            phase: Phase::Lobby,
            revealed: 0,
            deadline: 0,
            seats: BTreeMap::new(),
            last_seat: 0,
            removed: Vec::new(),
            locked: false,
        })
    }

    pub(super) fn game(&self) -> &Game {
        &self.game
    }

    pub(super) fn phase(&self) -> Phase {
        self.phase
    }

    pub(super) fn seats(&self) -> &BTreeMap<SeatId, Seat> {
        &self.seats
    }

    pub(super) fn is_locked(&self) -> bool {
        self.locked
    }

    /// The open question's number, else the last revealed one's. Rounds count from 1.
    pub(super) fn round(&self) -> usize {
        self.revealed + usize::from(self.phase == Phase::Question)
    }

    pub(super) fn open_question(&self) -> Option<&Question> {
        self.game.questions.get(self.revealed).filter(|_| self.phase == Phase::Question)
    }

    pub(super) fn revealed_questions(&self) -> &[Question] {
        &self.game.questions[..self.revealed]
    }

    /// `None` unless a question is open.
    pub(super) fn time_left(&self, now: Millis) -> Option<Millis> {
        (self.phase == Phase::Question).then(|| self.deadline.saturating_sub(now))
    }

    pub(super) fn seat_named(&self, name: &str) -> Option<(SeatId, &Seat)> {
        let name = Name::parse(name).ok()?;
        let found = self.seats.iter().find(|(_, seat)| seat.name.is_same(&name));
        found.map(|(id, seat)| (*id, seat))
    }

    /// `apply` does not ask, since a room saved by an earlier version may have let one back in.
    pub(super) fn has_removed(&self, name: &str) -> bool {
        Name::parse(name).is_ok_and(|name| self.removed.iter().any(|it| it.is_same(&name)))
    }

    /// The last moment at which the open question takes an answer.
    pub(super) fn last_moment(&self) -> Millis {
        self.deadline.saturating_sub(1)
    }

    /// Applies `event`, or refuses it and changes nothing.
    pub(super) fn apply(&mut self, now: Millis, event: &Event) -> Result<(), Refusal> {
        match event {
            Event::Join { name, token } => self.join(name, token)?,
            Event::Answer { seat, round, text, right } => {
                self.answer(now, *seat, *round, text, *right)?;
            }
            Event::Next { from } if *from == self.phase => self.advance(now)?,
            Event::Next { .. } => return Err(Refusal::MovedOn),
            Event::Remove { seat } => {
                self.removed.push(self.seats.remove(seat).ok_or(Refusal::NoSeat)?.name);
            }
            Event::Lock { locked } => self.locked = *locked,
            Event::End => self.phase = Phase::Podium,
            Event::Tick => {}
        }
        if self.time_left(now).is_some_and(|left| left == 0 || self.all_have_answered()) {
            self.advance(now)?;
        }
        Ok(())
    }

    fn join(&mut self, name: &str, token: &str) -> Result<(), Refusal> {
        let name = Name::parse(name)?;
        if let Some(seat) = self.seats.values_mut().find(|seat| seat.name.is_same(&name)) {
            if seat.moves == limits::SEAT_MOVES {
                return Err(Refusal::TooManyMoves);
            }
            seat.moves += 1;
            seat.token = token.to_owned();
        } else if self.phase == Phase::Podium {
            return Err(Refusal::GameOver);
        } else if self.locked {
            return Err(Refusal::Locked);
        } else if self.seats.len() == limits::PLAYERS {
            return Err(Refusal::RoomFull);
        } else {
            self.last_seat += 1;
            let (token, first_round) = (token.to_owned(), self.revealed + 1);
            let seat = Seat { name, token, moves: 0, first_round, answers: BTreeMap::new() };
            self.seats.insert(self.last_seat, seat);
        }
        Ok(())
    }

    fn answer(
        &mut self,
        now: Millis,
        seat: SeatId,
        round: usize,
        text: &str,
        right: bool,
    ) -> Result<(), Refusal> {
        let allowed = self.game.duration();
        let left = self.time_left(now).filter(|left| *left > 0 && round == self.round());
        let left = left.ok_or(Refusal::NotOpen)?.min(allowed);
        let seat = self.seats.get_mut(&seat).ok_or(Refusal::NoSeat)?;
        if seat.answers.contains_key(&round) {
            return Err(Refusal::AlreadyAnswered);
        }
        let points = if right { points(left, allowed) } else { 0 };
        let answer = Answer { text: text.to_owned(), right, points, took: allowed - left };
        seat.answers.insert(round, answer);
        Ok(())
    }

    /// A dropped player counts too, and so has until the deadline to come back.
    fn all_have_answered(&self) -> bool {
        let round = self.round();
        !self.seats.is_empty() && self.seats.values().all(|seat| seat.answers.contains_key(&round))
    }

    fn advance(&mut self, now: Millis) -> Result<(), Refusal> {
        self.phase = match self.phase {
            Phase::Lobby | Phase::Leaderboard => {
                self.deadline = now.saturating_add(self.game.duration());
                Phase::Question
            }
            Phase::Question => {
                self.revealed += 1;
                Phase::Reveal
            }
            Phase::Reveal if self.revealed < self.game.questions.len() => Phase::Leaderboard,
            Phase::Reveal => Phase::Podium,
            Phase::Podium => return Err(Refusal::GameOver),
        };
        Ok(())
    }
}

/// round(500 + 500 x the share of time left), with a half rounded up.
fn points(left: Millis, allowed: Millis) -> u32 {
    500 + ((1000 * left + allowed) / (2 * allowed)) as u32
}
