//! The functions that a model defines, and the calls of them that a file spells out.

use std::collections::HashSet;
use std::path::Path;

use tree_sitter::Node;

use super::source::{Grammar, Source, ancestors, children, descendants, unwrapped};
use super::statements::{expression_of, is_statement};

#[rustfmt::skip]
const DEFINITIONS: [&str; 8] = [
    "function_definition", "class_definition", "method", "singleton_method", "class",
    "method_declaration", "class_declaration", "record_declaration",
];

/// A function that can be called with no object.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Function {
    /// As a call writes it: with its class in Java.
    pub name: String,
    /// The name and declared type of each one that has no default. The type may be empty.
    pub parameters: Vec<(String, String)>,
    /// Whether another of the file's functions, other than `main`, calls it.
    pub is_helper: bool,
    pub code: String,
}

/// A call as it stands in a test, with the statements that lead up to it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WrittenCall {
    pub before: Vec<String>,
    pub call: String,
}

impl WrittenCall {
    pub(crate) fn text(&self) -> String {
        self.before.iter().map(|it| format!("{it}\n")).collect::<String>() + &self.call
    }
}

impl Source {
    /// Without `main` and private ones. C and C++ have none, since we can't call theirs.
    pub(crate) fn functions(&self) -> Vec<Function> {
        let function = |node: Node| {
            let (name, owner) = (self.field(node, "name"), node.parent()?);
            let modifiers = node.child(0).map_or("", |it| self.code(it));
            let class = match (self.grammar, node.kind(), owner.kind()) {
                (Grammar::Python, "function_definition", "module") => String::new(),
                (Grammar::Ruby, "method", "program") => String::new(),
                (Grammar::Java, "method_declaration", "class_body")
                    if modifiers.contains("static") && !modifiers.contains("private") =>
                {
                    format!("{}.", self.field(owner.parent()?, "name"))
                }
                _ => return None,
            };
            let listed = node.child_by_field_name("parameters").map(children).unwrap_or_default();
            let is_required = |it: &Node| {
                matches!(it.kind(), "identifier" | "typed_parameter" | "formal_parameter")
            };
            let parameter = |it: Node| {
                let name = descendants(it).find(|it| it.kind() == "identifier")?;
                Some((self.code(name).to_owned(), self.field(it, "type").to_owned()))
            };
            let calls_it = |it: Node| {
                let caller = ancestors(it).find(|it| DEFINITIONS.contains(&it.kind()));
                self.call(it).is_some_and(|call| call.name == name)
                    && caller.is_some_and(|it| it != node && self.field(it, "name") != "main")
            };
            (name != "main" && !name.starts_with('_')).then(|| Function {
                name: class + name,
                parameters: listed.into_iter().filter(is_required).filter_map(parameter).collect(),
                is_helper: self.nodes().any(calls_it),
                code: self.code(node).to_owned(),
            })
        };
        self.nodes().filter_map(function).collect()
    }

    /// The calls in this file of what `model` defines, written as the key `call` takes them. Some
    /// will not run, for want of a name that the file sets elsewhere.
    pub(crate) fn calls_of(&self, model: &[Source]) -> Vec<WrittenCall> {
        let defined: HashSet<_> = model.iter().flat_map(Source::defined_names).collect();
        let is_call = |node: &Node| self.call(*node).is_some_and(|it| defined.contains(it.name));
        let modules = model.iter().filter(|it| it.grammar == Grammar::Python);
        let modules = modules.filter_map(|it| Path::new(&it.file).file_stem()?.to_str());
        let owners = modules.chain(["self", "this"]).map(regex::escape).collect::<Vec<_>>();
        let owner = regex::Regex::new(&format!(r"\b(?:{})\.", owners.join("|")));
        let Ok(owner) = owner else { return Vec::new() };
        let (set_up, mut calls) = (self.set_up(), Vec::new());
        for node in self.nodes().filter(|it| is_call(it) && !ancestors(*it).any(|it| is_call(&it)))
        {
            for row in self.rows_for(node) {
                let before = set_up.iter().cloned().chain(row).chain(self.statements_before(node));
                calls.push(WrittenCall {
                    before: before.map(|it| owner.replace_all(&it, "").into_owned()).collect(),
                    call: owner.replace_all(self.code(node), "").into_owned(),
                });
            }
        }
        calls
    }

    fn defined_names(&self) -> impl Iterator<Item = &str> {
        let definitions = self.nodes().filter(|it| DEFINITIONS.contains(&it.kind()));
        definitions.map(|it| self.field(it, "name")).filter(|it| !matches!(*it, "" | "main"))
    }

    /// What the file does before each of its tests.
    fn set_up(&self) -> Vec<String> {
        let is_set_up = |node: &Node| {
            let name = self.field(*node, "name").to_lowercase().replace('_', "");
            DEFINITIONS.contains(&node.kind())
                && (name.starts_with("setup") || self.code(*node).starts_with("@Before"))
        };
        let body = self.nodes().find(is_set_up).and_then(|it| it.child_by_field_name("body"));
        let written = |statement: Node| {
            // It sets a field, which is declared elsewhere.
            let is_field = expression_of(statement).kind() == "assignment_expression";
            format!("{}{}", if is_field { "var " } else { "" }, self.code(statement))
        };
        body.map(children).unwrap_or_default().into_iter().map(written).collect()
    }

    /// Those of one line, in the same function, that check nothing.
    fn statements_before(&self, call: Node) -> Vec<String> {
        let within: Vec<_> = std::iter::once(call)
            .chain(ancestors(call))
            .take_while(|it| !DEFINITIONS.contains(&it.kind()))
            .filter(|it| is_statement(self, *it) || it.kind() == "local_variable_declaration")
            .collect();
        let earlier = within.iter().flat_map(|it| {
            std::iter::successors(it.prev_named_sibling(), Node::prev_named_sibling)
        });
        let is_step = |code: &&str| {
            !["\n", "assert", "refute", "must_", "import ", "require"]
                .iter()
                .any(|it| code.contains(it))
        };
        let codes = earlier.filter(|it| !it.is_extra()).map(|it| self.code(it));
        let mut steps: Vec<_> = codes.filter(is_step).map(str::to_owned).collect();
        steps.reverse();
        steps
    }

    /// An assignment for each row of pytest's `parametrize`; otherwise one `None`.
    fn rows_for(&self, call: Node) -> Vec<Option<String>> {
        let decorated = ancestors(call).find(|it| it.kind() == "decorated_definition");
        let table = decorated.into_iter().flat_map(descendants).find_map(|it| {
            match self.call(it).filter(|it| it.name == "parametrize")?.arguments[..] {
                [names, rows, ..] if rows.kind() == "list" => {
                    Some((self.plain_string(names)?, rows))
                }
                _ => None,
            }
        });
        let Some((names, rows)) = table else { return vec![None] };
        let row = |it| Some(format!("{names} = {}", self.code(unwrapped(it))));
        children(rows).into_iter().map(row).collect()
    }
}
