//! The threads of a tree at one moment.

use rustix::process::{Pid, Signal};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Snapshot {
    /// The process of ours above the program, where there is one.
    pub(super) supervisor: Thread,
    /// Those of one process follow each other.
    pub threads: Vec<Thread>,
}

/// Where the system shows no threads, each process counts as one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Thread {
    pub pid: i32,
    pub tid: i32,
    /// Its id as it knows itself, which differs in a pid namespace.
    pub own_tid: i32,
    /// Of its whole process, in bytes.
    pub(super) memory: u64,
    /// The letter that `ps` shows on Linux.
    pub(super) state: u8,
    pub(super) threads_in_process: u64,
    pub(super) switches: u64,
}

impl Snapshot {
    /// Whether it is held up inside the kernel, as by a disk, and not for want of a core.
    pub(crate) fn is_stalled(&self) -> bool {
        let has = |state| self.threads.iter().any(|thread| thread.state == state);
        has(b'D') && !has(b'R')
    }

    /// The first thread of each process.
    pub fn processes(&self) -> impl Iterator<Item = &Thread> {
        self.threads.iter().filter(|thread| thread.pid == thread.tid)
    }

    /// In bytes. What processes share counts once for each of them.
    pub fn memory(&self) -> u64 {
        // A first thread that has ended shows none, though the others live on.
        let processes = self.threads.chunk_by(|one, next| one.pid == next.pid);
        processes.filter_map(|threads| threads.iter().map(|thread| thread.memory).max()).sum()
    }
}

impl Thread {
    /// Asleep, stopped or dead. A wait for the disk, `D`, ends by itself.
    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.state, b'S' | b'T' | b't' | b'Z')
    }

    pub(crate) fn is_dead(&self) -> bool {
        self.state == b'Z'
    }

    /// Signals its process, unless that has just ended.
    pub(crate) fn signal(&self, signal: Signal) {
        if let Some(pid) = Pid::from_raw(self.pid) {
            let _ = rustix::process::kill_process(pid, signal);
        }
    }
}
