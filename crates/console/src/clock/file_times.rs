//! Makes the times of a program's files agree with its clock.
//!
//! The kernel dates a file by the real clock. So before virtual time moves, we give each file with
//! such a date the virtual time instead; until then, the preloaded library reports that time for it.

use std::ffi::CStr;
use std::os::fd::BorrowedFd;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags, Timespec, Timestamps};

use crate::limits::MAX_FOLDER_DEPTH;

/// How long before a program's start the files that it finds were written.
const AGE: Duration = Duration::from_secs(60);
/// The kernel dates files by a coarser clock than ours.
const SLACK: Duration = Duration::from_secs(1);

/// Times count from 1970.
pub(crate) struct FileTimes {
    folders: [PathBuf; 2],
    /// A time from here to the real present was set by the kernel.
    pub(super) real_start: Duration,
    /// No clock has dated these files yet.
    is_first_run: bool,
}

impl FileTimes {
    pub(crate) fn new(folders: [PathBuf; 2], created: SystemTime, is_first_run: bool) -> Self {
        Self { folders, real_start: since_1970(created).saturating_sub(SLACK), is_first_run }
    }

    /// Dates the files that a program will find a little before `start`. They keep their order,
    /// which `make` goes by.
    pub(super) fn date_before(&self, start: Duration) {
        let real = self.real_times();
        let mut times = Vec::new();
        self.change(&mut |time| {
            times.extend(
                (self.is_first_run || time > start || real.contains(&time)).then_some(time),
            );
            None
        });
        times.sort();
        times.dedup();
        let oldest = Duration::from_secs(start.saturating_sub(AGE).as_secs());
        self.change(&mut |time| {
            Some(oldest + Duration::from_micros(times.binary_search(&time).ok()? as u64))
        });
    }

    /// Replaces each time that the kernel has set.
    pub(super) fn date_new(&self, virtual_time: impl Fn(Duration) -> Duration) {
        let real = self.real_times();
        self.change(&mut |time| real.contains(&time).then(|| virtual_time(time)));
    }

    fn real_times(&self) -> std::ops::Range<Duration> {
        self.real_start..since_1970(SystemTime::now()) + SLACK
    }

    fn change(&self, new_time: &mut dyn FnMut(Duration) -> Option<Duration>) {
        for folder in &self.folders {
            if let Ok(name) = std::ffi::CString::new(folder.as_os_str().as_encoded_bytes()) {
                change_entry(CWD, &name, 0, new_time);
            }
        }
    }
}

/// Follows no link, as the program may be changing the folder. What we can't reach keeps its time.
fn change_entry(
    parent: BorrowedFd,
    name: &CStr,
    depth: usize,
    new_time: &mut dyn FnMut(Duration) -> Option<Duration>,
) -> Option<()> {
    let found = rustix::fs::statat(parent, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
    let modified = Duration::new(found.st_mtime.try_into().ok()?, found.st_mtime_nsec as u32);
    if let Some(time) = new_time(modified).and_then(|time| Timespec::try_from(time).ok()) {
        let times = Timestamps { last_access: time, last_modification: time };
        let _ = rustix::fs::utimensat(parent, name, &times, AtFlags::SYMLINK_NOFOLLOW);
    }
    if FileType::from_raw_mode(found.st_mode).is_dir() && depth < MAX_FOLDER_DEPTH {
        let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut folder =
            Dir::new(rustix::fs::openat(parent, name, flags, Mode::empty()).ok()?).ok()?;
        while let Some(Ok(entry)) = folder.read() {
            if ![c".", c".."].contains(&entry.file_name()) {
                change_entry(folder.fd().ok()?, entry.file_name(), depth + 1, new_time);
            }
        }
    }
    Some(())
}

fn since_1970(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
