//! What the grader and a worker say to each other, as lines of JSON.
//!
//! The grader sends a [`Setup`], and gets a [`Loaded`]. Then, for each check, it sends an empty
//! line and a [`Task`], and answers [`Request`]s until one says that the check's process has ended.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gradeline_console::session::Keys;
use gradeline_results::Reason;
use serde::{Deserialize, Serialize};

use super::config::Config;

#[derive(Serialize)]
pub(super) struct Setup<'a> {
    /// Each with its real path. Its copy has that path under `checks` in the temporary folder.
    pub folders: Vec<(&'a Path, &'a Path, &'a Config)>,
    /// Whether the checks are to be described.
    pub is_listing: bool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub(super) enum Loaded {
    Ready,
    Listed(Listing),
    /// The checks import a folder that the worker was not given.
    Lacking {
        path: PathBuf,
    },
    Refused {
        message: String,
    },
}

#[derive(Debug, Deserialize)]
pub(super) struct Listing {
    pub checks: Vec<Listed>,
    pub programs: BTreeSet<String>,
    pub expected: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Listed {
    pub name: String,
    pub description: String,
    pub dependency: Option<String>,
    /// Seconds for its own code.
    pub timeout: u32,
    /// Seconds of processor time for each program that it starts.
    pub program_timeout: u32,
}

#[derive(Serialize)]
pub(super) struct Task<'a> {
    pub check: &'a str,
    /// The working folder, within the test's.
    pub folder: &'a Path,
    pub seed: u64,
    /// What its dependency returned.
    pub state: Option<&'a str>,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub(super) enum Request {
    /// Programs are numbered from 0, in the order of these requests.
    Start(Launch),
    Type {
        program: usize,
        keys: Keys,
    },
    Wait {
        program: usize,
        seconds: f64,
    },
    Kill {
        program: usize,
    },
    /// Code of the student's is about to run in the worker, which is then not used again.
    Spoil,
    Done(Done),
    Ended,
}

#[derive(Debug, Deserialize)]
pub(super) struct Launch {
    pub words: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// Within the test's folder.
    pub folder: String,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    Program,
    Compiler,
    Valgrind,
}

#[derive(Debug, Default, Deserialize)]
pub(super) struct Done {
    pub reason: Option<Box<Reason>>,
    /// What the check returned, pickled.
    pub state: Option<String>,
    pub log: Vec<Entry>,
    /// For the instructor.
    pub notes: Vec<String>,
}

/// A part of the transcript.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub(super) enum Entry {
    Note(String),
    Program(usize),
}

#[derive(Default, Serialize)]
pub(super) struct TurnReport {
    /// As the terminal gave it, with `\r\n` and colours.
    pub text: String,
    pub waiting: bool,
    pub code: Option<i32>,
    pub signal: Option<i32>,
    /// Seconds since the program's start.
    pub elapsed: f64,
    pub failure: Option<Box<Reason>>,
}
