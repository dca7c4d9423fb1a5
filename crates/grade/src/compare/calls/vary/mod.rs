//! Makes up arguments like those of the examples. Whatever holds in all the examples is kept,
//! since an argument that the handout does not allow would fail sound programs. This runs nothing.

mod number;
mod row;
mod sequence;
mod shape;
mod text;

use std::cmp::Ordering;

use gradeline_console::clock::Seed;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
pub(super) use row::Row;
use shape::Shape;

use super::example::Example;
use crate::compare::console::literals::Literals;
use crate::value::Value;

/// What is known of a place besides its values.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// Those of the part of the model that the call reaches.
    pub literals: &'a Literals,
    /// The function says yes or no to its text, so it must take any.
    pub is_predicate: bool,
    /// The value lies within a list or the like.
    pub is_inner: bool,
}

/// The state of making up one call.
pub(super) struct Draw {
    rng: ChaCha8Rng,
    /// The chance that a value repeats an earlier one.
    ties: f64,
    /// The chance that a number is one that the model compares with.
    specials: f64,
    /// Short lists and small numbers make a failure easy to read.
    is_small: bool,
    earlier: Vec<Value>,
}

impl Draw {
    pub fn new(seed: Seed) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed.value());
        let mut chance = || [0.0, 0.25, 0.6].choose(&mut rng).copied().unwrap_or_default();
        let (ties, specials) = (chance(), chance());
        Self { is_small: rng.random_bool(0.4), rng, ties, specials, earlier: Vec::new() }
    }

    fn chance(&mut self, chance: f64) -> bool {
        self.rng.random_bool(chance)
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.choose(&mut self.rng).cloned()
    }

    fn between(&mut self, least: usize, most: usize) -> usize {
        let most = if self.is_small { most.min(least.max(1) + 2) } else { most };
        self.rng.random_range(least.min(most)..=most)
    }
}

/// The arguments of `group`, whose examples differ only in their values. `all` may show more values
/// for the same places.
pub(super) fn arguments(group: &[&Example], all: &[Example], context: Context) -> Row {
    let rows: Vec<_> = group.iter().map(|example| example.values()).collect();
    let places: Vec<&str> = group[0].holes.iter().map(|hole| hole.place.as_str()).collect();
    let shape = |(at, place): (usize, &&str)| {
        let holes = all.iter().flat_map(|example| &example.holes);
        let mut values: Vec<_> =
            holes.filter(|hole| hole.place == *place).map(|hole| &hole.value).collect();
        let keys = keys_for(&rows, at);
        if keys.is_empty() && values.len() > 1 && values.iter().all(|it| *it == values[0]) {
            // A number or a separator may be fixed by the handout. A list is reused to save typing.
            if length(values[0]).is_none_or(|length| length <= 2) {
                return Shape::Known(vec![values[0].clone()]);
            }
            values.truncate(1);
        }
        values.extend(&keys);
        Shape::of(&values, Context { is_inner: !keys.is_empty(), ..context })
    };
    let mut row = Row::new(places.iter().enumerate().map(shape).collect(), rows.clone());
    row.keep_apart(&places);
    row
}

/// Where a text is looked up in another argument, the other texts that might be.
fn keys_for(rows: &[Vec<Value>], at: usize) -> Vec<&Value> {
    let Some(Value::Text(sample)) = rows.first().map(|row| &row[at]) else { return Vec::new() };
    let holds_it = |row: &Vec<Value>, other: usize| {
        length(&row[other]).is_some() && other != at && atoms(&row[other]).contains(&&row[at])
    };
    let tables = (0..rows[0].len()).filter(|&other| rows.iter().any(|row| holds_it(row, other)));
    let all = tables.flat_map(|other| rows.iter().flat_map(move |row| atoms(&row[other])));
    all.filter(|it| matches!(it, Value::Text(text) if text::is_like(text, sample))).collect()
}

/// The numbers, texts and so on that a value is made of.
pub(super) fn atoms(value: &Value) -> Vec<&Value> {
    match (value, value.items()) {
        (Value::Dict(pairs), _) => {
            pairs.iter().flat_map(|(key, item)| [key, item]).flat_map(atoms).collect()
        }
        (_, Some(items)) => items.iter().flat_map(atoms).collect(),
        _ => vec![value],
    }
}

pub(super) fn length(value: &Value) -> Option<usize> {
    match value {
        Value::Text(text) => Some(text.chars().count()),
        Value::Dict(pairs) => Some(pairs.len()),
        _ => value.items().map(<[Value]>::len),
    }
}

fn order(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Text(a), Value::Text(b)) | (Value::Char(a), Value::Char(b)) => Some(a.cmp(b)),
        _ => a.as_float()?.partial_cmp(&b.as_float()?),
    }
}

fn count_distinct<T: PartialEq>(values: &[T]) -> usize {
    (0..values.len()).filter(|&at| !values[..at].contains(&values[at])).count()
}

/// Whether the examples repeat a few values so often that there seem to be no others.
fn are_few<T: PartialEq>(values: &[T]) -> bool {
    values.len() >= 4 && values.len() >= 2 * count_distinct(values)
}
