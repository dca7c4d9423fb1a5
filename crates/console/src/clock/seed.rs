//! Everything that a seed decides. Changing any of it changes every student's inputs.

use std::time::Duration;

use super::page::{GOLDEN, MILLISECOND, SECOND, mix};

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
/// 2026-01-05, at midnight UTC.
const FIRST_DAY: u64 = 1_767_571_200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Seed(u64);

impl Seed {
    pub fn new(number: u64) -> Self {
        Self(mix(number.wrapping_add(GOLDEN)))
    }

    /// An independent seed for the part of a run that `label` names.
    pub fn for_part(self, label: &str) -> Self {
        label.bytes().fold(Self::new(self.0), |seed, byte| Self::new(seed.0 ^ u64::from(byte)))
    }

    pub fn value(self) -> u64 {
        self.0
    }

    /// When a run starts: in office hours, so that a game does not cross midnight by chance, and
    /// early in a second. It varies to the nanosecond, because programs seed from the time.
    pub fn calendar(self) -> Duration {
        let day = self.for_part("day").0 % 300;
        let second = 9 * HOUR + self.for_part("second").0 % (8 * HOUR);
        let nanos = self.for_part("nanosecond").0 % (SECOND - 200 * MILLISECOND).cast_unsigned();
        Duration::from_secs(FIRST_DAY + day * DAY + second) + Duration::from_nanos(nanos)
    }

    /// The process id to give a program where we can choose, because programs seed from that too.
    pub(crate) fn process_id(self) -> u32 {
        1000 + (self.for_part("process").0 % 20_000) as u32
    }
}
