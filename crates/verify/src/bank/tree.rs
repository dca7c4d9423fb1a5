//! The tree that every bank format is parsed into.

use std::ops::Range;

use super::keys::{Key, Keys};
use super::slot::Style;

/// How deep lists and mappings may nest.
pub(super) const MAX_DEPTH: usize = 64;

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub value: Value,
    /// The bytes of the source that spell the value.
    pub span: Range<usize>,
    pub style: Style,
}

#[derive(Debug, Clone)]
pub(super) enum Value {
    Null,
    /// Any scalar: numbers and booleans are kept as they were typed.
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
    /// A YAML list or mapping in brackets, which may be meant as text.
    Bracketed(Box<Value>),
    /// Something that we can't take as a value, and why.
    Unreadable(String),
}

#[derive(Debug, Clone)]
pub(super) struct SyntaxError {
    pub offset: usize,
    pub message: String,
}

impl SyntaxError {
    pub(super) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    pub(super) fn too_deep(offset: usize) -> Self {
        Self::new(offset, format!("values are nested more than {MAX_DEPTH} deep"))
    }
}

impl Value {
    /// The collection itself, with or without brackets.
    pub(super) fn bare(&self) -> &Self {
        match self {
            Self::Bracketed(inner) => inner,
            other => other,
        }
    }

    pub(super) fn into_bare(self) -> Self {
        match self {
            Self::Bracketed(inner) => *inner,
            other => other,
        }
    }
}

impl Node {
    /// A node that an update can't replace.
    pub(super) fn fixed(value: Value, span: Range<usize>) -> Self {
        Self { value, span, style: Style::Fixed }
    }

    pub(super) fn fields(&self) -> &[(String, Self)] {
        match self.value.bare() {
            Value::Map(fields) => fields,
            _ => &[],
        }
    }

    pub(super) fn items(&self) -> &[Self] {
        match self.value.bare() {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Self> {
        self.fields().iter().find(|(key, _)| key == name).map(|(_, node)| node)
    }

    pub(super) fn has(&self, key: Key, keys: &Keys) -> bool {
        self.fields().iter().any(|(name, _)| keys.meaning(name).is_some_and(|(k, _)| k == key))
    }

    pub(super) fn is_snippet(&self, keys: &Keys) -> bool {
        self.has(Key::Code, keys) && self.has(Key::Output, keys)
    }
}

/// The entries in a data file's documents.
pub(super) fn entries(documents: Vec<Node>, keys: &Keys) -> Vec<Node> {
    let mut found = Vec::new();
    for document in documents {
        let named = |(name, _): &&(String, Node)| name.eq_ignore_ascii_case("snippets");
        let list = document.fields().iter().find(named).map_or(&document, |(_, list)| list);
        if !list.items().is_empty() {
            found.extend_from_slice(list.items());
        } else if document.is_snippet(keys) {
            found.push(document);
        } else {
            collect_lists(document, &|item| item.is_snippet(keys), &mut found);
        }
    }
    found
}

/// Adds the items of every list under `node` in which some item `is_wanted`.
pub(super) fn collect_lists(node: Node, is_wanted: &impl Fn(&Node) -> bool, found: &mut Vec<Node>) {
    let children = match node.value.into_bare() {
        Value::List(items) if items.iter().any(is_wanted) => return found.extend(items),
        Value::List(items) => items,
        Value::Map(fields) => fields.into_iter().map(|(_, child)| child).collect(),
        _ => return,
    };
    for child in children {
        collect_lists(child, is_wanted, found);
    }
}
