//! Values that belong together: the arguments of a call, or the fields of a record.

use super::shape::Shape;
use super::{Draw, atoms, length};
use crate::value::Value;

const TRIES: usize = 25;
/// Pairs of more values than this are not looked at.
const MAX_RELATED: usize = 24;

pub(in crate::compare::calls) struct Row {
    shapes: Vec<Shape>,
    examples: Vec<Vec<Value>>,
    /// Those that hold in every example, each between two of the values.
    relations: Vec<(Relation, usize, usize)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Relation {
    AtMost,
    AtMostLength,
    /// As an index is.
    BelowLength,
    /// A text that is looked for in another is not empty.
    IsLookedFor,
    SameLength,
    /// As the columns of one matrix and the rows of another.
    WidthIsLength,
    /// A value is among another's, or a text is part of another.
    Within,
    Differs,
}

impl Relation {
    fn holds(self, a: &Value, b: &Value) -> bool {
        match (self, a, b) {
            (Self::AtMost, ..) => a.as_float().zip(b.as_float()).is_some_and(|(a, b)| a <= b),
            (Self::AtMostLength, Value::Int(_), _) => {
                a.as_float().zip(length(b)).is_some_and(|(a, b)| a.abs() <= b as f64)
            }
            (Self::BelowLength, Value::Int(_), _) => {
                a.as_float().zip(length(b)).is_some_and(|(a, b)| a < b as f64)
            }
            (Self::IsLookedFor, Value::Text(a), Value::Text(_)) => !a.is_empty(),
            (Self::AtMostLength | Self::BelowLength | Self::IsLookedFor, ..) => false,
            (Self::SameLength, ..) => length(a).is_some() && length(a) == length(b),
            (Self::WidthIsLength, ..) => {
                let width = a.items().and_then(|rows| Some(rows.first()?.items()?.len()));
                width.is_some() && width == b.items().map(<[Value]>::len)
            }
            (Self::Within, Value::Text(a), Value::Text(b)) => b.contains(a.as_str()),
            (Self::Within, ..) => keys(a).iter().all(|it| keys(b).contains(it)),
            (Self::Differs, ..) => a != b,
        }
    }
}

/// What can be looked up in a value.
fn keys(value: &Value) -> Vec<&Value> {
    match value {
        Value::Dict(pairs) => pairs.iter().flat_map(|(key, _)| atoms(key)).collect(),
        _ => atoms(value),
    }
}

impl Row {
    pub(super) fn new(shapes: Vec<Shape>, examples: Vec<Vec<Value>>) -> Self {
        use Relation::*;
        let mut row = Self { shapes, examples, relations: Vec::new() };
        for relation in [AtMost, AtMostLength, SameLength, WidthIsLength, Within] {
            row.add(relation, |_, _| true);
        }
        let (known, examples) = (row.relations.clone(), row.examples.clone());
        row.add(BelowLength, |a, b| known.contains(&(AtMostLength, a, b)));
        row.add(IsLookedFor, |a, b| examples.iter().all(|it| length(&it[a]) < length(&it[b])));
        row
    }

    /// Values for one place, as of two calls of `insert`, stay distinct if they always are.
    pub(super) fn keep_apart(&mut self, places: &[&str]) {
        self.relations
            .retain(|&(relation, a, b)| relation != Relation::AtMost || places[a] != places[b]);
        self.add(Relation::Differs, |a, b| places[a] == places[b]);
    }

    fn add(&mut self, relation: Relation, applies: impl Fn(usize, usize) -> bool) {
        let count = self.shapes.len().min(MAX_RELATED);
        for (a, b) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            if a != b
                && applies(a, b)
                && self.examples.iter().all(|it| relation.holds(&it[a], &it[b]))
            {
                self.relations.push((relation, a, b));
            }
        }
    }

    /// Lets two numbers come in either order where `is_symmetric` says that their order is chance.
    pub fn forget_order(&mut self, mut is_symmetric: impl FnMut(usize, usize) -> bool) {
        self.relations
            .retain(|&(relation, a, b)| relation != Relation::AtMost || !is_symmetric(a, b));
    }

    pub fn draw(&self, draw: &mut Draw) -> Vec<Value> {
        let known = draw.earlier.len();
        for _ in 0..TRIES {
            draw.earlier.truncate(known);
            let mut values: Vec<_> =
                self.shapes.iter().map(|shape| shape.draw(draw, None)).collect();
            self.mend(&mut values, draw);
            if self.fits(&values) {
                return values;
            }
        }
        // Chance seldom meets many relations at once, so change an example a value at a time.
        let mut values = draw.one_of(&self.examples).unwrap_or_default();
        for (at, shape) in self.shapes.iter().enumerate().flat_map(|it| [it; 3]) {
            let old = std::mem::replace(&mut values[at], shape.draw(draw, None));
            if !self.fits(&values) {
                values[at] = old;
            }
        }
        values
    }

    /// Takes a value that is looked up from where it is looked up: always if the examples do, and
    /// else as often as other ties.
    fn mend(&self, values: &mut [Value], draw: &mut Draw) {
        let count = values.len().min(MAX_RELATED);
        for (a, b) in
            (0..count).flat_map(|a| (0..count).map(move |b| (a, b))).filter(|(a, b)| a != b)
        {
            let is_table = values[b].items().is_some() || matches!(values[b], Value::Dict(_));
            if self.relations.contains(&(Relation::Within, a, b))
                || (is_table && draw.chance(draw.ties))
            {
                let choices: Vec<_> =
                    keys(&values[b]).into_iter().filter(|it| self.shapes[a].allows(it)).collect();
                if let Some(key) = draw.one_of(&choices).cloned() {
                    values[a] = key;
                }
            }
        }
    }

    fn fits(&self, values: &[Value]) -> bool {
        self.relations.iter().all(|&(relation, a, b)| relation.holds(&values[a], &values[b]))
    }
}
