//! Looks into Python code without running it.

use std::cell::RefCell;

use regex::Regex;
use tree_sitter::{Node, Parser, Tree};

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_python::LANGUAGE.into()).expect("the grammar is current");
        parser
    });
}

pub(crate) fn parse(code: &str) -> Option<Tree> {
    PARSER.with_borrow_mut(|parser| parser.parse(code, None))
}

/// The named children of a node, without comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

/// The expression that is the whole of a statement.
pub(super) fn expression(statement: Node) -> Option<Node> {
    let only = statement.named_child(0).filter(|_| statement.named_child_count() == 1);
    only.filter(|_| statement.kind() == "expression_statement")
}

/// A pattern whose first group matches only in code. Strings and comments are matched to pass over
/// them. It serves for text that is not valid Python, and so has no syntax tree.
pub(super) fn outside_text(pattern: &str) -> Regex {
    let text = r#"(?s:""".*?"""|'''.*?''')|"[^"\n]*"|'[^'\n]*'|#.*"#;
    Regex::new(&format!("{text}|(?m:({pattern}))")).expect("the pattern is valid")
}

pub(super) fn has_outside_text(pattern: &Regex, code: &str) -> bool {
    pattern.captures_iter(code).any(|found| found.get(1).is_some())
}
