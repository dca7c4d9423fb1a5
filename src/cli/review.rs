//! `gradeline review`.

use std::path::PathBuf;

use gradeline_text::failure::Failure;
use gradeline_text::{ci_log, printable};

use super::{Outcome, print, tell};

/// Decide in the browser what waits for a person, and mark by hand
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline review graded
  gradeline review graded --marks style.csv")]
pub(super) struct Args {
    /// The folder that `gradeline grade --out` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The port on 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Take marks from this CSV file, instead of serving the page
    #[arg(long, value_name = "FILE", conflicts_with = "port")]
    marks: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    if let Some(table) = &args.marks {
        let changes = gradeline_review::import_marks(&args.folder, table)?;
        let lines: String = changes.iter().map(|change| format!("{change}\n")).collect();
        print(&ci_log::plain(&printable(&lines)))?;
        tell("note", &format!("changes saved in overrides.yaml: {}", changes.len()));
        return Ok(Outcome::Passed);
    }
    gradeline_review::serve(&args.folder, args.port.unwrap_or(0), |link| {
        tell("note", "whoever has this link can change grades; Ctrl-C stops the server");
        print(&format!("Review: {link}\n"))
    })?;
    Ok(Outcome::Passed)
}
