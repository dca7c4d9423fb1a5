//! `gradeline init`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use gradeline_grade::assignment;
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::Outcome;
use crate::init::{self, SUBMISSIONS};

/// Start an assignment, with sample submissions to try it on
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline init week-1
  gradeline init demo --example math-game")]
pub(super) struct Args {
    /// The folder to write it in; nothing in it is overwritten
    dir: PathBuf,
    /// Write one of the ready assignments instead of the small starter
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(init::example_names()))]
    example: Option<String>,
}

pub(super) fn run(Args { dir, example }: Args) -> Result<Outcome, Failure> {
    init::write(&dir, example.as_deref())?;
    let samples = dir.join(SUBMISSIONS);
    let target = match samples.is_dir() {
        true => format!("--class {}", shell_word(&samples)),
        false => "SUBMISSION".to_owned(),
    };
    super::print(&printable(&format!(
        "Wrote {}. Try it:\n\n    gradeline grade {} {target}\n",
        dir.join(assignment::FILE_NAME).display(),
        shell_word(&dir),
    )))?;
    Ok(Outcome::Passed)
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), |quoted| quoted.into_owned())
}
