//! Chooses the cases of a test: the examples, and a varied set of runs like them.

use std::collections::HashSet;

use gradeline_console::clock::Seed;
use gradeline_results::ReasonKind;
use gradeline_text::failure::Failure;

use super::answers::Survey;
use super::explore::{self, Explored, Recipe};
use super::literals::Literals;
use super::play::{self, END_OF_INPUT, Recording};
use super::vary::{self, Variation};
use crate::assignment::{RunInput, Test};
use crate::compare::variety::most_varied;
use crate::compare::{Cases, Chooser, model};
use crate::dialogue::Order;
use crate::mutants::Marks;
use crate::reason::Verdict;

/// Runs are tried this many at a time. The count decides the cases, so it is not the machine's.
const BATCH: usize = 24;
/// A model that runs away on this many made-up inputs is given no more.
const MAX_RUNAWAYS: usize = 4;

/// `generated` holds the runs that the test's `generate` made.
pub(in crate::compare) fn choose(
    chooser: Chooser,
    generated: Option<Vec<RunInput>>,
) -> Result<Cases, Failure> {
    let Chooser { compare, test, .. } = chooser;
    let literals = Literals::of(chooser.sources);
    let vocabulary = literals.vocabulary();
    let examples =
        compare.inputs.iter().map(|it| example(chooser, it)).collect::<Result<Vec<_>, _>>()?;
    examples.iter().try_for_each(|it| check_steady(chooser, it))?;
    let survey = Survey::new(&examples, &vocabulary);
    let wanted = compare.cases.saturating_sub(examples.len());
    let mut seen = HashSet::new();
    let mut runs: Vec<_> = examples.iter().filter(|it| seen.insert(&it.input)).cloned().collect();
    let select = |mut pool: Vec<Explored>| {
        pool.retain(|(run, _)| !seen.contains(&run.input));
        let mut taken = explore::take_covering(&mut pool, wanted);
        let others = pool.into_iter().map(|(run, _)| run);
        taken.extend(most_varied(others, |it| survey.behaviour(it)).take(wanted - taken.len()));
        taken
    };
    runs.extend(match generated {
        _ if wanted == 0 => Vec::new(),
        Some(inputs) => {
            let run = |test: &Test, at: usize, _: &Recipe| {
                Ok((play::model_on(chooser.model, test, &inputs[at], seed(chooser))?, Marks::new()))
            };
            let pool = gather(chooser, (inputs.len(), wanted), Marks::new(), run, |_| true)?;
            pool.iter().take(3).try_for_each(|(run, _)| check_steady(chooser, run))?;
            select(pool)
        }
        None if examples.iter().all(|it| it.input == RunInput::default()) => Vec::new(),
        None => {
            let variation = Variation::new(&examples, &literals, is_symmetric(chooser, &examples));
            let pool = explore::with_marks(chooser, &examples, |marked, reached| {
                let run = |test: &Test, _, recipe: &Recipe| recipe.play(marked, test, &variation);
                gather(chooser, (most_runs(chooser), usize::MAX), reached, run, |it| {
                    survey.is_like_examples(it)
                })
            })?;
            confirmed(chooser, select(pool))
        }
    });
    // After choosing, so that ruling one case out brings no new one in.
    runs.retain(|run| !compare.except.contains(&run.input));
    if !compare.last_line_break {
        runs = without_last_breaks(chooser, &runs, &examples)?;
    }
    runs.sort_by_cached_key(|run| complexity(&run.input));
    let refuse = |why: &str| Err(chooser.refusal(why));
    if runs.is_empty() {
        return refuse("no case is left, as the model fails on each or `except` rules it out");
    }
    if runs.iter().all(|run| run.files.is_empty() && run.turns.concat().trim().is_empty()) {
        return refuse("the model prints and writes nothing, so there is nothing to compare");
    }
    tracing::debug!(test = test.id, cases = runs.len(), "cases chosen");
    Ok(Cases::Console(super::Cases { runs, vocabulary }))
}

/// Drops the runs of a C or C++ model that go another way without the marks, as those do that read
/// memory which was never set.
fn confirmed(chooser: Chooser, mut runs: Vec<Recording>) -> Vec<Recording> {
    let is_native =
        |name: &String| [".c", ".cc", ".cpp", ".cxx"].iter().any(|it| name.ends_with(it));
    if chooser.sources.iter().any(|(name, _)| is_native(name)) {
        let again =
            |at: usize| play::model_on(chooser.model, chooser.test, &runs[at].input, seed(chooser));
        let mut again = crate::compare::in_parallel(0..runs.len(), again).into_iter();
        runs.retain(|run| again.next().and_then(Result::ok).is_some_and(|it| it == *run));
    }
    runs
}

/// Plays the cases again. Which line is a run's last is not known while the run is made up.
fn without_last_breaks(
    chooser: Chooser,
    runs: &[Recording],
    examples: &[Recording],
) -> Result<Vec<Recording>, Failure> {
    let Chooser { model, test, compare, .. } = chooser;
    let again =
        |at: usize| play::model_without_last_break(model, test, &runs[at].input, seed(chooser));
    let mut kept = Vec::new();
    for (run, again) in runs.iter().zip(crate::compare::in_parallel(0..runs.len(), again)) {
        match again {
            Ok(again) if !compare.except.contains(&again.input) => kept.push(again),
            Err(why) if examples.contains(run) => {
                let what = format!("fails on {} with no last line break", run.input.written());
                return Err(model::fault(test, &what, &why));
            }
            _ => {}
        }
    }
    Ok(kept)
}

fn seed(chooser: Chooser) -> Seed {
    chooser.model.grader.seed(chooser.test, 0)
}

/// Choosing must stay within seconds, and a JVM is slow to start.
fn most_runs(chooser: Chooser) -> usize {
    let has = |ending: &str| chooser.sources.iter().any(|(name, _)| name.ends_with(ending));
    let percent = match () {
        () if has(".java") => 115,
        () if has(".rb") || has(".js") => 200,
        () if has(".py") => 300,
        () => 600,
    };
    chooser.compare.cases * percent / 100
}

fn example(chooser: Chooser, input: &RunInput) -> Result<Recording, Failure> {
    let run = |input: &RunInput| play::model_on(chooser.model, chooser.test, input, seed(chooser));
    let fault = |why: Box<_>| {
        model::fault(chooser.test, &format!("fails on its example {}", input.written()), &why)
    };
    let found = run(input).map_err(fault)?;
    // A program with no prompts that still reads is waiting for the end of its input.
    let reads_to_end = found.exit_code.is_none() && found.turns[0].is_empty();
    let ended = RunInput {
        lines: [input.lines.clone(), vec![END_OF_INPUT.to_owned()]].concat(),
        ..input.clone()
    };
    Ok(reads_to_end.then(|| run(&ended).ok()).flatten().unwrap_or(found))
}

/// A student's program has other random numbers and addresses, so the model must not depend on its own.
fn check_steady(chooser: Chooser, first: &Recording) -> Result<(), Failure> {
    let Chooser { model, test, .. } = chooser;
    let shown = |run: &Recording| {
        let mut lines: Vec<_> = run.screen().lines().map(str::to_owned).collect();
        lines.extend(run.files.values().flat_map(|it| it.lines()).map(str::to_owned));
        if test.order == Order::Any {
            lines.sort();
        }
        lines
    };
    let seeds_itself = chooser
        .sources
        .iter()
        .any(|(_, text)| text.contains("srand(time") || text.contains("srandom(time"));
    for other in ["second", "third"] {
        let again = play::model_on(model, test, &first.input, seed(chooser).for_part(other));
        let again = again.map_err(|why| {
            model::fault(test, &format!("sometimes fails on {}", first.input.written()), &why)
        })?;
        if shown(&again) != shown(first) || seeds_itself {
            return Err(chooser.refusal(format!(
                "what the model prints for {} varies from run to run.\nOnce:\n{}\nThen:\n{}\n\
                 Sort what it prints from a set, or give the test `order: any`. Random numbers can be \
                 followed in a Python model that takes them from `random`.",
                first.input.written(),
                first.screen(),
                again.screen()
            )));
        }
    }
    Ok(())
}

/// Whether the examples' numbers may come in any order, and give the same answers.
fn is_symmetric(chooser: Chooser, examples: &[Recording]) -> bool {
    fn answer(run: &Recording) -> Option<Vec<&str>> {
        let mut words: Vec<_> = run.turns.last()?.split([' ', ',', '\n']).collect();
        words.sort_unstable();
        Some(words)
    }
    let count = |run: &Recording| run.input.written().split([' ', ',']).count();
    examples.iter().all(|it| count(it) == count(&examples[0]))
        && examples.iter().take(3).all(|example| {
            let others = vary::reordered(&example.input);
            let is_same = |input: &RunInput| {
                let run = play::model_on(chooser.model, &hasty(chooser.test), input, seed(chooser));
                run.is_ok_and(|run| run.input == *input && answer(&run) == answer(example))
            };
            !others.is_empty() && others.iter().all(is_same)
        })
}

/// `test`, for an input on which the model may well run away.
fn hasty(test: &Test) -> Test {
    let mut test = test.clone();
    test.limits.cpu = model::hasty_cpu(test.limits.cpu);
    test.limits.output = test.limits.output.min(64 << 10);
    test
}

/// The distinct runs that the model survives and `is_usable`, of the first `most`, up to about `enough`.
/// `reached` are the marks that need no further run.
fn gather(
    chooser: Chooser,
    (most, enough): (usize, usize),
    mut reached: Marks,
    run: impl Fn(&Test, usize, &Recipe) -> Verdict<Explored> + Sync,
    is_usable: impl Fn(&Recording) -> bool,
) -> Result<Vec<Explored>, Failure> {
    let (test, mut pool, mut seen, mut runaways) =
        (&hasty(chooser.test), Vec::new(), HashSet::new(), 0);
    let mut promising = Vec::new();
    for start in (0..most).step_by(BATCH) {
        let (known, numbers) = (seen.len(), start..most.min(start + BATCH));
        let recipes: Vec<_> =
            numbers.clone().map(|at| Recipe::new(seed(chooser), at, &promising)).collect();
        let played = crate::compare::in_parallel(numbers, |at| run(test, at, &recipes[at - start]));
        for (found, recipe) in played.into_iter().zip(recipes) {
            match found {
                Ok((found, marks)) if seen.insert(found.input.clone()) && is_usable(&found) => {
                    if !marks.is_subset(&reached) {
                        reached.extend(&marks);
                        promising.push((recipe, found.input.lines.len()));
                    }
                    pool.push((found, marks));
                }
                Err(why) if why.kind.is_error() => {
                    return Err(model::fault(test, "can't be run", &why));
                }
                Err(why) => runaways += usize::from(why.kind == ReasonKind::TimeLimit),
                Ok(_) => {}
            }
        }
        if pool.len() >= enough || seen.len() == known || runaways >= MAX_RUNAWAYS {
            break;
        }
    }
    Ok(pool)
}

/// Fewer lines come first, then shorter ones, then smaller numbers.
fn complexity(input: &RunInput) -> (usize, usize, Vec<(usize, String)>) {
    let texts = || input.args.iter().chain(&input.lines);
    let mut words: Vec<_> =
        texts().flat_map(|it| it.split(' ')).map(|it| (it.len(), it.to_owned())).collect();
    words.sort_by(|a, b| b.cmp(a));
    (texts().count(), texts().map(String::len).sum(), words)
}
