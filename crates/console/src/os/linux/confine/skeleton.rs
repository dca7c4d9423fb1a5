//! The mount points, links and small files that a folder needs before anything is mounted in it.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString};
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

use super::reach::Reach;
use crate::os::linux::fault::c_string;

pub(super) enum Entry {
    Folder,
    File(String),
    Link(CString),
}

/// Paths within the folder, each after its parent.
pub(super) struct Skeleton(Vec<(CString, Entry)>);

impl Skeleton {
    /// For a folder that will be seen at `seen_at`: `own` entries, and what of `reach` lies there.
    pub(super) fn new(seen_at: &str, own: Vec<(&str, Entry)>, reach: &Reach) -> io::Result<Self> {
        let mut wanted: Vec<_> =
            own.into_iter().map(|(path, entry)| (Path::new(path), entry)).collect();
        for place in &reach.places {
            let entry = if place.is_folder { Entry::Folder } else { Entry::File(String::new()) };
            wanted.push((&place.path, entry));
        }
        for (path, target) in &reach.links {
            wanted.push((path, Entry::Link(c_string(target)?)));
        }
        let mut entries: BTreeMap<PathBuf, Entry> = BTreeMap::new();
        for (path, entry) in wanted {
            let Ok(path) = path.strip_prefix(seen_at) else { continue };
            let parents = || path.ancestors().skip(1);
            // Whatever was made through a link would land outside.
            if parents().all(|it| matches!(entries.get(it), None | Some(Entry::Folder))) {
                entries.extend(parents().map(|parent| (parent.to_owned(), Entry::Folder)));
                entries.entry(path.to_owned()).or_insert(entry);
            }
        }
        entries.remove(Path::new(""));
        let entries = entries.into_iter().map(|(path, entry)| Ok((c_string(path)?, entry)));
        entries.collect::<io::Result<_>>().map(Self)
    }

    /// Makes the entries in `folder`. It neither allocates nor locks.
    pub(super) fn build(&self, folder: &CStr) -> Result<(), Errno> {
        if self.0.is_empty() {
            return Ok(());
        }
        let folder = rustix::fs::open(folder, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        for (path, entry) in &self.0 {
            let path = path.as_c_str();
            let made = match entry {
                Entry::Folder => rustix::fs::mkdirat(&folder, path, Mode::from_raw_mode(0o755)),
                Entry::Link(target) => rustix::fs::symlinkat(target.as_c_str(), &folder, path),
                Entry::File(text) => {
                    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
                    rustix::fs::openat(&folder, path, flags, Mode::from_raw_mode(0o644))
                        .and_then(|file| rustix::io::write(file, text.as_bytes()).map(drop))
                }
            };
            made.or_else(|error| if error == Errno::EXIST { Ok(()) } else { Err(error) })?;
        }
        Ok(())
    }
}
