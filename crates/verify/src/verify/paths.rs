//! Verifies files and folders: the whole of the command, short of printing.

use std::path::PathBuf;

use gradeline_text::failure::Failure;

use super::files::Files;
use super::finding::{Finding, Status, Verdict};
use super::interpreter::Interpreter;
use super::plan::Plan;
use super::report::{FileReport, Report};
use super::update::update;
use super::{Settings, cache, schedule};
use crate::bank::{Document, Keys, Source};

const NOTHING: &str =
    "nothing to check was found: no snippet, no code with its output, and no >>> transcript";
const NOT_STORED: &str =
    "; --update can't store it here (an alias, or text that this place can't hold)";

pub struct Request {
    pub paths: Vec<PathBuf>,
    pub keys: Keys,
    pub update: bool,
    /// A file with nothing to check is passed over even when it is named.
    pub allow_empty: bool,
}

pub fn check_paths(request: &Request, settings: &Settings) -> Result<Report, Failure> {
    let Files { mut read, empty, mut refused } = Files::find(&request.paths, &request.keys);
    let pythons = if read.is_empty() { Vec::new() } else { Interpreter::find(&settings.pythons)? };
    let plans: Vec<Plan> = read.iter().map(plan).collect();
    let mut findings = schedule::carry_out(&plans, &pythons, settings)?;
    for (file, findings) in read.iter_mut().zip(&mut findings).filter(|_| request.update) {
        let replaced = match update(file, findings, &request.keys) {
            Ok(replaced) => replaced,
            Err(failure) => {
                refused.push(failure);
                continue;
            }
        };
        if !replaced.is_empty() {
            // What is reported is the file as it now stands.
            *findings = schedule::carry_out(&[plan(file)], &pythons, settings)?.remove(0);
        }
        for (at, finding) in findings {
            finding.is_updated = replaced.binary_search(at).is_ok();
            if finding.verdict.correction.is_some() {
                finding.verdict.message.push_str(NOT_STORED);
            }
        }
    }
    settings.cache.as_deref().into_iter().for_each(cache::sweep);

    let versions = pythons.iter().map(|python| python.version.to_string()).collect();
    let mut report = Report { pythons: versions, seeds: settings.seeds, ..Report::default() };
    for ((source, _), findings) in read.iter().zip(findings) {
        let findings = findings.into_iter().map(|(_, finding)| finding).collect();
        report.files.push(FileReport { path: source.path().display().to_string(), findings });
    }
    for (path, is_named) in empty {
        if is_named && !request.allow_empty {
            report.files.push(nothing_in(&path));
        } else {
            report.unchecked.push(path.display().to_string());
        }
    }
    if report.files.is_empty() && refused.is_empty() && !request.allow_empty {
        report.files.extend(request.paths.iter().map(|path| nothing_in(path)));
    }
    Ok(Report { refused, ..report })
}

fn plan((source, document): &(Source, Document)) -> Plan {
    let mut plan = Plan::of(document);
    plan.path = Some(source.path().to_owned());
    plan
}

fn nothing_in(path: &std::path::Path) -> FileReport {
    let finding = Finding::new("", 1, Verdict::new(Status::Invalid, NOTHING));
    FileReport { path: path.display().to_string(), findings: vec![finding] }
}
