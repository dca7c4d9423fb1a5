//! What a page may ask over its socket, and the queue that carries messages back to it.

use serde::Deserialize;
use tokio::sync::mpsc;

use super::deck::Settings;
use super::refusal::Refusal;
use super::rules::{Phase, Reply, SeatId};

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(super) enum Request {
    Ping,
    Join {
        room: String,
        name: String,
        token: Option<String>,
        /// Without its token, a seat that is already under this name is not to be taken.
        #[serde(default)]
        new: bool,
    },
    /// What a player has typed so far.
    Draft {
        round: usize,
        text: String,
    },
    Answer {
        round: usize,
        #[serde(flatten)]
        reply: Reply,
    },
    Host {
        key: String,
        room: Option<String>,
    },
    Create(Settings),
    Next {
        from: Phase,
    },
    Remove {
        seat: SeatId,
    },
    Lock {
        locked: bool,
    },
    End,
    Close {
        room: String,
    },
}

impl Request {
    pub(super) fn parse(text: &str) -> Result<Self, Refusal> {
        serde_json::from_str(text).map_err(|error| Refusal::BadMessage(error.to_string()))
    }
}

pub(super) enum Outgoing {
    Text(String),
    /// The last message of a connection.
    Farewell(Refusal),
}

/// Stands for one connection. Its queue stays short, since a page that stops reading is dropped.
#[derive(Clone)]
pub(super) struct Outbox(mpsc::UnboundedSender<Outgoing>);

impl Outbox {
    pub(super) fn new() -> (Self, mpsc::UnboundedReceiver<Outgoing>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), receiver)
    }

    pub(super) fn send(&self, text: String) {
        // It fails only once the connection has ended, and then nobody is left to tell.
        let _ = self.0.send(Outgoing::Text(text));
    }

    pub(super) fn dismiss(self, why: Refusal) {
        let _ = self.0.send(Outgoing::Farewell(why));
    }
}

impl PartialEq for Outbox {
    fn eq(&self, other: &Self) -> bool {
        self.0.same_channel(&other.0)
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn arbitrary_messages_are_read_or_refused() {
        let kinds =
            ["ping", "join", "draft", "answer", "host", "create", "next", "remove", "close", ""];
        let keys = ["room", "name", "round", "text", "choice", "key", "from", "seat", "rounds"];
        let deep = "[".repeat(4000);
        let values = ["1", "-1", "1e999", "null", "\"lobby\"", "\"\\ud800\"", "{}", "\"", &deep];
        let rng = &mut ChaCha8Rng::seed_from_u64(1);
        let mut read = 0;
        for _ in 0..3000 {
            let mut text = format!("{{\"type\":\"{}\"", kinds.choose(rng).unwrap());
            for _ in 0..rng.random_range(0..4) {
                text +=
                    &format!(",{:?}:{}", keys.choose(rng).unwrap(), values.choose(rng).unwrap());
            }
            read += usize::from(Request::parse(&(text + "}")).is_ok());
        }
        assert!((100..2900).contains(&read), "{read}");
    }
}
