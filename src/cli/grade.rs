//! `gradeline grade`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use gradeline_grade::Grader;
use gradeline_grade::assignment::{self, overrides};
use gradeline_grade::authoring::update;
use gradeline_grade::class::ClassRun;
use gradeline_grade::graded::Record;
use gradeline_grade::store::{Shard, Store};
use gradeline_grade::submission::{Site, Submission};
use gradeline_report::Grading;
use gradeline_results::Transcripts;
use gradeline_results::{self as results, Results, SubmissionResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;

use super::grading::{Author, Loaded, Setup};
use super::report::Delivery;
use super::{Outcome, jobs, out_folder, progress_bar, sources, tell};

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
    /// Also write each student's own code to a folder in DIR, for JPlag, Dolos or compare50
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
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
    /// Under `gradeline check`: that command, as the student typed it.
    #[arg(skip)]
    check: Option<String>,
}

pub(super) fn run(mut args: Args) -> Result<Outcome, Failure> {
    args.setup.deadline = args.deadline.map(|it| Instant::now() + Duration::from_secs(it.into()));
    args.recall_overrides();
    if let Some(folder) = &args.sources {
        sources::check(folder, args.setup.submissions.iter().chain(&args.setup.class))?;
    }
    let mut loaded = match args.update {
        true => update(&args)?,
        false if args.check.is_some() => {
            let kit = assignment::load(&args.setup.assignment)?;
            args.setup.load_with(kit, &args.only, None, Author::OneStudent)?
        }
        false => args.setup.load(&args.only, args.out.as_deref())?,
    };
    if let Some(shard) = args.shard {
        loaded.submissions.retain(|submission| shard.holds(&submission.id));
    }
    find_times(&mut loaded);
    let grader = &loaded.grader;
    let assignment = &grader.assignment;
    args.delivery.check(&assignment.name, loaded.submissions.len(), args.out.as_deref())?;
    let open = |out: &PathBuf| Store::open(out, &assignment.name, &assignment.path);
    let mut store = args.out.as_ref().map(open).transpose()?;
    let mut class: Vec<_> = loaded.submissions.iter().chain(&loaded.passed_over).collect();
    if let Some(folder) = &args.sources {
        let count = sources::write(folder, assignment, &class)?;
        tell("note", &format!("folders of code in {}: {count}", folder.display()));
    }
    class.retain(|submission| store.as_ref().is_some_and(|store| store.has(&submission.id)));
    let stored = class;
    let mut transcripts = Transcripts::default();
    let mut submissions =
        grade_all(&args, grader, &loaded.submissions, store.as_mut(), &mut transcripts)?;
    store.map(Store::close).transpose()?;
    let frame = Results {
        version: results::VERSION,
        assignment: assignment.name.clone(),
        seed: args.setup.seed,
        host: grader.describe_host(),
        submissions: Vec::new(),
        not_understood: std::mem::take(&mut loaded.not_understood),
    };
    let invocation = args.setup.invocation(args.out.as_deref());
    let record = Record::new(invocation.clone(), &args.only, frame.clone(), &loaded.submissions);
    record.add_all_commands(&mut submissions, assignment, grader.overrides());
    if let Some(command) = &args.check {
        for test in submissions.iter_mut().flat_map(|it| &mut it.tests) {
            let id = assignment.test_of(&test.id).map_or(&test.id, |whole| &whole.id);
            let again = format!("{command} --only {}", shlex::try_quote(id).unwrap_or_default());
            test.reproduce = test.reproduce.as_ref().and(Some(again));
        }
    }
    let results = Results { submissions, ..frame.clone() };
    match &args.out {
        Some(out) if args.is_partial() => {
            let earlier = (!stored.is_empty()).then(|| Record::new(invocation, &[], frame, stored));
            out_folder::update(out, record, earlier, assignment, grader.overrides())?;
        }
        Some(out) => {
            let grading = Grading { results: &results, transcripts: &transcripts };
            out_folder::write(out, record, grading, grader.overrides())?;
        }
        None => {}
    }
    args.delivery.deliver(&results, &transcripts, args.out.as_deref())?;
    Ok(super::report::outcome(&results))
}

impl Args {
    pub(super) fn for_own_folder(self, command: String) -> Self {
        Self { check: Some(command), ..self }
    }

    fn is_partial(&self) -> bool {
        !self.only.is_empty() || !self.setup.student.is_empty()
    }

    /// Decisions that the last grading was given must not drop out unnoticed.
    fn recall_overrides(&mut self) {
        let Some(out) = self.out.as_ref().filter(|_| self.setup.overrides.is_none()) else {
            return;
        };
        let named = Record::read(out).ok().flatten().and_then(|record| record.named_overrides(out));
        match named.filter(|path| path.exists()) {
            // The rest of the class keeps its scores.
            Some(path) if self.is_partial() => self.setup.overrides = Some(path),
            Some(path) => tell(
                "warning",
                &format!(
                    "the decisions in {} no longer count; name it with --overrides, or keep them in {}",
                    path.display(),
                    out.join(overrides::FILE_NAME).display()
                ),
            ),
            None => {}
        }
    }
}

/// Gives clones the time of their last commit, and warns of work whose time nobody knows.
fn find_times(loaded: &mut Loaded) {
    let grader = &loaded.grader;
    if grader.assignment.late.as_ref().is_none_or(|rule| rule.due.is_none()) {
        return;
    }
    let mut unknown = 0;
    for submission in loaded.submissions.iter_mut().filter(|it| it.student.handed_in.is_none()) {
        submission.student.handed_in = submission.last_commit().map(|time| time.to_string());
        let is_given = grader.override_for(&submission.id).is_some_and(|it| it.handed_in.is_some());
        unknown += usize::from(submission.student.handed_in.is_none() && !is_given);
    }
    // Canvas says which work is late.
    if unknown > 0 && loaded.site != Some(Site::Canvas) {
        let advice = "they count as on time, unless the overrides give `handed_in`";
        tell(
            "warning",
            &format!("submissions with no time from a site or a commit: {unknown}; {advice}"),
        );
    }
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
    let bar = progress_bar("Grading", class.due());
    bar.tick();
    let results = class.run(jobs(args.jobs), &|| bar.inc(1));
    bar.finish_and_clear();
    results
}
