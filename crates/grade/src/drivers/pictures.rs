//! Keeps the pictures that a test's program saves, for a person to look at.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, SystemTime};

use base64::Engine;
use gradeline_console::sandbox::{TestDir, files};
use gradeline_results::Picture;

use crate::assignment::Test;
use crate::outcome::Outcome;

const MOST_PICTURES: usize = 8;
/// For all of one test's pictures together.
const MOST_BYTES: u64 = 1 << 20;
/// The virtual clock dates all the files that a program finds within this of each other, and long
/// before its start.
const GIVEN_WITHIN: Duration = Duration::from_millis(50);

/// A test's folder, and the files that it held before the program started.
pub(crate) struct Pictures<'a> {
    folder: &'a Path,
    /// `None` if the test keeps no pictures.
    given: Option<HashMap<String, SystemTime>>,
}

impl<'a> Pictures<'a> {
    pub(crate) fn watch(test: &Test, test_dir: &'a TestDir) -> Self {
        let folder = test_dir.folder();
        Self { folder, given: test.pictures.then(|| list(folder).collect()) }
    }

    /// Adds to `outcome` those that have been written since.
    pub(crate) fn keep(self, outcome: &mut Outcome) {
        let Some(given) = self.given else { return };
        let (mut room, mut left_out) = (MOST_BYTES, Vec::new());
        let found: Vec<_> = list(self.folder).collect();
        let Some(oldest) = found.iter().map(|(_, time)| *time).min() else { return };
        let is_saved = |(name, time): &(String, SystemTime)| {
            let is_as_old = || time.duration_since(oldest).is_ok_and(|age| age < GIVEN_WITHIN);
            let is_given = given.get(name).is_some_and(|before| before == time || is_as_old());
            !is_given && Picture::media_type(name).is_some()
        };
        for (name, _) in found.into_iter().filter(is_saved) {
            let is_wanted = outcome.pictures.len() < MOST_PICTURES;
            match is_wanted.then(|| files::read(self.folder, Path::new(&name), room)) {
                Some(Ok(bytes)) => {
                    room -= bytes.len() as u64;
                    let data = base64::engine::general_purpose::STANDARD.encode(bytes);
                    outcome.pictures.push(Picture { name, data });
                }
                _ => left_out.push(name),
            }
        }
        if let [first, others @ ..] = &left_out[..] {
            let more = if others.is_empty() {
                String::new()
            } else {
                format!(" and {} more", others.len())
            };
            let megabytes = MOST_BYTES >> 20;
            outcome.notes.push(format!(
                "Not kept: {first}{more}. A test keeps {MOST_PICTURES} pictures, of {megabytes} MB together."
            ));
        }
    }
}

fn list(folder: &Path) -> impl Iterator<Item = (String, SystemTime)> {
    files::list(folder).into_iter().filter_map(move |name| {
        let modified = folder.join(&name).symlink_metadata().ok()?.modified().ok()?;
        Some((name, modified))
    })
}
