//! The back end for Linux. `build.rs` compiles `preload/` by itself.

#![allow(unsafe_code)]

mod confine;
mod fault;
mod orphans;
mod proc_files;
mod process;
mod terminal;
mod wake_signal;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use super::Lease;
use super::backend::{Backend, Confiner, Tree};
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
        Ok(Box::new(confine::Confiner::new(level, policy, paths)?))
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

impl Confiner for confine::Confiner {
    fn launch(
        &self,
        launch: &Launch,
        paths: &RunPaths,
        user: Option<u32>,
        limits: &Limits,
    ) -> Result<Tree, LaunchError> {
        let confinement = self.confine(paths, user, &launch.stdio, limits);
        let confinement = confinement.map_err(LaunchError::during("build the sandbox"))?;
        Ok(Box::new(process::SupervisedTree::launch(launch, &confinement)?))
    }

    fn allows_leak_checks(&self) -> bool {
        self.can_judge_calls()
    }

    fn user_gaps(&self) -> &[String] {
        &self.user_gaps
    }

    fn lease_user(&self) -> io::Result<Option<Box<dyn Lease>>> {
        Ok(if self.switches_user { Some(Box::new(confine::UnusedUid::take()?)) } else { None })
    }
}
