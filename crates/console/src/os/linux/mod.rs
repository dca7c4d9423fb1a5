//! The back end for Linux. `build.rs` compiles `preload/` by itself.

#![allow(unsafe_code)]

mod confine;
mod fault;
mod orphans;
mod proc_files;
mod process;
#[allow(dead_code, reason = "the preloaded library uses the rest")]
mod protocol;
mod terminal;
mod wake_signal;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use process::{Parent, Role};

use super::Lease;
use super::backend::{Backend, Confiner, Tree, WarmParent};
use super::launch::{Launch, LaunchError};
use super::policy::{HostPaths, Level, Policy, RunPaths};
use crate::limits::Limits;

pub(super) struct Linux;

impl Backend for Linux {
    fn confiner(
        &self,
        level: Level,
        policy: &Policy,
        paths: &HostPaths,
    ) -> io::Result<Box<dyn Confiner>> {
        let confiner = confine::Confiner::new(level, policy, paths)?;
        let first_parent = if level == Level::Full { OnceLock::new() } else { None.into() };
        Ok(Box::new(Launcher { confiner, first_parent, can_fork: OnceLock::new() }))
    }

    fn remedy(&self, level: Level) -> &'static str {
        match level {
            Level::Full => {
                "It needs Linux 5.12 and user namespaces: on Ubuntu, `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt \
                 seccomp=unconfined --security-opt systempaths=unconfined`."
            }
            Level::Files => "It needs Linux 5.13 with `landlock` in the boot option `lsm`.",
            Level::User => "Run gradeline as root, best in a container.",
            Level::Limits => "It needs Linux 5.5 with seccomp.",
            Level::Off => "It needs /bin/sh, /proc and a pseudo-terminal.",
        }
    }

    fn is_system_path(&self, path: &Path) -> bool {
        confine::is_system_path(path)
    }

    fn open_terminal(&self) -> io::Result<(OwnedFd, OwnedFd)> {
        terminal::open()
    }

    fn longest_line(&self) -> usize {
        4095
    }

    fn has_unread_input(&self, program_side: BorrowedFd) -> bool {
        terminal::finish_delivering_input(program_side)
    }

    fn interrupt(&self, our_side: BorrowedFd) -> io::Result<()> {
        terminal::interrupt(our_side)
    }

    fn preload(&self) -> Option<&'static [u8]> {
        Some(include_bytes!(concat!(env!("OUT_DIR"), "/preload.so")))
    }
}

struct Launcher {
    confiner: confine::Confiner,
    /// `None` if there can be none, as where the shell does not load our library.
    first_parent: OnceLock<Option<Arc<Parent>>>,
    /// Whether the first fork worked. A container may refuse a call that only forks need.
    can_fork: OnceLock<bool>,
}

impl Launcher {
    fn first_parent(&self, launch: &Launch) -> Option<&Arc<Parent>> {
        let start = || {
            let parent = Parent::first(&self.confiner, launch.held_open);
            parent.inspect_err(|why| tracing::debug!(%why, "all starts are cold")).ok()
        };
        let is_cold = launch.is_cold || self.can_fork.get() == Some(&false);
        if is_cold { None } else { self.first_parent.get_or_init(start).as_ref() }
    }
}

impl Confiner for Launcher {
    fn launch(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        user: Option<u32>,
        limits: &Limits,
    ) -> Result<Tree, LaunchError> {
        if let Some(parent) = self.first_parent(launch) {
            let forked = parent.fork(launch, paths, Role::Program(limits));
            self.can_fork.get_or_init(|| !matches!(forked, Err(LaunchError::Setup(..))));
            match forked {
                Err(error @ LaunchError::Setup(..)) => tracing::debug!(%error, "a fork failed"),
                forked => return Ok(Box::new(forked?)),
            }
        }
        let confinement = self.confiner.confine(paths, user, &launch.stdio, limits);
        let confinement = confinement.map_err(LaunchError::during("build the sandbox"))?;
        Ok(Box::new(process::SupervisedTree::launch(launch, &confinement)?))
    }

    fn has_parents(&self) -> bool {
        self.can_fork.get() == Some(&true)
    }

    fn start_parent(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        file: &str,
    ) -> io::Result<Box<dyn WarmParent>> {
        let first = self.first_parent(launch).ok_or(io::ErrorKind::Unsupported)?;
        Ok(Box::new(first.start_interpreter(launch, paths, file)?))
    }

    fn allows_leak_checks(&self) -> bool {
        self.confiner.can_judge_calls()
    }

    fn user_gaps(&self) -> &[String] {
        &self.confiner.user_gaps
    }

    fn lease_user(&self) -> io::Result<Option<Box<dyn Lease>>> {
        let switches = self.confiner.switches_user;
        Ok(if switches { Some(Box::new(confine::UnusedUid::take()?)) } else { None })
    }
}
