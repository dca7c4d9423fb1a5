//! Finds the strings that a program only shows to a person. When in doubt, a string is not one:
//! it may be compared with input, or be a key, a file's name or what a function returns.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use tree_sitter::Node;

use super::source::{Grammar, Source, ancestors, children, is_field, is_string};
use super::statements::is_statement;

/// Through how many variables and parameters a string is followed.
const MAX_STEPS: usize = 2;

/// A word, with whatever touches it that would make it a part of something else: `%d`, `{name}`,
/// `(q)uit`, `scores.txt`.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"\\(?:033|e|x1[bB]|u001[bB])\[[\d;]*[A-Za-z]|\\[xuUN]\w*|\\.|\{[^}]*\}|%[-+ #,\d.*$]*(?:[(<]\w+[)>])?[-+\d.]*[hlLz]*[A-Za-z%]|[\w'(\[]+(?:[.)\]/-]\w+)*";
    Regex::new(pattern).expect("a valid pattern")
});
static READING: LazyLock<Regex> = LazyLock::new(|| {
    let names =
        "input|gets|readline|readLine|scanf|getchar|fgets|getline|cin|next[A-Z]\\w*|next\\(";
    Regex::new(&format!(r"\b(?:{names})")).expect("a valid pattern")
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Message,
    Prompt,
}

/// Whether this expression writes to the screen.
pub(super) fn prints(source: &Source, mut node: Node) -> bool {
    if let Some(call) = source.call(node) {
        let is_screen = |node: &Node| {
            let name = source.code(*node).to_lowercase();
            ["stdout", "stderr", "system.out", "system.err"].iter().any(|it| name.ends_with(it))
        };
        let to_file = |it: &Node| source.field(*it, "name") == "file" && !is_screen(it);
        return match (call.name, call.receiver) {
            ("print" | "puts" | "printf" | "warn", None) => !call.arguments.iter().any(to_file),
            ("fprintf" | "fputs", None) => call.arguments.iter().any(is_screen),
            ("print" | "println" | "printf" | "format" | "puts" | "write", Some(to)) => {
                is_screen(&to)
            }
            _ => false,
        };
    }
    let whole = node;
    while source.operator(node) == "<<"
        && let Some(left) = node.child_by_field_name("left")
    {
        node = left;
    }
    node != whole && matches!(source.code(node).trim_start_matches("std::"), "cout" | "cerr")
}

/// Where the whole words of a string stand in the file. Nothing for any other node.
pub(super) fn words_of<'s>(
    source: &'s Source,
    node: Node<'s>,
) -> impl Iterator<Item = Range<usize>> {
    let parts = if is_string(node) { children(node) } else { Vec::new() };
    let is_text = |part: &Node| {
        part.kind().ends_with("string_content") || part.kind().ends_with("string_fragment")
    };
    parts.into_iter().filter(is_text).flat_map(|part| {
        let is_word =
            |text: &str| text.chars().count() > 1 && text.chars().all(char::is_alphabetic);
        let words = WORD.find_iter(source.code(part)).filter(move |it| is_word(it.as_str()));
        words.map(move |it| part.start_byte() + it.start()..part.start_byte() + it.end())
    })
}

pub(super) fn purpose(source: &Source, string: Node) -> Option<Purpose> {
    follow(source, string, MAX_STEPS)
}

/// Climbs from a value to where it ends up.
fn follow(source: &Source, value: Node, steps: usize) -> Option<Purpose> {
    let mut node = value;
    loop {
        let parent = node.parent()?;
        if prints(source, parent) {
            return Some(if is_before_reading(source, parent, value) {
                Purpose::Prompt
            } else {
                Purpose::Message
            });
        }
        if let Some(call) = source.call(parent) {
            match call.name {
                "input" => return Some(Purpose::Prompt),
                "format" | "formatted" => {}
                "sprintf" if source.grammar == Grammar::Ruby => {}
                name => {
                    let inside = |it: &Node| it.byte_range().contains(&value.start_byte());
                    let parameter =
                        parameter(source, name, call.arguments.iter().position(inside)?)?;
                    let function =
                        ancestors(parameter).find(|it| it.child_by_field_name("body").is_some())?;
                    return every_use(
                        source,
                        source.code(parameter),
                        function.child_by_field_name("body")?,
                        steps,
                    );
                }
            }
        } else if let Some(name) = assigned_name(source, parent, node) {
            return every_use(source, name, ancestors(parent).last()?, steps);
        } else if !passes_text_on(source, parent, node) {
            return None;
        }
        node = parent;
    }
}

fn passes_text_on(source: &Source, parent: Node, child: Node) -> bool {
    match parent.kind() {
        "argument_list" | "parenthesized_expression" | "parenthesized_statements" => true,
        "concatenated_string" | "chained_string" | "interpolation" | "string" => true,
        "attribute" => source.field(parent, "attribute") == "format",
        "conditional_expression" if source.grammar == Grammar::Python => {
            children(parent).get(1) != Some(&child)
        }
        "conditional_expression" | "conditional" | "ternary_expression" => {
            !is_field(child, "condition")
        }
        "binary_operator" | "binary" | "binary_expression" => {
            matches!(source.operator(parent), "+" | "%")
        }
        _ => false,
    }
}

/// The variable that `parent` gives this value.
fn assigned_name<'s>(source: &'s Source, parent: Node, value: Node) -> Option<&'s str> {
    let name = match parent.kind() {
        "assignment" | "assignment_expression" if is_field(value, "right") => {
            source.field(parent, "left")
        }
        "variable_declarator" if is_field(value, "value") => source.field(parent, "name"),
        "init_declarator" if is_field(value, "value") => source.field(parent, "declarator"),
        _ => return None,
    };
    let name = name.trim_start_matches(['*', ' ']).trim_end_matches("[]");
    name.chars().all(|it| it.is_alphanumeric() || it == '_').then_some(name)
}

/// The name of a parameter of a function that this file defines.
fn parameter<'s>(source: &'s Source, function: &str, index: usize) -> Option<Node<'s>> {
    let is_it = |node: &Node| {
        [source.field(*node, "name"), source.field(*node, "declarator")].contains(&function)
    };
    let lists = source.nodes().filter(is_it).filter_map(|it| it.child_by_field_name("parameters"));
    let mut parameters = children(lists.last()?);
    parameters.retain(|it| source.code(*it) != "self");
    let parameter = *parameters.get(index)?;
    let named =
        parameter.child_by_field_name("name").or(parameter.child_by_field_name("declarator"));
    super::source::descendants(named.unwrap_or(parameter)).find(|it| it.kind() == "identifier")
}

/// The purpose of a variable that is read in `scope`, if it is only ever shown.
fn every_use(source: &Source, name: &str, scope: Node, steps: usize) -> Option<Purpose> {
    let steps = steps.checked_sub(1)?;
    let is_read = |node: &Node| {
        let is_set = is_field(*node, "left")
            && node.parent().is_some_and(|it| it.kind().starts_with("assignment"))
            || is_field(*node, "declarator")
            || is_field(*node, "name");
        matches!(node.kind(), "identifier" | "constant") && source.code(*node) == name && !is_set
    };
    let uses = super::source::descendants(scope).filter(is_read);
    uses.map(|it| follow(source, it, steps)).collect::<Option<Vec<_>>>()?.first().copied()
}

fn is_before_reading(source: &Source, print: Node, value: Node) -> bool {
    let statement =
        [print].into_iter().chain(ancestors(print)).find(|it| is_statement(source, *it));
    let later = std::iter::successors(statement, Node::next_named_sibling).skip(1);
    let next = later.map(|it| source.code(it)).find(|code| !code.contains("flush"));
    let text = source.code(value).trim_end_matches(['"', '\'', ' ']).trim_end_matches("\\n");
    (!is_string(value) || text.ends_with([':', '?', '>']))
        && next.is_some_and(|code| READING.is_match(code.lines().next().unwrap_or_default()))
}
