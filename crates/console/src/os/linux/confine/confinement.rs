//! The steps that confine one start of a program. They run between fork and exec, so they neither
//! allocate nor lock.

use std::ffi::c_int;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use rustix::process::{Resource, Rlimit};

use super::mounts;
use super::seccomp::Filter;
use crate::limits::Limits;
use crate::os::linux::fault::{Fault, check};
use crate::os::linux::protocol::PARENT_SOCKET;

const CAPABILITY_VERSION_3: u32 = 0x2008_0522;

pub struct Confinement {
    pub(super) root: Option<mounts::Root>,
    pub(super) ruleset: Option<OwnedFd>,
    /// Only the first parent has one.
    pub(super) parents_socket: Option<OwnedFd>,
    user: Option<u32>,
    filter: Option<Filter>,
    backstops: Vec<Backstop>,
}

/// The meter stops a program first. These hold when the grader is slow to look.
pub(crate) type Backstop = (Resource, Rlimit);

pub(super) fn backstops(limits: Option<&Limits>, user: Option<u32>) -> Vec<Backstop> {
    let mut all: Vec<_> = limits.into_iter().flat_map(Limits::backstops).collect();
    all.extend([(Resource::Nofile, 4096), (Resource::Stack, 8 << 20)]);
    // Elsewhere this would count the user's other processes too.
    all.extend(
        limits
            .filter(|_| user.is_some())
            .map(|it| (Resource::Nproc, it.threads().saturating_mul(2))),
    );
    let within_ours = |(resource, most): (Resource, u64)| {
        let ours = rustix::process::getrlimit(resource).maximum;
        let current = Some(ours.unwrap_or(most).min(most));
        // A program may ask for a larger stack, which counts as memory anyway.
        (
            resource,
            Rlimit { current, maximum: if resource == Resource::Stack { ours } else { current } },
        )
    };
    all.into_iter().map(within_ours).collect()
}

impl Confinement {
    pub(super) fn new(filter: Option<Filter>, user: Option<u32>, limits: Option<&Limits>) -> Self {
        let backstops = backstops(limits, user);
        Self { root: None, ruleset: None, parents_socket: None, user, filter, backstops }
    }

    pub fn user(&self) -> Option<u32> {
        self.user
    }

    /// The flags with which the supervisor is forked.
    pub fn namespaces(&self) -> c_int {
        self.root.as_ref().map_or(0, mounts::Root::namespaces)
    }

    /// The descriptor that `restrict` needs.
    pub(crate) fn passed(&self) -> Option<RawFd> {
        self.ruleset.as_ref().or(self.parents_socket.as_ref()).map(AsRawFd::as_raw_fd)
    }

    /// In the supervisor: sets up the namespaces.
    pub fn enter(&self, last_pid: Option<&str>) -> Result<(), Fault> {
        self.root.as_ref().map_or(Ok(()), |root| root.enter(last_pid))
    }

    /// In the program, just before exec. Gives the descriptor on which its calls come to be
    /// judged.
    pub(crate) fn restrict(&self, passed: RawFd) -> Result<Option<RawFd>, Fault> {
        for &(resource, limit) in &self.backstops {
            rustix::process::setrlimit(resource, limit)
                .map_err(|error| Fault { step: "set a limit", errno: error.raw_os_error() })?;
        }
        if self.parents_socket.is_some() {
            return prepare_parent(passed).map(|()| None);
        }
        let Some(filter) = &self.filter else { return Ok(None) };
        // SAFETY: plain system calls on locals. The C library's own wrappers would try to reach
        // threads that were not forked.
        unsafe {
            if let Some(user) = self.user.map(libc::c_ulong::from) {
                check(libc::syscall(libc::SYS_setgroups, 0_usize, 0_usize), "drop groups")?;
                check(libc::syscall(libc::SYS_setresgid, user, user, user), "take an unused gid")?;
                check(libc::syscall(libc::SYS_setresuid, user, user, user), "take an unused uid")?;
            }
            let (header, none) = ([CAPABILITY_VERSION_3, 0], [0_u32; 6]);
            let dropped = libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr());
            check(dropped, "drop capabilities")?;
            let sealed = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize);
            check(sealed, "give up new privileges")?;
            if self.ruleset.is_some() {
                let applied = libc::syscall(libc::SYS_landlock_restrict_self, passed, 0_usize);
                check(applied, "apply Landlock")?;
            }
        }
        filter.install()
    }
}

/// Lets what a supervisor needs of our rights, which hold in our own namespaces only, outlast exec.
fn prepare_parent(socket: RawFd) -> Result<(), Fault> {
    /// To enter any folder of ours, raise the loopback, compare processes, and mount.
    const NEEDED: [usize; 4] = [1, 12, 19, 21];
    const STEP: &str = "keep the right to make namespaces";
    let all = NEEDED.iter().map(|number| 1_u32 << number).sum();
    let (header, sets) = ([CAPABILITY_VERSION_3, 0], [all, all, all, 0, 0, 0]);
    // SAFETY: plain system calls on locals.
    unsafe {
        check(libc::dup2(socket, PARENT_SOCKET), "pass descriptors to the program")?;
        check(libc::syscall(libc::SYS_capset, header.as_ptr(), sets.as_ptr()), STEP)?;
        for number in NEEDED {
            let raise = libc::PR_CAP_AMBIENT_RAISE as usize;
            check(libc::prctl(libc::PR_CAP_AMBIENT, raise, number, 0_usize, 0_usize), STEP)?;
        }
    }
    Ok(())
}
