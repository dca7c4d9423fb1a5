//! What the grader and a helper say to each other, as lines of JSON. The grader sends a task, and
//! then answers the helper's requests until one says that the player is done.

use std::path::Path;

use gradeline_console::language::Language;
use gradeline_console::session::Keys;
use gradeline_console::session::call::Call;
use gradeline_results::{Event, Reason};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::prompts::Explorer;

#[derive(Serialize)]
pub struct Task<'a> {
    pub file: &'a Path,
    pub function: &'a str,
    pub seed: u64,
    /// Seconds.
    pub think: f64,
    /// False under `--run`.
    pub can_call: bool,
    /// In place of `file` and `function`: a game to hold against the model solution.
    pub model_game: Option<&'a serde_json::Value>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    /// `time_of_day` is in seconds after midnight.
    Start {
        args: Vec<String>,
        stdin: Option<String>,
        time_of_day: Option<u32>,
    },
    Call(CallRequest),
    Input {
        key: Keys,
        think: f64,
    },
    Wait {
        seconds: f64,
    },
    /// What the assignment's `replies` would answer to this text.
    Reply {
        text: String,
    },
    /// The value of whole-number arithmetic, in decimal digits.
    Calc {
        text: String,
    },
    ReadPrompt {
        text: String,
    },
    MenuKey {
        text: String,
        names: Vec<String>,
    },
    /// The next move of a search for the way in. The helper keeps `search` between requests, and
    /// knows the answers by these numbers.
    Explore {
        search: Option<Explorer<usize>>,
        restarts: usize,
        text: String,
        answers: Vec<usize>,
    },
    Read {
        name: String,
    },
    /// With no text, removes the file.
    Write {
        name: String,
        text: Option<String>,
    },
    List,
    /// Asks for a shared game's outcome. If there is none yet, the helper plays it and says `Shared`.
    /// `known` is the number of the last game that the helper had for this key.
    Share {
        key: String,
        known: Option<u64>,
    },
    Shared {
        outcome: String,
    },
    /// `screen` is the part of the transcript that a failure is about.
    Done {
        reason: Option<Box<Reason>>,
        screen: Option<Vec<Event>>,
        credit: f64,
        notes: Vec<String>,
        is_left_out: bool,
    },
}

#[derive(Serialize)]
pub struct TurnReport {
    pub text: String,
    /// The terminal's rows, without the spaces at their ends.
    pub screen: Vec<String>,
    pub waiting: bool,
    pub exit_code: Option<i32>,
    /// Seconds since the program's start.
    pub elapsed: f64,
    /// Once all calls have returned.
    pub outcomes: Option<Vec<CallReport>>,
    pub failure: Option<Box<Reason>>,
    /// That of the entry file.
    pub language: Option<String>,
}

/// Source with gaps: an argument goes between each two of its `parts`.
#[derive(Debug, Deserialize)]
pub struct CallRequest {
    parts: Vec<String>,
    args: Vec<Value>,
    times: usize,
}

impl CallRequest {
    pub fn calls(&self, language: Language) -> Option<Vec<Call>> {
        let (first, rest) = self.parts.split_first()?;
        let (mut source, mut shown) = (first.clone(), first.clone());
        for (argument, part) in self.args.iter().zip(rest) {
            let argument = crate::value::Value::decode(argument)?;
            source += &(argument.argument(language) + part);
            shown += &(argument.source(language) + part);
        }
        Some(vec![Call::Written { source, shown }; self.times])
    }
}

#[derive(Serialize)]
pub struct CallReport {
    pub value: Value,
    pub failure: Option<Box<Reason>>,
}
