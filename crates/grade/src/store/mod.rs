//! Keeps what each submission's tests found under `--out` as it comes, so that a later run grades
//! only what is missing or has changed. Scores and a person's decisions are not kept here.
//!
//! The journal is JSON Lines: a header, then one line a result, of which a student's last counts.
//! It is only appended to while grading, so a kill can tear nothing but its last line.

mod fingerprint;
mod journal;
mod keys;
mod ownership;
mod shard;

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub(crate) use fingerprint::{Fingerprint, Key};
use gradeline_results::{ReasonKind, Status, SubmissionResult};
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
pub(crate) use journal::Journal;
use journal::Line;
pub(crate) use keys::Keys;
use ownership::Header;
use serde::Serialize;
pub use shard::Shard;

const JOURNAL: &str = "progress.jsonl";

/// An `--out` folder, which no other process writes to while this is open.
pub struct Store {
    path: PathBuf,
    journal: Journal,
    header: Header,
}

impl Store {
    /// Opens or starts the store, unless `folder` holds results that are not this assignment's.
    pub fn open(folder: &Path, name: &str, assignment_file: &Path) -> Result<Self, Failure> {
        let path = folder.join(JOURNAL);
        let header = Header::new(name, assignment_file);
        let unusable = |error: io::Error| {
            Failure::Input(format!("can't keep results in {}: {error}", folder.display()))
        };
        let stored = ownership::check(folder, &header)?;
        fs::create_dir_all(folder).map_err(unusable)?;
        let journal = OpenOptions::new().read(true).append(true).create(true).open(&path);
        let journal = journal.map_err(unusable)?;
        lock(&journal, folder)?;
        let start = || {
            let mut journal = Journal::of(journal)?;
            journal.is_stale |= stored.is_some_and(|stored| stored != header);
            // A torn last line would swallow the next one.
            journal.file.set_len(journal.length)?;
            if journal.length == 0 {
                append(&mut journal, &header)?;
            }
            Ok(journal)
        };
        Ok(Self { journal: start().map_err(|error| failure(&path, error))?, path, header })
    }

    /// Whether anything is stored for this student, however old.
    pub fn has(&self, id: &str) -> bool {
        self.journal.index.contains_key(id)
    }

    /// What a student's tests last found, whatever has changed since.
    pub(crate) fn found(&self, id: &str) -> Option<SubmissionResult> {
        self.journal.found(id)
    }

    /// The stored result of a student, if it was graded under `key` and is worth keeping.
    pub(crate) fn reuse(&self, id: &str, key: &Key) -> Option<SubmissionResult> {
        let found = self.read_if_valid(id, key);
        match &found {
            Ok(_) => tracing::debug!(
                student = id,
                "results reused: nothing that they depend on has changed"
            ),
            Err(why) => tracing::debug!(student = id, "results not reused: {why}"),
        }
        found.ok()
    }

    pub(crate) fn record(&mut self, key: Key, result: &SubmissionResult) -> Result<(), Failure> {
        let journal = &mut self.journal;
        let place = append(journal, &Line { key: key.clone(), result });
        let place = place.map_err(|error| failure(&self.path, error))?;
        journal.is_stale |= journal.index.insert(result.id.clone(), (key, place)).is_some();
        Ok(())
    }

    /// Drops the lines that no longer count. Students who were not in this run keep theirs.
    pub fn close(self) -> Result<(), Failure> {
        if !self.journal.is_stale {
            return Ok(());
        }
        let mut places: Vec<_> = self.journal.index.values().map(|(_, place)| place).collect();
        places.sort_by_key(|place| place.start);
        let written = atomic_file::write_with(&self.path, |output| {
            output.write_all(&line_of(&self.header)?)?;
            places.into_iter().try_for_each(|place| output.write_all(&self.journal.bytes(place)?))
        });
        written.map_err(|error| failure(&self.path, error))
    }

    fn read_if_valid(&self, id: &str, key: &Key) -> Result<SubmissionResult, &'static str> {
        let (stored, _) = self.journal.index.get(id).ok_or("there are none yet")?;
        if stored != key {
            return Err("the submission, how it is run, the tests or the machine have changed");
        }
        let result = self.found(id).ok_or("their line in the journal is damaged")?;
        Some(result).filter(is_lasting).ok_or("they hold a fault that was not the student's")
    }
}

/// Gives the new line's place.
fn append(journal: &mut Journal, value: &impl Serialize) -> io::Result<Range<u64>> {
    let (line, start) = (line_of(value)?, journal.length);
    journal.file.write_all(&line)?;
    journal.length += line.len() as u64;
    Ok(start..journal.length)
}

fn failure(path: &Path, error: io::Error) -> Failure {
    Failure::Machine(format!("can't keep results in {}: {error}", path.display()))
}

/// Whether `folder` is the `--out` of some run, and so neither a student nor part of anything.
pub(crate) fn is_out_folder(folder: &Path) -> bool {
    matches!(ownership::read_header(folder), Ok(Some(_))) || ownership::holds_reports(folder)
}

/// The lock belongs to the open file. A POSIX record lock would be dropped as soon as this process
/// closed the journal anywhere else, as it does while looking through the assignment's folder.
fn lock(journal: &File, folder: &Path) -> Result<(), Failure> {
    match journal.try_lock() {
        Err(TryLockError::WouldBlock) => Err(Failure::Input(format!(
            "another gradeline is writing to {}; give each run an --out of its own",
            folder.display()
        ))),
        // Some network file systems have no locks, and are still usable.
        _ => Ok(()),
    }
}

/// An error is ours to mend and a missing module the instructor's, with no edit that we could see.
fn is_lasting(result: &SubmissionResult) -> bool {
    result.tests.iter().all(|test| {
        let kind = test.reason.as_ref().map(|reason| reason.kind);
        test.status != Status::Error
            && kind != Some(ReasonKind::MissingModule)
            && !crate::timing::is_in_doubt(test)
    })
}

fn line_of(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

#[cfg(test)]
mod tests;
