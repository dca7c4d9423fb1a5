//! `gradeline host`, played over real sockets on loopback and in a real browser.
#![cfg(feature = "quiz")]

mod browser;
mod game;
mod guards;
mod harness;
mod restart;
mod seats;
mod setup;
mod start;

use harness::{Client, Server};
use serde_json::{Value, json};

const BANK: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/quiz/bank.yaml");

/// For each snippet of the bank: a piece of its code, its output, and that as a pupil might type it.
const ANSWERS: [(&str, &str, &str); 6] = [
    ("split", "['left', 'right']", "[“left”,\"right\"]"),
    ("**", "16807", " 16807\n"),
    ("row", "IndexError", "it throws an index error"),
    ("box", "['up']\n['up', 'down']", "['up'] ['up','down']"),
    ("LOUD", "<b>loud</b>", "<b> loud </b>"),
    ("math", "362880", "362880"),
];

/// The exact and the loosely typed answer to the question in `state`.
fn answers(state: &Value) -> (&'static str, &'static str) {
    let code = state["question"]["code"].as_str().unwrap();
    let (_, exact, loose) = ANSWERS.iter().find(|(piece, ..)| code.contains(piece)).unwrap();
    (exact, loose)
}

/// A room in its lobby, with the host and two players.
struct Class {
    server: Server,
    room: String,
    host: Client,
    ada: Client,
    bo: Client,
}

impl Class {
    fn new() -> Self {
        Self::with(json!({"mode": "full", "seconds": 300}))
    }

    fn with(settings: Value) -> Self {
        let server = Server::start(&[BANK]);
        let (host, room) = server.create(settings);
        let (ada, bo) = (server.seat(&room, "Ada"), server.seat(&room, "Bo"));
        Self { server, room, host, ada, bo }
    }

    /// Opens the next question, and returns it as Ada sees it.
    fn ask(&mut self, from: &str) -> Value {
        self.host.next(from);
        self.host.phase("question");
        self.bo.phase("question");
        self.ada.phase("question")
    }

    fn sheet(&self, name: &str) -> Vec<Vec<String>> {
        self.server.sheet(&self.room, name)
    }
}
