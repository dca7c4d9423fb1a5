//! One parsed file of a model, and the questions about its nodes that all five grammars answer.

use std::path::Path;

use gradeline_console::sandbox::files;
use gradeline_text::Encoding;
use tree_sitter::{Node, Parser, Tree};

use super::ChangedFile;
use crate::prepare::layout;
pub(super) use crate::value::syntax::children;

/// Larger files are data or other people's code, and are left as they are.
pub(crate) const MAX_SOURCE_BYTES: u64 = 256 << 10;
const MAX_FILES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grammar {
    Python,
    Ruby,
    C,
    Cpp,
    Java,
}

pub(crate) struct Source {
    /// Its path within the model.
    pub file: String,
    pub grammar: Grammar,
    pub text: String,
    encoding: Encoding,
    tree: Tree,
}

/// A call of a function or method.
pub(crate) struct Call<'s> {
    pub name: &'s str,
    pub receiver: Option<Node<'s>>,
    pub arguments: Vec<Node<'s>>,
}

impl Grammar {
    fn of(file: &str, text: &str) -> Option<Self> {
        let interpreter = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or("");
        match Path::new(file).extension().map(|it| it.to_ascii_lowercase()) {
            Some(extension) => match extension.to_str()? {
                "py" => Some(Self::Python),
                "rb" => Some(Self::Ruby),
                "c" => Some(Self::C),
                // The grammar of C++ reads the headers of C too.
                "cc" | "cpp" | "cxx" | "h" | "hpp" => Some(Self::Cpp),
                "java" => Some(Self::Java),
                _ => None,
            },
            None if interpreter.contains("python") => Some(Self::Python),
            None => interpreter.contains("ruby").then_some(Self::Ruby),
        }
    }

    pub(crate) fn has_braces(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Java)
    }
}

impl Source {
    /// The files of the program itself, sorted by name: no tests, and no vendored libraries.
    /// With nothing to test beside it, `test_scores.py` is the program.
    pub(crate) fn all_in(folder: &Path) -> Vec<Self> {
        let sources = Self::all_with(folder, &[]);
        if sources.is_empty() { Self::all_with(folder, &files::list(folder)) } else { sources }
    }

    /// The same, where a file that is `expected` is no test, whatever its name.
    pub(crate) fn all_with(folder: &Path, expected: &[String]) -> Vec<Self> {
        let read = |file: String| {
            Self::parse(&file, &files::read(folder, Path::new(&file), MAX_SOURCE_BYTES).ok()?)
        };
        let names =
            files::list(folder).into_iter().filter(|name| layout::is_work_or_named(name, expected));
        names.filter_map(read).take(MAX_FILES).collect()
    }

    /// `None` for a file in another language.
    pub(crate) fn parse(file: &str, bytes: &[u8]) -> Option<Self> {
        let (text, encoding) = gradeline_text::decode(bytes);
        let grammar = Grammar::of(file, &text)?;
        let language = match grammar {
            Grammar::Python => tree_sitter_python::LANGUAGE,
            Grammar::Ruby => tree_sitter_ruby::LANGUAGE,
            Grammar::C => tree_sitter_c::LANGUAGE,
            Grammar::Cpp => tree_sitter_cpp::LANGUAGE,
            Grammar::Java => tree_sitter_java::LANGUAGE,
        };
        let mut parser = Parser::new();
        parser.set_language(&language.into()).ok()?;
        let tree = parser.parse(text.as_bytes(), None)?;
        Some(Self { file: file.to_owned(), grammar, text, encoding, tree })
    }

    /// This file with other text, in its own encoding.
    pub(super) fn changed(&self, text: &str) -> ChangedFile {
        let bytes = self.encoding.encode(text).unwrap_or_else(|| text.into());
        ChangedFile { file: self.file.clone(), bytes }
    }

    /// Every node, each before its children.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        descendants(self.tree.root_node())
    }

    pub(crate) fn code(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The code of one of a node's fields; empty if it has none.
    pub(crate) fn field(&self, node: Node, name: &str) -> &str {
        node.child_by_field_name(name).map_or("", |child| self.code(child))
    }

    pub(crate) fn call<'s>(&'s self, node: Node<'s>) -> Option<Call<'s>> {
        let field = |node: Node<'s>, name| node.child_by_field_name(name);
        let (name, receiver) = match (self.grammar, node.kind()) {
            (Grammar::Ruby, "call") => (field(node, "method")?, field(node, "receiver")),
            (_, "method_invocation") => (field(node, "name")?, field(node, "object")),
            (_, "call" | "call_expression") => {
                let function = field(node, "function")?;
                match function.kind() {
                    "attribute" => (field(function, "attribute")?, field(function, "object")),
                    "field_expression" => (field(function, "field")?, field(function, "argument")),
                    "qualified_identifier" => (field(function, "name")?, None),
                    _ => (function, None),
                }
            }
            _ => return None,
        };
        let arguments = field(node, "arguments").map(children).unwrap_or_default();
        Some(Call { name: self.code(name), receiver, arguments })
    }

    /// The operator between a node's operands, the first if it has several.
    pub(crate) fn operator(&self, node: Node) -> &str {
        let token = node.child_by_field_name("operator").or(node.child_by_field_name("operators"));
        token.map_or("", |token| self.code(token))
    }

    pub(crate) fn is_comparison(&self, node: Node) -> bool {
        node.kind() == "comparison_operator"
            || matches!(node.kind(), "binary" | "binary_expression")
                && matches!(self.operator(node), "<" | "<=" | ">" | ">=" | "==" | "!=")
    }

    /// The value of a number that is written in decimal, with its sign.
    pub(crate) fn number(&self, node: Node) -> Option<f64> {
        let is_number = matches!(
            node.kind(),
            "integer"
                | "float"
                | "number_literal"
                | "decimal_integer_literal"
                | "decimal_floating_point_literal"
                | "preproc_arg"
        );
        let code = Some(self.code(node).trim()).filter(|_| is_number)?;
        let digits = code.trim_end_matches(['l', 'L', 'u', 'U', 'f', 'F', 'd', 'D']);
        let value = digits.replace('_', "").parse::<f64>().ok().filter(|it| it.is_finite())?;
        let is_negated = node.prev_sibling().is_some_and(|sign| {
            sign.kind() == "-" && node.parent().is_some_and(|it| it.kind().starts_with("unary"))
        });
        Some(if is_negated { -value } else { value })
    }

    /// What stands between the quotes of a string or character, if it has no escapes or holes.
    pub(crate) fn plain_string(&self, node: Node) -> Option<&str> {
        let is_text =
            is_string(node) || matches!(node.kind(), "char_literal" | "character_literal");
        let code = Some(self.code(node)).filter(|_| is_text)?;
        let inner = code.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        (!inner.contains(['\\', '\n', '"']) && !inner.contains("#{")).then_some(inner)
    }
}

pub(crate) fn is_string(node: Node) -> bool {
    node.is_named() && matches!(node.kind(), "string" | "string_literal")
}

/// The nearest first.
pub(crate) fn ancestors(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(node.parent(), Node::parent)
}

/// The node itself first. Without recursion, since code may nest without bound.
pub(crate) fn descendants(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut pending = vec![node];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        let first = pending.len();
        pending.extend(node.children(&mut node.walk()));
        pending[first..].reverse();
        Some(node)
    })
}

/// Whether `node` is that field of its parent.
pub(crate) fn is_field(node: Node, name: &str) -> bool {
    node.parent().and_then(|parent| parent.child_by_field_name(name)) == Some(node)
}

/// What stands inside any parentheses.
pub(crate) fn unwrapped(mut node: Node<'_>) -> Node<'_> {
    while matches!(
        node.kind(),
        "parenthesized_expression" | "parenthesized_statements" | "condition_clause"
    ) && let [inner] = children(node)[..]
    {
        node = inner;
    }
    node
}
