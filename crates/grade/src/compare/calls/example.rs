//! An example call, as source text with holes where its literal arguments stand.

use std::collections::BTreeSet;

use gradeline_console::language::Language::{self, Java};
use tree_sitter::Node;

use crate::value::syntax::{Parsed, children};
use crate::value::{Value, literal};

const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone)]
pub(crate) struct Example {
    /// The source around the holes: one more than there are holes.
    parts: Vec<String>,
    pub holes: Vec<Hole>,
    /// The program's functions and classes that it names.
    pub names: BTreeSet<String>,
    pub is_one_expression: bool,
    language: Language,
}

#[derive(Debug, Clone)]
pub(crate) struct Hole {
    /// The function and the parameter, or the variable. Holes of one place take the same values.
    pub place: String,
    pub value: Value,
    form: Form,
}

/// How a literal is spelled. Java has many ways to write a list, and a method takes only one.
#[derive(Debug, Clone)]
enum Form {
    Plain,
    /// A number with a letter after it, such as `5L`.
    Suffixed(char),
    Items {
        open: String,
        close: char,
        items: Vec<Form>,
    },
}

impl Example {
    /// Only the arguments of functions in `own` are holes: the `2` of `round(area(3), 2)` is none.
    pub fn parse(source: &str, language: Language, own: &BTreeSet<String>) -> Option<Self> {
        let parsed = Parsed::new(source, language).ok()?;
        let mut finder =
            Finder { parsed: &parsed, language, own, holes: Vec::new(), names: BTreeSet::new() };
        finder.search(parsed.root(), None, 0);
        let (mut parts, mut holes, mut end) = (Vec::new(), Vec::new(), 0);
        for (range, hole) in finder.holes {
            parts.push(source.get(end..range.start)?.to_owned());
            holes.push(hole);
            end = range.end;
        }
        parts.push(source.get(end..)?.to_owned());
        let is_one_expression = parsed.only_expression().is_some();
        Some(Self { parts, holes, names: finder.names, is_one_expression, language })
    }

    pub fn values(&self) -> Vec<Value> {
        self.holes.iter().map(|hole| hole.value.clone()).collect()
    }

    /// Equal for examples that differ only in their values.
    pub fn outline(&self) -> String {
        let opening = |hole: &Hole| match &hole.form {
            Form::Items { open, .. } => open.clone(),
            _ => String::new(),
        };
        let all = self.parts.iter().cloned().chain(self.holes.iter().map(opening));
        all.collect::<Vec<_>>().join("\0").replace(' ', "")
    }

    /// The same call with other values.
    pub fn with(&self, values: &[Value]) -> String {
        self.filled(
            self.holes
                .iter()
                .zip(values)
                .map(|(hole, value)| hole.form.write(value, self.language)),
        )
    }

    /// Statements that make the call, and then give what has become of one argument.
    pub fn giving_argument(&self, at: usize) -> String {
        let written = |hole: &Hole| hole.form.write(&hole.value, self.language);
        let each = self.holes.iter().enumerate();
        let call = self
            .filled(each.map(|(n, it)| if n == at { "argument".to_owned() } else { written(it) }));
        let declare = if self.language == Java { "var " } else { "" };
        format!(
            "{declare}argument = {}; {}; argument",
            written(&self.holes[at]),
            call.trim_end_matches(';')
        )
    }

    fn filled(&self, texts: impl Iterator<Item = String>) -> String {
        let rest = texts.zip(&self.parts[1..]).map(|(text, part)| text + part);
        rest.fold(self.parts[0].clone(), |all, next| all + &next)
    }
}

struct Finder<'a> {
    parsed: &'a Parsed,
    language: Language,
    own: &'a BTreeSet<String>,
    holes: Vec<(std::ops::Range<usize>, Hole)>,
    names: BTreeSet<String>,
}

impl Finder<'_> {
    /// `place` is `None` where a literal is part of the question, and not an argument.
    fn search(&mut self, node: Node, place: Option<&str>, depth: usize) {
        let text = self.parsed.source(node);
        if self.own.contains(text) {
            self.names.insert(text.to_owned());
        }
        if depth > MAX_DEPTH || place.is_some_and(|place| self.take(node, place)) {
            return;
        }
        let field = |name| node.child_by_field_name(name);
        let is_value = |child: Node| field("value").or(field("right")) == Some(child);
        let callee = callee(self.parsed, node).filter(|name| self.own.contains(*name));
        for (at, child) in children(node).into_iter().enumerate() {
            let inner = match node.kind() {
                "assignment" | "variable_declarator" if is_value(child) => {
                    field("left").or(field("name")).map(|it| self.parsed.source(it).to_owned())
                }
                "keyword_argument" | "pair" if is_value(child) => {
                    let key =
                        field("name").or(field("key")).map_or("", |it| self.parsed.source(it));
                    place.map(|place| format!("{} {key}", place.split(' ').next().unwrap_or(place)))
                }
                "argument_list" => place.map(|place| format!("{place} {at}")),
                "list" | "array" | "tuple" | "array_initializer" | "array_creation_expression" => {
                    place.map(str::to_owned)
                }
                _ if field("arguments") == Some(child) => callee.or(place).map(str::to_owned),
                _ => None,
            };
            self.search(child, inner.as_deref(), depth + 1);
        }
    }

    /// Whether the node is a literal that needs no further search.
    fn take(&mut self, node: Node, place: &str) -> bool {
        let Some(value) = literal::of_node(self.parsed, node, self.language) else { return false };
        // What wraps a literal stays, as in `frozenset({1})` and `new ArrayList<>(List.of(1))`.
        let is_wrapped = matches!(node.kind(), "call" | "object_creation_expression");
        let Some(form) = Form::of(self.parsed, node, self.language).filter(|_| !is_wrapped) else {
            return matches!(value, Value::Float(_));
        };
        self.holes.push((node.byte_range(), Hole { place: place.to_owned(), value, form }));
        true
    }
}

/// The name of the function, method or class that a node calls.
fn callee<'a>(parsed: &'a Parsed, node: Node) -> Option<&'a str> {
    let field = |name| node.child_by_field_name(name).map(|it| parsed.source(it));
    field("arguments")?;
    let written = match field("function").or(field("method")).or(field("name")).or(field("type"))? {
        "new" => field("receiver")?,
        written => written,
    };
    written.rsplit(['.', ':']).next()?.split('<').next()
}

impl Form {
    fn of(parsed: &Parsed, node: Node, language: Language) -> Option<Self> {
        let text = parsed.source(node);
        let holder = match node.kind() {
            _ if language != Java => return Some(Self::Plain),
            "array_initializer" => node,
            "array_creation_expression" => node.child_by_field_name("value")?,
            "method_invocation" => node.child_by_field_name("arguments")?,
            "object_creation_expression" => return None,
            _ => {
                let is_decimal = text.starts_with(|it: char| it.is_ascii_digit() || it == '-')
                    && !text.contains('x');
                let suffix = text.chars().last().filter(|it| is_decimal && it.is_alphabetic());
                return Some(suffix.map_or(Self::Plain, Self::Suffixed));
            }
        };
        let items = children(holder).into_iter().map(|it| Self::of(parsed, it, language));
        Some(Self::Items {
            open: parsed.text[node.start_byte()..=holder.start_byte()].to_owned(),
            close: text.chars().last()?,
            items: items.collect::<Option<_>>()?,
        })
    }

    fn write(&self, value: &Value, language: Language) -> String {
        let parts: Option<Vec<&Value>> = match value {
            Value::Dict(pairs) => Some(pairs.iter().flat_map(|(key, item)| [key, item]).collect()),
            _ => value.items().map(|items| items.iter().collect()),
        };
        match (self, parts) {
            (Self::Items { open, close, items }, Some(parts)) => {
                let forms = items.iter().cycle().chain(std::iter::repeat(&Self::Plain));
                let written: Vec<_> =
                    parts.iter().zip(forms).map(|(it, form)| form.write(it, language)).collect();
                format!("{open}{}{close}", written.join(", "))
            }
            (Self::Suffixed(letter), None) => format!("{}{letter}", value.source(language)),
            (_, None) => value.argument(language),
            _ => value.source(language),
        }
    }
}
