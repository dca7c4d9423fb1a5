//! Finds the banks and lessons among the paths that were named.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;

use crate::bank::{Block, Document, Keys, Skip, Source};

/// Folders of other people's files.
const PASSED_OVER: [&str; 4] = ["node_modules", "__pycache__", "site-packages", "target"];

#[derive(Default)]
pub(super) struct Files {
    pub read: Vec<(Source, Document)>,
    /// Files with nothing to check, and whether each was named itself.
    pub empty: Vec<(PathBuf, bool)>,
    pub refused: Vec<Failure>,
}

impl Files {
    pub(super) fn find(paths: &[PathBuf], keys: &Keys) -> Self {
        let (mut files, mut seen) = (Self::default(), HashSet::new());
        let mut pending: Vec<_> = paths.iter().rev().map(|path| (path.clone(), true)).collect();
        while let Some((path, is_named)) = pending.pop() {
            if !seen.insert(fs::canonicalize(&path).unwrap_or_else(|_| path.clone())) {
                continue;
            }
            if path.is_dir() {
                match children(&path) {
                    Ok(found) => pending.extend(found.into_iter().rev().map(|path| (path, false))),
                    Err(error) => files.refused.push(Failure::Input(format!(
                        "{}: can't read it: {error}",
                        path.display()
                    ))),
                }
            } else {
                match read(&path, is_named, keys) {
                    Ok(Some(file)) => files.read.push(file),
                    Ok(None) => files.empty.push((path, is_named)),
                    Err(failure) => files.refused.push(failure),
                }
            }
        }
        files
    }
}

fn children(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, path) = (entry.file_name(), entry.path());
        let name = name.to_string_lossy();
        let is_wanted = match path.is_dir() {
            true => !PASSED_OVER.contains(&&*name) && !path.join("pyvenv.cfg").exists(),
            false => path.is_file() && Source::is_known(&path),
        };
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
    let counts =
        |block: &Block| block.skip.map_or(block.claim.is_some(), |skip| skip == Skip::Marked);
    let has_content = match &document {
        Document::Bank(bank) => bank.entries.iter().any(|entry| is_named || entry.is_meant),
        Document::Lesson(blocks) => blocks.iter().any(counts),
    };
    Ok(has_content.then_some((source, document)))
}
