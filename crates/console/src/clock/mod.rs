//! Virtual time and seeded entropy: our side of the page that we share with the library that is
//! preloaded into programs. That library calls this side, with the loop in `console`, the watcher.
//!
//! The page is read and written as a file, never mapped, so that a program which truncates it
//! can't crash the grader. Nothing in it is trusted.

mod file_times;
mod page;
mod seed;

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::mem::offset_of;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::time::Duration;

pub(crate) use file_times::FileTimes;
use page::{Page, SLOTS, Slot, kind};
pub use seed::Seed;

use crate::os::BACKEND;
pub(crate) use crate::os::PRELOAD_NAME;

/// The library that is preloaded into programs; `None` on a system that has none.
pub fn preload() -> Option<&'static [u8]> {
    BACKEND.preload()
}

/// The clock of one process tree. Times count from the program's start.
pub(crate) struct Clock {
    file: File,
    /// Waits already woken, which their owners have yet to withdraw.
    fired: HashSet<i64>,
    calendar: Duration,
    inputs: i64,
    files: Option<FileTimes>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WaitKind {
    /// A sleep, or a wait on a lock or on descriptors.
    Plain,
    /// A runtime's time slice, which may end without time passing.
    Slice,
    /// A sleep between checks for a key.
    Polling,
    /// A pause that the library puts between checks for a key, where the program has none.
    Spinning,
    /// A moment of real time in which the JVM waits for its own threads. It is still at work.
    Nap,
    Alarm {
        interval: Duration,
    },
}

/// A deadline that a thread or process has registered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Wait {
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
        // Written, not just lengthened: on a full disk a hole would crash the program that fills it.
        file.write_all_at(&vec![0; size_of::<Page>()], 0)?;
        let clock = Self { file, fired: HashSet::new(), calendar, inputs: 0, files: None };
        clock.write(offset_of!(Page, epoch), nanos(calendar))?;
        clock.write(offset_of!(Page, seed), seed.value().cast_signed())?;
        Ok(clock)
    }

    /// Dates the program's files by this clock, from now on. Call it before the program starts.
    pub(crate) fn date_files(&mut self, files: FileTimes) -> io::Result<()> {
        files.date_before(self.calendar);
        self.write(offset_of!(Page, files_since), nanos(files.real_start))?;
        self.files = Some(files);
        Ok(())
    }

    pub fn now(&self) -> Duration {
        self.read_from::<3>(offset_of!(Page, waited)).into_iter().map(duration).sum()
    }

    /// What the calendar read at the start, since 1970.
    pub(crate) fn calendar(&self) -> Duration {
        self.calendar
    }

    /// Changes whenever the program reads its clock.
    pub(crate) fn readings(&self) -> i64 {
        self.read(offset_of!(Page, readings))
    }

    /// Whether real time passes on top of virtual time, as it does for the JVM.
    pub(crate) fn flows(&self) -> bool {
        self.read(offset_of!(Page, flows_since)) != 0
    }

    pub(crate) fn has_real_timer(&self) -> bool {
        self.read(offset_of!(Page, has_real_timer)) != 0
    }

    pub(crate) fn stood_still(&self) -> bool {
        self.read(offset_of!(Page, stood_still)) != 0
    }

    pub(crate) fn has_timed_work(&self) -> bool {
        self.read(offset_of!(Page, has_timed_work)) != 0
    }

    /// Makes the clock follow CPU time. Call it before the program starts.
    pub(crate) fn count_work(&self) -> io::Result<()> {
        self.write(offset_of!(Page, counts_work), 1)
    }

    /// How many threads were joined, and how many detached.
    pub(crate) fn joined_and_detached(&self) -> [usize; 2] {
        self.read_from(offset_of!(Page, joined)).map(|count| count.try_into().unwrap_or(0))
    }

    /// Whether any process has loaded the library.
    pub(crate) fn is_attached(&self) -> bool {
        self.read(offset_of!(Page, attached)) > 0
    }

    /// Moves the clock forward to `time`, if it is not there yet.
    pub(crate) fn advance_to(&self, time: Duration) -> io::Result<()> {
        self.add(offset_of!(Page, waited), time.saturating_sub(self.now()))
    }

    /// Moves the clock forward, and with it the count of CPU time that C's `clock` gives.
    pub(crate) fn add_computing_time(&self, time: Duration) -> io::Result<()> {
        self.add(offset_of!(Page, computed), time)
    }

    /// What the program did with its clock so far was no busy-wait.
    pub(crate) fn begin_turn(&mut self, has_typed: bool) -> io::Result<()> {
        if has_typed {
            self.inputs += 1;
            self.write(offset_of!(Page, inputs), self.inputs)?;
        }
        self.write(offset_of!(Page, streak), 0)?;
        self.write(offset_of!(Page, stood_still), 0)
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

    fn add(&self, offset: usize, time: Duration) -> io::Result<()> {
        if time.is_zero() {
            return Ok(());
        }
        self.date_new_files();
        self.write(offset, nanos(duration(self.read(offset)).saturating_add(time)))
    }

    /// Gives the files that were written since the clock last moved the time that it reads.
    fn date_new_files(&self) {
        let has_written = |_: &&FileTimes| self.read(offset_of!(Page, writes_files)) != 0;
        if let Some(files) = self.files.as_ref().filter(has_written) {
            let (present, flows_since) =
                (nanos(self.calendar + self.now()), self.read(offset_of!(Page, flows_since)));
            files.date_new(|real| duration(page::file_time(nanos(real), present, flows_since)));
        }
    }

    fn read(&self, offset: usize) -> i64 {
        self.read_from::<1>(offset)[0]
    }

    /// Fields that follow one another; zeroes, if the program has cut the page short.
    fn read_from<const COUNT: usize>(&self, offset: usize) -> [i64; COUNT] {
        let mut bytes = [[0; 8]; COUNT];
        let read = self.file.read_exact_at(bytes.as_flattened_mut(), offset as u64);
        read.map_or([0; COUNT], |()| bytes.map(i64::from_ne_bytes))
    }
}

/// A later run in the same folder finds the files as this one left them.
impl Drop for Clock {
    fn drop(&mut self) {
        self.date_new_files();
    }
}

#[cfg(test)]
impl Wait {
    pub(crate) fn example(owner: i32, kind: WaitKind, deadline: Duration) -> Self {
        Self { owner, kind, deadline, slot: 0, serial: 0 }
    }
}

fn parse(slot: usize, bytes: &[u8]) -> Option<Wait> {
    let field = |offset: usize| bytes[offset..].first_chunk().copied().map(i64::from_ne_bytes);
    let kind = match field(offset_of!(Slot, kind))? {
        kind::WAIT => WaitKind::Plain,
        kind::SLICE => WaitKind::Slice,
        kind::POLLING => WaitKind::Polling,
        kind::SPINNING => WaitKind::Spinning,
        kind::NAP => WaitKind::Nap,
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
