//! `gradeline record`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gradeline_grade::assignment;
use gradeline_grade::authoring::SEEDS;
use gradeline_grade::authoring::example::ExampleRecorder;
use gradeline_grade::authoring::keyboard::{HOW_TO_PLAY, Keyboard};
use gradeline_grade::authoring::record::{Heading, Recorder, Standing};
use gradeline_grade::dialogue::write::TO_FILL_IN;
use gradeline_text::failure::Failure;
use gradeline_text::printable;

use super::grading::{DEFAULT_SEED, Setup};
use super::{Outcome, print, tell};

/// Play your model solution, and add that game to the assignment as a test or an example
#[derive(clap::Args)]
#[command(after_help = "\
Type at the program's prompts, or pipe the lines in. The end of input (Ctrl-D) stops the recording \
there; a line of just ^C or ^D presses that key for the program.

Examples:
  gradeline record week-1 model/ --id quits --points 2
  gradeline record week-1 --example
  printf 'Ada\\n' | gradeline record week-1 model/ --dry-run -- --level hard")]
pub(super) struct Args {
    /// The assignment's folder, or its YAML file
    assignment: PathBuf,
    /// Your solution: a folder, file or zip [default: the assignment's `model`]
    model: Option<PathBuf>,
    /// Add what you type to the examples of a `compare` test, instead of adding a test
    #[arg(long, conflicts_with_all = ["name", "points", "tag", "think"])]
    example: bool,
    #[command(flatten)]
    heading: Heading,
    /// Print the test, and leave the assignment as it is
    #[arg(long)]
    dry_run: bool,
    /// Decides the program's random numbers and clock
    #[arg(long, value_name = "N", default_value_t = DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    host_options: super::host_options::HostArgs,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let path = assignment::locate(&args.assignment)?;
    if gradeline_grade::check50::is_config(&path) {
        return Err(Failure::Input(
            "`record` adds to an assignment.yaml, not to check50 checks".into(),
        ));
    }
    if args.example {
        return add_example(args, path);
    }
    let (recorder, assignment) = Recorder::open(path.clone(), &args.heading)?;
    let loaded = Setup::load_model(assignment, args.model, args.seed, args.host_options)?;
    let recording = recorder.record(&loaded.grader, &loaded.submissions[0], &mut keyboard()?)?;
    screen("\n")?;
    // Printed first, so that it is not lost if the file can't be written.
    print(&printable(&recording.text))?;
    if !args.dry_run {
        recorder.save(&recording)?;
        tell("note", &format!("added this test to {}", path.display()));
    }
    Ok(report(&recording.standing, &path))
}

fn add_example(args: Args, path: PathBuf) -> Result<Outcome, Failure> {
    let (recorder, assignment) = ExampleRecorder::open(path.clone(), &args.heading)?;
    let loaded = Setup::load_model(assignment, args.model, args.seed, args.host_options)?;
    let example = recorder.record(&loaded.grader, &loaded.submissions[0], &mut keyboard()?)?;
    screen("\n")?;
    print(&printable(&format!("- {example}\n")))?;
    if !args.dry_run {
        recorder.save(&example)?;
        tell("note", &format!("added this example to `{}` in {}", recorder.id, path.display()));
    }
    Ok(Outcome::Passed)
}

fn keyboard() -> Result<Keyboard<'static>, Failure> {
    let keyboard = Keyboard::new(&screen)?;
    if keyboard.is_terminal() {
        tell("recording", HOW_TO_PLAY);
    }
    Ok(keyboard)
}

/// Standard output is for what is recorded.
fn screen(text: &str) -> Result<(), Failure> {
    let _ = io::stderr().write_all(text.as_bytes());
    Ok(())
}

fn report(standing: &Standing, path: &Path) -> Outcome {
    let warning = match standing {
        Standing::Passes => {
            tell("note", &format!("the model passes it on {SEEDS} seeds"));
            return Outcome::Passed;
        }
        Standing::Fails(reason) => format!(
            "the model does not pass it on {SEEDS} seeds, so edit it before you grade. {}",
            reason.message
        ),
        Standing::ToFillIn(inputs) => format!(
            "the model can't pass it on {SEEDS} seeds yet: the right line for input {} changes with \
             the seed. Replace each {TO_FILL_IN}(...) with an expression over the captures, or write \
             a player; {} is refused while it holds one.",
            inputs.iter().map(usize::to_string).collect::<Vec<_>>().join(", "),
            path.display()
        ),
    };
    tell("warning", &warning);
    Outcome::NotPassed
}
