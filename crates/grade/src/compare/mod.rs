//! `compare`: tests whose expected results come from the model solution.
//!
//! The cases are chosen once for an assignment, from the seed and the model alone, before any
//! student is graded. So every student meets the same ones, and the model runs once a case.

pub(crate) mod cache;
pub(crate) mod calls;
pub(crate) mod console;
pub(crate) mod fuzzing;
mod game;
mod generate;
pub mod model;
mod recorded;
mod tally;
mod variety;

use std::collections::HashMap;

use generate::Generated;
use gradeline_results::ReasonKind;
use gradeline_text::failure::Failure;
use model::Model;
pub use recorded::Recorded;
use serde::{Deserialize, Serialize};
use tally::distance;

use crate::Grader;
use crate::assignment::{Action, Compare, RunInput, Test};
use crate::drivers::TestRun;
use crate::outcome::Outcome;
use crate::reason::because;

/// The cases of one test, with what one model does on each.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Cases {
    Console(console::Cases),
    Calls(calls::Cases),
    Game(game::Game),
}

/// By test id, one for each of the assignment's models.
pub type Chosen = HashMap<String, Vec<Cases>>;

/// Chooses the cases of every `compare` test that is to run. A model that fails is an error here.
pub(crate) fn choose(grader: &Grader) -> Result<Chosen, Failure> {
    let (assignment, mut chosen) = (&grader.assignment, Chosen::new());
    let wanted = assignment.with_needs(&grader.options.only);
    let mut due = Vec::new();
    for test in assignment.tests.iter().filter(|it| wanted.contains(it.id.as_str())) {
        let (Action::Compare(compare), false) = (&test.action, grader.is_left_out(test)) else {
            continue;
        };
        if let Some(recorded) = &compare.recorded {
            chosen.insert(test.id.clone(), recorded.cases.clone());
            continue;
        }
        let file = cache::file(grader, test, compare);
        match file.as_deref().and_then(cache::read) {
            Some(cases) => {
                tracing::debug!(test = test.id, "cases taken from the cache");
                chosen.insert(test.id.clone(), cases);
            }
            None => due.push((test, compare, file)),
        }
    }
    for path in assignment.models.iter().filter(|_| !due.is_empty()) {
        let model = Model::open(grader, path)?;
        let prepared = model.prepare();
        for (test, compare, _) in &due {
            let test = model.test(test);
            prepared.test_dir(test).map_err(|why| model::fault(test, "can't be run", &why))?;
            let chooser = Chooser { model: &prepared, sources: &model.sources(), test, compare };
            chosen.entry(test.id.clone()).or_default().push(chooser.choose()?);
        }
    }
    for (test, _, file) in due {
        file.zip(chosen.get(&test.id)).and_then(|(file, cases)| cache::write(&file, cases));
    }
    Ok(chosen)
}

/// What choosing one test's cases starts from.
#[derive(Clone, Copy)]
struct Chooser<'a> {
    model: &'a crate::prepare::PreparedSubmission<'a>,
    /// The name and text of the model's source files.
    sources: &'a [(String, String)],
    test: &'a Test,
    compare: &'a Compare,
}

impl Chooser<'_> {
    /// Says that the test, as it is written, can have no cases.
    fn refusal(self, why: impl std::fmt::Display) -> Failure {
        Failure::Input(format!("the test `{}`: {why}", self.test.id))
    }

    fn choose(self) -> Result<Cases, Failure> {
        if game::is_game(self) {
            return game::choose(self);
        }
        let grader = self.model.grader;
        let generate = |(file, function): &(std::path::PathBuf, String)| {
            // Some will be repeats, and the model may crash on others.
            generate::cases(
                grader,
                (file, function),
                grader.seed(self.test, 0),
                self.compare.cases * 3,
            )
        };
        let generated = self.compare.generate.as_ref().map(generate).transpose()?;
        let as_text = |case: &Generated| match case {
            Generated::Text(text) => Some(text.trim().to_owned()),
            Generated::Run(_) => None,
        };
        let texts: Option<Vec<_>> =
            generated.as_ref().and_then(|all| all.iter().map(as_text).collect());
        let makes_calls = texts.as_ref().is_some_and(|texts| calls::are_calls(self, texts));
        if !self.compare.calls.is_empty() || (makes_calls && self.compare.inputs.is_empty()) {
            if generated.is_some() && !makes_calls {
                let why = "`generate` must return a call of the model's functions, as text";
                return Err(self.refusal(why));
            }
            return calls::choose(self, texts).map(Cases::Calls);
        }
        let as_run = |case| match case {
            Generated::Run(run) => run,
            Generated::Text(text) => {
                RunInput { args: Vec::new(), lines: text.lines().map(str::to_owned).collect() }
            }
        };
        console::choose(self, generated.map(|all| all.into_iter().map(as_run).collect()))
    }
}

/// The driver. Where there are several models, the one that the program is nearest to counts.
pub(crate) fn run(run: TestRun, compare: &Compare) -> Outcome {
    let mut best: Option<Outcome> = None;
    for cases in run.prepared.grader.chosen.get(&run.test.id).into_iter().flatten() {
        let mut outcome = match cases {
            Cases::Console(cases) => console::judge(run, compare, cases),
            Cases::Calls(cases) => calls::judge(run, compare, cases),
            Cases::Game(game) => game.judge(run, compare),
        };
        // The model did not crash on this case, and the message says how the program did.
        if let Some(reason) = outcome.reason.as_mut().filter(|it| it.kind == ReasonKind::Crashed) {
            reason.kind = ReasonKind::DiffersFromModel;
        }
        if outcome.reason.as_ref().is_none_or(|it| it.kind.is_error()) {
            return outcome;
        }
        if best.as_ref().is_none_or(|best| distance(&outcome) < distance(best)) {
            best = Some(outcome);
        }
    }
    let unchosen = || because(ReasonKind::AssignmentError, "No cases were chosen for this test");
    best.unwrap_or_else(|| Outcome::failed(unchosen()))
}

/// `work` on each number, on every core. The results are in the numbers' order.
pub(crate) fn in_parallel<T: Send>(
    numbers: std::ops::Range<usize>,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    crate::parallel::in_parallel(&numbers.collect::<Vec<_>>(), cores, |&number| work(number))
}
