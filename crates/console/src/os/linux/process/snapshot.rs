//! The threads of a tree, as /proc shows them. Their memory leaves out mapped files.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use rustix::process::Pid;

use super::descendants;
use crate::os::linux::proc_files::{ThreadFiles, numbers_in};
use crate::os::linux::wake_signal::WAKE_SIGNAL;
use crate::os::snapshot::{Snapshot, Thread};

static HAS_CHILDREN_FILES: LazyLock<bool> =
    LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

impl Snapshot {
    /// With `at_rest`, gives up at the first thread that can run.
    pub(super) fn take(
        supervisor: Pid,
        orphans: Vec<i32>,
        files: &ThreadFiles,
        at_rest: bool,
    ) -> Option<Self> {
        let pid = supervisor.as_raw_nonzero().get();
        let mut threads = Vec::new();
        let everybody = if *HAS_CHILDREN_FILES { None } else { Some(parents()) };
        let children = |pid: i32, tid: i32| match &everybody {
            Some(all) => all.iter().filter(|it| it.1 == tid).map(|it| it.0).collect(),
            None => listed_children(files, pid, tid),
        };
        let mut unvisited = children(pid, pid);
        unvisited.extend(orphans);
        while let Some(pid) = unvisited.pop() {
            if threads.iter().any(|thread: &Thread| thread.tid == pid) {
                continue;
            }
            let first = threads.len();
            threads.extend(Thread::read(files, pid, pid));
            match threads.get(first) {
                Some(leader) if at_rest && !leader.is_at_rest() => return None,
                Some(leader) if leader.threads_in_process > 1 => {
                    let others = numbers_in(&format!("/proc/{pid}/task")).filter(|&tid| tid != pid);
                    threads.extend(others.filter_map(|tid| Thread::read(files, pid, tid)));
                }
                None if at_rest => return None,
                _ => {}
            }
            if at_rest && !threads[first..].iter().all(Thread::is_at_rest) {
                return None;
            }
            unvisited.extend(threads[first..].iter().flat_map(|thread| children(pid, thread.tid)));
        }
        files.forget_all_but(|tid| tid == pid || threads.iter().any(|thread| thread.tid == tid));
        let supervisor = Thread::read(files, pid, pid)?;
        let is_whole = !at_rest || (supervisor.state == b'S' && !threads.is_empty());
        is_whole.then_some(Self { supervisor, threads })
    }
}

impl Thread {
    fn read(files: &ThreadFiles, pid: i32, tid: i32) -> Option<Self> {
        let status = files.read(pid, tid, "status")?;
        let mut thread = Self { pid, tid, own_tid: tid, ..Self::default() };
        for (name, value) in status.lines().filter_map(|line| line.split_once(':')) {
            let number = || value.split_whitespace().next().and_then(|it| it.parse::<u64>().ok());
            match name {
                "State" => thread.state = value.trim_start().bytes().next()?,
                "NSpid" => thread.own_tid = value.split_whitespace().last()?.parse().ok()?,
                // The total comes first, and gVisor gives nothing else.
                "VmRSS" | "RssAnon" => thread.memory = number()? * 1024,
                "RssShmem" | "VmSwap" => thread.memory += number()? * 1024,
                "Threads" => thread.threads_in_process = number()?,
                "voluntary_ctxt_switches" | "nonvoluntary_ctxt_switches" => {
                    thread.switches += number()?;
                }
                _ => {}
            }
        }
        Some(thread)
    }

    pub(super) fn is_asleep(&self) -> bool {
        self.state == b'S'
    }

    /// Makes it look at its deadline again. A thread that has just ended needs no waking, so this
    /// can't fail.
    pub(super) fn wake(&self) {
        // SAFETY: a plain system call.
        unsafe { libc::tgkill(self.pid, self.tid, WAKE_SIGNAL) };
    }

    /// Whether its process has mapped a file of this name; `None` if we may not look.
    pub(super) fn has_loaded(&self, name: &str) -> Option<bool> {
        let maps = fs::read(format!("/proc/{}/maps", self.pid)).ok()?;
        Some(String::from_utf8_lossy(&maps).contains(name))
    }
}

fn listed_children(files: &ThreadFiles, pid: i32, tid: i32) -> Vec<i32> {
    let list = files.read(pid, tid, "children").unwrap_or_default();
    list.split_whitespace().filter_map(|child| child.parse().ok()).collect()
}

/// Every process with its parent, for kernels that list no children.
fn parents() -> Vec<(i32, i32)> {
    numbers_in("/proc").filter_map(|pid| Some((pid, descendants::parent_of(pid)?))).collect()
}
