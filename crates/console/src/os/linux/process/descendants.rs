//! Finds and kills a supervisor's descendants, without allocating.

use std::ffi::{CStr, c_int};
use std::io::Write;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use rustix::fs::{Mode, OFlags, RawDir};

/// Returns when the caller, a subreaper, has no descendant left.
pub(super) fn kill_all(living_program: Option<c_int>, is_init: bool) {
    // SAFETY: plain system calls. In a pid namespace, -1 means that namespace only.
    unsafe {
        if is_init {
            libc::kill(-1, libc::SIGKILL);
            while libc::waitpid(-1, null_mut(), libc::__WALL) > 0 {}
            return;
        }
        if let Some(program) = living_program {
            libc::kill(-program, libc::SIGKILL);
        }
        // Each death hands us the victim's children.
        loop {
            match libc::waitpid(-1, null_mut(), libc::WNOHANG | libc::__WALL) {
                ..0 => return,
                1.. => continue,
                0 => {}
            }
            let mut has_killed = false;
            each_child(|child| {
                // Its group is in a session that the program made, and so holds nobody else.
                if let group @ 2.. = libc::getpgid(child) {
                    libc::kill(-group, libc::SIGKILL);
                }
                has_killed |= libc::kill(child, libc::SIGKILL) == 0;
            });
            if has_killed {
                libc::waitpid(-1, null_mut(), libc::__WALL);
            } else {
                libc::usleep(1000);
            }
        }
    }
}

/// Whether the process or thread `pid` descends from the caller; `None` if there is none such.
pub(super) fn is_descendant(pid: c_int) -> Option<bool> {
    let us = rustix::process::getpid().as_raw_nonzero().get();
    let ancestors = std::iter::successors(Some(parent_of(pid)?), |&pid| parent_of(pid));
    Some(ancestors.take(10_000).any(|ancestor| ancestor == us))
}

pub(super) fn is_thread_of(thread: c_int, process: c_int) -> bool {
    let mut path = [0; 48];
    write!(&mut path[..], "/proc/{process}/task/{thread}").is_ok()
        && CStr::from_bytes_until_nul(&path).is_ok_and(|path| rustix::fs::stat(path).is_ok())
}

fn each_child(mut visit: impl FnMut(c_int)) {
    let mut buffer = [0; 4096];
    if let Some(list) = read(c"/proc/thread-self/children", &mut buffer) {
        // A number that the buffer cut short has no space after it.
        let whole =
            list.split_inclusive(|&byte| byte == b' ').filter_map(|it| it.strip_suffix(b" "));
        return whole.filter_map(number).for_each(visit);
    }
    let us = rustix::process::getpid().as_raw_nonzero().get();
    let Ok(folder) = rustix::fs::open(c"/proc", OFlags::DIRECTORY, Mode::empty()) else { return };
    let mut buffer = [MaybeUninit::uninit(); 1024];
    let mut entries = RawDir::new(folder, &mut buffer);
    while let Some(Ok(entry)) = entries.next() {
        let pid = number(entry.file_name().to_bytes());
        pid.filter(|&pid| parent_of(pid) == Some(us)).map(&mut visit);
    }
}

pub(super) fn parent_of(pid: c_int) -> Option<c_int> {
    let (mut path, mut buffer) = ([0; 32], [0; 256]);
    write!(&mut path[..], "/proc/{pid}/stat").ok()?;
    let stat = read(CStr::from_bytes_until_nul(&path).ok()?, &mut buffer)?;
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    number(after_name.split(|&byte| byte == b' ').nth(2)?)
}

fn read<'a>(path: &CStr, buffer: &'a mut [u8]) -> Option<&'a [u8]> {
    let file = rustix::fs::open(path, OFlags::CLOEXEC, Mode::empty()).ok()?;
    let length = rustix::io::read(file, &mut *buffer).ok()?;
    Some(&buffer[..length])
}

fn number(digits: &[u8]) -> Option<c_int> {
    str::from_utf8(digits).ok()?.parse().ok()
}
