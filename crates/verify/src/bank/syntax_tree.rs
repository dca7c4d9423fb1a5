//! The syntax trees of code, from tree-sitter.

use std::cell::RefCell;

use tree_sitter::{Node, Parser, Tree};

thread_local! {
    static PYTHON: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).expect("the grammar is current");
        parser
    });
}

/// Code with mistakes gets a tree too, which has errors in it.
pub(crate) fn parse_python(code: &str) -> Option<Tree> {
    PYTHON.with_borrow_mut(|parser| parser.parse(code, None))
}

/// The named children of a node, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}
