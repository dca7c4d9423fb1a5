//! Launches a process tree under a supervisor, inspects it and kills it.
//!
//! Who forks whom: the grader forks a supervisor, which enters the sandbox's namespaces, if any,
//! and starts the program. The two talk over one socket. The supervisor reports the start, or the
//! step that failed, and later the exit. When the program ends or the socket closes, for whatever
//! reason, it kills everything below it. At the level `full`, a [`Parent`] forks the supervisor.

mod blocked;
mod call_filter;
mod descendants;
mod parent;
mod report;
mod request;
mod snapshot;
mod supervisor;
mod usage;

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub(super) use parent::Parent;
use report::Report;
pub(super) use request::Role;
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use rustix::process::{Pid, Signal, WaitOptions};

use super::confine::Confinement;
use super::orphans;
use super::proc_files::ThreadFiles;
use super::protocol::EXECUTE;
use crate::os::backend::ProcessTree;
use crate::os::forking::begin_fork;
use crate::os::launch::{Blocked, Exit, Launch, LaunchError};
use crate::os::snapshot::{Snapshot, Thread};

/// Supervisors that have reported. Waiting for their namespaces to be torn down would be slow.
static UNREAPED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

pub(crate) struct SupervisedTree {
    supervisor: Pid,
    control: OwnedFd,
    /// The uid that the program runs as, if that is not ours.
    user: Option<u32>,
    exit: Option<Exit>,
    files: ThreadFiles,
    /// It reaps the supervisor, and the tree would die with it. `None` if we forked the supervisor.
    parent: Option<Arc<Parent>>,
}

impl SupervisedTree {
    pub(super) fn launch(launch: &Launch, confinement: &Confinement) -> Result<Self, LaunchError> {
        let setup = LaunchError::during;
        reap_supervisors();
        let plan = supervisor::Plan::new(launch, confinement).map_err(LaunchError::Program)?;
        let (control, theirs) = socket_pair().map_err(setup("make a socket"))?;
        let _forking = begin_fork();
        let supervisor = plan.fork(theirs.as_raw_fd()).map_err(setup("fork a supervisor"))?;
        drop(theirs);
        Self::await_start(supervisor, control, confinement.user(), None)
    }

    fn await_start(
        supervisor: Pid,
        control: OwnedFd,
        user: Option<u32>,
        parent: Option<Arc<Parent>>,
    ) -> Result<Self, LaunchError> {
        let files = ThreadFiles::default();
        let tree = Self { supervisor, control, user, exit: None, files, parent };
        let report = Report::receive(&tree.control);
        match report.map_err(LaunchError::during("hear from the supervisor"))? {
            Report::Failed(step, error) if step == EXECUTE => Err(LaunchError::Program(error)),
            Report::Failed(step, error) => Err(LaunchError::Setup(step, error)),
            Report::Started | Report::Exited(_) => Ok(tree),
        }
    }

    /// Runs `look` with the right to read the tree's private files in /proc. Root in a container
    /// lacks that right over another user's process, but not that user.
    fn inspecting<T>(&self, look: impl FnOnce() -> T) -> T {
        let Some(user) = self.user else { return look() };
        // SAFETY: these calls take no pointers, and change this thread only.
        let (group_before, user_before) = unsafe { (libc::setfsgid(user), libc::setfsuid(user)) };
        let seen = look();
        // SAFETY: as above.
        unsafe {
            libc::setfsuid(user_before.cast_unsigned());
            libc::setfsgid(group_before.cast_unsigned());
        }
        seen
    }
}

impl ProcessTree for SupervisedTree {
    fn ended(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }

    fn wait(&mut self) -> io::Result<Exit> {
        loop {
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            if let Report::Exited(exit) = Report::receive(&self.control)? {
                self.exit = Some(exit);
            }
        }
    }

    fn kill(&mut self) -> io::Result<Exit> {
        if self.exit.is_none() {
            // Only a supervisor that is gone makes this fail, and `wait` says so.
            let _ = rustix::net::shutdown(&self.control, Shutdown::Write);
            // Where nothing confines it, a program may have stopped its supervisor.
            if self.parent.is_none() {
                let _ = rustix::process::kill_process(self.supervisor, Signal::CONT);
            }
        }
        self.wait()
    }

    fn at_rest(&self) -> Option<Snapshot> {
        Snapshot::take(self.supervisor, orphans::of(self.user), &self.files, true)
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::take(self.supervisor, orphans::of(self.user), &self.files, false)
            .unwrap_or_default()
    }

    fn blocked(&self, snapshot: &Snapshot, terminal: u64) -> Vec<Blocked> {
        let threads = snapshot.threads.iter();
        self.inspecting(|| threads.map(|thread| thread.blocked(&self.files, terminal)).collect())
    }

    fn has_loaded(&self, thread: &Thread, name: &str) -> Option<bool> {
        self.inspecting(|| thread.has_loaded(name))
    }

    fn wake(&self, thread: &Thread) {
        thread.wake();
    }

    fn cpu(&self, snapshot: &Snapshot) -> Duration {
        snapshot.cpu()
    }

    fn distinct_memory(&self, snapshot: &Snapshot) -> Option<u64> {
        self.inspecting(|| snapshot.proportional_memory())
    }

    fn unlisted_bytes(&self, snapshot: &Snapshot) -> u64 {
        self.inspecting(|| snapshot.unlisted_bytes())
    }
}

impl Drop for SupervisedTree {
    fn drop(&mut self) {
        let _ = self.kill();
        if self.parent.is_none() {
            UNREAPED.lock().unwrap_or_else(PoisonError::into_inner).push(self.supervisor);
        }
    }
}

fn socket_pair() -> io::Result<(OwnedFd, OwnedFd)> {
    let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
    Ok(rustix::net::socketpair(family, kind, SocketFlags::CLOEXEC, None)?)
}

fn reap_supervisors() {
    let is_alive =
        |pid: &Pid| matches!(rustix::process::waitpid(Some(*pid), WaitOptions::NOHANG), Ok(None));
    UNREAPED.lock().unwrap_or_else(PoisonError::into_inner).retain(is_alive);
}
