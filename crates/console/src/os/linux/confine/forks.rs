//! The level `full` for a start that is forked from a parent. The parent lives in a finished root
//! folder, so such a start only lays its own folders over the parent's.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::net::{AddressFamily, SocketFlags, SocketType};

use super::Confiner;
use super::confinement::{Backstop, backstops};
use super::mounts::{self, Bind, SHARED_MEMORY, TERMINAL};
use super::reach::Reach;
use super::seccomp::Filter;
use crate::limits::Limits;
use crate::os::linux::protocol;
use crate::os::policy::{CLOCK, FOLDER, RunPaths, TEMPORARY};

/// Folders in the scratch folder, on which parents see the host's terminals, a /proc that they may
/// write to, and for a moment their own temporary folder.
pub(super) const MOUNT_POINTS: [&str; 3] = ["pts", "proc", "before"];

/// What all forked starts of one sandbox share.
pub(crate) struct Forks {
    scratch: PathBuf,
    reach: Arc<Reach>,
    pub filter: Filter,
    /// Both ends of the queue of spare networks; `None` if programs use the host's.
    pub networks: Option<(OwnedFd, OwnedFd)>,
}

impl Forks {
    pub(crate) fn new(confiner: &Confiner) -> io::Result<Self> {
        let (family, kind) = (AddressFamily::UNIX, SocketType::SEQPACKET);
        let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        let queue = || rustix::net::socketpair(family, kind, flags, None);
        Ok(Self {
            scratch: confiner.scratch.clone(),
            reach: Arc::clone(&confiner.reach),
            filter: confiner.filter.clone().ok_or(io::ErrorKind::Unsupported)?,
            networks: (!confiner.network).then(queue).transpose()?,
        })
    }

    /// The mounts of one start, with their paths as a parent sees them.
    pub(crate) fn binds(
        &self,
        paths: &RunPaths,
        terminal: Option<BorrowedFd>,
    ) -> io::Result<Vec<Bind>> {
        let ([terminals, _, before], mut binds) = (MOUNT_POINTS.map(in_host), Vec::new());
        let seen = |path: &Path| path.strip_prefix(&self.scratch).map(in_host);
        let seen = |path| seen(path).map_err(io::Error::other);
        mounts::make_mount_points(paths.temporary, &self.reach)?;
        for folder in [TEMPORARY, SHARED_MEMORY].map(Path::new) {
            let places = self.reach.places.iter();
            let covered: Vec<_> =
                places.filter_map(|it| Some((it, it.path.strip_prefix(folder).ok()?))).collect();
            if !covered.is_empty() {
                binds.push(Bind::new(folder, &before, true)?);
            }
            binds.push(Bind::new(&seen(paths.temporary)?, folder, true)?);
            for (place, rest) in covered {
                let source: PathBuf = before.join(rest).components().collect();
                binds.push(Bind::new(&source, &place.path, place.is_writable)?);
            }
        }
        binds.push(Bind::new(&seen(paths.folder)?, Path::new(FOLDER), true)?);
        if let Some(clock) = paths.clock {
            binds.push(Bind::new(&seen(clock)?, Path::new(CLOCK), true)?);
        }
        if let Some(terminal) = terminal.and_then(mounts::terminal_of) {
            let name = terminal.strip_prefix("/dev/pts").map_err(io::Error::other)?;
            binds.push(Bind::new(&terminals.join(name), Path::new(TERMINAL), false)?);
        }
        Ok(binds)
    }

    /// `None` is for a parent, whose children could not raise a limit again.
    pub(crate) fn backstops(limits: Option<&Limits>) -> Vec<Backstop> {
        backstops(limits, None)
    }
}

pub(super) fn in_host(path: impl AsRef<Path>) -> PathBuf {
    Path::new(OsStr::from_bytes(protocol::HOST.to_bytes())).join(path).components().collect()
}
