//! `grading.json`: who is in the class under `--out`, what the course site said of them, and which
//! command graded them.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use gradeline_results::{Results, Status, Student, SubmissionResult};
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use serde::{Deserialize, Serialize};

use super::Invocation;
use crate::assignment::Assignment;
use crate::assignment::overrides::{self, Overrides};
use crate::submission::Submission;

const FILE_NAME: &str = "grading.json";
/// Holds the digest of the overrides that results.json shows.
const APPLIED_FILE: &str = ".overrides-applied";
const VERSION: u32 = 1;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Where the results were, so that a move shows.
    folder: String,
    /// The only tests that have been graded; empty for all.
    pub(super) only: Vec<String>,
    /// With no submissions.
    pub(super) results: Results,
    /// The latest last. There is at least one.
    pub(super) invocations: Vec<Invocation>,
    pub(super) students: Vec<Entry>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Entry {
    pub id: String,
    pub student: Student,
    pub notes: Vec<String>,
    /// A position in `invocations`.
    pub invocation: usize,
    /// A path that gives this work, under this id, without the rest of the class.
    path: Option<String>,
}

impl Record {
    /// Of one grading. `results` has no submissions.
    pub fn new<'a>(
        invocation: Invocation,
        only: &[String],
        results: Results,
        submissions: impl IntoIterator<Item = &'a Submission>,
    ) -> Self {
        let entry = |Submission { id, student, notes, origin, in_download, .. }: &Submission| {
            let is_alone = invocation.class.is_none() && invocation.submissions.len() == 1;
            let name = if origin.is_dir() { origin.file_name() } else { origin.file_stem() };
            let is_named = !in_download
                && (origin.is_dir() || invocation.class.is_none())
                && name.is_some_and(|name| name == id.as_str());
            let path = (is_alone || is_named).then(|| origin.display().to_string());
            Entry {
                id: id.clone(),
                student: student.clone(),
                notes: notes.clone(),
                invocation: 0,
                path,
            }
        };
        let students = submissions.into_iter().map(entry).collect();
        let (folder, only) = (String::new(), only.to_vec());
        Self { version: VERSION, folder, only, results, invocations: vec![invocation], students }
    }

    /// `None` if no grading has left one in `folder`.
    pub fn read(folder: &Path) -> Result<Option<Self>, Failure> {
        let path = folder.join(FILE_NAME);
        let refuse = |why: &dyn std::fmt::Display| {
            Failure::Input(format!(
                "can't read {}: {why}; delete it, and grade again",
                path.display()
            ))
        };
        let file = match File::open(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            opened => opened.map_err(|error| refuse(&error))?,
        };
        let mut record: Self = serde_json::from_reader(BufReader::new(file.take(MOST_BYTES)))
            .map_err(|error| refuse(&error))?;
        let last_used = record.students.iter().map(|entry| entry.invocation).max().unwrap_or(0);
        if record.version > VERSION {
            return Err(refuse(&"a newer gradeline wrote it"));
        } else if last_used >= record.invocations.len() {
            return Err(refuse(&"it lacks a command that it refers to"));
        }
        let (old, new) =
            (PathBuf::from(&record.folder), folder.canonicalize().map_err(|it| refuse(&it))?);
        record.invocations.iter_mut().filter(|_| old != new).for_each(|it| it.relocate(&old, &new));
        Ok(Some(record))
    }

    pub fn write(&mut self, folder: &Path) -> Result<(), Failure> {
        let path = folder.join(FILE_NAME);
        self.folder =
            folder.canonicalize().map_err(|it| unwritable(&path, &it))?.display().to_string();
        // Until the reports are written, they show another grading.
        _ = fs::remove_file(folder.join(APPLIED_FILE));
        atomic_file::write_with(&path, |output| Ok(serde_json::to_writer(output, self)?))
            .map_err(|error| unwritable(&path, &error))
    }

    /// Adds a later grading of some students or tests.
    pub fn update(&mut self, mut later: Self) {
        let invocation = later.invocations.remove(0);
        // A folder that is named by itself brings nothing that the class's site said.
        let knows_less = invocation.class.is_none();
        if !knows_less {
            self.results = later.results;
        }
        match later.only.is_empty() || self.only.is_empty() {
            true => self.only.clear(),
            false => self.only.extend(later.only),
        }
        let number = self.invocations.len();
        self.invocations.push(invocation);
        let known: HashMap<_, _> =
            self.students.iter().map(|entry| entry.id.clone()).zip(0..).collect();
        for entry in later.students.into_iter().map(|entry| Entry { invocation: number, ..entry }) {
            match known.get(&entry.id).map(|position: &usize| &mut self.students[*position]) {
                Some(earlier) if knows_less => {
                    *earlier = Entry { student: earlier.student.clone(), ..entry }
                }
                Some(earlier) => *earlier = entry,
                None => self.students.push(entry),
            }
        }
        if !knows_less {
            self.students.sort_by(|left, right| left.id.cmp(&right.id));
        }
        // The same command is kept once, as the latest.
        if let Some(same) = self.invocations[..number].iter().position(|it| it == self.last()) {
            self.invocations.remove(same);
            for Entry { invocation, .. } in &mut self.students {
                *invocation = if *invocation == same { number } else { *invocation };
                *invocation -= usize::from(*invocation > same);
            }
        }
    }

    pub(super) fn last(&self) -> &Invocation {
        &self.invocations[self.invocations.len() - 1]
    }

    /// The file that the last grading named with `--overrides`, unless that is `folder`'s own.
    pub fn named_overrides(&self, folder: &Path) -> Option<PathBuf> {
        let path = self.last().locate(self.last().overrides.as_ref()?);
        Some(path).filter(|path| !overrides::is_in(path, folder))
    }

    /// Gives each test that did not pass the command that runs it again. `results` are in the
    /// order of the submissions that the record was made from.
    pub fn add_all_commands(
        &self,
        results: &mut [SubmissionResult],
        assignment: &Assignment,
        overrides: &Overrides,
    ) {
        for (entry, result) in self.students.iter().zip(results) {
            self.add_commands(entry, result, assignment, overrides);
        }
    }

    pub(super) fn add_commands(
        &self,
        entry: &Entry,
        result: &mut SubmissionResult,
        assignment: &Assignment,
        overrides: &Overrides,
    ) {
        let decided = overrides.students.get(&entry.id);
        let has_own_start = decided.is_some_and(|it| it.run.is_some() || !it.replies.is_empty());
        let invocation = &self.invocations[entry.invocation];
        for test in
            result.tests.iter_mut().filter(|test| test.status != Status::Passed && !test.manual)
        {
            let id = assignment.test_of(&test.id).map_or(&test.id, |whole| &whole.id);
            test.reproduce =
                Some(invocation.for_test(&entry.id, entry.path.as_deref(), id, has_own_start));
        }
    }

    pub(super) fn stamp(folder: &Path) -> String {
        let found = fs::metadata(folder.join(FILE_NAME));
        found
            .map(|it| format!("{} {} {}", it.ino(), it.mtime(), it.mtime_nsec()))
            .unwrap_or_default()
    }

    /// Notes that the reports in `folder` show its overrides with this digest.
    pub fn note_overrides(folder: &Path, digest: &str) -> Result<(), Failure> {
        let path = folder.join(APPLIED_FILE);
        fs::write(&path, digest).map_err(|error| unwritable(&path, &error))
    }

    /// Whether `folder` holds decisions that its results.json does not show yet.
    pub fn is_behind(folder: &Path) -> Result<bool, Failure> {
        if !folder.join(FILE_NAME).exists() {
            return Ok(false);
        }
        let bytes = overrides::read_bytes(&folder.join(overrides::FILE_NAME))?;
        let applied = fs::read_to_string(folder.join(APPLIED_FILE));
        Ok(applied.map_or(!bytes.is_empty() || !folder.join("results.json").exists(), |applied| {
            applied != overrides::digest(&bytes)
        }))
    }
}

/// Held while the reports of a folder are written, so that older ones never replace newer.
pub struct ReportsLock {
    _folder: File,
}

impl ReportsLock {
    pub fn take(folder: &Path) -> Result<Self, Failure> {
        let file = File::open(folder).map_err(|error| unwritable(folder, &error))?;
        // Some network file systems have no locks, and are still usable.
        _ = file.lock();
        Ok(Self { _folder: file })
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Failure {
    Failure::Machine(format!("can't write {}: {error}", path.display()))
}
