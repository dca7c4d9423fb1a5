//! Launches a process tree under a supervisor, inspects it and kills it.
//!
//! Who forks whom: the grader forks a supervisor, which enters the sandbox's namespaces, if any,
//! and starts the program. The two talk over one socket. The supervisor reports the start, or the
//! step that failed, and later the exit. When the program ends or the socket closes, for whatever
//! reason, it kills everything below it.

#![allow(unsafe_code)]

mod blocked;
mod descendants;
mod proc_files;
mod report;
pub mod scratch;
mod signal_filter;
mod snapshot;
mod supervisor;
mod usage;

use std::ffi::{CString, OsStr, OsString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{Mutex, PoisonError, RwLock};

pub use blocked::Blocked;
use proc_files::ThreadFiles;
use report::Report;
pub use report::{Exit, Fault, Status, check};
use rustix::net::{AddressFamily, Shutdown, SocketFlags, SocketType};
use rustix::process::{Pid, WaitOptions};
pub use snapshot::{Snapshot, Thread};

use crate::sandbox::Confinement;

/// Held while a child may still have copies of all our descriptors.
static FORKING: RwLock<()> = RwLock::new(());
/// Supervisors that have reported. Waiting for their namespaces to be torn down would be slow.
static UNREAPED: Mutex<Vec<Pid>> = Mutex::new(Vec::new());

/// What to start. Paths are as the program sees them.
pub struct Launch<'a> {
    pub program: &'a Path,
    /// With the program's name first.
    pub words: &'a [OsString],
    pub environment: &'a [(OsString, OsString)],
    pub folder: &'a Path,
    pub stdio: [BorrowedFd<'a>; 3],
    /// Standard input is a terminal, which becomes the controlling one.
    pub on_terminal: bool,
    /// Turns address randomisation off and asks for this process id, where the host allows.
    pub replayable_as: Option<u32>,
    pub confinement: &'a Confinement,
}

#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    /// Everything was ready, but the program can't be run.
    #[error("{0}")]
    Program(io::Error),
    #[error("can't {0}: {1}")]
    Setup(String, io::Error),
}

/// A program and all that it starts. Dropping it kills them.
pub struct Tree {
    supervisor: Pid,
    control: OwnedFd,
    /// The uid that the program runs as, if that is not ours.
    user: Option<u32>,
    exit: Option<Exit>,
    files: ThreadFiles,
}

impl Tree {
    pub fn launch(launch: &Launch) -> Result<Self, LaunchError> {
        let setup = |step: &'static str| move |error| LaunchError::Setup(step.to_owned(), error);
        reap_supervisors();
        let plan = supervisor::Plan::new(launch).map_err(LaunchError::Program)?;
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let (control, theirs) = rustix::net::socketpair(family, kind, SocketFlags::CLOEXEC, None)
            .map_err(|error| setup("make a socket")(error.into()))?;
        let _forking = FORKING.read().unwrap_or_else(PoisonError::into_inner);
        let supervisor = plan.fork(theirs.as_raw_fd()).map_err(setup("fork a supervisor"))?;
        drop(theirs);
        let (user, files) = (launch.confinement.user(), ThreadFiles::default());
        let tree = Self { supervisor, control, user, exit: None, files };
        match Report::receive(&tree.control).map_err(setup("hear from the supervisor"))? {
            Report::Failed(step, error) if step == supervisor::EXECUTE => {
                Err(LaunchError::Program(error))
            }
            Report::Failed(step, error) => Err(LaunchError::Setup(step, error)),
            Report::Started | Report::Exited(_) => Ok(tree),
        }
    }

    /// Becomes readable when the whole tree has ended.
    pub fn ended(&self) -> BorrowedFd<'_> {
        self.control.as_fd()
    }

    /// Blocks until the program has ended and everything that it started is dead.
    pub fn wait(&mut self) -> io::Result<Exit> {
        loop {
            if let Some(exit) = self.exit {
                return Ok(exit);
            }
            if let Report::Exited(exit) = Report::receive(&self.control)? {
                self.exit = Some(exit);
            }
        }
    }

    pub fn kill(&mut self) -> io::Result<Exit> {
        if self.exit.is_none() {
            // Only a supervisor that is gone makes this fail, and `wait` says so.
            let _ = rustix::net::shutdown(&self.control, Shutdown::Write);
            // Where nothing confines it, a program may have stopped its supervisor.
            let _ = rustix::process::kill_process(self.supervisor, rustix::process::Signal::CONT);
        }
        self.wait()
    }

    /// Every thread, if none of them can run.
    pub(crate) fn at_rest(&self) -> Option<Snapshot> {
        Snapshot::take(self.supervisor, &self.files, true)
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot::take(self.supervisor, &self.files, false).unwrap_or_default()
    }

    /// What each thread of `snapshot` waits for. `terminal` is a device number.
    pub fn blocked(&self, snapshot: &Snapshot, terminal: u64) -> Vec<Blocked> {
        let threads = snapshot.threads.iter();
        self.inspecting(|| threads.map(|thread| thread.blocked(&self.files, terminal)).collect())
    }

    /// Runs `look` with the right to read the tree's private files in /proc. Root in a container
    /// lacks that right over another user's process, but not that user.
    pub(crate) fn inspecting<T>(&self, look: impl FnOnce() -> T) -> T {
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

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = self.kill();
        UNREAPED.lock().unwrap_or_else(PoisonError::into_inner).push(self.supervisor);
    }
}

/// Starts a process of our own, outside any sandbox.
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _forking = FORKING.read().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

/// Returns once no child holds a file that we have just written, which would keep it from running.
pub(crate) fn await_forks() {
    drop(FORKING.write().unwrap_or_else(PoisonError::into_inner));
}

fn reap_supervisors() {
    let is_alive =
        |pid: &Pid| matches!(rustix::process::waitpid(Some(*pid), WaitOptions::NOHANG), Ok(None));
    UNREAPED.lock().unwrap_or_else(PoisonError::into_inner).retain(is_alive);
}

pub(crate) fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    CString::new(text.as_ref().as_bytes())
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidInput, "a word holds a NUL character"))
}
