//! The sandbox's levels, built from namespaces, Landlock, unused uids and seccomp.

mod confinement;
mod forks;
mod landlock;
mod mounts;
mod reach;
mod seccomp;
mod skeleton;
mod user;

use std::fs;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::{fchown, lchown};
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use confinement::Confinement;
pub(crate) use forks::Forks;
use reach::Reach;
pub(crate) use reach::is_system_path;
pub(crate) use user::UnusedUid;

use crate::limits::Limits;
use crate::os::policy::{HostPaths, Level, Policy, RunPaths};

/// One level under one policy, worked out once for all programs.
pub(crate) struct Confiner {
    level: Level,
    network: bool,
    support: PathBuf,
    scratch: PathBuf,
    /// Where each program's root folder is put together.
    mount_point: PathBuf,
    skeleton: Arc<skeleton::Skeleton>,
    reach: Arc<Reach>,
    filter: Option<seccomp::Filter>,
    pub(super) switches_user: bool,
    pub(super) user_gaps: Vec<String>,
}

impl Confiner {
    pub(crate) fn new(level: Level, policy: &Policy, paths: &HostPaths) -> io::Result<Self> {
        let abi = landlock::abi();
        let may_switch = rustix::process::geteuid().is_root() && !policy.keep_user;
        match level {
            Level::Files if abi == 0 => return Err(io::Error::other("the kernel has no Landlock")),
            Level::User if !may_switch => return Err(io::Error::other("it needs root")),
            _ => {}
        }
        let reach = Reach::new(policy, paths);
        let unreachable = |programs| user::unreachable(programs, policy, paths.support);
        let switches_user = match level {
            Level::User => true,
            Level::Files => may_switch && unreachable(paths.installations).is_empty(),
            _ => false,
        };
        let user_gaps = match level {
            Level::User => [unreachable(paths.programs), user::exposed(&policy.private)].concat(),
            _ => Vec::new(),
        };
        let needs = seccomp::Needs { level, network: policy.network, switches_user, landlock: abi };
        Ok(Self {
            level,
            network: policy.network,
            support: paths.support.to_owned(),
            scratch: paths.scratch.to_owned(),
            mount_point: paths.spare.to_owned(),
            skeleton: Arc::new(mounts::root_skeleton(&reach)?),
            reach: Arc::new(reach),
            filter: (level != Level::Off).then(|| seccomp::Filter::new(&needs)).transpose()?,
            switches_user,
            user_gaps,
        })
    }

    /// Whether a call that we allow only for some targets can be allowed at all.
    pub(super) fn can_judge_calls(&self) -> bool {
        self.filter.as_ref().is_none_or(seccomp::Filter::can_judge_calls)
    }

    /// `stdio` are the program's ends of its terminal or pipes.
    pub(crate) fn confine(
        &self,
        paths: &RunPaths,
        user: Option<u32>,
        stdio: &[BorrowedFd],
        limits: &Limits,
    ) -> io::Result<Confinement> {
        if user.is_some() {
            paths.all().try_for_each(|path| lchown(path, user, user))?;
            for file in stdio {
                // Only opening /dev/stdin needs this, and an old gVisor refuses it for a pipe.
                let _ = fchown(file, user, user);
            }
        }
        let mut confinement = Confinement::new(self.filter.clone(), user, Some(limits));
        match self.level {
            Level::Full => {
                let terminal = mounts::terminal_of(stdio[0]);
                confinement.root = Some(mounts::Root::new(self, paths, terminal.as_deref())?);
            }
            Level::Files => confinement.ruleset = Some(landlock::ruleset(self, paths, stdio[0])?),
            Level::User | Level::Limits | Level::Off => {}
        }
        Ok(confinement)
    }

    /// The level `full` for a process that only forks supervisors, and hears of them on `socket`.
    pub(crate) fn confine_first_parent(&self, socket: OwnedFd) -> io::Result<Confinement> {
        let empty = self.mount_point.with_extension("empty");
        let mount_points = forks::MOUNT_POINTS.map(|name| self.scratch.join(name));
        mount_points.iter().chain([&empty]).try_for_each(fs::create_dir_all)?;
        let paths = RunPaths { folder: &empty, temporary: &empty, clock: None };
        let mut confinement = Confinement::new(None, None, None);
        confinement.root = Some(mounts::Root::new(self, &paths, None)?.for_parents(self)?);
        confinement.parents_socket = Some(socket);
        Ok(confinement)
    }
}
