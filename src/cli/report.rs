//! `gradeline report`, and the options for handing out results that `grade` shares.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use gradeline_report::gradebook::Gradebook;
use gradeline_report::roster::Roster;
use gradeline_report::{self as report, Format, Grading, classroom50, gradescope};
use gradeline_results::Transcripts;
use gradeline_results::{Results, TestResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;

use super::{Outcome, out_folder, tell};

/// Merge result files, and render them in any format or into a gradebook
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline report shard-1 shard-2 --out graded
  gradeline report graded --format csv
  gradeline report graded --gradebook canvas-export.csv --column 'Math game'")]
pub(super) struct Args {
    /// Result files, --out folders, or folders of either
    #[arg(required = true, value_name = "FILE_OR_DIR")]
    results: Vec<PathBuf>,
    /// Write results.json, grades.csv, index.html and feedback files here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Report on this submission alone
    #[arg(long, value_name = "ID", conflicts_with = "out")]
    student: Option<String>,
    #[command(flatten)]
    delivery: Delivery,
}

// Where results go, besides `--out`.
#[derive(clap::Args)]
pub(super) struct Delivery {
    /// What to print
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Fill in a copy of this gradebook from Canvas, Moodle or Brightspace
    #[arg(long, value_name = "FILE")]
    gradebook: Option<PathBuf>,
    /// The gradebook's column, by title or id [default: the one named like the assignment]
    #[arg(long, value_name = "TITLE", requires = "gradebook")]
    column: Option<String>,
    /// Convert scores to the points that the gradebook's column is out of
    #[arg(long, requires = "gradebook")]
    scale: bool,
    /// Where the copy goes [default: NAME-filled.csv, under --out or beside the original]
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    gradebook_out: Option<PathBuf>,
    /// GitHub Classroom's roster or grades as CSV, which say whose each repository is
    #[arg(long, value_name = "FILE", requires = "gradebook")]
    roster: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    for path in args.results.iter().filter(|path| path.is_dir()) {
        let inner = fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path());
        inner.chain([path.clone()]).try_for_each(|folder| out_folder::catch_up(&folder))?;
    }
    let mut transcripts = Transcripts::default();
    let mut results = report::read_all(&args.results, &mut transcripts)?;
    if let Some(id) = &args.student {
        results.submissions.retain(|submission| submission.id == *id);
        results.not_understood.clear();
        if results.submissions.is_empty() {
            let message = format!("no submission has the id {id:?}; `--format csv` lists them");
            return Err(Failure::Input(message));
        }
    }
    args.delivery.check(&results.assignment, results.submissions.len(), args.out.as_deref())?;
    if let Some(folder) = &args.out {
        report::write_folder(Grading { results: &results, transcripts: &transcripts }, folder)?;
    }
    args.delivery.deliver(&results, &transcripts, args.out.as_deref())?;
    Ok(outcome(&results))
}

/// How a grading turned out, for the exit code.
pub(super) fn outcome(results: &Results) -> Outcome {
    let outcomes = results.submissions.iter().map(|submission| {
        if submission.score.is_none() {
            Outcome::Faulty
        } else if submission.tests.iter().any(TestResult::counts_against) {
            Outcome::NotPassed
        } else {
            Outcome::Passed
        }
    });
    outcomes.max().unwrap_or(Outcome::Passed)
}

impl Delivery {
    /// Refuses a format or a gradebook that won't fit, before time is spent on grading.
    pub(super) fn check(
        &self,
        assignment: &str,
        submissions: usize,
        out: Option<&Path>,
    ) -> Result<(), Failure> {
        self.format.check(submissions)?;
        let Some(path) = &self.gradebook else { return Ok(()) };
        if out.is_some_and(|folder| report::is_folder_file(path, folder)) {
            let message = format!("--out would overwrite {}; move it first", path.display());
            return Err(Failure::Input(message));
        }
        self.roster.as_deref().map(Roster::read).transpose()?;
        Gradebook::read(path)?.column(self.column.as_deref(), assignment).map(drop)
    }

    /// Prints the format and fills in the gradebook.
    pub(super) fn deliver(
        &self,
        results: &Results,
        transcripts: &Transcripts,
        out: Option<&Path>,
    ) -> Result<(), Failure> {
        let grading = Grading { results, transcripts };
        report::write(grading, self.format, &mut BufWriter::new(anstream::stdout().lock()))?;
        self.accompany(grading)?;
        let Some(path) = &self.gradebook else { return Ok(()) };

        let identified =
            self.roster.as_deref().map(|path| identified(results, path)).transpose()?;
        let results = identified.as_ref().unwrap_or(results);
        let gradebook = Gradebook::read(path)?;
        let column = gradebook.column(self.column.as_deref(), &results.assignment)?;
        let target = self.gradebook_out.clone().unwrap_or_else(|| filled_copy(path, out));
        let filled = gradebook.fill(results, column, self.scale, &target)?;
        for warning in &filled.warnings {
            tell("warning", &ci_log::plain(warning));
        }
        tell("gradebook", &ci_log::plain(&filled.summary));
        Ok(())
    }

    /// Gives a site what it takes besides the format's own text.
    fn accompany(&self, Grading { results, transcripts }: Grading) -> Result<(), Failure> {
        match (self.format, &results.submissions[..]) {
            (Format::Gradescope, [only]) => {
                let notes = gradescope::for_staff(only);
                if !notes.is_empty() {
                    tell("for course staff", &format!("\n{}", notes.trim_end()));
                }
            }
            (Format::Classroom50, [only]) => {
                let name = classroom50::FEEDBACK_FILE;
                // The checkout is the student's, so the name may be taken by a link.
                _ = fs::remove_file(name);
                transcripts
                    .restore(only)
                    .and_then(|only| {
                        let feedback = classroom50::feedback(&results.assignment, &only);
                        File::create_new(name)?.write_all(feedback.as_bytes())
                    })
                    .map_err(|error| Failure::Machine(format!("can't write {name}: {error}")))?;
                let risk = "on Classroom 50, students can download the assignment's folder, \
                            with any hidden tests and model solution";
                tell("warning", risk);
            }
            _ => {}
        }
        Ok(())
    }
}

/// The results, with each repository's owners as the roster at `path` gives them.
fn identified(results: &Results, path: &Path) -> Result<Results, Failure> {
    let (roster, mut results) = (Roster::read(path)?, results.clone());
    for submission in &mut results.submissions {
        if !roster.identify(&submission.id, &mut submission.student) {
            tell("warning", &ci_log::plain(&format!("{:?} is not in the roster", submission.id)));
        }
    }
    Ok(results)
}

fn filled_copy(original: &Path, out: Option<&Path>) -> PathBuf {
    let mut name = original.file_stem().unwrap_or_default().to_owned();
    name.push("-filled.csv");
    out.map_or_else(|| original.with_file_name(&name), |folder| folder.join(&name))
}
