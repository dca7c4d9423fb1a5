//! `compare` for a Python model that draws random numbers or reads the clock. The method is in
//! `player/python/model_game`, since it runs the model in Python many times a turn.

use std::collections::BTreeMap;
use std::path::Path;

use gradeline_console::sandbox::files;
use gradeline_results::{ComparedCases, ReasonKind};
use gradeline_text::failure::Failure;
use regex::Regex;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Cases, Chooser, model};
use crate::assignment::{Compare, Content};
use crate::dialogue::MatchMode;
use crate::drivers::{self, TestRun};
use crate::outcome::Outcome;
use crate::reason::our_fault;

const MAX_FILE_BYTES: u64 = 1 << 20;
/// The model is first held against itself, on at most so many cases.
const TRIAL_CASES: usize = 30;

/// The model, and what was learnt from playing it alone.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Game {
    files: BTreeMap<String, String>,
    entry: String,
    survey: Option<Value>,
}

/// Whether no single run of this model can stand for a student's.
pub(super) fn is_game(chooser: Chooser) -> bool {
    let regex = |pattern| Regex::new(pattern).expect("the pattern is valid");
    let patterns = [
        r"(?m)^\s*(?:import .*\b|from )(?:random|secrets)\b",
        // With a seed of its own it always draws the same, and so must the student's.
        r"\b(?:seed|Random)\(\s*[^\s)t]",
        r"\b(?:time|monotonic|perf_counter)(?:_ns)?\(\)",
    ];
    let python = || chooser.sources.iter().filter(|(name, _)| name.ends_with(".py"));
    let [draws, has_seed, reads_clock] =
        patterns.map(regex).map(|pattern| python().any(|(_, text)| pattern.is_match(text)));
    !chooser.compare.inputs.is_empty() && ((draws && !has_seed) || reads_clock)
}

pub(super) fn choose(chooser: Chooser) -> Result<Cases, Failure> {
    let Chooser { model: prepared, test, compare, sources } = chooser;
    let folder = prepared.submission.folder.as_deref().unwrap_or(Path::new(""));
    let text = |bytes: Vec<u8>| gradeline_text::decode(&bytes).0.replace("\r\n", "\n");
    let read = |name: String| {
        Some((name.clone(), text(files::read(folder, Path::new(&name), MAX_FILE_BYTES).ok()?)))
    };
    let mut files: BTreeMap<_, _> = files::list(folder)
        .into_iter()
        .filter(|it| !it.contains("__pycache__"))
        .filter_map(read)
        .collect();
    for laid in prepared.grader.assignment.support.iter().chain(&test.files) {
        let content = match &laid.content {
            Content::Text(text) => Some(text.clone()),
            Content::From(path) => std::fs::read(path).ok().map(text),
        };
        files.extend(content.map(|it| (laid.name.display().to_string(), it)));
    }
    let fault = |what, why: Box<_>| model::fault(test, what, &why);
    let words = prepared
        .program(test, &[], prepared.grader.seed(test, 0))
        .map_err(|why| fault("can't be run", why))?
        .words;
    let is_started = |name: &&String| {
        words.iter().any(|word| Path::new(word).file_name() == Path::new(name).file_name())
    };
    let names = || sources.iter().map(|(name, _)| name).filter(|it| it.ends_with(".py"));
    let entry = names().find(is_started).or(names().next()).cloned().unwrap_or_default();
    let mut game = Game { files, entry, survey: None };
    let run = TestRun { prepared, test, round: 0 };
    let mut surveyed = game.judge(run, compare);
    surveyed.reason.take().map_or(Ok(()), |why| Err(refusal(chooser, &why)))?;
    game.survey = surveyed.notes.first().and_then(|it| serde_json::from_str(it).ok());
    let trial =
        game.judge(run, &Compare { cases: compare.cases.min(TRIAL_CASES), ..compare.clone() });
    trial.reason.map_or(Ok(Cases::Game(game)), |why| Err(refusal(chooser, &why)))
}

fn refusal(chooser: Chooser, why: &gradeline_results::Reason) -> Failure {
    match why.kind {
        ReasonKind::AssignmentError => chooser.refusal(&why.message),
        _ => model::fault(
            chooser.test,
            "does not agree with itself, so it varies in a way that can't be followed",
            why,
        ),
    }
}

impl Game {
    pub(super) fn judge(&self, run: TestRun, compare: &Compare) -> Outcome {
        let task = json!({
            "files": self.files,
            "entry": self.entry,
            "survey": self.survey,
            "inputs": compare.inputs,
            "cases": compare.cases,
            "match": compare.wording.map(|it| if it == MatchMode::Exact { "exact" } else { "loose" }),
            "tolerance": run.test.tolerance,
            "has_replies": !run.prepared.replies(run.test).is_empty(),
            "seed": run.seed().value(),
        });
        let mut outcome = drivers::player::follow_model(run, &task)
            .unwrap_or_else(|| Outcome::failed(our_fault("the game was left out")));
        // The share of the turns that were explained only tells which of several models is nearest.
        let explained = std::mem::take(&mut outcome.credit);
        if outcome.reason.is_some() && run.prepared.grader.assignment.models.len() > 1 {
            let total = compare.cases.max(1) as u32;
            let failed = (f64::from(total) * (1.0 - explained)).ceil() as u32;
            outcome.cases = Some(ComparedCases { total, failed, first_failed: Vec::new() });
        }
        outcome
    }
}
