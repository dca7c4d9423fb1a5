//! Sleeps.

use core::ffi::{c_int, c_uint};
use core::ptr::{null, null_mut};

use crate::page::{MILLISECOND, SECOND};
use crate::polling::sleep_kind;
use crate::sys::{self, Timespec, with_errno};
use crate::{readings, runtime, shared, wait};

/// Gives the error number and the time left; `None` when the sleep has to be a real one.
unsafe fn sleep_for(length: i64) -> Option<(c_int, i64)> {
    let (result, left) = unsafe { wait::poll_for(length, sleep_kind(), null_mut(), 0, null()) }?;
    Some((sys::error_number(result.into()), left))
}

unsafe fn sleep_relative(length: *const Timespec, remaining: *mut Timespec) -> Option<c_int> {
    unsafe {
        let (error, left) = sleep_for(Timespec::read(length)?)?;
        if let Some(remaining) = remaining.as_mut().filter(|_| error != 0) {
            *remaining = Timespec::from_nanos(left);
        }
        Some(error)
    }
}

replace! {
    fn sleep(seconds: c_uint) -> c_uint as real {
        sleep_for(i64::from(seconds) * SECOND).map_or_else(real, |(_, left)| (left / SECOND) as c_uint)
    }

    fn usleep(micros: c_uint) -> c_int as real {
        sleep_for(i64::from(micros) * 1000).map_or_else(real, |(error, _)| with_errno(error))
    }

    fn nanosleep(length: *const Timespec, remaining: *mut Timespec) -> c_int as real {
        // Java's own sleeps use a condition variable.
        if runtime::is_jvm() && Timespec::read(length).is_some_and(|it| it <= MILLISECOND) {
            return wait::nap(real);
        }
        sleep_relative(length, remaining).map_or_else(real, with_errno)
    }

    fn thrd_sleep(length: *const Timespec, remaining: *mut Timespec) -> c_int as real {
        sleep_relative(length, remaining).map_or_else(real, with_errno)
    }

    fn clock_nanosleep(clock: c_int, flags: c_int, time: *const Timespec, remaining: *mut Timespec) -> c_int as real {
        const TIMER_ABSTIME: c_int = 1;
        let now = shared().and_then(|page| readings::peek(page, clock));
        let (Some(now), Some(nanos)) = (now, Timespec::read(time)) else { return real() };
        if flags & TIMER_ABSTIME == 0 {
            return sleep_relative(time, remaining).unwrap_or_else(real);
        }
        let length = Timespec::from_nanos((nanos - now).max(0));
        sys::error_number(nanosleep(&length, null_mut()).into())
    }
}
