//! The one event loop over a process tree, its sandbox, its terminal and its clock. It yields
//! turns: what a program printed before it waited for input or ended.

mod decision;
mod host;
mod look;
mod real_time;
mod start;
mod stop;
mod time;
mod warm;
mod watch;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use decision::Goal;
pub use decision::Pace;
pub use host::{Host, HostError, HostOptions};
pub use start::{Start, Stdin};
pub use stop::Stop;

use crate::clock::Clock;
use crate::language;
use crate::limits::Limits;
use crate::process::{Status, Tree};
use crate::sandbox::{self, Meter, RunDir};
use crate::terminal::{Echo, Feed, Stream, Terminal};

/// How much virtual time a waiting program gets to finish printing.
pub(crate) const SETTLE: Duration = Duration::from_secs(3);
/// How much virtual time passes before each input, by default.
pub const THINK: Duration = Duration::from_millis(1);

/// What a program printed, and why it stopped there.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Output {
    pub text: String,
    pub state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    Waiting,
    Ended(Status),
    /// We killed it.
    Stopped(Stop),
}

/// One run of a program. Dropping it kills the program.
pub struct Console {
    // First, so that the program is dead before its folders go.
    tree: Tree,
    /// `None` on pipes.
    terminal: Option<Terminal>,
    feed: Feed,
    /// The terminal; or standard output, then standard error.
    streams: Vec<Stream>,
    /// `None` where time is real.
    clock: Option<Clock>,
    meter: Meter,
    limits: Limits,
    has_exact_turns: bool,
    settle: Duration,
    state: Option<State>,
    /// Bytes that it may still print.
    allowance: i64,
    /// Real time spent waiting for it, for whatever reason.
    waited: Duration,
    input_has_ended: bool,
    time: time::ClockState,
    real_time: real_time::RealTime,
    run_dir: RunDir,
}

impl Console {
    /// Runs the program until it waits for input or ends.
    pub fn run_turn(&mut self) -> io::Result<Output> {
        self.run(Goal::Turn)
    }

    /// Lets `time` pass, and gives what the program printed meanwhile.
    pub fn pass(&mut self, time: Duration) -> io::Result<Output> {
        self.real_time.has_mattered |= self.clock.is_none() && time >= time::NOTICEABLE;
        let goal = self.goal_after(time);
        self.run(goal)
    }

    /// Gives a waiting program `time` to say more, in which its read does not time out.
    pub fn settle(&mut self, time: Duration) -> io::Result<Output> {
        match self.clock {
            Some(_) => self.run(Goal::Settle(time)),
            None => {
                let goal = self.goal_after(time.min(self.settle));
                self.run(goal)
            }
        }
    }

    pub fn type_line(&mut self, line: &str) {
        let Some(terminal) = &self.terminal else { return };
        let echo = if terminal.echoes() { Echo::Line } else { Echo::UnechoedLine(line.to_owned()) };
        self.send(&terminal.line_bytes(line), Some(echo));
    }

    /// Presses keys, with no Enter after them.
    pub fn press(&mut self, keys: &str) {
        let Some(terminal) = &self.terminal else { return };
        self.send(keys.as_bytes(), terminal.echoes().then(|| Echo::Keys(keys.to_owned())));
    }

    pub fn interrupt(&mut self) -> io::Result<()> {
        let Some(terminal) = &self.terminal else { return Ok(()) };
        terminal.interrupt().map(|bytes| self.send(&bytes, None))
    }

    /// From now on, every read gets end of input.
    pub fn end_input(&mut self) {
        self.input_has_ended = true;
        self.time.only_reads = false;
        self.real_time.is_turn_guessed = false;
    }

    /// What a program on pipes wrote to standard error, since the last call.
    pub fn take_errors(&mut self) -> String {
        let raw = self.streams.get_mut(1).map(|stream| stream.screen.take()).unwrap_or_default();
        self.cleaned(raw)
    }

    /// The bytes printed since the last call, if it was started with `is_verbatim`.
    pub(crate) fn take_verbatim(&mut self) -> Vec<u8> {
        self.streams[0].verbatim.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Files of our own in the program's folders, each with the most bytes that it may hold.
    pub(crate) fn leave_out_of_disk_use(&mut self, files: [(PathBuf, u64); 2]) {
        self.meter.excuse(files);
    }

    /// The terminal's rows as they stand now. A program on pipes has none.
    pub fn screen(&mut self) -> Vec<String> {
        if self.terminal.is_some() {
            self.streams[0].screen.rows(language::without_noise)
        } else {
            Vec::new()
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn run_dir(&self) -> &RunDir {
        &self.run_dir
    }

    fn send(&mut self, bytes: &[u8], echo: Option<Echo>) {
        // An echo is not the program's output.
        self.allowance = self.allowance.saturating_add(bytes.len() as i64);
        self.feed.push(bytes);
        self.time.only_reads = false;
        self.real_time.is_turn_guessed = false;
        if let Some(echo) = echo {
            self.streams[0].screen.expect(echo);
        }
    }

    fn run(&mut self, goal: Goal) -> io::Result<Output> {
        let was_guessed = self.real_time.is_turn_guessed;
        let state = match self.state {
            Some(ended @ (State::Ended(_) | State::Stopped(_))) => ended,
            _ => self.watch(goal)?,
        };
        self.state = Some(state);
        let raw = self.streams[0].screen.take();
        self.real_time.has_mattered |= was_guessed && (state != State::Waiting || !raw.is_empty());
        Ok(Output { text: self.cleaned(raw), state })
    }

    /// Makes the paths in `text` the same on every machine and at every level.
    pub(crate) fn scrubbed(&self, mut text: String) -> String {
        let test_dir = self.run_dir.test_dir();
        for (path, name) in [
            (test_dir.folder_inside(), sandbox::FOLDER),
            (self.run_dir.temporary_inside(), "/tmp"),
            (test_dir.sandbox().support_inside(), sandbox::SUPPORT),
        ] {
            if let Some(path) = path.to_str().filter(|path| *path != name && text.contains(path)) {
                text = text.replace(path, name);
            }
        }
        text
    }

    fn cleaned(&self, raw: String) -> String {
        self.scrubbed(language::without_noise(raw))
    }
}
