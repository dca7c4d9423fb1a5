//! `student_tests`: runs the student's tests on the model, and on each faulty version of it.
//!
//! Those tests can read the model. So nothing that they print, raise or are called at run time
//! reaches the student: only names and line numbers of the file that they handed in.

use std::path::{Path, PathBuf};

use gradeline_console::clock::Seed;
use gradeline_console::language::Language;
use gradeline_console::sandbox::files;
use gradeline_results::{Reason, ReasonKind};

use super::Framework;
use super::failure::Blame;
use super::faults::{Fault, Faults};
use super::runner::{Event, Kind, Mode, ProblemKind, Runner};
use super::version::Version;
use crate::Grader;
use crate::assignment::{StudentTests, Test};
use crate::drivers::TestRun;
use crate::outcome::Outcome;
use crate::prepare::layout::file_name;
use crate::reason::{Verdict, because, file_missing, our_fault};

/// Larger files of a submission are not laid beside its tests.
const MAX_FILE_BYTES: u64 = 4 << 20;
const MOST_SHOWN: usize = 5;

/// Some tests, to try on versions of the model.
pub(super) struct Tests<'a> {
    pub grader: &'a Grader,
    pub test: &'a Test,
    pub seed: Seed,
    pub framework: Framework,
    pub test_files: Vec<String>,
    /// Laid under each version.
    pub files: Version,
}

pub(super) enum Found {
    /// So many cases passed.
    Passes(usize),
    Fails(Failed),
}

pub(super) struct Failed {
    /// The key of the case, if one was under way.
    key: Option<String>,
    /// It may quote the model.
    reason: Box<Reason>,
    pub has_loaded: bool,
}

impl Tests<'_> {
    pub(super) fn try_on(&self, version: &Version) -> Verdict<Found> {
        let test_dir = self.files.with(version).lay_out(self.grader, self.test)?;
        let place = (&test_dir, PathBuf::new());
        let runner = Runner::new(self.grader, (self.test, self.seed), self.framework, place)?;
        let own = self.test_files.iter().map(|it| (it.clone(), it.clone())).collect();
        let blame = Blame { own, ..Blame::default() };
        let built = runner.build(Mode::All, &self.test_files)?;
        if let Some(problem) = built.iter().find_map(|it| it.problem.as_ref()) {
            let reason = blame.problem(problem, None);
            return Ok(Found::Fails(Failed { key: None, reason, has_loaded: false }));
        }
        let mut passed = 0;
        for part in runner.parts(&self.test_files) {
            let mut told = runner.run(Mode::All, &part, &[])?;
            // As in a suite, a busy machine may be why.
            if told.events.iter().flat_map(|it| &it.problem).any(|it| it.kind == ProblemKind::Late)
            {
                told = runner.run(Mode::All, &part, &[])?;
            }
            let fails =
                |it: &&Event| it.problem.as_ref().is_some_and(|it| it.kind != ProblemKind::Skip);
            let (event, reason) = match told.events.iter().find(fails) {
                Some(event @ Event { problem: Some(problem), .. }) => {
                    (Some(event), blame.problem(problem, Some(&told.session)))
                }
                _ if !told.has(Kind::Done) => {
                    (told.all(Kind::Begin).last(), blame.death(&told.turn))
                }
                _ => {
                    passed += told.all(Kind::End).filter(|it| it.problem.is_none()).count();
                    continue;
                }
            };
            let key = event.filter(|it| it.event != Kind::Outside).map(|it| it.key.clone());
            return Ok(Found::Fails(Failed { key, reason, has_loaded: told.has(Kind::Loaded) }));
        }
        Ok(Found::Passes(passed))
    }
}

pub(crate) fn run(run: TestRun, wanted: &StudentTests) -> Outcome {
    Outcome::of(|outcome| {
        let grader = run.prepared.grader;
        let faults = grader.suites.faults.get(&run.test.id);
        let faults = faults.ok_or_else(|| our_fault("its faults were not chosen"))?;
        let faults = faults.as_ref().map_err(Clone::clone)?;
        let (handed_in, files) = handed_in(run, wanted, faults)?;
        let text = gradeline_text::decode(&files.0[&wanted.file]).0;
        let (framework, test_files) =
            (Framework::of(wanted.language, &text), vec![wanted.file.clone()]);
        let tests =
            Tests { grader, test: run.test, seed: run.seed(), framework, test_files, files };
        for model in &faults.models {
            run.prepared.count_start();
            match tests.try_on(model)? {
                Found::Passes(0) => {
                    let message = format!("{framework} finds no test to run in {}", wanted.file);
                    return Err(because(ReasonKind::Assertion, message));
                }
                Found::Passes(_) => {}
                Found::Fails(failed) => return Err(fails_on_model(&failed, &text, handed_in)),
            }
        }
        let (mut caught, mut missed) = (0, Vec::new());
        for fault in &faults.faults {
            run.prepared.count_start();
            match tests.try_on(&faults.models[0].with(&fault.files))? {
                // Such a mutant is no bug that it takes a test to find.
                Found::Fails(failed) if !failed.has_loaded && !fault.is_given => {}
                Found::Fails(_) => caught += 1,
                Found::Passes(_) => missed.push(fault),
            }
        }
        outcome.notes.extend(missed.iter().map(|fault| format!("Not caught: {}", fault.note)));
        judge(outcome, caught, &missed)
    })
}

/// Where the test file was handed in, and the files to lay: it, and the student's others that the
/// model does not replace.
fn handed_in(run: TestRun, wanted: &StudentTests, faults: &Faults) -> Verdict<(String, Version)> {
    let damaged = |why: &String| because(ReasonKind::DamagedSubmission, why);
    let (folder, all) =
        (run.prepared.submission.folder.as_ref().map_err(damaged)?, &run.prepared.files);
    let namesakes =
        all.iter().filter(|it| file_name(it).eq_ignore_ascii_case(file_name(&wanted.file)));
    let own = namesakes.min_by_key(|it| (!it.ends_with(&wanted.file), it.len()));
    let is_test = |name: &&String| {
        Language::of_source(name) == Some(wanted.language) && Framework::is_test_file(name, "")
    };
    let mut others = all.iter().filter(is_test);
    let own = own.or_else(|| others.next().filter(|_| others.next().is_none()));
    let own = own.ok_or_else(|| file_missing(&wanted.file))?;
    let top = own.strip_suffix(&wanted.file).filter(|it| it.is_empty() || it.ends_with('/'));
    let top = top.unwrap_or(&own[..own.len() - file_name(own).len()]);
    let is_models = |name: &str| {
        let mut names = faults.models.iter().flat_map(|model| model.0.keys());
        names.any(|it| file_name(it) == file_name(name))
    };
    let read = |name: &str| files::read(folder, Path::new(name), MAX_FILE_BYTES);
    let mut version = Version::default();
    for name in all.iter().filter(|it| *it != own && !is_models(it)) {
        if let (Some(place), Ok(bytes)) = (name.strip_prefix(top), read(name)) {
            version.add(place.to_owned(), bytes);
        }
    }
    version.add(
        wanted.file.clone(),
        read(own).map_err(|why| damaged(&format!("{own} can't be read: {why}")))?,
    );
    Ok((own.clone(), version))
}

fn fails_on_model(failed: &Failed, source: &str, file: String) -> Box<Reason> {
    use ReasonKind::*;
    let name = failed.key.as_ref().and_then(|key| key.split('#').next()?.rsplit('.').next());
    let name = name.filter(|name| source.contains(name));
    let subject = name.map_or("Your tests".to_owned(), |name| format!("Your test {name}"));
    let (kind, what) = match failed.reason.kind {
        SyntaxError => (SyntaxError, "has a syntax error"),
        BuildFailed => (BuildFailed, "does not compile with a correct program"),
        MissingModule => (MissingModule, "needs a library that is not installed here"),
        kind if kind.is_unobserved() => (kind, "can't be judged here"),
        _ if !failed.has_loaded => (Crashed, "does not load beside a correct program"),
        TimeLimit => (TimeLimit, ""),
        _ => (Assertion, ""),
    };
    let message = match what {
        "" if kind == TimeLimit => format!("{subject} ran out of time on a correct program"),
        "" => format!("{subject} failed on a correct program, so no bug counts as caught"),
        what => format!("{file} {what}"),
    };
    let line = failed.reason.line.filter(|line| *line as usize <= source.lines().count());
    Box::new(Reason { file: line.map(|_| file), line, ..*because(kind, message) })
}

fn judge(outcome: &mut Outcome, caught: usize, missed: &[&Fault]) -> Verdict {
    let sure: Vec<_> = missed.iter().filter(|fault| fault.is_sure).collect();
    if sure.is_empty() {
        let message = format!(
            "Your tests caught {caught} faulty versions. They pass {} more, which may be correct \
             programs, so a person has to look",
            missed.len()
        );
        return match missed.is_empty() && caught > 0 {
            true => Ok(()),
            false => Err(because(ReasonKind::NotObserved, message)),
        };
    }
    let total = caught + sure.len();
    outcome.credit = caught as f64 / total as f64;
    let mut kinds = Vec::new();
    for fault in sure {
        if !kinds.contains(&fault.kind.as_str()) {
            kinds.push(&fault.kind);
        }
    }
    let shown = kinds[..kinds.len().min(MOST_SHOWN)].join("; ");
    let more = if kinds.len() > MOST_SHOWN { "; and others" } else { "" };
    let message = format!(
        "Your tests caught {caught} of {total} faulty versions. These got through: {shown}{more}"
    );
    Err(because(ReasonKind::Assertion, message))
}
