//! Registers a deadline for the watcher, and learns when it has come.

use core::ffi::c_int;
use core::ptr::{null, null_mut};
use core::sync::atomic::Ordering::SeqCst;

use crate::page::{Page, SECOND, Slot, kind};
use crate::sys::{self, SignalAction, SignalSet, Timespec};
use crate::wake_signal::WAKE_SIGNAL;
use crate::{readings, runtime, shared};

/// A time, in seconds, that neither real clock will reach.
pub const NEVER: i64 = 1 << 33;
/// Runtimes write "for ever" as a huge time-out.
pub const FOR_EVER: i64 = 10 * 365 * 86_400 * SECOND;

const WAKE_BIT: u64 = 1 << (WAKE_SIGNAL - 1);
const SIG_BLOCK: c_int = 0;
const SIG_UNBLOCK: c_int = 1;
const SIG_SETMASK: c_int = 2;

/// A registered wait. It has no destructor, because pthread_cancel may unwind past it; the
/// watcher frees the slots of threads that are gone.
pub struct Wait {
    page: &'static Page,
    slot: &'static Slot,
    mask_before: SignalSet,
}

impl Wait {
    /// `None` when this wait has to pass in real time.
    pub fn begin(length: i64, kind: i64) -> Option<Self> {
        let page = shared()?;
        if length == 0 {
            readings::nudge();
        }
        if length <= 0 || length >= FOR_EVER || runtime::is_jvm_housekeeper() {
            return None;
        }
        // Whether a thread has to wait for a time slice differs from run to run.
        if kind != kind::SLICE {
            page.streak.store(0, SeqCst);
        }
        Self::register(page, length, kind)
    }

    fn register(page: &'static Page, length: i64, kind: i64) -> Option<Self> {
        let slot = claim(page, sys::gettid())?;
        const SA_RESTART: c_int = 0x1000_0000;
        let action = SignalAction { handler: wake, mask: [0; 16], flags: SA_RESTART, restorer: 0 };
        let mut mask_before = [0; 16];
        unsafe {
            sys::sigaction(WAKE_SIGNAL, &action, null_mut());
            sys::pthread_sigmask(SIG_BLOCK, &only_wake(), &mut mask_before);
        }
        slot.until[0].store(NEVER, SeqCst);
        slot.woken.store(0, SeqCst);
        publish(page, slot, length, kind);
        Some(Self { page, slot, mask_before })
    }

    /// Runs a call that takes a signal mask, which lets the wake signal in without a race.
    /// Gives 0 when the deadline came first.
    pub unsafe fn with_mask(
        &self,
        wanted: *const SignalSet,
        mut call: impl FnMut(*const SignalSet) -> c_int,
    ) -> c_int {
        let mut mask = *unsafe { wanted.as_ref() }.unwrap_or(&self.mask_before);
        mask[0] &= !WAKE_BIT;
        loop {
            let result = call(&mask);
            if result >= 0 || sys::errno() != sys::EINTR || !self.was_woken() {
                return result;
            }
            if self.slot.until[0].load(SeqCst) == 0 {
                return 0;
            }
        }
    }

    /// Runs a call that takes an absolute time and gives an error number. The signal handler
    /// moves that time into the past, and the call times out when it is next tried.
    pub fn with_deadline(&self, mut call: impl FnMut(*const Timespec) -> c_int) -> c_int {
        unsafe { sys::pthread_sigmask(SIG_UNBLOCK, &only_wake(), null_mut()) };
        loop {
            let error = call(self.slot.until.as_ptr().cast());
            if error != sys::EINTR || !self.was_woken() {
                return error;
            }
        }
    }

    /// Ends the wait, and gives the time that was left.
    pub fn end(self) -> i64 {
        let left = self.slot.deadline.load(SeqCst) - self.page.now();
        release(self.slot);
        unsafe { sys::pthread_sigmask(SIG_SETMASK, &self.mask_before, null_mut()) };
        left.max(0)
    }

    fn was_woken(&self) -> bool {
        self.slot.woken.swap(0, SeqCst) != 0
    }
}

/// Waits on descriptors, or with none just sleeps. Gives the result and the time left.
pub unsafe fn poll_for(
    length: i64,
    kind: i64,
    files: *mut core::ffi::c_void,
    count: usize,
    mask: *const SignalSet,
) -> Option<(c_int, i64)> {
    Some(unsafe { poll(Wait::begin(length, kind)?, files, count, mask) })
}

/// A sleep that the program did not ask for, and must not notice.
pub fn rest(length: i64, kind: i64) {
    let errno = sys::errno();
    if let Some(wait) = shared().and_then(|page| Wait::register(page, length, kind)) {
        unsafe { poll(wait, null_mut(), 0, null()) };
    }
    sys::set_errno(errno);
}

/// Runs a short wait of the JVM's own in real time. All its other threads may be stopped meanwhile,
/// so the watcher has to know that this is no rest, in which the clock could jump.
pub fn nap(wait: impl FnOnce() -> c_int) -> c_int {
    let slot = shared().and_then(|page| claim(page, sys::gettid()).map(|slot| (page, slot)));
    slot.inspect(|(page, slot)| publish(page, slot, 0, kind::NAP));
    let result = wait();
    slot.inspect(|(_, slot)| release(slot));
    result
}

unsafe fn poll(
    wait: Wait,
    files: *mut core::ffi::c_void,
    count: usize,
    mask: *const SignalSet,
) -> (c_int, i64) {
    unsafe {
        let ppoll = real!(ppoll: fn(*mut core::ffi::c_void, usize, *const Timespec, *const SignalSet) -> c_int);
        let result = wait.with_mask(mask, |mask| ppoll(files, count, null(), mask));
        (result, wait.end())
    }
}

pub fn claim(page: &'static Page, owner: c_int) -> Option<&'static Slot> {
    let is_ours =
        |slot: &Slot| slot.owner.compare_exchange(0, owner.into(), SeqCst, SeqCst).is_ok();
    let (index, slot) = page.slots.iter().enumerate().find(|(_, slot)| is_ours(slot))?;
    page.used.fetch_max(index as i64 + 1, SeqCst);
    Some(slot)
}

pub fn publish(page: &Page, slot: &Slot, length: i64, kind: i64) {
    slot.deadline.store(page.now().saturating_add(length), SeqCst);
    slot.serial.store(page.serial.fetch_add(1, SeqCst), SeqCst);
    slot.kind.store(kind, SeqCst);
}

pub fn release(slot: &Slot) {
    slot.kind.store(0, SeqCst);
    slot.owner.store(0, SeqCst);
}

pub fn slots_of(page: &'static Page, owner: c_int) -> impl Iterator<Item = &'static Slot> {
    let used = page.slots.iter().take(page.used.load(SeqCst) as usize);
    used.filter(move |slot| slot.owner.load(SeqCst) == i64::from(owner))
}

extern "C" fn wake(_: c_int) {
    let Some(page) = shared() else { return };
    for slot in slots_of(page, sys::gettid()) {
        let is_due = slot.deadline.load(SeqCst) <= page.now();
        if is_due || slot.kind.load(SeqCst) == kind::SLICE {
            slot.until[0].store(0, SeqCst);
        }
        slot.woken.store(1, SeqCst);
    }
}

fn only_wake() -> SignalSet {
    let mut set = [0; 16];
    set[0] = WAKE_BIT;
    set
}
