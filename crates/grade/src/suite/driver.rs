//! Runs a suite on a submission, and gives one outcome a case.
//!
//! The cases of a file run in one process and in the framework's order, as their author is used
//! to. When a case ends that process, a new one takes the cases that are left.

use std::path::Path;

use gradeline_console::language::Language;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::Phase;
use gradeline_results::{Event as Step, Reason, ReasonKind};

use super::cases::{Listed, is_part_of};
use super::failure::Blame;
use super::runner::{Event, Kind, Mode, ProblemKind, Runner, Told};
use super::{Listing, numbers_in};
use crate::assignment::Suite;
use crate::drivers::TestRun;
use crate::outcome::Outcome;
use crate::prepare::layout::{file_name, is_work};
use crate::reason::{Verdict, because, our_fault};

pub(crate) fn run(run: TestRun, suite: &Suite) -> Vec<Outcome> {
    let listing = match run.prepared.grader.suites.listings.get(&run.test.id) {
        Some(Ok(listing)) => listing,
        Some(Err(why)) => return vec![Outcome::failed(why.clone())],
        None => return vec![Outcome::failed(our_fault("its cases were not listed"))],
    };
    let mut outcomes = vec![None; listing.cases.len()];
    let obstacle = run_cases(run, suite, listing, &mut outcomes).err();
    let finished = |(listed, outcome): (&Listed, Option<Outcome>)| {
        let mut outcome = outcome.unwrap_or_else(|| {
            let unseen = || because(ReasonKind::NotObserved, "The framework did not run this case");
            Outcome::failed(obstacle.clone().unwrap_or_else(unseen))
        });
        if let (Some(instead), Some(reason)) = (&listed.instead, &mut outcome.reason) {
            outcome.notes.push(reason.message.clone());
            **reason = Reason::new(reason.kind, instead);
        }
        Outcome { case: Some(listed.case.clone()), ..outcome }
    };
    let mut outcomes: Vec<_> = listing.cases.iter().zip(outcomes).map(finished).collect();
    // Numbered cases come first, in the order of their numbers.
    outcomes.sort_by_cached_key(|outcome| {
        let number = outcome.case.as_ref().and_then(|it| it.name.split_once(") "));
        let number = number.filter(|(it, _)| it.starts_with(|it: char| it.is_ascii_digit()));
        (number.is_none(), number.map(|(it, _)| numbers_in(it)))
    });
    outcomes
}

fn run_cases(
    run: TestRun,
    suite: &Suite,
    listing: &Listing,
    outcomes: &mut [Option<Outcome>],
) -> Verdict {
    let TestRun { prepared, test, .. } = run;
    let test_dir = prepared.test_dir(test)?;
    let own = own_files(run, suite, &test_dir)?;
    let has_no_script = own.iter().all(|(name, _)| Language::of_file(name).is_none());
    let tests = Some((test_dir.folder().join(prepared.place("")), suite.test_files.clone()));
    let asked_for = listing.asked_for.clone();
    let blame = Blame { own, asked_for, has_no_script, tests, ..Blame::default() };
    let place = (&test_dir, prepared.place(""));
    let runner = Runner::new(prepared.grader, (test, run.seed()), suite.framework, place)?;
    for event in runner.build(Mode::Run, &suite.test_files)? {
        let Some(problem) = &event.problem else { continue };
        for (listed, outcome) in listing.cases.iter().zip(&mut *outcomes) {
            if is_within(&listed.key, &event.key) {
                outcome.get_or_insert_with(|| Outcome::failed(blame.problem(problem, None)));
            }
        }
    }
    for part in runner.parts(&suite.test_files) {
        loop {
            let is_due = |(listed, outcome): &(&Listed, &mut Option<Outcome>)| {
                listed.part == part && outcome.is_none()
            };
            let mut due: Vec<_> = listing.cases.iter().zip(&mut *outcomes).filter(is_due).collect();
            if due.is_empty() {
                break;
            }
            let keys: Vec<_> = due.iter().map(|(listed, _)| listed.key.as_str()).collect();
            prepared.count_start();
            let told = runner.run(Mode::Run, &part, &keys)?;
            settle(&told, &blame, &mut due);
            retry_late_cases(&runner, &told, &blame, &mut due)?;
            if told.has(Kind::Done) {
                break;
            }
        }
    }
    Ok(())
}

/// The JVM's clock also runs while a busy machine keeps it waiting, and `assertTimeout` reads that
/// clock. So a case that timed out without computing much gets another try.
fn retry_late_cases(
    runner: &Runner,
    told: &Told,
    blame: &Blame,
    due: &mut [(&Listed, &mut Option<Outcome>)],
) -> Verdict {
    let is_late =
        |event: &&Event| event.problem.as_ref().is_some_and(|it| it.kind == ProblemKind::Late);
    for (listed, outcome) in due {
        if told.all(Kind::End).filter(is_late).any(|it| is_part_of(&it.key, &listed.key)) {
            let again = runner.run(Mode::Run, &listed.part, &[&listed.key])?;
            let mut second = None;
            settle(&again, blame, &mut [(*listed, &mut second)]);
            **outcome = second.or(outcome.take());
        }
    }
    Ok(())
}

/// Removes the student's files that would change how the suite runs, and gives the others.
fn own_files(run: TestRun, suite: &Suite, test_dir: &TestDir) -> Verdict<Vec<(String, String)>> {
    let top = run.prepared.place("");
    let mut own = Vec::new();
    for (place, handed_in) in run.prepared.places_of_files() {
        let Ok(seen) = Path::new(&place).strip_prefix(&top) else { continue };
        if run.test.files.iter().any(|laid| laid.name == seen) {
            continue;
        }
        let folder = seen.parent().unwrap_or(seen);
        let holds_tests = suite.test_files.iter().any(|it| Path::new(it).parent() == Some(folder));
        let holds_tests = holds_tests && (folder == Path::new("") || !is_work(&place));
        match file_name(&place) {
            name if ["conftest.py", "pytest.ini"].contains(&name)
                || (name == "__init__.py" && holds_tests) =>
            {
                files::remove(test_dir.folder(), Path::new(&place)).map_err(our_fault)?;
            }
            _ => own.push((seen.to_string_lossy().into_owned(), handed_in)),
        }
    }
    Ok(own)
}

/// Whether a case belongs to the file, class or method that `scope` names.
fn is_within(key: &str, scope: &str) -> bool {
    let is_whole_name = |rest: &str| rest.is_empty() || rest.starts_with(['.', '#', '$']);
    scope.is_empty() || key.strip_prefix(scope.trim_end_matches('.')).is_some_and(is_whole_name)
}

/// Gives outcomes to the cases that one start has decided: at least one, unless it is done.
fn settle(told: &Told, blame: &Blame, due: &mut [(&Listed, &mut Option<Outcome>)]) {
    let last = told.events.iter().rfind(|it| matches!(it.event, Kind::Begin | Kind::End));
    let running = last.filter(|it| it.event == Kind::Begin && !told.has(Kind::Done));
    let is_running = |listed: &Listed| running.is_some_and(|it| is_part_of(&it.key, &listed.key));
    let mut has_settled = false;
    for (listed, outcome) in due.iter_mut().filter(|(listed, _)| !is_running(listed)) {
        let ends = told.all(Kind::End).filter(|it| is_part_of(&it.key, &listed.key));
        let outside = || told.all(Kind::Outside).find(|it| is_within(&listed.key, &it.key));
        // A method that stands for several runs passes only if they all do.
        let event = ends.min_by_key(|it| it.problem.is_none()).or_else(outside);
        **outcome = event.map(|event| outcome_of(listed, event, told, blame));
        has_settled |= event.is_some();
    }
    // The limits are for one case, so after others it gets a start of its own.
    if told.has(Kind::Done) || (has_settled && matches!(told.turn.phase, Phase::Stopped(..))) {
        return;
    }
    let mut left: Vec<_> = due.iter_mut().filter(|(_, outcome)| outcome.is_none()).collect();
    if told.has(Kind::Loaded) {
        // With no case under way, it ended in the set-up of the next or the tear-down of the last.
        let first = (!has_settled).then_some(0);
        let culprit = left.iter().position(|(listed, _)| is_running(listed)).or(first);
        left = Vec::from_iter(culprit.map(|at| left.swap_remove(at)));
    }
    for (_, outcome) in left {
        let death = outcome.insert(Outcome::failed(blame.death(&told.turn)));
        death.timing.depends_on_real_time = told.session.depends_on_real_time();
    }
}

fn outcome_of(listed: &Listed, event: &Event, told: &Told, blame: &Blame) -> Outcome {
    let mut reason = event.problem.as_ref().map(|it| blame.problem(it, Some(&told.session)));
    let is_trusted =
        event.problem.as_ref().is_none_or(|it| it.kind != ProblemKind::ChangedFramework);
    let scored = event.score.zip(listed.weight).filter(|(_, weight)| is_trusted && *weight > 0.0);
    if let Some((score, weight)) = scored.filter(|(score, weight)| score < weight) {
        let message = format!("This case gave {score} out of {weight}");
        reason.get_or_insert_with(|| because(ReasonKind::Assertion, message));
    }
    let credit = scored.map_or(0.0, |(score, weight)| (score / weight).clamp(0.0, 1.0));
    let printed = Some(event.output.clone()).filter(|it| !it.is_empty());
    let transcript = Vec::from_iter(printed.map(Step::Output));
    let mut outcome = Outcome { reason, credit, transcript, ..Outcome::default() };
    outcome.timing.has_timed_work = told.session.has_timed_work();
    outcome.timing.depends_on_real_time = told.session.depends_on_real_time();
    outcome
}
