//! Calls functions of a program that a language's harness has loaded.
//!
//! The harness waits for an empty line on the terminal, runs the calls listed in a file of its
//! temporary folder, and writes their outcomes to another. So a function has the terminal to itself.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::console::{Console, Output};
use crate::sandbox::files;

const CALLS: &str = ".gradeline-calls";
const OUTCOMES: &str = ".gradeline-outcomes";
const MAX_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Call {
    /// Such as `area(2, 3)`.
    Source(String),
    Function {
        name: String,
        args: Vec<Value>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Returned {
    pub value: Value,
    /// As the language shows it.
    pub shown: String,
    /// What the interpreter would have printed, if the call raised an exception.
    pub trace: Option<String>,
    /// The function's name, if there is none such.
    pub missing: Option<String>,
}

#[derive(Default)]
pub(super) struct Caller {
    is_calling: bool,
}

impl Caller {
    pub(super) fn is_calling(&self) -> bool {
        self.is_calling
    }

    /// Runs the calls in order, until all have returned or one waits for input.
    pub(super) fn call(&mut self, console: &mut Console, calls: &[Call]) -> io::Result<Output> {
        files::remove(console.run_dir().temporary(), Path::new(OUTCOMES))?;
        let ours =
            [CALLS, OUTCOMES].map(|name| (console.run_dir().temporary().join(name), MAX_BYTES));
        console.leave_out_of_disk_use(ours);
        console.run_dir().write_temporary(Path::new(CALLS), &serde_json::to_vec(calls)?)?;
        self.is_calling = true;
        console.type_line("");
        console.run_turn()
    }

    /// One for each call, once all have returned.
    pub(super) fn results(&mut self, console: &Console) -> Option<Vec<Returned>> {
        let read =
            || files::read(console.run_dir().temporary(), Path::new(OUTCOMES), MAX_BYTES).ok();
        let text = String::from_utf8(self.is_calling.then(read)??).ok()?;
        let outcomes = serde_json::from_str(&console.scrubbed(text)).ok()?;
        self.is_calling = false;
        Some(outcomes)
    }
}
