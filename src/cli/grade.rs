//! `gradeline grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use gradeline_grade::assignment;
use gradeline_grade::authoring::update;
use gradeline_grade::grade::Grader;
use gradeline_grade::store::{Fingerprint, Key, Shard, Store};
use gradeline_grade::submission::Submission;
use gradeline_results::Transcripts;
use gradeline_results::{self as results, Results, Status, SubmissionResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
use indicatif::{ProgressBar, ProgressStyle};

use super::grading::{Author, Job, Setup};
use super::report::Delivery;
use super::{Outcome, tell};

/// Play programs and score them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline grade grader/math-game ada/
  gradeline grade grader/math-game --class submissions.zip --out results
  gradeline grade week-1 model/ --update")]
pub(super) struct Args {
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    delivery: Delivery,
    /// Write results, grades and feedback to this folder, and reuse what it already holds
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Tests to run at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Grade this test only (repeatable)
    #[arg(long, value_name = "TEST_ID", conflicts_with = "gradebook")]
    only: Vec<String>,
    /// Grade the I-th of N about equal parts of the class
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Start no test after this long, and mark whoever has tests left for review
    #[arg(long, value_name = "SECONDS", conflicts_with = "out")]
    deadline: Option<u32>,
    /// First rewrite the expected text to what SUBMISSION, your model solution, prints
    #[arg(long, conflicts_with_all = ["class", "shard", "overrides"])]
    update: bool,
}

pub(super) fn run(mut args: Args) -> Result<Outcome, Failure> {
    args.setup.deadline = args.deadline.map(|it| Instant::now() + Duration::from_secs(it.into()));
    let mut job = match args.update {
        true => update(&args)?,
        false => args.setup.load(&args.only, args.out.as_deref())?,
    };
    if let Some(shard) = args.shard {
        job.submissions.retain(|submission| shard.holds(&submission.id));
    }
    let grader = &job.grader;
    let assignment = &grader.assignment;
    args.delivery.check(&assignment.name, job.submissions.len(), args.out.as_deref())?;
    let open = |out: &PathBuf| Store::open(out, &assignment.name, &assignment.path);
    let mut store = args.out.as_ref().map(open).transpose()?;
    let mut transcripts = Transcripts::default();
    let mut submissions =
        grade_all(&args, grader, &job.submissions, store.as_mut(), &mut transcripts)?;
    store.map(Store::close).transpose()?;
    for (result, submission) in submissions.iter_mut().zip(&job.submissions) {
        for test in result.tests.iter_mut().filter(|test| test.status != Status::Passed) {
            test.reproduce = Some(args.setup.command_for(submission, &test.id));
        }
    }
    let results = Results {
        version: results::VERSION,
        assignment: assignment.name.clone(),
        seed: args.setup.seed,
        host: grader.host.describe(),
        submissions,
        not_understood: std::mem::take(&mut job.not_understood),
    };
    args.delivery.deliver(&results, &transcripts, args.out.as_deref())?;
    Ok(super::report::outcome(&results))
}

/// Shows and makes the changes, and gives a job with the assignment as it then stands.
fn update(args: &Args) -> Result<Job, Failure> {
    if args.setup.submissions.len() != 1 {
        return Err(Failure::Input("`--update` takes one submission: your model solution".into()));
    }
    let path = assignment::locate(&args.setup.assignment)?;
    let document = Document::read(&path)?;
    let before = assignment::from_document(&document, &path)?;
    let mut job = args.setup.job(before, &args.only, args.out.as_deref(), Author::User)?;
    let plan = update::plan(&job.grader, &job.submissions[0], &document, &args.only)?;
    plan.left_alone.iter().for_each(|why| tell("warning", why));
    for change in &plan.changes {
        tell("changes", &format!("\n{}", ci_log::plain(&change.diff())));
        change.write()?;
        tell("note", &format!("updated {}", change.name()));
    }
    if plan.changes.is_empty() && plan.left_alone.is_empty() {
        tell("note", "there is no expected text to update");
    }
    job.grader.assignment = assignment::load(&path)?;
    Ok(job)
}

/// The results in the submissions' order, from the store where nothing has changed. Their
/// transcripts go to `transcripts`.
fn grade_all(
    args: &Args,
    grader: &Grader,
    submissions: &[Submission],
    store: Option<&mut Store>,
    transcripts: &mut Transcripts,
) -> Result<Vec<SubmissionResult>, Failure> {
    let common = store.as_ref().map(|_| args.setup.fingerprint(grader, &args.only));
    let key = |submission| Some(submission_key(common.clone()?, grader, submission));
    let keys: Vec<_> = submissions.iter().map(key).collect();
    let stored = |(submission, key): (&Submission, &Option<Key>)| {
        store.as_ref()?.reuse(&submission.id, key.as_ref()?)
    };
    let mut set_aside = |mut result| match transcripts.set_aside(&mut result) {
        Ok(()) => Ok(result),
        Err(error) => Err(Failure::Machine(format!("can't write a temporary file: {error}"))),
    };
    let results =
        submissions.iter().zip(&keys).map(|it| stored(it).map(&mut set_aside).transpose());
    let results: Vec<_> = results.collect::<Result<_, _>>()?;
    let due: Vec<_> = (0..results.len()).filter(|&index| results[index].is_none()).collect();
    if due.len() < results.len() {
        tell(
            "note",
            &format!(
                "{} of {} submissions are unchanged, and keep their results",
                results.len() - due.len(),
                results.len()
            ),
        );
    }
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(due.len() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let jobs = args
        .jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let state = Mutex::new((results, store, set_aside, Ok(())));
    let wanted: Vec<_> = due.iter().map(|&index| submissions[index].clone()).collect();
    grader.grade(&wanted, jobs, |number, result| {
        let (results, store, set_aside, kept) =
            &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        if let (Some(store), Some(key), Ok(())) = (store, &keys[due[number]], &kept) {
            *kept = store.record(key.clone(), &result);
        }
        match set_aside(result) {
            Ok(result) => results[due[number]] = Some(result),
            Err(failure) => *kept = Err(failure),
        }
        bar.inc(1);
        kept.is_ok()
    });
    bar.finish_and_clear();
    let (results, _, _, kept) = state.into_inner().unwrap_or_else(PoisonError::into_inner);
    kept.map(|()| results.into_iter().flatten().collect())
}

fn submission_key(mut fingerprint: Fingerprint, grader: &Grader, submission: &Submission) -> Key {
    let Submission { id, student, notes, folder, .. } = submission;
    fingerprint
        .add(format!("{:?}", (id, student, notes, folder.as_ref().err(), grader.override_for(id))));
    if let Ok(folder) = folder {
        fingerprint.add_content(folder, &|path| {
            path.ends_with(".git") || gradeline_grade::submission::is_results(path)
        });
    }
    fingerprint.key()
}
