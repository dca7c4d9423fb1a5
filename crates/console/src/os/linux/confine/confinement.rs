//! The steps that confine one start of a program. They run between fork and exec, so they neither
//! allocate nor lock.

use std::ffi::c_int;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};

use rustix::process::{Resource, Rlimit};

use super::mounts;
use super::seccomp::Filter;
use crate::limits::Limits;
use crate::os::linux::fault::{Fault, check};

pub struct Confinement {
    pub(super) root: Option<mounts::Root>,
    pub(super) ruleset: Option<OwnedFd>,
    user: Option<u32>,
    filter: Option<Filter>,
    /// The meter stops a program first. These hold when the grader is slow to look.
    backstops: Vec<(Resource, u64)>,
}

impl Confinement {
    pub(super) fn new(filter: Option<Filter>, user: Option<u32>, limits: &Limits) -> Self {
        let mut backstops = limits.backstops().to_vec();
        backstops.extend([(Resource::Nofile, 4096), (Resource::Stack, 8 << 20)]);
        // Elsewhere this would count the user's other processes too.
        if user.is_some() {
            backstops.push((Resource::Nproc, limits.threads().saturating_mul(2)));
        }
        Self { root: None, ruleset: None, user, filter, backstops }
    }

    pub fn user(&self) -> Option<u32> {
        self.user
    }

    /// The flags with which the supervisor is forked.
    pub fn namespaces(&self) -> c_int {
        self.root.as_ref().map_or(0, mounts::Root::namespaces)
    }

    pub(crate) fn ruleset(&self) -> Option<RawFd> {
        self.ruleset.as_ref().map(AsRawFd::as_raw_fd)
    }

    /// In the supervisor: sets up the namespaces.
    pub fn enter(&self, last_pid: Option<&str>) -> Result<(), Fault> {
        self.root.as_ref().map_or(Ok(()), |root| root.enter(last_pid))
    }

    /// In the program, just before exec. Gives the descriptor on which its calls come to be
    /// judged.
    pub(crate) fn restrict(&self, ruleset: RawFd) -> Result<Option<RawFd>, Fault> {
        for &(resource, most) in &self.backstops {
            let most = Some(rustix::process::getrlimit(resource).maximum.unwrap_or(most).min(most));
            // A program may ask for a larger stack, which counts as memory anyway.
            let maximum = match resource {
                Resource::Stack => rustix::process::getrlimit(resource).maximum,
                _ => most,
            };
            rustix::process::setrlimit(resource, Rlimit { current: most, maximum })
                .map_err(|error| Fault { step: "set a limit", errno: error.raw_os_error() })?;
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
            const CAPABILITY_VERSION_3: u32 = 0x2008_0522;
            let (header, none) = ([CAPABILITY_VERSION_3, 0], [0_u32; 6]);
            let dropped = libc::syscall(libc::SYS_capset, header.as_ptr(), none.as_ptr());
            check(dropped, "drop capabilities")?;
            let sealed = libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1_usize, 0_usize, 0_usize, 0_usize);
            check(sealed, "give up new privileges")?;
            if self.ruleset.is_some() {
                let applied = libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0_usize);
                check(applied, "apply Landlock")?;
            }
        }
        filter.install()
    }
}
