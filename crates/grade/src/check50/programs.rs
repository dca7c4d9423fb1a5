//! The programs that one check has started.

use std::time::Duration;

use gradeline_console::console::Start;
use gradeline_console::limits::Limits;
use gradeline_console::process::Status;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::{Input, Keys, Session, Turn};
use gradeline_results::{Event, ReasonKind};

use super::protocol::{Entry, Launch, Role, TurnReport};
use crate::drivers::TestRun;
use crate::outcome::Outcome;
use crate::reason::{Verdict, because, our_fault, program_failure};
use crate::transcript;

const MAX_STARTS: usize = 5000;
const MAX_RUNNING: usize = 32;
const MAX_TRANSCRIPT_BYTES: usize = 32 << 10;
const LONGEST_WAIT: f64 = 86_400.0;
const VALGRIND_SLOWS_BY: u32 = 4;

pub(super) struct Programs<'a> {
    run: TestRun<'a>,
    test_dir: TestDir,
    all: Vec<Program>,
    outcome: Outcome,
}

#[derive(Default)]
struct Program {
    /// `None` once it has ended.
    session: Option<Session>,
    transcript: Vec<Event>,
}

impl<'a> Programs<'a> {
    pub(super) fn new(run: TestRun<'a>, test_dir: TestDir) -> Self {
        Self { run, test_dir, all: Vec::new(), outcome: Outcome::default() }
    }

    pub(super) fn start(&mut self, launch: Launch) -> Verdict<TurnReport> {
        let (TestRun { prepared, test, .. }, number) = (self.run, self.all.len());
        let running: Vec<_> = (0..number).filter(|it| self.all[*it].session.is_some()).collect();
        // A loop over inputs often leaves each program at its next prompt.
        if running.len() >= MAX_RUNNING {
            self.kill(running[0]);
        }
        if number >= MAX_STARTS || launch.words.is_empty() {
            let message = format!("A check may start {MAX_STARTS} programs, each with a command");
            return Err(because(ReasonKind::AssignmentError, message));
        }
        let usual =
            prepared.settings(test, launch.words, self.run.seed().for_part(&number.to_string()));
        let mut start = Start { variables: launch.variables, is_verbatim: true, ..usual };
        match launch.role {
            Role::Program => {}
            Role::Compiler => (start.limits, start.seed) = (Limits::BUILD, None),
            Role::Valgrind => {
                start.limits.cpu *= VALGRIND_SLOWS_BY;
                start.limits.wall *= VALGRIND_SLOWS_BY;
                start.limits.memory = Limits::BUILD.memory;
            }
        }
        let launched = match launch.role {
            // `audit` plays the counted starts again, and a compiler is not the student's program.
            Role::Compiler => prepared.start_uncounted(&self.test_dir, &launch.folder, start),
            _ => prepared.launch(&self.test_dir, &launch.folder, start),
        };
        self.all.push(Program::default());
        match launched {
            Ok(session) => self.all[number].session = Some(session),
            Err(reason) if reason.kind.is_error() => return Err(reason),
            // As a shell would have it.
            Err(reason) => {
                return Ok(TurnReport {
                    code: Some(127),
                    failure: Some(reason),
                    ..TurnReport::default()
                });
            }
        }
        let mut report = self.step(number, Input::Run)?;
        if matches!(launch.role, Role::Compiler) && report.code.is_some_and(|code| code != 0) {
            let said = transcript::screen(&self.all[number].transcript);
            report.failure = prepared.lack_in(&said);
        }
        Ok(report)
    }

    pub(super) fn type_keys(&mut self, program: usize, keys: Keys) -> Verdict<TurnReport> {
        self.step(program, Input::Type { keys, think: self.run.test.think })
    }

    pub(super) fn wait(&mut self, program: usize, seconds: f64) -> Verdict<TurnReport> {
        let time = Duration::try_from_secs_f64(seconds.min(LONGEST_WAIT)).unwrap_or_default();
        self.step(program, Input::Wait(time))
    }

    pub(super) fn kill(&mut self, program: usize) {
        let Some(program) = self.all.get_mut(program) else { return };
        if let Some(session) = program.session.take() {
            let events = transcript::of(session.trace()).collect();
            program.transcript = transcript::clip(events, MAX_TRANSCRIPT_BYTES);
            self.outcome.timing.record(&session);
        }
    }

    /// Stops them all, and gives the transcript that `log` lays out.
    pub(super) fn finish(mut self, log: Vec<Entry>, has_failed: bool) -> Verdict<Outcome> {
        for number in 0..self.all.len() {
            if let Some(session) = self.all[number].session.as_mut().filter(|_| has_failed) {
                session.confirm_waiting().map_err(our_fault)?;
            }
            self.kill(number);
        }
        for entry in log {
            match entry {
                Entry::Note(text) => self.outcome.transcript.push(Event::Note(text)),
                Entry::Program(number) => {
                    if let Some(program) = self.all.get_mut(number) {
                        self.outcome.transcript.append(&mut program.transcript);
                    }
                }
            }
        }
        Ok(self.outcome)
    }

    fn step(&mut self, number: usize, input: Input) -> Verdict<TurnReport> {
        let session = self.all.get_mut(number).and_then(|it| it.session.as_mut());
        let session = session.ok_or_else(|| {
            let message = format!("A check may keep {MAX_RUNNING} programs running at once");
            because(ReasonKind::AssignmentError, message)
        })?;
        let turn = session.step(input).map_err(our_fault)?;
        let report = report(session, &turn);
        if !report.waiting {
            self.kill(number);
        }
        // No check may make a grade of our own fault.
        match report.failure {
            Some(reason) if reason.kind.is_error() => Err(reason),
            _ => Ok(report),
        }
    }
}

fn report(session: &mut Session, turn: &Turn) -> TurnReport {
    let (code, signal) = match turn.status() {
        Some(Status::Code(code)) => (Some(code), None),
        Some(Status::Signal(signal)) => (None, Some(signal)),
        None => (None, None),
    };
    TurnReport {
        text: String::from_utf8_lossy(&session.take_verbatim()).into_owned(),
        waiting: turn.is_waiting(),
        code,
        signal,
        elapsed: session.elapsed().as_secs_f64(),
        failure: program_failure(turn),
    }
}
