//! Recognises a loop that keeps checking for a key. It asks for input, though it never blocks on
//! the terminal.

use core::sync::atomic::{AtomicBool, AtomicI32, AtomicI64, Ordering::SeqCst};

use crate::page::{MILLISECOND, kind};
use crate::{readings, shared, sys, wait};

/// A loop that checks this often with no sleep gets pauses from us, so that we can see it rest.
const FREE_CHECKS: i64 = 5000;
const PAUSE_EVERY: i64 = 1000;

/// The thread that last checked.
static POLLER: AtomicI32 = AtomicI32::new(0);
/// It found nothing, and has not slept since.
static HAS_MISSED: AtomicBool = AtomicBool::new(false);
static CHECKS_SINCE_SLEEP: AtomicI64 = AtomicI64::new(0);
/// How often in a row it has checked and then slept.
static ROUNDS: AtomicI64 = AtomicI64::new(0);
static INPUTS_SEEN: AtomicI64 = AtomicI64::new(0);

/// Notes a check for a key that did not wait.
pub fn note_check(found_input: bool) {
    let Some(page) = shared() else { return };
    readings::nudge();
    POLLER.store(sys::gettid(), SeqCst);
    HAS_MISSED.store(!found_input, SeqCst);
    let inputs = page.inputs.load(SeqCst);
    if INPUTS_SEEN.swap(inputs, SeqCst) != inputs || found_input {
        ROUNDS.store(0, SeqCst);
        CHECKS_SINCE_SLEEP.store(0, SeqCst);
    }
    let beyond = CHECKS_SINCE_SLEEP.fetch_add(1, SeqCst) - FREE_CHECKS;
    if beyond >= 0 && beyond % PAUSE_EVERY == 0 {
        // Longer each time, up to a second, so that a long think time costs few checks.
        wait::rest(MILLISECOND << (beyond / PAUSE_EVERY).min(10), kind::SPINNING);
    }
}

/// The kind of the sleep that the calling thread is about to begin.
pub fn sleep_kind() -> i64 {
    let poller = POLLER.load(SeqCst);
    if poller == 0 || poller != sys::gettid() {
        return kind::WAIT;
    }
    CHECKS_SINCE_SLEEP.store(0, SeqCst);
    if !HAS_MISSED.swap(false, SeqCst) {
        ROUNDS.store(0, SeqCst);
        return kind::WAIT;
    }
    // One check before one pause only throws away what was typed ahead.
    if ROUNDS.fetch_add(1, SeqCst) == 0 { kind::WAIT } else { kind::POLLING }
}
