//! What a back end supplies. A method with a body is one that a back end may have no answer to.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::launch::{Blocked, Exit, Launch, LaunchError};
use super::policy::{HostPaths, Level, Policy, RunPaths};
use super::snapshot::{Snapshot, Thread};
use crate::limits::Limits;

/// The public `Session` holds these objects, and its users may rely on all four traits.
pub trait Shareable: Send + Sync + UnwindSafe + RefUnwindSafe {}
impl<T: Send + Sync + UnwindSafe + RefUnwindSafe> Shareable for T {}

pub(crate) trait Backend: Shareable {
    /// Prepares `level`, or refuses it.
    fn confiner(
        &self,
        level: Level,
        policy: &Policy,
        paths: &HostPaths,
    ) -> io::Result<Box<dyn Confiner>>;

    /// How to get `level` on a machine that lacks it.
    fn remedy(&self, level: Level) -> &'static str;

    /// Whether every program may read this.
    fn is_system_path(&self, path: &Path) -> bool;

    /// Opens a pseudo-terminal, and gives our side and the program's.
    fn open_terminal(&self) -> io::Result<(OwnedFd, OwnedFd)>;

    /// The most bytes that the terminal takes as one line.
    fn longest_line(&self) -> usize;

    /// Whether typed bytes are still unread. For exact turns, it must first wait for them to arrive.
    fn has_unread_input(&self, program_side: BorrowedFd) -> bool;

    /// Sends SIGINT to the terminal's foreground processes.
    fn interrupt(&self, our_side: BorrowedFd) -> io::Result<()>;

    /// The library that gives a program the virtual clock, when `LD_PRELOAD` names it.
    fn preload(&self) -> Option<&'static [u8]> {
        None
    }
}

/// One level under one policy, worked out once for all programs.
pub(crate) trait Confiner: Shareable {
    /// Starts a program. `user` is that of a [`Lease`].
    fn launch(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        user: Option<u32>,
        limits: &Limits,
    ) -> Result<Tree, LaunchError>;

    /// Whether `start_parent` can work here.
    fn has_parents(&self) -> bool {
        false
    }

    /// Starts an interpreter that pauses just before it first touches `file`.
    fn start_parent(
        &self,
        _launch: &Launch,
        _paths: &RunPaths,
        _file: &str,
    ) -> io::Result<Box<dyn WarmParent>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Whether LeakSanitizer may trace the threads of its own program.
    fn allows_leak_checks(&self) -> bool;

    /// What an unused uid could reach but must not, or must reach but could not.
    fn user_gaps(&self) -> &[String] {
        &[]
    }

    /// The uid for one test's programs; `None` if they keep ours.
    fn lease_user(&self) -> io::Result<Option<Box<dyn Lease>>> {
        Ok(None)
    }
}

/// A paused interpreter. It lives as long as this does, or any program that was forked from it.
pub(crate) trait WarmParent: Shareable {
    /// Starts a program that goes on from the pause. `launch` differs from the parent's own only in
    /// its standard streams.
    fn launch(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        limits: &Limits,
    ) -> Result<Tree, LaunchError>;

    /// The paths in its folder that it asked about before it paused.
    fn looked_for(&self) -> &[PathBuf];

    /// In bytes.
    fn memory(&self) -> u64;
}

/// A uid that no account and no other running test has.
pub(crate) trait Lease: Shareable {
    fn uid(&self) -> u32;

    /// Kills any process of the uid that has outlived its tree.
    fn kill_orphans(&self);

    /// What the uid owns in the folders where anybody may write.
    fn leftovers(&self) -> Vec<PathBuf>;
}

/// A program and all that it starts. Dropping it kills them, and so does our own death.
pub type Tree = Box<dyn ProcessTree>;

pub trait ProcessTree: Shareable {
    /// Becomes readable when the program has ended.
    fn ended(&self) -> BorrowedFd<'_>;

    /// Blocks until the program has ended, and kills what it started.
    fn wait(&mut self) -> io::Result<Exit>;

    fn kill(&mut self) -> io::Result<Exit>;

    fn snapshot(&self) -> Snapshot;

    /// Every thread, if none of them can run. For exact turns, two equal results must prove that
    /// nothing ran between them.
    fn at_rest(&self) -> Option<Snapshot>;

    /// The CPU time of all its processes.
    fn cpu(&self, snapshot: &Snapshot) -> Duration;

    /// Bytes of memory, with nothing counted twice that processes share. It may be slow.
    fn distinct_memory(&self, snapshot: &Snapshot) -> Option<u64>;

    /// Bytes in open files that no folder lists.
    fn unlisted_bytes(&self, _snapshot: &Snapshot) -> u64 {
        0
    }

    /// What each thread of `snapshot` waits for. `terminal` is a device number.
    fn blocked(&self, snapshot: &Snapshot, _terminal: u64) -> Vec<Blocked> {
        vec![Blocked::Unknown; snapshot.threads.len()]
    }

    /// Whether a thread's process has mapped a file of this name; `None` if we may not look.
    fn has_loaded(&self, _thread: &Thread, _name: &str) -> Option<bool> {
        None
    }

    /// Makes a thread that waits in the preloaded library look at its deadline again.
    fn wake(&self, _thread: &Thread) {}
}
