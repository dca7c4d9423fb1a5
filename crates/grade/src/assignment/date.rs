//! The key `date`: when the virtual clock starts.

use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_text::yaml::{Node, Reader};
use jiff::civil::{Date, DateTime};

const DAY: u64 = 24 * 3600;
const EXPECTED: &str =
    "a day from 1971 to 2099, such as `2024-02-29`, or a day and time, such as `2024-02-29 14:30`";

/// Programs run in UTC, so they see just what the assignment says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StartDate {
    seconds_since_1970: u64,
    has_time: bool,
}

impl StartDate {
    pub(super) fn read(reader: &mut Reader, node: &Node) -> Option<Self> {
        reader.scalar(node, EXPECTED, Self::parse)
    }

    fn parse(text: &str) -> Option<Self> {
        // The parser would drop any other zone without a word.
        let text = text.strip_suffix('Z').unwrap_or(text);
        let time_of_day = text.split_once(['T', 't', ' ']).map(|(_, time)| time);
        if time_of_day.is_some_and(|time| time.contains(['+', '-', '['])) {
            return None;
        }
        let start: DateTime = text.parse().ok()?;
        let seconds = start.duration_since(Date::constant(1970, 1, 1).into()).as_secs();
        (1971..2100).contains(&start.year()).then_some(Self {
            seconds_since_1970: seconds.cast_unsigned(),
            has_time: time_of_day.is_some(),
        })
    }

    /// What the calendar reads at the start. What the date leaves open varies with the seed,
    /// because programs seed from the time.
    pub(crate) fn calendar(self, seed: Seed) -> Duration {
        let usual = seed.calendar();
        let time_of_day = if self.has_time { 0 } else { usual.as_secs() % DAY };
        Duration::new(self.seconds_since_1970 + time_of_day, usual.subsec_nanos())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_or_a_day_and_time_is_read_and_nothing_else() {
        let seconds = |text| StartDate::parse(text).map(|it| (it.seconds_since_1970, it.has_time));
        assert_eq!(seconds("2024-02-29"), Some((1_709_164_800, false)));
        for text in ["2024-02-29 14:30", "2024-02-29T14:30:00", "2024-02-29T14:30:00Z"] {
            assert_eq!(seconds(text), Some((1_709_217_000, true)), "{text}");
        }
        for text in
            ["2023-02-29", "29/02/2024", "1969-07-20", "2100-01-01", "2024-02-29T14:30+02:00"]
        {
            assert_eq!(seconds(text), None, "{text}");
        }
    }
}
