//! The pseudo-terminal, and its bytes as text.

mod grid;
mod screen;
mod stream;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;

use rustix::termios::{self, InputModes, LocalModes, OptionalActions, Winsize};
pub use screen::{Echo, Screen};
pub(crate) use stream::{Feed, Stream};

use crate::os::BACKEND;

const COLUMNS: u16 = 80;
const ROWS: u16 = 24;
const END_OF_INPUT: u8 = 4;
const INTERRUPT: u8 = 3;
/// Room in each piece of a long line for the bytes that end it.
const LINE_MARGIN: usize = 95;

pub(crate) struct Terminal {
    master: OwnedFd,
    /// Our own copy of the program's side.
    slave: OwnedFd,
    device: u64,
}

impl Terminal {
    pub fn open() -> io::Result<Self> {
        let (master, slave) = BACKEND.open_terminal()?;
        let mut modes = termios::tcgetattr(&slave)?;
        modes.input_modes.insert(InputModes::IUTF8);
        termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;
        let size = Winsize { ws_row: ROWS, ws_col: COLUMNS, ws_xpixel: 0, ws_ypixel: 0 };
        termios::tcsetwinsize(&slave, size)?;
        let device = File::from(slave.try_clone()?).metadata()?.rdev();
        Ok(Self { master, slave, device })
    }

    pub(crate) fn stop_echo(&self) -> io::Result<()> {
        let mut modes = termios::tcgetattr(&self.slave)?;
        modes.local_modes.remove(LocalModes::ECHO);
        Ok(termios::tcsetattr(&self.slave, OptionalActions::Now, &modes)?)
    }

    pub(crate) fn our_side(&self) -> io::Result<OwnedFd> {
        self.master.try_clone()
    }

    pub(crate) fn program_side(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    pub fn device(&self) -> u64 {
        self.device
    }

    /// Also makes the kernel deliver what was typed, which it otherwise does some time later.
    pub(crate) fn has_unread_input(&self) -> bool {
        BACKEND.has_unread_input(self.slave.as_fd())
    }

    pub fn echoes(&self) -> bool {
        self.has(LocalModes::ECHO)
    }

    /// The bytes that typing `line` and Enter sends.
    pub(crate) fn line_bytes(&self, line: &str) -> Vec<u8> {
        if !self.has(LocalModes::ICANON) {
            return [line.as_bytes(), b"\r"].concat();
        }
        // The kernel silently cuts a long line, unless it is handed over in pieces.
        let pieces: Vec<_> = line.as_bytes().chunks(BACKEND.longest_line() - LINE_MARGIN).collect();
        [pieces.join(&END_OF_INPUT), vec![b'\n']].concat()
    }

    pub(crate) fn end_of_input_bytes(&self) -> Vec<u8> {
        vec![END_OF_INPUT]
    }

    /// Presses Ctrl-C. Gives the bytes still to send, for a program that reads that key itself.
    pub fn interrupt(&self) -> io::Result<Vec<u8>> {
        if !self.has(LocalModes::ISIG) {
            return Ok(vec![INTERRUPT]);
        }
        // The key itself would be echoed, and would throw away output that we have yet to read.
        BACKEND.interrupt(self.master.as_fd()).map(|()| Vec::new())
    }

    fn has(&self, mode: LocalModes) -> bool {
        termios::tcgetattr(&self.master).is_ok_and(|modes| modes.local_modes.contains(mode))
    }
}
