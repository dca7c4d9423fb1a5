//! The values that calls take and return, in Python, Ruby and Java. They are read, written and
//! compared here, outside the program, so that a student's own `==` has no say. This runs nothing.

mod equality;
pub(crate) mod literal;
pub(crate) mod syntax;
mod write;

pub(crate) use equality::{Equality, Likeness};
use num_bigint::BigInt;
use serde_json::Value as Json;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// `None`, `nil` or `null`.
    Nothing,
    Bool(bool),
    Int(BigInt),
    Float(f64),
    Text(String),
    /// Ruby's.
    Symbol(String),
    /// Java's.
    Char(String),
    Bytes(Vec<u8>),
    /// A Java array too.
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// Its entries are in the order in which the program or the literal has them.
    Dict(Vec<(Value, Value)>),
    Object(Box<Object>),
}

/// A value that no literal can spell.
#[derive(Debug, Clone, PartialEq)]
pub struct Object {
    pub class: String,
    /// As the language shows it.
    pub shown: String,
    /// Its place in the harness's table of objects.
    pub number: u64,
    /// Whether the program defines its class, and not a library.
    pub is_own: bool,
    /// A plain value that it equals, as a fraction may equal a float.
    pub plain: Option<Value>,
    pub fields: Vec<(Value, Value)>,
}

impl Value {
    /// Reads the notation of [`gradeline_console::session::call`].
    pub fn decode(json: &Json) -> Option<Self> {
        let parts = match json {
            Json::Null => return Some(Self::Nothing),
            Json::Bool(flag) => return Some(Self::Bool(*flag)),
            Json::Number(number) => return Some(Self::Int(number.as_i64()?.into())),
            Json::String(text) => return Some(Self::Text(text.clone())),
            Json::Object(_) => return None,
            Json::Array(parts) => parts,
        };
        let (kind, rest) = parts.split_first()?;
        let text = || rest.first()?.as_str();
        let items = || rest.iter().map(Self::decode).collect::<Option<Vec<_>>>();
        Some(match kind.as_str()? {
            "int" => Self::Int(BigInt::parse_bytes(text()?.as_bytes(), 16)?),
            "float" => Self::Float(text()?.parse().ok()?),
            "symbol" => Self::Symbol(text()?.to_owned()),
            "char" => Self::Char(text()?.to_owned()),
            "bytes" => {
                let byte = |at| u8::from_str_radix(text()?.get(at..at + 2)?, 16).ok();
                Self::Bytes((0..text()?.len()).step_by(2).map(byte).collect::<Option<_>>()?)
            }
            "list" => Self::List(items()?),
            "tuple" => Self::Tuple(items()?),
            "set" => Self::Set(items()?),
            "dict" => Self::Dict(pairs(items()?)?),
            "object" => {
                let [class, shown, number, is_own, plain, fields] = rest else { return None };
                let Self::Dict(fields) = Self::decode(fields)? else { return None };
                Self::Object(Box::new(Object {
                    class: class.as_str()?.to_owned(),
                    shown: shown.as_str()?.to_owned(),
                    number: number.as_u64()?,
                    is_own: is_own.as_bool()?,
                    plain: Self::decode(plain).filter(|it| *it != Self::Nothing),
                    fields,
                }))
            }
            _ => return None,
        })
    }

    /// The items of a list, tuple or set.
    pub(crate) fn items(&self) -> Option<&[Self]> {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) => Some(items),
            _ => None,
        }
    }

    /// The nearest float, if it is a number.
    pub(crate) fn as_float(&self) -> Option<f64> {
        match self {
            Self::Int(whole) => Some(nearest_float(whole)),
            Self::Float(float) => Some(*float),
            _ => None,
        }
    }

    /// Whether it, or anything inside it, fits.
    pub(crate) fn holds(&self, fits: &impl Fn(&Self) -> bool) -> bool {
        fits(self)
            || match self {
                Self::Dict(pairs) => pairs.iter().any(|(k, v)| k.holds(fits) || v.holds(fits)),
                _ => self.items().is_some_and(|items| items.iter().any(|it| it.holds(fits))),
            }
    }
}

/// Keys and values in turn, as pairs.
fn pairs(items: Vec<Value>) -> Option<Vec<(Value, Value)>> {
    let (mut items, mut pairs) = (items.into_iter(), Vec::new());
    while let Some(key) = items.next() {
        pairs.push((key, items.next()?));
    }
    Some(pairs)
}

pub(crate) fn nearest_float(whole: &BigInt) -> f64 {
    whole.to_string().parse().unwrap_or(f64::NAN)
}

/// Orders a whole number and a float without rounding either.
pub(crate) fn order_exactly(whole: &BigInt, float: f64) -> Option<std::cmp::Ordering> {
    if !float.is_finite() {
        return 0.0.partial_cmp(&float);
    }
    let truncated: BigInt = format!("{:.0}", float.trunc()).parse().ok()?;
    Some(whole.cmp(&truncated).then(0.0.partial_cmp(&float.fract())?))
}

#[cfg(test)]
mod tests;
