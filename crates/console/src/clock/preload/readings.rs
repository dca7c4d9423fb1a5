//! What the clocks read.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI64, Ordering::SeqCst};

use crate::page::{MILLISECOND, Page, SECOND, mix};
use crate::shared;
use crate::sys::{self, Timespec, Timeval};

pub const REALTIME: c_int = 0;
pub const MONOTONIC: c_int = 1;

/// A power of two, so that whole seconds between two readings are exact as floats for 18 hours.
const UPTIME: i64 = 65_536 * SECOND;
/// A program that reads the clock this often without waiting is busy-waiting.
const FREE_READINGS: i64 = 20_000;

/// The real time at which a flowing clock began; 0 while the clock is frozen.
static FLOWING_SINCE: AtomicI64 = AtomicI64::new(0);
/// For the calendar and for the monotonic clocks: the last reading, and what `keep_apart` added.
static LAST: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
static LEAD: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
static SPUN: AtomicI64 = AtomicI64::new(0);

/// The JVM hangs under a frozen clock, so it gets real time on top of virtual time.
pub fn attach() {
    unsafe {
        if sys::dlsym(null_mut(), c"JLI_Launch".as_ptr()).is_null() {
            sys::dlerror();
        } else {
            FLOWING_SINCE.store(real_time(MONOTONIC), SeqCst);
        }
    }
}

pub fn is_flowing() -> bool {
    FLOWING_SINCE.load(SeqCst) != 0
}

pub fn real_time(clock: c_int) -> i64 {
    let mut time = Timespec(0, 0);
    unsafe { real!(clock_gettime: fn(c_int, *mut Timespec) -> c_int)(clock, &mut time) };
    time.0 * SECOND + time.1
}

/// A clock's virtual time; `None` for the clocks that count CPU time.
pub fn peek(page: &Page, clock: c_int) -> Option<i64> {
    let epoch = page.epoch.load(SeqCst);
    let family = family(clock)?;
    let start = [epoch, UPTIME + epoch % (1000 * SECOND)][family] + LEAD[family].load(SeqCst);
    let flowed = if is_flowing() { real_time(MONOTONIC) - FLOWING_SINCE.load(SeqCst) } else { 0 };
    Some(start + page.now.load(SeqCst) + flowed)
}

fn family(clock: c_int) -> Option<usize> {
    match clock {
        REALTIME | 5 | 8 | 11 => Some(0),
        MONOTONIC | 4 | 6 | 7 | 9 => Some(1),
        _ => None,
    }
}

/// Makes a reading differ from the last by the least that programs can see, because they divide by
/// the difference. With several threads, the number of readings varies, and runs would too.
fn keep_apart(family: usize, time: i64) -> i64 {
    let is_repeat = LAST[family].load(SeqCst) == time;
    let step = if is_repeat && unsafe { sys::__libc_single_threaded } != 0 {
        [1000, 1][family]
    } else {
        0
    };
    LEAD[family].fetch_add(step, SeqCst);
    LAST[family].store(time + step, SeqCst);
    time + step
}

/// Counts a look at the clock, and ticks once the program is clearly busy-waiting.
fn count_reading(page: &Page) {
    if page.readings.fetch_add(1, SeqCst) >= FREE_READINGS {
        page.now.fetch_add(MILLISECOND, SeqCst);
        SPUN.fetch_add(MILLISECOND, SeqCst);
    }
}

/// A wait of no length still takes a moment. Ruby repeats one until the clock is past its end.
pub fn nudge() {
    if let Some(page) = shared() {
        page.now.fetch_add(1, SeqCst);
    }
}

pub fn read(clock: c_int) -> Option<i64> {
    let page = shared()?;
    let time = peek(page, clock)?;
    count_reading(page);
    Some(keep_apart(family(clock)?, time))
}

replace! {
    fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int as real {
        let (Some(nanos), Some(time)) = (read(clock), time.as_mut()) else { return real() };
        *time = Timespec::from_nanos(nanos);
        0
    }

    fn gettimeofday(time: *mut Timeval, zone: *mut c_void) -> c_int as real {
        let result = real();
        if let (Some(nanos), Some(time)) = (read(REALTIME), time.as_mut()) {
            *time = Timeval::from_nanos(nanos);
        }
        result
    }

    fn timespec_get(time: *mut Timespec, base: c_int) -> c_int as real {
        const TIME_UTC: c_int = 1;
        if base == TIME_UTC && clock_gettime(REALTIME, time) == 0 { base } else { real() }
    }

    fn time(copy: *mut i64) -> i64 as real {
        let Some(nanos) = read(REALTIME) else { return real() };
        if let Some(copy) = copy.as_mut() {
            *copy = nanos / SECOND;
        }
        nanos / SECOND
    }

    /// Beginners seed from this and busy-wait on it, so it has to replay and to move.
    fn clock() -> i64 as real {
        let Some(page) = shared() else { return real() };
        count_reading(page);
        let start_up = 500 + mix(page.seed.load(SeqCst) as u64) % 4000;
        start_up as i64 + SPUN.load(SeqCst) / 1000
    }
}
