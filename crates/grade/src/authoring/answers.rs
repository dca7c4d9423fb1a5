//! Tells whether a typed line answers something that varies, and what formula might give it.
//!
//! An input depends on the seed if other seeds reply to it the way the recorded seed replies to a
//! different input: "Wrong", say, where the recording has "Correct".

use std::collections::BTreeSet;

use gradeline_console::session::Turn;

use super::varying::{Hole, likeness};
use crate::dialogue::{Captures, Expression, Names};

/// An expression over captures, and its value in the recorded run.
pub(super) struct Formula {
    pub source: String,
    pub value: String,
}

/// How the recorded run replies to one input, and to others in its place.
pub(super) struct Replies<'a> {
    pub recorded: &'a Turn,
    /// Only those that differ from it in wording.
    pub to_others: Vec<Turn>,
}

/// What a person might work out from these placeholders.
pub(super) fn formulas(holes: &[Hole]) -> Vec<Formula> {
    let recent = &holes[holes.len().saturating_sub(4)..];
    let mut sources = Vec::new();
    let numbers: Vec<_> = recent.iter().filter(|it| it.is_number).map(|it| &*it.name).collect();
    if let [.., a, b] = numbers[..] {
        sources.extend(["+", "-", "*", "//"].map(|operator| format!("{a} {operator} {b}")));
        sources.extend((numbers.len() > 2).then(|| numbers.join(" + ")));
    }
    let (mut names, mut captures) = (Names::new(), Captures::default());
    for Hole { name, text, is_number } in recent.iter().rev() {
        let number = serde_json::from_str(text).ok().filter(|_| *is_number);
        captures.set(name, &number.unwrap_or_else(|| text.as_str().into()));
        names.insert(name.clone());
        sources.push(name.clone());
        if !is_number {
            sources.extend([format!("calc({name})"), format!("{name} | lower")]);
        }
    }
    let formula = |source: String| {
        let value = Expression::parse(&source, &names).ok()?.render(&captures).ok()?;
        Some(Formula { source, value })
    };
    sources.into_iter().filter_map(formula).collect()
}

impl Formula {
    /// For an answer that misses its value on purpose.
    pub(super) fn missed_by(&self, line: &str) -> Option<String> {
        let offset = line.parse::<i64>().ok()?.checked_sub(self.value.parse().ok()?)?;
        let sign = if offset < 0 { '-' } else { '+' };
        (offset != 0).then(|| format!("{} {sign} {}", self.source, offset.unsigned_abs()))
    }
}

/// Lines that are surely not the same answer as `line`.
pub(super) fn other_lines(line: &str) -> Vec<String> {
    match line.parse::<i32>() {
        Ok(number) => [1, -1, 1000, -1000].map(|by| (i64::from(number) + by).to_string()).to_vec(),
        Err(_) => vec![format!("x{line}")],
    }
}

impl Replies<'_> {
    /// Whether `reply`, from another seed, treats the input as a different one.
    pub(super) fn rejects(&self, reply: &Turn) -> bool {
        let own: BTreeSet<_> = words(&self.recorded.text).collect();
        let theirs: BTreeSet<_> = words(&reply.text).collect();
        self.to_others.iter().any(|other| {
            is_alike(other, reply)
                || words(&other.text).any(|it| !own.contains(it) && theirs.contains(it))
        })
    }
}

pub(super) fn goes_same_way(a: &Turn, b: &Turn) -> bool {
    std::mem::discriminant(&a.phase) == std::mem::discriminant(&b.phase)
        && a.exit_code() == b.exit_code()
}

/// Whether only numbers and signs differ.
pub(super) fn is_alike(a: &Turn, b: &Turn) -> bool {
    goes_same_way(a, b) && words(&a.text).eq(words(&b.text))
}

/// `recorded`, with each line swapped for its like in a run that has gone another way. Such a run
/// still shows what varies in a question, though not what the reply to a right answer is.
pub(super) fn borrow_lines(recorded: &str, stray: &str) -> String {
    /// The question is at the end of a turn.
    const LAST_LINES: usize = 40;
    let mut lines: Vec<_> = recorded.split('\n').collect();
    for line in lines.iter_mut().rev().take(LAST_LINES) {
        let scored =
            stray.rsplit('\n').take(LAST_LINES).map(|other| (likeness(line, other), other));
        let best = scored.filter(|(score, _)| *score > 0.7).max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, other)) = best {
            *line = other;
        }
    }
    lines.join("\n")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}
