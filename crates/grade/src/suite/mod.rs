//! `suite` and `student_tests`: tests that pytest, unittest, JUnit or minitest runs.
//!
//! A suite's cases, and the faults that a student's tests must catch, are found once for an
//! assignment, before any student is graded.

mod cases;
mod driver;
mod failure;
mod faults;
mod framework;
pub(crate) mod fuzzing;
mod install;
mod jars;
mod runner;
mod student_tests;
mod tested;
mod version;

use std::collections::BTreeMap;

pub(crate) use driver::run;
pub use framework::Framework;
use gradeline_console::console::Host;
use gradeline_console::language::Language;
use gradeline_results::{Reason, ReasonKind};
use gradeline_text::failure::Failure;
pub(crate) use runner::read_events;
pub(crate) use student_tests::run as run_student_tests;
use version::Version;

use crate::Grader;
use crate::assignment::{Action, Suite, Test};
use crate::prepare::expected_names;
use crate::prepare::layout::{file_name, is_work_or_named};
use crate::reason::{Verdict, because, our_fault};
use crate::score::rounded;
use crate::store::Fingerprint;

/// By test id. An `Err` says what this machine lacks.
#[derive(Default)]
pub(crate) struct Suites {
    installer: install::Installer,
    listings: BTreeMap<String, Verdict<Listing>>,
    faults: BTreeMap<String, Verdict<faults::Faults>>,
}

#[derive(Debug)]
struct Listing {
    cases: Vec<cases::Listed>,
    /// Files that the student is known to have been asked for.
    asked_for: Vec<String>,
}

impl Suites {
    pub(crate) fn add_to(&self, fingerprint: &mut Fingerprint) {
        fingerprint.add(format!("{:?}", (&self.listings, &self.faults)));
    }
}

/// Lists the cases and faults of the tests that are to run. Where weights decide a test's points,
/// it sets them.
pub(crate) fn prepare(grader: &mut Grader) -> Result<(), Failure> {
    let is_ours = |test: &Test| matches!(test.action, Action::Suite(_) | Action::StudentTests(_));
    if !grader.assignment.tests.iter().any(is_ours) {
        return Ok(());
    }
    let entry = grader.assignment.entry.as_deref();
    let models = grader.assignment.models.iter().map(|path| Version::read(path, entry));
    let models = models.collect::<Result<Vec<_>, _>>()?;
    let expected = expected_names(&grader.assignment);
    for test in &mut grader.assignment.tests {
        leave_out_solutions(test, &models, &expected);
    }
    let wanted = grader.assignment.with_needs(&grader.options.only);
    let (mut listings, mut faults) = (BTreeMap::new(), BTreeMap::new());
    let is_due = |test: &&Test| wanted.contains(test.id.as_str()) && !grader.is_left_out(test);
    for test in grader.assignment.tests.iter().filter(is_due) {
        match &test.action {
            Action::Suite(suite) => {
                listings
                    .insert(test.id.clone(), refused(test, listing(grader, test, suite, &models))?);
            }
            Action::StudentTests(wanted) => {
                faults.insert(
                    test.id.clone(),
                    refused(test, faults::of(grader, test, wanted, &models))?,
                );
            }
            _ => {}
        }
    }
    for test in &mut grader.assignment.tests {
        if let Some(Ok(Listing { cases, .. })) = listings.get(&test.id) {
            test.points = rounded(cases.iter().map(|it| it.case.points).sum());
        }
    }
    (grader.suites.listings, grader.suites.faults) = (listings, faults);
    Ok(())
}

/// A copy of the solution that lies among the tests would be tested in place of the student's.
fn leave_out_solutions(test: &mut Test, models: &[Version], expected: &[String]) {
    let Action::Suite(suite) = &test.action else { return };
    test.files.retain(|file| {
        let name = file.name.to_string_lossy();
        let is_solution = |own: &String| {
            let is_source = Language::of_source(own).is_some() && !own.ends_with("__init__.py");
            is_source
                && is_work_or_named(own, expected)
                && !own.ends_with("conftest.py")
                && file_name(own) == file_name(&name)
        };
        suite.test_files.iter().any(|it| *it == name)
            || !suite.files.contains(&file.name)
            || !models.iter().flat_map(|model| model.0.keys()).any(is_solution)
    });
}

fn listing(grader: &Grader, test: &Test, suite: &Suite, models: &[Version]) -> Verdict<Listing> {
    let model = models.iter().find(|it| it.is_in(suite.framework.language()));
    let mut asked_for = expected_names(&grader.assignment);
    asked_for.extend(model.into_iter().flat_map(|it| it.0.keys().cloned()));
    Ok(Listing { cases: cases::list(grader, test, suite, model)?, asked_for })
}

fn mistake(message: String) -> Box<Reason> {
    because(ReasonKind::AssignmentError, message)
}

/// A mistake in the assignment stops the grading. What the machine lacks stops only its test.
fn refused<T>(test: &Test, found: Verdict<T>) -> Result<Verdict<T>, Failure> {
    match found {
        Err(why) if why.kind == ReasonKind::AssignmentError => {
            Err(Failure::Input(format!("the test `{}`: {}", test.id, why.message)))
        }
        other => Ok(other),
    }
}

/// For `doctor`: really starts a framework, or says how to install it.
pub fn try_framework(host: &Host, framework: Framework) -> Result<(), String> {
    let tried = || {
        if framework.language() == Language::Java {
            // Compiling our runner would take seconds.
            let found = jars::Store::all().iter().find_map(|store| store.find(framework));
            return found.map(drop).ok_or_else(|| install::missing(framework, ""));
        }
        let installed = install::Installer::default().get(host, framework, Vec::new())?;
        let test_dir = host.test_dir().map_err(our_fault)?;
        let runner = runner::Runner::bare(host, framework, installed, &test_dir);
        runner.run(runner::Mode::List, "absent", &[]).map(drop)
    };
    tried().map_err(|why| why.message.split_once(": ").map_or(&*why.message, |it| it.1).to_owned())
}

/// For sorting `1.9` before `1.10`.
fn numbers_in(text: &str) -> Vec<u64> {
    text.split(|it: char| !it.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}
