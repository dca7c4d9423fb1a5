//! `gradeline doctor`.

use std::path::PathBuf;

use gradeline_text::failure::Failure;

use super::{Outcome, print};
use crate::doctor::{self, mischief};

/// Try what this machine offers: the sandbox, exact turns, the clock and the languages
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradeline doctor

The exit code is 1 if `grade` would refuse to run here.")]
pub(super) struct Args {
    #[command(flatten)]
    host_options: super::host_options::HostArgs,
    /// Be the confined program: try the mischief that this file lists
    #[arg(long, hide = true)]
    misbehave: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    if let Some(targets) = args.misbehave {
        return print(&mischief::attempt(&targets)?).map(|()| Outcome::Passed);
    }
    let examination = doctor::examine(args.host_options.into())?;
    print(&examination.text)?;
    Ok(if examination.can_grade { Outcome::Passed } else { Outcome::NotPassed })
}
