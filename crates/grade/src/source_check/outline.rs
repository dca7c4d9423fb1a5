//! What the rules need to know of one file, whatever its language.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::path::Path;

use gradeline_console::language::Language;
use tree_sitter::{Node, ParseOptions, Parser, Tree};

use super::{Finding, java, python, ruby};
use crate::prepare::layout::stem;

const MAX_BYTES: usize = 1 << 20;
/// The parser reports progress every hundred operations or so. Counting those, and not time,
/// gives the same verdict on every machine.
const MAX_PROGRESS_REPORTS: usize = 50_000;

/// Rows count from 0.
pub(super) struct Outline {
    pub file: String,
    pub language: Language,
    pub has_header: bool,
    pub functions: Vec<Function>,
    /// Further names for functions: each with the function that it stands for.
    pub aliases: Vec<(String, String)>,
    /// Such as `os.path` or `io/console`.
    pub imports: Vec<(String, usize)>,
    /// Java's only: the classes that it may be taking from a package imported with `*`.
    pub wildcard_imports: Vec<(String, usize)>,
    /// Java's only: the classes, interfaces, enums and records that it declares.
    pub classes: HashSet<String>,
    /// With aliases resolved and `.` between the parts, such as `os.system`.
    pub calls: Vec<(String, usize)>,
    /// For each row, whether it holds code.
    code_rows: Vec<bool>,
}

pub(super) struct Function {
    pub name: String,
    pub owner: Owner,
    pub row: usize,
    pub body: Range<usize>,
    /// How many arguments a call may give, or `None` if that can't be told here.
    pub arity: Option<(usize, usize)>,
    pub is_documented: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Owner {
    File,
    Class(String),
    Function,
}

/// A node of the tree with what encloses it.
pub(super) struct Place<'t> {
    pub node: Node<'t>,
    pub parent: Node<'t>,
    /// The nearest class, module or function around it.
    pub scope: Option<Node<'t>>,
}

impl Outline {
    /// `None` for a file in another language.
    pub(super) fn of(name: &str, text: &str) -> Option<Result<Self, Finding>> {
        let first_line = text.lines().next().unwrap_or_default();
        let language = match Path::new(name).extension() {
            Some(_) => Language::of_source(name)?,
            None => Language::of_interpreter(first_line.strip_prefix("#!")?)?,
        };
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Some(Self::read(name, &text, language))
    }

    fn read(name: &str, text: &str, language: Language) -> Result<Self, Finding> {
        let tree = parse(text, language)
            .ok_or_else(|| Finding::at(name, 0, format!("{name} is too large to check.")))?;
        let places = places(&tree, language);
        if let Some(wrong) = places.iter().find(|p| p.node.is_error() || p.node.is_missing()) {
            let row = wrong.node.start_position().row;
            let message = format!(
                "{name} can't be read as {language:?}: look for a syntax error from line {} on.",
                row + 1
            );
            return Err(Finding::at(name, row, message));
        }
        let lines: Vec<&str> = text.split('\n').collect();
        let mut outline = Self {
            file: name.to_owned(),
            language,
            has_header: has_header(&lines),
            functions: Vec::new(),
            aliases: Vec::new(),
            imports: Vec::new(),
            wildcard_imports: Vec::new(),
            classes: HashSet::new(),
            calls: Vec::new(),
            code_rows: vec![false; lines.len()],
        };
        let is_token = |node: &Node| node.child_count() == 0 && !node.kind().ends_with("comment");
        for row in places.iter().map(|place| place.node).filter(is_token).flat_map(rows) {
            outline.code_rows[row] = !lines[row].trim().is_empty();
        }
        match language {
            Language::Python => python::fill(&mut outline, &places, text),
            Language::Java => java::fill(&mut outline, &places, text),
            Language::Ruby => ruby::fill(&mut outline, &places, text, &lines),
        }
        Ok(outline)
    }

    /// The last part of the name by which it is imported.
    pub(super) fn module(&self) -> &str {
        stem(self.file.strip_suffix("/__init__.py").unwrap_or(&self.file))
    }

    /// Leaves a docstring out of the count of lines.
    pub(super) fn discount(&mut self, node: Node) {
        self.code_rows[rows(node)].fill(false);
    }

    pub(super) fn length(&self, function: &Function) -> usize {
        self.code_rows[function.body.clone()].iter().filter(|is_code| **is_code).count()
    }
}

pub(super) fn rows(node: Node) -> Range<usize> {
    node.start_position().row..node.end_position().row + 1
}

pub(super) fn children<'t>(node: Node<'t>) -> Vec<Node<'t>> {
    node.named_children(&mut node.walk()).filter(|child| !child.is_extra()).collect()
}

/// The text of a field of `node`; empty if it has none.
pub(super) fn field<'s>(node: Node, name: &str, text: &'s str) -> &'s str {
    node.child_by_field_name(name).map_or("", |child| source(child, text))
}

pub(super) fn source<'s>(node: Node, text: &'s str) -> &'s str {
    text.get(node.byte_range()).unwrap_or_default()
}

/// The first argument of a call, without its quotes, if it is a string.
pub(super) fn string_argument<'s>(call: Node, text: &'s str) -> Option<&'s str> {
    let argument = call.child_by_field_name("arguments")?.named_child(0)?;
    (argument.kind() == "string").then(|| source(argument, text).trim_matches(['"', '\'']))
}

pub(crate) fn parse(text: &str, language: Language) -> Option<Tree> {
    let mut parser = Parser::new();
    let grammar = match language {
        Language::Python => tree_sitter_python::LANGUAGE,
        Language::Java => tree_sitter_java::LANGUAGE,
        Language::Ruby => tree_sitter_ruby::LANGUAGE,
    };
    parser.set_language(&grammar.into()).ok().filter(|()| text.len() <= MAX_BYTES)?;
    let mut reports = 0;
    let mut progress = |_: &_| {
        reports += 1;
        if reports > MAX_PROGRESS_REPORTS {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    parser.parse_with_options(&mut read, None, Some(options))
}

/// Every node in order, without recursion: students' code may nest without bound.
fn places(tree: &Tree, language: Language) -> Vec<Place<'_>> {
    let scopes: &[&str] = match language {
        Language::Python => &["class_definition", "function_definition"],
        Language::Java => &[
            "class_declaration",
            "enum_declaration",
            "interface_declaration",
            "record_declaration",
            "method_declaration",
            "constructor_declaration",
        ],
        Language::Ruby => &["class", "module", "method", "singleton_method"],
    };
    let root = tree.root_node();
    let (mut places, mut pending) =
        (Vec::new(), vec![Place { node: root, parent: root, scope: None }]);
    let mut cursor = root.walk();
    while let Some(place) = pending.pop() {
        let parent = place.node;
        let scope = Some(parent).filter(|node| scopes.contains(&node.kind())).or(place.scope);
        let first = pending.len();
        pending.extend(parent.children(&mut cursor).map(|node| Place { node, parent, scope }));
        pending[first..].reverse();
        places.push(place);
    }
    places
}

/// Whether words of a comment come before any code. Lines meant for the interpreter don't count.
fn has_header(lines: &[&str]) -> bool {
    let is_directive = |line: &str| {
        let words = line.trim_start_matches(['#', ' ', '-', '*']);
        ["!", "coding:", "coding=", "encoding:", "frozen_string_literal:"]
            .iter()
            .any(|directive| words.starts_with(directive))
    };
    let lines = lines.iter().map(|line| line.trim());
    let mut lead = lines
        .take_while(|line| line.is_empty() || line.starts_with('#') || line.starts_with("=begin"));
    lead.any(|line| line.contains(char::is_alphanumeric) && !is_directive(line))
}
