//! Most builds of Python from 3.11 on read the monotonic clock whenever they take a lock, as each
//! `print` does. Those readings must not move the clock: how many there are depends on how threads
//! interleave. We know one only by the semaphore call that follows it. So such a Python's readings
//! are counted late, and taken back if that call comes first.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicI64, AtomicPtr, Ordering::SeqCst};

use crate::ticks::Moment;
use crate::{readings, runtime, sys};

/// The first two locks, taken while the interpreter starts, show which kind of build it is.
const TELLING_LOCKS: i64 = 2;

static LOCKS_TAKEN: AtomicI64 = AtomicI64::new(0);
static LOCKS_READ_CLOCK: AtomicBool = AtomicBool::new(true);
/// The thread whose reading is yet to be counted. The interpreter's lock guards the rest.
static READER: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static REAL: AtomicI64 = AtomicI64::new(0);
static CPU: AtomicI64 = AtomicI64::new(0);

pub fn may_be_reading() -> bool {
    runtime::is_python() && LOCKS_READ_CLOCK.load(SeqCst)
}

pub fn hold_back(moment: Moment) {
    REAL.store(moment.real, SeqCst);
    CPU.store(moment.cpu, SeqCst);
    READER.store(moment.thread, SeqCst);
}

/// The reading that was held back, if no lock has claimed it.
pub fn release() -> Option<Moment> {
    let thread = READER.swap(null_mut(), SeqCst);
    (!thread.is_null()).then(|| Moment { real: REAL.load(SeqCst), cpu: CPU.load(SeqCst), thread })
}

/// One on the heap may start a page too, but then the heap goes on behind its 32 bytes.
fn has_own_page(semaphore: *mut c_void) -> bool {
    semaphore.addr().is_multiple_of(4096)
        && (4..16).all(|word| unsafe { semaphore.cast::<u64>().add(word).read_volatile() } == 0)
}

fn note_lock(semaphore: *mut c_void) {
    // Those of `multiprocessing` come with no reading.
    if !may_be_reading() || has_own_page(semaphore) {
        return;
    }
    let has_read = READER.compare_exchange(sys::pthread_self(), null_mut(), SeqCst, SeqCst).is_ok();
    if has_read {
        readings::take_back_monotonic();
    }
    if LOCKS_TAKEN.fetch_add(1, SeqCst) < TELLING_LOCKS && !has_read {
        LOCKS_READ_CLOCK.store(false, SeqCst);
    }
}

replace! {
    fn sem_trywait(semaphore: *mut c_void) -> c_int as real {
        note_lock(semaphore);
        real()
    }

    fn sem_wait(semaphore: *mut c_void) -> c_int as real {
        note_lock(semaphore);
        real()
    }
}
