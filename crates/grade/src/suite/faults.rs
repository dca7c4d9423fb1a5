//! The faulty versions of the model that a student's tests must catch.
//!
//! Some mutants do just what the model does, and no test can catch those. So a mutant counts only
//! once something shows that it differs: the instructor's own tests, or calls that we make up.

use std::fs;
use std::path::{Path, PathBuf};

use gradeline_console::language::Language;
use serde::{Deserialize, Serialize};

use super::runner::{Kind, Mode, Runner, Told};
use super::student_tests::{Found, Tests};
use super::version::Version;
use super::{Framework, mistake};
use crate::Grader;
use crate::assignment::{Action, StudentTests, Test};
use crate::compare::{cache, in_parallel};
use crate::mutants::Source;
use crate::prepare::layout::{expected_names, file_name, is_work_or_named};
use crate::reason::Verdict;
use crate::store::Fingerprint;

const MAX_MUTANTS: usize = 40;

#[derive(Debug)]
pub(super) struct Faults {
    /// The faults are versions of the first.
    pub models: Vec<Version>,
    pub faults: Vec<Fault>,
}

#[derive(Debug)]
pub(super) struct Fault {
    /// Laid over the model.
    pub files: Version,
    /// What a student is told of it.
    pub kind: String,
    /// What the instructor is told. Results get passed on, so it quotes no code either.
    pub note: String,
    pub is_given: bool,
    /// It is known to differ from the model.
    pub is_sure: bool,
    /// Such as `cart.py:12`.
    place: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Evidence {
    Differs,
    /// It does what the model does, or does not load at all.
    Useless,
    None,
}

pub(super) fn of(
    grader: &Grader,
    test: &Test,
    wanted: &StudentTests,
    models: &[Version],
) -> Verdict<Faults> {
    let mut models: Vec<_> =
        models.iter().filter(|it| it.is_in(wanted.language)).cloned().collect();
    let is_test_file = |name: &String| file_name(name) == file_name(&wanted.file);
    let own_tests = models.first().and_then(|it| it.0.iter().find(|(name, _)| is_test_file(name)));
    let own_tests = own_tests.map(|(name, bytes)| Version([(name.clone(), bytes.clone())].into()));
    for model in &mut models {
        model.0.retain(|name, _| !is_test_file(name));
    }
    let Some(model) = models.first() else {
        return Err(mistake(format!("the model is not in the language of {}", wanted.file)));
    };
    let (mut faults, expected) = (Vec::new(), expected_names(&grader.assignment));
    for path in &wanted.faults {
        faults.extend(given(path, model, &expected)?);
    }
    faults.iter_mut().for_each(|fault| fault.files.0.retain(|name, _| !is_test_file(name)));
    if wanted.faults.is_empty() {
        faults = mutants(model, wanted.language, &expected);
        let judges = judges(grader, test, wanted.language, own_tests);
        let mut evidence = cached(grader, test, model, &judges, &faults)?.into_iter();
        faults.retain_mut(|fault| {
            let found = evidence.next();
            fault.is_sure |= found == Some(Evidence::Differs);
            found != Some(Evidence::Useless)
        });
    }
    if faults.is_empty() {
        return Err(mistake(
            "no faulty version of the model was found; give some as `faults`".into(),
        ));
    }
    Ok(Faults { models, faults })
}

/// One faulty version, or a folder of them.
fn given(path: &Path, model: &Version, expected: &[String]) -> Verdict<Vec<Fault>> {
    let mut sources = model
        .0
        .keys()
        .filter(|it| Language::of_source(it).is_some() && is_work_or_named(it, expected));
    let namesake = model.0.keys().find(|it| path.ends_with(file_name(it)));
    let name = namesake.or(sources.next().filter(|_| sources.next().is_none()));
    let files =
        Version::read(path, name.map(String::as_str)).map_err(|it| mistake(it.to_string()))?;
    if !files.0.keys().any(|it| Language::of_source(it).is_some() && model.0.contains_key(it)) {
        let entries = fs::read_dir(path).into_iter().flatten().flatten().map(|it| it.path());
        let is_version = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !name.starts_with(['.', '_']) && (path.is_dir() || Language::of_source(&name).is_some())
        };
        let mut inner: Vec<_> = entries.filter(is_version).collect();
        inner.sort();
        if inner.is_empty() {
            return Err(mistake(format!(
                "the fault {} replaces no file of the model",
                path.display()
            )));
        }
        let all = inner.iter().map(|it| given(it, model, expected)).collect::<Verdict<Vec<_>>>()?;
        return Ok(all.into_iter().flatten().collect());
    }
    if model.with(&files) == *model {
        return Err(mistake(format!("the fault {} is the same as the model", path.display())));
    }
    let named =
        if path.is_file() && namesake.is_some() { path.parent().unwrap_or(path) } else { path };
    let kind = if named.is_file() { named.file_stem() } else { named.file_name() };
    let kind = kind.unwrap_or_default().to_string_lossy().into_owned();
    let (note, place) = (kind.clone(), String::new());
    Ok(vec![Fault { files, kind, note, is_given: true, is_sure: true, place }])
}

fn mutants(model: &Version, language: Language, expected: &[String]) -> Vec<Fault> {
    let is_program = |name: &String| {
        let is_expected = expected.iter().any(|it| file_name(it) == file_name(name));
        Language::of_source(name) == Some(language)
            && is_work_or_named(name, expected)
            && (is_expected || !name.ends_with("Test.java"))
    };
    let sources = model.0.iter().filter(|(name, _)| is_program(name));
    let mut all = Vec::new();
    for source in sources.filter_map(|(name, bytes)| Source::parse(name, bytes)) {
        for mutant in source.mutants().iter().filter(|it| !it.is_in_main(&source)) {
            let (changed, bug) = (mutant.applied_to(&source), mutant.bug());
            let function = mutant.function(&source).map(|name| format!(" in {name}"));
            let place = format!("{}:{}", source.file, mutant.line);
            all.push(Fault {
                files: Version([(changed.file, changed.bytes)].into()),
                kind: format!("{}{}", bug.words, function.unwrap_or_default()),
                note: format!("{place}, {}", bug.words),
                is_given: false,
                is_sure: bug.always_shows,
                place,
            });
        }
    }
    let (count, mut index) = (all.len(), 0);
    // Evenly spread.
    all.retain(|_| {
        index += 1;
        index * MAX_MUTANTS / count != (index - 1) * MAX_MUTANTS / count
    });
    all
}

/// The instructor's tests in this language: the model's own test file, or else the suites.
fn judges<'a>(
    grader: &'a Grader,
    test: &'a Test,
    language: Language,
    own: Option<Version>,
) -> Vec<Tests<'a>> {
    let seed = grader.seed(test, 0);
    if let Some(files) = own {
        let text = files.0.values().map(|it| gradeline_text::decode(it).0).collect::<String>();
        let (framework, test_files) =
            (Framework::of(language, &text), files.0.keys().cloned().collect());
        return vec![Tests { grader, test, seed, framework, test_files, files }];
    }
    let of_suite = |test: &'a Test| match &test.action {
        Action::Suite(suite) if suite.framework.language() == language => {
            let (framework, test_files) = (suite.framework, suite.test_files.clone());
            Some(Tests { grader, test, seed, framework, test_files, files: Version::default() })
        }
        _ => None,
    };
    grader.assignment.tests.iter().filter_map(of_suite).collect()
}

fn cached(
    grader: &Grader,
    test: &Test,
    model: &Version,
    judges: &[Tests],
    faults: &[Fault],
) -> Verdict<Vec<Evidence>> {
    let mut fingerprint = Fingerprint::default();
    let assignment = &grader.assignment;
    let judging: Vec<_> = judges.iter().map(|it| (it.test, &it.files)).collect();
    fingerprint
        .add(format!("{:?}", (grader.options.seed, test, model, judging, &assignment.support)));
    fingerprint.add_identity(&std::env::current_exe().unwrap_or_default());
    let laid =
        judges.iter().flat_map(|it| &it.test.files).chain(&test.files).chain(&assignment.support);
    for file in laid {
        if let crate::assignment::Content::From(path) = &file.content {
            fingerprint.add_content(path, &|_| false);
        }
    }
    let file = cache::folder().map(|it| it.join(format!("{}.json", fingerprint.key())));
    if let Some(known) = file.as_deref().and_then(cache::read) {
        return Ok(known);
    }
    let evidence = match judges.is_empty() {
        true => by_calls(grader, test, model, faults)?,
        false => by_tests(judges, model, faults)?,
    };
    file.and_then(|file| cache::write(&file, &evidence));
    Ok(evidence)
}

fn by_tests(judges: &[Tests], model: &Version, faults: &[Fault]) -> Verdict<Vec<Evidence>> {
    for judge in judges {
        if let Found::Fails(_) = judge.try_on(model)? {
            let names = judge.test_files.join(", ");
            return Err(mistake(format!("the model fails {names}; grade the model to see why")));
        }
    }
    let evidence = |index: usize| {
        for judge in judges {
            if let Found::Fails(failed) = judge.try_on(&model.with(&faults[index].files))? {
                return Ok(if failed.has_loaded { Evidence::Differs } else { Evidence::Useless });
            }
        }
        Ok(Evidence::Useless)
    };
    in_parallel(0..faults.len(), evidence).into_iter().collect()
}

/// Only for Python. Where the calls do not reach a mutant's line, they show nothing.
fn by_calls(
    grader: &Grader,
    test: &Test,
    model: &Version,
    faults: &[Fault],
) -> Verdict<Vec<Evidence>> {
    let probe = |version: &Version, mode, lines: &[String]| {
        let (test_dir, seed) = (version.lay_out(grader, test)?, grader.seed(test, 0));
        Runner::new(grader, (test, seed), Framework::Unittest, (&test_dir, PathBuf::new()))?
            .probe(mode, lines)
    };
    let results = |told: &Told| {
        told.all(Kind::End).map(|it| (it.key.clone(), it.output.clone())).collect::<Vec<_>>()
    };
    let named = expected_names(&grader.assignment);
    let is_program = |name: &&String| name.ends_with(".py") && is_work_or_named(name, &named);
    let files: Vec<_> = model.0.keys().filter(is_program).cloned().collect();
    let nothing = Ok(vec![Evidence::None; faults.len()]);
    if files.is_empty() {
        return nothing;
    }
    let of_model = probe(model, Mode::List, &files)?;
    let expected = results(&of_model);
    if !of_model.has(Kind::Done) || expected.is_empty() {
        return nothing;
    }
    let calls: Vec<_> = expected.iter().map(|(call, _)| call.clone()).collect();
    let evidence = |index: usize| {
        let told = probe(&model.with(&faults[index].files), Mode::Run, &calls)?;
        let is_reached = of_model.all(Kind::Case).any(|it| it.key == faults[index].place);
        Ok(match told.has(Kind::Loaded) {
            true if results(&told) != expected => Evidence::Differs,
            true if !is_reached => Evidence::None,
            _ => Evidence::Useless,
        })
    };
    in_parallel(0..faults.len(), evidence).into_iter().collect()
}
