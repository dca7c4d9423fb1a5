//! Why a program crashed, as read from what its runtime printed.

use regex::Captures;

use super::Language;
use super::version::Version;
use crate::sandbox::FOLDER;

const MAX_ERROR_CHARACTERS: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Crash {
    pub cause: Cause,
    /// The end of the runtime's report.
    pub report: Option<String>,
    pub place: Option<Place>,
    /// What would explain it, if the interpreter is older than that.
    pub(crate) newer: Option<Feature>,
}

/// A part of a language, and the version that brought it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Feature {
    pub language: Language,
    pub name: &'static str,
    pub since: Version,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cause {
    /// Nothing caught it. `shown` is such as `ValueError: invalid literal`.
    Exception {
        class: String,
        shown: String,
    },
    /// Something that is no exception was thrown, and nothing caught it.
    Thrown,
    /// Rust's, with its message.
    Panic(String),
    /// The same in a thread, of which we can't tell whether the program joined it.
    MaybeJoined(String),
    Signal(i32),
    OutOfMemory,
    /// With the runtime's words.
    Syntax(String),
    /// A library that is not installed. `kind` is the language's word for one, such as `gem`.
    MissingLibrary {
        kind: &'static str,
        name: String,
    },
    /// A file of the program's own that it loads.
    MissingFile(String),
    MissingMainClass(String),
    /// A shell did not find a program that the command names.
    MissingCommand(String),
    /// The program uses a `feature` that `needs` a later version, such as `Python 3.12`.
    TooOld {
        feature: &'static str,
        needs: String,
    },
    /// It tried to open a window.
    NoDisplay,
    /// It tried to open a terminal of its own.
    NoTerminal,
    /// A sanitizer or valgrind `found` a fault, such as `heap-buffer-overflow`.
    Sanitizer {
        tool: &'static str,
        found: String,
    },
    /// Such a tool can't work on this machine.
    SanitizerFailed,
}

/// A line of the student's code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// Relative to the submission.
    pub file: String,
    pub line: Option<u32>,
}

/// A program has stopped at a debugger's prompt.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Debugger {
    /// What starts that debugger, such as `breakpoint()`.
    pub call: &'static str,
    pub place: Option<Place>,
}

impl Crash {
    /// `frame` has the groups `file` and `line`.
    pub(super) fn new(cause: Cause, report: &str, frame: Option<Captures>) -> Self {
        Self { report: Some(report.to_owned()), place: frame.map(Place::of), ..Self::of(cause) }
    }

    pub(super) fn of(cause: Cause) -> Self {
        Self { cause, report: None, place: None, newer: None }
    }

    /// Blames the interpreter, if it is older than a feature that the program seems to use.
    pub(crate) fn with_version(mut self, of: impl Fn(Language) -> Option<Version>) -> Self {
        if let Some(Feature { language, name, since }) = self.newer
            && of(language).is_some_and(|version| version < since)
        {
            let needs = format!("{language:?} {}.{}", since.0, since.1);
            self.cause = Cause::TooOld { feature: name, needs };
        }
        self
    }
}

impl Cause {
    pub(crate) fn is_division_by_zero(&self) -> bool {
        match self {
            Self::Exception { class, .. } => {
                matches!(class.as_str(), "ZeroDivisionError" | "FloatDomainError")
            }
            Self::Panic(message) => message.contains("divide by zero"),
            Self::Sanitizer { found, .. } => found.contains("FPE") || found == "division by zero",
            Self::Signal(signal) => *signal == libc::SIGFPE,
            _ => false,
        }
    }

    /// From the line that names an exception, such as `ValueError: invalid literal`.
    pub(super) fn exception(line: &str) -> Self {
        let shown = shortened(line);
        let class = shown.split_once(": ").map_or(shown.as_str(), |(class, _)| class);
        Self::Exception { class: class.trim_end_matches(':').to_owned(), shown }
    }
}

impl Place {
    /// From the groups `file` and `line`.
    pub(super) fn of(frame: Captures) -> Self {
        let file = frame["file"].trim_start_matches(FOLDER).trim_start_matches('/');
        Self { file: file.trim_start_matches("./").to_owned(), line: frame["line"].parse().ok() }
    }
}

pub(super) fn shortened(error: &str) -> String {
    error.trim().chars().take(MAX_ERROR_CHARACTERS).collect()
}
