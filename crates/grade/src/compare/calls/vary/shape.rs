//! What kind of value one place takes.

use super::number::Numbers;
use super::row::Row;
use super::sequence::Sequences;
use super::text::Texts;
use super::{Context, Draw, count_distinct};
use crate::value::Value;

pub(super) enum Shape {
    /// Only these values.
    Known(Vec<Value>),
    Number(Numbers),
    Text(Texts),
    /// Java's characters.
    Letter(Texts),
    Sequence(Box<Sequences>),
    /// Fields that each have their own shape, to be put in a value like this one.
    Record(Value, Row),
    /// Each with the number of examples that have it.
    Either(Vec<(usize, Shape)>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Number,
    Text,
    Letter,
    List,
    Set,
    Dict,
    Other,
}

fn kind(value: &Value) -> Kind {
    match value {
        // A larger one is not exact as a float.
        _ if value.as_float().is_some_and(|it| it.abs() < 1e15) => Kind::Number,
        Value::Text(_) => Kind::Text,
        Value::Char(_) => Kind::Letter,
        Value::List(_) | Value::Tuple(_) => Kind::List,
        Value::Set(_) => Kind::Set,
        Value::Dict(_) => Kind::Dict,
        _ => Kind::Other,
    }
}

impl Shape {
    pub fn of(values: &[&Value], context: Context) -> Self {
        let mut sorted = values.to_vec();
        sorted.sort_by_key(|value| kind(value));
        let groups = sorted.chunk_by(|a, b| kind(a) == kind(b));
        let mut shapes: Vec<_> =
            groups.map(|it| (it.len(), Self::of_one_kind(it, context))).collect();
        if shapes.len() == 1 { shapes.remove(0).1 } else { Self::Either(shapes) }
    }

    fn of_one_kind(values: &[&Value], context: Context) -> Self {
        let texts =
            || values.iter().filter_map(|value| text_of(value).map(str::to_owned)).collect();
        match kind(values[0]) {
            Kind::Number => Self::Number(Numbers::new(values, context)),
            Kind::Text => Self::Text(Texts::new(texts(), context)),
            Kind::Letter => Self::Letter(Texts::new(texts(), context)),
            Kind::Other => Self::Known(values.iter().copied().cloned().collect()),
            _ if are_records(values, context) => {
                let rows: Vec<_> = values.iter().map(|value| fields(value)).collect();
                let column = |at: usize| {
                    let column: Vec<_> = rows.iter().map(|row| row[at]).collect();
                    Self::of(&column, Context { is_inner: true, ..context })
                };
                let owned = rows.iter().map(|row| row.iter().copied().cloned().collect()).collect();
                Self::Record(
                    values[0].clone(),
                    Row::new((0..rows[0].len()).map(column).collect(), owned),
                )
            }
            _ => Self::Sequence(Box::new(Sequences::new(values, context))),
        }
    }

    /// A sequence gets this `length`, if one is given.
    pub fn draw(&self, draw: &mut Draw, length: Option<usize>) -> Value {
        if draw.chance(draw.ties) {
            let earlier: Vec<_> =
                draw.earlier.iter().filter(|it| self.allows(it)).cloned().collect();
            if let Some(tie) = draw.one_of(&earlier) {
                return tie;
            }
        }
        let value = match self {
            Self::Known(values) => return draw.one_of(values).unwrap_or(Value::Nothing),
            Self::Sequence(sequences) => return sequences.draw(draw, length),
            Self::Record(like, row) => return with_fields(like, row.draw(draw)),
            Self::Either(shapes) => {
                let all =
                    shapes.iter().flat_map(|(count, shape)| std::iter::repeat_n(shape, *count));
                let shape = draw.one_of(&all.collect::<Vec<_>>());
                return shape.map_or(Value::Nothing, |shape| shape.draw(draw, length));
            }
            Self::Number(numbers) => numbers.draw(draw),
            Self::Text(texts) => Value::Text(texts.draw(draw)),
            Self::Letter(texts) => Value::Char(texts.draw(draw)),
        };
        draw.earlier.push(value.clone());
        value
    }

    /// Whether a number or text from another place would do in this one.
    pub fn allows(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Known(values), _) => values.contains(value),
            (Self::Number(numbers), _) => numbers.allows(value),
            (Self::Text(texts), Value::Text(text)) | (Self::Letter(texts), Value::Char(text)) => {
                texts.allows(text)
            }
            _ => false,
        }
    }
}

fn text_of(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) | Value::Char(text) | Value::Symbol(text) => Some(text),
        _ => None,
    }
}

/// Whether these are such as `("Ada", 36)` or `{"name": "Ada"}`, whose length is fixed.
fn are_records(values: &[&Value], context: Context) -> bool {
    let first = fields(values[0]);
    if first.is_empty() || values.iter().any(|value| fields(value).len() != first.len()) {
        return false;
    }
    let is_mixed = first.iter().any(|field| kind(field) != kind(first[0]));
    let is_repeated = count_distinct(values) > 1;
    match values[0] {
        Value::Dict(pairs) => {
            let has_these_keys = |value: &&Value| match value {
                Value::Dict(others) => pairs.iter().zip(others).all(|(a, b)| a.0 == b.0),
                _ => false,
            };
            let is_in_model = |key: &str| context.literals.all.iter().any(|it| it.text == key);
            let keys: Option<Vec<_>> = pairs.iter().map(|(key, _)| text_of(key)).collect();
            values.iter().all(has_these_keys)
                && keys.is_some_and(|keys| {
                    is_mixed || is_repeated || keys.into_iter().any(is_in_model)
                })
        }
        Value::Set(_) => false,
        _ if is_mixed => true,
        // Pairs of a name and an id may both be text.
        _ if context.is_inner && kind(first[0]) == Kind::Text && first.len() == 2 => true,
        _ => {
            let are_tuples = values.iter().all(|value| matches!(value, Value::Tuple(_)));
            are_tuples && kind(first[0]) != Kind::List && (first.len() <= 3 || is_repeated)
        }
    }
}

/// The items of a list, or the values of a dict.
pub(super) fn fields(value: &Value) -> Vec<&Value> {
    match value {
        Value::Dict(pairs) => pairs.iter().map(|(_, item)| item).collect(),
        _ => value.items().unwrap_or_default().iter().collect(),
    }
}

fn with_fields(like: &Value, fields: Vec<Value>) -> Value {
    match like {
        Value::Dict(pairs) => {
            Value::Dict(pairs.iter().map(|(key, _)| key.clone()).zip(fields).collect())
        }
        Value::Tuple(_) => Value::Tuple(fields),
        _ => Value::List(fields),
    }
}
