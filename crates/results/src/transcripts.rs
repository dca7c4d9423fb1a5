//! Keeps transcripts and pictures on disk. They are nearly all of a class's results, and a report
//! needs only one student's at a time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::mem::take;
use std::os::unix::fs::FileExt;

use crate::{Event, Picture, SubmissionResult, TestResult};

#[derive(Default)]
pub struct Transcripts {
    /// It has no name, so it is gone however the process ends.
    file: Option<File>,
    /// Where each submission's transcripts start, and their length, by its id.
    places: HashMap<String, (u64, usize)>,
}

impl Transcripts {
    /// Moves the transcripts and pictures out of `result`.
    pub fn set_aside(&mut self, result: &mut SubmissionResult) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        let large = |test: &mut TestResult| (take(&mut test.transcript), take(&mut test.pictures));
        let taken: Vec<_> = result.tests.iter_mut().map(large).collect();
        let (bytes, start) = (serde_json::to_vec(&taken)?, file.stream_position()?);
        file.write_all(&bytes)?;
        self.places.insert(result.id.clone(), (start, bytes.len()));
        Ok(())
    }

    /// What has been set aside so far, for another thread to restore from.
    pub fn snapshot(&self) -> io::Result<Self> {
        let file = self.file.as_ref().map(File::try_clone).transpose()?;
        Ok(Self { file, places: self.places.clone() })
    }

    /// A copy of `result` with whatever was set aside.
    pub fn restore(&self, result: &SubmissionResult) -> io::Result<SubmissionResult> {
        let mut whole = result.clone();
        if let (Some(file), Some(&(start, length))) = (&self.file, self.places.get(&result.id)) {
            let mut bytes = vec![0; length];
            file.read_exact_at(&mut bytes, start)?;
            let stored: Vec<(Vec<Event>, Vec<Picture>)> = serde_json::from_slice(&bytes)?;
            for (test, large) in whole.tests.iter_mut().zip(stored) {
                (test.transcript, test.pictures) = large;
            }
        }
        Ok(whole)
    }
}
