//! What a supervisor tells the grader. Sending allocates nothing.

use std::io;
use std::os::fd::{OwnedFd, RawFd};
use std::time::Duration;

use rustix::net::RecvFlags;

use crate::os::launch::{Exit, Status};
use crate::os::linux::fault::Fault;
use crate::os::linux::protocol::{self, FAILED, REPORT_BYTES, STARTED};

const HEADER_BYTES: usize = 32;

pub(super) enum Report {
    Started,
    Failed(String, io::Error),
    Exited(Exit),
}

impl Report {
    pub(super) fn receive(socket: &OwnedFd) -> io::Result<Self> {
        let mut message = [0; REPORT_BYTES];
        let (length, _) = rustix::io::retry_on_intr(|| {
            rustix::net::recv(socket, &mut message[..], RecvFlags::empty())
        })?;
        if length < HEADER_BYTES {
            return Err(io::Error::other("the program's supervisor was killed"));
        }
        let (numbers, _) = message.as_chunks();
        let number = |index: usize| i64::from_ne_bytes(numbers[index]);
        let value = number(1) as i32;
        Ok(match number(0) {
            STARTED => Self::Started,
            FAILED => Self::Failed(
                String::from_utf8_lossy(&message[HEADER_BYTES..length]).into_owned(),
                io::Error::from_raw_os_error(value),
            ),
            _ => Self::Exited(Exit {
                status: Status::of_wait(value),
                cpu: Duration::from_micros(number(2).cast_unsigned()),
                peak_memory: number(3).cast_unsigned(),
            }),
        })
    }
}

pub(super) fn send_started(socket: RawFd) {
    send(socket, [STARTED, 0, 0, 0], "");
}

pub(super) fn send_fault(socket: RawFd, fault: Fault) {
    send(socket, [FAILED, fault.errno.into(), 0, 0], fault.step);
}

pub(super) fn send_exit(socket: RawFd, wait_status: i32) {
    let usage = |who| {
        let mut usage = [0_i64; 18];
        // SAFETY: on 64-bit Linux that is the layout of `rusage`.
        unsafe { libc::getrusage(who, usage.as_mut_ptr().cast()) };
        usage
    };
    let (own, children) = (usage(libc::RUSAGE_SELF), usage(libc::RUSAGE_CHILDREN));
    send(socket, protocol::exited(wait_status, &own, &children), "");
}

fn send(socket: RawFd, numbers: [i64; 4], text: &str) {
    let (message, length) = protocol::report(numbers, text);
    // SAFETY: the buffer holds `length` bytes. If the grader is gone, so is the need to tell it.
    unsafe { libc::send(socket, message.as_ptr().cast(), length, libc::MSG_NOSIGNAL) };
}
