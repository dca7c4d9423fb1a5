//! Tells from what the model does on a made-up call whether the handout is likely to cover it.

use std::mem::discriminant;
use std::sync::LazyLock;

use regex::Regex;

use super::vary::{atoms, length};
use super::{Case, Gives};
use crate::value::Value;

/// A longer value would make a poor report.
const MAX_BYTES: usize = 20_000;
/// A model says these of an argument that it does not take.
const COMPLAINTS: [&str; 7] =
    ["invalid", "error", "illegal", "unknown", "must be", "cannot", "out of range"];

/// Dividing by a length, or taking the largest or the smallest.
static NEEDS_ITEMS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"/ *(?:\(?(?:float|double)[() ]*)?(?:len\(|\w+\.(?:size|length|count))|\b(?:min|max)\b",
    )
    .expect("the pattern is valid")
});

/// A call's arguments, and what the model does with them.
pub(super) struct Trial {
    pub arguments: Vec<Value>,
    pub case: Case,
}

impl Trial {
    /// Whether the model answers in a way that the examples show.
    pub fn is_like(&self, examples: &[Self]) -> bool {
        let Case { gives, printed, .. } = &self.case;
        let any = |has: &dyn Fn(&Self) -> bool| examples.iter().any(has);
        let shown = |has: fn(&Self) -> bool| !has(self) || any(&has);
        let is_answered = match (gives, self.case.value()) {
            (Gives::Exception(_), _) => any(&|it| it.case.gives == *gives),
            (Gives::Value(written), Some(value)) => {
                written.to_string().len() + printed.len() <= MAX_BYTES
                    && any(&|it| it.case.value().is_some_and(|it| is_one_kind(&it, &value)))
                    && (!self.has_empty_argument() || self.has_answer_for_nothing(examples))
            }
            _ => false,
        };
        is_answered
            && shown(|it| !it.case.printed.is_empty())
            && shown(Self::complains)
            && shown(|it| {
                it.case.value().is_some_and(|it| {
                    it.holds(&|it| it.as_float().is_some_and(|it| !it.is_finite()))
                })
            })
            && (self.case.value() != Some(Value::Int((-1).into())) || any(&Self::has_negative))
    }

    /// Whether the answer is one of the arguments' items, as the largest is.
    fn selects(&self) -> bool {
        let Some(value) = self.case.value() else { return false };
        let has = |argument: &Value| match (argument, &value) {
            (Value::Text(whole), Value::Text(part)) => {
                !part.is_empty() && whole != part && whole.contains(part.as_str())
            }
            (Value::Text(_), _) => false,
            _ => {
                length(argument).is_some()
                    && (atoms(argument).contains(&&value)
                        || argument.items().is_some_and(|it| it.contains(&value)))
            }
        };
        self.arguments.iter().any(has)
    }

    /// Whether the model may have picked one of several right answers.
    pub fn may_break_ties(&self) -> bool {
        self.selects()
            || self.case.value().is_some_and(|it| length(&it).is_some() || it == Value::Nothing)
    }

    /// Whether it asks for something like the average of no numbers, which no example does.
    /// `source` is the part of the model that the call reaches.
    pub fn is_convention(&self, examples: &[Self], source: &[(String, String)]) -> bool {
        self.has_empty_argument()
            && !examples.iter().any(Self::has_empty_argument)
            && self.case.value().is_some_and(|it| it.as_float().is_some())
            && source.iter().any(|(_, text)| NEEDS_ITEMS.is_match(text))
    }

    fn has_empty_argument(&self) -> bool {
        self.arguments.iter().any(|it| length(it) == Some(0))
    }

    /// An empty list has a sum, but no largest item, whatever the model happens to return.
    fn has_answer_for_nothing(&self, examples: &[Self]) -> bool {
        let is_place = |it: &Self| {
            let answer = it
                .case
                .value()
                .filter(|it| matches!(it, Value::Int(_)))
                .and_then(|it| it.as_float());
            let has = |argument: &Value| {
                argument
                    .items()
                    .zip(answer)
                    .is_some_and(|(items, at)| (0.0..items.len() as f64).contains(&at))
            };
            it.arguments.len() == 1 && it.arguments.iter().any(has)
        };
        examples.iter().any(Self::has_empty_argument)
            || self.selects()
            || !(examples.iter().all(Self::selects) || examples.iter().all(is_place))
    }

    fn complains(&self) -> bool {
        let returned =
            if let Some(Value::Text(text)) = self.case.value() { text } else { String::new() };
        let said = format!("{returned}\n{}", self.case.printed).to_lowercase();
        COMPLAINTS.iter().any(|it| said.contains(it))
    }

    /// Where nothing is negative, -1 means "not found".
    fn has_negative(&self) -> bool {
        let is_negative =
            |value: &Value| value.holds(&|it| it.as_float().is_some_and(|it| it < 0.0));
        self.arguments.iter().chain(&self.case.value()).any(is_negative)
    }
}

fn is_one_kind(a: &Value, b: &Value) -> bool {
    discriminant(a) == discriminant(b)
        || (a.as_float().is_some() && b.as_float().is_some())
        || (a.items().is_some() && b.items().is_some())
}

/// A list, dict or text backwards. A sentence keeps its words as they are.
pub(super) fn reversed(value: &Value) -> Option<Value> {
    let other = match value {
        Value::List(items) => Value::List(items.iter().rev().cloned().collect()),
        Value::Tuple(items) => Value::Tuple(items.iter().rev().cloned().collect()),
        Value::Dict(pairs) => Value::Dict(pairs.iter().rev().cloned().collect()),
        Value::Text(text) if text.contains(' ') => {
            Value::Text(text.rsplit(' ').collect::<Vec<_>>().join(" "))
        }
        Value::Text(text) => Value::Text(text.chars().rev().collect()),
        _ => return None,
    };
    (other != *value).then_some(other)
}

/// Ways to reorder an argument. Reversing alone misses a tie whose winner is both first and last.
pub(super) const REORDERINGS: [fn(&Value) -> Option<Value>; 3] =
    [reversed, sorted, |it| reversed(&sorted(it)?)];

fn sorted(value: &Value) -> Option<Value> {
    let mut value = value.clone();
    match &mut value {
        Value::List(items) | Value::Tuple(items) => {
            items.sort_by_cached_key(|it| format!("{it:?}"))
        }
        Value::Text(text) => {
            let gap = if text.contains(' ') { " " } else { "" };
            let mut parts: Vec<_> = text.split(gap).collect();
            parts.sort_unstable();
            *text = parts.join(gap);
        }
        _ => return None,
    }
    Some(value)
}

/// The arguments with their first number a hair larger or smaller.
pub(super) fn nudged(arguments: &[Value], factor: f64) -> Option<Vec<Value>> {
    fn nudge(value: &mut Value, factor: f64, floats_only: bool) -> bool {
        match value {
            Value::List(items) | Value::Tuple(items) => {
                items.iter_mut().any(|it| nudge(it, factor, floats_only))
            }
            Value::Dict(pairs) => pairs.iter_mut().any(|(_, it)| nudge(it, factor, floats_only)),
            Value::Int(_) if floats_only => false,
            _ => value
                .as_float()
                .filter(|it| *it != 0.0)
                .map(|it| *value = Value::Float(it * factor))
                .is_some(),
        }
    }
    let mut arguments = arguments.to_vec();
    let mut first = |floats_only| arguments.iter_mut().any(|it| nudge(it, factor, floats_only));
    (first(true) || first(false)).then_some(arguments)
}

/// Whether two answers are a last decimal apart, as when 2.675 is rounded down once and up once.
pub(super) fn is_rounded_apart(a: &Case, b: &Case) -> bool {
    let numbers = |case: &Case| {
        let text = format!(
            "{} {}",
            case.value().map(|it| format!("{it:?}")).unwrap_or_default(),
            case.printed
        );
        let words =
            text.split(|it: char| !it.is_ascii_digit() && it != '.').filter(|it| it.contains('.'));
        words.filter_map(|it| it.trim_end_matches('.').parse::<f64>().ok()).collect::<Vec<_>>()
    };
    numbers(a).into_iter().zip(numbers(b)).any(|(a, b)| (9e-5..0.11).contains(&(a - b).abs()))
}
