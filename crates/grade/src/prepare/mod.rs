//! One submission, built and with its start found: makes a fresh copy for each test, and starts
//! programs in it.

mod build;
mod candidates;
pub(crate) mod command;
pub(crate) mod compiled;
mod harness;
pub(crate) mod layout;
mod log;
pub(crate) mod notebook;
mod own_line;
mod steps;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use candidates::EntryPoint;
pub use command::with_script;
use gradeline_console::clock::Seed;
use gradeline_console::console::Start;
use gradeline_console::language::{self, Language};
use gradeline_console::process::LaunchError;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_console::session::{Input, Session, Turn};
use gradeline_results::{Reason, ReasonKind};
pub use layout::expected_names;
pub(crate) use log::LoggedRun;
use log::RunLog;
pub(crate) use notebook::script_of;

use crate::Grader;
use crate::assignment::{Content, LaidFile, Run, Test};
use crate::check50::{self, CheckState};
use crate::dialogue::Reply;
use crate::drivers::SharedGames;
use crate::reason::{Verdict, because, file_missing, our_fault, program_missing};
use crate::submission::Submission;

pub struct PreparedSubmission<'a> {
    pub(crate) grader: &'a Grader,
    pub(crate) submission: &'a Submission,
    /// The student's files, as handed in, and the scripts made of their notebooks.
    pub(crate) files: Vec<String>,
    /// The working folder within the submission. It ends in `/` or is empty.
    folder: String,
    /// The script that `run` names, and the one that stands in for it.
    found: Option<(String, EntryPoint)>,
    /// Files that are copied to the name that the assignment expects: from, to.
    renamed: Vec<(String, String)>,
    /// Files that then get another text, or with `None` are removed.
    rewritten: BTreeMap<String, Option<String>>,
    converted: Option<notebook::Converted>,
    built: Option<TestDir>,
    /// Why no program can be started.
    obstacle: Option<Box<Reason>>,
    /// Sentences on how it starts otherwise than the assignment says.
    pub(crate) deviations: Vec<String>,
    /// How many programs one of its tests may run at a time.
    pub(crate) jobs: usize,
    starts: AtomicU32,
    log: Option<RunLog>,
    pub(crate) shared: SharedGames,
    pub(crate) checks: CheckState,
}

impl<'a> PreparedSubmission<'a> {
    pub fn prepare(grader: &'a Grader, submission: &'a Submission) -> Self {
        let mut prepared = Self::as_handed_in(grader, submission);
        prepared.obstacle = steps::get_ready(&mut prepared).err();
        prepared
    }

    fn as_handed_in(grader: &'a Grader, submission: &'a Submission) -> Self {
        Self {
            grader,
            submission,
            files: submission.folder.as_deref().map(files::list).unwrap_or_default(),
            folder: String::new(),
            found: None,
            renamed: Vec::new(),
            rewritten: BTreeMap::new(),
            converted: None,
            built: None,
            obstacle: None,
            deviations: Vec::new(),
            jobs: 1,
            starts: AtomicU32::new(0),
            log: None,
            shared: SharedGames::default(),
            checks: CheckState::new(grader),
        }
    }

    /// Keeps a log of its runs from now on.
    pub(crate) fn logged(mut self) -> Self {
        self.log = Some(RunLog::default());
        self
    }

    /// The runs that were logged since the last call.
    pub(crate) fn take_log(&self) -> Vec<LoggedRun> {
        self.log.as_ref().map(RunLog::take).unwrap_or_default()
    }

    /// A fresh copy of the submission, with the test's files laid over it.
    pub fn test_dir(&self, test: &Test) -> Verdict<TestDir> {
        self.obstacle.clone().map_or(Ok(()), Err)?;
        if self.grader.assignment.checks().is_some() {
            let test_dir = self.grader.host.test_dir().map_err(our_fault)?;
            return check50::fill(self, test, &test_dir).map(|()| test_dir);
        }
        let test_dir = self.test_dir_in(self.working_folder(), &test.files)?;
        for created in &test.creates {
            files::remove(test_dir.folder(), &self.place(&created.name)).map_err(our_fault)?;
        }
        Ok(test_dir)
    }

    /// Copies the submission, as handed in or built, into an empty folder.
    pub(crate) fn fill(&self, test_dir: &TestDir) -> Verdict {
        test_dir.fill(self.source()?).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied
            | io::ErrorKind::Other
            | io::ErrorKind::InvalidFilename => because(
                ReasonKind::DamagedSubmission,
                format!("The submission can't be copied: {error}"),
            ),
            _ => our_fault(error),
        })
    }

    fn test_dir_in(&self, folder: &str, laid: &[LaidFile]) -> Verdict<TestDir> {
        let (test_dir, source) = (self.grader.host.test_dir().map_err(our_fault)?, self.source()?);
        self.fill(&test_dir)?;
        for (from, to) in self.renamed.iter().filter(|_| self.built.is_none()) {
            let bytes =
                files::read(source, Path::new(from), u64::from(u32::MAX)).map_err(our_fault)?;
            test_dir.write(Path::new(to), bytes.as_slice(), 0o755).map_err(our_fault)?;
        }
        for (name, text) in self.rewritten.iter().filter(|_| self.built.is_none()) {
            let changed = match text {
                Some(text) => test_dir.write(Path::new(name), text.as_bytes(), 0o644),
                None => files::remove(test_dir.folder(), Path::new(name)),
            };
            changed.map_err(our_fault)?;
        }
        let is_absent = |file: &&LaidFile| {
            test_dir.folder().join(folder).join(&file.name).symlink_metadata().is_err()
        };
        for file in self.grader.assignment.support.iter().filter(is_absent).chain(laid) {
            lay(&test_dir, &Path::new(folder).join(&file.name), &file.content)
                .map_err(our_fault)?;
        }
        Ok(test_dir)
    }

    /// How to start the program for `test`, with `args` after the test's own.
    pub fn program(&self, test: &Test, args: &[String], seed: Seed) -> Verdict<Start> {
        let args = [&test.args, args].concat();
        let words = match (self.given_run(), &test.run, &self.found) {
            (Some(run), ..) => command::words(run, &args),
            (_, Some(run), Some((script, way)))
                if run.script().as_ref() == Some(script) || runs_a_module(test) =>
            {
                command::words(&run_by(run, script, way), &args)
            }
            (_, Some(run), _) => {
                let is_laid = |name: &String| {
                    self.grader
                        .assignment
                        .support
                        .iter()
                        .chain(&test.files)
                        .any(|it| it.name == Path::new(name))
                };
                let is_missing =
                    |name: &&String| !name.starts_with('/') && !self.has(name) && !is_laid(name);
                // A command line may change folder first, or make the file.
                let words = command::words(run, &args);
                let named = words
                    .iter()
                    .take(words.len() - args.len())
                    .find(|it| crate::submission::is_program(it) && !it.contains(' '));
                if let Some(name) = named.filter(is_missing) {
                    return Err(file_missing(name));
                }
                words
            }
            (_, None, _) => {
                return Err(because(ReasonKind::AssignmentError, "This test has no `run`"));
            }
        };
        Ok(self.settings(test, words, seed))
    }

    /// Starts a program, and runs it until it first waits for input or ends.
    pub(crate) fn start(&self, test_dir: &TestDir, start: Start) -> Verdict<(Session, Turn)> {
        let mut session = self.launch(test_dir, self.working_folder(), start)?;
        let first = session.step(Input::Run).map_err(our_fault)?;
        Ok((session, first))
    }

    /// How many times the student's program has been started.
    pub(crate) fn starts(&self) -> u32 {
        self.starts.load(Ordering::Relaxed)
    }

    /// For a driver that starts a program by itself.
    pub(crate) fn count_start(&self) {
        self.starts.fetch_add(1, Ordering::Relaxed);
    }

    /// For starts that were made ahead of time, and then not needed.
    pub(crate) fn uncount_starts(&self, count: u32) {
        let fewer = |starts: u32| Some(starts.saturating_sub(count));
        let _ = self.starts.try_update(Ordering::Relaxed, Ordering::Relaxed, fewer);
    }

    /// Each place in a test's folder that holds a file of the student's, with its name as handed in.
    pub(crate) fn places_of_files(&self) -> impl Iterator<Item = (String, String)> {
        let moved = self.renamed.iter().map(|(from, to)| (to.clone(), from.clone()));
        moved.chain(self.files.iter().map(|file| (file.clone(), file.clone())))
    }

    /// The rules for added prompts that a person gave for this student.
    pub(crate) fn own_replies(&self) -> &[Reply] {
        self.grader.override_for(&self.submission.id).map_or(&[], |student| &student.replies)
    }

    /// The student's own rules, then the test's. A call has none.
    pub(crate) fn replies(&self, test: &Test) -> Vec<Reply> {
        let all = self.own_replies().iter().chain(&test.replies);
        all.filter(|_| test.call.is_none()).cloned().collect()
    }

    pub(crate) fn launch(
        &self,
        test_dir: &TestDir,
        folder: &str,
        start: Start,
    ) -> Verdict<Session> {
        self.count_start();
        let observer = self.log.as_ref().map(|log| log.add(start.clone()));
        let mut session = self.start_uncounted(test_dir, folder, start)?;
        observer.into_iter().for_each(|observer| session.observe(observer));
        Ok(session)
    }

    pub(crate) fn start_uncounted(
        &self,
        test_dir: &TestDir,
        folder: &str,
        mut start: Start,
    ) -> Verdict<Session> {
        start.folder = Some(test_dir.folder_inside().join(folder).components().collect());
        if self.grader.assignment.stand_ins.is_some() {
            start.variables = language::stand_in_variables(&test_dir.sandbox().support_inside());
        }
        let name = start.words[0].clone();
        let mut launched = Session::start(&self.grader.host, test_dir, &start);
        // Zips and course sites drop the bit that makes a file executable.
        if matches!(&launched, Err(LaunchError::Program(error)) if error.kind() == io::ErrorKind::PermissionDenied)
            && let path = Path::new(folder).join(&name)
            && let Ok(bytes) = files::read(test_dir.folder(), &path, u64::from(u32::MAX))
            && test_dir.write(&path, bytes.as_slice(), 0o755).is_ok()
        {
            launched = Session::start(&self.grader.host, test_dir, &start);
        }
        match launched {
            Ok(session) => Ok(session),
            Err(LaunchError::Program(error)) if error.kind() == io::ErrorKind::NotFound => {
                Err(program_missing(&name))
            }
            Err(LaunchError::Program(error)) => {
                Err(our_fault(format!("can't run {name}: {error}")))
            }
            Err(error) => Err(our_fault(format!("the sandbox failed to start: {error}"))),
        }
    }

    pub(crate) fn settings(&self, test: &Test, words: Vec<String>, seed: Seed) -> Start {
        Start {
            limits: test.limits,
            settle: test.settle,
            pace: test.pace,
            counts_work: test.counts_work,
            seed: Some(seed),
            calendar: test.date.map(|date| date.calendar(seed)),
            is_date_chosen: test.date.is_some(),
            ..Start::new(words)
        }
    }

    /// The student's file that holds what the assignment expects in `name`.
    pub(crate) fn entry(&self, name: &str) -> Option<String> {
        let own = Some(self.path(name)).filter(|path| self.files.contains(path));
        let started = self.found.iter().filter(|(script, _)| script == name);
        own.or_else(|| layout::meant(&self.files, name).cloned())
            .or_else(|| started.map(|(_, way)| self.path(&way.script)).next())
    }

    /// Where a file that a test names is, within the test's folder.
    pub(crate) fn place(&self, name: &str) -> PathBuf {
        Path::new(self.working_folder()).join(name)
    }

    /// A command that a person gave starts at the submission's top, as they see it.
    fn working_folder(&self) -> &str {
        if self.given_run().is_some() { "" } else { &self.folder }
    }

    fn given_run(&self) -> Option<&Run> {
        let student = self.grader.override_for(&self.submission.id).and_then(|it| it.run.as_ref());
        student.or(self.grader.options.run.as_ref())
    }

    /// The folder of the student's files, unchanged.
    pub(crate) fn handed_in(&self) -> Verdict<&Path> {
        self.submission.folder.as_deref().map_err(|why| because(ReasonKind::DamagedSubmission, why))
    }

    /// A copy of it that also holds the scripts made of notebooks, if any were.
    pub(crate) fn with_scripts(&self) -> Option<&Path> {
        self.converted.as_ref().map(|it| it.folder.path())
    }

    /// The folder that each test gets a copy of.
    fn source(&self) -> Verdict<&Path> {
        let unbuilt = self.with_scripts().unwrap_or(self.handed_in()?);
        Ok(self.built.as_ref().map_or(unbuilt, TestDir::folder))
    }

    fn path(&self, name: &str) -> String {
        format!("{}{}", self.folder, name.trim_start_matches("./"))
    }

    fn has(&self, name: &str) -> bool {
        let path = self.path(name);
        self.renamed.iter().any(|(_, to)| *to == path)
            || self.rewritten.get(&path).is_some_and(Option::is_some)
            || self.source().is_ok_and(|source| source.join(&path).symlink_metadata().is_ok())
    }
}

/// The assignment's command, changed to start the program in another way.
fn run_by(run: &Run, script: &str, way: &EntryPoint) -> Run {
    let is_argument = run.words().iter().skip(1).any(|word| word.ends_with(script));
    if way.script == script {
        return run.clone();
    }
    match Language::of_file(script) == Some(way.language) && is_argument {
        true => command::with_script(run, script, &way.script),
        false => command::with_script(
            &Run::Words(vec![way.language.interpreter().into(), script.into()]),
            script,
            &way.script,
        ),
    }
}

fn runs_a_module(test: &Test) -> bool {
    test.run
        .as_ref()
        .is_some_and(|run| run.script().is_none() && run.words().contains(&"-m".into()))
}

pub(crate) fn lay(test_dir: &TestDir, name: &Path, content: &Content) -> io::Result<()> {
    match content {
        Content::Text(text) => test_dir.write(
            name,
            text.as_bytes(),
            if text.starts_with("#!") { 0o755 } else { 0o644 },
        ),
        Content::From(path) => {
            let is_program = fs::metadata(path)?.permissions().mode() & 0o111 != 0;
            test_dir.write(name, File::open(path)?, if is_program { 0o755 } else { 0o644 })
        }
    }
}
