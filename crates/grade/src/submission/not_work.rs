//! What an instructor keeps among the submissions: the assignment, and the results.

use std::fs;
use std::path::{Path, PathBuf};

use super::expected::is_program;
use super::tree::{Content, Files, Node, Source};
use crate::store;

/// How far down results are looked for, as in `graded/week-1/shard-2`.
const DEPTH: usize = 3;

/// Takes the paths in `own` out of a class's `files`, and refuses the results of other runs.
pub(super) fn set_aside(files: &mut Files, own: &[PathBuf]) {
    files.retain(|_, node| match node {
        Node::Unlisted(path) | Node::File(Content { source: Source::Disk(path), .. })
            if own.contains(path) =>
        {
            false
        }
        Node::Unlisted(path) if is_results(path) => {
            let is_own = own.iter().any(|own| own.starts_with(&path));
            *node = Node::Refused("it holds the results of a grading".to_owned());
            !is_own
        }
        _ => true,
    });
}

/// Whether `folder` is some run's `--out` and holds no program, or holds only such folders.
pub fn is_results(folder: &Path) -> bool {
    is_results_within(folder, DEPTH)
}

fn is_results_within(folder: &Path, depth: usize) -> bool {
    let Ok(entries) = fs::read_dir(folder) else { return false };
    let mut entries = entries.flatten().peekable();
    if store::is_out_folder(folder) {
        return !entries.any(|entry| is_program(&entry.file_name().to_string_lossy()));
    }
    let holds_results = |entry: fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && is_results_within(&entry.path(), depth - 1)
    };
    depth > 1 && entries.peek().is_some() && entries.all(holds_results)
}
