//! Waits on descriptors that have a time-out: poll, select and epoll.

use core::ffi::{c_int, c_short, c_void};
use core::ptr::null;

use crate::page::{MILLISECOND, kind};
use crate::polling::{note_check, sleep_kind};
use crate::sys::{SignalSet, Timespec, Timeval};
use crate::wait::{Wait, poll_for};

#[repr(C)]
struct PollFile {
    file: c_int,
    wanted: c_short,
    ready: c_short,
}

/// The first word of an `fd_set`, whose lowest bit is standard input.
type Files = *mut u64;

fn millis(timeout: c_int) -> i64 {
    i64::from(timeout) * MILLISECOND
}

unsafe fn poll_virtually(
    files: *mut PollFile,
    count: usize,
    length: Option<i64>,
    mask: *const SignalSet,
    real: impl FnOnce() -> c_int,
) -> c_int {
    unsafe {
        if length == Some(0) && count == 1 && files.as_ref().is_some_and(|only| only.file == 0) {
            let result = real();
            note_check(result != 0);
            return result;
        }
        let waited =
            length.and_then(|length| poll_for(length, kind::WAIT, files.cast(), count, mask));
        waited.map_or_else(real, |(result, _)| result)
    }
}

/// Gives the result and, after a virtual wait, the time left.
unsafe fn select_virtually(
    count: c_int,
    sets: [Files; 3],
    length: Option<i64>,
    mask: *const SignalSet,
    real: impl FnOnce() -> c_int,
) -> (c_int, Option<i64>) {
    unsafe {
        if length == Some(0) && count > 0 && sets[0].as_ref().is_some_and(|set| set & 1 != 0) {
            let result = real();
            note_check(result != 0);
            return (result, None);
        }
        // Up to 3.10, Python sleeps in a select on nothing.
        let kind = if count == 0 { sleep_kind() } else { kind::WAIT };
        let Some(wait) = length.and_then(|length| Wait::begin(length, kind)) else {
            return (real(), None);
        };
        let pselect = real!(pselect: fn(c_int, Files, Files, Files, *const Timespec, *const SignalSet) -> c_int);
        let result =
            wait.with_mask(mask, |mask| pselect(count, sets[0], sets[1], sets[2], null(), mask));
        if result == 0 {
            // An interrupted call leaves the sets as they were, but a time-out empties them.
            for set in sets.into_iter().filter(|set| !set.is_null()) {
                set.write_bytes(0, (count as usize).div_ceil(64));
            }
        }
        (result, Some(wait.end()))
    }
}

unsafe fn epoll_virtually(
    epoll: c_int,
    events: *mut c_void,
    most: c_int,
    length: i64,
    mask: *const SignalSet,
) -> Option<c_int> {
    // How often an event loop looks without waiting depends on its threads, so that takes no time.
    let wait = Wait::begin(Some(length).filter(|&it| it > 0)?, kind::WAIT)?;
    unsafe {
        let epoll_pwait =
            real!(epoll_pwait: fn(c_int, *mut c_void, c_int, c_int, *const SignalSet) -> c_int);
        let result = wait.with_mask(mask, |mask| epoll_pwait(epoll, events, most, -1, mask));
        wait.end();
        Some(result)
    }
}

replace! {
    fn read(file: c_int, buffer: *mut c_void, length: usize) -> isize as real {
        const EAGAIN: c_int = 11;
        let result = real();
        if file == 0 && result < 0 && crate::sys::errno() == EAGAIN {
            note_check(false);
            crate::sys::set_errno(EAGAIN);
        }
        result
    }

    /// Java's `ready` and `available` count the unread bytes, and so does many a `kbhit`.
    fn ioctl(file: c_int, request: usize, argument: *mut c_int) -> c_int as real {
        const FIONREAD: u32 = 0x541b;
        let result = real();
        if file == 0 && request as u32 == FIONREAD && result == 0 {
            note_check(*argument != 0);
        }
        result
    }

    fn poll(files: *mut PollFile, count: usize, timeout: c_int) -> c_int as real {
        poll_virtually(files, count, Some(millis(timeout)), null(), real)
    }

    fn __poll_chk(files: *mut PollFile, count: usize, timeout: c_int, size: usize) -> c_int as real {
        poll_virtually(files, count, Some(millis(timeout)), null(), real)
    }

    fn ppoll(files: *mut PollFile, count: usize, timeout: *const Timespec, mask: *const SignalSet) -> c_int as real {
        poll_virtually(files, count, Timespec::read(timeout), mask, real)
    }

    fn __ppoll_chk(files: *mut PollFile, count: usize, timeout: *const Timespec, mask: *const SignalSet, size: usize) -> c_int as real {
        poll_virtually(files, count, Timespec::read(timeout), mask, real)
    }

    fn select(count: c_int, read: Files, write: Files, except: Files, timeout: *mut Timeval) -> c_int as real {
        let length = timeout.as_ref().map(|timeout| timeout.nanos());
        let (result, left) = select_virtually(count, [read, write, except], length, null(), real);
        if let Some(left) = left {
            *timeout = Timeval::from_nanos(left);
        }
        result
    }

    fn pselect(count: c_int, read: Files, write: Files, except: Files, timeout: *const Timespec, mask: *const SignalSet) -> c_int as real {
        select_virtually(count, [read, write, except], Timespec::read(timeout), mask, real).0
    }

    fn epoll_wait(epoll: c_int, events: *mut c_void, most: c_int, timeout: c_int) -> c_int as real {
        epoll_virtually(epoll, events, most, millis(timeout), null()).unwrap_or_else(real)
    }

    fn epoll_pwait(epoll: c_int, events: *mut c_void, most: c_int, timeout: c_int, mask: *const SignalSet) -> c_int as real {
        epoll_virtually(epoll, events, most, millis(timeout), mask).unwrap_or_else(real)
    }

    fn epoll_pwait2(epoll: c_int, events: *mut c_void, most: c_int, timeout: *const Timespec, mask: *const SignalSet) -> c_int as real {
        let waited = Timespec::read(timeout).and_then(|length| epoll_virtually(epoll, events, most, length, mask));
        waited.unwrap_or_else(real)
    }
}
