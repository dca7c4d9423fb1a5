//! Plays a probe, and says where two programs went different ways on it.

use std::sync::LazyLock;
use std::time::Duration;

use gradeline_console::language::{self, Cause};
use gradeline_console::process::Status;
use gradeline_console::sandbox::files;
use gradeline_console::session::{Input, Phase, Turn};
use regex::Regex;

use super::probe::Probe;
use crate::assignment::Test;
use crate::dialogue::Order;
use crate::mutants::{Marks, read_marks};
use crate::prepare::PreparedSubmission;
use crate::reason;

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_SHOWN_CHARACTERS: usize = 200;

pub(super) static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\B-)?[0-9]+(?:\.[0-9]+)?").expect("a valid pattern"));

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Ending {
    Waiting,
    /// The program ended, or the call returned.
    Finished,
    /// The call raised an exception of this class.
    Raised(String),
    /// It crashed or went over a limit.
    Failed,
}

#[derive(Debug, Clone)]
pub(super) struct Behaviour {
    /// What it printed before each input that it took, and after the last.
    pub screens: Vec<String>,
    pub ending: Ending,
    /// How it ended, and then the lines of the files that it made.
    afterwards: Vec<String>,
    pub marks: Marks,
}

impl Behaviour {
    /// `None` if the program could not be started.
    pub(super) fn of(
        program: &PreparedSubmission,
        test: &Test,
        probe: &Probe,
        cpu: Duration,
    ) -> Option<Self> {
        let test_dir = program.test_dir(test).ok()?;
        let before = files::list(test_dir.folder());
        let (mut session, mut turn) = program.start(&test_dir, probe.start(cpu)).ok()?;
        let mut screens = vec![std::mem::take(&mut turn.text)];
        for input in &probe.inputs {
            if !turn.is_waiting() {
                break;
            }
            turn = session.step(Input::clone(input)).ok()?;
            screens.push(std::mem::take(&mut turn.text));
        }
        let marks = read_marks(session.temporary());
        drop(session);
        let (ending, last) = ending(&turn);
        let mut afterwards = vec![last];
        let is_made = |name: &String| !before.contains(name) && !name.ends_with(".pyc");
        for name in files::list(test_dir.folder()).into_iter().filter(is_made) {
            let bytes =
                files::read(test_dir.folder(), name.as_ref(), MAX_FILE_BYTES).unwrap_or_default();
            afterwards.extend(
                String::from_utf8_lossy(&bytes)
                    .lines()
                    .map(|line| format!("writes to {name}: {line}")),
            );
        }
        Some(Self { screens, ending, afterwards, marks })
    }

    /// The first line of each that differs by more than the test's `tolerance` and `order` allow.
    pub(super) fn difference(&self, other: &Self, test: &Test) -> Option<(String, String)> {
        let (ours, theirs) = (self.lines(test.order), other.lines(test.order));
        let is_alike = |index: &usize| match (ours.get(*index), theirs.get(*index)) {
            (Some(one), Some(other)) => {
                one == other || test.tolerance.is_some_and(|it| is_near(one, other, it))
            }
            _ => false,
        };
        let index = (0..ours.len().max(theirs.len())).find(|index| !is_alike(index))?;
        let shown = |lines: &[String]| {
            lines
                .get(index)
                .map_or("does no more", String::as_str)
                .chars()
                .take(MAX_SHOWN_CHARACTERS)
                .collect()
        };
        Some((shown(&ours), shown(&theirs)))
    }

    /// Each says what the program does, such as `prints Total: 4`.
    fn lines(&self, order: Order) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, screen) in self.screens.iter().enumerate() {
            lines.extend((index > 0).then(|| "waits for input".to_owned()));
            let first = lines.len();
            let printed = screen.lines().map(str::trim_end).filter(|line| !line.is_empty());
            // A trace would show the changed line, and not a changed behaviour.
            if self.ending != Ending::Failed || index + 1 < self.screens.len() {
                lines.extend(printed.map(|line| format!("prints {line}")));
            }
            if order == Order::Any {
                lines[first..].sort();
            }
        }
        [lines, self.afterwards.clone()].concat()
    }
}

fn ending(turn: &Turn) -> (Ending, String) {
    if let Some(reason) = reason::program_failure(turn) {
        return (Ending::Failed, format!("fails: {}", reason.message));
    }
    match (turn.returned(), &turn.phase) {
        (Some(returned), _) => {
            match returned.trace.as_ref().map(|it| language::crash(it, Status::Code(1))) {
                None => (Ending::Finished, format!("returns {}", returned.shown)),
                Some(crash) => match crash.map(|it| it.cause) {
                    Some(Cause::Exception { class, .. }) => {
                        (Ending::Raised(class.clone()), format!("raises {class}"))
                    }
                    _ => (Ending::Failed, "crashes".to_owned()),
                },
            }
        }
        (None, Phase::Waiting) => (Ending::Waiting, "waits for input".to_owned()),
        (None, _) => {
            (Ending::Finished, format!("ends with exit code {}", turn.exit_code().unwrap_or(0)))
        }
    }
}

fn is_near(one: &str, other: &str, tolerance: f64) -> bool {
    let numbers = |text| NUMBER.find_iter(text).filter_map(|it| it.as_str().parse::<f64>().ok());
    NUMBER.split(one).eq(NUMBER.split(other))
        && numbers(one).zip(numbers(other)).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + 1e-9))
}
