//! How much a program may use.

use std::time::Duration;

use rustix::process::Resource;

/// Limits on one run of a program, counted over its whole process tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub cpu: Duration,
    /// Real time spent waiting for the program. Virtual time does not count.
    pub wall: Duration,
    /// Bytes of memory.
    pub memory: u64,
    /// Bytes printed.
    pub output: u64,
    pub processes: u64,
    /// Bytes added to its folders.
    pub disk: u64,
}

/// As deep as a program's folders may go.
pub const MAX_FOLDER_DEPTH: usize = 64;
const MEGABYTE: u64 = 1 << 20;

impl Limits {
    /// The defaults for a test.
    pub const TEST: Self = Self {
        cpu: Duration::from_secs(5),
        wall: Duration::from_secs(20),
        memory: 512 * MEGABYTE,
        output: MEGABYTE,
        processes: 64,
        disk: 64 * MEGABYTE,
    };

    /// The defaults for a build step: compilers need more than the programs they make.
    pub const BUILD: Self = Self {
        cpu: Duration::from_secs(120),
        wall: Duration::from_secs(300),
        memory: 2048 * MEGABYTE,
        output: 4 * MEGABYTE,
        processes: 256,
        disk: 1024 * MEGABYTE,
    };

    /// What the kernel holds each process to, in case we are slow to look.
    pub(crate) fn backstops(&self) -> [(Resource, u64); 3] {
        [
            (Resource::Core, 0),
            (Resource::Cpu, self.cpu.as_secs().saturating_add(2)),
            (Resource::Fsize, self.disk.saturating_mul(2).saturating_add(64 * MEGABYTE)),
        ]
    }

    /// Runtimes start threads for each core, so these are limited far more loosely than processes.
    pub(crate) fn threads(&self) -> u64 {
        self.processes.saturating_mul(8).max(512)
    }
}
