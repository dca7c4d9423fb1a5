//! Versions of Python, and the ranges that a snippet can ask for.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use crate::patterns::pattern;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub [u32; 3]);

impl FromStr for Version {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        numbers(text).and_then(|numbers| numbers.try_into().ok()).map(Self).ok_or(())
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(formatter, "{major}.{minor}.{patch}")
    }
}

fn numbers(text: &str) -> Option<Vec<u32>> {
    text.split('.').map(|number| number.parse().ok()).collect()
}

/// Conditions that a version must all meet. Only as many numbers count as a condition gives, so
/// `<=3.11` takes in 3.11.7.
#[derive(Debug, Clone, Default)]
pub(super) struct Range(Vec<(Vec<u32>, &'static [Ordering])>);

static CONDITION: LazyLock<Regex> = LazyLock::new(|| {
    let version = r"([0-9]+(?:\.[0-9]+){0,2})(?:\.[*x])?";
    pattern(&format!(
        r"^([<>=!~]=|[<>=])?\s*{version}(?:(\+)|\s*(?:-|–|to|\.\.)\s*{version})?[,\s]*"
    ))
});

impl Range {
    pub(super) fn parse(text: &str) -> Option<Self> {
        use Ordering::{Equal, Greater, Less};
        let (mut conditions, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let found = CONDITION.captures(rest)?;
            let is_open = found.get(3).or(found.get(4)).is_some();
            let (operator, bound) = (found.get(1).map_or("", |m| m.as_str()), numbers(&found[2])?);
            let allowed: &[Ordering] = match (operator, is_open) {
                ("", true) | (">=" | "~=", false) => &[Greater, Equal],
                ("" | "=" | "==", false) => &[Equal],
                ("<=", false) => &[Less, Equal],
                ("!=", false) => &[Less, Greater],
                ("<", false) => &[Less],
                (">", false) => &[Greater],
                _ => return None,
            };
            if operator == "~=" {
                conditions.push((bound[..bound.len() - 1].to_vec(), &[Equal][..]));
            }
            conditions.push((bound, allowed));
            if let Some(last) = found.get(4) {
                conditions.push((numbers(last.as_str())?, &[Less, Equal]));
            }
            rest = &rest[found[0].len()..];
        }
        Some(Self(conditions))
    }

    pub(super) fn contains(&self, version: Version) -> bool {
        self.0.iter().all(|(bound, allowed)| allowed.contains(&version.0[..bound.len()].cmp(bound)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_are_read_as_people_write_them() {
        let minors = |text| -> Vec<u32> {
            let range = Range::parse(text).unwrap();
            (8..=12).filter(|&minor| range.contains(Version([3, minor, 4]))).collect()
        };
        for text in [">=3.10", "3.10+", "> 3.9", "~=3.10"] {
            assert_eq!(minors(text), [10, 11, 12], "{text}");
        }
        for text in ["3.9-3.10", ">=3.9, <3.11", ">=3.9 <=3.10", "3.9 to 3.10"] {
            assert_eq!(minors(text), [9, 10], "{text}");
        }
        for text in ["3.10", "==3.10.*", "~=3.10.2"] {
            assert_eq!(minors(text), [10], "{text}");
        }
        assert_eq!(minors("3.x, !=3.9"), [8, 10, 11, 12]);
        for text in ["new", ">=3.9+", "3.9 or so", "3.99999999999"] {
            assert!(Range::parse(text).is_none(), "{text}");
        }
    }
}
