//! Gets a submission ready for its tests: finds its files, builds it, and finds how it starts.

use gradeline_console::language::Language;
use gradeline_console::session::Input;

use super::candidates::{EntryPoint, Search};
use super::{
    PreparedSubmission, build, command, compiled, layout, notebook, run_by, runs_a_module,
};
use crate::assignment::Test;
use crate::reason::{Verdict, our_fault};

pub(super) fn get_ready(prepared: &mut PreparedSubmission) -> Verdict {
    prepared.source()?;
    if prepared.grader.options.run.is_some() {
        return Ok(());
    }
    let assignment = &prepared.grader.assignment;
    let expected = layout::expected_names(assignment);
    // Checks ask for their files by name, and fail where one is misnamed.
    if assignment.checks().is_some() {
        prepared.folder = layout::root(&prepared.files, &expected);
        return Ok(());
    }
    notebook::convert(prepared, &expected)?;
    prepared.folder = layout::root(&prepared.files, &expected);
    if expected.is_empty() && assignment.build.is_none() {
        prepared.folder = layout::root_for_suites(assignment, &prepared.files, &prepared.folder);
    }
    let starts =
        |test: &&Test| test.run.is_some() && test.call.is_none() && !test.action.uses_framework();
    let main = assignment.tests.iter().find(starts);
    let script =
        main.and_then(|test| test.run.as_ref()?.script()).filter(|it| expected.contains(it));
    let others = expected.iter().filter(|name| Some(*name) != script.as_ref());
    compiled::arrange(prepared, |prepared| {
        others.for_each(|name| take_misnamed(prepared, name, &expected));
    });
    if let Some(build) = &assignment.build {
        prepared.built = Some(build::run(prepared, build)?);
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

fn take_misnamed(prepared: &mut PreparedSubmission, name: &str, expected: &[String]) {
    let is_free = |file: &&String| !expected.iter().any(|other| **file == prepared.path(other));
    let meant =
        layout::meant(&prepared.files, name).filter(is_free).filter(|_| !prepared.has(name));
    if let Some(meant) = meant {
        prepared.deviations.push(format!("{name} is missing, so {meant} was taken for it."));
        prepared.renamed.push((meant.clone(), prepared.path(name)));
    }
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
