//! `gradeline bundle`.

use std::path::PathBuf;

use gradeline_grade::Grader;
use gradeline_grade::assignment::{self, Action, Assignment, Test};
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::grading::DEFAULT_SEED;
use super::{Outcome, print, tell};
use crate::bundle::{self, Options, kit};

const FILE_NAME: &str = "autograder.zip";

/// Write a Gradescope autograder for an assignment, or a kit for students
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline bundle grader/math-game
  gradeline bundle lab-3 --for students
  gradeline bundle lab-3 --install python3-numpy --out lab-3.zip")]
pub(super) struct Args {
    /// The assignment's folder, or its YAML file
    assignment: PathBuf,
    /// Who it is for
    #[arg(long = "for", value_name = "WHOM", value_enum, default_value_t = Reader::Gradescope)]
    reader: Reader,
    /// The zip to write [default: autograder.zip, or FOLDER-kit.zip for students]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For students: also include this file or folder, which lies beside the YAML (repeatable)
    #[arg(long, value_name = "PATH", conflicts_with_all = ["deadline", "install", "setup", "sandbox"])]
    include: Vec<String>,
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

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Reader {
    /// Every test, the model and gradeline itself
    Gradescope,
    /// The visible tests alone, and no model
    Students,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let assignment = assignment::load(&args.assignment)?;
    assignment.warnings.iter().for_each(|warning| tell("warning", warning));
    if args.reader == Reader::Students {
        return for_students(&args, &assignment);
    }
    if !args.include.is_empty() {
        return Err(Failure::Input("`--include` goes with `--for students`".into()));
    }
    let target = target(&args, FILE_NAME);
    let seed = args.seed.map(|seed| format!("--seed={seed}"));
    let sandbox = args.sandbox.map(|level| format!("--sandbox={level}"));
    let options = Options {
        deadline: args.deadline,
        arguments: seed.into_iter().chain(sandbox).collect(),
        packages: args.install,
        setup: args.setup,
    };
    let points = points(&assignment)?;
    let summary = bundle::write(&assignment, &options, &target)?;
    summary.warnings.iter().for_each(|warning| tell("warning", warning));

    let mut text = format!(
        "Wrote {}. Upload it to Gradescope, and set the autograder's points to {points}.\n",
        target.display()
    );
    text +=
        &listed(&[("Installs, where missing", summary.packages), ("Left out", summary.left_out)]);
    print(&printable(&text))?;
    Ok(Outcome::Passed)
}

/// A suite with no `points` has those of its cases' weights, so its cases are listed first.
fn points(assignment: &Assignment) -> Result<f64, Failure> {
    let is_weighed = |test: &&Test| matches!(&test.action, Action::Suite(it) if !it.has_points);
    let only: Vec<_> = assignment.tests.iter().filter(is_weighed).map(|it| it.id.clone()).collect();
    let options = gradeline_grade::Options { only, is_own_code: true, ..Default::default() };
    let grader = (!options.only.is_empty()).then(|| Grader::new(assignment.clone(), options));
    let grader = grader.transpose()?;
    let tests = &grader.as_ref().map_or(assignment, |it| &it.assignment).tests;
    let points: f64 = tests.iter().filter(|test| !test.extra_credit).map(|test| test.points).sum();
    Ok((points * 100.0).round() / 100.0)
}

fn for_students(args: &Args, assignment: &Assignment) -> Result<Outcome, Failure> {
    if !args.install.is_empty() || args.setup.is_some() || args.sandbox.is_some() {
        let message =
            "`--install`, `--setup` and `--sandbox` are for Gradescope, and not for students";
        return Err(Failure::Input(message.into()));
    }
    let folder = assignment.folder.file_name().unwrap_or_default().display();
    let target = target(args, &format!("{folder}-kit.zip"));
    let seed = args.seed.unwrap_or(DEFAULT_SEED);
    let options = gradeline_grade::Options { seed, is_own_code: true, ..Default::default() };
    let summary = kit::write(assignment, options, &args.include, &target)?;
    summary.warnings.iter().for_each(|warning| tell("warning", warning));
    let lists = listed(&[
        ("Tests", summary.tests),
        ("Tests left out", summary.tests_left_out),
        ("Your files that students get", summary.files),
        ("Files left out", summary.files_left_out),
    ]);
    let advice = "Students put it beside their program, and run `gradeline check`";
    print(&printable(&format!("Wrote {}. {advice}.\n{lists}", target.display())))?;
    Ok(Outcome::Passed)
}

fn target(args: &Args, default_name: &str) -> PathBuf {
    match &args.out {
        Some(folder) if folder.is_dir() => folder.join(default_name),
        out => out.clone().unwrap_or(default_name.into()),
    }
}

/// A line for each list that is not empty.
fn listed(lists: &[(&str, Vec<String>)]) -> String {
    let filled = lists.iter().filter(|(_, names)| !names.is_empty());
    filled.map(|(label, names)| format!("{label}: {}\n", names.join(", "))).collect()
}
