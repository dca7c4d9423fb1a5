//! Remembers verdicts, keyed by all that can change one. A cache that is damaged, or can't be
//! written, costs only time.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use gradeline_text::atomic_file;
use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Settings;
use super::finding::{Status, Verdict};
use super::interpreter::Interpreter;
use super::program::Program;
use super::syntax::Outline;
use crate::patterns::pattern;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Code that may read something we can't keep track of: a file by its full path, another program
/// or the network.
static REACHES_OUT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"["'](/[a-zA-Z]|\.\./)|://|(?-u:\b)(subprocess|socket|system|popen)(?-u:\b)"#)
});

/// The user's cache folder, if there is one.
pub fn usual_folder() -> Option<PathBuf> {
    Some(gradeline_text::cache_folder()?.join("verify"))
}

/// The cache for one interpreter.
pub(super) struct Cache<'a> {
    folder: &'a Path,
    python: &'a Interpreter,
    /// Stands for this program, its settings, the interpreter and what is installed in it.
    setup: String,
    stamps: HashMap<PathBuf, String>,
}

/// The verdicts on one file. Only those that were used or added are saved again.
pub(super) struct FileCache {
    path: PathBuf,
    found: HashMap<String, Entry>,
    kept: Stored,
    is_changed: bool,
}

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    setup: String,
    /// The installed modules that the programs loaded.
    files: HashMap<PathBuf, String>,
    entries: HashMap<String, Entry>,
}

type Entry = Vec<Verdict>;

impl<'a> Cache<'a> {
    pub(super) fn new(folder: &'a Path, python: &'a Interpreter, settings: &Settings) -> Self {
        let programs = [std::env::current_exe().unwrap_or_default(), python.executable.clone()];
        let listings = python.search_path.iter().filter_map(|folder| fs::read_dir(folder).ok());
        // Python itself writes `__pycache__`, which also changes the time of the folder around it.
        let installed = listings.flatten().flatten().map(|entry| entry.path());
        let installed = installed.filter(|path| !path.ends_with("__pycache__"));
        let files: BTreeSet<PathBuf> = programs.into_iter().chain(installed).collect();
        let stamps: Vec<_> = files.iter().map(|path| (path, stamp(path))).collect();
        let run = (settings.seeds, settings.limits(), settings.sandbox);
        let setup = digest(format!("{python:?} {run:?} {stamps:?}"));
        Self { folder, python, setup, stamps: HashMap::new() }
    }

    pub(super) fn open(&mut self, file: &Path) -> FileCache {
        let name =
            digest(format!("{:?} {:?}", std::path::absolute(file).ok(), self.python.executable));
        let path = self.folder.join(name + ".json");
        let stored = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let stored = stored.filter(|stored: &Stored| {
            stored.setup == self.setup && self.stamps(stored.files.keys().cloned()) == stored.files
        });
        let Stored { files, entries: found, .. } = stored.unwrap_or_default();
        let kept = Stored { setup: self.setup.clone(), files, entries: HashMap::new() };
        FileCache { path, found, kept, is_changed: false }
    }

    pub(super) fn stamps(
        &mut self,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> HashMap<PathBuf, String> {
        let stamped = files.into_iter().map(|file| {
            (file.clone(), self.stamps.entry(file).or_insert_with_key(|file| stamp(file)).clone())
        });
        stamped.collect()
    }
}

impl FileCache {
    pub(super) fn take(&mut self, program: &Program) -> Option<Entry> {
        let key = key(program);
        let entry = self.found.get(&key)?;
        self.kept.entries.insert(key, entry.clone());
        Some(entry.clone())
    }

    pub(super) fn put(
        &mut self,
        program: &Program,
        verdicts: &[Verdict],
        files: HashMap<PathBuf, String>,
    ) {
        // A limit may have been the machine's doing, and a module may be added deep in a package.
        let may_mend = |verdict: &Verdict| match verdict.status {
            Status::Limit | Status::MissingModule => true,
            Status::Wrong => verdict.has_crashed && verdict.is_compared,
            _ => false,
        };
        if verdicts.iter().any(may_mend)
            || program.steps.iter().any(|step| may_reach_out(&step.code))
        {
            return;
        }
        self.kept.files.extend(files);
        self.kept.entries.insert(key(program), verdicts.to_vec());
        self.is_changed = true;
    }

    pub(super) fn save(self) {
        let (Some(folder), true) = (self.path.parent(), self.is_changed) else { return };
        let Ok(bytes) = serde_json::to_vec(&self.kept) else { return };
        let _ = fs::create_dir_all(folder).and_then(|()| atomic_file::write(&self.path, &bytes));
    }
}

/// Removes what has not been written for a long time, such as the verdicts on deleted files.
pub(super) fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
        if age > Some(KEPT_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Changes whenever the file does. A folder counts only by being there.
pub(super) fn stamp(path: &Path) -> String {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file);
    file.map(|file| format!("{} {}.{}", file.len(), file.ctime(), file.ctime_nsec()))
        .unwrap_or_default()
}

fn may_reach_out(code: &str) -> bool {
    REACHES_OUT.is_match(code) && !Outline::of(code).is_plain
}

fn key(program: &Program) -> String {
    digest(serde_json::to_vec(program).unwrap_or_default())
}

pub(super) fn digest(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(bytes))
}
