//! Makes an assignment of a folder of checks. Only running their module tells what they are.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use gradeline_console::console::{Host, HostOptions};
use gradeline_console::sandbox::Policy;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
use serde_json::json;

use super::protocol::{Listed, Listing, Loaded};
use super::worker::{Source, Worker};
use super::{Check, Checks, Config, FILE_NAMES};
use crate::assignment::{self, Action, Assignment};

const MAX_FOLDERS: usize = 32;

/// `document` is the `.cs50.yml` at `path`.
pub(crate) fn assignment(document: &Document, path: &Path) -> Result<Assignment, Failure> {
    let folder = path.parent().unwrap_or(path);
    let config = Config::read(document)?;
    let expected = config.required().cloned().collect();
    let mut checks = Checks { folders: vec![(".".into(), config)], expected, ..Checks::default() };
    let listing = list(&mut checks, folder)?;
    checks.programs = listing.programs;
    for name in listing.expected {
        if !checks.expected.contains(&name) {
            checks.expected.push(name);
        }
    }
    // Read as an assignment of our own, each test gets the usual defaults.
    let plain = |it: &Listed| json!({"id": it.name, "needs": Vec::from_iter(&it.dependency), "manual": true});
    let plain = json!({"tests": listing.checks.iter().map(plain).collect::<Vec<_>>()});
    let plain = Document::parse(&path.display().to_string(), plain.to_string().as_bytes())?;
    let mut assignment = assignment::from_document(&plain, &folder.join(assignment::FILE_NAME))?;
    (assignment.path, assignment.warnings) = (path.to_owned(), listing.warnings);
    let all = Arc::new(checks);
    for (test, listed) in assignment.tests.iter_mut().zip(listing.checks) {
        let seconds = |count: u32| Duration::from_secs(count.into());
        let timeout = seconds(listed.timeout);
        test.action = Action::Check50(Check { all: Arc::clone(&all), timeout });
        (test.name, test.manual, test.pictures) = (listed.description, false, false);
        test.limits.cpu = test.limits.cpu.max(seconds(listed.program_timeout));
        test.limits.wall = test.limits.cpu * 4;
    }
    Ok(assignment)
}

/// Adds the folders that the checks turn out to import.
fn list(checks: &mut Checks, folder: &Path) -> Result<Listing, Failure> {
    let refusal = |why: &str| format!("can't load the checks in {}: {why}", folder.display());
    let host = Host::for_own_code(
        &Policy::default(),
        HostOptions { cold: true, ..HostOptions::default() },
    )
    .map_err(|error| Failure::Machine(error.to_string()))?;
    while checks.folders.len() <= MAX_FOLDERS {
        let (_, loaded) = Worker::start(&host, Source { checks, folder, private: &[] }, true)
            .map_err(|error| Failure::Machine(refusal(&error.to_string())))?;
        match loaded {
            Loaded::Listed(listing) => return Ok(listing),
            Loaded::Refused { message } => return Err(Failure::Input(refusal(&message))),
            Loaded::Ready => return Err(Failure::Machine(refusal("they were not listed"))),
            Loaded::Lacking { path } => {
                let file = config_in(&folder.join(&path)).ok_or_else(|| {
                    let why = format!("they import {}, which has no .cs50.yml", path.display());
                    Failure::Input(refusal(&why))
                })?;
                checks.folders.push((path, Config::read(&Document::read(&file)?)?));
            }
        }
    }
    Err(Failure::Input(refusal(&format!("they import more than {MAX_FOLDERS} folders"))))
}

fn config_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().map(|name| folder.join(name)).find(|path| path.is_file())
}
