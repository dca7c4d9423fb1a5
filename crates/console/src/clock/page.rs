//! The page that a process tree and its watcher share. Both sides compile this file.

use core::sync::atomic::AtomicI64;

pub const SECOND: i64 = 1_000_000_000;
pub const MILLISECOND: i64 = 1_000_000;

pub const SLOTS: usize = 1023;

/// Times are nanoseconds since the program's start.
#[repr(C)]
pub struct Page {
    /// The time is the sum of these three, so that each has one side that writes it: what passed
    /// while the program waited, what the library added for its readings, and what the watcher
    /// added for its computing.
    pub waited: AtomicI64,
    pub ticked: AtomicI64,
    pub computed: AtomicI64,
    /// Clock readings since anything last waited.
    pub streak: AtomicI64,
    /// Not 0 if this turn had two readings that were much closer than on a real clock.
    pub stood_still: AtomicI64,
    /// Not 0 once the program seems to have timed its own computing.
    pub has_timed_work: AtomicI64,
    /// Not 0 if each reading is to add the CPU time since the last.
    pub counts_work: AtomicI64,
    /// Threads that were joined, and threads that were let go.
    pub joined: AtomicI64,
    pub detached: AtomicI64,
    /// Not 0 once a timer has been set that runs on the real clock.
    pub has_real_timer: AtomicI64,
    /// Clock readings in all.
    pub readings: AtomicI64,
    /// How often something was typed.
    pub inputs: AtomicI64,
    /// The real calendar time since which real time is added to virtual time; 0 if it is not.
    pub flows_since: AtomicI64,
    /// File times from this real time on were set by the kernel, and stand for the virtual present;
    /// 0 leaves all file times alone.
    pub files_since: AtomicI64,
    /// Not 0 once a file may have been written.
    pub writes_files: AtomicI64,
    /// The calendar time at the start.
    pub epoch: AtomicI64,
    pub seed: AtomicI64,
    /// Entropy streams handed out.
    pub streams: AtomicI64,
    /// Waits registered so far.
    pub serial: AtomicI64,
    /// Slots from this index on were never used.
    pub used: AtomicI64,
    /// Processes that loaded the library.
    pub attached: AtomicI64,
    pub slots: [Slot; SLOTS],
}

/// One timed wait or alarm.
#[repr(C)]
pub struct Slot {
    /// The thread, or for an alarm the process, as it knows itself; 0 when the slot is free.
    pub owner: AtomicI64,
    /// One of `kind`; 0 until the other fields are written.
    pub kind: AtomicI64,
    pub deadline: AtomicI64,
    pub serial: AtomicI64,
    /// How often an alarm repeats; 0 for once.
    pub interval: AtomicI64,
    /// The wake signal has arrived since the waiter last looked.
    pub woken: AtomicI64,
    /// The `timespec` that the kernel is given: far off until the wait expires, then 0.
    pub until: [AtomicI64; 2],
}

pub mod kind {
    /// A sleep, or a wait on a lock or on descriptors.
    pub const WAIT: i64 = 1;
    /// A wait so short that it is a runtime's time slice, such as Python's for its global lock.
    pub const SLICE: i64 = 2;
    /// A sleep in a loop that keeps checking for a key.
    pub const POLLING: i64 = 3;
    pub const ALARM: i64 = 4;
    /// A pause that we put into a loop that checks for a key and never sleeps.
    pub const SPINNING: i64 = 5;
    /// A moment of real time in which the JVM waits for its own threads. It is still at work.
    pub const NAP: i64 = 6;
}

/// The time to give a file that the kernel dated `real`, when the virtual calendar reads `present`.
pub const fn file_time(real: i64, present: i64, flows_since: i64) -> i64 {
    let has_flowed = flows_since > 0 && real > flows_since;
    present.saturating_add(if has_flowed { real - flows_since } else { 0 })
}

/// SplitMix64's step and output function: small enough to share, and fixed for ever.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

pub const fn mix(state: u64) -> u64 {
    let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}
