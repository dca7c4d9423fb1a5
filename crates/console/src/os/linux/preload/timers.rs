//! Timers other than `alarm`. A plain one that sends SIGALRM, as that of `timeout` does, becomes our
//! alarm. The rest run on the real clock, which the page notes.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI64, AtomicPtr, Ordering::SeqCst};

use crate::readings::{MONOTONIC, REALTIME};
use crate::sys::Timespec;
use crate::{alarms, runtime, shared};

#[repr(C)]
struct Setting {
    interval: Timespec,
    left: Timespec,
}

/// No timer has this id, while null is the first that a process gets.
const NONE: *mut c_void = null_mut::<c_void>().wrapping_byte_add(1 << 30);
static PLAIN_TIMER: AtomicPtr<c_void> = AtomicPtr::new(NONE);

/// How many timers were made, and the first one's clock and `struct sigevent`.
static MADE: AtomicI64 = AtomicI64::new(0);
static FIRST: [AtomicI64; 9] = [const { AtomicI64::new(0) }; 9];

/// A fork has no timers, but Ruby makes one as it starts and counts on it. As the first of its
/// process, the new one gets the same id.
pub fn create_again() -> Option<()> {
    let [clock, mut event @ ..] = FIRST.each_ref().map(|word| word.load(SeqCst));
    let mut id = null_mut();
    let mut create = || unsafe { timer_create(clock as c_int, event.as_mut_ptr().cast(), &mut id) };
    match MADE.load(SeqCst) {
        0 => Some(()),
        1 if runtime::is_ruby() => (create() == 0).then_some(()),
        _ => None,
    }
}

unsafe fn note_real_timer(new: *const Setting) {
    let is_armed = unsafe { new.as_ref().and_then(|it| Timespec::read(&it.left)) } > Some(0);
    // Ruby arms one of its own to wake its threads.
    if let Some(page) = shared().filter(|_| is_armed && !runtime::is_ruby()) {
        page.has_real_timer.store(1, SeqCst);
    }
}

replace! {
    fn timer_create(clock: c_int, event: *mut c_void, id: *mut *mut c_void) -> c_int as real {
        let result = real();
        if result == 0 && MADE.fetch_add(1, SeqCst) == 0 && let Some(event) = event.cast::<[i64; 8]>().as_ref() {
            let words = [clock.into()].into_iter().chain(*event);
            FIRST.iter().zip(words).for_each(|(kept, word)| kept.store(word, SeqCst));
        }
        if result == 0 && event.is_null() && matches!(clock, REALTIME | MONOTONIC) {
            let _ = PLAIN_TIMER.compare_exchange(NONE, *id, SeqCst, SeqCst);
        }
        result
    }

    fn timer_settime(id: *mut c_void, flags: c_int, new: *const Setting, old: *mut Setting) -> c_int as real {
        if let (Some(page), Some(new)) = (shared(), new.as_ref())
            && (id, flags) == (PLAIN_TIMER.load(SeqCst), 0)
            && let (Some(left), Some(interval)) = (Timespec::read(&new.left), Timespec::read(&new.interval))
        {
            timer_gettime(id, old);
            alarms::set(page, left, interval);
            return 0;
        }
        note_real_timer(new);
        real()
    }

    fn timer_gettime(id: *mut c_void, setting: *mut Setting) -> c_int as real {
        let Some(page) = shared().filter(|_| id == PLAIN_TIMER.load(SeqCst)) else { return real() };
        let alarms::Timer { interval, left } = alarms::current(page);
        if let Some(setting) = setting.as_mut() {
            setting.interval = Timespec::from_nanos(interval.nanos());
            setting.left = Timespec::from_nanos(left.nanos());
        }
        0
    }

    fn timer_delete(id: *mut c_void) -> c_int as real {
        if let (Some(page), Ok(_)) = (shared(), PLAIN_TIMER.compare_exchange(id, NONE, SeqCst, SeqCst)) {
            alarms::set(page, 0, 0);
        }
        real()
    }

    fn timerfd_settime(file: c_int, flags: c_int, new: *const Setting, old: *mut Setting) -> c_int as real {
        note_real_timer(new);
        real()
    }
}
