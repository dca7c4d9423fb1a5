//! Words why a case of a suite did not pass, and finds the student's line.

use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use gradeline_console::language::{Cause, Language};
use gradeline_console::process::Status;
use gradeline_console::sandbox::files;
use gradeline_console::session::{Session, Turn};
use gradeline_results::{Reason, ReasonKind};
use regex::Regex;

use super::runner::{Problem, ProblemKind};
use super::tested::{Functions, Tested};
use crate::prepare::layout::{file_name, is_work};
use crate::reason::{because, file_missing, of_crash, program_failure};

const MAX_SOURCE_BYTES: u64 = 1 << 20;

static COMPILER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\A(.+?\.java):(\d+): (.*)").expect("it is valid"));
/// The packages of well-known libraries, which a student is not asked to write.
static LIBRARY: LazyLock<Regex> = LazyLock::new(|| {
    let known = r"org\.(junit|hamcrest|mockito|assertj|apache|json)|com\.(google|fasterxml|github|gradescope)|javafx|net\.|edu\.princeton";
    Regex::new(&format!(r"\Apackage ((?:{known})\S*) does not exist")).expect("it is valid")
});

/// Knows whose files are whose.
#[derive(Default)]
pub(super) struct Blame {
    /// The student's files: each as the tests see it, and as it was handed in.
    pub own: Vec<(String, String)>,
    /// Files that the student is known to have been asked for.
    pub asked_for: Vec<String>,
    /// No Python or Ruby was handed in, so a missing library is not what went wrong.
    pub has_no_script: bool,
    /// The working folder, and the test files in it.
    pub tests: Option<(PathBuf, Vec<String>)>,
    pub functions: OnceLock<Functions>,
}

impl Blame {
    /// `session` is the runner's, unless the compiler found the problem.
    pub(super) fn problem(&self, problem: &Problem, session: Option<&Session>) -> Box<Reason> {
        use ReasonKind::*;
        let message = problem.message.trim();
        let place = problem.places.iter().find_map(|(file, line)| Some((self.own(file)?, *line)));
        let mut reason = match problem.kind {
            ProblemKind::DoesNotCompile => return self.compile_error(message),
            ProblemKind::Mistake => {
                because(AssignmentError, format!("The suite can't run: {message}"))
            }
            ProblemKind::Late => because(
                NotObserved,
                format!("The program computed little, so this machine may be why: {message}"),
            ),
            ProblemKind::Assertion => assertion(problem),
            ProblemKind::Crash => self.crash(problem, session),
            ProblemKind::Exit => exited_early(),
            ProblemKind::Skip if place.is_some() => {
                because(ExitedEarly, "The program made the framework skip this case")
            }
            ProblemKind::Skip => {
                because(NotObserved, format!("The suite skipped this case. {message}").trim_end())
            }
            ProblemKind::ChangedFramework => because(
                NotObserved,
                "The assertions of unittest were replaced, so a person has to look",
            ),
        };
        (reason.file, reason.line) = place.unzip();
        if problem.kind == ProblemKind::Assertion
            && reason.file.is_none()
            && let Some(Tested { file, line, sentence }) = self.tested(problem)
        {
            (reason.file, reason.line) = (Some(file), Some(line));
            let detail = reason.detail.take().into_iter().chain([sentence]);
            reason.detail = Some(detail.collect::<Vec<_>>().join("\n"));
        }
        reason
    }

    /// The assertion may be in a helper of the tests, and then its caller tells.
    fn tested(&self, problem: &Problem) -> Option<Tested> {
        let (folder, test_files) = self.tests.as_ref()?;
        let read = |name: &str| {
            Language::of_source(name)?;
            Some(
                gradeline_text::decode(&files::read(folder, name.as_ref(), MAX_SOURCE_BYTES).ok()?)
                    .0,
            )
        };
        let functions = self.functions.get_or_init(|| {
            let mut functions = Functions::default();
            for (seen, handed_in) in self.own.iter().filter(|(_, handed_in)| is_work(handed_in)) {
                read(seen).inspect(|text| functions.add(handed_in, text));
            }
            functions
        });
        problem.places.iter().find_map(|(file, line)| {
            let name = test_files.iter().find(|seen| is_same_file(seen, file))?;
            functions.tested_at(Language::of_source(name)?, &read(name)?, *line)
        })
    }

    /// Why the runner ended in the middle of a case.
    pub(super) fn death(&self, turn: &Turn) -> Box<Reason> {
        let mut reason = program_failure(turn).unwrap_or_else(exited_early);
        reason.file = reason.file.take().and_then(|file| self.own(&file));
        reason.line = reason.line.filter(|_| reason.file.is_some());
        reason
    }

    fn own(&self, file: &str) -> Option<String> {
        self.own.iter().find(|(seen, _)| is_same_file(seen, file)).map(|it| it.1.clone())
    }

    fn crash(&self, problem: &Problem, session: Option<&Session>) -> Box<Reason> {
        let Some(crash) = session.and_then(|it| it.crash(&problem.trace, Status::Code(1))) else {
            let said = if problem.trace.is_empty() { &problem.message } else { &problem.trace };
            let reason = because(ReasonKind::Crashed, "The tests crashed");
            return Box::new(Reason { detail: Some(said.trim().to_owned()), ..*reason });
        };
        if let Cause::MissingLibrary { name, .. } = &crash.cause {
            let module = name.rsplit(['.', '/']).next().unwrap_or(name);
            let is_it = |file: &&String| {
                Language::of_file(file).is_some() && file.split(['/', '.']).any(|it| it == module)
            };
            if let Some(file) = self.asked_for.iter().find(is_it) {
                return file_missing(file);
            }
            if self.has_no_script {
                return because(ReasonKind::MissingFile, format!("The submission has no `{name}`"));
            }
        }
        of_crash(&crash)
    }

    fn compile_error(&self, said: &str) -> Box<Reason> {
        let found = COMPILER.captures(said);
        let words = found.as_ref().map_or(said, |it| it.get(3).map_or("", |it| it.as_str()));
        if let Some(package) = LIBRARY.captures(words) {
            let message = format!("The build needs `{}`, and no jar here has it", &package[1]);
            return because(ReasonKind::MissingModule, message);
        }
        let words = words.replace("symbol symbol:", "symbol:").replace(" location:", ", in");
        let place = found.and_then(|it| Some((self.own(&it[1])?, it[2].parse::<u32>().ok()?)));
        let message = match place {
            Some(_) => format!("The program does not compile: {words}"),
            None => format!("This case does not compile with the program: {words}"),
        };
        let (file, line) = place.unzip();
        Box::new(Reason { file, line, ..*because(ReasonKind::BuildFailed, message) })
    }
}

fn exited_early() -> Box<Reason> {
    because(ReasonKind::ExitedEarly, "The program exited before this case was over")
}

/// `traced` is as a stack trace names a file, which in Java is without its folders.
fn is_same_file(seen: &str, traced: &str) -> bool {
    let traced = traced.trim_start_matches("./");
    seen == traced || (traced.ends_with(".java") && file_name(seen) == traced)
}

/// The first line is the message. An assertion with no words is shown by its source.
fn assertion(problem: &Problem) -> Box<Reason> {
    let mut lines = problem.message.trim().lines();
    let first = lines.next().unwrap_or("An assertion failed.");
    let rest: Vec<_> = lines.collect();
    // Hamcrest and minitest end their first line half way through the thought.
    let is_short = rest.len() == 1 && first.starts_with("Expected");
    let message = if is_short { format!("{first} {}", rest[0].trim()) } else { first.to_owned() };
    let detail = match rest.is_empty() || is_short {
        true => problem.trace.clone(),
        false => problem.message.clone(),
    };
    let detail = Some(detail.trim_end().to_owned()).filter(|it| !it.is_empty());
    Box::new(Reason { detail, ..Reason::new(ReasonKind::Assertion, message) })
}
