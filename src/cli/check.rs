//! `gradeline check`: `grade`, as a student runs it on their own folder.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use clap::{Args as _, Command, FromArgMatches};
use gradeline_console::sandbox::files;
use gradeline_grade::assignment;
use gradeline_text::failure::Failure;

use super::{Outcome, grade, print, shell_word, tell};
use crate::bundle::kit;

/// Files are polled, since a Windows drive under WSL or a network drive reports no changes.
const LOOK_EVERY: Duration = Duration::from_millis(300);

/// Check your own program, in its folder, with the kit that your instructor handed out
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gradeline check
  gradeline check ~/Downloads/week-1-kit.zip --watch")]
pub(super) struct Args {
    /// The kit: a zip, or its folder [default: the one in this folder]
    kit: Option<PathBuf>,
    /// Check again each time that you save a file; Ctrl-C stops
    #[arg(long, short)]
    watch: bool,
    /// Run this test only (repeatable)
    #[arg(long, value_name = "TEST_ID")]
    only: Vec<String>,
}

pub(super) fn run(args: Args) -> Result<Outcome, Failure> {
    let kit = args.kit.clone().map_or_else(find_kit, Ok)?;
    if !args.watch {
        return check(&kit, &args);
    }
    // A mistake in the command ends it. One in the student's program is only a result.
    loop {
        let mut seen = saved_files();
        if io::stdout().is_terminal() {
            print("\x1b[2J\x1b[H")?;
        }
        check(&kit, &args)?;
        tell("watching", "save a file to check again; Ctrl-C stops");
        while saved_files() == seen {
            thread::sleep(LOOK_EVERY);
        }
        // An editor may save in several steps.
        while let now = saved_files()
            && now != seen
        {
            seen = now;
            thread::sleep(LOOK_EVERY);
        }
    }
}

fn check(kit: &Path, args: &Args) -> Result<Outcome, Failure> {
    let mut words = vec![std::ffi::OsString::from("grade")];
    words.extend(args.only.iter().map(|id| format!("--only={id}").into()));
    words.extend(["--".into(), kit.as_os_str().to_owned(), ".".into()]);
    let command = grade::Args::augment_args(Command::new("grade"));
    let parsed =
        command.try_get_matches_from(words).and_then(|it| grade::Args::from_arg_matches(&it));
    let named = args.kit.iter().map(|it| format!(" {}", shell_word(it)));
    let again = format!("gradeline check{}", named.collect::<String>());
    grade::run(parsed.map_err(|error| Failure::Input(error.to_string()))?.for_own_folder(again))
}

fn find_kit() -> Result<PathBuf, Failure> {
    let entries = fs::read_dir(".")
        .map_err(|error| Failure::Input(format!("can't read this folder: {error}")))?;
    let mut kits: Vec<PathBuf> = entries.flatten().map(|it| it.file_name().into()).collect();
    kits.retain(|path| kit::is_kit(path));
    // A kit and its unzipped copy are one.
    let all = kits.clone();
    kits.retain(|path| {
        !path.is_dir() || !all.iter().any(|zip| zip.is_file() && zip.with_extension("") == *path)
    });
    kits.sort();
    match kits.as_slice() {
        [only] => Ok(only.clone()),
        [] if Path::new(assignment::FILE_NAME).is_file() => Ok(".".into()),
        [] => Err(Failure::Input(
            "there is no kit in this folder. Put the zip from your instructor beside your program, \
             or name it: `gradeline check PATH`"
                .into(),
        )),
        several => {
            let names: Vec<_> = several.iter().map(|it| it.display().to_string()).collect();
            Err(Failure::Input(format!(
                "this folder has several kits: {}. Remove the old ones, or name one: `gradeline check PATH`",
                names.join(", ")
            )))
        }
    }
}

/// Without what editors and interpreters write by themselves.
fn saved_files() -> Vec<(String, u64, Option<SystemTime>)> {
    let is_own = |name: &String| {
        !name.ends_with(['~', '#'])
            && !name.split('/').any(|it| it.starts_with('.') || it == "__pycache__")
    };
    let stamped = |name: String| {
        let found = fs::metadata(&name).ok()?;
        Some((name, found.len(), found.modified().ok()))
    };
    files::list(Path::new(".")).into_iter().filter(is_own).filter_map(stamped).collect()
}
