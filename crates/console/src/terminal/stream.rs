//! Moves bytes to and from a program without ever blocking.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use rustix::io::Errno;

use super::Screen;

/// The most reads in one go, so that a flood can't keep the limits from being checked.
const MAX_READS: usize = 16;
/// The most bytes typed in one go. The terminal has room for their echo, even at two bytes each.
const MAX_TYPED: usize = 2048;

/// What a program prints.
pub(crate) struct Stream {
    /// `None` once the other side has closed.
    file: Option<OwnedFd>,
    pub screen: Screen,
    /// The bytes as they came, if they are to be kept.
    pub(crate) verbatim: Option<Vec<u8>>,
    pub(crate) last_byte: Option<u8>,
}

/// What is typed or piped into a program.
pub(crate) struct Feed {
    file: Option<OwnedFd>,
    pending: Vec<u8>,
    is_pipe: bool,
    is_mid_line: bool,
}

impl Stream {
    pub fn new(file: OwnedFd) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&file, true)?;
        Ok(Self { file: Some(file), screen: Screen::default(), verbatim: None, last_byte: None })
    }

    pub fn file(&self) -> Option<BorrowedFd<'_>> {
        self.file.as_ref().map(AsFd::as_fd)
    }

    /// Puts what has arrived on the screen, and gives its length.
    pub fn drain(&mut self) -> u64 {
        let (mut buffer, mut total) = ([0; 8192], 0);
        for _ in 0..MAX_READS {
            let Some(file) = &self.file else { break };
            match rustix::io::read(file, &mut buffer) {
                Err(Errno::AGAIN) => break,
                Err(Errno::INTR) => {}
                Ok(0) | Err(_) => self.file = None,
                Ok(count) => {
                    self.screen.write(&buffer[..count]);
                    self.last_byte = Some(buffer[count - 1]);
                    self.verbatim.iter_mut().for_each(|it| it.extend(&buffer[..count]));
                    // The terminal adds a carriage return to each line; the program printed none.
                    let added = buffer[..count].windows(2).filter(|it| it == b"\r\n").count();
                    total += (count - added) as u64;
                }
            }
        }
        total
    }
}

impl Feed {
    pub fn keyboard(file: OwnedFd) -> Self {
        Self { file: Some(file), pending: Vec::new(), is_pipe: false, is_mid_line: false }
    }

    pub fn pipe(file: OwnedFd, content: Vec<u8>) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&file, true)?;
        Ok(Self { file: Some(file), pending: content, is_pipe: true, is_mid_line: false })
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
    }

    pub(crate) fn has_pending(&self) -> bool {
        self.file.is_some() && !self.pending.is_empty()
    }

    /// Whether only a part of what was typed has been handed to the terminal.
    pub(crate) fn is_mid_line(&self) -> bool {
        self.is_mid_line
    }

    /// The file, while only room in it is needed for the next write.
    pub(crate) fn blocked_file(&self) -> Option<BorrowedFd<'_>> {
        self.file
            .as_ref()
            .filter(|_| !self.pending.is_empty() && !self.is_mid_line)
            .map(AsFd::as_fd)
    }

    /// Writes what fits, and gives whether anything changed for the program.
    pub fn flush(&mut self) -> bool {
        let Some(file) = &self.file else { return false };
        let before = self.pending.len();
        if before > 0 {
            let length = if self.is_pipe { before } else { before.min(MAX_TYPED) };
            match rustix::io::write(file, &self.pending[..length]) {
                Ok(count) => drop(self.pending.drain(..count)),
                Err(Errno::AGAIN | Errno::INTR) => {}
                Err(_) => self.pending.clear(),
            }
        }
        self.is_mid_line = !self.is_pipe && !self.pending.is_empty();
        if self.is_pipe && self.pending.is_empty() {
            self.file = None;
        }
        self.file.is_none() || self.pending.len() < before
    }
}
