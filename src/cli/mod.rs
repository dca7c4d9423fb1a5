//! Turns arguments into calls, and failures into exit codes. Not part of the library's API.

mod audit;
mod bundle;
mod check;
mod completions;
mod doctor;
mod export;
mod grade;
mod grading;
#[cfg(feature = "quiz")]
mod host;
mod host_options;
mod init;
mod out_folder;
mod record;
mod replay;
mod report;
#[cfg(feature = "review")]
mod review;
mod sources;
mod verify;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use gradeline_text::failure::Failure;
use gradeline_text::printable;
use indicatif::{ProgressBar, ProgressStyle};

/// Checks what programs really print.
#[derive(Parser)]
#[command(
    name = "gradeline",
    version,
    after_help = "\
Examples:
  gradeline init demo --example math-game
  gradeline grade demo --class demo/submissions
  gradeline verify lessons/

Exit codes: 0 all passed; 1 something did not pass; 2 wrong usage or a bad file; \
3 a fault of gradeline or the machine."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Log to standard error what happens and why, such as why a turn ended or a result was reused
    #[arg(long, global = true)]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    Grade(Box<grade::Args>),
    Check(check::Args),
    Verify(verify::Args),
    Init(init::Args),
    Record(record::Args),
    Audit(audit::Args),
    Replay(replay::Args),
    Report(report::Args),
    #[cfg(feature = "review")]
    Review(review::Args),
    Bundle(bundle::Args),
    Export(export::Args),
    #[cfg(feature = "quiz")]
    Host(host::Args),
    Doctor(doctor::Args),
    Completions(completions::Args),
}

/// How a command that ran to its end turned out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Passed,
    NotPassed,
    /// It finished, but some result is an `error`.
    Faulty,
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let Cli { command, verbose } = Cli::parse();
    if verbose {
        let log = tracing_subscriber::fmt().with_max_level(tracing::Level::DEBUG);
        log.with_writer(io::stderr).with_target(false).without_time().init();
    }
    let outcome = match command {
        Command::Grade(args) => grade::run(*args),
        Command::Check(args) => check::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Init(args) => init::run(args),
        Command::Record(args) => record::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Replay(args) => replay::run(args),
        Command::Report(args) => report::run(args),
        #[cfg(feature = "review")]
        Command::Review(args) => review::run(args),
        Command::Bundle(args) => bundle::run(args),
        Command::Export(args) => export::run(args),
        #[cfg(feature = "quiz")]
        Command::Host(args) => host::run(args),
        Command::Doctor(args) => doctor::run(args),
        Command::Completions(args) => completions::run(args),
    };
    gradeline_console::process::scratch::clear();
    if let Err(failure) = &outcome {
        tell("error", &failure.to_string());
    }
    ExitCode::from(match outcome {
        Ok(Outcome::Passed) => 0,
        Ok(Outcome::NotPassed) => 1,
        Err(Failure::Input(_)) => 2,
        Ok(Outcome::Faulty) | Err(Failure::Machine(_)) => 3,
    })
}

/// `--jobs`, or else one for each core.
fn jobs(asked: Option<NonZeroUsize>) -> usize {
    asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

fn progress_bar(label: &str, steps: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&[label, "{wide_bar} {pos}/{len}, {eta} left"].join(" "));
    ProgressBar::new(steps as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// A path as it must be typed in a command that we suggest.
fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).map_or_else(|_| text.to_string(), |quoted| quoted.into_owned())
}

/// Writes `label: message` to stderr, unless the message brings that label itself.
fn tell(label: &str, message: &str) {
    let message = printable(message.trim_end());
    let message = message.strip_prefix(&format!("{label}: ")).unwrap_or(&message);
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}: {message}");
}

/// Writes results to stdout, without colour where that is not wanted. A reader that has left,
/// such as `head`, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Machine(format!("can't write the results: {error}")))
        }
        _ => Ok(()),
    }
}
