//! Lets a person play a confined program, a line at a time. The program never has their terminal:
//! they see its text after our console has taken the escape codes out.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use gradeline_console::session::{Input, Keys, Session, Turn};
use gradeline_results::Reason;
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::printable;
use rustix::event::{PollFd, PollFlags, Timespec};

use crate::compare::console::play::keys_for;
use crate::reason::our_fault;

const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_LINES: usize = 10_000;
/// How often a program's clock catches up with a person who is thinking.
const TICK: Duration = Duration::from_millis(50);

pub const HOW_TO_PLAY: &str =
    "Ctrl-D stops; a line of just ^C or ^D presses that key for the program";

/// A run. There is one more turn than there are inputs.
pub struct Game {
    pub turns: Vec<Turn>,
    pub inputs: Vec<Keys>,
}

pub struct Keyboard<'a> {
    lines: BufReader<File>,
    is_terminal: bool,
    screen: &'a dyn Fn(&str) -> Result<(), Failure>,
    is_mid_line: bool,
}

/// How much of the program's time passes before each line.
#[derive(Clone, Copy)]
pub enum Pace {
    Think(Duration),
    /// As long as the person takes.
    Real,
}

impl<'a> Keyboard<'a> {
    /// Reads standard input, and shows the game on `screen`.
    pub fn new(screen: &'a dyn Fn(&str) -> Result<(), Failure>) -> Result<Self, Failure> {
        let input = File::from(io::stdin().as_fd().try_clone_to_owned().map_err(unreadable)?);
        let is_terminal = input.is_terminal();
        Ok(Self { lines: BufReader::new(input), is_terminal, screen, is_mid_line: false })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// Plays until the program or the input ends.
    pub fn play(
        &mut self,
        session: &mut Session,
        mut turn: Turn,
        pace: Pace,
    ) -> Result<Game, Failure> {
        let (mut turns, mut inputs) = (Vec::new(), Vec::new());
        self.show(&turn.text)?;
        while turn.is_waiting() {
            let think = match pace {
                Pace::Think(think) => think,
                Pace::Real if self.keep_time(session, &mut turn)? => Duration::ZERO,
                Pace::Real => break,
            };
            let Some(typed) = self.read(inputs.len())? else { break };
            let next = step(session, Input::Type { keys: typed.clone(), think })?;
            self.show(&next.text)?;
            if next.typed_at.is_none() {
                turn.extend(next);
                self.show("(the program ended while the think time passed)\n")?;
                break;
            }
            turns.push(std::mem::replace(&mut turn, next));
            inputs.push(typed);
        }
        if self.is_mid_line {
            self.show("\n")?;
        }
        turns.push(turn);
        Ok(Game { turns, inputs })
    }

    /// Lets real time pass until there is a line to read; `false` if the program ends first.
    fn keep_time(&mut self, session: &mut Session, turn: &mut Turn) -> Result<bool, Failure> {
        let tick = Timespec::try_from(TICK).unwrap_or_default();
        loop {
            let began = Instant::now();
            let mut files = [PollFd::new(self.lines.get_ref(), PollFlags::IN)];
            let is_ready = !self.lines.buffer().is_empty()
                || rustix::event::poll(&mut files, Some(&tick)).is_ok_and(|ready| ready > 0);
            let meanwhile = step(session, Input::Wait(began.elapsed()))?;
            self.show(&meanwhile.text)?;
            turn.extend(meanwhile);
            let is_waiting = turn.is_waiting();
            if is_ready || !is_waiting {
                return Ok(is_waiting);
            }
        }
    }

    /// `None` at the end of input.
    fn read(&mut self, earlier: usize) -> Result<Option<Keys>, Failure> {
        let mut bytes = Vec::new();
        let mut limited = self.lines.by_ref().take(MAX_LINE_BYTES + 1);
        let length = limited.read_until(b'\n', &mut bytes).map_err(unreadable)?;
        if length == 0 {
            return Ok(None);
        }
        if length as u64 > MAX_LINE_BYTES || earlier == MAX_LINES {
            return Err(Failure::Input(format!(
                "the input passes the limit of {MAX_LINES} lines of {} kB",
                MAX_LINE_BYTES >> 10
            )));
        }
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']);
        if self.is_terminal {
            self.is_mid_line = false;
        } else {
            self.show(&format!("{line}\n"))?;
        }
        Ok(Some(keys_for(line)))
    }

    fn show(&mut self, text: &str) -> Result<(), Failure> {
        if text.is_empty() {
            return Ok(());
        }
        self.is_mid_line = !text.ends_with('\n');
        (self.screen)(&ci_log::plain(&printable(text)))
    }
}

fn step(session: &mut Session, input: Input) -> Result<Turn, Failure> {
    session.step(input).map_err(our_fault).map_err(stopped)
}

/// Why a program that a person wants to play can't be run.
#[allow(clippy::boxed_local)] // It is what a `Verdict` holds.
pub fn stopped(reason: Box<Reason>) -> Failure {
    let lines: Vec<_> = [reason.message].into_iter().chain(reason.detail).collect();
    let text = ci_log::plain(&lines.join("\n")).into_owned();
    if reason.kind.is_error() { Failure::Machine(text) } else { Failure::Input(text) }
}

fn unreadable(error: io::Error) -> Failure {
    Failure::Input(format!("can't read standard input: {error}"))
}
