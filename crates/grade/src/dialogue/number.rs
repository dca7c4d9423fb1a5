//! Numbers in text, compared within a tolerance.
//!
//! The arithmetic is decimal: in floating point 0.3 and 0.4 differ by more than 0.1, and 25! does
//! not differ from 25! + 1.

use std::ops::Range;
use std::sync::LazyLock;

use num_bigint::BigInt;
use regex::Regex;

use super::placeholder::number_length;

/// Beyond what a double can hold.
const MAX_EXPONENT: u32 = 400;

static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^-?[1-9][0-9]{0,2}(,[0-9]{3}){1,100}(\.[0-9]{1,100})?(?-u:\b)")
        .expect("it is valid")
});

/// Whether two numbers, as programs print them, differ by no more than `tolerance`.
pub fn is_within(expected: &str, actual: &str, tolerance: f64) -> bool {
    let numbers = (decimal(expected), decimal(actual), decimal(&format!("{tolerance:e}")));
    let (Some(expected), Some(actual), Some(tolerance)) = numbers else { return false };
    let unit = expected.1.min(actual.1).min(tolerance.1);
    let scaled =
        |(digits, exponent): (BigInt, i32)| digits * BigInt::from(10).pow(exponent.abs_diff(unit));
    (scaled(expected) - scaled(actual)).magnitude() <= scaled(tolerance).magnitude()
}

/// Its digits, and the power of ten that they are multiplied by.
fn decimal(text: &str) -> Option<(BigInt, i32)> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{}{fraction}", whole.replace(',', "")).parse().ok()?;
    Some((digits, exponent - i32::try_from(fraction.len()).ok()?))
}

/// Where the numbers of a text stand. The `1` of `Player1` is part of a name.
pub(super) fn find_all(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (at, first) in text.match_indices(|c: char| c.is_ascii_digit() || c == '-' || c == '.') {
        if found.last().is_some_and(|last| at < last.end) {
            continue;
        }
        let Some(length) = number_length(&text[at..], true) else { continue };
        let follows = |test: fn(char) -> bool| text[..at].ends_with(test);
        let is_number = match first {
            "-" => !follows(|c| c.is_alphanumeric() || c == ')'),
            "." => !follows(|c| c.is_alphanumeric() || c == '.'),
            _ => !follows(|c| c.is_ascii_alphanumeric()) || text[at..at + length].contains('.'),
        };
        found.extend(is_number.then_some(at..at + length));
    }
    found
}

/// If both texts start with a number, and those are near enough: the length of each.
pub(super) fn near(expected: &str, actual: &str, tolerance: f64) -> Option<(usize, usize)> {
    let grouped = |text| THOUSANDS.find(text).map(|found| found.end());
    let plain = |text: &str| number_length(text, true).filter(|_| !text.starts_with('+'));
    let lengths =
        grouped(expected).zip(grouped(actual)).or_else(|| plain(expected).zip(plain(actual)))?;
    let (expected, actual) = (&expected[..lengths.0], &actual[..lengths.1]);
    // The zero of `1:05` or `007` is no decimal place.
    let (wanted, got) = (whole_part(expected), whole_part(actual));
    let is_padded = |digits: &str| digits.len() > 1 && digits.starts_with('0');
    let is_written_alike = wanted.len() == got.len() || !(is_padded(wanted) || is_padded(got));
    (is_written_alike && is_within(expected, actual, tolerance)).then_some(lengths)
}

fn whole_part(number: &str) -> &str {
    number.trim_start_matches('-').split(['.', 'e', 'E']).next().unwrap_or_default()
}
