//! The rule for late work, and the times that it compares.

use std::sync::LazyLock;
use std::time::Duration;

use gradeline_results::Student;
use gradeline_text::yaml::{Node, Reader};
use jiff::SignedDuration;
use jiff::civil::{DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use regex::Regex;

use super::{Penalty, keys, quantity};

/// Ruby and spreadsheets put a space before the offset.
static OFFSET: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\s*(?:(Z)|UTC|GMT)$|\s+([+-]\d[\d:]*)$").expect("it is valid"));

/// What late work loses.
#[derive(Debug, Clone, PartialEq)]
pub struct LateRule {
    pub penalty: Penalty,
    /// Without it, the course site says what is late.
    pub due: Option<Moment>,
    /// The penalty is taken for each such period that has begun, and otherwise once.
    pub per: Option<Duration>,
    pub most: Option<Penalty>,
}

/// A time on a clock, and that clock's zone if it was given.
#[derive(Debug, Clone, PartialEq)]
pub struct Moment {
    time: DateTime,
    zone: Option<TimeZone>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Lateness {
    OnTime,
    By(Duration),
    /// The site only says that it was late.
    Unknown,
}

impl Moment {
    /// ISO 8601, with or without an offset or a zone's name. A day alone means its end.
    pub fn parse(text: &str) -> Option<Self> {
        let text = OFFSET.replace(text.trim(), |found: &regex::Captures| {
            found.get(2).map_or("Z", |offset| offset.as_str()).to_owned()
        });
        let pieces = Pieces::parse(text.as_ref()).ok()?;
        let zone = pieces.to_time_zone().ok()?.or(pieces.to_numeric_offset().map(TimeZone::fixed));
        Some(Self { time: pieces.date().to_datetime(pieces.time().unwrap_or(Time::MAX)), zone })
    }

    /// The same, but a deadline at one minute to the hour includes that minute.
    pub(crate) fn parse_deadline(text: &str) -> Option<Self> {
        let Self { time, zone } = Self::parse(text)?;
        let is_whole_minute = time.minute() == 59 && !text.contains(":59:");
        let time = time.with().second(if is_whole_minute { 59 } else { time.second() });
        Some(Self { time: time.subsec_nanosecond(999_999_999).build().ok()?, zone })
    }

    /// By the deadline's clock, so that a day is one on the calendar. A site's time without a zone
    /// is the course's own, and a deadline without one is this machine's.
    fn since(&self, deadline: &Self) -> SignedDuration {
        let in_zone = |zone: &TimeZone| {
            let instant = zone.to_timestamp(self.time).ok()?;
            Some(deadline.zone.clone().unwrap_or_else(TimeZone::system).to_datetime(instant))
        };
        self.zone.as_ref().and_then(in_zone).unwrap_or(self.time).duration_since(deadline.time)
    }

    /// A site's machines are not in the course's zone, so its own deadline says what `self` means.
    fn beside(&self, site: &Self) -> Self {
        match &self.zone {
            Some(_) => self.clone(),
            None if self.time.duration_since(site.time).abs() < SignedDuration::from_hours(20) => {
                site.clone()
            }
            None => Self { time: self.time, zone: site.zone.clone() },
        }
    }
}

/// `extension` and `handed_in` are what a person has given for this student.
pub(crate) fn lateness(
    rule: Option<&LateRule>,
    student: &Student,
    extension: Option<&Moment>,
    handed_in: Option<&Moment>,
) -> Lateness {
    let site_due = student.due.as_deref().and_then(Moment::parse_deadline);
    let own_due = rule.and_then(|rule| rule.due.as_ref());
    let own_due = own_due.map(|due| site_due.as_ref().map_or(due.clone(), |site| due.beside(site)));
    let due = extension.cloned().or(own_due).or(site_due);
    let handed_in = handed_in.cloned().or(student.handed_in.as_deref().and_then(Moment::parse));
    match due.zip(handed_in).map(|(due, handed_in)| handed_in.since(&due)) {
        Some(delay) if delay.is_positive() => Lateness::By(delay.unsigned_abs()),
        None if student.late => Lateness::Unknown,
        _ => Lateness::OnTime,
    }
}

impl LateRule {
    /// The least and the most that comes off `earned`. They differ if nobody has given the time.
    pub(crate) fn cost(&self, lateness: Lateness, is_extended: bool, earned: f64) -> (f64, f64) {
        let points = |penalty: Penalty| match penalty {
            Penalty::Percent(percent) => earned * percent / 100.0,
            Penalty::Points(points) => points,
        };
        let most = self.most.map_or(earned, points).min(earned);
        let cost = |periods: f64| (points(self.penalty) * periods).min(most);
        let (fewest, most) = match (lateness, self.per) {
            (Lateness::OnTime, _) => (0, 0),
            (Lateness::By(_), None) => (1, 1),
            (Lateness::By(delay), Some(per)) => {
                let periods = delay.as_nanos().div_ceil(per.as_nanos());
                (periods, periods)
            }
            (Lateness::Unknown, per) => {
                (u128::from(!is_extended), if per.is_some() { u128::MAX } else { 1 })
            }
        };
        (cost(fewest as f64), cost(most as f64))
    }
}

pub(super) fn read(reader: &mut Reader, node: &Node) -> Option<LateRule> {
    let fields = reader.fields(node, &keys::names(keys::LATE));
    let due = fields.get("due").and_then(|node| deadline(reader, node));
    let most = fields.get("most").and_then(|node| quantity::penalty(reader, node));
    let per = fields.get("per").and_then(|node| {
        // A bare number would be seconds, which nobody means.
        reader.scalar(node, "a period such as 1d or 6h", |text| {
            let text = if text.starts_with(char::is_alphabetic) {
                format!("1{text}")
            } else {
                text.into()
            };
            quantity::parse_duration(&text)
                .filter(|per| text.ends_with(char::is_alphabetic) && !per.is_zero())
        })
    });
    let node = reader.required(&fields, "penalty")?;
    Some(LateRule { penalty: quantity::penalty(reader, node)?, due, per, most })
}

const EXPECTED_TIME: &str = "a time such as 2026-03-01 23:59, 2026-03-01T23:59-05:00 or 2026-03-01";

pub(super) fn deadline(reader: &mut Reader, node: &Node) -> Option<Moment> {
    reader.scalar(node, EXPECTED_TIME, Moment::parse_deadline)
}

pub(super) fn moment(reader: &mut Reader, node: &Node) -> Option<Moment> {
    reader.scalar(node, EXPECTED_TIME, Moment::parse)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What 100 points lose at 10% a day, up to 25%.
    fn cost(due: &str, handed_in: &str, site_due: Option<&str>) -> f64 {
        let rule = LateRule {
            penalty: Penalty::Percent(10.0),
            due: Moment::parse_deadline(due),
            per: quantity::parse_duration("1d"),
            most: Some(Penalty::Percent(25.0)),
        };
        let (handed_in, due) = (Some(handed_in.to_owned()), site_due.map(str::to_owned));
        let student = Student { handed_in, due, ..Student::default() };
        rule.cost(lateness(Some(&rule), &student, None, None), false, 100.0).0
    }

    #[test]
    fn each_day_begun_is_charged_whatever_the_spelling() {
        for (due, handed_in, expected) in [
            ("2026-03-01 23:59", "2026-03-01T23:59:59", 0.0),
            ("2026-03-01", "2026-03-02T00:00:00", 10.0),
            ("2026-03-01 12:00", "2026-03-01T12:00:00", 0.0),
            ("2026-03-01 12:00", "2026-03-02T12:00:00", 10.0),
            ("2026-03-01 12:00", "2026-03-02T12:00:01", 20.0),
            ("2026-03-01", "2026-04-01T00:00:00", 25.0),
            ("2026-03-01T23:59-05:00", "2026-03-02 04:59:30.000000000 Z", 0.0),
            ("2026-03-01 23:59 UTC", "2026-03-01 16:30:00 -0800", 10.0),
        ] {
            assert_eq!(cost(due, handed_in, None), expected, "{due}, {handed_in}");
        }
    }

    #[test]
    fn a_sites_deadline_gives_the_zone_or_stands_in() {
        let site = Some("2026-03-01T20:59:00.000000-08:00");
        assert_eq!(cost("", "2026-03-01T21:30:00-08:00", site), 10.0);
        assert_eq!(cost("2026-03-01 23:59", "2026-03-01T21:30:00-08:00", site), 10.0);
        assert_eq!(cost("2026-03-05 23:59", "2026-03-05T21:30:00-08:00", site), 0.0);
    }
}
