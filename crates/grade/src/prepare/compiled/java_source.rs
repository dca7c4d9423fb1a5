//! What one Java file declares, and the same file in another package.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::{Node, Parser};

use super::{above, folder_of};
use crate::prepare::layout::stem;

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bstatic\s[^(;]*\bvoid\s+main\s*\(").expect("it is valid"));

pub(super) struct Source {
    pub path: String,
    pub text: String,
    /// Empty for the default package.
    pub package: String,
    /// The classes at its top level.
    pub classes: Vec<String>,
    /// The first of them with a `main`.
    pub main: Option<String>,
    public_class: Option<String>,
    package_line: Option<Range<usize>>,
    /// Each import that is not static, with the package that it imports from.
    imports: Vec<(Range<usize>, String)>,
}

impl Source {
    pub(super) fn parse(path: &str, text: String) -> Option<Self> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).ok()?;
        let tree = parser.parse(&text, None)?;
        let mut source = Self {
            path: path.to_owned(),
            text,
            package: String::new(),
            classes: Vec::new(),
            main: None,
            public_class: None,
            package_line: None,
            imports: Vec::new(),
        };
        tree.root_node().children(&mut tree.walk()).for_each(|node| source.add(node));
        Some(source)
    }

    fn add(&mut self, node: Node) {
        let text = |node: Node| self.text[node.byte_range()].split_whitespace().collect::<String>();
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        let child = |kind: &str| children.iter().copied().find(|it| it.kind().ends_with(kind));
        let Some(name) = child("identifier").map(text) else { return };
        match node.kind() {
            "package_declaration" => {
                (self.package, self.package_line) = (name, Some(node.byte_range()));
            }
            "import_declaration" if child("static").is_none() => {
                let outer = name.rsplit_once('.').filter(|_| child("asterisk").is_none());
                let package = outer.map_or(name.as_str(), |(package, _)| package);
                self.imports.push((node.byte_range(), package.to_owned()));
            }
            _ if node.child_by_field_name("body").is_some() => {
                let is_public =
                    |it: Node| it.children(&mut it.walk()).any(|it| it.kind() == "public");
                if child("modifiers").is_some_and(is_public) {
                    self.public_class = Some(name.clone());
                }
                if self.main.is_none() && MAIN.is_match(&self.text[node.byte_range()]) {
                    self.main = Some(name.clone());
                }
                self.classes.push(name);
            }
            _ => {}
        }
    }

    pub(super) fn declares(&self, class: &str) -> bool {
        self.classes.iter().any(|it| it == class) || self.file_name() == format!("{class}.java")
    }

    /// The name that javac wants for it.
    pub(super) fn file_name(&self) -> String {
        format!("{}.java", self.public_class.as_deref().unwrap_or(stem(&self.path)))
    }

    /// The folder that holds its package's folders, or else its own.
    pub(super) fn root(&self) -> &str {
        without_package(folder_of(&self.path), &self.package)
    }

    /// Its text in `package`, for when all the classes of `merged` go there.
    pub(super) fn moved_to(&self, package: &str, merged: &BTreeSet<&str>) -> String {
        let mut text = self.text.clone();
        let imports = self.imports.iter().filter(|(_, from)| merged.contains(from.as_str()));
        for line in self.package_line.iter().chain(imports.map(|(line, _)| line)) {
            let blank =
                self.text[line.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' });
            text.replace_range(line.clone(), &blank.collect::<String>());
        }
        if package.is_empty() { text } else { format!("package {package}; {text}") }
    }
}

/// Such as `com/example/`.
pub(super) fn folders(package: &str) -> String {
    package.split_terminator('.').map(|part| format!("{part}/")).collect()
}

/// `folder` without the folders of `package` at its end.
pub(super) fn without_package<'a>(folder: &'a str, package: &str) -> &'a str {
    above(folder, &folders(package)).unwrap_or(folder)
}
