//! Parses the source of a call.

use gradeline_console::language::Language;
use gradeline_text::yaml::Problem;
use tree_sitter::{Node, Tree};

use crate::source_check;

/// The kinds of node that define a function, in any of our grammars.
pub(crate) const FUNCTIONS: [&str; 5] = [
    "function_definition",
    "method",
    "singleton_method",
    "method_declaration",
    "constructor_declaration",
];

/// A call's statements, parsed.
pub(crate) struct Parsed {
    tree: Tree,
    /// The source, with the semicolon that Java's last statement may leave out.
    pub text: String,
}

impl Parsed {
    /// The problem points at the first syntax error.
    pub(crate) fn new(source: &str, language: Language) -> Result<Self, Problem> {
        let text = format!("{source}{}", if language == Language::Java { "\n;" } else { "\n" });
        let tree = source_check::parse(&text, language)
            .ok_or_else(|| Problem::new(0..source.len(), "this is too large to read"))?;
        let mut node = tree.root_node();
        if !node.has_error() {
            return Ok(Self { tree, text });
        }
        while let Some(inner) = node.children(&mut node.walk()).find(Node::has_error) {
            node = inner;
        }
        let what = match node.is_missing() && !node.is_named() && node.kind() != ";" {
            true => format!("a `{}` is missing", node.kind()),
            false => "look at its brackets, quotes and commas".to_owned(),
        };
        let inside = node.start_byte()..node.end_byte().min(source.len());
        let span = if inside.is_empty() { 0..source.len() } else { inside };
        Err(Problem::new(span, format!("this is not valid {language:?}: {what}")))
    }

    pub(crate) fn root(&self) -> Node<'_> {
        self.tree.root_node()
    }

    /// The expression, if that is all there is.
    pub(crate) fn only_expression(&self) -> Option<Node<'_>> {
        let [statement] = children(self.root())[..] else { return None };
        match children(statement)[..] {
            [expression] if statement.kind() == "expression_statement" && !has_comma(statement) => {
                Some(expression)
            }
            _ => Some(statement),
        }
    }

    pub(crate) fn source(&self, node: Node) -> &str {
        &self.text[node.byte_range()]
    }
}

/// Without comments and punctuation.
pub(crate) fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

pub(crate) fn has_comma(node: Node) -> bool {
    node.children(&mut node.walk()).any(|child| child.kind() == ",")
}
