//! What is particular to Linux's pseudo-terminals.

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::fs::{Mode, OFlags};
use rustix::pty::OpenptFlags;

/// Gives our side, and the program's.
pub(super) fn open() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let master = rustix::pty::openpt(flags)?;
    rustix::pty::unlockpt(&master)?;
    let slave = rustix::pty::ioctl_tiocgptpeer(&master, flags).or_else(|_| {
        let name = rustix::pty::ptsname(&master, Vec::new())?;
        rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC, Mode::empty())
    })?;
    Ok((master, slave))
}

/// Unlike `kill`, this needs no right over the processes.
pub(super) fn interrupt(our_side: BorrowedFd) -> io::Result<()> {
    // SAFETY: this request takes a number, not a pointer.
    let sent = unsafe { libc::ioctl(our_side.as_raw_fd(), libc::TIOCSIG, libc::SIGINT) };
    if sent < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Waits until typed bytes have reached the program's side, and gives whether any are unread.
///
/// A kernel worker delivers them some time after we write. It first makes them readable, and only
/// then wakes the reader. `poll` waits for that worker only while nothing is readable, so between
/// those two steps it returns at once, with the reader still asleep. Counting the unread bytes
/// takes a lock that the worker holds over both steps.
pub(super) fn finish_delivering_input(program_side: BorrowedFd) -> bool {
    let mut files = [PollFd::new(&program_side, PollFlags::IN)];
    let is_readable =
        rustix::event::poll(&mut files, Some(&Timespec::default())).is_ok_and(|ready| ready > 0);
    if is_readable {
        let _ = rustix::io::ioctl_fionread(program_side);
    }
    is_readable
}
