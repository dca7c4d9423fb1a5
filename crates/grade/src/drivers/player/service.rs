//! Does with the submission what a player asks for.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use gradeline_console::console::{Start, Stdin};
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::call::Returned;
use gradeline_console::session::{Input, Phase, Session, Turn};
use gradeline_results::{Event, ReasonKind};
use serde_json::{Value, json};

use super::game::Game;
use super::players_fault;
use super::shared::Played;
use crate::assignment::Test;
use crate::dialogue::{Reply, calc};
use crate::drivers::TestRun;
use crate::drivers::dialogue::MAX_REPLIES;
use crate::drivers::files::{MAX_FILE_BYTES, text_of};
use crate::outcome::Outcome;
use crate::player::{CallReport, CallRequest, Request, TurnReport};
use crate::prepare::{PreparedSubmission, command};
use crate::prompts::{Explorer, Prompt, menu_key};
use crate::reason::{Verdict, because, call_failure, our_fault, program_failure};

const DAY: u64 = 86_400;

pub(super) struct Service<'a> {
    prepared: &'a PreparedSubmission<'a>,
    test: &'a Test,
    round: u32,
    game: Game<'a>,
    /// The games that wait while a shared one is played.
    outer: Vec<Game<'a>>,
}

impl<'a> Service<'a> {
    pub(super) fn new(run: TestRun<'a>, test_dir: TestDir) -> Self {
        let TestRun { prepared, test, round } = run;
        Self {
            prepared,
            test,
            round,
            game: Game::new(test_dir, run.seed(), test.date, None),
            outer: Vec::new(),
        }
    }

    /// See [`Session::confirm_waiting`].
    pub(super) fn confirm_waiting(&mut self) -> Verdict {
        self.game.session.as_mut().map_or(Ok(()), Session::confirm_waiting).map_err(our_fault)
    }

    /// Stops the program, and gives what was recorded.
    pub(super) fn finish(mut self) -> Outcome {
        self.game.stop();
        self.game.outcome
    }

    pub(super) fn answer(&mut self, request: Request) -> Verdict<Value> {
        let (prepared, test_dir) = (self.prepared, self.game.test_dir.clone());
        let turn = match request {
            Request::Start { args, stdin, time_of_day } => self.start(&args, stdin, time_of_day)?,
            Request::Call(request) => self.call(&request)?,
            Request::Input { key, think } => {
                self.step(Input::Type { keys: key, think: seconds(think)? })?
            }
            Request::Wait { seconds: time } => self.step(Input::Wait(seconds(time)?))?,
            Request::Calc { text } => return Ok(json!(calc(&text).ok().map(|it| it.to_string()))),
            Request::ReadPrompt { text } => return Ok(json!(Prompt::read(&text))),
            Request::MenuKey { text, names } => return Ok(json!(menu_key(&text, &names))),
            Request::Explore { search, restarts, text, answers } => {
                let mut search = search.unwrap_or_else(|| Explorer::new(restarts));
                let next = search.at_prompt(&text, answers);
                return Ok(json!([search, next]));
            }
            Request::Reply { text } => {
                return Ok(json!(Reply::answer(&self.test.replies, &text).map(|it| it.line)));
            }
            Request::Read { name } => {
                return match files::read(test_dir.folder(), &prepared.place(&name), MAX_FILE_BYTES)
                {
                    Ok(bytes) => Ok(json!(text_of(&bytes))),
                    Err(error) if error.kind() == ErrorKind::NotFound => Ok(Value::Null),
                    Err(error) => Err(because(
                        ReasonKind::MissingFile,
                        format!("The file {name} can't be read: {error}"),
                    )),
                };
            }
            Request::Write { name, text } => {
                let written = match text {
                    Some(text) => test_dir.write(&prepared.place(&name), text.as_bytes(), 0o644),
                    None => files::remove(test_dir.folder(), &prepared.place(&name)),
                };
                return written
                    .map(|()| Value::Null)
                    .map_err(|error| players_fault(format!("can't write {name}: {error}")));
            }
            Request::List => {
                let (names, folder) = (files::list(test_dir.folder()), prepared.place(""));
                return Ok(json!(
                    names
                        .iter()
                        .filter_map(|it| Path::new(it).strip_prefix(&folder).ok())
                        .collect::<Vec<_>>()
                ));
            }
            Request::Share { key, known } => return self.share(&key, known),
            Request::Shared { outcome } => {
                return self.finish_shared(outcome).map(Value::from);
            }
            Request::Done { .. } => return Ok(Value::Null),
        };
        self.report(turn)
    }

    fn start(
        &mut self,
        args: &[String],
        stdin: Option<String>,
        time_of_day: Option<u32>,
    ) -> Verdict<Turn> {
        let mut start = self.prepared.program(self.test, args, self.game.next_seed()?)?;
        let shown = Event::Note(format!("Starting {}", command::shown(&start.words)));
        self.game.outcome.transcript.push(shown);
        start.stdin = stdin.map_or(Stdin::Terminal, |text| Stdin::Piped(text.into_bytes()));
        if let Some(time) = time_of_day {
            start.is_date_chosen = true;
            let tomorrow = (self.game.calendar.as_secs() / DAY + 1) * DAY;
            self.game.calendar =
                Duration::new(tomorrow + u64::from(time), self.game.calendar.subsec_nanos());
        }
        self.launch(start, false)
    }

    fn launch(&mut self, start: Start, is_harness: bool) -> Verdict<Turn> {
        let start = Start { calendar: Some(self.game.calendar), ..start };
        self.game.is_harness = is_harness;
        let (session, first) = match is_harness {
            true => self.prepared.load(self.test, &self.game.test_dir, start)?,
            false => self.prepared.start(&self.game.test_dir, start)?,
        };
        self.game.session = Some(session);
        Ok(first)
    }

    fn call(&mut self, request: &CallRequest) -> Verdict<Turn> {
        let is_free = |session: &Session| !session.is_calling();
        if !(self.game.is_harness && self.game.session.as_ref().is_some_and(is_free)) {
            let harness = self.prepared.harness(self.test, self.game.next_seed()?)?;
            let turn = self.launch(harness, true)?;
            if !turn.is_waiting() {
                self.game.is_harness = false;
                return Ok(turn);
            }
        }
        let calls = self.test.language().and_then(|language| request.calls(language));
        self.step(Input::Call(
            calls.ok_or_else(|| players_fault("these arguments can't be passed"))?,
        ))
    }

    fn step(&mut self, input: Input) -> Verdict<Turn> {
        self.game.session()?.step(input).map_err(our_fault)
    }

    fn report(&mut self, mut turn: Turn) -> Verdict<Value> {
        // The replies in a student's override are typed here, so that players need not know of them.
        let own = if self.game.is_harness { &[] } else { self.prepared.own_replies() };
        for _ in 0..MAX_REPLIES {
            let Some(answer) = Reply::answer(own, &turn.text).filter(|_| turn.is_waiting()) else {
                break;
            };
            let next = self.step(Input::line_at_once(answer.line))?;
            turn = Turn { text: answer.before.to_owned() + &next.text, ..next };
        }
        let failure = match program_failure(&turn) {
            Some(reason) if reason.kind.is_error() => return Err(reason),
            failure => failure,
        };
        if let Some(mistake) = turn.returned().and_then(|it| it.mistake.as_ref()) {
            return Err(players_fault(format!("its call can't be judged, as {mistake}")));
        }
        let report_call =
            |it: &Returned| CallReport { failure: call_failure(it), value: it.value.clone() };
        let report = TurnReport {
            screen: self.game.session()?.screen().iter().map(|it| it.trim_end().into()).collect(),
            waiting: turn.is_waiting(),
            exit_code: turn.exit_code(),
            elapsed: self.game.session()?.elapsed().as_secs_f64(),
            outcomes: match &turn.phase {
                Phase::Returned(results) => Some(results.iter().map(report_call).collect()),
                _ => None,
            },
            failure,
            language: self.test.language().map(|language| format!("{language:?}")),
            text: turn.text,
        };
        serde_json::to_value(report).map_err(our_fault)
    }

    fn share(&mut self, key: &str, known: Option<u64>) -> Verdict<Value> {
        let Test { run, args, entry, limits, think, settle, pace, date, files, replies, .. } =
            self.test;
        // Tests share a game only if it would go the same way whichever of them played it.
        let settings = format!(
            "{:?} {}",
            (run, args, entry, limits, think, settle, pace, date, files, replies, self.round),
            self.test.counts_work
        );
        match self.prepared.shared.get(format!("{key} {settings}")) {
            Ok(played) => {
                self.game.add(&played);
                let outcome = Some(&played.outcome).filter(|_| known != Some(played.number));
                Ok(json!({"number": played.number, "outcome": outcome}))
            }
            Err(claim) => {
                let seed = self.prepared.grader.seed_of(key, self.round);
                let game = Game::new(
                    self.prepared.test_dir(self.test)?,
                    seed,
                    self.test.date,
                    Some(claim),
                );
                self.outer.push(std::mem::replace(&mut self.game, game));
                Ok(json!({"seed": seed.value(), "think": think.as_secs_f64()}))
            }
        }
    }

    /// Gives the game's number.
    fn finish_shared(&mut self, outcome: String) -> Verdict<u64> {
        let outer =
            self.outer.pop().ok_or_else(|| players_fault("no shared game is being played"))?;
        let mut game = std::mem::replace(&mut self.game, outer);
        game.stop();
        let Outcome { transcript, timing, .. } = game.outcome;
        let played = Arc::new(Played::new(outcome, transcript, timing));
        self.game.add(&played);
        game.claim.into_iter().for_each(|claim| claim.fulfil(Arc::clone(&played)));
        Ok(played.number)
    }
}

fn seconds(count: f64) -> Verdict<Duration> {
    let time = Duration::try_from_secs_f64(count).ok().filter(|time| time.as_secs() < 3650 * DAY);
    time.ok_or_else(|| players_fault(format!("{count} is no number of seconds to wait")))
}
