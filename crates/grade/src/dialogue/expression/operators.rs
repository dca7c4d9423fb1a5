//! Comparison and arithmetic. minijinja's own operators order values of different kinds by their
//! kind, so that `none < 0` holds, and know no whole number above 128 bits.

use std::cmp::Ordering;
use std::sync::LazyLock;

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, Value};
use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use super::returned::{Large, Sequence, SequenceKind, whole};
use crate::dialogue::mismatch::shortened;
use crate::dialogue::placeholder::number_length;
use crate::value::{nearest_float, order_exactly};

/// Of a product or power: about 300,000 digits.
const MAX_BITS: u64 = 1 << 20;

const TESTS: [(&str, &[&str]); 6] = [
    ("==", &["==", "eq", "equalto"]),
    ("!=", &["!=", "ne"]),
    ("<", &["<", "lt", "lessthan"]),
    ("<=", &["<=", "le"]),
    (">", &[">", "gt", "greaterthan"]),
    (">=", &[">=", "ge"]),
];

static BUILT_IN: LazyLock<Environment<'static>> = LazyLock::new(Environment::new);

/// Adds the functions that [`super::rewrite`] calls, and replaces the tests and filters that
/// compare or add.
pub(super) fn install(environment: &mut Environment<'static>) {
    environment.add_function("__compare", |chain: Rest<Value>| {
        for link in chain.windows(3).step_by(2) {
            if !compare(&link[0], link[1].as_str().unwrap_or_default(), &link[2])? {
                return Ok(false);
            }
        }
        Ok::<_, Error>(true)
    });
    environment
        .add_function("__calculate", |a: Value, sign: String, b: Value| calculate(&a, &sign, &b));
    environment.add_function("__whole", |digits: String| digits.parse().map(whole).ok());
    for (sign, names) in TESTS {
        for name in names {
            environment.add_test(*name, move |a: Value, b: Value| compare(&a, sign, &b));
        }
    }
    environment.add_test("in", |item: Value, within: Value| compare(&item, "in", &within));
    environment.add_test("number", |it: Value| it.is_number() || as_whole(&it).is_some());
    for name in ["integer", "int"] {
        environment.add_test(name, |it: Value| as_whole(&it).is_some());
    }
    environment.add_filter("abs", |it: Value| match as_whole(&it) {
        Some(number) => Ok(whole(number.magnitude().clone().into())),
        None => built_in("a | abs", &it, &it),
    });
    environment.add_filter("sum", |items: Value| {
        items.try_iter()?.try_fold(Value::from(0), |sum, item| calculate(&sum, "+", &item))
    });
    environment.add_filter("min", |items: Value| extreme(&items, "<"));
    environment.add_filter("max", |items: Value| extreme(&items, ">"));
}

fn built_in(source: &'static str, a: &Value, b: &Value) -> Result<Value, Error> {
    BUILT_IN
        .compile_expression(source)?
        .eval(Value::from_pairs([("a", a.clone()), ("b", b.clone())]))
}

fn extreme(items: &Value, sign: &str) -> Result<Value, Error> {
    let mut items = items.try_iter()?;
    let first = items.next().unwrap_or(Value::UNDEFINED);
    items.try_fold(first, |best, item| Ok(if compare(&item, sign, &best)? { item } else { best }))
}

fn compare(a: &Value, sign: &str, b: &Value) -> Result<bool, Error> {
    if a.is_undefined() || b.is_undefined() {
        return Err(ErrorKind::UndefinedError.into());
    }
    let is = |wanted: fn(Ordering) -> bool| Ok(order(a, b)?.is_some_and(wanted));
    match sign {
        "==" => Ok(are_equal(a, b)),
        "!=" => Ok(!are_equal(a, b)),
        "<" => is(Ordering::is_lt),
        "<=" => is(Ordering::is_le),
        ">" => is(Ordering::is_gt),
        ">=" => is(Ordering::is_ge),
        "in" => contains(b, a),
        _ => contains(b, a).map(|found| !found),
    }
}

fn contains(within: &Value, item: &Value) -> Result<bool, Error> {
    match items(within) {
        Some(items) => Ok(items.iter().any(|it| are_equal(it, item))),
        None if within.is_none() => Err(refusal(item, "looked for in", within)),
        None => built_in("a in b", item, within).map(|found| found.is_true()),
    }
}

pub(super) fn are_equal(a: &Value, b: &Value) -> bool {
    if let Some(order) = order_numbers(a, b) {
        return order == Some(Ordering::Equal);
    }
    if let (Some(ours), Some(theirs)) = (items(a), items(b)) {
        let kind = |it: &Value| it.downcast_object_ref::<Sequence>().map(|it| it.kind);
        let is_among = |items: &[Value], item: &Value| items.iter().any(|it| are_equal(it, item));
        // A returned tuple or set may be written as a list. A returned list is never a tuple.
        return ours.len() == theirs.len()
            && match (kind(a), kind(b)) {
                (Some(SequenceKind::Set), _) => ours.iter().all(|it| is_among(&theirs, it)),
                (_, Some(SequenceKind::Set)) => theirs.iter().all(|it| is_among(&ours, it)),
                (Some(SequenceKind::List), _) if b.is_tuple() => false,
                (_, Some(SequenceKind::List)) if a.is_tuple() => false,
                _ => ours.iter().zip(&theirs).all(|(a, b)| are_equal(a, b)),
            };
    }
    if a.kind() == ValueKind::Map && b.kind() == ValueKind::Map {
        let is_within = |one: &Value, other: &Value| {
            one.try_iter().into_iter().flatten().all(|key| {
                let (ours, theirs) = (one.get_item(&key), other.get_item(&key));
                matches!((ours, theirs), (Ok(a), Ok(b)) if !b.is_undefined() && are_equal(&a, &b))
            })
        };
        return a.len() == b.len() && (is_within(a, b) || is_within(b, a));
    }
    a == b
}

/// `None` if either is NaN.
fn order(a: &Value, b: &Value) -> Result<Option<Ordering>, Error> {
    if let Some(order) = order_numbers(a, b) {
        return Ok(order);
    }
    if let (Some(ours), Some(theirs)) = (items(a), items(b)) {
        let difference = ours.iter().zip(&theirs).find(|(a, b)| !are_equal(a, b));
        return difference.map_or(Ok(Some(ours.len().cmp(&theirs.len()))), |(a, b)| order(a, b));
    }
    match a.kind() == b.kind() && matches!(a.kind(), ValueKind::String | ValueKind::Bool) {
        true => Ok(Some(a.cmp(b))),
        false => Err(refusal(a, "ordered with", b)),
    }
}

/// `None` unless both are numbers. Beside a number, captured text that spells one is that number.
fn order_numbers(a: &Value, b: &Value) -> Option<Option<Ordering>> {
    if a.as_str().is_some() && b.as_str().is_some() {
        return None;
    }
    let (a, b) = (as_number(a)?, as_number(b)?);
    Some(match (as_whole(&a), as_whole(&b)) {
        (Some(a), Some(b)) => Some(a.cmp(&b)),
        (Some(a), None) => order_exactly(&a, as_float(&b)?),
        (None, Some(b)) => order_exactly(&b, as_float(&a)?).map(Ordering::reverse),
        (None, None) => as_float(&a)?.partial_cmp(&as_float(&b)?),
    })
}

fn as_number(value: &Value) -> Option<Value> {
    let Some(text) = value.as_str().filter(|_| !value.is_safe()).map(str::trim) else {
        return (value.is_number() || as_whole(value).is_some()).then(|| value.clone());
    };
    number_length(text, true).filter(|length| *length == text.len())?;
    Some(super::number(text))
}

fn as_whole(value: &Value) -> Option<BigInt> {
    match value.downcast_object_ref::<Large>() {
        Some(large) => Some(large.0.clone()),
        None => value.is_integer().then(|| value.to_string().parse().ok())?,
    }
}

fn as_float(value: &Value) -> Option<f64> {
    as_whole(value).map(|it| nearest_float(&it)).or_else(|| f64::try_from(value.clone()).ok())
}

fn items(value: &Value) -> Option<Vec<Value>> {
    let is_sequence = matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
    Some(value.try_iter().ok().filter(|_| is_sequence)?.collect())
}

fn calculate(a: &Value, sign: &str, b: &Value) -> Result<Value, Error> {
    if let ("+", Some(ours), Some(theirs)) = (sign, items(a), items(b)) {
        return Ok(Value::from([ours, theirs].concat()));
    }
    let source = match sign {
        "+" => "a + b",
        "-" => "a - b",
        "*" => "a * b",
        "/" => "a / b",
        "//" => "a // b",
        "%" => "a % b",
        _ => "a ** b",
    };
    built_in(source, a, b).or_else(|error| {
        let exact = || calculate_exactly(&as_whole(a)?, sign, &as_whole(b)?).map(whole);
        let is_large = |it: &Value| it.downcast_object_ref::<Large>().is_some();
        let rounded = || {
            let floats = as_float(a).zip(as_float(b)).filter(|_| is_large(a) || is_large(b))?;
            built_in(source, &floats.0.into(), &floats.1.into()).ok()
        };
        exact().or_else(rounded).ok_or(error)
    })
}

fn calculate_exactly(a: &BigInt, sign: &str, b: &BigInt) -> Option<BigInt> {
    let can_divide = b.sign() != Sign::NoSign;
    match sign {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => (a.bits() + b.bits() <= MAX_BITS).then(|| a * b),
        "//" => can_divide.then(|| a.div_floor(b)),
        "%" => can_divide.then(|| a.mod_floor(b)),
        "**" => {
            let power = u32::try_from(b).ok()?;
            (a.bits().saturating_mul(power.into()) <= MAX_BITS).then(|| a.pow(power))
        }
        _ => None,
    }
}

fn refusal(a: &Value, verb: &str, b: &Value) -> Error {
    let (a, b) = (format!("{a:?}"), format!("{b:?}"));
    let (a, b) = (shortened(&a), shortened(&b));
    Error::new(ErrorKind::InvalidOperation, format!("{a} can't be {verb} {b}"))
}
