//! Runs checks that were written for check50, without check50.
//!
//! `python/check50` offers its API. The checks run in a confined [`worker::Worker`], which asks us
//! to start each program. So programs get exact turns, and can't see the checks' files.

pub(crate) mod config;
mod driver;
mod listing;
mod programs;
mod protocol;
mod worker;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use config::Config;
pub(crate) use driver::{CheckState, SpareWorkers, fill, run};
pub(crate) use listing::assignment;

/// In a folder of checks, one of these stands in place of `assignment.yaml`.
pub const FILE_NAMES: [&str; 2] = [".cs50.yml", ".cs50.yaml"];

/// What all the checks of an assignment share.
#[derive(Debug, Clone, Default)]
pub struct Checks {
    /// Their own folder, `.`, and then those that they import, as paths from it.
    folders: Vec<(PathBuf, Config)>,
    /// The installed programs that they are seen to start.
    pub programs: BTreeSet<String>,
    /// The student's files that they ask for by name.
    pub(crate) expected: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Check {
    pub(crate) all: Arc<Checks>,
    /// The processor time for the check's own code.
    timeout: Duration,
}

impl Checks {
    /// The paths to the folders that they import, from their own.
    pub fn imports(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().skip(1).map(|(path, _)| path.as_path())
    }

    /// `own` is the assignment's folder.
    pub(crate) fn folders(&self, own: &Path) -> Vec<PathBuf> {
        let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
        self.folders.iter().map(|(path, _)| real(own.join(path))).collect()
    }
}

pub fn is_config(path: &Path) -> bool {
    FILE_NAMES.iter().any(|name| path.ends_with(name))
}
