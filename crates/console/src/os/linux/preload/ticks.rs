//! Moves the clock for a loop that keeps reading it, so that the loop reaches its deadline.
//!
//! Adding the CPU time that really passed would make every run differ. So each reading adds one of
//! a few fixed ticks, chosen by the order of magnitude of the work between readings. Only a
//! test that has failed on that clock is tried on one that does add CPU time.

use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI64, AtomicPtr, Ordering::SeqCst};

use crate::page::{MILLISECOND, Page, kind};
use crate::readings::{MICROSECOND, MONOTONIC, PROCESS_CPU, THREAD_CPU, real_time};
use crate::{runtime, sys, wait};

/// After this many steps in a row, each of at least a quarter of the tick, that tick applies.
const WORK_TICKS: [(i64, i64); 4] =
    [(1000, 100 * MICROSECOND), (100, MILLISECOND), (10, 10 * MILLISECOND), (4, 100 * MILLISECOND)];
/// A shorter step is not worth a system call to measure.
const SHORTEST_STEP: i64 = WORK_TICKS[0].1 / 4;
/// A program that reads the clock this often without waiting is in a tight loop.
const FREE_READINGS: i64 = 20_000;
/// Its readings tick slowly at first, as it may be a search with a time limit that it never reaches.
const SLOW_TICKS: (i64, i64) = (1_000_000, 10 * MICROSECOND);
const FAST_TICK: i64 = MILLISECOND;
/// A tight loop rests this often, as it may be waiting for a thread that reads the terminal.
const REST_EVERY: i64 = 1000;

static STEPS_IN_A_ROW: [AtomicI64; 4] = [const { AtomicI64::new(0) }; 4];
static TIGHT_READINGS: AtomicI64 = AtomicI64::new(0);
static LAST_REAL: AtomicI64 = AtomicI64::new(0);
static LAST_CPU: AtomicI64 = AtomicI64::new(0);
static LAST_PROCESS_CPU: AtomicI64 = AtomicI64::new(0);
static LAST_THREAD: AtomicPtr<c_void> = AtomicPtr::new(null_mut());

/// When a thread read a clock.
#[derive(Clone, Copy)]
pub struct Moment {
    pub real: i64,
    /// The thread's CPU time; 0 if the reading came too soon after the last to measure it.
    pub cpu: i64,
    pub thread: *mut c_void,
}

/// What a reading added to the clock.
pub struct Step {
    /// The readings before it, since anything last waited.
    pub number: i64,
    /// The CPU time since the last of those; 0 if it is short or unknown.
    pub work: i64,
    pub tick: i64,
}

impl Moment {
    pub fn now(page: &Page) -> Self {
        let real = real_time(MONOTONIC);
        let is_soon = real - LAST_REAL.load(SeqCst) < SHORTEST_STEP && page.streak.load(SeqCst) > 0;
        // Under a limit on CPU time, the kernel updates a whole process's count only now and then.
        let cpu = if is_soon { 0 } else { real_time(THREAD_CPU) };
        Self { real, cpu, thread: sys::pthread_self() }
    }
}

/// A fork starts with no CPU time.
pub fn forget_cpu_time() {
    LAST_CPU.store(0, SeqCst);
}

pub fn count_reading(page: &Page, moment: Moment) -> Step {
    page.readings.fetch_add(1, SeqCst);
    let number = page.streak.fetch_add(1, SeqCst);
    // The JVM's clock already moves as it computes.
    let work = measure_step(moment, number == 0).filter(|_| !runtime::is_jvm());
    let for_work = match page.counts_work.load(SeqCst) {
        0 => work.map_or(0, tick_for_work),
        _ => process_step(),
    };
    let tick = for_work.max(tick_for_tight_loop(number));
    page.ticked.fetch_add(tick, SeqCst);
    let is_time_to_rest = number >= FREE_READINGS && number % REST_EVERY == 0;
    if is_time_to_rest && runtime::may_have_threads() && !runtime::is_jvm_housekeeper() {
        wait::rest(MICROSECOND, kind::SLICE);
    }
    Step { number, work: work.unwrap_or(0), tick }
}

/// `None` if another thread made the last reading.
fn measure_step(Moment { real, cpu, thread }: Moment, is_first: bool) -> Option<i64> {
    let real_step = real - LAST_REAL.swap(real, SeqCst);
    if cpu == 0 {
        return Some(0);
    }
    let cpu_step = cpu - LAST_CPU.swap(cpu, SeqCst);
    let is_same_thread = LAST_THREAD.swap(thread, SeqCst) == thread;
    if is_first { Some(0) } else { is_same_thread.then_some(cpu_step.min(real_step)) }
}

/// The CPU time of the whole process since the last call.
fn process_step() -> i64 {
    // Reading the thread's time brings the process's up to date.
    real_time(THREAD_CPU);
    let cpu = real_time(PROCESS_CPU);
    (cpu - LAST_PROCESS_CPU.swap(cpu, SeqCst)).max(0)
}

fn tick_for_work(work: i64) -> i64 {
    let for_one_size = |(in_a_row, &(needed, tick)): (&AtomicI64, &(i64, i64))| {
        let count = if work >= tick / 4 { in_a_row.load(SeqCst) + 1 } else { 0 };
        in_a_row.store(count, SeqCst);
        match count.cmp(&needed) {
            core::cmp::Ordering::Less => 0,
            // The steps that showed it to be a loop took time too.
            core::cmp::Ordering::Equal => needed * tick,
            core::cmp::Ordering::Greater => tick,
        }
    };
    // Only the largest size that applies counts.
    STEPS_IN_A_ROW
        .iter()
        .zip(&WORK_TICKS)
        .map(for_one_size)
        .fold(0, |smaller, tick| if tick > 0 { tick } else { smaller })
}

fn tick_for_tight_loop(number: i64) -> i64 {
    if number < FREE_READINGS {
        0
    } else if TIGHT_READINGS.fetch_add(1, SeqCst) < SLOW_TICKS.0 {
        SLOW_TICKS.1
    } else {
        FAST_TICK
    }
}
