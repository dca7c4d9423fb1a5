//! Runs one check, in the folder that its dependency left.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use gradeline_console::process::scratch::Folder;
use gradeline_console::sandbox::{Level, TestDir, files};
use gradeline_results::{Reason, ReasonKind};

use super::Check;
use super::programs::Programs;
use super::protocol::{Done, Loaded, Request, Task};
use super::worker::{Source, Worker};
use crate::Grader;
use crate::assignment::{Action, Test};
use crate::drivers::TestRun;
use crate::outcome::Outcome;
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, because, our_fault};

/// Workers that students are done with, and that are as good as new.
#[derive(Clone, Default)]
pub(crate) struct SpareWorkers(Arc<Mutex<Vec<Worker>>>);

/// What the checks of one submission keep between them.
pub(crate) struct CheckState {
    idle: Mutex<Vec<Worker>>,
    /// `None` if every start is to be cold.
    spare: Option<SpareWorkers>,
    /// By the check's name.
    left: Mutex<HashMap<String, Slot>>,
}

type Slot = Arc<OnceLock<Verdict<Arc<Left>>>>;

/// What a check hands on to those that depend on it.
struct Left {
    folder: Folder,
    state: Option<String>,
    failure: Option<Box<Reason>>,
}

impl Drop for CheckState {
    fn drop(&mut self) {
        let Some(SpareWorkers(spare)) = &self.spare else { return };
        let workers: Vec<_> = lock(&self.idle).drain(..).filter(Worker::is_as_new).collect();
        lock(spare).extend(workers);
    }
}

impl CheckState {
    pub(crate) fn new(grader: &Grader) -> Self {
        let spare = grader.host.starts_warm().then(|| grader.spare_workers.clone());
        Self { idle: Mutex::default(), spare, left: Mutex::default() }
    }

    fn left_by(&self, check: &str) -> Slot {
        Arc::clone(lock(&self.left).entry(check.to_owned()).or_default())
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn run(run: TestRun, check: &Check) -> Outcome {
    let (outcome, left) = play(run, check).unwrap_or_else(|it| (Outcome::failed(it), None));
    if let Some(left) = left.filter(|it| it.failure.is_none()) {
        // It is set already if this check was run for another's sake.
        let _ = run.prepared.checks.left_by(&run.test.id).set(Ok(Arc::new(left)));
    }
    outcome
}

/// Gives `test_dir` the files that this check starts with.
pub(crate) fn fill(prepared: &PreparedSubmission, test: &Test, test_dir: &TestDir) -> Verdict {
    match inherited(prepared, test)? {
        Some(left) => test_dir.fill(left.folder.path()).map_err(our_fault),
        None => prepared.fill(test_dir),
    }
}

/// Runs the dependency if this grading has not, as when one check is replayed.
fn inherited(prepared: &PreparedSubmission, test: &Test) -> Verdict<Option<Arc<Left>>> {
    let mut tests = prepared.grader.assignment.tests.iter();
    let Some(test @ Test { action: Action::Check50(check), .. }) =
        tests.find(|it| test.needs.contains(&it.id))
    else {
        return Ok(None);
    };
    let run_now = || {
        let (_, left) = play(TestRun { prepared, test, round: 0 }, check)?;
        left.map(Arc::new).ok_or_else(|| our_fault("a check left no folder"))
    };
    let left = prepared.checks.left_by(&test.id).get_or_init(run_now).clone()?;
    // A person may have passed the dependency all the same.
    let is_decided = prepared.grader.override_for(&prepared.submission.id).is_some();
    left.failure.clone().filter(|_| !is_decided).map_or(Ok(Some(left)), Err)
}

/// The second part is there if another check depends on this one.
fn play(run: TestRun, check: &Check) -> Verdict<(Outcome, Option<Left>)> {
    let TestRun { prepared, test, .. } = run;
    let before = inherited(prepared, test)?;
    let mut worker = worker_for(prepared, check)?;
    let test_dir = worker.test_dir().clone();
    fill(prepared, test, &test_dir)?;
    worker.patience = check.timeout * 2 + Duration::from_secs(10);
    let task = Task {
        check: &test.id,
        folder: &prepared.place(""),
        seed: run.seed().value(),
        state: before.as_ref().and_then(|it| it.state.as_deref()),
    };
    let mut programs = Programs::new(run, test_dir.clone());
    let (Done { reason, state, log, notes }, is_spoilt) = serve(&mut worker, &task, &mut programs)?;
    let outcome =
        Outcome { notes, reason: reason.clone(), ..programs.finish(log, reason.is_some())? };
    // Below these levels, a program could have reached the worker.
    let is_apart = matches!(test_dir.sandbox().level(), Level::Full | Level::Files);
    let worker = (is_apart && !is_spoilt).then_some(worker);
    let is_needed = prepared.grader.assignment.tests.iter().any(|it| it.needs.contains(&test.id));
    let keep = || {
        let folder = Folder::private()?;
        files::copy(test_dir.folder(), folder.path(), None)?;
        io::Result::Ok(Left { folder, state, failure: reason })
    };
    let left = is_needed.then(keep).transpose().map_err(our_fault)?;
    lock(&prepared.checks.idle).extend(worker.filter(|_| test_dir.empty().is_ok()));
    Ok((outcome, left))
}

fn worker_for(prepared: &PreparedSubmission, check: &Check) -> Verdict<Worker> {
    let grader = prepared.grader;
    let own = lock(&prepared.checks.idle).pop();
    if let Some(worker) = own.or_else(|| lock(&grader.spare_workers.0).pop()) {
        return Ok(worker);
    }
    tracing::debug!("starting a worker for the checks");
    let (folder, private) = (&grader.assignment.folder, &grader.options.private);
    let source = Source { checks: &check.all, folder, private };
    match Worker::start(&grader.host, source, false).map_err(our_fault)? {
        (worker, Loaded::Ready) => Ok(worker),
        (_, Loaded::Refused { message }) => Err(our_fault(message)),
        _ => Err(our_fault("the checks have changed since they were loaded")),
    }
}

/// Answers a check's requests. Also gives whether the worker has been spoilt.
fn serve(worker: &mut Worker, task: &Task, programs: &mut Programs) -> Verdict<(Done, bool)> {
    let broken =
        |error| because(ReasonKind::AssignmentError, format!("The check broke off: {error}"));
    let (mut done, mut is_spoilt) = (None, false);
    worker.begin(task).map_err(broken)?;
    loop {
        let turn = match worker.receive().map_err(broken)? {
            Request::Start(launch) => programs.start(launch)?,
            Request::Type { program, keys } => programs.type_keys(program, keys)?,
            Request::Wait { program, seconds } => programs.wait(program, seconds)?,
            Request::Kill { program } => {
                programs.kill(program);
                continue;
            }
            Request::Spoil => {
                is_spoilt = true;
                continue;
            }
            Request::Done(said) => {
                done = Some(said);
                continue;
            }
            Request::Ended => {
                let done = done.ok_or_else(|| match is_spoilt {
                    true => because(ReasonKind::ExitedEarly, "The program ended the check early"),
                    false => broken(io::Error::other("its Python process ended")),
                })?;
                return Ok((done, is_spoilt));
            }
        };
        worker.send(&turn).map_err(broken)?;
    }
}
