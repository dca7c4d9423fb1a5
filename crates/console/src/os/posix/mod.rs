//! The back end for macOS and other systems: a pseudo-terminal, a process group and resource limits.
//!
//! It can't confine a program, see what one waits for, or give it a clock.

#![allow(unsafe_code)]

mod listing;
mod start;
mod tree;

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::process::Signal;
use rustix::termios::{self, LocalModes, OptionalActions};

use super::backend::{Backend, Confiner, Tree};
use super::launch::{Launch, LaunchError};
use super::policy::{HostPaths, Level, Policy, RunPaths};
use crate::limits::Limits;

pub(super) struct Posix;

impl Backend for Posix {
    fn confiner(&self, level: Level, _: &Policy, _: &HostPaths) -> io::Result<Box<dyn Confiner>> {
        if level < Level::Limits {
            return Err(io::Error::other(
                "without Linux, programs can also use the network and signal your processes",
            ));
        }
        listing::all().map_err(|error| io::Error::other(format!("can't run `ps`: {error}")))?;
        Ok(Box::new(Self))
    }

    fn remedy(&self, level: Level) -> &'static str {
        match level < Level::Limits {
            true => "Run strangers' code in a Linux container, such as one of Docker or Podman.",
            false => "It needs /bin/sh, `ps` and a pseudo-terminal.",
        }
    }

    fn is_system_path(&self, _: &Path) -> bool {
        true
    }

    fn open_terminal(&self) -> io::Result<(OwnedFd, OwnedFd)> {
        // `posix_openpt` can't set CLOEXEC on macOS, and another thread may be forking.
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let master = rustix::fs::open("/dev/ptmx", flags, Mode::empty())?;
        rustix::pty::grantpt(&master)?;
        rustix::pty::unlockpt(&master)?;
        let name = rustix::pty::ptsname(&master, Vec::new())?;
        let slave = rustix::fs::open(name, flags, Mode::empty())?;
        // Or else macOS shows each end of input as `^D`.
        let mut modes = termios::tcgetattr(&slave)?;
        modes.local_modes.remove(LocalModes::ECHOCTL);
        termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;
        Ok((master, slave))
    }

    fn longest_line(&self) -> usize {
        1023
    }

    fn has_unread_input(&self, program_side: BorrowedFd) -> bool {
        // This makes Linux deliver what was typed. macOS can't poll every kind of terminal.
        let mut files = [PollFd::new(&program_side, PollFlags::IN)];
        let _ = rustix::event::poll(&mut files, Some(&Timespec::default()));
        rustix::io::ioctl_fionread(program_side).is_ok_and(|count| count > 0)
    }

    fn interrupt(&self, our_side: BorrowedFd) -> io::Result<()> {
        // This fails only if the program has just ended, which the next look will show.
        let _ = termios::tcgetpgrp(our_side)
            .and_then(|group| rustix::process::kill_process_group(group, Signal::INT));
        Ok(())
    }
}

impl Confiner for Posix {
    fn launch(
        &self,
        launch: &Launch,
        _: &RunPaths,
        _: Option<u32>,
        limits: &Limits,
    ) -> Result<Tree, LaunchError> {
        Ok(Box::new(tree::ProcessGroup::launch(launch, limits)?))
    }

    /// Apple's AddressSanitizer has no leak check, and stops if it is asked for one.
    fn allows_leak_checks(&self) -> bool {
        !cfg!(target_os = "macos")
    }
}
