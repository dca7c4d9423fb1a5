//! Decides what a submission's test results depend on, and so when they can be used again. Scores,
//! comments, the rubric and the late rule are applied afterwards, and are no part of it.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Fingerprint, Key};
use crate::Grader;
use crate::assignment::{Action, Assignment, Content, Rubric};
use crate::submission;

/// Makes the key of each submission of one grading.
pub(crate) struct Keys<'a> {
    grader: &'a Grader,
    /// What all submissions share.
    common: Fingerprint,
}

impl<'a> Keys<'a> {
    pub(crate) fn new(grader: &'a Grader) -> Self {
        let (assignment, options) = (&grader.assignment, &grader.options);
        let mut common = Fingerprint::default();
        let host = grader.describe_host();
        common.add(format!("{:?}", (options.seed, &options.run, host)));
        common.add_identity(&std::env::current_exe().unwrap_or_default());
        for program in grader.host.sandbox().toolchain().named() {
            common.add_identity(program);
        }
        // What was read, not the folder, which may also hold the class and the results.
        let read = Assignment { late: None, rubric: Rubric::default(), ..assignment.clone() };
        let read = Assignment { warnings: Vec::new(), ..read };
        common.add(format!("{read:?}").replace(&*assignment.folder.to_string_lossy(), ""));
        let laid = assignment.tests.iter().flat_map(|test| &test.files).chain(&assignment.support);
        let copied = laid.chain(&assignment.files).filter_map(|file| {
            if let Content::From(path) = &file.content { Some(path) } else { None }
        });
        for path in copied.chain(&assignment.stand_ins).chain(&assignment.starter) {
            common.add_content(path, &|_| false);
        }
        for test in &assignment.tests {
            common.add(serde_json::to_vec(&grader.chosen.get(&test.id)).unwrap_or_default());
        }
        grader.suites.add_to(&mut common);
        // A player or a check may import or read anything beside it.
        let player_folders = assignment.tests.iter().filter_map(|test| match &test.action {
            Action::Player { file, .. } => file.parent(),
            _ => None,
        });
        let player_folders: BTreeSet<_> = player_folders.collect();
        let is_played = !player_folders.is_empty();
        let checks =
            assignment.checks().map(|it| it.folders(&assignment.folder)).unwrap_or_default();
        for folder in checks.iter().chain(is_played.then_some(&assignment.folder)) {
            let others: Vec<_> =
                options.private.iter().filter_map(|path| path.canonicalize().ok()).collect();
            common.add_content(folder, &|path| {
                is_litter(path)
                    || *path == assignment.path
                    || others.iter().any(|it| it == path)
                    || submission::is_results(path)
            });
        }
        // A folder elsewhere may hold a whole course, so only its modules count.
        for folder in player_folders.iter().filter(|it| !it.starts_with(&assignment.folder)) {
            common.add_content(folder, &|path| path.extension().is_none_or(|it| it != "py"));
        }
        Self { grader, common }
    }

    /// For a run of these tests alone, or of all if there are none. `work` is the submission's digest.
    pub(crate) fn of(&self, id: &str, work: &str, only: &[String]) -> Key {
        let decided = self.grader.override_for(id).cloned().unwrap_or_default();
        self.common
            .clone()
            .add(format!("{:?}", (id, work, only, decided.run, decided.replies)))
            .key()
    }
}

fn is_litter(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|it| it == "__pycache__" || it.as_encoded_bytes().starts_with(b"."))
}
