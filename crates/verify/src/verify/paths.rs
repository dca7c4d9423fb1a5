//! Verifies files and folders: the whole of the command, short of printing.

use std::path::PathBuf;

use gradeline_text::failure::Failure;

use super::baseline::Baseline;
use super::files::Files;
use super::finding::{Finding, Status, Verdict};
use super::interpreter::Interpreter;
use super::lesson_files::Folders;
use super::plan::Plan;
use super::project::{Excluded, LessonOptions};
use super::report::{FileReport, Report};
use super::update::update;
use super::{Settings, cache, schedule};
use crate::bank::{Block, Document, Keys, Skip, Source};

const NOTHING: &str =
    "nothing to check was found: no snippet, no code with its output, and no >>> transcript";
const NOT_STORED: &str =
    "; --update can't store it here (an alias, or text that this place can't hold)";

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub excluded: Excluded,
    pub keys: Keys,
    pub update: bool,
    /// A named file is treated as one found in a folder, and there may be nothing to check.
    pub allow_empty: bool,
    pub lessons: LessonOptions,
    /// Recorded if it is not there yet.
    pub baseline: Option<PathBuf>,
}

pub fn check_paths(request: &Request, settings: &Settings) -> Result<Report, Failure> {
    let baseline = request.baseline.as_deref().map(Baseline::read).transpose()?.flatten();
    let mut folders = Folders::new(&request.lessons.data)?;
    let mut plan = |(source, document): &(Source, Document)| {
        Plan::of(source, document, &request.lessons, &mut folders)
    };
    let Files { mut read, empty, unread, mut refused } = Files::find(request);
    let plans: Vec<Plan> = read.iter().map(&mut plan).collect();
    let needs_python =
        |(_, it): &(Source, Document)| !matches!(it, Document::Lesson(it) if it.is_empty());
    let has_programs = plans.iter().any(|plan| !plan.programs.is_empty());
    let pythons = if has_programs || read.iter().any(needs_python) {
        Interpreter::find(&settings.pythons, &request.lessons.pythonpath)?
    } else {
        Vec::new()
    };
    let mut findings = schedule::carry_out(&plans, &pythons, settings)?;
    for (file, findings) in read.iter_mut().zip(&mut findings).filter(|_| request.update) {
        let replaced = update(file, findings, &request.keys).unwrap_or_else(|failure| {
            refused.push(failure);
            findings.iter_mut().for_each(|(_, finding)| finding.verdict.correction = None);
            Vec::new()
        });
        if !replaced.is_empty() {
            // What is reported is the file as it now stands.
            *findings = schedule::carry_out(&[plan(file)], &pythons, settings)?.remove(0);
        }
        for (at, finding) in findings {
            finding.is_updated = replaced.binary_search(at).is_ok();
            explain_not_updated(&mut finding.verdict);
        }
    }
    settings.cache.as_deref().into_iter().for_each(cache::sweep);

    let mut report = Report {
        pythons: pythons.iter().map(|python| python.version.to_string()).collect(),
        seeds: settings.seeds,
        unread: unread.iter().map(|path| path.display().to_string()).collect(),
        refused,
        ..Report::default()
    };
    for ((source, document), findings) in read.iter().zip(findings) {
        let (silent, findings) = findings.into_iter().map(|it| it.1).partition(|it| it.is_silent);
        let file = FileReport { path: source.path().display().to_string(), findings, silent };
        if file.findings.is_empty() && !is_passed_over_on_purpose(document, request) {
            report.unchecked.push(file.path.clone());
        }
        report.files.push(file);
    }
    let is_all_empty = report.unchecked.len() == report.files.len();
    add_empty_files(&mut report, empty, is_all_empty, request);
    report.files.retain(|file| !file.findings.is_empty() || !file.silent.is_empty());
    report.baseline = match (&request.baseline, baseline) {
        (Some(path), Some(baseline)) => Some(baseline.apply(path, &mut report)),
        // A run that checked nothing, or not every file, is no record of the project.
        (Some(path), None) if report.refused.is_empty() && !is_all_empty => {
            Some(Baseline::record(path, &mut report)?)
        }
        _ => None,
    };
    Ok(report)
}

fn explain_not_updated(verdict: &mut Verdict) {
    if verdict.correction.is_some() {
        verdict.message.push_str(NOT_STORED);
    } else if let Some(why) = verdict.kept_because.take() {
        verdict.message += &format!("; --update leaves it, as {why}");
    }
}

/// Whether a lesson with no finding still had something to check.
fn is_passed_over_on_purpose(document: &Document, request: &Request) -> bool {
    let counts = |block: &Block| match block.skip {
        Some(skip) => skip == Skip::InString,
        None => block.is_run_only || request.lessons.strict,
    };
    matches!(document, Document::Lesson(blocks) if blocks.iter().any(counts))
}

/// A named bank with nothing in it fails, and so does a run that found nothing at all.
fn add_empty_files(
    report: &mut Report,
    empty: Vec<(PathBuf, bool)>,
    is_all_empty: bool,
    request: &Request,
) {
    let mut invalid = Vec::new();
    for (path, is_named) in empty {
        let list = if is_named { &mut invalid } else { &mut report.unchecked };
        list.push(path.display().to_string());
    }
    if is_all_empty && report.refused.is_empty() && !request.allow_empty {
        invalid = request.paths.iter().map(|path| path.display().to_string()).collect();
        report.unchecked.retain(|path| !invalid.contains(path));
    }
    report.unchecked.sort();
    for path in invalid {
        let runs =
            report.files.iter().any(|it| it.path.starts_with(&path) && !it.silent.is_empty());
        let advice = if runs { "; --strict checks that code with no output runs" } else { "" };
        let verdict = Verdict::new(Status::Invalid, format!("{NOTHING}{advice}"));
        let findings = vec![Finding::new("", 1, verdict)];
        report.files.push(FileReport { path, findings, silent: Vec::new() });
    }
}
