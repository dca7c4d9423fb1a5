//! `gradeline audit`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use gradeline_grade::assignment;
use gradeline_grade::audit::{self, Settings};
use gradeline_text::failure::Failure;
use gradeline_text::{ci_log, printable};

use super::grading::{DEFAULT_SEED, Setup};
use super::{Outcome, jobs, print, progress_bar};

/// Test an assignment's tests: find bugs that get full marks, and wordings that don't
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline audit week-1
  gradeline audit week-1 --model solution/ --format json")]
pub(super) struct Args {
    /// The assignment's folder, or its YAML file
    assignment: PathBuf,
    /// Your solution: a folder, file or zip [default: the assignment's `model`]
    #[arg(long, value_name = "PATH")]
    model: Option<PathBuf>,
    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Show every case that `compare` chose, and not a sample
    #[arg(long)]
    cases: bool,
    /// Try at most this many mutants, evenly spread over the model
    #[arg(long, value_name = "N", default_value_t = 400)]
    mutants: usize,
    /// Programs to run at a time [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Decides the programs' random numbers and clocks
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    host_options: super::host_options::HostArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let assignment = assignment::load(&args.assignment)?;
    if args.model.is_none() && assignment.models.is_empty() {
        let message = "this assignment has no `model`; name your solution with `--model PATH`";
        return Err(Failure::Input(message.into()));
    }
    let loaded = Setup::load_model(assignment, args.model, args.seed, args.host_options)?;
    let settings = Settings { jobs: jobs(args.jobs), most_mutants: args.mutants };
    let bar = progress_bar("Mutants", 0);
    let found = audit::audit(&loaded.grader, &loaded.submissions[0], &settings, &|done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    let found = found?;
    print(&match args.format {
        Format::Text => ci_log::plain(&printable(&found.text(args.cases))).into_owned(),
        Format::Json => {
            serde_json::to_string_pretty(&found).map_err(|it| Failure::Machine(it.to_string()))?
                + "\n"
        }
    })?;
    Ok(if found.has_missed() { Outcome::NotPassed } else { Outcome::Passed })
}
