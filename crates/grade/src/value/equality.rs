//! Whether a value is the expected one, by the rules of the program's language.

use std::collections::HashMap;

use gradeline_console::language::Language;

use super::{Object, Value, order_exactly};
use crate::dialogue::is_within;

/// Two ways to work out one float differ by less than this share of it.
const ROUNDING: f64 = 1e-9;
/// The same near zero, where a share is nothing.
const ROUNDING_AT_ZERO: f64 = 1e-12;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Equality {
    pub language: Language,
    pub tolerance: Option<f64>,
    /// Whether floats may differ in their last digits, as when a sum is added in another order.
    pub forgives_rounding: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    /// Objects that keep their state in other ways.
    Unknown,
    Different,
}

impl From<bool> for Likeness {
    fn from(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

impl Equality {
    pub(crate) fn compare(&self, expected: &Value, actual: &Value) -> Likeness {
        use Value::*;
        match (expected, actual) {
            (Int(_) | Float(_), Int(_) | Float(_)) => self.is_near(expected, actual).into(),
            (Bool(flag), number @ (Int(_) | Float(_)))
            | (number @ (Int(_) | Float(_)), Bool(flag)) => {
                let counts_as_number = self.language == Language::Python;
                (counts_as_number && number.as_float() == Some(f64::from(*flag))).into()
            }
            (List(ours), List(theirs)) | (Tuple(ours), Tuple(theirs)) => {
                let each = ours.iter().zip(theirs).map(|(a, b)| self.compare(a, b));
                each.fold((ours.len() == theirs.len()).into(), Likeness::max)
            }
            (Set(ours), Set(theirs)) => {
                self.in_any_order(ours, theirs, |it| it, |a, b| self.compare(a, b))
            }
            (Dict(ours), Dict(theirs)) => self.entries(ours, theirs),
            (Object(ours), Object(theirs)) => self.objects(ours, theirs),
            (_, Object(it)) => {
                it.plain.as_ref().map_or(false.into(), |b| self.compare(expected, b))
            }
            (Object(it), _) => it.plain.as_ref().map_or(false.into(), |a| self.compare(a, actual)),
            _ => (expected == actual).into(),
        }
    }

    fn is_near(&self, expected: &Value, actual: &Value) -> bool {
        let is_equal = match (expected, actual) {
            (Value::Int(whole), Value::Float(float)) | (Value::Float(float), Value::Int(whole)) => {
                order_exactly(whole, *float).is_some_and(|order| order.is_eq())
            }
            // Whoever expects "not a number" means that it should pass.
            (Value::Float(a), Value::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            _ => expected == actual,
        };
        let digits = |number: &Value| number.source(Language::Python);
        let is_rounded = || match (expected, actual.as_float()) {
            (Value::Float(a), Some(b)) if a.is_finite() => {
                (a - b).abs() <= (a.abs() * ROUNDING).max(ROUNDING_AT_ZERO)
            }
            _ => false,
        };
        is_equal
            || self
                .tolerance
                .is_some_and(|most| is_within(&digits(expected), &digits(actual), most))
            || (self.forgives_rounding && is_rounded())
    }

    fn entries(&self, ours: &[(Value, Value)], theirs: &[(Value, Value)]) -> Likeness {
        let for_keys = Self { tolerance: None, ..*self };
        let compare = |a: &(Value, Value), b: &(Value, Value)| match for_keys.compare(&a.0, &b.0) {
            Likeness::Different => Likeness::Different,
            keys => keys.max(self.compare(&a.1, &b.1)),
        };
        self.in_any_order(ours, theirs, |pair| &pair.0, compare)
    }

    /// Pairs items off: at once where their keys are spelled alike, and else by a search.
    fn in_any_order<T>(
        &self,
        ours: &[T],
        theirs: &[T],
        key: impl Fn(&T) -> &Value,
        compare: impl Fn(&T, &T) -> Likeness,
    ) -> Likeness {
        if ours.len() != theirs.len() {
            return Likeness::Different;
        }
        let spelled = |item: &T| key(item).source(self.language);
        let places: HashMap<String, usize> = theirs.iter().map(spelled).zip(0..).collect();
        let (mut is_taken, mut unpaired) = (vec![false; theirs.len()], Vec::new());
        for item in ours {
            match places.get(&spelled(item)) {
                Some(&at) if !is_taken[at] && compare(item, &theirs[at]) == Likeness::Same => {
                    is_taken[at] = true;
                }
                _ => unpaired.push(item),
            }
        }
        let mut worst = Likeness::Same;
        for item in unpaired {
            let free = (0..theirs.len()).filter(|at| !is_taken[*at]);
            match free.map(|at| (compare(item, &theirs[at]), at)).min() {
                None | Some((Likeness::Different, _)) => return Likeness::Different,
                Some((likeness, at)) => (is_taken[at], worst) = (true, worst.max(likeness)),
            }
        }
        worst
    }

    /// A library's objects are known by their text. A program's own may keep any fields.
    fn objects(&self, ours: &Object, theirs: &Object) -> Likeness {
        if let (Some(a), Some(b)) = (&ours.plain, &theirs.plain) {
            return self.compare(a, b);
        }
        let name = |object: &Object| object.class.rsplit(['.', ':']).next().map(str::to_owned);
        if name(ours) != name(theirs) {
            return if ours.is_own && theirs.is_own { Likeness::Unknown } else { false.into() };
        }
        if !ours.is_own {
            let is_same = ours.shown == theirs.shown;
            return if ours.has_telling_text() { is_same.into() } else { Likeness::Unknown };
        }
        let has = |name: &Value| theirs.fields.iter().any(|(other, _)| other == name);
        let has_our_fields = ours.fields.iter().all(|(name, _)| has(name));
        let is_laid_out_alike = has_our_fields && ours.fields.len() == theirs.fields.len();
        let by_fields = is_laid_out_alike.then(|| self.entries(&ours.fields, &theirs.fields));
        match by_fields {
            Some(Likeness::Same) => Likeness::Same,
            _ if ours.has_telling_text() && ours.shown == theirs.shown => {
                // The same text may leave out the field that differs.
                if by_fields.is_some() { Likeness::Unknown } else { Likeness::Same }
            }
            _ => by_fields.unwrap_or(Likeness::Unknown),
        }
    }
}

impl Object {
    /// Whether its text says what it holds, and not merely where it is in memory.
    pub(crate) fn has_telling_text(&self) -> bool {
        let is_hash = |end: &str| !end.is_empty() && end.chars().all(|it| it.is_ascii_hexdigit());
        ![" at 0x", ":0x"].iter().any(|address| self.shown.contains(address))
            && !self.shown.ends_with("object>")
            && !self.shown.rsplit_once('@').is_some_and(|(_, end)| is_hash(end))
    }
}
