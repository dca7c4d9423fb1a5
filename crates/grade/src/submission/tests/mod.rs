mod plain;
mod refusals;
#[path = "../../../../../tests/class/samples.rs"]
mod samples;
mod sites;

use std::fs;

use samples::{Entries, write, zip};
use tempfile::TempDir;

use super::*;

struct Scratch {
    folder: TempDir,
    staging: TempDir,
    expected: Vec<String>,
}

impl Scratch {
    /// A folder of `entries`, for an assignment that expects `game.py`.
    fn new(entries: &Entries) -> Self {
        let (folder, staging) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        write(folder.path(), entries);
        Self { folder, staging, expected: vec!["game.py".to_owned()] }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn one(&self, name: &str) -> Submission {
        from_paths(&[self.path(name)], &self.expected, self.staging.path()).unwrap().remove(0)
    }

    fn class(&self, name: &str) -> Class {
        from_class(&self.path(name), &[], &self.expected, None, self.staging.path()).unwrap()
    }
}

/// `id: path=content path=content`, or `id! why it is damaged`.
fn summary(submission: &Submission) -> String {
    fn walk(folder: &Path, prefix: &str, found: &mut Vec<String>) {
        for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let path = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type().unwrap().is_dir() {
                walk(&entry.path(), &format!("{path}/"), found);
            } else if path.ends_with(".zip") {
                found.push(path);
            } else {
                found.push(format!("{path}={}", fs::read_to_string(entry.path()).unwrap()));
            }
        }
    }
    let mut found = Vec::new();
    match &submission.folder {
        Ok(folder) => walk(folder, "", &mut found),
        Err(reason) => return format!("{}! {reason}", submission.id),
    }
    found.sort();
    format!("{}: {}", submission.id, found.join(" "))
}

fn summaries(class: &Class) -> Vec<String> {
    class.submissions.iter().map(summary).collect()
}

fn strays(class: &Class) -> Vec<&str> {
    class.not_understood.iter().map(|stray| stray.path.as_str()).collect()
}

/// Writes `new` over each `old` of the same length, for zips that no library would write.
fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        bytes[at..at + old.len()].copy_from_slice(new);
    }
    bytes
}
