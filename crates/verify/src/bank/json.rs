//! JSON, with the place of each value. What strict JSON forbids, such as comments and trailing
//! commas, is read as JavaScript, which is many times slower.

use std::fmt;
use std::ops::Range;

use gradeline_text::tree::Style;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::javascript;
use super::tree::{MAX_DEPTH, Node, SyntaxError, Value};

pub(super) fn parse(text: &str) -> Result<Node, SyntaxError> {
    parse_part(text, 0..text.len())
}

/// A value for each line. A broken line costs only itself.
pub(super) fn lines(text: &str) -> Vec<Node> {
    let mut end = 0;
    let values = text.split_inclusive('\n').filter_map(|line| {
        let span = end..end + line.len();
        end = span.end;
        let broken = |error: SyntaxError| Node::new(Value::unreadable(error.message), span.clone());
        let is_aside = line.trim().is_empty() || line.starts_with('#') || line.starts_with("//");
        (!is_aside).then(|| parse_part(text, span.clone()).unwrap_or_else(broken))
    });
    values.collect()
}

fn parse_part(text: &str, part: Range<usize>) -> Result<Node, SyntaxError> {
    let json = &text[part.clone()];
    // Read in full, broken JSON gets a more exact message, and is held to a depth.
    let error = match serde_json::from_str(json) {
        Ok(raw) => return node(raw, text, 0),
        Err(error) => serde_json::from_str::<serde_json::Value>(json).err().unwrap_or(error),
    };
    if error.to_string().starts_with("recursion limit") {
        return Err(SyntaxError::too_deep(part.start));
    }
    javascript::literal(text, part.clone()).map_err(|lenient| {
        // The reader that got further stopped at the real mistake.
        let line = json.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = part.start + line.map(str::len).sum::<usize>() + error.column();
        if offset < lenient.offset {
            return lenient;
        }
        let message = error.to_string();
        let why = message.rsplit_once(" at line ").map_or(&*message, |(why, _)| why);
        SyntaxError::new(offset.saturating_sub(1), format!("invalid JSON: {why}"))
    })
}

/// `raw` is a slice of `text`, and is known to be well formed.
fn node(raw: &RawValue, text: &str, depth: usize) -> Result<Node, SyntaxError> {
    let written = raw.get();
    let start = written.as_ptr().addr() - text.as_ptr().addr();
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(start));
    }
    let child = |raw| node(raw, text, depth + 1);
    let invalid = |error| SyntaxError::new(start, format!("invalid JSON: {error}"));
    let value = match written.as_bytes()[0] {
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(written).map_err(invalid)?;
            Value::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
        }
        b'{' => {
            let Pairs(pairs) = serde_json::from_str(written).map_err(invalid)?;
            let pairs = pairs.into_iter().map(|(key, value)| Ok((child(key)?, child(value)?)));
            Value::Map(pairs.collect::<Result<_, _>>()?)
        }
        b'"' => match serde_json::from_str(written) {
            Ok(string) => Value::Scalar(string, Style::Quoted),
            Err(_) => Value::unreadable("the string has a bad escape"),
        },
        b'n' => Value::NULL,
        _ => Value::Scalar(written.to_owned(), Style::Plain),
    };
    Ok(Node::new(value, start..start + written.len()))
}

/// An object's members in their order, a repeated key included.
struct Pairs<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Pairs<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Pairs<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}
