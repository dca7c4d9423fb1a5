//! Runs snippets and judges the runs.

mod baseline;
mod cache;
mod checks;
mod compare;
mod conditions;
mod correction;
mod examine;
mod files;
mod finding;
mod interpreter;
mod judge;
mod launch;
mod lesson_files;
mod lesson_plan;
mod matching;
mod names;
mod needs;
mod paths;
mod plan;
mod pool;
mod program;
mod project;
mod protocol;
mod pytest;
mod question;
mod report;
mod schedule;
mod store;
mod syntax;
mod update;
mod version;
mod wording;
mod worker;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

pub use baseline::Baseline;
pub use cache::usual_folder as usual_cache;
use finding::Finding;
pub(crate) use finding::Status;
use gradeline_console::limits::Limits;
use gradeline_console::sandbox::Level;
use gradeline_text::failure::Failure;
use interpreter::Interpreter;
pub use paths::{Request, check_paths};
use plan::Plan;
pub use project::{LessonOptions, Project, read_text};
pub use report::Format;

use crate::bank::Snippet;

/// How snippets are run.
#[derive(Debug, Clone)]
pub struct Settings {
    /// With none, the Python on the PATH.
    pub pythons: Vec<PathBuf>,
    pub seeds: u32,
    /// Start an interpreter for every run.
    pub fresh: bool,
    /// Processor time for one snippet.
    pub timeout: Duration,
    /// Workers at a time.
    pub jobs: usize,
    /// Where verdicts on files are remembered.
    pub cache: Option<PathBuf>,
    /// With none, the strongest level that the machine offers.
    pub sandbox: Option<Level>,
    /// Is told when the sandbox is weak, before any snippet runs.
    pub warn: fn(&str),
}

impl Default for Settings {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            pythons: Vec::new(),
            seeds: 16,
            fresh: false,
            timeout: Limits::TEST.cpu,
            jobs,
            cache: None,
            sandbox: None,
            warn: |risk| eprintln!("warning: {risk}"),
        }
    }
}

impl Settings {
    fn limits(&self) -> Limits {
        Limits { cpu: self.timeout, wall: 2 * self.timeout, memory: 1 << 30, ..Limits::TEST }
    }
}

/// Why there are no findings.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Unverified {
    /// The message says how to name one.
    #[error("{0}")]
    NoPython(String),
    #[error(transparent)]
    Failed(#[from] Failure),
}

impl From<Unverified> for Failure {
    fn from(why: Unverified) -> Self {
        match why {
            Unverified::NoPython(message) => Self::Machine(message),
            Unverified::Failed(failure) => failure,
        }
    }
}

/// A finding for each snippet, in the same order.
pub(crate) fn check_snippets<'a>(
    snippets: impl IntoIterator<Item = &'a Snippet>,
    settings: &Settings,
) -> Result<Vec<Finding>, Unverified> {
    let pythons = Interpreter::find(&settings.pythons, &[])?;
    let findings = schedule::carry_out(&[Plan::of_snippets(snippets)], &pythons, settings)?;
    Ok(findings.into_iter().flatten().map(|(_, finding)| finding).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bank::Bank;

    #[test]
    fn each_snippet_gets_a_finding_and_a_missing_python_is_told_apart() {
        let text = "- {code: print(1), output: 1}\n- {code: print(2), output: 1}\n\
                    - {code: 'import os; print(os.urandom(9))', output: 1}";
        let bank = Bank::parse("bank.yaml", text).unwrap();
        let findings = check_snippets(bank.snippets(), &Settings::default()).unwrap();
        let statuses: Vec<_> = findings.iter().map(|finding| finding.verdict.status).collect();
        assert_eq!(statuses, [Status::Ok, Status::Wrong, Status::Nondeterministic]);

        let settings = Settings { pythons: vec!["/no/python".into()], ..Settings::default() };
        assert!(matches!(check_snippets(bank.snippets(), &settings), Err(Unverified::NoPython(_))));
    }
}
