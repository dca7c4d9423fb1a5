//! Durations, sizes, points, and the limits made of them.

use std::time::Duration;

use gradeline_console::limits::Limits;
use gradeline_text::yaml::{Node, Reader};

use super::{Penalty, keys};

/// Far beyond any test, and far short of overflowing a clock.
const MAX_SECONDS: f64 = 1e9;
const MAX_BYTES: f64 = 1e15;
const MAX_POINTS: f64 = 1e9;

/// A number from 0 to `max`, and the unit after it in lower case.
fn split(text: &str, max: f64) -> Option<(f64, String)> {
    let number = text.trim_end_matches(|c: char| c.is_alphabetic() || c == '%');
    let value: f64 = number.trim().parse().ok().filter(|value| (0.0..=max).contains(value))?;
    Some((value, text[number.len()..].to_lowercase()))
}

pub(super) fn parse_duration(text: &str) -> Option<Duration> {
    let (value, unit) = split(text, MAX_SECONDS)?;
    let nanoseconds = match unit.as_str() {
        "us" | "µs" => 1e3,
        "ms" => 1e6,
        "" | "s" | "sec" | "second" | "seconds" => 1e9,
        "m" | "min" | "minute" | "minutes" => 60e9,
        "h" | "hour" | "hours" => 3600e9,
        "d" | "day" | "days" => 86_400e9,
        _ => return None,
    } * value;
    (nanoseconds <= MAX_SECONDS * 1e9).then(|| Duration::from_nanos(nanoseconds.round() as u64))
}

/// A kilobyte is 1,024 bytes however it is spelt, as in the tools that set such limits.
fn parse_size(text: &str) -> Option<u64> {
    let (value, unit) = split(text, MAX_BYTES)?;
    let power = match unit.as_str() {
        "" | "b" | "bytes" => 0,
        "k" | "kb" | "kib" => 1,
        "m" | "mb" | "mib" => 2,
        "g" | "gb" | "gib" => 3,
        _ => return None,
    };
    let bytes = value * 1024_f64.powi(power);
    (1.0..=MAX_BYTES).contains(&bytes).then_some(bytes as u64)
}

pub(super) fn duration(reader: &mut Reader, node: &Node) -> Option<Duration> {
    reader.scalar(node, "a duration such as 5s, 100ms or 2m", parse_duration)
}

pub(super) fn points(reader: &mut Reader, node: &Node) -> Option<f64> {
    reader.scalar(node, "a number of points, 0 or more", |text| {
        split(text, MAX_POINTS).filter(|(_, unit)| unit.is_empty()).map(|(value, _)| value)
    })
}

/// From 0 to 1.
pub(super) fn share(reader: &mut Reader, node: &Node) -> Option<f64> {
    reader.scalar(node, "a share such as 80%", |text| match split(text, 100.0)? {
        (value, unit) if unit == "%" => Some(value / 100.0),
        (value, unit) => (unit.is_empty() && value <= 1.0).then_some(value),
    })
}

pub(super) fn penalty(reader: &mut Reader, node: &Node) -> Option<Penalty> {
    reader.scalar(node, "a share such as 10%, or a number of points", |text| {
        let (value, unit) = split(text, MAX_POINTS)?;
        match unit.as_str() {
            "%" if value <= 100.0 => Some(Penalty::Percent(value)),
            "" | "point" | "points" => Some(Penalty::Points(value)),
            _ => None,
        }
    })
}

/// The limits that the file sets.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct GivenLimits {
    cpu: Option<Duration>,
    wall: Option<Duration>,
    memory: Option<u64>,
    output: Option<u64>,
    processes: Option<u64>,
    disk: Option<u64>,
}

impl GivenLimits {
    /// Takes those that `node` sets, and keeps the others.
    pub(super) fn read(&mut self, reader: &mut Reader, node: &Node) {
        let fields = reader.fields(node, &keys::names(keys::LIMITS));
        for (key, limit) in [("cpu", &mut self.cpu), ("wall", &mut self.wall)] {
            if let Some(node) = fields.get(key) {
                *limit = reader.scalar(node, "a duration above 0, such as 5s or 2m", |text| {
                    parse_duration(text).filter(|duration| !duration.is_zero())
                });
            }
        }
        let sizes =
            [("memory", &mut self.memory), ("output", &mut self.output), ("disk", &mut self.disk)];
        for (key, limit) in sizes {
            if let Some(node) = fields.get(key) {
                *limit = reader.scalar(node, "a size above 0, such as 512MB or 64KB", parse_size);
            }
        }
        if let Some(node) = fields.get("processes") {
            self.processes = reader.scalar(node, "a whole number, 1 or more", |text| {
                text.parse::<u32>().ok().filter(|count| *count > 0).map(u64::from)
            });
        }
    }

    pub(super) fn over(self, defaults: Limits) -> Limits {
        let cpu = self.cpu.unwrap_or(defaults.cpu);
        Limits {
            cpu,
            // Or a higher `cpu` alone could never be used up.
            wall: self.wall.unwrap_or(defaults.wall.max(2 * cpu)),
            memory: self.memory.unwrap_or(defaults.memory),
            output: self.output.unwrap_or(defaults.output),
            processes: self.processes.unwrap_or(defaults.processes),
            disk: self.disk.unwrap_or(defaults.disk),
        }
    }
}
