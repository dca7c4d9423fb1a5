//! What the grader, a parent and a supervisor say to each other. The preloaded library compiles
//! this file too.
//!
//! A process is told to become a parent by a message that waits on `PARENT_SOCKET`: `GREETING`,
//! then its folder and the file to pause at, each ended by a NUL. It answers with each path that it
//! looks for among the program's own files, and with `PAUSED`. After that, each message to it brings
//! a socket, for which it forks a supervisor. The supervisor reads one request from that socket:
//!
//! | Part | Form |
//! |---|---|
//! | Flags | A number |
//! | The process id before the program's, or nothing | A text |
//! | Mounts | A count; then for each, a source, a target, and a number that is 1 if it is writable |
//! | The working folder | A text |
//! | Limits | A count; then for each, three numbers: the resource, its soft and its hard limit |
//! | The seccomp filter | Its flags, its length in instructions, and those |
//! | The program, or nothing to go on from the pause | A text |
//! | Words, then variables | For each of the two, a count and the texts |
//!
//! A number takes 8 bytes, and a text ends in a NUL. With the request come the three standard
//! streams; then a new parent's socket with `IS_PARENT`, or both ends of the queue of spare networks
//! with `OWN_NETWORK`.

use core::ffi::CStr;

pub const PARENT_SOCKET: i32 = 200;
pub const GREETING: &[u8] = b"gradeline: be a parent\0";
pub const PAUSED: &[u8] = b"\0";
pub const MAX_REQUEST: usize = 128 << 10;

/// Where parents see what each start's own mounts come from. A supervisor drops it.
pub const HOST: &CStr = c"/run/host";
/// In a /proc that may be written to.
pub const LAST_PID: &CStr = c"/run/host/proc/sys/kernel/ns_last_pid";

pub const ON_TERMINAL: u64 = 1;
pub const OWN_NETWORK: u64 = 2;
/// The program will be a parent, so it keeps the right to make namespaces.
pub const IS_PARENT: u64 = 4;

/// A supervisor's report is four numbers, of which this is the first, and then a text.
pub const STARTED: i64 = 0;
/// Then the error's number; the text is the step.
pub const FAILED: i64 = 1;
/// Then the wait status, microseconds of CPU time, and the peak of memory in bytes.
pub const EXITED: i64 = 2;
pub const REPORT_BYTES: usize = 256;
/// The step that fails when all was ready, but the program can't be run.
pub const EXECUTE: &str = "run the program";

/// A report, and its length.
pub fn report(numbers: [i64; 4], text: &str) -> ([u8; REPORT_BYTES], usize) {
    let mut message = [0; REPORT_BYTES];
    let bytes = numbers.into_iter().flat_map(i64::to_ne_bytes).chain(text.bytes());
    let length = message.iter_mut().zip(bytes).map(|(to, byte)| *to = byte).count();
    (message, length)
}

/// The numbers of `EXITED`, from the `struct rusage` of the supervisor and that of its children.
pub fn exited(wait_status: i32, own: &[i64; 18], children: &[i64; 18]) -> [i64; 4] {
    let &[user, user_micros, system, system_micros, peak, ..] = children;
    let cpu = (user + system) * 1_000_000 + user_micros + system_micros;
    // A child's peak starts at the supervisor's, so only a clearly higher one is the program's own.
    [EXITED, wait_status.into(), cpu, if peak > own[4] + 4096 { peak * 1024 } else { 0 }]
}
