//! Keeps our forks apart from the programs that we write: a file that any process still has open
//! for writing can't be run.

use std::io;
use std::process::{Child, Command};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

static FORKING: RwLock<()> = RwLock::new(());

/// Hold this while a child may still have copies of all our descriptors.
pub(super) fn begin_fork() -> RwLockReadGuard<'static, ()> {
    FORKING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Starts a process of our own, outside any sandbox.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _forking = begin_fork();
    command.spawn()
}

/// Returns once no child holds a file that we have just written, which would keep it from running.
pub(crate) fn await_forks() {
    drop(FORKING.write().unwrap_or_else(PoisonError::into_inner));
}
