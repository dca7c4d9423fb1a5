//! `gradeline grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gradeline_grade::Grader;
use gradeline_grade::assignment;
use gradeline_grade::authoring::update;
use gradeline_grade::class::ClassRun;
use gradeline_grade::store::{Shard, Store};
use gradeline_grade::submission::Submission;
use gradeline_results::Transcripts;
use gradeline_results::{self as results, Results, Status, SubmissionResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
use indicatif::{ProgressBar, ProgressStyle};

use super::grading::{Author, Loaded, Setup};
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
    let mut loaded = match args.update {
        true => update(&args)?,
        false => args.setup.load(&args.only, args.out.as_deref())?,
    };
    if let Some(shard) = args.shard {
        loaded.submissions.retain(|submission| shard.holds(&submission.id));
    }
    let grader = &loaded.grader;
    let assignment = &grader.assignment;
    args.delivery.check(&assignment.name, loaded.submissions.len(), args.out.as_deref())?;
    let open = |out: &PathBuf| Store::open(out, &assignment.name, &assignment.path);
    let mut store = args.out.as_ref().map(open).transpose()?;
    let mut transcripts = Transcripts::default();
    let mut submissions =
        grade_all(&args, grader, &loaded.submissions, store.as_mut(), &mut transcripts)?;
    store.map(Store::close).transpose()?;
    for (result, submission) in submissions.iter_mut().zip(&loaded.submissions) {
        for test in result.tests.iter_mut().filter(|test| test.status != Status::Passed) {
            let id = assignment.test_of(&test.id).map_or(&test.id, |whole| &whole.id);
            test.reproduce = Some(args.setup.command_for(submission, id));
        }
    }
    let results = Results {
        version: results::VERSION,
        assignment: assignment.name.clone(),
        seed: args.setup.seed,
        host: grader.describe_host(),
        submissions,
        not_understood: std::mem::take(&mut loaded.not_understood),
    };
    args.delivery.deliver(&results, &transcripts, args.out.as_deref())?;
    Ok(super::report::outcome(&results))
}

/// Shows and makes the changes, and gives a grader with the assignment as it then stands.
fn update(args: &Args) -> Result<Loaded, Failure> {
    if args.setup.submissions.len() != 1 {
        return Err(Failure::Input("`--update` takes one submission: your model solution".into()));
    }
    let path = assignment::locate(&args.setup.assignment)?;
    let document = Document::read(&path)?;
    let before = assignment::from_document(&document, &path)?;
    let mut loaded = args.setup.load_with(before, &args.only, args.out.as_deref(), Author::User)?;
    let plan = update::plan(&loaded.grader, &loaded.submissions[0], &document, &args.only)?;
    plan.left_alone.iter().for_each(|why| tell("warning", why));
    for change in &plan.changes {
        tell("changes", &format!("\n{}", ci_log::plain(&change.diff())));
        change.write()?;
        tell("note", &format!("updated {}", change.name()));
    }
    if plan.changes.is_empty() && plan.left_alone.is_empty() {
        tell("note", "there is no expected text to update");
    }
    loaded.grader.assignment = assignment::load(&path)?;
    Ok(loaded)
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
    let class = ClassRun::new(grader, submissions, store, transcripts)?;
    if let unchanged @ 1.. = submissions.len() - class.due() {
        let all = submissions.len();
        tell(
            "note",
            &format!("{unchanged} of {all} submissions are unchanged, and keep their results"),
        );
    }
    let style = ProgressStyle::with_template("Grading {wide_bar} {pos}/{len}, {eta} left");
    let bar = ProgressBar::new(class.due() as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    bar.tick();
    let jobs = args
        .jobs
        .or_else(|| std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get);
    let results = class.run(jobs, &|| bar.inc(1));
    bar.finish_and_clear();
    results
}
