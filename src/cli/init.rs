//! `gradeline init`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use gradeline_grade::{Grader, Options, assignment};
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::grading::DEFAULT_SEED;
use super::{Outcome, print, shell_word, tell};
use crate::init::{self, SUBMISSIONS};

/// Start an assignment: from your solution, or with sample submissions to try it on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline init week-1 --model solution.py
  gradeline init week-1
  gradeline init demo --example math-game")]
pub(super) struct Args {
    /// The folder to write it in; nothing in it is overwritten
    dir: PathBuf,
    /// Write one of the ready assignments instead of the small starter
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(init::example_names()))]
    example: Option<String>,
    /// Draft the assignment from your solution: a file, folder or zip
    #[arg(long, value_name = "PATH", conflicts_with = "example")]
    model: Option<PathBuf>,
    #[command(flatten)]
    host_options: super::host_options::HostArgs,
}

pub(super) fn run(Args { dir, example, model, host_options }: Args) -> Result<Outcome, Failure> {
    if let Some(model) = model {
        let options = Options {
            seed: DEFAULT_SEED,
            host_options: host_options.into(),
            is_own_code: true,
            ..Options::default()
        };
        return from_model(&dir, &model, options);
    }
    init::write(&dir, example.as_deref())?;
    let samples = dir.join(SUBMISSIONS);
    let target = match samples.is_dir() {
        true => format!("--class {}", shell_word(&samples)),
        false => "SUBMISSION".to_owned(),
    };
    print(&printable(&format!(
        "Wrote {}. Try it:\n\n    gradeline grade {} {target}\n",
        assignment::locate(&dir)?.display(),
        shell_word(&dir),
    )))?;
    Ok(Outcome::Passed)
}

fn from_model(dir: &Path, model: &Path, options: Options) -> Result<Outcome, Failure> {
    let draft = init::write_from_model(dir, model, options.clone())?;
    let (file, folder) = (dir.join(assignment::FILE_NAME), shell_word(dir));
    print(&printable(&format!("Wrote {}:\n\n{}\n", file.display(), draft.text)))?;
    if let Some(gap) = draft.gap {
        let advice = format!("Type one with `gradeline record {folder} --example`");
        tell("warning", &format!("no example was found that the model runs on. {gap}.\n{advice}"));
        return Ok(Outcome::NotPassed);
    }
    // Choosing the cases shows now what is wrong with the model, and spares the first grading the time.
    if let Err(failure) = assignment::load(dir).and_then(|it| Grader::new(it, options)) {
        tell("warning", &format!("this draft can't grade yet: {failure}"));
        return Ok(Outcome::NotPassed);
    }
    print(&printable(&format!(
        "Read the examples, and then:\n\n    gradeline audit {folder}\n    gradeline grade {folder} SUBMISSION\n"
    )))?;
    Ok(Outcome::Passed)
}
