//! `alarm` and the real-time interval timer. The watcher sends their SIGALRM.

use core::ffi::{c_int, c_uint};
use core::sync::atomic::Ordering::SeqCst;

use crate::page::{Page, SECOND, Slot, kind};
use crate::sys::{self, Timeval};
use crate::{shared, wait};

const ITIMER_REAL: c_int = 0;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timer {
    pub interval: Timeval,
    pub left: Timeval,
}

fn our_alarm(page: &'static Page) -> Option<&'static Slot> {
    wait::slots_of(page, sys::getpid()).find(|slot| slot.kind.load(SeqCst) == kind::ALARM)
}

pub fn current(page: &'static Page) -> Timer {
    let (interval, left) = our_alarm(page).map_or((0, 0), |slot| {
        (slot.interval.load(SeqCst), (slot.deadline.load(SeqCst) - page.now()).max(1000))
    });
    Timer { interval: Timeval::from_nanos(interval), left: Timeval::from_nanos(left) }
}

/// Replaces the process's alarm, and gives the one before.
pub fn set(page: &'static Page, length: i64, interval: i64) -> Timer {
    let before = current(page);
    if let Some(slot) = our_alarm(page) {
        wait::release(slot);
    }
    if length > 0
        && let Some(slot) = wait::claim(page, sys::getpid())
    {
        slot.interval.store(interval, SeqCst);
        wait::publish(page, slot, length, kind::ALARM);
    }
    before
}

replace! {
    fn alarm(seconds: c_uint) -> c_uint as real {
        let Some(page) = shared() else { return real() };
        let left = set(page, i64::from(seconds) * SECOND, 0).left;
        (left.0 + i64::from(left.1 > 0)) as c_uint
    }

    fn setitimer(which: c_int, new: *const Timer, old: *mut Timer) -> c_int as real {
        let (ITIMER_REAL, Some(page), Some(new)) = (which, shared(), new.as_ref()) else { return real() };
        let before = set(page, new.left.nanos(), new.interval.nanos());
        if let Some(old) = old.as_mut() {
            *old = before;
        }
        0
    }

    fn getitimer(which: c_int, timer: *mut Timer) -> c_int as real {
        let (ITIMER_REAL, Some(page), Some(timer)) = (which, shared(), timer.as_mut()) else { return real() };
        *timer = current(page);
        0
    }
}
