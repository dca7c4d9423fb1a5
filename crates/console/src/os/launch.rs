//! What to start, what it waits for, and how it ended.

use std::ffi::OsString;
use std::io;
use std::os::fd::{BorrowedFd, RawFd};
use std::path::Path;
use std::time::Duration;

/// What to start. Paths are as the program sees them.
#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub program: &'a Path,
    /// With the program's name first.
    pub words: &'a [OsString],
    pub environment: &'a [(OsString, OsString)],
    pub folder: &'a Path,
    pub stdio: [BorrowedFd<'a>; 3],
    /// Standard input is a terminal, which becomes the controlling one.
    pub on_terminal: bool,
    /// Turns address randomisation off and asks for this process id, where the host allows.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux can"))]
    pub replayable_as: Option<u32>,
    /// Stays open until the whole tree is dead.
    pub held_open: Option<RawFd>,
    /// Its sandbox is built from nothing, with no part that was made for an earlier start.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has such parts"))]
    pub is_cold: bool,
}

#[cfg(target_os = "linux")]
impl Launch<'_> {
    /// The process id before the one that the program should get, as text.
    pub(super) fn last_pid(&self) -> Option<String> {
        self.replayable_as.map(|pid| (pid - 1).to_string())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    /// Everything was ready, but the program can't be run.
    #[error("{0}")]
    Program(io::Error),
    #[error("can't {0}: {1}")]
    Setup(String, io::Error),
}

impl LaunchError {
    /// `step` completes "can't ...".
    pub(crate) fn during(step: &'static str) -> impl Fn(io::Error) -> Self {
        move |error| Self::Setup(step.to_owned(), error)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Code(i32),
    Signal(i32),
}

impl Status {
    pub(super) fn of_wait(status: i32) -> Self {
        match libc::WIFSIGNALED(status) {
            true => Self::Signal(libc::WTERMSIG(status)),
            false => Self::Code(libc::WEXITSTATUS(status)),
        }
    }
}

/// How a tree ended.
#[derive(Debug, Clone, Copy)]
pub struct Exit {
    pub status: Status,
    pub cpu: Duration,
    /// The most bytes that one process held; 0 when that is unknown.
    pub peak_memory: u64,
}

/// What a thread that is not running waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blocked {
    /// Reading the terminal. Any time-out is the read's own.
    Terminal,
    /// In an event loop, whose time-out is its next timer.
    EventLoop {
        with_terminal: bool,
    },
    Elsewhere,
    /// We may not look.
    Unknown,
}

impl Blocked {
    pub(crate) fn reads_terminal(self) -> bool {
        matches!(self, Self::Terminal | Self::EventLoop { with_terminal: true })
    }
}
