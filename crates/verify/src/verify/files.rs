//! Finds the banks and lessons among the paths that were named.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;

use super::paths::Request;
use crate::bank::{Document, Keys, Source};

/// Folders of other people's files.
const PASSED_OVER: [&str; 4] = ["node_modules", "__pycache__", "site-packages", "target"];

#[derive(Default)]
pub(super) struct Files {
    /// Every lesson, and the banks that have entries.
    pub read: Vec<(Source, Document)>,
    /// Other files with nothing to check, and whether each was named as a bank.
    pub empty: Vec<(PathBuf, bool)>,
    /// Files of a kind that we don't read, and what the settings exclude.
    pub unread: Vec<PathBuf>,
    pub refused: Vec<Failure>,
}

impl Files {
    pub(super) fn find(request: &Request) -> Self {
        let Request { paths, keys, excluded, allow_empty, .. } = request;
        let (mut files, mut seen) = (Self::default(), HashSet::new());
        let mut pending: Vec<_> = paths.iter().rev().map(|path| (path.clone(), true)).collect();
        while let Some((path, is_named)) = pending.pop() {
            if !seen.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                continue;
            }
            // A hook names every file that fits its pattern, be that a bank or not.
            let is_meant = is_named && !(*allow_empty && path.is_file());
            if excluded.has(&path) {
                files.unread.push(path);
            } else if path.is_dir() {
                match children(&path) {
                    Ok(found) => pending.extend(found.into_iter().rev().map(|path| (path, false))),
                    Err(error) => files.refused.push(Failure::Input(format!(
                        "{}: can't read it: {error}",
                        path.display()
                    ))),
                }
            } else if !is_meant && (!Source::is_known(&path) || Source::is_large_data(&path)) {
                files.unread.push(path);
            } else {
                match read(&path, is_meant, keys) {
                    Ok(Some(file)) => files.read.push(file),
                    Ok(None) => files.empty.push((path, is_meant)),
                    Err(failure) => files.refused.push(failure),
                }
            }
        }
        files
    }
}

/// Whether a folder is hidden, or holds what was installed or built.
pub(super) fn is_passed_over(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || PASSED_OVER.contains(&&*name) || folder.join("pyvenv.cfg").exists()
}

fn children(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.to_string_lossy();
        let is_wanted = if path.is_dir() { !is_passed_over(&path) } else { path.is_file() };
        // Office leaves a `~$` file beside one that is open.
        if is_wanted && !name.starts_with('.') && !name.starts_with("~$") {
            found.push(path.strip_prefix(".").unwrap_or(&path).to_owned());
        }
    }
    found.sort();
    Ok(found)
}

/// `None` if there is nothing to check. Folders also hold data and settings, which are no banks.
fn read(path: &Path, is_named: bool, keys: &Keys) -> Result<Option<(Source, Document)>, Failure> {
    let source = Source::read(path)?;
    let document = match Document::of(&source, keys) {
        Err(_) if !is_named && !source.looks_meant(keys) => return Ok(None),
        document => document?,
    };
    let has_content = match &document {
        Document::Bank(bank) => bank.entries.iter().any(|entry| is_named || entry.is_meant),
        Document::Lesson(_) => true,
    };
    Ok(has_content.then_some((source, document)))
}
