//! Serves a player: does with the submission what its helper asks for.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::console::call::Call;
use gradeline_console::console::{Input, Start};
use gradeline_console::sandbox::{TestDir, files};
use gradeline_results::{Event, Reason, ReasonKind};
use serde_json::{Value, json};

use super::piped::MAX_FILE_BYTES;
use super::running::call_failure;
use super::shared::{Claim, Played};
use super::test::Record;
use super::{Phase, PreparedSubmission, Running, Seen, Verdict, because, command, our_fault};
use crate::assignment::Test;
use crate::dialogue::Reply;
use crate::player::{Key, Outcome, Request, Task, TurnReport};

const MAX_STARTS: u32 = 1000;
const MAX_OWN_REPLIES: usize = 25;
const DAY: u64 = 86_400;

/// A folder and the program that runs in it: a test's own, or a shared game's.
struct Table<'a> {
    running: Option<Running>,
    is_harness: bool,
    test_dir: TestDir,
    seed: Seed,
    starts: u32,
    /// The time at which the last program stopped, since 1970.
    calendar: Duration,
    record: Record,
    claim: Option<Claim<'a>>,
    /// The shared games that the record already holds.
    added: Vec<Arc<Played>>,
}

struct Service<'a> {
    work: &'a PreparedSubmission<'a>,
    test: &'a Test,
    round: u32,
    table: Table<'a>,
    /// The tables that wait while a shared game is played.
    outer: Vec<Table<'a>>,
}

impl PreparedSubmission<'_> {
    pub(super) fn play(
        &self,
        test: &Test,
        test_dir: &TestDir,
        (file, function): (&Path, &str),
        round: u32,
        record: &mut Record,
    ) -> Verdict {
        let seed = self.grader.seed_of(&test.id, round);
        let mut service = Service {
            work: self,
            test,
            round,
            table: Table::new(test_dir.clone(), seed, None),
            outer: Vec::new(),
        };
        let broken = |error| {
            because(ReasonKind::PlayerError, format!("The player {function} broke off: {error}"))
        };
        let mut helper = self.grader.players.take().map_err(our_fault)?;
        let (think, can_call) = (test.think.as_secs_f64(), self.grader.options.run.is_none());
        helper
            .send(&Task { file, function, seed: seed.value(), think, can_call })
            .map_err(broken)?;
        loop {
            match helper.receive().map_err(broken)? {
                Request::Done { reason, screen, credit, notes, is_left_out } => {
                    self.grader.players.give_back(helper);
                    service.table.stop();
                    *record = Record {
                        notes,
                        credit: credit.clamp(0.0, 1.0),
                        is_left_out,
                        ..service.table.record
                    };
                    record.transcript = screen.unwrap_or(std::mem::take(&mut record.transcript));
                    return reason.map_or(Ok(()), Err);
                }
                request => match service.answer(request) {
                    Ok(value) => helper.send(&json!({"ok": value})).map_err(broken)?,
                    // No player may catch our own fault and make a grade of it.
                    Err(reason) if reason.kind.is_error() => return Err(reason),
                    Err(reason) => helper.send(&json!({"failure": reason})).map_err(broken)?,
                },
            }
        }
    }
}

impl<'a> Service<'a> {
    fn answer(&mut self, request: Request) -> Verdict<Value> {
        let (work, test_dir) = (self.work, self.table.test_dir.clone());
        let seen = match request {
            Request::Start { args, stdin, time_of_day } => self.start(&args, stdin, time_of_day)?,
            Request::Call { calls } => self.call(&calls)?,
            Request::Input { key, think } => self.input(key, seconds(think)?)?,
            Request::Wait { seconds: time } => self.table.running()?.pass(seconds(time)?)?,
            Request::Reply { text } => {
                return Ok(json!(Reply::answer(&self.test.replies, &text).map(|it| it.line)));
            }
            Request::Read { name } => {
                return match files::read(test_dir.folder(), &work.place(&name), MAX_FILE_BYTES) {
                    Ok(bytes) => Ok(json!(String::from_utf8_lossy(&bytes))),
                    Err(error) if error.kind() == ErrorKind::NotFound => Ok(Value::Null),
                    Err(error) => Err(because(
                        ReasonKind::MissingFile,
                        format!("The file {name} can't be read: {error}"),
                    )),
                };
            }
            Request::Write { name, text } => {
                let written = match text {
                    Some(text) => test_dir.write(&work.place(&name), text.as_bytes(), 0o644),
                    None => files::remove(test_dir.folder(), &work.place(&name)),
                };
                return written
                    .map(|()| Value::Null)
                    .map_err(|error| players_fault(format!("can't write {name}: {error}")));
            }
            Request::List => {
                let (names, folder) = (files::list(test_dir.folder()), work.place(""));
                return Ok(json!(
                    names
                        .iter()
                        .filter_map(|it| Path::new(it).strip_prefix(&folder).ok())
                        .collect::<Vec<_>>()
                ));
            }
            Request::Share { key } => return self.share(&key),
            Request::Shared { outcome } => {
                return self.finish_shared(outcome).map(|()| Value::Null);
            }
            Request::Done { .. } => return Ok(Value::Null),
        };
        self.report(seen)
    }

    fn start(
        &mut self,
        args: &[String],
        stdin: Option<String>,
        time_of_day: Option<u32>,
    ) -> Verdict<Seen> {
        let mut start = self.work.program(self.test, args, self.table.next_seed()?)?;
        let shown = Event::Note(format!("Starting {}", command::shown(&start.words)));
        let piped =
            stdin.iter().flat_map(|text| text.lines()).map(|line| Event::Input(line.to_owned()));
        self.table.record.transcript.extend([shown].into_iter().chain(piped));
        start.input = stdin.map_or(Input::Terminal, |text| Input::Piped(text.into_bytes()));
        if let Some(time) = time_of_day {
            let tomorrow = (self.table.calendar.as_secs() / DAY + 1) * DAY;
            self.table.calendar =
                Duration::new(tomorrow + u64::from(time), self.table.calendar.subsec_nanos());
        }
        self.launch(start, false)
    }

    fn launch(&mut self, start: Start, is_harness: bool) -> Verdict<Seen> {
        let start = Start { calendar: Some(self.table.calendar), ..start };
        self.table.is_harness = is_harness;
        self.table.running.insert(self.work.start(&self.table.test_dir, start)?).turn()
    }

    fn call(&mut self, calls: &[Call]) -> Verdict<Seen> {
        let is_free = |running: &Running| !running.is_calling();
        if !(self.table.is_harness && self.table.running.as_ref().is_some_and(is_free)) {
            let harness = self.work.harness(self.test, self.table.next_seed()?)?;
            let seen = self.launch(harness, true)?;
            if !matches!(seen.phase, Phase::Waiting) {
                self.table.is_harness = false;
                return Ok(seen);
            }
        }
        let running = self.table.running()?;
        if let Some(Call::Function { name, args }) = calls.first() {
            let args = args.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
            let times =
                if calls.len() > 1 { format!(", {} times", calls.len()) } else { String::new() };
            running.console.note(format!("Calling {name}({args}){times}"));
        }
        running.call(calls)
    }

    fn input(&mut self, key: Key, think: Duration) -> Verdict<Seen> {
        let running = self.table.running()?;
        let meanwhile = running.pass(think)?;
        if !matches!(meanwhile.phase, Phase::Waiting) {
            return Ok(meanwhile);
        }
        match key {
            Key::Line(line) => running.console.type_line(&line),
            Key::Keys(keys) => running.console.press(&keys),
            Key::Interrupt => running.interrupt()?,
            Key::EndOfInput => running.console.end_input(),
        }
        let seen = running.turn()?;
        Ok(Seen { text: meanwhile.text + &seen.text, ..seen })
    }

    fn report(&mut self, mut seen: Seen) -> Verdict<Value> {
        // What a person has ruled for this one student, no player has to know of.
        let own = if self.table.is_harness { &[] } else { self.work.students_replies() };
        let running = self.table.running()?;
        for _ in 0..MAX_OWN_REPLIES {
            let (Phase::Waiting, Some(answer)) = (&seen.phase, Reply::answer(own, &seen.text))
            else {
                break;
            };
            running.console.type_line(&answer.line);
            let next = running.turn()?;
            seen = Seen { text: answer.before.to_owned() + &next.text, ..next };
        }
        let Seen { text, phase, exit_code, .. } = seen;
        let (waiting, elapsed) =
            (matches!(phase, Phase::Waiting), running.console.now().as_secs_f64());
        let mut report =
            TurnReport { text, waiting, exit_code, elapsed, outcomes: None, failure: None };
        match phase {
            Phase::Failed(reason) if reason.kind.is_error() => return Err(reason),
            Phase::Failed(reason) => report.failure = Some(reason),
            Phase::Returned(outcomes) => {
                let outcome = |it: gradeline_console::console::call::Returned| Outcome {
                    failure: call_failure(&it),
                    value: it.value,
                };
                report.outcomes = Some(outcomes.into_iter().map(outcome).collect());
            }
            Phase::Waiting | Phase::Exited => {}
        }
        serde_json::to_value(report).map_err(our_fault)
    }

    fn share(&mut self, key: &str) -> Verdict<Value> {
        let Test { run, args, entry, limits, think, settle, files, replies, .. } = self.test;
        // Tests share a game only if it would go the same way whichever of them played it.
        let settings =
            format!("{:?}", (run, args, entry, limits, think, settle, files, replies, self.round));
        match self.work.shared.get(format!("{key} {settings}")) {
            Ok(played) => {
                self.table.add(&played);
                Ok(json!({"outcome": played.outcome}))
            }
            Err(claim) => {
                let seed = self.work.grader.seed_of(key, self.round);
                let table = Table::new(self.work.test_dir(self.test)?, seed, Some(claim));
                self.outer.push(std::mem::replace(&mut self.table, table));
                Ok(json!({"seed": seed.value(), "think": think.as_secs_f64()}))
            }
        }
    }

    fn finish_shared(&mut self, outcome: String) -> Verdict {
        let outer =
            self.outer.pop().ok_or_else(|| players_fault("no shared game is being played"))?;
        let mut table = std::mem::replace(&mut self.table, outer);
        table.stop();
        let Record { transcript, ignores_clock, .. } = table.record;
        let played = Arc::new(Played { outcome, transcript, ignores_clock });
        self.table.add(&played);
        table.claim.into_iter().for_each(|claim| claim.fulfil(Arc::clone(&played)));
        Ok(())
    }
}

impl<'a> Table<'a> {
    fn new(test_dir: TestDir, seed: Seed, claim: Option<Claim<'a>>) -> Self {
        let (calendar, record) = (seed.calendar(), Record::default());
        Self {
            running: None,
            is_harness: false,
            test_dir,
            seed,
            starts: 0,
            calendar,
            record,
            claim,
            added: Vec::new(),
        }
    }

    fn running(&mut self) -> Verdict<&mut Running> {
        self.running.as_mut().ok_or_else(|| players_fault("no program has been started"))
    }

    /// Stops the running program, and lets some seconds pass, as they would for a person.
    fn next_seed(&mut self) -> Verdict<Seed> {
        self.stop();
        self.starts += 1;
        if self.starts > MAX_STARTS {
            return Err(players_fault(format!(
                "it started the program more than {MAX_STARTS} times"
            )));
        }
        let seed = self.seed.for_part(&self.starts.to_string());
        let whole_seconds = self.calendar.as_secs() + 2 + seed.value() % 60;
        self.calendar = Duration::new(whole_seconds, seed.calendar().subsec_nanos());
        Ok(seed)
    }

    fn stop(&mut self) {
        if let Some(running) = self.running.take() {
            self.calendar = self.calendar.saturating_add(running.console.now());
            self.record.keep(&running);
        }
    }

    fn add(&mut self, played: &Arc<Played>) {
        if self.added.iter().any(|earlier| Arc::ptr_eq(earlier, played)) {
            return;
        }
        self.added.push(Arc::clone(played));
        self.record.transcript.extend_from_slice(&played.transcript);
        self.record.ignores_clock |= played.ignores_clock;
    }
}

fn seconds(count: f64) -> Verdict<Duration> {
    let time = Duration::try_from_secs_f64(count).ok().filter(|time| time.as_secs() < 3650 * DAY);
    time.ok_or_else(|| players_fault(format!("{count} is no number of seconds to wait")))
}

fn players_fault(what: impl std::fmt::Display) -> Box<Reason> {
    because(ReasonKind::PlayerError, format!("The player has a bug: {what}"))
}
