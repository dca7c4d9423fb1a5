//! What a call returned, as an expression sees it.

use std::fmt;
use std::sync::Arc;

use gradeline_console::language::Language;
use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr};
use num_bigint::BigInt;

use super::operators::are_equal;
use crate::value::Value as Returned;

/// A whole number that is too large for minijinja.
pub(super) struct Large(pub BigInt);

pub(super) struct Sequence {
    pub kind: SequenceKind,
    items: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SequenceKind {
    List,
    Tuple,
    Set,
}

/// Keeps its order. A key is also found by its text, as in `result["2"]`.
pub(super) struct Table(Vec<Entry>);

struct Entry {
    key: Value,
    text: String,
    value: Value,
}

pub(super) fn whole(number: BigInt) -> Value {
    match i128::try_from(&number) {
        Ok(small) => i64::try_from(small).map_or(Value::from(small), Value::from),
        Err(_) => Value::from_object(Large(number)),
    }
}

/// With `keys_as_text`, every key is its text.
pub(super) fn convert(value: &Returned, language: Language, keys_as_text: bool) -> Value {
    let inner = |value: &Returned| convert(value, language, keys_as_text);
    let sequence = |kind, items: &[Returned]| {
        Value::from_object(Sequence { kind, items: items.iter().map(inner).collect() })
    };
    match value {
        Returned::Nothing => Value::from(()),
        Returned::Bool(flag) => Value::from(*flag),
        Returned::Int(number) => whole(number.clone()),
        Returned::Float(float) => Value::from(*float),
        Returned::List(items) => sequence(SequenceKind::List, items),
        Returned::Tuple(items) => sequence(SequenceKind::Tuple, items),
        Returned::Set(items) => sequence(SequenceKind::Set, items),
        Returned::Dict(pairs) => {
            let entry = |(key, value): &(Returned, Returned)| {
                let text = text_of(key, language);
                let key = if keys_as_text { Value::from(&text) } else { inner(key) };
                Entry { key, text, value: inner(value) }
            };
            Value::from_object(Table(pairs.iter().map(entry).collect()))
        }
        // The mark keeps returned text from being read as a number, as captured text is.
        _ => Value::from_safe_string(text_of(value, language)),
    }
}

/// As `str` would give it.
pub(super) fn text_of(value: &Returned, language: Language) -> String {
    match value {
        Returned::Text(text) | Returned::Symbol(text) | Returned::Char(text) => text.clone(),
        Returned::Object(object) => object.shown.clone(),
        _ if language == Language::Python => value.source(language).replace('"', "'"),
        _ => value.source(language),
    }
}

impl Object for Large {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl Object for Sequence {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        self.items.get(index.as_usize()?).cloned()
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.items.len())
    }
}

impl Object for Table {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let is_key = |entry: &&Entry| entry.key.kind() == key.kind() && are_equal(&entry.key, key);
        let by_text = || self.0.iter().find(|entry| key.as_str() == Some(&entry.text));
        self.0.iter().find(is_key).or_else(by_text).map(|entry| entry.value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|entry| entry.key.clone()).collect())
    }
}

impl fmt::Debug for Large {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

impl fmt::Debug for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.items.fmt(f)
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.0.iter().map(|entry| (&entry.key, &entry.value))).finish()
    }
}
