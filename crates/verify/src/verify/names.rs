//! What a block of code takes from earlier ones and leaves for later ones, by its syntax tree.

use std::collections::BTreeSet;

use tree_sitter::Node;

use crate::bank::parse_python;
use crate::patterns::is_listed;

/// Code that is nested deeper is not looked into.
const MOST_DEPTH: usize = 150;

/// With these, code goes on without complaint when a file is missing.
const FILE_SEEKERS: &str = "glob iglob rglob listdir scandir walk iterdir exists isfile isdir is_file \
    is_dir FileNotFoundError OSError IOError";

/// Other names that reach for files. So does any that starts with `read` or `load`.
const FILE_OPENERS: &str = "open Path connect genfromtxt fromfile imread subprocess system shutil \
    fileinput ZipFile chdir import_module __import__ exec";

#[derive(Debug, Default)]
pub(super) struct Names<'a> {
    /// Read before the code itself gives them a value.
    pub used: BTreeSet<&'a str>,
    /// Given a value, at the top level.
    pub bound: BTreeSet<&'a str>,
    /// Those of `bound` that an import binds.
    pub imported: BTreeSet<&'a str>,
    /// Their objects may be changed in place.
    pub changed: BTreeSet<&'a str>,
    /// It may bind any name, as `import *` does.
    pub binds_any: bool,
    pub seeks_files: bool,
    pub opens_files: bool,
    /// Its strings and imports, which may name files.
    pub texts: Vec<&'a str>,
    globals: BTreeSet<&'a str>,
    catches: bool,
}

impl<'a> Names<'a> {
    pub(super) fn of(code: &'a str) -> Self {
        let mut reader = Reader { code, names: Self::default(), depth: 0 };
        if let Some(tree) = parse_python(code) {
            reader.read(tree.root_node());
        }
        let mut names = reader.names;
        names.seeks_files |= names.opens_files && names.catches;
        names
    }
}

struct Reader<'a> {
    code: &'a str,
    names: Names<'a>,
    depth: usize,
}

fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).collect()
}

impl<'a> Reader<'a> {
    fn text(&self, node: Node) -> &'a str {
        &self.code[node.byte_range()]
    }

    fn read(&mut self, node: Node) {
        if self.depth < MOST_DEPTH {
            self.depth += 1;
            self.read_by_kind(node);
            self.depth -= 1;
        }
    }

    fn read_all<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) {
        nodes.into_iter().for_each(|node| self.read(node));
    }

    fn read_by_kind(&mut self, node: Node) {
        let field = |name| node.child_by_field_name(name);
        match node.kind() {
            "identifier" => {
                let name = self.text(node);
                self.note_word(name);
                self.names.binds_any |= matches!(name, "exec" | "globals");
                if !self.names.bound.contains(name) {
                    self.names.used.insert(name);
                }
            }
            "attribute" => {
                self.read_all(field("object"));
                field("attribute").into_iter().for_each(|name| self.note_word(self.text(name)));
            }
            "keyword_argument" => self.read_all(field("value")),
            "string_content" => self.names.texts.push(self.text(node)),
            "assignment" | "augmented_assignment" | "for_statement" | "for_in_clause" => {
                self.read_all(field("right"));
                self.read_all(field("left").filter(|_| node.kind() == "augmented_assignment"));
                self.bind(field("left"));
                self.read_all([field("body"), field("alternative")].into_iter().flatten());
            }
            "named_expression" => {
                self.read_all(field("value"));
                self.bind(field("name"));
            }
            "as_pattern_target" | "delete_statement" | "case_pattern" => {
                children(node).into_iter().for_each(|target| self.bind(Some(target)));
            }
            "import_statement" | "import_from_statement" => self.import(node),
            "global_statement" => {
                let code = self.code;
                self.names.globals.extend(children(node).iter().map(|it| &code[it.byte_range()]));
            }
            "function_definition" | "class_definition" | "lambda" => {
                self.read_all(field("superclasses"));
                self.bind(field("name"));
                self.within_scope(|inner| {
                    inner.bind(field("parameters"));
                    inner.read_all(field("body"));
                });
            }
            "list_comprehension"
            | "set_comprehension"
            | "dictionary_comprehension"
            | "generator_expression" => self.within_scope(|inner| {
                inner.read_all(children(node).into_iter().skip(1).chain(field("body")));
            }),
            kind => {
                self.names.catches |= kind == "except_clause";
                // A method that is called for its own sake changes its object.
                let call = node.named_child(0).filter(|_| kind == "expression_statement");
                let method = call.and_then(|call| call.child_by_field_name("function"));
                method
                    .into_iter()
                    .filter(|it| it.kind() == "attribute")
                    .for_each(|it| self.change(it));
                self.read_all(children(node));
            }
        }
    }

    fn note_word(&mut self, word: &str) {
        self.names.seeks_files |= is_listed(FILE_SEEKERS, word);
        self.names.opens_files |=
            is_listed(FILE_OPENERS, word) || word.starts_with("read") || word.starts_with("load");
    }

    fn bind(&mut self, target: Option<Node>) {
        let mut pending: Vec<Node> = target.into_iter().collect();
        while let Some(node) = pending.pop() {
            match node.kind() {
                "identifier" => drop(self.names.bound.insert(self.text(node))),
                "attribute" | "subscript" => {
                    self.change(node);
                    self.read(node);
                }
                "type" => self.read(node),
                "default_parameter" | "typed_default_parameter" => {
                    self.read_all(node.child_by_field_name("value"));
                    pending.extend(node.child_by_field_name("name"));
                }
                _ => pending.extend(children(node)),
            }
        }
    }

    fn change(&mut self, mut node: Node) {
        while let Some(inner) = node.named_child(0).filter(|_| node.kind() != "identifier") {
            node = inner;
        }
        if node.kind() == "identifier" {
            self.names.changed.insert(self.text(node));
        }
    }

    fn import(&mut self, statement: Node) {
        self.names.texts.push(self.text(statement));
        self.names.binds_any |= children(statement).iter().any(|it| it.kind() == "wildcard_import");
        for name in statement.children_by_field_name("name", &mut statement.walk()) {
            let name = self.text(name.child_by_field_name("alias").unwrap_or(name));
            let first = name.split('.').next().unwrap_or(name);
            self.names.bound.insert(first);
            self.names.imported.insert(first);
        }
    }

    /// What is bound inside stays there, unless it is declared `global`.
    fn within_scope(&mut self, read: impl FnOnce(&mut Self)) {
        let outer = (self.names.bound.clone(), self.names.imported.clone());
        read(self);
        (self.names.bound, self.names.imported) = outer;
        self.names.bound.extend(self.names.globals.iter().copied());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_come_from_the_syntax_and_not_from_words() {
        for (code, used, bound) in [
            ("age = input('total')  # size", "input", "age"),
            ("a.b = f(key=c)", "a c f", ""),
            ("x = 1\ny, *z = x + w\nw += 1", "w", "w x y z"),
            ("import os.path, numpy as np\nfrom a import b as c", "", "c np os"),
            ("def f(a, b=d):\n  global g\n  g = e = a + h", "d h", "f g"),
            ("ys = [x for x in xs if (n := x)]", "xs", "ys"),
            ("with a as b:\n  for i in b: print(f'{i}{j}')", "a j print", "b i"),
        ] {
            let names = Names::of(code);
            let joined = |names: BTreeSet<&str>| Vec::from_iter(names).join(" ");
            assert_eq!([joined(names.used), joined(names.bound)], [used, bound], "{code}");
        }
    }
}
