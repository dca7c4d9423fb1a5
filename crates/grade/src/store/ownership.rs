//! Decides whether what an `--out` folder already holds is ours to replace.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use gradeline_results as results;
use gradeline_text::failure::Failure;
use serde::{Deserialize, Serialize};

use super::{Fingerprint, JOURNAL, Key};

const VERSION: u32 = 1;
const HEADER_BYTES: u64 = 64 << 10;
const HEADER_START: &[u8] = br#"{"gradeline_progress":"#;
/// What a finished run writes.
const REPORTS: [&str; 4] = ["results.json", "grades.csv", "index.html", "feedback"];

/// The journal's first line.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    gradeline_progress: u32,
    assignment: String,
    /// Stands for the assignment's path, so that it is known again after a change of name.
    place: Key,
}

/// The keys of `results.json` that say whose it is.
#[derive(Deserialize)]
struct ResultsHeader {
    version: u32,
    assignment: String,
}

impl Header {
    pub fn new(name: &str, assignment_file: &Path) -> Self {
        let path = fs::canonicalize(assignment_file).unwrap_or_else(|_| assignment_file.to_owned());
        let place = Fingerprint::default().add(path.as_os_str().as_encoded_bytes()).key();
        Self { gradeline_progress: VERSION, assignment: name.to_owned(), place }
    }
}

/// Refuses a folder whose results a run with `header` must not replace. Returns the stored header.
pub(super) fn check(folder: &Path, header: &Header) -> Result<Option<Header>, Failure> {
    let refusal = |what: &str| {
        let folder = folder.display();
        Failure::Input(format!("{folder} holds {what}; move that away, or choose another --out"))
    };
    let of_another =
        |name: &str| refusal(&format!("the results of another assignment, \"{name}\""));
    let newer = || refusal("results from a newer gradeline");
    let stored = read_header(folder)
        .map_err(|error| refusal(&format!("a {JOURNAL} that can't be used ({error})")))?;
    match (&stored, read_results_header(folder)) {
        (Some(stored), _) if stored.gradeline_progress > VERSION => Err(newer()),
        (_, Some(found)) if found.version > results::VERSION => Err(newer()),
        (Some(stored), _) if stored.assignment == header.assignment => Ok(()),
        (Some(stored), _) if stored.place == header.place => Ok(()),
        (Some(stored), _) => Err(of_another(&stored.assignment)),
        (None, Some(found)) if found.assignment == header.assignment => Ok(()),
        (None, Some(found)) => Err(of_another(&found.assignment)),
        (None, None) => match REPORTS.iter().find(|name| folder.join(name).exists()) {
            Some(name) => Err(refusal(&format!("a {name} that gradeline does not recognise"))),
            None => Ok(()),
        },
    }?;
    Ok(stored)
}

/// `None` when there is no journal, or its first write was torn.
pub(super) fn read_header(folder: &Path) -> io::Result<Option<Header>> {
    let path = folder.join(JOURNAL);
    match fs::metadata(&path) {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(io::Error::other("it is no file")),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    }
    let mut line = Vec::new();
    BufReader::new(File::open(path)?.take(HEADER_BYTES)).read_until(b'\n', &mut line)?;
    let starts_alike = line.iter().zip(HEADER_START).all(|(found, ours)| found == ours);
    if starts_alike && !line.ends_with(b"\n") {
        return Ok(None);
    }
    serde_json::from_slice(&line).map_err(|_| io::Error::other("gradeline did not write it"))
}

/// Whether `gradeline report --out`, which keeps no journal, wrote to `folder`.
pub(super) fn holds_reports(folder: &Path) -> bool {
    REPORTS.iter().all(|name| folder.join(name).exists())
}

fn read_results_header(folder: &Path) -> Option<ResultsHeader> {
    serde_json::from_reader(BufReader::new(File::open(folder.join(REPORTS[0])).ok()?)).ok()
}
