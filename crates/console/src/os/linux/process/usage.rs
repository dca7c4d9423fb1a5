//! What a tree uses, summed over its processes.

use std::collections::HashMap;
use std::time::Duration;

use rustix::fs::{AtFlags, Dir, FileType, Mode, OFlags};

use crate::os::linux::proc_files::read_proc;
use crate::os::snapshot::{Snapshot, Thread};

impl Snapshot {
    /// Dead processes included.
    pub(super) fn cpu(&self) -> Duration {
        // The supervisor's own time is not the program's, but its dead children's is.
        let ticks = self.processes().map(|process| ticks(process, 11..15)).sum::<u64>()
            + ticks(&self.supervisor, 13..15);
        Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second())
    }

    /// Bytes of memory with what is shared counted once. Slow, and needs `SupervisedTree::inspecting`.
    pub(super) fn proportional_memory(&self) -> Option<u64> {
        let one = |process: &Thread| {
            let totals = read_proc(&format!("/proc/{}/smaps_rollup", process.pid));
            let totals = totals.or_else(|| (process.memory == 0).then(String::new))?;
            let kilobytes = |line: &str| {
                let (name, value) = line.split_once(':')?;
                let counts = matches!(name, "Pss_Anon" | "Pss_Shmem" | "SwapPss");
                value.split_whitespace().next().filter(|_| counts)?.parse::<u64>().ok()
            };
            Some(totals.lines().filter_map(kilobytes).sum::<u64>() * 1024)
        };
        self.processes().map(one).sum()
    }

    /// Bytes in open files that no folder lists. Needs `SupervisedTree::inspecting`.
    pub(super) fn unlisted_bytes(&self) -> u64 {
        let mut sizes = HashMap::new();
        for process in self.processes() {
            let (path, flags) = (format!("/proc/{}/fd", process.pid), OFlags::CLOEXEC);
            let Ok(mut files) = rustix::fs::open(path, flags, Mode::empty()).and_then(Dir::new)
            else {
                continue;
            };
            while let (Some(Ok(file)), Ok(folder)) = (files.read(), files.fd()) {
                let look = || rustix::fs::statat(folder, file.file_name(), AtFlags::empty()).ok();
                let found = (!file.file_type().is_dir()).then(look);
                let unlisted = found
                    .flatten()
                    .filter(|it| FileType::from_raw_mode(it.st_mode).is_file() && it.st_nlink == 0);
                sizes.extend(
                    unlisted.map(|it| ((it.st_dev, it.st_ino), it.st_blocks.cast_unsigned() * 512)),
                );
            }
        }
        sizes.values().sum()
    }
}

/// Sums fields of `stat`, counted from the one after the name.
fn ticks(process: &Thread, fields: std::ops::Range<usize>) -> u64 {
    let stat = read_proc(&format!("/proc/{}/stat", process.pid)).unwrap_or_default();
    let words = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
    words.take(fields.end).skip(fields.start).filter_map(|word| word.parse::<u64>().ok()).sum()
}
