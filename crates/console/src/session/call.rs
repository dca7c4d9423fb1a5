//! Calls functions of a program that a language's harness has loaded.
//!
//! The harness waits for an empty line on the terminal, runs the calls listed in a file of its
//! temporary folder, and writes their outcomes to another. Then it prints a NUL. So a function has
//! the terminal to itself.
//!
//! In the list, a NUL parts the calls, and a letter before each says what to do with it: `r` run,
//! `p` run with piped input, `c` only compile. The outcomes are JSON, with the fields of
//! [`Returned`]. There a value is `null`, a boolean, a string, a whole number below 2^53, or an
//! array that starts with its kind:
//!
//! | Kind | Then |
//! |---|---|
//! | `int`, `bytes` | Hexadecimal digits |
//! | `float` | Its shortest exact text |
//! | `symbol`, `char` | Its text |
//! | `list`, `tuple`, `set` | The items |
//! | `dict` | Keys and values in turn |
//! | `object` | Its class; its text; its number in the harness's table; whether the program defines the class; a plain value that it equals, or `null`; a `dict` of its fields |

use std::io;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::console::{Console, Output};
use crate::sandbox::files;

const CALLS: &str = ".gradeline-calls";
const OUTCOMES: &str = ".gradeline-outcomes";
const STDIN: &str = ".gradeline-stdin";
const MAX_BYTES: u64 = 64 << 20;

/// Statements in the program's language. The last expression is the value.
#[derive(Debug, Clone)]
pub enum Call {
    /// Such as `area(2, 3)`.
    Source(String),
    /// Source that we wrote, with what a transcript shows in its place.
    Written { source: String, shown: String },
    /// It reads `stdin` and not the terminal, and its standard error is dropped.
    Piped { source: String, stdin: String },
    /// Only compiled, for later. Java compiles a hundred calls at once as fast as one.
    Compile(String),
}

impl Call {
    /// What a transcript shows of it, if anything.
    pub fn shown(&self) -> Option<&str> {
        match self {
            Self::Source(shown) | Self::Written { shown, .. } => Some(shown),
            Self::Piped { source, .. } => Some(source),
            Self::Compile(_) => None,
        }
    }

    fn listed(&self) -> String {
        let (letter, source) = match self {
            Self::Source(source) | Self::Written { source, .. } => ('r', source),
            Self::Piped { source, .. } => ('p', source),
            Self::Compile(source) => ('c', source),
        };
        format!("{letter}{}", source.replace('\0', "\\000"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Returned {
    /// In the notation above.
    pub value: Value,
    /// As the language shows the value, or the exception.
    pub shown: String,
    /// What the interpreter would have printed, if the call raised an exception.
    pub trace: Option<String>,
    /// The exception's class, then the classes that it inherits from.
    pub classes: Vec<String>,
    /// What the session reads from `trace`.
    #[serde(skip)]
    pub crash: Option<crate::language::Crash>,
    /// The function's name, if there is none such.
    pub missing: Option<String>,
    /// What the compiler says of a call that does not fit the program's declarations.
    pub misfit: Option<String>,
    /// Why no program could have answered this call.
    pub mistake: Option<String>,
}

impl Returned {
    pub fn has_value(&self) -> bool {
        self.problem().is_none()
    }

    /// Why it has no value, in the language's own words.
    pub fn problem(&self) -> Option<&str> {
        [&self.trace, &self.misfit, &self.mistake].into_iter().find_map(Option::as_deref)
    }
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
        for call in calls {
            if let Call::Piped { stdin, .. } = call {
                console.run_dir().write_temporary(Path::new(STDIN), stdin.as_bytes())?;
            }
        }
        let list: Vec<String> = calls.iter().map(Call::listed).collect();
        console.run_dir().write_temporary(Path::new(CALLS), list.join("\0").as_bytes())?;
        self.is_calling = true;
        console.await_file(console.run_dir().temporary().join(OUTCOMES));
        console.type_line("");
        console.run_turn()
    }

    /// One for each call, once all have returned.
    pub(super) fn results(&mut self, console: &Console) -> Option<Vec<Returned>> {
        if !self.is_calling {
            return None;
        }
        let read = files::read(console.run_dir().temporary(), Path::new(OUTCOMES), MAX_BYTES);
        let outcomes = match read {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return None,
            Err(error) => {
                let mistake = Some(format!("its value can't be read: {error}"));
                vec![Returned { mistake, ..Returned::default() }]
            }
            Ok(bytes) => {
                serde_json::from_str(&console.scrubbed(String::from_utf8(bytes).ok()?)).ok()?
            }
        };
        self.is_calling = false;
        Some(outcomes)
    }
}
