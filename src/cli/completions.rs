//! `gradeline completions`.

use clap::CommandFactory;
use clap_complete::Shell;
use gradeline_text::failure::Failure;

use super::{Cli, Outcome};

/// Print a completion script for your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline completions bash > ~/.local/share/bash-completion/completions/gradeline
  gradeline completions zsh > \"${fpath[1]}/_gradeline\"
  gradeline completions fish > ~/.config/fish/completions/gradeline.fish")]
pub(super) struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "gradeline", &mut script);
    super::print(&String::from_utf8_lossy(&script))?;
    Ok(Outcome::Passed)
}
