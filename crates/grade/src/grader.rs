//! An assignment with everything that its tests need on this machine.

use std::path::PathBuf;
use std::sync::Arc;

use gradeline_console::clock::Seed;
use gradeline_console::console::{Host, HostOptions};
use gradeline_console::sandbox::{Level, Policy, files};
use gradeline_console::{language, process};
use gradeline_text::failure::Failure;

use crate::assignment::overrides::{Override, Overrides};
use crate::assignment::{Action, Assignment, Moment, Run, Test};
use crate::check50::SpareWorkers;
use crate::java::Java;
use crate::separation::Separation;
use crate::{compare, player, suite};

/// What the user chose for one grading.
#[derive(Debug, Clone, Default)]
pub struct Options {
    pub seed: u64,
    /// Ids of the tests to report; empty for all.
    pub only: Vec<String>,
    /// Starts every submission, as a program whose source we can't read.
    pub run: Option<Run>,
    pub overrides: Overrides,
    pub host_options: HostOptions,
    /// The submissions and the results, which programs must not read.
    pub private: Vec<PathBuf>,
    /// The programs are the user's own, so a weak sandbox is better than one they can't run in.
    pub is_own_code: bool,
    /// Tests that have not begun by then are left to a person.
    pub deadline: Option<std::time::Instant>,
}

/// An assignment, ready to grade with on this machine.
pub struct Grader {
    pub assignment: Assignment,
    pub host: Host,
    pub(crate) options: Options,
    pub(crate) players: player::Pool,
    /// Only at a level where tests can reach each other.
    pub(crate) separation: Option<Separation>,
    /// The cases of the `compare` tests.
    pub chosen: compare::Chosen,
    pub(crate) suites: suite::Suites,
    pub(crate) java: Arc<Java>,
    pub(crate) spare_workers: SpareWorkers,
}

impl Grader {
    pub fn new(assignment: Assignment, options: Options) -> Result<Self, Failure> {
        check_ids(&assignment, &options.only)?;
        if options.run.is_some() && assignment.checks().is_some() {
            return Err(Failure::Input(
                "check50 checks have their own commands; leave out `--run`".into(),
            ));
        }
        let policy = policy(&assignment, &options);
        let host = match options.is_own_code {
            true => Host::for_own_code(&policy, options.host_options),
            false => Host::new(&policy, options.host_options),
        };
        let host = host.map_err(|error| Failure::Machine(error.to_string()))?;
        if let Some(folder) = &assignment.stand_ins {
            let copy = host.sandbox().support().join(language::STAND_INS);
            process::scratch::create(&copy, 0o755)
                .and_then(|()| files::copy(folder, &copy, None))
                .map_err(|error| {
                    Failure::Input(format!("can't read {}: {error}", folder.display()))
                })?;
        }
        let players = player::Pool::new(host.sandbox().toolchain().find("python3"));
        let separation = (host.sandbox().level() == Level::User).then(Separation::default);
        let chosen = compare::Chosen::new();
        let suites = suite::Suites::default();
        let (java, spare_workers) = Default::default();
        let mut grader = Self {
            assignment,
            host,
            options,
            players,
            separation,
            chosen,
            suites,
            java,
            spare_workers,
        };
        suite::prepare(&mut grader)?;
        grader.chosen = compare::choose(&grader)?;
        Ok(grader)
    }

    /// A grader on the same machine and seed, to which nothing chosen for students applies.
    pub(crate) fn for_model(&self, assignment: Assignment) -> Self {
        let options = Options { seed: self.options.seed, ..Options::default() };
        let players = player::Pool::new(self.host.sandbox().toolchain().find("python3"));
        Self {
            assignment,
            host: self.host.clone(),
            options,
            players,
            separation: None,
            chosen: compare::Chosen::new(),
            suites: suite::Suites::default(),
            java: Arc::clone(&self.java),
            spare_workers: SpareWorkers::default(),
        }
    }

    /// The seed of one run of a test, counted from 0. Every submission gets the same.
    pub fn seed(&self, test: &Test, round: u32) -> Seed {
        let recorded =
            if let Action::Compare(it) = &test.action { it.recorded.as_ref() } else { None };
        seed_for(recorded.map_or(self.options.seed, |it| it.seed), &test.id, round)
    }

    pub(crate) fn seed_of(&self, name: &str, round: u32) -> Seed {
        seed_for(self.options.seed, name, round)
    }

    pub fn override_for(&self, id: &str) -> Option<&Override> {
        self.options.overrides.students.get(id)
    }

    pub fn overrides(&self) -> &Overrides {
        &self.options.overrides
    }

    /// Gives a student a deadline of their own, unless the overrides do.
    pub fn extend(&mut self, id: &str, due: Moment) {
        self.options.overrides.students.entry(id.to_owned()).or_default().due.get_or_insert(due);
    }

    /// What this machine offers, as results record it.
    pub fn describe_host(&self) -> gradeline_results::Host {
        let host = &self.host;
        gradeline_results::Host {
            sandbox: host.sandbox().level().to_string(),
            turns: if host.has_exact_turns() { "exact" } else { "quiet-period" }.to_owned(),
            clock: if host.has_virtual_clock() { "virtual" } else { "real" }.to_owned(),
            start: if host.starts_warm() { "warm" } else { "cold" }.to_owned(),
        }
    }

    /// Whether `--run` leaves this test out.
    pub fn is_left_out(&self, test: &Test) -> bool {
        let needs_source =
            test.call.is_some() || matches!(test.action, Action::Source(_) | Action::Start);
        let compares_calls = matches!(&test.action, Action::Compare(it) if !it.calls.is_empty());
        self.options.run.is_some()
            && (needs_source || compares_calls || test.action.uses_framework())
    }
}

fn seed_for(seed: u64, name: &str, round: u32) -> Seed {
    Seed::new(seed).for_part(name).for_part(&round.to_string())
}

fn check_ids(assignment: &Assignment, only: &[String]) -> Result<(), Failure> {
    let ids: Vec<_> = assignment.tests.iter().map(|test| test.id.as_str()).collect();
    match only.iter().find(|id| !ids.contains(&id.as_str())) {
        Some(id) => Err(Failure::Input(format!(
            "there is no test `{id}`; the tests are {}",
            ids.join(", ")
        ))),
        None => Ok(()),
    }
}

fn policy(assignment: &Assignment, options: &Options) -> Policy {
    let tests = assignment.tests.iter().filter_map(|test| test.run.as_ref());
    let own = tests.chain(assignment.build.as_ref().map(|build| &build.run));
    let students = options.overrides.students.values().filter_map(|student| student.run.as_ref());
    let commands: Vec<_> = match &options.run {
        Some(run) if assignment.models.is_empty() => vec![run],
        Some(run) => own.chain([run]).collect(),
        None => own.chain(students).collect(),
    };
    let mut commands: Vec<_> = commands.into_iter().flat_map(Run::words).collect();
    commands.extend(assignment.checks().iter().flat_map(|it| it.programs.iter().cloned()));
    let imported = assignment.checks().map(|it| it.folders(&assignment.folder)).unwrap_or_default();
    commands.sort();
    commands.dedup();
    let private = options.private.iter().chain([&assignment.folder]).chain(&assignment.models);
    let faults = assignment.tests.iter().flat_map(|test| match &test.action {
        Action::StudentTests(it) => it.faults.as_slice(),
        _ => &[],
    });
    let private = private.chain(faults);
    Policy {
        read: assignment.allow.read.clone(),
        write: assignment.allow.write.clone(),
        network: assignment.allow.network,
        private: private.cloned().chain(compare::cache::folder()).chain(imported).collect(),
        commands,
        keep_user: false,
    }
}
