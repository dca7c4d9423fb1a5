//! Gets a submission ready for its tests: finds its files, builds it, and finds how it starts.

use gradeline_console::console::{Input, Start};
use gradeline_console::language::Language;
use gradeline_console::sandbox::TestDir;
use gradeline_results::{Reason, ReasonKind};

use super::candidates::{Search, Way};
use super::work::{PreparedSubmission, run_by, runs_a_module};
use super::{Phase, Seen, Verdict, because, command, layout};
use crate::assignment::{Build, Test};

const COMPILER_LINES: usize = 40;

impl PreparedSubmission<'_> {
    pub(super) fn get_ready(&mut self) -> Verdict {
        self.source()?;
        if self.grader.options.run.is_some() {
            return Ok(());
        }
        let assignment = &self.grader.assignment;
        let expected = layout::expected_names(assignment);
        self.folder = layout::root(&self.files, &expected);
        let main = assignment.tests.iter().find(|test| test.run.is_some() && test.call.is_none());
        let script =
            main.and_then(|test| test.run.as_ref()?.script()).filter(|it| expected.contains(it));
        for name in expected.iter().filter(|name| Some(*name) != script.as_ref()) {
            let is_free = |file: &&String| !expected.iter().any(|other| **file == self.path(other));
            let meant =
                layout::meant(&self.files, name).filter(is_free).filter(|_| !self.has(name));
            if let Some(meant) = meant {
                self.deviations.push(format!("{name} is missing, so {meant} was taken for it."));
                self.renamed.push((meant.clone(), self.path(name)));
            }
        }
        if let Some(build) = &assignment.build {
            self.built = Some(self.build(build)?);
        }
        // `python3 -m` names no script, so there the entry stands for it.
        let entry = assignment
            .entry
            .clone()
            .filter(|name| !self.has(name) && main.is_some_and(runs_a_module));
        if let (Some(test), Some(script)) = (main, script.or(entry)) {
            self.find_start(test, script)?;
        }
        if !self.folder.is_empty() {
            self.deviations
                .insert(0, format!("The program had to be started in the folder {}.", self.folder));
        }
        Ok(())
    }

    fn find_start(&mut self, test: &Test, script: String) -> Verdict {
        let (Some(run), Some(language)) = (&test.run, Language::of_file(&script)) else {
            return Ok(());
        };
        let expected = Way { folder: self.folder.clone(), script: script.clone(), language };
        // A build may have made it.
        if !self.files.contains(&self.path(&script)) && self.has(&script) {
            return Ok(());
        }
        let search = Search { source: self.source()?, files: &self.files, expected };
        let way = search.find(|way| {
            let test_dir = self.test_dir_in(&way.folder, &test.files)?;
            let words = command::words(&run_by(run, &script, way), &test.args);
            self.launch(
                &test_dir,
                &way.folder,
                self.settings(test, words, self.grader.seed_of("start", 0)),
            )?
            .turn()
        })?;
        let Some(way) = way else { return Ok(()) };
        if way.script != script {
            let (asked, used) = (run.words(), run_by(run, &script, &way).words());
            let (asked, used) = (command::shown(&asked), command::shown(&used));
            self.deviations.push(format!(
                "The program should start with `{asked}`, but starts with `{used}`."
            ));
        }
        self.folder.clone_from(&way.folder);
        self.found = Some((script, way));
        Ok(())
    }

    fn build(&self, build: &Build) -> Verdict<TestDir> {
        let test_dir = self.test_dir_in(&self.folder, &[])?;
        let words = command::words(&build.run, &[]);
        let start =
            Start { limits: build.limits, input: Input::Piped(Vec::new()), ..Start::new(words) };
        let mut running = self.start_uncounted(&test_dir, &self.folder, start)?;
        let Seen { phase, exit_code, .. } = running.turn()?;
        let message = match (phase, exit_code) {
            (_, Some(0)) => return Ok(test_dir),
            (Phase::Failed(reason), _) if reason.kind.is_error() => return Err(reason),
            (Phase::Failed(reason), None) => format!("The build was stopped. {}", reason.message),
            _ => {
                format!(
                    "The program does not build with `{}`",
                    command::shown(&command::words(&build.run, &[]))
                )
            }
        };
        let said = super::transcript::output(running.console.transcript());
        let said =
            said.lines().take(COMPILER_LINES).map(|line| &line[..line.floor_char_boundary(400)]);
        let detail = Some(said.collect::<Vec<_>>().join("\n")).filter(|said| !said.is_empty());
        Err(Box::new(Reason { detail, ..*because(ReasonKind::BuildFailed, message) }))
    }
}
