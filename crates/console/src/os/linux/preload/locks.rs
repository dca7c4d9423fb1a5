//! Waits on locks that have a deadline, and the raw system calls that runtimes make themselves.

use core::ffi::{c_int, c_long, c_void};
use core::sync::atomic::Ordering::SeqCst;

use crate::page::{MILLISECOND, kind};
use crate::readings::{self, MONOTONIC, REALTIME};
use crate::sys::{self, Timespec, with_errno};
use crate::wait::{FOR_EVER, NEVER, Wait, nap};
use crate::{entropy, file_times, polling, runtime, shared};

type Lock = *mut c_void;
type Time = *const Timespec;

/// Makes `call`, which gives an error number, time out when the virtual clock reaches `until`.
unsafe fn wait_until(
    until: Time,
    may_be_slice: bool,
    mut call: impl FnMut(Time) -> c_int,
) -> c_int {
    let (Some(page), Some(nanos)) = (shared(), unsafe { Timespec::read(until) }) else {
        return call(until);
    };
    // A condition variable keeps its clock to itself, but the two are months apart at least.
    let clock = if nanos > page.epoch.load(SeqCst) / 2 { REALTIME } else { MONOTONIC };
    let length = nanos - readings::peek(page, clock).unwrap_or(0);
    let is_slice = may_be_slice && length <= 5 * MILLISECOND;
    // Java sleeps on a condition variable, however briefly.
    let kind = match (!is_slice || runtime::is_jvm()).then(polling::sleep_kind) {
        Some(kind::POLLING) => kind::POLLING,
        _ if is_slice => kind::SLICE,
        _ => kind::WAIT,
    };
    match Wait::begin(length, kind) {
        Some(wait) => {
            let error = wait.with_deadline(call);
            wait.end();
            error
        }
        None if length >= FOR_EVER => call(&Timespec(NEVER, 0)),
        None => {
            let until = Timespec::from_nanos(readings::real_time(clock) + length.max(0));
            // So it waits for threads to stop, as when the program exits while one of them reads.
            let is_nap = length <= 10 * MILLISECOND && runtime::is_jvm_thread(&[b"VM Thread"]);
            if is_nap { nap(|| call(&until)) } else { call(&until) }
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_timedwait(condition: Lock, mutex: Lock, until: Time) -> c_int {
    unsafe {
        let real = real!(pthread_cond_timedwait: fn(Lock, Lock, Time) -> c_int);
        wait_until(until, true, |until| real(condition, mutex, until))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_cond_clockwait(
    condition: Lock,
    mutex: Lock,
    clock: c_int,
    until: Time,
) -> c_int {
    unsafe {
        let real = real!(pthread_cond_clockwait: fn(Lock, Lock, c_int, Time) -> c_int);
        wait_until(until, false, |until| real(condition, mutex, clock, until))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cnd_timedwait(condition: Lock, mutex: Lock, until: Time) -> c_int {
    const THRD_ERROR: c_int = 2;
    const THRD_TIMEDOUT: c_int = 4;
    match unsafe { pthread_cond_timedwait(condition, mutex, until) } {
        0 => 0,
        sys::ETIMEDOUT => THRD_TIMEDOUT,
        _ => THRD_ERROR,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_timedlock(mutex: Lock, until: Time) -> c_int {
    unsafe {
        let real = real!(pthread_mutex_timedlock: fn(Lock, Time) -> c_int);
        wait_until(until, false, |until| real(mutex, until))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_mutex_clocklock(mutex: Lock, clock: c_int, until: Time) -> c_int {
    unsafe {
        let real = real!(pthread_mutex_clocklock: fn(Lock, c_int, Time) -> c_int);
        wait_until(until, false, |until| real(mutex, clock, until))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sem_timedwait(semaphore: Lock, until: Time) -> c_int {
    unsafe {
        let real = real!(sem_timedwait: fn(Lock, Time) -> c_int);
        with_errno(wait_until(until, false, |until| {
            sys::error_number(real(semaphore, until).into())
        }))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn sem_clockwait(semaphore: Lock, clock: c_int, until: Time) -> c_int {
    unsafe {
        let real = real!(sem_clockwait: fn(Lock, c_int, Time) -> c_int);
        with_errno(wait_until(until, false, |until| {
            sys::error_number(real(semaphore, clock, until).into())
        }))
    }
}

const FUTEX: c_long = if cfg!(target_arch = "x86_64") { 202 } else { 98 };
const GETRANDOM: c_long = if cfg!(target_arch = "x86_64") { 318 } else { 278 };
const CLOCK_GETTIME: c_long = if cfg!(target_arch = "x86_64") { 228 } else { 113 };
const STATX: c_long = if cfg!(target_arch = "x86_64") { 332 } else { 291 };
const FUTEX_WAIT: usize = 0;
const FUTEX_WAIT_BITSET: usize = 9;
const FUTEX_COMMAND: usize = 0x7f;

/// Rust's and C++'s locks call `futex` through here.
unsafe fn futex_wait(
    word: usize,
    operation: usize,
    value: usize,
    time: Time,
    bits: usize,
) -> Option<c_int> {
    unsafe {
        let nanos = Timespec::read(time)?;
        let (until, operation, bits) = match operation & FUTEX_COMMAND {
            FUTEX_WAIT_BITSET => (nanos, operation, bits),
            FUTEX_WAIT if nanos < FOR_EVER => {
                let until = readings::peek(shared()?, MONOTONIC)? + nanos;
                (until, operation | FUTEX_WAIT_BITSET, u32::MAX as usize)
            }
            _ => return None,
        };
        let real = real!(syscall: fn(c_long, usize, usize, usize, Time, usize, usize) -> c_long);
        let call = |until| sys::error_number(real(FUTEX, word, operation, value, until, 0, bits));
        Some(with_errno(wait_until(&Timespec::from_nanos(until), false, call)))
    }
}

replace! {
    fn syscall(number: c_long, a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> c_long as real {
        let result = match number {
            FUTEX if matches!(b & FUTEX_COMMAND, FUTEX_WAIT | FUTEX_WAIT_BITSET) => {
                futex_wait(a, b, c, d as Time, f).map(c_long::from)
            }
            STATX => Some(file_times::correct_statx(real() as c_int, e as *mut i64).into()),
            GETRANDOM => entropy::fill(a as *mut u8, b).map(|()| b as c_long),
            CLOCK_GETTIME if b != 0 => readings::read(a as c_int).map(|nanos| {
                *(b as *mut Timespec) = Timespec::from_nanos(nanos);
                0
            }),
            _ => None,
        };
        result.unwrap_or_else(real)
    }
}
