//! A value with its place in a file. YAML is read into this tree, and so is every format of bank.

use std::ops::Range;

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    /// The bytes of the text that a message about it points at.
    pub span: Range<usize>,
    /// All the bytes that spell it: a YAML block with its `|`, a list with its items.
    pub extent: Range<usize>,
    /// It came through an alias or a merge, so its bytes stand for other values too.
    pub is_shared: bool,
}

#[derive(Debug, Clone)]
pub enum Value {
    /// The text as typed: `yes`, `2` and `007` are not converted.
    Scalar(String, Style),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// How a scalar is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Quoted,
    /// After `|`.
    Literal,
    /// After `>`.
    Folded,
    /// JSON's `null`. YAML's is plain, since it may be meant as text.
    Null,
    /// In a bank, in a way that we can't take as a value. The scalar says why.
    Unreadable,
}

impl Value {
    pub const NULL: Self = Self::Scalar(String::new(), Style::Null);

    pub fn unreadable(why: impl Into<String>) -> Self {
        Self::Scalar(why.into(), Style::Unreadable)
    }
}

impl Node {
    pub fn new(value: Value, span: Range<usize>) -> Self {
        Self { value, extent: span.clone(), span, is_shared: false }
    }

    /// Text that means only itself.
    pub fn string(text: impl Into<String>, span: Range<usize>) -> Self {
        Self::new(Value::Scalar(text.into(), Style::Quoted), span)
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(_, Style::Null | Style::Unreadable) => None,
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    pub fn is_null(&self) -> bool {
        match &self.value {
            Value::Scalar(text, Style::Plain) => {
                matches!(text.as_str(), "" | "~" | "null" | "Null" | "NULL")
            }
            value => matches!(value, Value::Scalar(_, Style::Null)),
        }
    }

    /// Why it is unreadable, if it is.
    pub fn flaw(&self) -> Option<&str> {
        if let Value::Scalar(why, Style::Unreadable) = &self.value { Some(why) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The value under `key`, if this is a map that has one.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.fields().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The entries of a map whose keys are text. Anything else has none.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &Node)> {
        let entries = if let Value::Map(entries) = &self.value { &entries[..] } else { &[] };
        entries.iter().filter_map(|(name, value)| Some((name.text()?, value)))
    }

    /// The items of a list. Anything else has none.
    pub fn list(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list. Null is an empty list, and anything else a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }
}
