//! Keeps interpreters that have started and paused, and finds the one that a start may be forked
//! from.
//!
//! A parent is a cold start in an empty folder, with the same words, variables and seed, so it has
//! the same hash secret, process id and addresses. Whatever could make the two differ leads to a
//! cold start.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::AsFd;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::start::Wiring;
use super::{Host, Start, Stdin};
use crate::clock::Seed;
use crate::language::{self, Language};
use crate::os::{FOLDER, Launch, Tree, WarmParent};
use crate::sandbox::{RunDir, files};

/// Each parent takes two descriptors of ours, and three processes.
const MOST_PARENTS: usize = 64;
const MOST_BYTES: u64 = 200 << 20;
/// A parent makes room only after this many starts of others. A class goes round its tests, so
/// giving up the oldest at once would give up each just before its next use.
const IDLE_STARTS: u64 = 1000;
const MOST_KEYS: usize = 10_000;

/// All that an interpreter's start depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    program: PathBuf,
    words: Vec<OsString>,
    environment: Vec<(OsString, OsString)>,
    folder: PathBuf,
    seed: Seed,
    on_terminal: bool,
    /// Ruby mixes the time into its hash secret.
    calendar: Option<Duration>,
}

enum Entry {
    /// A parent would gain nothing unless there is a second start.
    SeenOnce,
    /// Its parent is starting, or can't be had.
    Cold,
    Warm {
        parent: Arc<Parent>,
        last_used: u64,
    },
}

struct Parent {
    // First, so that it is dead before its folders go.
    process: Box<dyn WarmParent>,
    memory: u64,
    /// What it looked for in vain, from the top of the test's folder.
    missed: Vec<PathBuf>,
    /// Its calendar, if its start may have kept something of that.
    calendar: Option<Duration>,
    _run_dir: RunDir,
}

#[derive(Default)]
pub(super) struct Parents {
    entries: HashMap<Key, Entry>,
    starts: u64,
}

pub(super) type SharedParents = Arc<Mutex<Parents>>;

impl Host {
    /// `None` if this start has to be a cold one.
    pub(super) fn launch_warm(
        &self,
        run_dir: &RunDir,
        start: &Start,
        launch: &Launch,
    ) -> Option<Tree> {
        let seed = start.seed.filter(|_| self.starts_warm() && run_dir.clock().exists())?;
        let (language, file) = language::first_file(&start.words)?;
        let is_installed = launch.program.is_absolute() && !launch.program.starts_with(FOLDER);
        // A clock that counts work would miss that of the interpreter's start.
        if start.counts_work || !is_installed || !launch.folder.starts_with(FOLDER) {
            return None;
        }
        let calendar = start.calendar_with(seed);
        let key = Key {
            program: launch.program.to_owned(),
            words: launch.words.to_vec(),
            environment: launch.environment.to_vec(),
            folder: launch.folder.to_owned(),
            seed,
            on_terminal: launch.on_terminal,
            calendar: (language != Language::Python).then_some(calendar),
        };
        let parent = self.parent_for(key, || self.start_parent(start, launch, file))?;
        let exists = |path: &PathBuf| {
            let found = run_dir.test_dir().folder().join(path).symlink_metadata();
            !found.is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
        };
        if parent.calendar.is_some_and(|it| it != calendar) || parent.missed.iter().any(exists) {
            return None;
        }
        let tree = parent.process.launch(launch, &run_dir.paths(), &start.limits);
        let tree = tree.inspect_err(|error| tracing::debug!(%error, "a warm start failed")).ok()?;
        tracing::debug!("the start is warm");
        Some(tree)
    }

    fn parent_for(
        &self,
        key: Key,
        start: impl FnOnce() -> io::Result<Parent>,
    ) -> Option<Arc<Parent>> {
        let mut parents = self.parents();
        parents.starts += 1;
        let now = parents.starts;
        match parents.entries.get_mut(&key) {
            Some(Entry::Warm { parent, last_used }) => {
                *last_used = now;
                return Some(Arc::clone(parent));
            }
            Some(Entry::Cold) => return None,
            None if !is_eager() => {
                if parents.entries.len() > MOST_KEYS {
                    parents.entries.retain(|_, entry| matches!(entry, Entry::Warm { .. }));
                }
                parents.entries.insert(key, Entry::SeenOnce);
                return None;
            }
            Some(Entry::SeenOnce) | None => {}
        }
        if !parents.make_room() {
            return None;
        }
        parents.entries.insert(key.clone(), Entry::Cold);
        drop(parents);
        let parent =
            start().inspect_err(|why| tracing::debug!(%why, "the interpreter starts cold"));
        let parent = Arc::new(parent.ok()?);
        let entry = Entry::Warm { parent: Arc::clone(&parent), last_used: now };
        self.parents().entries.insert(key, entry);
        Some(parent)
    }

    fn start_parent(&self, start: &Start, launch: &Launch, file: &str) -> io::Result<Parent> {
        let run_dir = self.test_dir()?.run_dir()?;
        let top = run_dir.test_dir().folder();
        let folder = top.join(launch.folder.strip_prefix(FOLDER).map_err(io::Error::other)?);
        fs::create_dir_all(&folder)?;
        let mut clock = self.make_clock(&run_dir, start)?.ok_or(io::ErrorKind::Unsupported)?;
        let stdin = if launch.on_terminal { Stdin::Terminal } else { Stdin::Piped(Vec::new()) };
        let mut wiring = Wiring::new(&Start { stdin, ..start.clone() })?;
        let launch = Launch { stdio: wiring.theirs.each_ref().map(AsFd::as_fd), ..*launch };
        let process = self.sandbox().start_parent(&launch, &run_dir, file)?;
        let is_filled = |folder: &Path| fs::read_dir(folder).map(|mut it| it.next().is_some());
        let has_printed = wiring.streams.iter_mut().any(|stream| stream.drain() > 0);
        // The empty ones are mount points.
        let has_content =
            |name: &String| run_dir.temporary().join(name).metadata().is_ok_and(|it| it.len() > 0);
        let has_written =
            is_filled(&folder)? || files::list(run_dir.temporary()).iter().any(has_content);
        if has_printed || has_written || !clock.waits().is_empty() {
            return Err(io::Error::other("its start leaves traces, which a fork would lack"));
        }
        let missed = process.looked_for().iter().map(|path| first_missing(top, &launch, path));
        let missed = missed.collect::<Option<_>>();
        Ok(Parent {
            missed: missed
                .ok_or_else(|| io::Error::other("its start reads the program's folder"))?,
            memory: process.memory(),
            // Python's module `time` reads the year once, to learn the time zone.
            calendar: (clock.readings() > 1).then(|| clock.calendar()),
            process,
            _run_dir: run_dir,
        })
    }

    fn parents(&self) -> MutexGuard<'_, Parents> {
        self.parents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Parents {
    /// Gives whether there is room for another.
    fn make_room(&mut self) -> bool {
        if self.is_full() {
            let oldest = self.starts.saturating_sub(if is_eager() { 0 } else { IDLE_STARTS });
            let is_idle =
                |it: &Entry| matches!(it, Entry::Warm { last_used, .. } if *last_used < oldest);
            self.entries.retain(|_, entry| !is_idle(entry));
        }
        !self.is_full()
    }

    fn is_full(&self) -> bool {
        let memory = |entry: &Entry| match entry {
            Entry::Warm { parent, .. } => Some(parent.memory),
            _ => None,
        };
        let all: Vec<u64> = self.entries.values().filter_map(memory).collect();
        all.len() >= MOST_PARENTS || all.iter().sum::<u64>() >= MOST_BYTES
    }
}

/// Our tests set this, so that even a single start is warm.
fn is_eager() -> bool {
    std::env::var_os("GRADELINE_ALWAYS_WARM").is_some()
}

/// The shortest beginning of `path` that the parent's folder `top` lacks; `None` if it lacks none.
fn first_missing(top: &Path, launch: &Launch, path: &Path) -> Option<PathBuf> {
    let (path, mut known) = (launch.folder.join(path), PathBuf::new());
    for part in path.strip_prefix(FOLDER).ok()?.components() {
        let Component::Normal(name) = part else { return None };
        known.push(name);
        if !top.join(&known).exists() {
            return Some(known);
        }
    }
    None
}
