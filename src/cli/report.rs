//! `gradeline report`, and the options for handing out results that `grade` shares.

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use gradeline_report::gradebook::Gradebook;
use gradeline_report::{self as report, Format, Grading};
use gradeline_results::Transcripts;
use gradeline_results::{Results, TestResult};
use gradeline_text::ci_log;
use gradeline_text::failure::Failure;

use super::{Outcome, tell};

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
    /// Fill in a copy of this Canvas gradebook export or Moodle grading worksheet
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
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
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
        Gradebook::read(path)?.column(self.column.as_deref(), assignment).map(drop)
    }

    /// Writes the folder, prints the format and fills in the gradebook.
    pub(super) fn deliver(
        &self,
        results: &Results,
        transcripts: &Transcripts,
        out: Option<&Path>,
    ) -> Result<(), Failure> {
        let grading = Grading { results, transcripts };
        if let Some(folder) = out {
            report::write_folder(grading, folder)?;
        }
        report::write(grading, self.format, &mut BufWriter::new(anstream::stdout().lock()))?;
        let Some(path) = &self.gradebook else { return Ok(()) };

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
}

fn filled_copy(original: &Path, out: Option<&Path>) -> PathBuf {
    let mut name = original.file_stem().unwrap_or_default().to_owned();
    name.push("-filled.csv");
    out.map_or_else(|| original.with_file_name(&name), |folder| folder.join(&name))
}
