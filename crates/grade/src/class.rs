//! Grades many submissions: takes what the journal already holds, runs the rest, and scores all.

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use gradeline_results::{ReasonKind, SubmissionResult, TestResult, Transcripts};
use gradeline_text::failure::Failure;

use crate::assignment::Test;
use crate::outcome::Outcome;
use crate::prepare::PreparedSubmission;
use crate::reason::{because, our_fault};
use crate::score::{self, Scoring};
use crate::store::{Key, Keys, Store};
use crate::submission::{Starter, Submission};
use crate::{Grader, drivers, schedule};

/// A grading that has looked into the journal, and has yet to run anything.
pub struct ClassRun<'a> {
    grader: &'a Grader,
    /// `None` for a lone submission, which is compared with nobody's.
    starter: Option<Starter>,
    due: Vec<Due<'a>>,
    finished: Mutex<Finished<'a>>,
}

/// A submission with tests to run.
struct Due<'a> {
    index: usize,
    submission: &'a Submission,
    work: Option<String>,
    key: Option<Key>,
    /// What an earlier run found, where a person has since passed a test that others need.
    earlier: Option<SubmissionResult>,
}

struct Finished<'a> {
    results: Vec<Option<SubmissionResult>>,
    store: Option<&'a mut Store>,
    transcripts: &'a mut Transcripts,
    failure: Option<Failure>,
}

impl<'a> ClassRun<'a> {
    /// The results' transcripts will go to `transcripts`.
    pub fn new(
        grader: &'a Grader,
        submissions: &'a [Submission],
        store: Option<&'a mut Store>,
        transcripts: &'a mut Transcripts,
    ) -> Result<Self, Failure> {
        let keys = store.as_ref().map(|_| Keys::new(grader));
        let starter =
            (store.is_some() || submissions.len() > 1).then(|| Starter::of(&grader.assignment));
        grader.java.expect(submissions.len());
        let (results, only) = (vec![None; submissions.len()], &grader.options.only);
        let mut finished = Finished { results, store, transcripts, failure: None };
        let mut due = Vec::new();
        for (index, submission) in submissions.iter().enumerate() {
            let id = &submission.id;
            let is_marked = grader.override_for(id).is_some_and(|decided| decided.work.is_some());
            let work = (starter.is_some() || is_marked).then(|| submission.digest());
            let key_for = |only| Some(keys.as_ref()?.of(id, work.as_ref()?, only));
            let stored = |key: Option<Key>| finished.store.as_ref()?.reuse(id, &key?);
            // A grading of all the tests serves for any of them.
            let whole = stored(key_for(&[]));
            match whole.or_else(|| stored(key_for(only).filter(|_| !only.is_empty()))) {
                Some(found) if !has_test_to_run(grader, &found) => {
                    finished.add(index, scored(grader, submission, found))?;
                }
                earlier => due.push(Due { index, submission, key: key_for(only), work, earlier }),
            }
        }
        Ok(Self { grader, starter, due, finished: Mutex::new(finished) })
    }

    /// How many submissions have tests to run.
    pub fn due(&self) -> usize {
        self.due.len()
    }

    /// Runs `jobs` tests at a time, and calls `progress` after each submission. The results are in
    /// the submissions' order.
    pub fn run(
        self,
        jobs: usize,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<SubmissionResult>, Failure> {
        let (assignment, only) = (&self.grader.assignment, &self.grader.options.only);
        let tests = &assignment.tests;
        let numbers: HashMap<_, _> = tests.iter().map(|test| &test.id).zip(0..).collect();
        let needs = tests.iter().map(|test| test.needs.iter().map(|id| numbers[id]).collect());
        let (wanted, jobs_each) = (assignment.with_needs(only), jobs / self.due.len().max(1));
        let plan = ClassPlan { class: &self, wanted, jobs_each: jobs_each.max(1), progress };
        schedule::run(&plan, self.due.len(), &needs.collect::<Vec<_>>(), jobs);
        let finished = self.finished.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut results: Vec<_> = finished.results.into_iter().flatten().collect();
        gradeline_results::mark_copies(&mut results);
        finished.failure.map_or(Ok(results), Err)
    }
}

impl Finished<'_> {
    fn add(&mut self, index: usize, mut result: SubmissionResult) -> Result<(), Failure> {
        self.transcripts.set_aside(&mut result).map_err(no_room)?;
        self.results[index] = Some(result);
        Ok(())
    }
}

pub(crate) fn no_room(error: std::io::Error) -> Failure {
    Failure::Machine(format!("can't write a temporary file: {error}"))
}

struct ClassPlan<'a, 'b> {
    class: &'a ClassRun<'b>,
    /// The tests that are reported, and those that they need.
    wanted: HashSet<&'a str>,
    /// More than 1 if there are more jobs than submissions.
    jobs_each: usize,
    progress: &'a (dyn Fn() + Sync),
}

struct Opened<'a> {
    due: &'a Due<'a>,
    /// `None` after a bug of ours.
    prepared: Option<PreparedSubmission<'a>>,
    /// By test id.
    earlier: HashMap<&'a str, Vec<TestResult>>,
}

impl<'a> schedule::Plan for ClassPlan<'a, '_> {
    type Prepared = Opened<'a>;
    type Found = Vec<TestResult>;

    fn prepare(&self, submission: usize) -> Opened<'a> {
        let (grader, due) = (self.class.grader, &self.class.due[submission]);
        let _span = tracing::debug_span!("prepare", student = due.submission.id).entered();
        // A bug of ours costs one student's result, not the class.
        let prepare = AssertUnwindSafe(|| {
            let mut prepared = PreparedSubmission::prepare(grader, due.submission);
            prepared.jobs = self.jobs_each;
            prepared
        });
        let earlier = due.earlier.as_ref().map(|it| it.tests.clone()).unwrap_or_default();
        let mut earlier = score::by_test(&grader.assignment, earlier);
        earlier.retain(|_, results| !score::was_blocked(results));
        Opened { due, prepared: catch_unwind(prepare).ok(), earlier }
    }

    fn run(&self, opened: &Opened, test: usize, needed: &[&Self::Found]) -> Self::Found {
        let (grader, student) = (self.class.grader, &opened.due.submission.id);
        let test = &grader.assignment.tests[test];
        if !self.wanted.contains(test.id.as_str()) || grader.is_left_out(test) {
            return Vec::new();
        }
        if let Some(results) = opened.earlier.get(test.id.as_str()) {
            return results.clone();
        }
        let _span = tracing::debug_span!("test", student, id = test.id).entered();
        let mut needed = needed.iter().copied().flatten();
        match needed.find(|result| !score::may_pass(result, grader.override_for(student))) {
            Some(lacking) => vec![score::blocked_by(lacking, test)],
            None => run_test(grader, opened.prepared.as_ref(), test),
        }
    }

    fn finish(&self, Opened { due, prepared, .. }: &Opened, found: &[&Self::Found]) -> bool {
        let earlier_starts = due.earlier.as_ref().map_or(0, |it| it.starts);
        let own_code = self.class.starter.as_ref().zip(due.submission.folder.as_ref().ok());
        let mut found = SubmissionResult {
            work: due.work.clone(),
            code: own_code.and_then(|(starter, folder)| starter.digest(folder)),
            id: due.submission.id.clone(),
            notes: prepared.as_ref().map(|it| it.deviations.clone()).unwrap_or_default(),
            starts: earlier_starts + prepared.as_ref().map_or(0, PreparedSubmission::starts),
            tests: found.iter().copied().flatten().cloned().collect(),
            ..SubmissionResult::default()
        };
        let mut finished = self.class.finished.lock().unwrap_or_else(PoisonError::into_inner);
        let recorded = match (&mut finished.store, &due.key) {
            (Some(store), Some(key)) => {
                if !self.class.grader.options.only.is_empty() {
                    store
                        .found(&found.id)
                        .into_iter()
                        .for_each(|old| self.keep_rest(&mut found, old));
                }
                store.record(key.clone(), &found)
            }
            _ => Ok(()),
        };
        let result = scored(self.class.grader, due.submission, found);
        if let Err(failure) = recorded.and_then(|()| finished.add(due.index, result)) {
            finished.failure.get_or_insert(failure);
        }
        (self.progress)();
        finished.failure.is_none()
    }
}

impl ClassPlan<'_, '_> {
    /// Adds what the tests that were not asked for found the last time.
    fn keep_rest(&self, found: &mut SubmissionResult, mut old: SubmissionResult) {
        const MIXED: &str =
            "Only some tests were run on this work; the others ran on earlier work.";
        let assignment = &self.class.grader.assignment;
        old.tests.retain(|it| {
            assignment.test_of(&it.id).is_some_and(|it| !self.wanted.contains(&*it.id))
        });
        if !old.tests.is_empty()
            && (old.work != found.work || old.notes.iter().any(|it| it == MIXED))
        {
            found.notes.push(MIXED.to_owned());
        }
        found.tests.extend(old.tests);
    }
}

fn run_test(
    grader: &Grader,
    prepared: Option<&PreparedSubmission>,
    test: &Test,
) -> Vec<TestResult> {
    let without_running = |reason| vec![Outcome::failed(reason).into_result(test)];
    if grader.options.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
        let message = "This test was not run, because grading ran out of time";
        return without_running(because(ReasonKind::NotObserved, message));
    }
    prepared
        .and_then(|prepared| catch_unwind(AssertUnwindSafe(|| drivers::run(prepared, test))).ok())
        .unwrap_or_else(|| without_running(our_fault("gradeline has a bug")))
}

/// Whether a test was not run for a need that a person has passed since.
fn has_test_to_run(grader: &Grader, found: &SubmissionResult) -> bool {
    let (assignment, decided) = (&grader.assignment, grader.override_for(&found.id));
    let blocked = found.tests.iter().filter(|it| score::was_blocked(std::slice::from_ref(it)));
    blocked.filter_map(|result| assignment.test_of(&result.id)).any(|test| {
        let is_needed = |result: &&TestResult| {
            assignment.test_of(&result.id).is_some_and(|other| test.needs.contains(&other.id))
        };
        found.tests.iter().filter(is_needed).all(|result| score::may_pass(result, decided))
    })
}

/// What the course site says of a student is no part of the journal, so it is added here.
fn scored(
    grader: &Grader,
    submission: &Submission,
    mut found: SubmissionResult,
) -> SubmissionResult {
    found.student = submission.student.clone();
    found.notes.splice(0..0, submission.notes.iter().cloned());
    let scoring = Scoring {
        assignment: &grader.assignment,
        only: &grader.options.only,
        leaves_tests_out: grader.options.run.is_some(),
    };
    scoring.score(found, &grader.override_for(&submission.id).cloned().unwrap_or_default())
}
