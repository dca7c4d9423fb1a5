//! `gradeline bundle`.

use std::path::PathBuf;

use gradeline_grade::assignment;
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::{Outcome, print, tell};
use crate::bundle::{self, Options};

const FILE_NAME: &str = "autograder.zip";

/// Write a Gradescope autograder for an assignment
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline bundle grader/math-game
  gradeline bundle lab-3 --install python3-numpy --out lab-3.zip")]
pub(super) struct Args {
    /// The assignment's folder, or its YAML file
    assignment: PathBuf,
    /// The zip to write
    #[arg(long, short, value_name = "FILE", default_value = FILE_NAME)]
    out: PathBuf,
    /// End with a result after this long; keep it under Gradescope's own timeout of 600
    #[arg(long, value_name = "SECONDS", default_value_t = 540)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..2400))]
    deadline: u64,
    /// Also install this Ubuntu package (repeatable)
    #[arg(long, value_name = "PACKAGE")]
    install: Vec<String>,
    /// Also run this Bash script as the image is built
    #[arg(long, value_name = "FILE")]
    setup: Option<PathBuf>,
    /// Decides the programs' random numbers and clocks [default: as in `grade`]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Confine programs at this level [default: the strongest that the container offers]
    // The weaker levels would leave the tests open to the student's program.
    #[arg(long, value_name = "LEVEL", value_parser = ["full", "files", "user"])]
    sandbox: Option<String>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let assignment = assignment::load(&args.assignment)?;
    assignment.warnings.iter().for_each(|warning| tell("warning", warning));
    let target = if args.out.is_dir() { args.out.join(FILE_NAME) } else { args.out };
    let seed = args.seed.map(|seed| format!("--seed={seed}"));
    let sandbox = args.sandbox.map(|level| format!("--sandbox={level}"));
    let options = Options {
        deadline: args.deadline,
        arguments: seed.into_iter().chain(sandbox).collect(),
        packages: args.install,
        setup: args.setup,
    };
    let summary = bundle::write(&assignment, &options, &target)?;
    summary.warnings.iter().for_each(|warning| tell("warning", warning));

    let points = assignment.tests.iter().filter(|test| !test.extra_credit).map(|test| test.points);
    let points = (points.sum::<f64>() * 100.0).round() / 100.0;
    let mut text = format!(
        "Wrote {}. Upload it to Gradescope, and set the autograder's points to {points}.\n",
        target.display()
    );
    let lists = [("Installs, where missing", summary.packages), ("Left out", summary.left_out)];
    for (label, names) in lists.iter().filter(|(_, names)| !names.is_empty()) {
        text += &format!("{label}: {}\n", names.join(", "));
    }
    print(&printable(&text))?;
    Ok(Outcome::Passed)
}
