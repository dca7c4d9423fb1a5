//! Keeps the cases that were chosen for a test, so that the model runs once for an assignment.
//! A cache that is damaged, or can't be written, costs only time.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gradeline_text::atomic_file;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Grader;
use crate::assignment::{Compare, Content, Test};
use crate::store::Fingerprint;

const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Where the expected results are kept, which students' programs must not read.
pub(crate) fn folder() -> Option<PathBuf> {
    Some(gradeline_text::cache_folder()?.join("cases"))
}

/// The file for this test's cases. Its name stands for all that they depend on.
pub(super) fn file(grader: &Grader, test: &Test, compare: &Compare) -> Option<PathBuf> {
    let (assignment, mut fingerprint) = (&grader.assignment, Fingerprint::default());
    let settings = (&assignment.build, &assignment.support, &assignment.allow);
    fingerprint.add(format!("{:?}", (grader.options.seed, grader.describe_host(), settings, test)));
    fingerprint.add_identity(&std::env::current_exe().ok()?);
    for program in grader.host.sandbox().toolchain().named() {
        fingerprint.add_identity(program);
    }
    let laid =
        test.files.iter().chain(&assignment.support).filter_map(|file| match &file.content {
            Content::From(path) => Some(path),
            Content::Text(_) => None,
        });
    for path in assignment.models.iter().chain(&assignment.stand_ins).chain(laid) {
        fingerprint
            .add_content(path, &|path| path.ends_with("__pycache__") || path.ends_with(".git"));
    }
    if let Some(beside) = compare.generate.as_ref().and_then(|(file, _)| file.parent()) {
        // The generator may import what lies beside it.
        fingerprint.add_content(beside, &|path| path.extension().is_none_or(|it| it != "py"));
    }
    Some(folder()?.join(format!("{}.json", fingerprint.key())))
}

pub(crate) fn read<T: DeserializeOwned>(file: &Path) -> Option<Vec<T>> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

pub(crate) fn write<T: Serialize>(file: &Path, cases: &[T]) -> Option<()> {
    let folder = file.parent()?;
    DirBuilder::new().recursive(true).mode(0o700).create(folder).ok()?;
    for entry in fs::read_dir(folder).ok()?.flatten() {
        let age = entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > KEPT_FOR) {
            let _ = fs::remove_file(entry.path());
        }
    }
    atomic_file::write(file, &serde_json::to_vec(cases).ok()?).ok()
}
