//! Reads the journal: JSON Lines, of which the first is a header and a student's last counts.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;

use gradeline_results::SubmissionResult;
use gradeline_text::failure::Failure;
use serde::{Deserialize, Serialize};

use super::{JOURNAL, Key};

/// A longer line is dropped like a torn one.
const LINE_BYTES: u64 = 64 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Line<R> {
    pub key: Key,
    pub result: R,
}

#[derive(Deserialize)]
struct IdOnly {
    id: String,
}

/// The journal as it was when it was opened. Others only append to it or replace it whole.
pub(crate) struct Journal {
    pub(super) file: File,
    /// Where each student's last line is. The results themselves stay on disk.
    pub(super) index: HashMap<String, (Key, Range<u64>)>,
    /// Up to the end of the last whole line.
    pub(super) length: u64,
    /// Whether it holds lines that no longer count.
    pub(super) is_stale: bool,
}

impl Journal {
    pub(crate) fn read(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(JOURNAL);
        File::open(&path).and_then(Self::of).map_err(|error| {
            Failure::Input(format!("can't read {}: {error}; grade the class again", path.display()))
        })
    }

    pub(super) fn of(file: File) -> io::Result<Self> {
        let mut journal = Self { file, index: HashMap::new(), length: 0, is_stale: false };
        let mut reader = BufReader::new(&journal.file);
        let mut bytes = Vec::new();
        while reader.by_ref().take(LINE_BYTES).read_until(b'\n', &mut bytes)? > 0 {
            if !bytes.ends_with(b"\n") && (bytes.len() as u64) < LINE_BYTES {
                break;
            }
            let place = journal.length..journal.length + bytes.len() as u64;
            journal.length = place.end;
            journal.is_stale |= match serde_json::from_slice::<Line<IdOnly>>(&bytes) {
                Ok(line) => journal.index.insert(line.result.id, (line.key, place)).is_some(),
                Err(_) => place.start > 0,
            };
            bytes.clear();
        }
        Ok(journal)
    }

    /// What a student's tests last found, whatever has changed since.
    pub(crate) fn found(&self, id: &str) -> Option<SubmissionResult> {
        let bytes = self.bytes(&self.index.get(id)?.1).ok()?;
        serde_json::from_slice(&bytes).ok().map(|line: Line<SubmissionResult>| line.result)
    }

    pub(super) fn bytes(&self, place: &Range<u64>) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file.read_exact_at(&mut bytes, place.start)?;
        Ok(bytes)
    }
}
