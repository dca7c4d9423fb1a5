//! `player`: runs an instructor's Python function in a helper process, and answers its requests.

mod game;
mod service;
mod shared;

use std::path::Path;

use gradeline_results::{Reason, ReasonKind};
use serde_json::{Value, json};
use service::Service;
pub(crate) use shared::SharedGames;

use super::pictures::Pictures;
use super::{TestRun, files};
use crate::dialogue::Captures;
use crate::outcome::Outcome;
use crate::player::{Request, Task};
use crate::reason::{Verdict, because, our_fault};

/// `None` when the player needs the source of a program that was given with `--run`.
pub(super) fn run(run: TestRun, file: &Path, function: &str) -> Option<Outcome> {
    play(run, file, function, None).unwrap_or_else(|reason| Some(Outcome::failed(reason)))
}

/// Runs our own player of random games, which `task` gives the model.
pub(crate) fn follow_model(run: TestRun, task: &Value) -> Option<Outcome> {
    play(run, Path::new(""), "of random games", Some(task))
        .unwrap_or_else(|reason| Some(Outcome::failed(reason)))
}

fn play(
    run: TestRun,
    file: &Path,
    function: &str,
    model_game: Option<&Value>,
) -> Verdict<Option<Outcome>> {
    let (grader, test_dir) = (run.prepared.grader, run.prepared.test_dir(run.test)?);
    let pictures = Pictures::watch(run.test, &test_dir);
    let mut service = Service::new(run, test_dir.clone());
    let broken = |error| {
        because(ReasonKind::PlayerError, format!("The player {function} broke off: {error}"))
    };
    let mut helper = grader.players.take().map_err(our_fault)?;
    let (think, can_call) = (run.test.think.as_secs_f64(), grader.options.run.is_none());
    let task = Task { file, function, seed: run.seed().value(), think, can_call, model_game };
    helper.send(&task).map_err(broken)?;
    loop {
        match helper.receive().map_err(broken)? {
            Request::Done { reason, screen, credit, notes, is_left_out } => {
                grader.players.give_back(helper);
                if reason.is_some() {
                    service.confirm_waiting()?;
                }
                let mut outcome =
                    Outcome { notes, credit: credit.clamp(0.0, 1.0), ..service.finish() };
                outcome.transcript = screen.unwrap_or(outcome.transcript);
                pictures.keep(&mut outcome);
                let written = || files::judge_afterwards(run, &test_dir, &mut Captures::default());
                outcome.reason = reason.or_else(|| written().err());
                return Ok((!is_left_out).then_some(outcome));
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

fn players_fault(what: impl std::fmt::Display) -> Box<Reason> {
    because(ReasonKind::PlayerError, format!("The player has a bug: {what}"))
}
