//! Finds a program's orphans by their uid, on a kernel that can't hand them to its supervisor. An
//! old gVisor is one.

use std::sync::LazyLock;

use rustix::process::{Pid, Signal};

use super::proc_files::{numbers_in, read_proc};

/// A process may start another while we look.
const MAX_ROUNDS: usize = 1000;

static HAS_SUBREAPERS: LazyLock<bool> =
    LazyLock::new(|| rustix::process::child_subreaper().is_ok());

/// On such a kernel, all the living processes of `user`, a uid that only one test has.
pub(super) fn of(user: Option<u32>) -> Vec<i32> {
    let Some(user) = user.filter(|_| !*HAS_SUBREAPERS) else { return Vec::new() };
    let owner = format!("\nUid:\t{user}\t");
    let is_theirs = |status: String| status.contains(&owner) && !status.contains("\nState:\tZ");
    numbers_in("/proc")
        .filter(|pid| read_proc(&format!("/proc/{pid}/status")).is_some_and(is_theirs))
        .collect()
}

pub(super) fn kill_all(user: u32) {
    let rounds = std::iter::repeat_with(|| of(Some(user))).take(MAX_ROUNDS);
    for orphans in rounds.take_while(|orphans| !orphans.is_empty()) {
        for pid in orphans.into_iter().filter_map(Pid::from_raw) {
            let _ = rustix::process::kill_process(pid, Signal::KILL);
        }
        std::thread::yield_now();
    }
}
