//! Gets a submission ready for its tests: finds its files, builds it, and finds how it starts.

use gradeline_console::console::{Start, Stdin};
use gradeline_console::language::Language;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::Input;
use gradeline_results::{Reason, ReasonKind};

use super::candidates::{EntryPoint, Search};
use super::{PreparedSubmission, command, layout, run_by, runs_a_module};
use crate::assignment::{Build, Test};
use crate::reason::{Verdict, because, failure, our_fault};

const COMPILER_LINES: usize = 40;

pub(super) fn get_ready(prepared: &mut PreparedSubmission) -> Verdict {
    prepared.source()?;
    if prepared.grader.options.run.is_some() {
        return Ok(());
    }
    let assignment = &prepared.grader.assignment;
    let expected = layout::expected_names(assignment);
    prepared.folder = layout::root(&prepared.files, &expected);
    let main = assignment.tests.iter().find(|test| test.run.is_some() && test.call.is_none());
    let script =
        main.and_then(|test| test.run.as_ref()?.script()).filter(|it| expected.contains(it));
    for name in expected.iter().filter(|name| Some(*name) != script.as_ref()) {
        let is_free = |file: &&String| !expected.iter().any(|other| **file == prepared.path(other));
        let meant =
            layout::meant(&prepared.files, name).filter(is_free).filter(|_| !prepared.has(name));
        if let Some(meant) = meant {
            prepared.deviations.push(format!("{name} is missing, so {meant} was taken for it."));
            prepared.renamed.push((meant.clone(), prepared.path(name)));
        }
    }
    if let Some(build) = &assignment.build {
        prepared.built = Some(run_build(prepared, build)?);
    }
    // `python3 -m` names no script, so there the entry stands for it.
    let entry = assignment
        .entry
        .clone()
        .filter(|name| !prepared.has(name) && main.is_some_and(runs_a_module));
    if let (Some(test), Some(script)) = (main, script.or(entry)) {
        find_start(prepared, test, script)?;
    }
    if !prepared.folder.is_empty() {
        prepared
            .deviations
            .insert(0, format!("The program had to be started in the folder {}.", prepared.folder));
    }
    Ok(())
}

fn find_start(prepared: &mut PreparedSubmission, test: &Test, script: String) -> Verdict {
    let (Some(run), Some(language)) = (&test.run, Language::of_file(&script)) else {
        return Ok(());
    };
    let expected = EntryPoint { folder: prepared.folder.clone(), script: script.clone(), language };
    // A build may have made it.
    if !prepared.files.contains(&prepared.path(&script)) && prepared.has(&script) {
        return Ok(());
    }
    let search = Search { source: prepared.source()?, files: &prepared.files, expected };
    let way = search.find(|way| {
        let test_dir = prepared.test_dir_in(&way.folder, &test.files)?;
        let words = command::words(&run_by(run, &script, way), &test.args);
        prepared
            .launch(
                &test_dir,
                &way.folder,
                prepared.settings(test, words, prepared.grader.seed_of("start", 0)),
            )?
            .step(Input::Run)
            .map_err(our_fault)
    })?;
    let Some(way) = way else { return Ok(()) };
    if way.script != script {
        let (asked, used) = (run.words(), run_by(run, &script, &way).words());
        let (asked, used) = (command::shown(&asked), command::shown(&used));
        prepared
            .deviations
            .push(format!("The program should start with `{asked}`, but starts with `{used}`."));
    }
    prepared.folder.clone_from(&way.folder);
    prepared.found = Some((script, way));
    Ok(())
}

fn run_build(prepared: &PreparedSubmission, build: &Build) -> Verdict<TestDir> {
    let test_dir = prepared.test_dir_in(&prepared.folder, &[])?;
    let words = command::words(&build.run, &[]);
    let start =
        Start { limits: build.limits, stdin: Stdin::Piped(Vec::new()), ..Start::new(words) };
    let mut session = prepared.start_uncounted(&test_dir, &prepared.folder, start)?;
    let turn = session.step(Input::Run).map_err(our_fault)?;
    let message = match (failure(&turn), turn.exit_code()) {
        (_, Some(0)) => return Ok(test_dir),
        (Some(reason), _) if reason.kind.is_error() => return Err(reason),
        (Some(reason), None) => format!("The build was stopped. {}", reason.message),
        _ => {
            format!(
                "The program does not build with `{}`",
                command::shown(&command::words(&build.run, &[]))
            )
        }
    };
    let said = session.trace().output();
    let said = said.lines().take(COMPILER_LINES).map(|line| &line[..line.floor_char_boundary(400)]);
    let detail = Some(said.collect::<Vec<_>>().join("\n")).filter(|said| !said.is_empty());
    Err(Box::new(Reason { detail, ..*because(ReasonKind::BuildFailed, message) }))
}
