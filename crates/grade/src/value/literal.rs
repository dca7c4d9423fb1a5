//! Reads the literals of Python, Ruby and Java.

use gradeline_console::language::Language::{self, Java, Python, Ruby};
use num_bigint::BigInt;
use tree_sitter::Node;

use super::syntax::{Parsed, children, has_comma};
use super::{Value, pairs};

const MAX_DEPTH: usize = 64;

/// `None` if `source` is anything but one literal.
pub(crate) fn parse(source: &str, language: Language) -> Option<Value> {
    let source = source.trim();
    let read = |source: &str, language| {
        let parsed = Parsed::new(source, language).ok()?;
        of_node(&parsed, parsed.only_expression()?, language)
    };
    match (language, source.chars().next()?) {
        (Java, '{') => read(&format!("new Object[] {source}"), Java),
        // Java prints arrays and lists so, though it has no such literal.
        (Java, _) => read(source, Java).or_else(|| read(&with_arrays(source), Java)),
        _ => read(source, language),
    }
}

pub(crate) fn of_node(parsed: &Parsed, node: Node, language: Language) -> Option<Value> {
    Reader { parsed, language }.value(node, 0)
}

fn with_arrays(source: &str) -> String {
    let (mut quote, mut is_escaped) = (None, false);
    let convert = |letter: char| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        match (letter, quote) {
            _ if was_escaped => {}
            ('[', None) => return "new Object[] {".to_owned(),
            (']', None) => return "}".to_owned(),
            ('"' | '\'', None) => quote = Some(letter),
            ('\\', Some(_)) => is_escaped = true,
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
        letter.to_string()
    };
    source.chars().map(convert).collect()
}

struct Reader<'a> {
    parsed: &'a Parsed,
    language: Language,
}

impl Reader<'_> {
    fn value(&self, node: Node, depth: usize) -> Option<Value> {
        let (text, parts) = (self.parsed.source(node), children(node));
        let value = |node: Node| (depth < MAX_DEPTH).then(|| self.value(node, depth + 1))?;
        let all = |nodes: &[Node]| nodes.iter().map(|it| value(*it)).collect::<Option<Vec<_>>>();
        if let Some(constant) = constant(text, self.language) {
            return Some(constant);
        }
        Some(match (node.kind(), self.language) {
            ("integer" | "float", _) => number(text, self.language)?,
            (kind, Java)
                if kind.ends_with("integer_literal") || kind.ends_with("point_literal") =>
            {
                number(text, Java)?
            }
            ("unary_operator" | "unary" | "unary_expression", _) => {
                match (text.chars().next()?, value(*parts.last()?)?) {
                    ('-', Value::Int(whole)) => Value::Int(-whole),
                    ('-', Value::Float(float)) => Value::Float(-float),
                    ('+', number @ (Value::Int(_) | Value::Float(_))) => number,
                    _ => return None,
                }
            }
            ("string" | "string_literal", _) => {
                let is_fixed = parts.iter().all(|part| part.kind() != "interpolation");
                string(text, self.language).filter(|_| is_fixed)?
            }
            ("character_literal", _) => Value::Char(unescape(text.get(1..text.len() - 1)?, Java)?),
            ("simple_symbol" | "hash_key_symbol", _) => {
                Value::Symbol(text.trim_start_matches(':').to_owned())
            }
            ("delimited_symbol", _) => match string(text.strip_prefix(':')?, Ruby)? {
                Value::Text(name) => Value::Symbol(name),
                _ => return None,
            },
            ("bare_string", _) => Value::Text(text.to_owned()),
            ("bare_symbol", _) => Value::Symbol(text.to_owned()),
            ("parenthesized_expression" | "parenthesized_statements", _) if parts.len() == 1 => {
                value(parts[0])?
            }
            ("list" | "array" | "string_array" | "symbol_array" | "array_initializer", _) => {
                Value::List(all(&parts)?)
            }
            ("tuple", _) if parts.len() == 1 && !has_comma(node) => value(parts[0])?,
            ("tuple" | "expression_list" | "tuple_expression" | "expression_statement", Python) => {
                Value::Tuple(all(&parts)?)
            }
            ("set", _) => Value::Set(distinct(all(&parts)?)),
            ("dictionary" | "hash", _) => {
                let entry = |pair: &Node| {
                    let key = pair.child_by_field_name("key")?;
                    let is_label = self.language == Ruby && key.next_sibling()?.kind() == ":";
                    let key = match value(key)? {
                        Value::Text(name) if is_label => Value::Symbol(name),
                        other => other,
                    };
                    Some((key, value(pair.child_by_field_name("value")?)?))
                };
                Value::Dict(parts.iter().map(entry).collect::<Option<_>>()?)
            }
            ("array_creation_expression", _) => match node.child_by_field_name("value") {
                Some(items) => value(items)?,
                None if text.contains("[0]") => Value::List(Vec::new()),
                None => return None,
            },
            ("element_reference", _) if self.parsed.source(*parts.first()?) == "Set" => {
                Value::Set(distinct(all(&parts[1..])?))
            }
            ("call" | "method_invocation" | "object_creation_expression", _) => {
                let arguments = node.child_by_field_name("arguments")?;
                let maker = self.parsed.text.get(node.start_byte()..arguments.start_byte())?;
                made_by(maker, all(&children(arguments))?, self.language)?
            }
            _ => return None,
        })
    }
}

fn constant(text: &str, language: Language) -> Option<Value> {
    Some(match (text, language) {
        // YAML's own words serve in every language.
        ("null", _) | ("None", Python) | ("nil", Ruby) => Value::Nothing,
        ("true", _) | ("True", Python) => Value::Bool(true),
        ("false", _) | ("False", Python) => Value::Bool(false),
        ("math.inf" | "Float::INFINITY" | "Double.POSITIVE_INFINITY", _) => {
            Value::Float(f64::INFINITY)
        }
        ("Double.NEGATIVE_INFINITY", _) => Value::Float(f64::NEG_INFINITY),
        ("math.nan" | "Float::NAN" | "Double.NaN", _) => Value::Float(f64::NAN),
        ("Integer.MAX_VALUE", Java) => Value::Int(i32::MAX.into()),
        ("Integer.MIN_VALUE", Java) => Value::Int(i32::MIN.into()),
        ("Set.new", Ruby) => Value::Set(Vec::new()),
        _ => return None,
    })
}

/// The calls that stand for literals which a language lacks.
fn made_by(maker: &str, arguments: Vec<Value>, language: Language) -> Option<Value> {
    let name = maker.trim().trim_start_matches("new ").trim_start_matches("java.util.");
    let items = || match &arguments[..] {
        [] => Some(Vec::new()),
        [only] => only.items().map(<[Value]>::to_vec),
        _ => None,
    };
    Some(match (name.split('<').next()?, language, &arguments[..]) {
        ("set" | "frozenset", Python, _)
        | ("Set.new", Ruby, _)
        | ("HashSet" | "TreeSet" | "LinkedHashSet", Java, _) => Value::Set(distinct(items()?)),
        ("ArrayList" | "LinkedList", Java, _) => Value::List(items()?),
        ("HashMap" | "TreeMap" | "LinkedHashMap", Java, []) => Value::Dict(Vec::new()),
        ("HashMap" | "TreeMap" | "LinkedHashMap", Java, [map @ Value::Dict(_)]) => map.clone(),
        ("float", Python, [Value::Text(text)]) => Value::Float(text.parse().ok()?),
        ("BigInteger", Java, [Value::Text(text)]) => Value::Int(text.parse().ok()?),
        ("List.of" | "Arrays.asList", Java, _) => Value::List(arguments),
        ("Set.of", Java, _) => Value::Set(distinct(arguments)),
        ("Map.of", Java, _) => Value::Dict(pairs(arguments)?),
        _ => return None,
    })
}

fn distinct(items: Vec<Value>) -> Vec<Value> {
    let mut seen = std::collections::HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.source(Python))).collect()
}

fn number(text: &str, language: Language) -> Option<Value> {
    let digits = text.replace('_', "").to_ascii_lowercase();
    let digits = if language == Java { digits.trim_end_matches('l') } else { &digits };
    for (prefix, radix) in [("0x", 16), ("0b", 2), ("0o", 8)] {
        if let Some(rest) = digits.strip_prefix(prefix) {
            return BigInt::parse_bytes(rest.as_bytes(), radix).map(Value::Int);
        }
    }
    if digits.bytes().all(|it| it.is_ascii_digit()) {
        // Nobody means octal by `007`.
        let is_padded = digits.len() > 1 && digits.starts_with('0');
        return digits.parse().ok().filter(|_| !is_padded).map(Value::Int);
    }
    let digits = if language == Java { digits.trim_end_matches(['f', 'd']) } else { digits };
    digits.parse().ok().map(Value::Float)
}

fn string(text: &str, language: Language) -> Option<Value> {
    let (prefix, quoted) = text.split_at(text.find(['"', '\''])?);
    let is_triple =
        quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''"));
    let width = if is_triple { 3 } else { 1 };
    let inner = quoted.get(width..quoted.len().checked_sub(width)?)?;
    Some(match (&*prefix.to_ascii_lowercase(), language) {
        // A text block loses its indentation by rules of its own.
        (_, Java) if is_triple => return None,
        ("", Ruby) if quoted.starts_with('\'') => {
            let parts: Vec<_> = inner.split("\\\\").map(|it| it.replace("\\'", "'")).collect();
            Value::Text(parts.join("\\"))
        }
        ("" | "u", _) => Value::Text(unescape(inner, language)?),
        ("r", Python) => Value::Text(inner.to_owned()),
        ("b", Python) => {
            let letters = unescape(inner, language)?;
            Value::Bytes(letters.chars().map(|it| u8::try_from(it).ok()).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn unescape(mut rest: &str, language: Language) -> Option<String> {
    let mut text = String::new();
    while let Some((before, escape)) = rest.split_once('\\') {
        text += before;
        let letter = escape.chars().next()?;
        rest = &escape[letter.len_utf8()..];
        let (digits, radix, length) = match letter {
            'u' if rest.starts_with('{') => (&rest[1..rest.find('}')?], 16, rest.find('}')? + 1),
            'x' => (rest.get(..2)?, 16, 2),
            'u' => (rest.get(..4)?, 16, 4),
            'U' if language == Python => (rest.get(..8)?, 16, 8),
            '0'..='7' => {
                let count =
                    escape.bytes().take(3).take_while(|it| matches!(it, b'0'..=b'7')).count();
                (&escape[..count], 8, count - 1)
            }
            _ => {
                text.extend(escaped(letter, language)?);
                continue;
            }
        };
        text.push(char::from_u32(u32::from_str_radix(digits, radix).ok()?)?);
        rest = &rest[length..];
    }
    Some(text + rest)
}

/// What a backslash and this letter stand for.
fn escaped(letter: char, language: Language) -> Option<Vec<char>> {
    Some(vec![match (letter, language) {
        ('\n', _) => return Some(Vec::new()),
        ('n', _) => '\n',
        ('t', _) => '\t',
        ('r', _) => '\r',
        ('a', _) => '\x07',
        ('b', _) => '\x08',
        ('f', _) => '\x0c',
        ('v', _) => '\x0b',
        ('e', Ruby) => '\x1b',
        ('s', Ruby | Java) => ' ',
        ('N', Python) => return None,
        ('\\' | '"' | '\'', _) | (_, Ruby | Java) => letter,
        (_, Python) => return Some(vec!['\\', letter]),
    }])
}
