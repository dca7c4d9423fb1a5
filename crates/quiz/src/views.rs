//! What each screen is told. Every message is a whole state, so a page that reconnects needs no
//! history. The host's screen is projected: it learns an answer no sooner than the players do.

use serde::Serialize;
use serde_json::{Value, json};

use super::rules::{Millis, Phase, Question, Room, SeatId, Standing};

const LEADERS: usize = 5;

pub(super) struct View<'a> {
    room: &'a Room,
    standings: Vec<Standing<'a>>,
    common: Value,
}

#[derive(Serialize)]
struct Message<'a> {
    #[serde(flatten)]
    common: &'a Value,
    #[serde(flatten)]
    own: Value,
}

impl<'a> View<'a> {
    pub(super) fn of(code: &str, room: &'a Room, now: Millis) -> Self {
        let standings = room.standings();
        let game = room.game();
        let mut common = json!({
            "type": "state",
            "room": code,
            "phase": room.phase(),
            "round": room.round(),
            "rounds": game.questions.len(),
            "teams": game.teams,
            "seconds": game.seconds,
        });
        if let Some(question) = room.open_question() {
            common["question"] = asked(question);
            common["ms_left"] = json!(room.time_left(now));
        }
        match (room.phase(), room.revealed_questions().last()) {
            (Phase::Reveal, Some(question)) => {
                common["question"] = asked(question);
                common["reveal"] = json!({
                    "output": question.output,
                    "is_error": question.is_error,
                    "explanation": question.explanation,
                });
            }
            (Phase::Leaderboard | Phase::Podium, _) => {
                common["leaders"] = standings.iter().take(LEADERS).map(score_line).collect();
            }
            _ => {}
        }
        Self { room, standings, common }
    }

    /// A message for each seat that is `wanted`.
    pub(super) fn for_players(
        &self,
        wanted: impl Fn(SeatId) -> bool,
    ) -> impl Iterator<Item = (SeatId, String)> {
        self.standings.iter().filter(move |standing| wanted(standing.id)).map(|standing| {
            let mut you = self.seat_line(standing);
            // Not even a player's own answer comes back early: the seat may have changed hands.
            if let Some(given) = standing.seat.answers.get(&self.room.round())
                && self.room.phase() == Phase::Reveal
            {
                you["answer"] = json!(given.text);
                you["right"] = json!(given.right);
            }
            (standing.id, self.message(json!({"you": you})))
        })
    }

    pub(super) fn for_host(&self, is_connected: impl Fn(SeatId) -> bool, saved: bool) -> String {
        let players = self.standings.iter().map(|standing| {
            let mut player = self.seat_line(standing);
            player["seat"] = json!(standing.id);
            player["connected"] = json!(is_connected(standing.id));
            player["moved"] = json!(standing.seat.moves > 0);
            player
        });
        let players: Value = players.collect();
        let mut own = json!({"players": players, "locked": self.room.is_locked(), "saved": saved});
        if self.room.phase() == Phase::Reveal {
            own["tally"] = json!(self.room.tally(self.room.round()));
        }
        self.message(own)
    }

    fn seat_line(&self, standing: &Standing) -> Value {
        let mut line = score_line(standing);
        line["answered"] = json!(standing.seat.answers.contains_key(&self.room.round()));
        line["first_round"] = json!(standing.seat.first_round);
        line
    }

    fn message(&self, own: Value) -> String {
        serde_json::to_string(&Message { common: &self.common, own }).expect("two JSON objects")
    }
}

/// The id and topic stay out: one finds the answer in a published bank, the other hints at it.
fn asked(question: &Question) -> Value {
    json!({"code": question.code, "stdin": question.stdin, "options": question.options})
}

fn score_line(standing: &Standing) -> Value {
    json!({
        "name": standing.seat.name(),
        "score": standing.score,
        "gained": standing.gained,
        "rank": standing.rank,
        "previous_rank": standing.previous_rank,
    })
}
