//! A second reading, in which one place of a line becomes several. It suits programs that show more
//! or less than the model beside the answers.

use std::collections::{BTreeMap, BTreeSet};

use super::super::play::Recording;
use super::lines::{Line, Slot};
use super::value::Value;

/// `lines` holds each run's.
pub(super) fn split_places(runs: &[&Recording], lines: &mut [Vec<Line>]) {
    split_columns(lines);
    for (run, lines) in runs.iter().zip(lines) {
        lines.iter_mut().for_each(|line| set_apart_what_was_asked_for(run, line));
    }
}

/// A table may have a column more or less, so each column is a place. Rows make a table if they
/// are all of one length, and some run has several.
fn split_columns(all: &mut [Vec<Line>]) {
    let (mut lengths, mut repeated) = (BTreeMap::<String, BTreeSet<usize>>::new(), BTreeSet::new());
    for lines in &*all {
        let mut seen = BTreeSet::new();
        for slot in lines.iter().flat_map(|it| &it.slots) {
            lengths.entry(slot.label.clone()).or_default().insert(slot.values.len());
            if !seen.insert(&slot.label) {
                repeated.insert(slot.label.clone());
            }
        }
    }
    let columns = |slot: Slot| {
        if lengths[&slot.label].len() > 1 || !repeated.contains(&slot.label) {
            return vec![slot];
        }
        let column = |(at, value): (usize, &Value)| Slot {
            label: format!("{}/{at}", slot.label),
            near: slot.near.clone(),
            values: vec![value.clone()],
        };
        slot.values.iter().filter(|it| **it != Value::EndOfRow).enumerate().map(column).collect()
    };
    for line in all.iter_mut().flatten() {
        line.slots = std::mem::take(&mut line.slots).into_iter().flat_map(columns).collect();
    }
}

/// In "Ann: 555", the name is an answer in a list of all, but only repeats the input in a look-up.
fn set_apart_what_was_asked_for(run: &Recording, line: &mut Line) {
    let Some(typed) = line.turn.checked_sub(1).and_then(|at| run.input.lines.get(at)) else {
        return;
    };
    if let [first, _, ..] = line.slots.as_mut_slice()
        && matches!(first.values.as_slice(), [Value::Text(text)] if typed.split(' ').next_back() == Some(text.as_str()))
    {
        first.label += " (typed)";
    }
}
