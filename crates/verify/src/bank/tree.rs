//! Finds the entries in the tree that a bank was parsed into.

pub(super) use gradeline_text::tree::{Node, Value};

use super::keys::{Key, Keys};

/// How deep lists and mappings may nest.
pub(super) const MAX_DEPTH: usize = 64;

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

fn has(node: &Node, key: Key, keys: &Keys) -> bool {
    node.fields().any(|(name, _)| keys.means(name, key))
}

pub(super) fn is_snippet(node: &Node, keys: &Keys) -> bool {
    has(node, Key::Code, keys)
        && [Key::Output, Key::Options, Key::Correct].into_iter().any(|key| has(node, key, keys))
}

/// The entries in a data file's documents.
pub(super) fn entries(documents: Vec<Node>, keys: &Keys) -> Vec<Node> {
    let mut found = Vec::new();
    for document in documents {
        let named = document.fields().find(|(name, _)| name.eq_ignore_ascii_case("snippets"));
        let list = named.map_or(&document, |(_, list)| list).list();
        if !list.is_empty() {
            found.extend_from_slice(list);
        } else if is_snippet(&document, keys) {
            found.push(document);
        } else {
            collect_lists(document, &|item| is_snippet(item, keys), &mut found);
        }
    }
    found
}

/// Adds the items of every list under `node` in which some item `is_wanted`.
pub(super) fn collect_lists(node: Node, is_wanted: &impl Fn(&Node) -> bool, found: &mut Vec<Node>) {
    let children = match node.value {
        Value::List(items) if items.iter().any(is_wanted) => return found.extend(items),
        Value::List(items) => items,
        Value::Map(fields) => fields.into_iter().map(|(_, child)| child).collect(),
        _ => return,
    };
    for child in children {
        collect_lists(child, is_wanted, found);
    }
}
