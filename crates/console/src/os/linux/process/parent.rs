//! The grader's side of a parent: a process inside the sandbox that forks one supervisor a start.
//!
//! The first parent is a shell that paused before it did anything. Its children run any program,
//! and are cheap because the sandbox's root is ready and the grader is not copied. An interpreter's
//! parent is one of those children, and its own go on from where it paused.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use rustix::net::sockopt::{self, Timeout};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::Pid;

use super::request::{self, Role};
use super::{SupervisedTree, socket_pair};
use crate::limits::Limits;
use crate::os::backend::{ProcessTree, Tree, WarmParent};
use crate::os::launch::{Launch, LaunchError};
use crate::os::linux::confine::{Confiner, Forks};
use crate::os::linux::proc_files::numbers_in;
use crate::os::linux::protocol::{GREETING, PARENT_SOCKET, PAUSED};
use crate::os::policy::{CLOCK, PRELOAD_NAME, RunPaths, SUPPORT};

/// An interpreter that sleeps or reads as it starts never pauses.
const LONGEST_START: Duration = Duration::from_secs(10);

pub(crate) struct Parent {
    tree: SupervisedTree,
    socket: OwnedFd,
    forks: Arc<Forks>,
    looked_for: Vec<PathBuf>,
}

impl Parent {
    /// `held_open` is that of a [`Launch`].
    pub(crate) fn first(confiner: &Confiner, held_open: Option<i32>) -> io::Result<Arc<Self>> {
        let (socket, theirs) = greet(Path::new("/"), "")?;
        let nothing = File::options().read(true).write(true).open("/dev/null")?;
        let launch = Launch {
            program: Path::new("/bin/sh"),
            words: &["parent", "-c", ""].map(OsString::from),
            environment: &[("LD_PRELOAD".into(), Path::new(SUPPORT).join(PRELOAD_NAME).into())],
            folder: Path::new("/"),
            stdio: [nothing.as_fd(); 3],
            on_terminal: false,
            replayable_as: None,
            held_open,
            is_cold: true,
        };
        let tree = SupervisedTree::launch(&launch, &confiner.confine_first_parent(theirs)?);
        Self::await_pause(tree.map_err(io::Error::other)?, socket, Arc::new(Forks::new(confiner)?))
    }

    /// Starts an interpreter that pauses at `file`.
    pub(crate) fn start_interpreter(
        self: &Arc<Self>,
        launch: &Launch,
        paths: &RunPaths,
        file: &str,
    ) -> io::Result<Arc<Self>> {
        let (socket, theirs) = greet(launch.folder, file)?;
        let tree = self.fork(launch, paths, Role::Parent(theirs.as_fd()));
        drop(theirs);
        let forks = Arc::clone(&self.forks);
        let parent = Self::await_pause(tree.map_err(io::Error::other)?, socket, forks)?;
        parent.check_that_forks_are_whole()?;
        Ok(parent)
    }

    pub(crate) fn fork(
        self: &Arc<Self>,
        launch: &Launch,
        paths: &RunPaths,
        role: Role,
    ) -> Result<SupervisedTree, LaunchError> {
        let ask = || {
            let (bytes, files) = request::write(&self.forks, launch, paths, role)?;
            let (control, theirs) = socket_pair()?;
            sockopt::set_socket_passcred(&control, true)?;
            send(&control, &bytes, &files)?;
            send(&self.socket, &[0], &[theirs.as_fd()])?;
            drop(theirs);
            Ok((sender_of_next(&control)?, control))
        };
        let (supervisor, control) = ask().map_err(LaunchError::during("ask for a fork"))?;
        SupervisedTree::await_start(supervisor, control, None, Some(Arc::clone(self)))
    }

    fn await_pause(
        tree: SupervisedTree,
        socket: OwnedFd,
        forks: Arc<Forks>,
    ) -> io::Result<Arc<Self>> {
        sockopt::set_socket_timeout(&socket, Timeout::Recv, Some(LONGEST_START))?;
        let (mut looked_for, mut buffer) = (Vec::new(), [0; 4096]);
        loop {
            let receive = || rustix::net::recv(&socket, &mut buffer[..], RecvFlags::empty());
            let (length, _) = rustix::io::retry_on_intr(receive)?;
            match &buffer[..length] {
                [] => return Err(io::Error::other("it ended before it came to the program")),
                PAUSED => return Ok(Arc::new(Self { tree, socket, forks, looked_for })),
                path => looked_for.push(OsStr::from_bytes(path).into()),
            }
        }
    }

    /// A fork loses threads and children, and would share open files and shared memory.
    fn check_that_forks_are_whole(&self) -> io::Result<()> {
        let refuse = |why: &str| Err(io::Error::other(why));
        let snapshot = self.tree.snapshot();
        let [only] = &snapshot.threads[..] else { return refuse("it has started a thread") };
        let read = |name: &str| fs::read_to_string(format!("/proc/{}/{name}", only.pid));
        let is_shared = |line: &str| {
            line.split(' ')
                .nth(1)
                .is_some_and(|access| access.contains('w') && access.contains('s'))
        };
        if read("maps")?.lines().any(|line| is_shared(line) && !line.ends_with(CLOCK)) {
            return refuse("it has mapped shared memory");
        }
        let mut files: Vec<_> = numbers_in(&format!("/proc/{}/fd", only.pid)).collect();
        files.retain(|file| !matches!(*file, 0..=2 | PARENT_SOCKET));
        files.sort_unstable();
        for (place, file) in (3..).zip(files) {
            let about: String = read(&format!("fdinfo/{file}"))?.replace(' ', "");
            if file != place || !about.contains("eventfd-count:0\n") {
                return refuse("it holds a file open");
            }
        }
        Ok(())
    }
}

impl WarmParent for Arc<Parent> {
    fn launch(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        limits: &Limits,
    ) -> Result<Tree, LaunchError> {
        Ok(Box::new(self.fork(launch, paths, Role::GoesOn(limits))?))
    }

    fn looked_for(&self) -> &[PathBuf] {
        &self.looked_for
    }

    fn memory(&self) -> u64 {
        self.tree.snapshot().memory()
    }
}

/// Our end of a parent's socket, and its end, on which the greeting waits.
fn greet(folder: &Path, file: &str) -> io::Result<(OwnedFd, OwnedFd)> {
    let (ours, theirs) = socket_pair()?;
    let greeting = [GREETING, folder.as_os_str().as_bytes(), b"\0", file.as_bytes(), b"\0"];
    send(&ours, &greeting.concat(), &[])?;
    Ok((ours, theirs))
}

fn send(socket: &OwnedFd, bytes: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(5))];
    let mut extra = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        extra.push(SendAncillaryMessage::ScmRights(files));
    }
    let parts = [IoSlice::new(bytes)];
    let send = || rustix::net::sendmsg(socket, &parts, &mut extra, SendFlags::NOSIGNAL);
    Ok(rustix::io::retry_on_intr(send).map(drop)?)
}

/// The kernel says who sent a message, by the id that the process has for us.
fn sender_of_next(socket: &OwnedFd) -> io::Result<Pid> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmCredentials(1))];
    let (mut extra, mut byte) = (RecvAncillaryBuffer::new(&mut space), [0]);
    let mut parts = [IoSliceMut::new(&mut byte)];
    let peek = || rustix::net::recvmsg(socket, &mut parts, &mut extra, RecvFlags::PEEK);
    let has_come = rustix::io::retry_on_intr(peek)?.bytes > 0;
    match has_come.then(|| extra.drain().next()).flatten() {
        Some(RecvAncillaryMessage::ScmCredentials(sender)) => Ok(sender.pid),
        _ => Err(io::Error::other("the parent made no supervisor")),
    }
}
