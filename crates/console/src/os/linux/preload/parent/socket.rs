//! Messages that may carry descriptors.

use core::ffi::c_int;
use core::ptr::null_mut;

use crate::protocol;
use crate::sys;

pub const DO_NOT_WAIT: c_int = 0x40;
const PEEK: c_int = 2;
const NO_SIGNAL: c_int = 0x4000;
const CLOSE_ON_EXEC: c_int = 0x4000_0000;
const MOST_FILES: usize = 6;

/// A `struct cmsghdr` that passes descriptors.
#[repr(C)]
struct Files {
    length: usize,
    level_and_kind: [c_int; 2],
    files: [c_int; MOST_FILES],
}

/// A `struct msghdr`. The C libraries differ in which of these words have an unused half.
type Header = [usize; 7];

unsafe extern "C" {
    pub safe fn socket(family: c_int, kind: c_int, protocol: c_int) -> c_int;
    fn socketpair(family: c_int, kind: c_int, protocol: c_int, ends: *mut [c_int; 2]) -> c_int;
}

pub fn pair() -> Option<[c_int; 2]> {
    const UNIX_MESSAGES: (c_int, c_int) = (1, 5 | sys::O_CLOEXEC);
    let mut ends = [-1; 2];
    (unsafe { socketpair(UNIX_MESSAGES.0, UNIX_MESSAGES.1, 0, &mut ends) } == 0).then_some(ends)
}

/// If the other side is gone, so is the need to tell it.
pub fn send(socket: c_int, bytes: &[u8], file: Option<c_int>) {
    let mut files = Files { length: 20, level_and_kind: [1, 1], files: [0; MOST_FILES] };
    files.files[0] = file.unwrap_or_default();
    let (extra, size) = file.map_or((null_mut(), 0), |_| (&raw mut files, 24));
    let part = [bytes.as_ptr().expose_provenance(), bytes.len()];
    let header: Header =
        [0, 0, part.as_ptr().expose_provenance(), 1, extra.expose_provenance(), size, 0];
    unsafe { real!(sendmsg: fn(c_int, *const Header, c_int) -> isize)(socket, &header, NO_SIGNAL) };
}

pub fn report(socket: c_int, numbers: [i64; 4], text: &str) {
    let (message, length) = protocol::report(numbers, text);
    send(socket, &message[..length], None);
}

/// Gives the message's length, which is 0 if there is none, and its descriptors, filled up with -1.
pub fn receive(socket: c_int, buffer: &mut [u8], flags: c_int) -> (usize, [c_int; MOST_FILES]) {
    let mut files = Files { length: 0, level_and_kind: [0; 2], files: [-1; MOST_FILES] };
    let part = [buffer.as_mut_ptr().expose_provenance(), buffer.len()];
    let extra = (&raw mut files).expose_provenance();
    let mut header: Header =
        [0, 0, part.as_ptr().expose_provenance(), 1, extra, size_of::<Files>(), 0];
    let flags = flags | CLOSE_ON_EXEC;
    let length = unsafe {
        real!(recvmsg: fn(c_int, *mut Header, c_int) -> isize)(socket, &mut header, flags)
    };
    let count = files.length.saturating_sub(16) / size_of::<c_int>();
    files.files.iter_mut().skip(count).for_each(|file| *file = -1);
    (length.max(0) as usize, files.files)
}

/// Copies a waiting message, and leaves it there.
pub fn peek(socket: c_int, buffer: &mut [u8]) -> usize {
    let (start, size) = (buffer.as_mut_ptr(), buffer.len());
    let receive = unsafe { real!(recv: fn(c_int, *mut u8, usize, c_int) -> isize) };
    unsafe { receive(socket, start, size, PEEK | DO_NOT_WAIT) }.max(0) as usize
}
