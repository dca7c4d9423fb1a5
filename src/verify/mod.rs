//! Runs snippets and judges the runs.

mod checks;
mod compare;
mod conditions;
mod examine;
mod finding;
mod interpreter;
mod judge;
mod launch;
mod pool;
mod program;
mod protocol;
mod syntax;
mod version;
mod wording;
mod worker;

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use finding::{Finding, Status, Verdict};

use crate::bank::Snippet;
use crate::failure::Failure;
use crate::limits::Limits;
use interpreter::Interpreter;
use program::Program;

/// How snippets are run.
#[derive(Debug, Clone)]
pub(crate) struct Settings {
    /// With none, the Python on the PATH.
    pub pythons: Vec<PathBuf>,
    pub seeds: u32,
    /// Start an interpreter for every run.
    pub fresh: bool,
    /// Processor time for one snippet.
    pub timeout: Duration,
    /// Workers at a time.
    pub jobs: usize,
}

impl Default for Settings {
    fn default() -> Self {
        let jobs = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { pythons: Vec::new(), seeds: 16, fresh: false, timeout: Limits::TEST.cpu, jobs }
    }
}

impl Settings {
    fn limits(&self) -> Limits {
        Limits { cpu: self.timeout, wall: 2 * self.timeout, memory: 1 << 30, ..Limits::TEST }
    }
}

/// Why there are no findings.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Unverified {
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
    let snippets: Vec<&Snippet> = snippets.into_iter().collect();
    let admitted: Vec<_> = snippets.iter().map(|snippet| checks::admit(snippet)).collect();
    let programs: Vec<_> = snippets.iter().map(|snippet| Program::of(snippet)).collect();
    let mut verdicts = vec![Vec::new(); snippets.len()];
    for python in Interpreter::find(&settings.pythons)? {
        let is_due =
            |at: &usize| admitted[*at].as_ref().is_ok_and(|range| range.contains(python.version));
        let due: Vec<usize> = (0..snippets.len()).filter(is_due).collect();
        let own: Vec<_> = due.iter().map(|&at| &programs[at]).collect();
        for (at, found) in due.into_iter().zip(examine::examine(&python, &own, settings)?) {
            let verdict = judge::judge(&programs[at].steps[0], &found.steps[0], &settings.limits());
            verdicts[at].push((python.version, verdict));
        }
    }
    let findings =
        snippets.iter().zip(admitted).zip(verdicts).map(|((snippet, admitted), each)| {
            let verdict = admitted.err().or_else(|| Verdict::combined(&each));
            let verdict = verdict
                .unwrap_or_else(|| Verdict::new(Status::Skipped, "it is for another Python"));
            Finding::new(&snippet.id, snippet.line, verdict)
        });
    Ok(findings.collect())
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
