//! What a supervisor tells the grader. Sending allocates nothing.

use std::io;
use std::os::fd::{OwnedFd, RawFd};
use std::time::Duration;

use rustix::net::RecvFlags;

use crate::os::launch::{Exit, Status};
use crate::os::linux::fault::Fault;

const STARTED: i64 = 0;
const FAILED: i64 = 1;
const EXITED: i64 = 2;
const HEADER_BYTES: usize = 32;
const MESSAGE_BYTES: usize = 256;

pub(super) enum Report {
    Started,
    Failed(String, io::Error),
    Exited(Exit),
}

impl Report {
    pub(super) fn receive(socket: &OwnedFd) -> io::Result<Self> {
        let mut message = [0; MESSAGE_BYTES];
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
        // SAFETY: all zeroes is a valid `rusage`, which the call then fills.
        unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(who, &mut usage);
            usage
        }
    };
    let (own, children) = (usage(libc::RUSAGE_SELF), usage(libc::RUSAGE_CHILDREN));
    let micros = |time: libc::timeval| time.tv_sec * 1_000_000 + time.tv_usec;
    let cpu = micros(children.ru_utime) + micros(children.ru_stime);
    // A child's peak starts at ours, so only a clearly higher one is the program's own.
    let is_own = children.ru_maxrss > own.ru_maxrss + 4096;
    let peak = if is_own { children.ru_maxrss * 1024 } else { 0 };
    send(socket, [EXITED, wait_status.into(), cpu, peak], "");
}

fn send(socket: RawFd, numbers: [i64; 4], text: &str) {
    let mut message = [0; MESSAGE_BYTES];
    let bytes = numbers.into_iter().flat_map(i64::to_ne_bytes).chain(text.bytes());
    let length = message.iter_mut().zip(bytes).map(|(to, byte)| *to = byte).count();
    // SAFETY: the buffer holds `length` bytes. If the grader is gone, so is the need to tell it.
    unsafe { libc::send(socket, message.as_ptr().cast(), length, libc::MSG_NOSIGNAL) };
}
