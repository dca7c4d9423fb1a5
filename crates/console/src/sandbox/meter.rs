//! Holds a tree to its limits by sampling its totals, so it may overshoot a little. What it holds
//! when a turn ends is always measured, so that no verdict on that depends on when a sample fell.
//!
//! The kernel's own limits would not do: they count each process apart, do not bind root, and
//! break Node and the JVM.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{RunDir, files};
use crate::limits::Limits;
use crate::os::{Exit, Snapshot, Status, Tree};

const PERIOD: Duration = Duration::from_millis(10);
/// What it costs us to wake a program, so that endless short sleeps reach the `wall` limit.
const WAKE_TIME: Duration = Duration::from_micros(100);
/// A program that is still short of its limits after this many times `wall` gets no core at all.
const MOST_SLOWDOWN: u32 = 100;
/// With fewer free bytes than this, a disk counts as full.
const LEAST_FREE: u64 = 256 << 10;

/// The limit that a program went over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Disk,
    /// Its folders are too deep, or closed to us, so their size is unknown.
    Folders,
}

pub struct Meter {
    limits: Limits,
    folders: [PathBuf; 2],
    disk_at_start: u64,
    /// Files of ours, each with the bytes of it that do not count.
    excused: HashMap<PathBuf, u64>,
    next_sample: Instant,
    next_disk_sample: Instant,
    cpu: Duration,
    /// Real time in which no thread ran or waited for a core.
    idle: Duration,
    /// Programs may use the blocks that a disk keeps for root.
    runs_as_root: bool,
    /// The fewest bytes that the disk had free at any sample.
    least_free: u64,
}

impl Meter {
    /// Make it before the program starts.
    pub fn new(run_dir: &RunDir, limits: Limits) -> Self {
        let folders = [run_dir.test_dir().folder().to_owned(), run_dir.temporary().to_owned()];
        let excused = HashMap::new();
        let disk_at_start = folders.iter().filter_map(|folder| files::size(folder, &excused)).sum();
        let next = Instant::now() + 2 * PERIOD;
        Self {
            limits,
            folders,
            disk_at_start,
            excused,
            next_sample: next,
            next_disk_sample: next,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
            runs_as_root: rustix::process::geteuid().is_root()
                && run_dir.test_dir().user().is_none(),
            least_free: u64::MAX,
        }
    }

    pub(crate) fn excuse(&mut self, files: impl IntoIterator<Item = (PathBuf, u64)>) {
        self.excused.extend(files);
    }

    /// As of the last sample.
    pub fn cpu(&self) -> Duration {
        self.cpu
    }

    /// Call this often; it looks only when a sample is due.
    pub fn check(&mut self, tree: &Tree) -> Option<Excess> {
        let now = Instant::now();
        if now < self.next_sample {
            return None;
        }
        self.next_sample = now + PERIOD;
        let snapshot = tree.snapshot();
        self.cpu = self.cpu.max(tree.cpu(&snapshot));
        if snapshot.is_stalled() {
            self.idle += PERIOD;
        }
        let is_disk_due = now >= self.next_disk_sample;
        self.check_snapshot(tree, &snapshot)
            .or((self.cpu > self.limits.cpu).then_some(Excess::Cpu))
            .or_else(|| is_disk_due.then(|| self.check_disk(tree, &snapshot))?)
    }

    pub(crate) fn add_idle_time(&mut self, time: Duration) {
        self.idle += time;
    }

    /// Takes back idle time in which it was we who waited, to be sure that a turn is over.
    pub(crate) fn remove_idle_time(&mut self, time: Duration) {
        self.idle = self.idle.saturating_sub(time);
    }

    pub(crate) fn add_wake(&mut self) {
        self.idle += WAKE_TIME;
    }

    /// Of the real time that we have `waited`, only what a program spent running or resting is its
    /// own. The rest went to waiting for a core, and says nothing about it.
    pub(crate) fn check_wall(&self, waited: Duration) -> io::Result<Option<Excess>> {
        let wall = self.limits.wall;
        if waited > wall.max(Limits::TEST.wall).saturating_mul(MOST_SLOWDOWN) {
            return Err(io::Error::other("this machine is too busy to run the program"));
        }
        Ok((waited.min(self.idle + self.cpu) > wall).then_some(Excess::Wall))
    }

    /// Fails if the disk was too full for the program, whose writes may then have failed through no
    /// fault of its own. A compiler removes what it could not finish, so its `output` counts too.
    pub(crate) fn check_free_space<'a>(
        &mut self,
        mut output: impl Iterator<Item = &'a str>,
    ) -> io::Result<()> {
        self.sample_free_space();
        let complains = |text: &str| {
            text.contains("No space left on device") || text.contains("quota exceeded")
        };
        if self.least_free < LEAST_FREE
            || (self.least_free < self.limits.disk && output.any(complains))
        {
            let message = format!(
                "the disk of {} is full; free some space, or set TMPDIR to another",
                std::env::temp_dir().display()
            );
            return Err(io::Error::new(io::ErrorKind::StorageFull, message));
        }
        Ok(())
    }

    fn sample_free_space(&mut self) {
        // Some file systems keep no count of blocks, or of files, and give 0 for both figures.
        let disk = rustix::fs::statvfs(&self.folders[0]).ok().filter(|disk| disk.f_blocks > 0);
        let Some(disk) = disk else { return };
        let blocks = if self.runs_as_root { disk.f_bfree } else { disk.f_bavail };
        let has_no_inodes = disk.f_files > 0 && disk.f_ffree == 0;
        let free = if has_no_inodes { 0 } else { blocks.saturating_mul(disk.f_frsize) };
        self.least_free = self.least_free.min(free);
    }

    /// The limits that a snapshot shows by itself, at next to no cost.
    pub(crate) fn check_snapshot(&self, tree: &Tree, snapshot: &Snapshot) -> Option<Excess> {
        if snapshot.processes().count() as u64 > self.limits.processes
            || snapshot.threads.len() as u64 > self.limits.threads()
        {
            return Some(Excess::Processes);
        }
        let is_over = |bytes| bytes > self.limits.memory;
        let is_confirmed = || {
            snapshot.processes().count() == 1 || tree.distinct_memory(snapshot).is_none_or(is_over)
        };
        (is_over(snapshot.memory()) && is_confirmed()).then_some(Excess::Memory)
    }

    pub(crate) fn check_disk(&mut self, tree: &Tree, snapshot: &Snapshot) -> Option<Excess> {
        let began = Instant::now();
        self.sample_free_space();
        let excess = self.check_folders(tree.unlisted_bytes(snapshot));
        // A large folder is sampled less often.
        self.next_disk_sample = began + (2 * PERIOD).max(began.elapsed() * 10);
        excess
    }

    /// What a program that was too quick to be sampled went over.
    pub fn check_exit(&self, exit: &Exit) -> Option<Excess> {
        /// The peak counts mapped libraries, which samples do not.
        const LIBRARIES: u64 = 48 << 20;
        if exit.cpu > self.limits.cpu || exit.status == Status::Signal(libc::SIGXCPU) {
            Some(Excess::Cpu)
        } else if exit.peak_memory > self.limits.memory.saturating_add(LIBRARIES) {
            Some(Excess::Memory)
        } else if exit.status == Status::Signal(libc::SIGXFSZ) {
            Some(Excess::Disk)
        } else {
            self.check_folders(0)
        }
    }

    fn check_folders(&self, unlisted: u64) -> Option<Excess> {
        let listed: Option<u64> =
            self.folders.iter().map(|folder| files::size(folder, &self.excused)).sum();
        let Some(listed) = listed else { return Some(Excess::Folders) };
        let added = (listed + unlisted).saturating_sub(self.disk_at_start);
        (added > self.limits.disk).then_some(Excess::Disk)
    }
}
