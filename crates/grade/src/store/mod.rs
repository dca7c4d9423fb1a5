//! Keeps what each submission's tests found under `--out` as it comes, so that a later run grades
//! only what is missing or has changed. Scores and a person's decisions are not kept here.
//!
//! The journal is JSON Lines: a header, then one line a result, of which a student's last counts.
//! It is only appended to while grading, so a kill can tear nothing but its last line.

mod fingerprint;
mod keys;
mod ownership;
mod shard;

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

pub(crate) use fingerprint::{Fingerprint, Key};
use gradeline_results::{ReasonKind, Status, SubmissionResult};
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
pub(crate) use keys::Keys;
use ownership::Header;
use serde::{Deserialize, Serialize};
pub use shard::Shard;

const JOURNAL: &str = "progress.jsonl";
/// A longer line is dropped like a torn one.
const LINE_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
struct Line<R> {
    key: Key,
    result: R,
}

#[derive(Deserialize)]
struct IdOnly {
    id: String,
}

/// An `--out` folder, which no other process writes to while this is open.
pub struct Store {
    path: PathBuf,
    journal: File,
    header: Header,
    /// Where each student's last line is. The results themselves stay on disk.
    index: HashMap<String, (Key, Range<u64>)>,
    length: u64,
    /// Whether the journal holds lines that no longer count.
    is_stale: bool,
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
        let is_stale = stored.is_some_and(|stored| stored != header);
        let mut store = Self { path, journal, header, index: HashMap::new(), length: 0, is_stale };
        store.read_index().map_err(|error| store.failure(error))?;
        Ok(store)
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
        let start = self.length;
        self.append(&Line { key: key.clone(), result }).map_err(|error| self.failure(error))?;
        self.is_stale |= self.index.insert(result.id.clone(), (key, start..self.length)).is_some();
        Ok(())
    }

    /// Drops the lines that no longer count. Students who were not in this run keep theirs.
    pub fn close(self) -> Result<(), Failure> {
        if !self.is_stale {
            return Ok(());
        }
        let mut places: Vec<_> = self.index.values().map(|(_, place)| place).collect();
        places.sort_by_key(|place| place.start);
        let written = atomic_file::write_with(&self.path, |output| {
            output.write_all(&line_of(&self.header)?)?;
            places.into_iter().try_for_each(|place| output.write_all(&self.read(place)?))
        });
        written.map_err(|error| self.failure(error))
    }

    fn read_if_valid(&self, id: &str, key: &Key) -> Result<SubmissionResult, &'static str> {
        let (stored, place) = self.index.get(id).ok_or("there are none yet")?;
        if stored != key {
            return Err("the submission, how it is run, the tests or the machine have changed");
        }
        let line: Option<Line<SubmissionResult>> =
            self.read(place).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let result = line.ok_or("their line in the journal is damaged")?.result;
        Some(result).filter(is_lasting).ok_or("they hold a fault that was not the student's")
    }

    fn read_index(&mut self) -> io::Result<()> {
        let mut reader = BufReader::new(&self.journal);
        let mut bytes = Vec::new();
        while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes)? > 0 {
            if !bytes.ends_with(b"\n") && (bytes.len() as u64) < LINE_BYTES {
                break;
            }
            let place = self.length..self.length + bytes.len() as u64;
            self.length = place.end;
            self.is_stale |= match serde_json::from_slice::<Line<IdOnly>>(&bytes) {
                Ok(line) => self.index.insert(line.result.id, (line.key, place)).is_some(),
                Err(_) => place.start > 0,
            };
            bytes.clear();
        }
        // A torn last line would swallow the next one.
        self.journal.set_len(self.length)?;
        if self.length == 0 { self.append(&self.header.clone()) } else { Ok(()) }
    }

    fn append(&mut self, value: &impl Serialize) -> io::Result<()> {
        let line = line_of(value)?;
        self.journal.write_all(&line)?;
        self.length += line.len() as u64;
        Ok(())
    }

    fn read(&self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.journal.read_exact_at(&mut bytes, place.start)?;
        Ok(bytes)
    }

    fn failure(&self, error: io::Error) -> Failure {
        Failure::Machine(format!("can't keep results in {}: {error}", self.path.display()))
    }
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
