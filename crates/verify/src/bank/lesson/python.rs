//! Looks into Python code without running it.

use regex::Regex;
use tree_sitter::Node;

use crate::patterns::pattern;

/// The expression that is the whole of a statement.
pub(super) fn expression(statement: Node) -> Option<Node> {
    let only = statement.named_child(0).filter(|_| statement.named_child_count() == 1);
    only.filter(|_| statement.kind() == "expression_statement")
}

/// A pattern whose first group matches only in code. Strings and comments are matched to pass over
/// them. It serves for text that is not valid Python, and so has no syntax tree.
pub(super) fn outside_text(wanted: &str) -> Regex {
    let text = r#"(?s:""".*?"""|'''.*?''')|"[^"\n]*"|'[^'\n]*'|#.*"#;
    pattern(&format!("{text}|(?m:({wanted}))"))
}

pub(super) fn has_outside_text(wanted: &Regex, code: &str) -> bool {
    wanted.captures_iter(code).any(|found| found.get(1).is_some())
}
