//! Holds a tree to its limits by sampling its totals, so it may overshoot a little. What it holds
//! when a turn ends is always measured, so that no verdict on that depends on when a sample fell.
//!
//! The kernel's own limits would not do: they count each process apart, do not bind root, and
//! break Node and the JVM.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::{RunDir, files};
use crate::limits::Limits;
use crate::process::{Exit, Snapshot, Status, Tree};

const PERIOD: Duration = Duration::from_millis(10);

/// The limit that a program went over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Excess {
    Cpu,
    Wall,
    Memory,
    Output,
    Processes,
    Disk,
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
        self.cpu = self.cpu.max(snapshot.cpu());
        let is_disk_due = now >= self.next_disk_sample;
        self.check_snapshot(tree, &snapshot)
            .or((self.cpu > self.limits.cpu).then_some(Excess::Cpu))
            .or_else(|| is_disk_due.then(|| self.check_disk(tree, &snapshot))?)
    }

    /// The limits that a snapshot shows by itself, at next to no cost.
    pub(crate) fn check_snapshot(&self, tree: &Tree, snapshot: &Snapshot) -> Option<Excess> {
        if snapshot.processes().count() as u64 > self.limits.processes
            || snapshot.threads.len() as u64 > max_threads(&self.limits)
        {
            return Some(Excess::Processes);
        }
        let is_over = |bytes| bytes > self.limits.memory;
        let is_confirmed = || {
            snapshot.processes().count() == 1
                || tree.inspecting(|| snapshot.proportional_memory()).is_none_or(is_over)
        };
        (is_over(snapshot.memory()) && is_confirmed()).then_some(Excess::Memory)
    }

    pub(crate) fn check_disk(&mut self, tree: &Tree, snapshot: &Snapshot) -> Option<Excess> {
        let began = Instant::now();
        let excess = self.check_folders(tree.inspecting(|| snapshot.unlisted_bytes()));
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
        let added = listed.map(|listed| (listed + unlisted).saturating_sub(self.disk_at_start));
        added.is_none_or(|added| added > self.limits.disk).then_some(Excess::Disk)
    }
}

/// Runtimes start threads for each core, so these are limited far more loosely than processes.
pub(super) fn max_threads(limits: &Limits) -> u64 {
    limits.processes.saturating_mul(8).max(512)
}
