//! Starts the harness that loads a submission's entry file for calls.

use std::path::Path;
use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::console::Start;
use gradeline_console::language::Language;
use gradeline_console::process::Status;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::{Phase, Session, Turn};
use gradeline_results::{Reason, ReasonKind};

use super::PreparedSubmission;
use crate::Grader;
use crate::assignment::{Run, Test};
use crate::reason::{Verdict, because, file_missing, our_fault};

/// Compiling the harness and the calls is our work, so it comes on top of a test's limits.
const JAVA_COMPILING: Duration = Duration::from_secs(5);

impl PreparedSubmission<'_> {
    /// How to start the harness.
    pub fn harness(&self, test: &Test, seed: Seed) -> Verdict<Start> {
        let no_entry = || {
            because(
                ReasonKind::AssignmentError,
                "A call needs `entry`, a Python, Ruby or Java file",
            )
        };
        let named = test.source_file().ok_or_else(no_entry)?;
        let mut laid = test.files.iter().chain(&self.grader.assignment.support);
        // A build may have made it.
        let is_there = laid.any(|it| it.name == Path::new(&named))
            || (self.built.is_some() && self.has(&named));
        let entry = if is_there { Some(self.path(&named)) } else { self.entry(&named) };
        let entry = self.entry(&named).and_then(|own| self.moved_to(&own)).or(entry);
        let entry = entry.ok_or_else(|| file_missing(&named))?;
        let language = Language::of_source(&entry).or(test.language()).ok_or_else(no_entry)?;
        let run: Vec<String> = test.run.iter().flat_map(Run::words).collect();
        let fits = |word: &&String| match language {
            Language::Java => word.rsplit('/').next() == Some("java"),
            _ => {
                Language::of_interpreter(word) == Some(language)
                    && Language::of_file(word).is_none()
            }
        };
        let up = "../".repeat(self.working_folder().matches('/').count());
        let entry =
            entry.strip_prefix(self.working_folder()).map_or_else(|| up + &entry, str::to_owned);
        let mut words =
            vec![run.iter().find(fits).map_or(language.interpreter(), |it| it).to_owned()];
        words.extend(language.harness(&self.grader.host.sandbox().support_inside(), &entry));
        if language != Language::Java {
            return Ok(self.settings(test, [words, test.args.clone()].concat(), seed));
        }
        let Grader { java, host, assignment, .. } = self.grader;
        let calls = assignment.tests.iter().filter(|it| it.call.is_some()).count();
        if let Some(compiled) = java.harness(host, &words[0], calls.max(1)) {
            // In place of the harness's source.
            words.splice(1..2, compiled);
        }
        let is_option =
            |word: &&String| ["-cp", "-classpath", "--class-path"].contains(&word.as_str());
        let class_path = run.iter().skip_while(|word| !is_option(word)).nth(1);
        words.push(class_path.map_or(".", |it| it).to_owned());
        let mut start = self.settings(test, words, seed);
        start.limits.cpu += JAVA_COMPILING;
        start.limits.wall += 2 * JAVA_COMPILING;
        Ok(start)
    }

    /// Starts a harness. It waits for calls, unless the turn says why the file did not load.
    pub(crate) fn load(
        &self,
        test: &Test,
        test_dir: &TestDir,
        harness: Start,
    ) -> Verdict<(Session, Turn)> {
        let (session, turn) = self.start(test_dir, harness)?;
        let has_failed =
            matches!(turn.phase, Phase::Exited(_) | Phase::Crashed(Status::Code(_), _));
        if test.language() != Some(Language::Java) || !has_failed {
            return Ok((session, turn));
        }
        // No code of the student's has run yet, so only the compiler can speak against them.
        let first_error = turn.text.lines().find(|line| line.contains(".java:"));
        match first_error.filter(|it| it.contains("error") && !it.contains("GradelineCalls")) {
            Some(_) => Err(Box::new(Reason {
                detail: Some(turn.text.trim_end().to_owned()),
                ..*because(ReasonKind::BuildFailed, "The program does not compile")
            })),
            None => Err(our_fault(format!("calls need a JDK, 11 or later: {}", turn.text.trim()))),
        }
    }
}
