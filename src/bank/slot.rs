//! Where a stored output stands in its file, and how to spell another there.

use std::ops::Range;

use super::tree::Node;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Style {
    /// Not ours to replace: shared with other entries, or computed.
    Fixed,
    Yaml(YamlPlace),
    /// A JavaScript or JSON string.
    Literal {
        quote: char,
    },
    Cell {
        delimiter: u8,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum YamlPlace {
    Block {
        key_start: usize,
    },
    /// Between braces.
    Flow,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Slot {
    pub span: Range<usize>,
    pub style: Style,
}

impl Slot {
    pub(super) fn of(node: &Node) -> Self {
        Self { span: node.span.clone(), style: node.style.clone() }
    }
}
