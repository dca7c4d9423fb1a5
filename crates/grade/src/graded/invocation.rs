//! One `gradeline grade` command, as far as it takes to run it again.

use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, overrides};
use crate::prepare::expected_names;
use crate::submission::{self, Submission};

/// Its paths are as they were typed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Invocation {
    /// Where it was typed.
    pub directory: String,
    pub assignment: String,
    pub class: Option<String>,
    pub submissions: Vec<String>,
    pub out: Option<String>,
    pub overrides: Option<String>,
    pub run: Option<String>,
    /// The other options that decide how programs run.
    pub options: Vec<String>,
}

impl Invocation {
    pub(super) fn locate(&self, typed: &str) -> PathBuf {
        Path::new(&self.directory).join(typed)
    }

    /// What follows `gradeline grade` or `gradeline replay`.
    pub fn arguments(&self) -> Vec<String> {
        let named = [
            ("class", &self.class),
            ("out", &self.out),
            ("overrides", &self.overrides),
            ("run", &self.run),
        ];
        let named =
            named.into_iter().filter_map(|(name, it)| Some(format!("--{name}={}", it.as_ref()?)));
        let plain = [&self.assignment].into_iter().chain(&self.submissions).chain(&self.options);
        plain.cloned().chain(named).collect()
    }

    /// The submissions as they now are. What has to be unpacked is written under `staging`.
    pub fn read(
        &self,
        assignment: &Assignment,
        staging: &Path,
    ) -> Result<Vec<Submission>, Failure> {
        let names = if self.run.is_some() { Vec::new() } else { expected_names(assignment) };
        let Some(class) = &self.class else {
            let paths: Vec<_> = self.submissions.iter().map(|typed| self.locate(typed)).collect();
            return submission::from_paths(&paths, &names, staging);
        };
        let typed: Vec<_> =
            self.out.iter().chain(&self.overrides).map(|it| self.locate(it)).collect();
        let own = [&assignment.folder, &assignment.path].into_iter().chain(&typed);
        let own: Vec<&Path> = own.map(PathBuf::as_path).collect();
        let class =
            submission::from_class(&self.locate(class), &own, &names, Some(assignment), staging)?;
        Ok(class.submissions)
    }

    /// The command that grades one test of one student again. `path` names their work by itself,
    /// and `has_own_start` says that the overrides change how it runs.
    pub(super) fn for_test(
        &self,
        id: &str,
        path: Option<&str>,
        test: &str,
        has_own_start: bool,
    ) -> String {
        let own_overrides = self.out.as_ref().filter(|_| has_own_start);
        let own_overrides = own_overrides.map(|out| format!("{out}/{}", overrides::FILE_NAME));
        let mut words = vec!["gradeline", "grade", &self.assignment];
        match (path, &self.class) {
            (Some(path), _) => words.push(path),
            (None, Some(class)) => words.extend(["--class", class, "--student", id]),
            (None, None) => {
                words.extend(self.submissions.iter().map(String::as_str).chain(["--student", id]))
            }
        }
        words.extend(["--only", test].into_iter().chain(self.options.iter().map(String::as_str)));
        words.extend(self.run.iter().flat_map(|run| ["--run", run]));
        words.extend(
            self.overrides.iter().chain(&own_overrides).take(1).flat_map(|it| ["--overrides", it]),
        );
        shlex::try_join(words).unwrap_or_default()
    }

    /// Follows results that were moved from `old` to `new`, with the course around them or alone.
    pub(super) fn relocate(&mut self, old: &Path, new: &Path) {
        let directory = Path::new(&self.directory);
        let shared =
            old.components().zip(directory.components()).take_while(|(a, b)| a == b).count();
        let top = new.ancestors().nth(old.components().count() - shared);
        let moved =
            top.map(|top| top.join(directory.components().skip(shared).collect::<PathBuf>()));
        if let Some(moved) = moved.filter(|moved| moved.join(&self.assignment).exists()) {
            self.directory = moved.components().collect::<PathBuf>().display().to_string();
        }
        if self
            .out
            .as_ref()
            .is_none_or(|out| self.locate(out).canonicalize().ok().as_deref() != Some(new))
        {
            self.out = Some(new.display().to_string());
        }
    }
}
