//! What the clocks read.

use core::ffi::{c_int, c_void};
use core::sync::atomic::{AtomicBool, AtomicI64, Ordering::SeqCst};

use crate::page::{MILLISECOND, Page, SECOND, mix};
use crate::sys::{Timespec, Timeval};
use crate::ticks::{self, Moment, Step};
use crate::{python_locks, runtime, shared};

pub const REALTIME: c_int = 0;
pub const MONOTONIC: c_int = 1;
pub const PROCESS_CPU: c_int = 2;
pub const THREAD_CPU: c_int = 3;
pub const MICROSECOND: i64 = 1000;

/// A power of two, so that whole seconds between two readings are exact as floats for 18 hours.
const UPTIME: i64 = 65_536 * SECOND;
/// `clock` and `gettimeofday`, which is JavaScript's `Date`, are mostly used to count whole
/// milliseconds. So this many of their readings in a row are a millisecond apart.
const COARSE_READINGS: i64 = 64;

/// The real time at which the JVM's clock began to flow.
static FLOWING_SINCE: AtomicI64 = AtomicI64::new(0);
/// For the calendar and for the monotonic clocks: the last reading, and what `keep_apart` added.
static LAST: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
static LEAD: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
/// The last monotonic reading but one, and what was added for the last.
static UNDO: [AtomicI64; 2] = [const { AtomicI64::new(0) }; 2];
static COARSE_IN_A_ROW: AtomicI64 = AtomicI64::new(0);
/// The last reading could have begun the timing of a computation.
static WAS_PRECISE: AtomicBool = AtomicBool::new(false);
/// There was work between two readings, since anything last waited.
static HAS_WORKED: AtomicBool = AtomicBool::new(false);

/// The JVM hangs under a frozen clock, so it gets real time on top of virtual time.
pub fn attach(page: &Page) {
    if runtime::is_jvm() {
        FLOWING_SINCE.store(real_time(MONOTONIC), SeqCst);
        page.flows_since.store(real_time(REALTIME), SeqCst);
    }
}

pub fn real_time(clock: c_int) -> i64 {
    let mut time = Timespec(0, 0);
    unsafe { real!(clock_gettime: fn(c_int, *mut Timespec) -> c_int)(clock, &mut time) };
    time.0 * SECOND + time.1
}

/// A clock's virtual time; `None` for the clocks that count CPU time.
pub fn peek(page: &Page, clock: c_int) -> Option<i64> {
    let family = family(clock)?;
    let start = starts(page)[family] + LEAD[family].load(SeqCst);
    let flowed =
        if runtime::is_jvm() { real_time(MONOTONIC) - FLOWING_SINCE.load(SeqCst) } else { 0 };
    Some(start + page.now() + flowed)
}

/// What the calendar and the monotonic clocks read at the start.
fn starts(page: &Page) -> [i64; 2] {
    let epoch = page.epoch.load(SeqCst);
    [epoch, UPTIME + epoch % (1000 * SECOND)]
}

/// Makes the readings so far, which were taken on the clock `from`, into readings of `to`.
pub fn change_epoch(from: &Page, to: &Page) {
    for (reading, family) in [(&LAST[0], 0), (&LAST[1], 1), (&UNDO[0], 1)] {
        if reading.load(SeqCst) != 0 {
            reading.fetch_add(starts(to)[family] - starts(from)[family], SeqCst);
        }
    }
}

fn family(clock: c_int) -> Option<usize> {
    match clock {
        REALTIME | 5 | 8 | 11 => Some(0),
        MONOTONIC | 4 | 6 | 7 | 9 => Some(1),
        _ => None,
    }
}

/// Makes a reading at least `step` later than the last, because programs divide by the difference.
fn keep_apart(family: usize, time: i64, step: i64) -> i64 {
    let added = (LAST[family].load(SeqCst) + step - time).clamp(0, step);
    LEAD[family].fetch_add(added, SeqCst);
    let before = LAST[family].swap(time + added, SeqCst);
    if family == 1 {
        UNDO[0].store(before, SeqCst);
        UNDO[1].store(added, SeqCst);
    }
    time + added
}

pub fn take_back_monotonic() {
    LAST[1].store(UNDO[0].load(SeqCst), SeqCst);
    LEAD[1].fetch_sub(UNDO[1].swap(0, SeqCst), SeqCst);
}

/// A wait of no length still takes a moment. Ruby repeats one until the clock is past its end.
pub fn nudge() {
    if let Some(page) = shared() {
        page.ticked.fetch_add(1, SeqCst);
    }
}

pub fn read(clock: c_int) -> Option<i64> {
    // Node's event loop reads these clocks a varying number of times, and orders its timers by them.
    read_apart(clock, |_| if runtime::is_node() && clock != REALTIME { 1 } else { MICROSECOND })
}

/// `step` is given the time since the last reading.
fn read_apart(clock: c_int, step: impl FnOnce(i64) -> i64) -> Option<i64> {
    let (page, family) = (shared()?, family(clock)?);
    if !runtime::is_in_program() {
        return peek(page, clock);
    }
    if let Some(earlier) = python_locks::release() {
        count(page, earlier, MICROSECOND);
    }
    let step = step(peek(page, clock)? - LAST[family].load(SeqCst));
    let counts_work = page.counts_work.load(SeqCst) != 0;
    let step = if counts_work { step.min(1) } else { step };
    if family == 1 && !counts_work && python_locks::may_be_reading() {
        python_locks::hold_back(Moment::now(page));
    } else {
        count(page, Moment::now(page), step);
    }
    let time = peek(page, clock)?;
    Some(if runtime::is_jvm() { time } else { keep_apart(family, time, step) })
}

/// `step` is 0 for a reading in whole seconds, which times no computation.
fn count(page: &Page, moment: Moment, step: i64) {
    let counted = ticks::count_reading(page, moment);
    if WAS_PRECISE.swap(step > 0, SeqCst) && step > 0 {
        note_timing(page, &counted, step);
    }
}

/// Tells the watcher of a reading that may have ended the timing of a computation.
fn note_timing(page: &Page, counted: &Step, step: i64) {
    if counted.work >= MILLISECOND && counted.tick.max(step) < MILLISECOND {
        page.stood_still.store(1, SeqCst);
    }
    let has_worked = counted.work > 0 || (counted.number > 1 && HAS_WORKED.load(SeqCst));
    HAS_WORKED.store(has_worked, SeqCst);
    // Any game that times its answers has two readings with a little work between them.
    if counted.work >= MILLISECOND || (has_worked && counted.number > 1) {
        page.has_timed_work.store(1, SeqCst);
    }
}

fn coarse_step(since_last: i64) -> i64 {
    if since_last >= MILLISECOND {
        COARSE_IN_A_ROW.store(0, SeqCst);
    }
    if COARSE_IN_A_ROW.fetch_add(1, SeqCst) < COARSE_READINGS { MILLISECOND } else { MICROSECOND }
}

replace! {
    fn clock_gettime(clock: c_int, time: *mut Timespec) -> c_int as real {
        let (Some(nanos), Some(time)) = (read(clock), time.as_mut()) else { return real() };
        *time = Timespec::from_nanos(nanos);
        0
    }

    fn gettimeofday(time: *mut Timeval, zone: *mut c_void) -> c_int as real {
        let result = real();
        if let (Some(nanos), Some(time)) = (read_apart(REALTIME, coarse_step), time.as_mut()) {
            *time = Timeval::from_nanos(nanos);
        }
        result
    }

    fn timespec_get(time: *mut Timespec, base: c_int) -> c_int as real {
        const TIME_UTC: c_int = 1;
        if base == TIME_UTC && clock_gettime(REALTIME, time) == 0 { base } else { real() }
    }

    fn time(copy: *mut i64) -> i64 as real {
        let Some(nanos) = read_apart(REALTIME, |_| 0) else { return real() };
        if let Some(copy) = copy.as_mut() {
            *copy = nanos / SECOND;
        }
        nanos / SECOND
    }

    /// Its value counts real time, in hundredths of a second.
    fn times(buffer: *mut c_void) -> i64 as real {
        let ticks = real();
        read_apart(MONOTONIC, |_| 0).map_or(ticks, |nanos| nanos / (10 * MILLISECOND))
    }

    /// Beginners seed from this, busy-wait on it and divide by it, so it has to replay and to move.
    fn clock() -> i64 as real {
        let Some(page) = shared() else { return real() };
        let counted = ticks::count_reading(page, Moment::now(page));
        let is_coarse = counted.number < COARSE_READINGS && page.counts_work.load(SeqCst) == 0;
        let step = if is_coarse { MILLISECOND } else { MICROSECOND };
        page.ticked.fetch_add((step - counted.tick).max(0), SeqCst);
        note_timing(page, &counted, step);
        let start_up = 500 + mix(page.seed.load(SeqCst) as u64) % 4000;
        start_up as i64 + (page.ticked.load(SeqCst) + page.computed.load(SeqCst)) / MICROSECOND
    }
}
