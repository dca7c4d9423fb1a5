//! The library's API: play a console program from a Rust test.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use crate::clock::Seed;
use crate::console::{Host, HostOptions, Start, THINK};
use crate::language::Language;
use crate::process::Status;
use crate::sandbox::Policy;
use crate::session::call::Call;
use crate::session::{self, Event, Input, Keys, Phase};

/// A console program, and how to run it.
#[derive(Debug, Clone)]
pub struct Program {
    start: Start,
    think: Duration,
}

/// One run of a [`Program`]. Dropping it kills the program and all that it started.
pub struct Session {
    run: session::Session,
    think: Duration,
    turn: Turn,
    folder: PathBuf,
    can_call: bool,
}

/// What a program printed before it waited for input or ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Turn(session::Turn, Vec<String>);

/// The program could not be run, went over a limit, or had ended when there was more to type.
#[derive(Clone, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

impl Program {
    /// A path, or a name on `PATH`. The program gets seed 1 and an empty folder of its own.
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let mut name = PathBuf::from(program.as_ref());
        if name.components().count() > 1 {
            name = std::path::absolute(&name).unwrap_or(name);
        }
        let start = Start { seed: Some(Seed::new(1)), ..Start::new(vec![text(name)]) };
        Self { start, think: THINK }
    }

    /// Adds arguments. A file named by its absolute path becomes readable.
    #[must_use]
    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.start.words.extend(args.into_iter().map(text));
        self
    }

    /// Adds a variable to the program's clean environment.
    #[must_use]
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.start.variables.push((text(name), text(value)));
        self
    }

    /// Runs the program in this folder, which is also its `HOME`, and lets it write there.
    #[must_use]
    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.start.folder = Some(folder.as_ref().to_owned());
        self
    }

    /// Decides the program's random numbers, and the date and time at its start.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.start.seed = Some(Seed::new(seed));
        self
    }

    /// The virtual time that passes before each input; 1 ms by default.
    #[must_use]
    pub fn think(mut self, time: Duration) -> Self {
        self.think = time;
        self
    }

    /// The CPU time that a run may use; 5 s by default. It may take four times that in real time.
    #[must_use]
    pub fn cpu_limit(mut self, time: Duration) -> Self {
        (self.start.limits.cpu, self.start.limits.wall) = (time, time.saturating_mul(4));
        self
    }

    /// Starts the program, and runs it until it first waits for input or ends.
    pub fn start(&self) -> Result<Session, Error> {
        self.launch(None)
    }

    /// With `python3` or `ruby` as the program, loads a file without running its main part, for
    /// [`Session::call`].
    pub fn load(&self, file: impl AsRef<Path>) -> Result<Session, Error> {
        let folder = self.start.folder.clone().unwrap_or_default();
        let file = text(std::path::absolute(folder.join(file)).map_err(Error::from_cause)?);
        let language = Language::of_file(&file)
            .ok_or_else(|| Error(format!("{file} is neither a Python nor a Ruby file")))?;
        self.launch(Some((language, file)))
    }

    fn launch(&self, module: Option<(Language, String)>) -> Result<Session, Error> {
        let mut start = self.start.clone();
        let missing =
            |folder: &Path, error| Error(format!("can't open {}: {error}", folder.display()));
        start.folder =
            start.folder.map(|it| it.canonicalize().map_err(|e| missing(&it, e))).transpose()?;
        let policy = Policy {
            write: start.folder.iter().cloned().collect(),
            commands: start.words.iter().chain(module.as_ref().map(|it| &it.1)).cloned().collect(),
            keep_user: true,
            ..Policy::default()
        };
        // This host makes one start, so there is nothing to keep warm.
        let options = HostOptions { cold: true, ..HostOptions::default() };
        let host = Host::for_own_code(&policy, options).map_err(Error::from_cause)?;
        if let Some(risk) = host.risk() {
            static WARNED: Once = Once::new();
            WARNED.call_once(|| eprintln!("gradeline: warning: {risk}"));
        }
        if let Some((language, file)) = &module {
            start.words.extend(language.harness(&host.sandbox().support_inside(), file));
        }
        let test_dir = host.test_dir().map_err(Error::from_cause)?;
        let run = session::Session::start(&host, &test_dir, &start);
        let mut run = run.map_err(|error| Error(format!("{}: {error}", start.words[0])))?;
        let turn = Turn(run.step(Input::Run).map_err(Error::from_cause)?, run.screen());
        let folder = start.folder.unwrap_or_else(|| test_dir.folder().to_owned());
        let session = Session { run, think: self.think, turn, folder, can_call: module.is_some() };
        session.check_turn()?;
        Ok(session)
    }
}

impl Session {
    /// The latest turn.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    /// Types a line and Enter, and gives the next turn.
    pub fn send(&mut self, line: &str) -> Result<Turn, Error> {
        if line.contains(['\n', '\r']) {
            return Err(Error(format!("send one line at a time, not {line:?}")));
        }
        self.type_keys(Keys::Line(line.to_owned()))
    }

    /// Presses keys with no Enter after them, and gives the next turn.
    pub fn press(&mut self, keys: &str) -> Result<Turn, Error> {
        self.type_keys(Keys::Press(keys.to_owned()))
    }

    /// Presses Ctrl-C, and gives the next turn.
    pub fn interrupt(&mut self) -> Result<Turn, Error> {
        self.type_keys(Keys::Interrupt)
    }

    /// Gives every read from now on end of input, and runs the program to its end.
    pub fn end_input(&mut self) -> Result<Turn, Error> {
        self.type_keys(Keys::EndOfInput)
    }

    /// Lets virtual time pass, and gives what the program printed meanwhile.
    pub fn wait(&mut self, time: Duration) -> Result<Turn, Error> {
        self.step(Input::Wait(time))
    }

    /// After [`Program::load`], evaluates a call such as `area(2, 3)`, until it returns or waits
    /// for input.
    pub fn call(&mut self, source: &str) -> Result<Turn, Error> {
        if !self.can_call || self.run.is_calling() {
            return Err(Error("a call needs a loaded file, and no call under way".to_owned()));
        }
        self.step(Input::Call(vec![Call::Source(source.to_owned())]))
    }

    /// The virtual time since the program's start.
    pub fn elapsed(&self) -> Duration {
        self.run.elapsed()
    }

    /// The program's working folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The screen so far, in the notation of dialogues: each input stands in `<<` and `>>`.
    pub fn transcript(&self) -> String {
        let mut screen = String::new();
        for event in self.run.trace().events() {
            let _ = match event {
                Event::Printed(text) => write!(screen, "{text}"),
                Event::Typed(keys) => writeln!(screen, "<<{}>>", keys.shown()),
                Event::Called(_) => Ok(()),
            };
        }
        screen
    }

    fn type_keys(&mut self, keys: Keys) -> Result<Turn, Error> {
        let turn = self.step(Input::Type { keys, think: self.think })?;
        match turn.0.typed_at {
            Some(_) => Ok(turn),
            None => Err(self.error("The program has ended, so nothing more can be typed.")),
        }
    }

    fn step(&mut self, input: Input) -> Result<Turn, Error> {
        self.turn = Turn(self.run.step(input).map_err(Error::from_cause)?, self.run.screen());
        self.check_turn().map(|()| self.turn.clone())
    }

    /// A limit, or an exception in a call, is an error. A crashed program is a turn like any other.
    fn check_turn(&self) -> Result<(), Error> {
        match (&self.turn.0.phase, self.turn.0.returned()) {
            (Phase::Stopped(why, limits), _) => Err(self.error(&why.describe(limits))),
            (_, Some(returned)) if let Some(why) = returned.problem() => {
                Err(self.error(why.trim_end()))
            }
            _ => Ok(()),
        }
    }

    fn error(&self, what: &str) -> Error {
        let screen = self.transcript();
        let tail = &screen[screen.floor_char_boundary(screen.len().saturating_sub(2000))..];
        Error(format!("{what}\nThe screen ends with:\n{tail}"))
    }
}

impl Turn {
    /// Plain text: no colour, no echo of what was typed, and `\n` at the end of each line.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The terminal at the end of the turn: 24 rows of 80 columns, with what was typed and echoed.
    pub fn screen(&self) -> &[String] {
        &self.1
    }

    /// Whether the program is waiting for input.
    pub fn is_waiting(&self) -> bool {
        matches!(self.0.phase, Phase::Waiting | Phase::AtDebugger(_))
    }

    /// The program's exit code, if it has exited.
    pub fn exit_code(&self) -> Option<i32> {
        if let Some(Status::Code(code)) = self.0.status() { Some(code) } else { None }
    }

    /// The signal that killed the program, if one did.
    pub fn signal(&self) -> Option<i32> {
        if let Some(Status::Signal(signal)) = self.0.status() { Some(signal) } else { None }
    }

    /// What a call returned, as Python's `repr` or Ruby's `inspect` shows it.
    pub fn returned(&self) -> Option<&str> {
        self.0.returned().filter(|it| it.has_value()).map(|returned| returned.shown.as_str())
    }
}

impl Error {
    fn from_cause(cause: impl std::fmt::Display) -> Self {
        Self(cause.to_string())
    }
}

/// As `Display`, so that `unwrap` shows the screen as lines.
impl std::fmt::Debug for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

fn text(word: impl AsRef<OsStr>) -> String {
    word.as_ref().to_string_lossy().into_owned()
}
