//! Virtual time and seeded entropy: the watcher's side of the page that the preloaded library
//! in `preload/` shares with it.
//!
//! The page is read and written as a file, never mapped, so that a program which truncates it
//! can't crash the grader. Nothing in it is trusted.

mod page;
mod seed;

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

pub use page::WAKE_SIGNAL;
use page::{Page, SLOTS, Slot, kind};
pub use seed::Seed;

/// The preloaded library.
pub const PRELOAD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));

pub(crate) const PRELOAD_NAME: &str = "gradeline-clock.so";

/// The clock of one process tree. Times count from the program's start.
pub struct Clock {
    file: File,
    /// Waits already woken, which their owners have yet to withdraw.
    fired: HashSet<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WaitKind {
    /// A sleep, or a wait on a lock or on descriptors.
    Plain,
    /// A runtime's time slice, which may end without time passing.
    Slice,
    /// A sleep between checks for a key.
    Polling,
    Alarm {
        interval: Duration,
    },
}

/// A deadline that a thread or process has registered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Wait {
    /// The thread's id as it knows itself.
    pub owner: i32,
    pub kind: WaitKind,
    pub deadline: Duration,
    slot: usize,
    serial: i64,
}

impl Clock {
    /// Creates the page at `path`; the calendar then reads `calendar` since 1970.
    pub fn create(path: &Path, seed: Seed, calendar: Duration) -> io::Result<Self> {
        let file = File::create_new(path)?;
        file.set_len(size_of::<Page>() as u64)?;
        let clock = Self { file, fired: HashSet::new() };
        clock.write(offset_of!(Page, epoch), nanos(calendar))?;
        clock.write(offset_of!(Page, seed), seed.value().cast_signed())?;
        Ok(clock)
    }

    pub fn now(&self) -> Duration {
        duration(self.read(offset_of!(Page, now)))
    }

    /// Whether any process has loaded the library.
    pub(crate) fn is_attached(&self) -> bool {
        self.read(offset_of!(Page, attached)) > 0
    }

    /// Moves the clock forward to `time`, if it is not there yet.
    pub(crate) fn advance_to(&self, time: Duration) -> io::Result<()> {
        if time > self.now() {
            self.write(offset_of!(Page, now), nanos(time))?;
        }
        Ok(())
    }

    /// Input has come, so the readings so far were no busy-wait.
    pub(crate) fn forget_readings(&self) -> io::Result<()> {
        self.write(offset_of!(Page, readings), 0)
    }

    /// The waits not yet fired, earliest first, and in the order they began.
    pub fn waits(&mut self) -> Vec<Wait> {
        let used = usize::try_from(self.read(offset_of!(Page, used))).unwrap_or(0).min(SLOTS);
        let mut bytes = vec![0; used * size_of::<Slot>()];
        if self.file.read_exact_at(&mut bytes, offset_of!(Page, slots) as u64).is_err() {
            return Vec::new();
        }
        let slots = bytes.chunks_exact(size_of::<Slot>()).enumerate();
        let mut waits: Vec<Wait> = slots.filter_map(|(slot, bytes)| parse(slot, bytes)).collect();
        self.fired.retain(|&serial| waits.iter().any(|wait| wait.serial == serial));
        waits.retain(|wait| !self.fired.contains(&wait.serial));
        waits.sort_by_key(|wait| (wait.deadline, wait.serial));
        waits
    }

    /// Records that `wait` is being woken, and sets a repeating alarm again.
    pub(crate) fn mark_fired(&mut self, wait: Wait) -> io::Result<()> {
        match wait.kind {
            WaitKind::Alarm { interval } if interval.is_zero() => self.withdraw(wait),
            WaitKind::Alarm { interval } => {
                self.write_slot(wait, offset_of!(Slot, deadline), nanos(self.now() + interval))
            }
            _ => {
                self.fired.insert(wait.serial);
                Ok(())
            }
        }
    }

    /// Frees the slot of a wait whose owner can't do so.
    pub(crate) fn withdraw(&self, wait: Wait) -> io::Result<()> {
        self.write_slot(wait, offset_of!(Slot, kind), 0)?;
        self.write_slot(wait, offset_of!(Slot, owner), 0)
    }

    fn write_slot(&self, wait: Wait, field: usize, value: i64) -> io::Result<()> {
        self.write(offset_of!(Page, slots) + wait.slot * size_of::<Slot>() + field, value)
    }

    fn write(&self, offset: usize, value: i64) -> io::Result<()> {
        self.file.write_all_at(&value.to_ne_bytes(), offset as u64)
    }

    fn read(&self, offset: usize) -> i64 {
        let mut bytes = [0; 8];
        self.file.read_exact_at(&mut bytes, offset as u64).map_or(0, |()| i64::from_ne_bytes(bytes))
    }
}

fn parse(slot: usize, bytes: &[u8]) -> Option<Wait> {
    let field = |offset: usize| bytes[offset..].first_chunk().copied().map(i64::from_ne_bytes);
    let kind = match field(offset_of!(Slot, kind))? {
        kind::WAIT => WaitKind::Plain,
        kind::SLICE => WaitKind::Slice,
        kind::POLLING => WaitKind::Polling,
        kind::ALARM => WaitKind::Alarm { interval: duration(field(offset_of!(Slot, interval))?) },
        _ => return None,
    };
    Some(Wait {
        owner: field(offset_of!(Slot, owner))?.try_into().ok()?,
        kind,
        deadline: duration(field(offset_of!(Slot, deadline))?),
        slot,
        serial: field(offset_of!(Slot, serial))?,
    })
}

fn duration(nanos: i64) -> Duration {
    Duration::from_nanos(nanos.try_into().unwrap_or(0))
}

/// Capped at 140 years, so that the library's sums can't overflow.
fn nanos(time: Duration) -> i64 {
    i64::try_from(time.as_nanos()).unwrap_or(i64::MAX).min(i64::MAX / 2)
}
