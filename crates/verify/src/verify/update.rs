//! `--update`: stores the real outputs of the snippets that are stable and wrong.

use std::fs;

use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;

use super::finding::Finding;
use crate::bank::{self, Document, Keys, Source};

/// Rewrites the file and reads it again. Returns the positions of the outputs that were replaced.
pub(super) fn update(
    (source, document): &mut (Source, Document),
    findings: &[(usize, Finding)],
    keys: &Keys,
) -> Result<Vec<usize>, Failure> {
    let wanted = findings
        .iter()
        .filter_map(|(at, finding)| Some((*at, finding.verdict.correction.as_ref()?)));
    let wanted: Vec<_> = wanted.collect();
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let Some((new, replaced)) = bank::rewrite(source, document, keys, &wanted) else {
        return Ok(Vec::new());
    };
    let path = source.path();
    let refusal = |why: &str| Failure::Input(format!("{}: not updated: {why}", path.display()));
    let bytes = new.bytes().filter(|_| fs::read(path).ok() == source.bytes());
    let bytes =
        bytes.ok_or_else(|| refusal("it has just been changed, or has bytes that are not text"))?;
    if fs::metadata(path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(refusal("it is read-only"));
    }
    let reread = Document::of(&new, keys)?;
    atomic_file::write(path, &bytes).map_err(|error| refusal(&error.to_string()))?;
    (*source, *document) = (new, reread);
    Ok(replaced)
}
