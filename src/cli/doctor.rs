//! `gradeline doctor`.

use std::path::PathBuf;

use super::{Outcome, print};
use crate::console::Means;
use crate::doctor::{self, mischief};
use crate::failure::Failure;

/// Try what this machine offers: the sandbox, exact turns, the clock and the languages
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  gradeline doctor

The exit code is 1 if `grade` would refuse to run here.")]
pub(super) struct Args {
    #[command(flatten)]
    means: Means,
    /// Be the confined program: try the mischief that this file lists
    #[arg(long, hide = true)]
    misbehave: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    if let Some(targets) = args.misbehave {
        return print(&mischief::attempt(&targets)?).map(|()| Outcome::Passed);
    }
    let examination = doctor::examine(args.means)?;
    print(&examination.text)?;
    Ok(if examination.can_grade { Outcome::Passed } else { Outcome::NotPassed })
}
