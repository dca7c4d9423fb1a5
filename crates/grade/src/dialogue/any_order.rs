//! `order: any`: gives each line of a pattern a line of the text to itself.

use std::collections::BTreeSet;
use std::ops::Range;

use super::align::fit;
use super::mismatch::{Mismatch, shortened};
use super::pattern::{Ending, Line, Piece};
use super::{Captures, MatchMode, Matching, Pattern, loose, number};

/// How many times a line may be tried against another.
const TRIES: usize = 100_000;
const TRIES_A_LINE: usize = 20;
/// The search recurses once for each line that it moves aside, or takes back.
const MAX_DEPTH: usize = 500;

/// Which line of the text each line of the pattern stands for.
pub(super) struct Pairing<'a> {
    matching: Matching,
    wanted: Vec<&'a Line>,
    actual: Vec<&'a str>,
    /// The pattern has a `...`.
    allows_more: bool,
    /// Both end in a prompt, which can only be paired with the other.
    has_prompt: bool,
    /// For each line of the text, the line of the pattern.
    owners: Vec<Option<usize>>,
    captures: Captures,
    tries: usize,
}

impl<'a> Pairing<'a> {
    pub(super) fn find(
        pattern: &'a Pattern,
        text: &'a str,
        matching: Matching,
        captures: &Captures,
    ) -> Self {
        let is_loose = matching.mode == MatchMode::Loose;
        let counts = |text: &str| !is_loose || !loose::marks(text).is_empty();
        let is_wanted = |line: &Line| !line.is_any() && counts(&line.shown(captures));
        let actual: Vec<_> = text.split('\n').filter(|line| counts(line)).collect();
        let mut pairing = Self {
            matching,
            wanted: pattern.lines.iter().filter(|line| is_wanted(line)).collect(),
            allows_more: pattern.lines.iter().any(Line::is_any),
            has_prompt: pattern.ending == Ending::Prompt
                && pattern.lines.last().is_some_and(is_wanted),
            owners: vec![None; actual.len()],
            captures: captures.clone(),
            tries: TRIES + TRIES_A_LINE * actual.len(),
            actual,
        };
        if !(pairing.has_dependent_line() && pairing.backtrack(0)) {
            pairing.tries += TRIES;
            pairing.pair_each();
        }
        pairing
    }

    /// Whether a line holds a value that is worked out from a capture of another line.
    fn has_dependent_line(&self) -> bool {
        let pieces = || self.wanted.iter().flat_map(|line| &line.pieces).map(|(piece, _)| piece);
        let is_read = |name: &str| {
            pieces().any(|piece| matches!(piece, Piece::Fixed(template) if template.reads(name)))
        };
        self.wanted.len() <= MAX_DEPTH
            && pieces().any(|piece| matches!(piece, Piece::Capture(it) if is_read(&it.name)))
    }

    /// The captures after `wanted` has matched `actual`, if it does.
    fn try_pair(&mut self, wanted: usize, actual: usize) -> Option<Captures> {
        self.tries = self.tries.checked_sub(1)?;
        let (is_prompt, is_last) =
            (wanted + 1 == self.wanted.len(), actual + 1 == self.actual.len());
        if self.has_prompt && is_prompt != is_last {
            return None;
        }
        let mut captures = self.captures.clone();
        fit(self.wanted[wanted], self.actual[actual], self.matching, &mut captures)?;
        Some(captures)
    }

    /// Tries every pairing of the lines from `wanted` on, since one choice changes what others mean.
    fn backtrack(&mut self, wanted: usize) -> bool {
        if wanted == self.wanted.len() {
            return true;
        }
        for actual in 0..self.actual.len() {
            if self.owners[actual].is_none()
                && let Some(captures) = self.try_pair(wanted, actual)
            {
                let before = std::mem::replace(&mut self.captures, captures);
                self.owners[actual] = Some(wanted);
                if self.backtrack(wanted + 1) {
                    return true;
                }
                (self.owners[actual], self.captures) = (None, before);
            }
        }
        false
    }

    /// Finds a largest pairing. Each line looks first where it would stand if the text were sorted,
    /// so a long text that is right takes few tries.
    fn pair_each(&mut self) {
        let keyed = |(index, line): (usize, &&str)| (sort_key(line), index);
        let mut free: BTreeSet<_> = self.actual.iter().enumerate().map(keyed).collect();
        let earlier = self.captures.clone();
        for wanted in 0..self.wanted.len() {
            let key = (sort_key(&self.wanted[wanted].shown(&self.captures)), 0);
            let (mut above, mut below) = (free.range(&key..), free.range(..&key).rev());
            let outwards = std::iter::from_fn(|| match [above.next(), below.next()] {
                [None, None] => None,
                next => Some(next.into_iter().flatten()),
            });
            let found = outwards.flatten().take(self.tries).find_map(|entry| {
                let is_free = self.owners[entry.1].is_none();
                Some((entry.clone(), is_free.then(|| self.try_pair(wanted, entry.1))??))
            });
            if let Some((entry, captures)) = found {
                (self.owners[entry.1], self.captures) = (Some(wanted), captures);
                free.remove(&entry);
            } else if self.tries > 0 {
                self.move_aside(wanted, &mut vec![false; self.actual.len()], 0);
            }
        }
        // Lines may have changed hands, so the captures are read again, in the order written.
        self.captures = earlier;
        let mut pairs: Vec<_> =
            self.owners.iter().enumerate().filter_map(|(at, it)| Some(((*it)?, at))).collect();
        pairs.sort_unstable();
        for (wanted, actual) in pairs {
            let (line, text) = (self.wanted[wanted], self.actual[actual]);
            if fit(line, text, self.matching, &mut self.captures).is_none() {
                self.owners[actual] = None;
            }
        }
    }

    /// Finds `wanted` a line, if need be one whose owner can make do with another.
    fn move_aside(&mut self, wanted: usize, seen: &mut [bool], depth: usize) -> bool {
        for actual in 0..self.actual.len().min(self.tries) {
            if seen[actual] || depth == MAX_DEPTH || self.try_pair(wanted, actual).is_none() {
                continue;
            }
            seen[actual] = true;
            if self.owners[actual].is_none_or(|owner| self.move_aside(owner, seen, depth + 1)) {
                self.owners[actual] = Some(wanted);
                return true;
            }
        }
        false
    }

    /// The lines of the text that should not be there.
    fn extra(&self) -> impl Iterator<Item = &'a str> {
        let lines = self.actual.iter().zip(&self.owners);
        lines.filter(|(_, owner)| owner.is_none() && !self.allows_more).map(|(line, _)| *line)
    }

    /// Whether nothing in the text is wrong, though lines may be missing.
    pub(super) fn has_nothing_extra(&self) -> bool {
        self.extra().all(str::is_empty)
    }

    /// The captures, if every line has its partner.
    pub(super) fn verdict(self, subject: &str) -> Result<Captures, Mismatch> {
        let paired: BTreeSet<_> = self.owners.iter().flatten().collect();
        let missing = self.wanted.iter().enumerate().filter(|(index, _)| !paired.contains(index));
        let missing: Vec<_> = missing.map(|(_, line)| line.shown(&self.captures)).collect();
        let name = |line: &str| match line {
            "" => "a blank line".to_owned(),
            _ => format!("the line \"{}\"", shortened(line)),
        };
        let start = format!("The lines of {subject} may come in any order, but");
        let extra = self.extra().find(|line| !line.is_empty() || self.actual.len() > 1);
        let message = match (missing.first(), extra) {
            (None, None) => return Ok(self.captures),
            (Some(line), None) => format!("{start} {} is missing.", name(line)),
            (None, Some(extra)) => format!("{start} {} is one too many.", name(extra)),
            (Some(line), Some(extra)) => {
                format!("{start} {} is missing, and {} is one too many.", name(line), name(extra))
            }
        };
        // In the program's own order, so that a diff marks only what is wrong.
        let mut missing = missing.iter().map(String::as_str);
        let mut expected = Vec::new();
        for (line, owner) in self.actual.iter().zip(&self.owners) {
            let is_right = owner.is_some() || self.allows_more;
            expected.extend(if is_right { Some(*line) } else { missing.next() });
        }
        let end = expected.len().saturating_sub(self.has_prompt.into());
        expected.splice(end..end, missing);
        Err(Mismatch { message, expected: expected.join("\n"), actual: self.actual.join("\n") })
    }
}

/// Lines that may match each other sort side by side: by their letters, then by their numbers.
fn sort_key(line: &str) -> (String, Vec<i64>, String) {
    let value = |at: Range<usize>| (line[at].parse::<f64>().unwrap_or_default() * 1e6) as i64;
    let letters = line.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase);
    (letters.collect(), number::find_all(line).into_iter().map(value).collect(), line.to_owned())
}
