//! Runs an assignment's `build` on a submission, and says why it failed.

use std::fs::File;
use std::io;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use gradeline_console::console::{Start, Stdin};
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::Input;
use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::layout::file_name;
use super::{PreparedSubmission, command};
use crate::Grader;
use crate::assignment::Build;
use crate::reason::{Verdict, because, failure, our_fault};
use crate::submission::is_program;

const COMPILER_LINES: usize = 40;

/// How a build says that it lacks a header, package, library or program.
static LACKS: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        r"fatal error: .*(?:No such file or directory|file not found)\n.*#\s*include\s*<(.+)>",
        r"error: package (\S+) does not exist\n\s*import ",
        r"ld: cannot find (-l[\w+.-]+|lib\w*san[\w.]*)",
        r"(?m)^make(?:\[\d+\])?: ([\w+.-]+): (?:No such file or directory|Command not found)",
    ];
    Regex::new(&ways.join("|")).expect("it is valid")
});

/// javac has looked at its own version.
static NEWER_JAVA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"error: (.+?) (?:is|are) a preview feature").expect("it is valid")
});

pub(super) fn run(prepared: &PreparedSubmission, build: &Build) -> Verdict<TestDir> {
    let test_dir = prepared.test_dir_in(&prepared.folder, &prepared.grader.assignment.files)?;
    outdate_products(&test_dir, &prepared.files).map_err(our_fault)?;
    let Grader { java, host, .. } = prepared.grader;
    if java.build(host, build, (&test_dir, prepared.folder.as_ref())).is_some() {
        return Ok(test_dir);
    }
    let words = command::words(&build.run, &[]);
    let shown = command::shown(&words);
    let start =
        Start { limits: build.limits, stdin: Stdin::Piped(Vec::new()), ..Start::new(words) };
    let mut session = prepared.start_uncounted(&test_dir, &prepared.folder, start)?;
    let turn = session.step(Input::Run).map_err(our_fault)?;
    let said = session.trace().output();
    let reason = match (failure(&turn), turn.exit_code()) {
        (_, Some(0)) => return Ok(test_dir),
        (Some(reason), _) if reason.kind.is_error() => return Err(reason),
        (Some(reason), None) => {
            because(ReasonKind::BuildFailed, format!("The build was stopped. {}", reason.message))
        }
        _ => lack(&said, &prepared.files).unwrap_or_else(|| {
            because(ReasonKind::BuildFailed, format!("The program does not build with `{shown}`"))
        }),
    };
    let said = said.lines().take(COMPILER_LINES).map(|line| &line[..line.floor_char_boundary(400)]);
    let detail = Some(said.collect::<Vec<_>>().join("\n")).filter(|said| !said.is_empty());
    Err(Box::new(Reason { detail, ..*reason }))
}

/// make and javac go by files' times, which copying loses. So that they never take a program or
/// object file that was handed in for the work of its source, all but sources are made older.
fn outdate_products(test_dir: &TestDir, handed_in: &[String]) -> io::Result<()> {
    // Not 1970, which make warns of and zip can't store.
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    for name in handed_in.iter().filter(|name| !is_program(name)) {
        let path = test_dir.folder().join(name);
        if file_name(name) == "CMakeCache.txt" {
            // It holds the paths of the student's machine, and CMake refuses it on any other.
            files::remove(test_dir.folder(), name.as_ref())?;
        } else if path.symlink_metadata().is_ok_and(|it| it.is_file()) {
            File::open(path)?.set_modified(long_ago)?;
        }
    }
    Ok(())
}

impl PreparedSubmission<'_> {
    /// What this machine lacks, by the words of a compiler that a test ran.
    pub(crate) fn lack_in(&self, said: &str) -> Option<Box<Reason>> {
        lack(said, &self.files)
    }
}

/// What this machine lacks, where the student's may have it.
fn lack(said: &str, handed_in: &[String]) -> Option<Box<Reason>> {
    if let Some(found) = NEWER_JAVA.captures(said) {
        let message = format!("The program uses {}; the Java here is too old", &found[1]);
        return Some(because(ReasonKind::InterpreterTooOld, message));
    }
    let name = LACKS.captures(said)?.iter().skip(1).flatten().next()?.as_str();
    // Every JDK has all of `java.`, so that is a misspelling.
    if name.starts_with("java.") || handed_in.iter().any(|file| file_name(file) == name) {
        return None;
    }
    let message =
        format!("The build needs `{name}`, which is neither handed in nor installed here");
    Some(because(ReasonKind::MissingModule, message))
}
