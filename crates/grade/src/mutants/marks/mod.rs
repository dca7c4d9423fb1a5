//! Makes a copy of a model that writes down which of its places a run reaches.
//!
//! The copy calls a function of ours before each statement, and around each comparison. That
//! appends the place's number to a file in the run's temporary folder, the first time only. It is
//! one way for all five languages, and needs no tool beyond the assignment's own build.

use std::collections::BTreeSet;
use std::path::Path;

use gradeline_console::sandbox::files;
use tree_sitter::Node;

use super::ChangedFile;
use super::source::{Grammar, Source, ancestors, children, descendants, is_string};
use super::statements::{expression_of, is_statement};

const FILE: &str = ".gradeline-marks";
const MAX_BYTES: u64 = 4 << 20;
/// Functions that may be called a second time, to see whether two sides are equal.
const HARMLESS: [&str; 8] = ["len", "size", "length", "strlen", "abs", "fabs", "count", "charAt"];

/// Indices into `Marked::places`.
pub(crate) type Marks = BTreeSet<usize>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Detail {
    Lines,
    Comparisons,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum MarkKind {
    Statement,
    /// A comparison was true, or else false.
    Outcome,
    /// The sides of a `<`, `<=`, `>` or `>=` were equal, or one step apart across its limit. Only
    /// such a run tells it from its mutants, such as `>=` for `>`, or a limit that is off by one.
    Edge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    /// An index into the sources.
    pub source: usize,
    pub line: usize,
    pub kind: MarkKind,
}

pub(crate) struct Marked {
    pub files: Vec<ChangedFile>,
    pub places: Vec<Place>,
}

/// What a run of the marked copy has reached so far.
pub(crate) fn read_marks(temporary: &Path) -> Marks {
    let bytes = files::read(temporary, Path::new(FILE), MAX_BYTES).unwrap_or_default();
    String::from_utf8_lossy(&bytes).lines().filter_map(|line| line.parse().ok()).collect()
}

impl Marked {
    /// With the most marks first, and none last, for a model that does not build or run with more.
    pub(crate) fn each(sources: &[Source]) -> impl Iterator<Item = Self> {
        let marked =
            [Detail::Comparisons, Detail::Lines].into_iter().map(|it| Self::of(sources, it));
        marked.chain([Self { files: Vec::new(), places: Vec::new() }])
    }

    fn of(sources: &[Source], detail: Detail) -> Self {
        let mut marked = Self { files: Vec::new(), places: Vec::new() };
        for (index, source) in sources.iter().enumerate() {
            let mut marker =
                Marker { source, index, places: &mut marked.places, insertions: Vec::new() };
            for node in source.nodes() {
                if is_statement(source, node) && can_mark(source, node) {
                    marker.mark_statement(node);
                }
                if detail == Detail::Comparisons
                    && source.is_comparison(node)
                    && is_run(source, node)
                {
                    marker.mark_comparison(node);
                }
            }
            marked.files.extend(marker.finish());
        }
        marked
    }
}

struct Marker<'a> {
    source: &'a Source,
    index: usize,
    places: &'a mut Vec<Place>,
    /// Each with its offset, and its rank among those at the same offset.
    insertions: Vec<(usize, isize, String)>,
}

impl Marker<'_> {
    fn add_place(&mut self, node: Node, kind: MarkKind) -> usize {
        self.places.push(Place { source: self.index, line: node.start_position().row + 1, kind });
        self.places.len() - 1
    }

    /// Outer nodes come first, so they open first and close last.
    fn surround(&mut self, node: Node, before: String, after: String) {
        let rank = self.insertions.len() as isize + 1;
        self.insertions
            .extend([(node.start_byte(), rank, before), (node.end_byte(), -rank, after)]);
    }

    /// Each file has functions of its own, so that no build has to change.
    fn function(&self, name: &str) -> String {
        match self.source.grammar {
            Grammar::Python | Grammar::Ruby => format!("gradeline_{name}"),
            Grammar::C | Grammar::Cpp => format!("gradeline_{name}_{}", self.index),
            Grammar::Java => format!("GradelineMarks{}.{name}", self.index),
        }
    }

    fn mark_statement(&mut self, node: Node) {
        let place = self.add_place(node, MarkKind::Statement);
        let call = format!("{}({place})", self.function("mark"));
        let parent = node.parent().map_or("", |parent| parent.kind());
        let is_in_block = matches!(
            parent,
            "compound_statement"
                | "block"
                | "constructor_body"
                | "case_statement"
                | "switch_block_statement_group"
        );
        let (before, after) = match self.source.grammar {
            Grammar::Python if children(node).iter().any(|it| it.kind() == "block") => {
                let margin = node.start_byte() - node.start_position().column..node.start_byte();
                (format!("{call}\n{}", &self.source.text[margin]), "")
            }
            Grammar::Ruby if parent.ends_with("_modifier") => (format!("({call}; "), ")"),
            grammar if grammar.has_braces() && !is_in_block => (format!("{{ {call}; "), " }"),
            _ => (format!("{call}; "), ""),
        };
        self.surround(node, before, after.to_owned());
    }

    fn mark_comparison(&mut self, node: Node) {
        let (source, sides) = (self.source, children(node));
        let is_order = matches!(source.operator(node), "<" | "<=" | ">" | ">=");
        // The rest of a chain is not worked out once a link is false, and may not be safe then.
        let may_repeat = is_order
            && descendants(node).all(|it| {
                is_harmless(source, it) && (sides.len() == 2 || it.kind() != "subscript")
            });
        let first = self.add_place(node, MarkKind::Outcome);
        self.add_place(node, MarkKind::Outcome);
        let mut edges = Vec::new();
        for pair in sides.windows(2).filter(|_| may_repeat) {
            let (left, right) = (source.code(pair[0]), source.code(pair[1]));
            edges.push(match source.grammar {
                // `==` would ask whether two `Integer`s are one object.
                Grammar::Java => format!("({left}) - ({right}) == 0"),
                _ => format!("({left}) == ({right})"),
            });
            if pair.iter().any(|it| is_a_limit(source, *it)) {
                let operator = source.text[pair[0].end_byte()..pair[1].start_byte()].trim();
                let step = if matches!(operator, ">" | "<=") { "+ 1" } else { "- 1" };
                edges.push(format!("({left}) == ({right}) {step}"));
            }
        }
        for _ in &edges {
            self.add_place(node, MarkKind::Edge);
        }
        match source.grammar {
            Grammar::Python | Grammar::Ruby => {}
            Grammar::C | Grammar::Cpp => edges.resize(2, "0".to_owned()),
            Grammar::Java => edges.resize(2, "false".to_owned()),
        }
        let edges: String = edges.iter().map(|it| format!(", {it}")).collect();
        let touches_a_word = source.text[..node.start_byte()].ends_with(char::is_alphanumeric);
        let gap = if touches_a_word { " " } else { "" };
        self.surround(node, format!("{gap}{}({first}, ", self.function("compare")), edges + ")");
    }

    /// `None` for a file with nothing to mark.
    fn finish(mut self) -> Option<ChangedFile> {
        let source = self.source;
        let first = self.insertions.iter().map(|(offset, ..)| *offset).min()?;
        let numbered = |text: &str| {
            text.replace("_N", &format!("_{}", self.index))
                .replace("MarksN", &format!("Marks{}", self.index))
                .replace("PLACES", &self.places.len().to_string())
        };
        let (offset, functions) = match source.grammar {
            Grammar::Python | Grammar::Ruby => {
                // After whatever has to come first in a file, and before the first mark.
                let top = source.nodes().skip(1).find(|it| it.end_byte() > first)?;
                let is_python = source.grammar == Grammar::Python;
                let text =
                    if is_python { include_str!("marks.py") } else { include_str!("marks.rb") };
                (top.start_byte(), format!("\n{text}\n"))
            }
            Grammar::C | Grammar::Cpp => {
                self.insertions.push((0, 0, numbered(include_str!("declarations.h"))));
                (source.text.len(), format!("\n{}", numbered(include_str!("definitions.h"))))
            }
            Grammar::Java => {
                (source.text.len(), format!("\n{}", numbered(include_str!("Marks.java"))))
            }
        };
        self.insertions.push((offset, 0, functions));
        self.insertions.sort_by_key(|(offset, rank, _)| (*offset, *rank));
        let (mut text, mut copied) = (String::new(), 0);
        for (offset, _, inserted) in &self.insertions {
            text.extend([&source.text[copied..*offset], inserted]);
            copied = *offset;
        }
        Some(source.changed(&(text + &source.text[copied..])))
    }
}

fn can_mark(source: &Source, statement: Node) -> bool {
    #[rustfmt::skip]
    const DEFINING: [&str; 11] = [
        "function_definition", "class_definition", "decorated_definition", "import_statement",
        "import_from_statement", "future_import_statement", "method", "singleton_method", "class",
        "module", "begin_block",
    ];
    let is_docstring = source.grammar == Grammar::Python && is_string(expression_of(statement));
    !DEFINING.contains(&statement.kind()) && !is_docstring && is_run(source, statement)
}

/// Whether it is worked out as the program runs, and not by the compiler.
fn is_run(source: &Source, node: Node) -> bool {
    let is_constant = |it: Node| {
        let words = source.code(it).split(['(', '=']).next().unwrap_or_default();
        it.is_error()
            || matches!(
                it.kind(),
                "template_argument_list" | "static_assert_declaration" | "array_declarator"
            )
            || matches!(it.kind(), "function_definition" | "declaration")
                && words.contains("constexpr")
    };
    let is_in_body =
        |it: Node| matches!(it.kind(), "compound_statement" | "block" | "constructor_body");
    !ancestors(node).any(is_constant)
        && (!source.grammar.has_braces() || ancestors(node).any(is_in_body))
}

/// A whole number, or a name in capitals that is given one.
fn is_a_limit(source: &Source, side: Node) -> bool {
    let is_whole = |node: Node| source.number(node).is_some() && !source.code(node).contains('.');
    let name = source.code(side);
    let defines_it = |node: Node| match children(node)[..] {
        [left, value] => {
            source.code(left) == name && is_whole(value) && !source.is_comparison(node)
        }
        _ => false,
    };
    is_whole(side) || !name.contains(char::is_lowercase) && source.nodes().any(defines_it)
}

fn is_harmless(source: &Source, node: Node) -> bool {
    let changes =
        matches!(node.kind(), "named_expression" | "update_expression" | "await" | "yield")
            || node.kind().contains("assignment")
            || matches!(node.kind(), ">>" | "<<" | "object_creation_expression");
    !changes && source.call(node).is_none_or(|call| HARMLESS.contains(&call.name))
}
