//! One run of a program, a step at a time. The library, dialogues, players, `record` and `replay`
//! all drive a [`Session`], so they all see the same turns and leave the same trace.

pub mod call;
mod threads;
mod trace;
mod turn;

use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use call::{Call, Caller};
use threads::FailedThreads;
pub use trace::{Event, Trace};
pub use turn::{Phase, Turn};

use crate::console::{Console, Host, Output, Pace, Start, State, Stdin};
use crate::language::{self, Crash};
use crate::process::{LaunchError, Status};
use crate::sandbox::{FOLDER, TestDir, files};

const MAX_SCRIPT_BYTES: u64 = 1 << 20;

/// What to do with a program next.
#[derive(Debug, Clone)]
pub enum Input {
    /// Nothing: the program runs until it waits for input or ends. Every session starts so.
    Run,
    /// Lets `think` pass, and then types, unless the program has stopped waiting by then.
    Type { keys: Keys, think: Duration },
    /// Lets time pass.
    Wait(Duration),
    /// Gives a waiting program time to say more, in which its read does not time out.
    Settle(Duration),
    /// Runs calls in a program that a language's harness has loaded.
    Call(Vec<Call>),
}

/// What a person types at one prompt.
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keys {
    /// This text, then Enter.
    Line(String),
    /// These keys, with no Enter after them.
    #[serde(rename = "keys")]
    Press(String),
    /// Ctrl-C.
    Interrupt,
    /// Ctrl-D, for this read and every later one.
    EndOfInput,
}

impl Input {
    /// A line that is typed with no time passing first.
    pub fn line_at_once(line: impl Into<String>) -> Self {
        Self::Type { keys: Keys::Line(line.into()), think: Duration::ZERO }
    }
}

/// Hears of each step of a session once it is over.
pub trait Observer: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// `temporary` is the program's temporary folder.
    fn stepped(&self, input: Input, temporary: &Path);
}

/// One run of a program. Dropping it kills the program.
pub struct Session {
    console: Console,
    caller: Caller,
    /// The command that started it.
    words: Vec<String>,
    /// Where it runs, if not in its test's folder.
    folder: Option<PathBuf>,
    was_interrupted: bool,
    divided_by_no_time: bool,
    failed_threads: FailedThreads,
    trace: Trace,
    observer: Option<Box<dyn Observer>>,
}

impl Session {
    pub fn start(host: &Host, test_dir: &TestDir, start: &Start) -> Result<Self, LaunchError> {
        let mut trace = Trace::default();
        if let Stdin::Piped(bytes) = &start.stdin {
            for line in String::from_utf8_lossy(bytes).lines() {
                trace.push(Event::Typed(Keys::Line(line.to_owned())));
            }
        }
        tracing::debug!(command = ?start.words, "starting");
        Ok(Self {
            console: host.start(test_dir, start)?,
            caller: Caller::default(),
            words: start.words.clone(),
            folder: start.folder.clone(),
            was_interrupted: false,
            divided_by_no_time: false,
            failed_threads: FailedThreads::default(),
            trace,
            observer: None,
        })
    }

    /// Gives the program `input`, and returns what it printed until it next waited or ended.
    pub fn step(&mut self, input: Input) -> io::Result<Turn> {
        // Taken out, so that it does not hear of the steps within this one.
        let Some(observer) = self.observer.take() else { return self.perform(input) };
        let turn = self.perform(input.clone());
        observer.stepped(input, self.temporary());
        self.observer = Some(observer);
        turn
    }

    pub fn observe(&mut self, observer: Box<dyn Observer>) {
        self.observer = Some(observer);
    }

    /// The program's temporary folder. Reach into it through `sandbox::files` only.
    pub fn temporary(&self) -> &Path {
        self.console.run_dir().temporary()
    }

    fn perform(&mut self, input: Input) -> io::Result<Turn> {
        let output = match input {
            Input::Run => self.console.run_turn(),
            Input::Wait(time) => self.console.pass(time),
            Input::Settle(time) => self.console.settle(time),
            Input::Type { keys, think } => return self.think_and_type(keys, think),
            Input::Call(calls) => {
                let output = self.caller.call(&mut self.console, &calls);
                self.trace.push(Event::Called(calls));
                output
            }
        };
        Ok(self.turn_of(output?))
    }

    pub fn trace(&self) -> &Trace {
        &self.trace
    }

    /// The terminal's rows as they stand now. A program on pipes has none.
    pub fn screen(&mut self) -> Vec<String> {
        self.console.screen()
    }

    /// The bytes printed since the last call, if it was started with `is_verbatim`.
    pub fn take_verbatim(&mut self) -> Vec<u8> {
        self.console.take_verbatim()
    }

    /// The time that has passed for the program.
    pub fn elapsed(&self) -> Duration {
        self.console.now()
    }

    /// Whether time was to pass for a program that can't be given the virtual clock.
    pub fn ignores_clock(&self) -> bool {
        self.console.ignores_clock()
    }

    /// Whether it has set a timer of a kind that stays on the real clock.
    pub fn has_real_timer(&self) -> bool {
        self.console.has_real_timer()
    }

    /// Whether the run might have gone otherwise on a host with the virtual clock and exact turns.
    pub fn depends_on_real_time(&self) -> bool {
        self.console.depends_on_real_time()
    }

    /// Call this after a failure, as the last step. Where only silence ends a turn, it finds out
    /// whether the program was asleep, so that the failure need not be doubted if it was not.
    pub fn confirm_waiting(&mut self) -> io::Result<()> {
        self.console.confirm_waiting()
    }

    /// Whether it crashed on a division by zero, after timing a computation by a clock that stood
    /// almost still. On a real clock it may not have.
    pub fn divided_by_no_time(&self) -> bool {
        self.divided_by_no_time
    }

    /// Whether it seems to have timed its own computing, on a clock that leaves that out.
    pub fn has_timed_work(&self) -> bool {
        self.console.has_timed_work()
    }

    /// Whether a timer fired early, because a busy thread was about to use up the CPU limit.
    pub fn has_hurried_a_timer(&self) -> bool {
        self.console.has_hurried_a_timer()
    }

    /// The paces at which this run would have gone otherwise.
    pub fn other_paces(&self) -> &[Pace] {
        self.console.other_paces()
    }

    /// The threads that have failed so far were meant to, so they need not be joined.
    pub fn forget_failed_threads(&mut self) {
        self.failed_threads = FailedThreads::default();
    }

    /// Whether a call has yet to return.
    pub fn is_calling(&self) -> bool {
        self.caller.is_calling()
    }

    /// The crash that `output` reports, as this program's interpreter would have printed it.
    pub fn crash(&self, output: &str, status: Status) -> Option<Crash> {
        let toolchain = self.console.run_dir().test_dir().sandbox().toolchain();
        let version = |language| language::version::of(language, &self.words, toolchain);
        Some(language::crash(output, status)?.with_version(version))
    }

    /// A file in the test's folder, by the name that the program has for it.
    fn read(&self, name: &str) -> Option<Vec<u8>> {
        let test_dir = self.console.run_dir().test_dir();
        let top = test_dir.folder_inside();
        let path: PathBuf = self.folder.as_ref().unwrap_or(&top).join(name).components().collect();
        let inner = path.strip_prefix(&top).or(path.strip_prefix(FOLDER)).ok()?;
        files::read(test_dir.folder(), inner, MAX_SCRIPT_BYTES).ok()
    }

    fn think_and_type(&mut self, keys: Keys, think: Duration) -> io::Result<Turn> {
        let meanwhile = self.step(Input::Wait(think))?;
        if !meanwhile.is_waiting() {
            return Ok(meanwhile);
        }
        match &keys {
            Keys::Line(line) => self.console.type_line(line),
            Keys::Press(keys) => self.console.press(keys),
            Keys::Interrupt => {
                self.was_interrupted = true;
                self.console.interrupt()?;
            }
            Keys::EndOfInput => self.console.end_input(),
        }
        tracing::debug!(?keys, "typed");
        self.trace.push(Event::Typed(keys));
        let after = self.step(Input::Run)?;
        Ok(Turn {
            typed_at: Some(meanwhile.text.len()),
            text: meanwhile.text + &after.text,
            ..after
        })
    }

    fn turn_of(&mut self, Output { text, state }: Output) -> Turn {
        let errors = self.console.take_errors();
        self.trace.push(Event::Printed(format!("{text}{errors}")));
        let phase = match state {
            State::Stopped(why) => Phase::Stopped(why, *self.console.limits()),
            State::Waiting => match self.caller.results(&self.console) {
                Some(mut results) => {
                    for result in &mut results {
                        let trace = result.trace.as_ref();
                        result.crash = trace.and_then(|it| self.crash(it, Status::Code(1)));
                    }
                    Phase::Returned(results)
                }
                None => language::debugger(&text).map_or(Phase::Waiting, Phase::AtDebugger),
            },
            // Dying of Ctrl-C is what that key is for.
            State::Ended(status @ Status::Signal(libc::SIGINT)) if self.was_interrupted => {
                Phase::Exited(status)
            }
            State::Ended(status) => {
                let output = if errors.is_empty() { &text } else { &errors };
                let crash = language::command_not_found(output, status, &self.words)
                    .or_else(|| self.crash(output, status))
                    .or_else(|| {
                        language::script_crash(output, status, &self.words, |it| self.read(it))
                    });
                self.divided_by_no_time = self.console.clock_stood_still()
                    && crash.as_ref().is_some_and(|crash| crash.cause.is_division_by_zero());
                crash.map_or(Phase::Exited(status), |it| Phase::Crashed(status, Box::new(it)))
            }
        };
        if matches!(phase, Phase::Returned(_) | Phase::AtDebugger(_)) {
            self.console.take_as_waiting();
        }
        [&text, &errors].into_iter().for_each(|output| self.failed_threads.note(output));
        let unjoined = self.failed_threads.unjoined(&self.console).map(Box::new);
        Turn { text, errors, phase, typed_at: None, unjoined }
    }
}
