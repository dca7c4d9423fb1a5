//! The model solution, ready to run like a submission.

use std::path::Path;
use std::time::Duration;

use gradeline_console::process::scratch::Folder;
use gradeline_results::Reason;
use gradeline_text::failure::Failure;

use crate::Grader;
use crate::assignment::{Assignment, Run, Test};
use crate::prepare::{PreparedSubmission, expected_names};
use crate::submission::{self, Submission};

const MAX_SOURCE_BYTES: u64 = 1 << 20;

pub(super) struct Model {
    /// Starts it as the assignment says, whatever `--run` and the overrides say of students.
    grader: Grader,
    submission: Submission,
    /// Holds what was unpacked or renamed.
    _staging: Folder,
}

impl Model {
    pub fn open(grader: &Grader, path: &Path) -> Result<Self, Failure> {
        let staging = Folder::private().map_err(|error| Failure::Machine(error.to_string()))?;
        let assignment = in_its_language(&grader.assignment, path);
        let paths = [path.to_owned()];
        let found = submission::from_paths(&paths, &expected_names(&assignment), staging.path())?;
        let missing = || Failure::Input(format!("there is no model in {}", path.display()));
        let submission = found.into_iter().next().ok_or_else(missing)?;
        Ok(Self { grader: grader.for_model(assignment), submission, _staging: staging })
    }

    /// Builds it, and finds how it starts.
    pub fn prepare(&self) -> PreparedSubmission<'_> {
        PreparedSubmission::prepare(&self.grader, &self.submission)
    }

    /// `test`, as it is run on the model.
    pub fn test<'a>(&'a self, test: &'a Test) -> &'a Test {
        self.grader.assignment.tests.iter().find(|it| it.id == test.id).unwrap_or(test)
    }

    /// The name and text of each of its source files.
    pub fn sources(&self) -> Vec<(String, String)> {
        sources_of(&self.submission)
    }
}

pub(super) fn sources_of(submission: &Submission) -> Vec<(String, String)> {
    submission.folder.as_deref().map(sources_in).unwrap_or_default()
}

fn sources_in(folder: &Path) -> Vec<(String, String)> {
    use gradeline_console::sandbox::files;
    let read = |name: String| {
        let bytes = files::read(folder, Path::new(&name), MAX_SOURCE_BYTES).ok()?;
        Some((name, gradeline_text::decode(&bytes).0))
    };
    files::list(folder)
        .into_iter()
        .filter(|name| submission::is_program(name))
        .filter_map(read)
        .collect()
}

/// A model in Python may stand for programs in any language. It is then started by itself.
pub fn in_its_language(assignment: &Assignment, path: &Path) -> Assignment {
    let names = match path.is_dir() {
        true => sources_in(path).into_iter().map(|(name, _)| name).collect(),
        false => vec![path.file_name().unwrap_or_default().to_string_lossy().into_owned()],
    };
    let is_python = |name: &String| name.ends_with(".py");
    let mut assignment = assignment.clone();
    let runs_python =
        |run: &Run| run.words().iter().any(|it| is_python(it) || it.contains("python"));
    let is_named = assignment.tests.iter().filter_map(|test| test.run.as_ref()).any(runs_python);
    let main = names.iter().find(|name| *name == "main.py").or(names.first());
    if let Some(script) = main.filter(|_| !is_named && names.iter().all(is_python)) {
        let run = Some(Run::Words(vec!["python3".to_owned(), script.clone()]));
        (assignment.build, assignment.entry) = (None, Some(script.clone()));
        for test in &mut assignment.tests {
            (test.run, test.entry) = (run.clone(), Some(script.clone()));
        }
        assignment.run = run;
    }
    assignment
}

/// The processor time that the model gets for a made-up case, on which it may well run away. It is
/// never more than students get, or a case could be chosen that the model itself would fail.
pub(super) fn hasty_cpu(limit: Duration) -> Duration {
    (limit / 5).max(Duration::from_secs(1)).min(limit)
}

/// What goes wrong with the model is the assignment's error, and never a student's failure.
/// `what` follows "the model", as in "fails on its example".
pub(super) fn fault(test: &Test, what: &str, reason: &Reason) -> Failure {
    let detail = reason.detail.as_ref().map(|it| format!("\n{it}")).unwrap_or_default();
    let message = format!("the test `{}`: the model {what}. {}{detail}", test.id, reason.message);
    if reason.kind.is_error() { Failure::Machine(message) } else { Failure::Input(message) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_made_up_case_gets_no_more_time_than_a_student_does() {
        let hasty = |limit| hasty_cpu(Duration::from_millis(limit)).as_millis();
        assert_eq!([200, 2_000, 10_000].map(hasty), [200, 1_000, 2_000]);
    }
}
