//! The numbers and words in a model's source that its input is likely to be compared with.

use std::collections::HashSet;

use tree_sitter::Node;

use super::source::{Source, ancestors, descendants, is_field};

const MAX_WORD_CHARACTERS: usize = 30;

#[rustfmt::skip]
const COMPARING: [&str; 17] = [
    "equals", "equalsIgnoreCase", "strcmp", "strncmp", "strcasecmp", "compare", "compareTo",
    "startswith", "endswith", "startsWith", "endsWith", "start_with?", "end_with?", "include?",
    "contains", "between?", "strchr",
];

/// Each list is in the order of the source, with nothing twice.
#[derive(Debug, Clone, Default)]
pub(crate) struct Constants {
    /// Numbers that something is compared with, directly or through a name.
    pub compared: Vec<f64>,
    /// All numbers.
    pub numbers: Vec<f64>,
    /// Strings and characters that something is compared with, and the keys of tables.
    pub words: Vec<String>,
}

impl Constants {
    pub(crate) fn of(sources: &[Source]) -> Self {
        let mut constants = Self::default();
        let names: HashSet<&str> = sources.iter().flat_map(compared_names).collect();
        for source in sources {
            for node in source.nodes() {
                let is_wanted = || is_compared(source, node) || is_named(source, node, &names);
                if let Some(number) = source.number(node) {
                    add(&mut constants.numbers, number);
                    if is_wanted() {
                        add(&mut constants.compared, number);
                    }
                } else if let Some(word) = source.plain_string(node)
                    && word != "__main__"
                    && word.chars().count() <= MAX_WORD_CHARACTERS
                    && (is_field(node, "key") || is_wanted())
                {
                    add(&mut constants.words, word.to_owned());
                } else if node.kind() == "bare_string" {
                    add(&mut constants.words, source.code(node).to_owned());
                }
            }
        }
        constants
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

fn compared_names(source: &Source) -> impl Iterator<Item = &str> {
    let names = source.nodes().filter(|node| matches!(node.kind(), "identifier" | "constant"));
    names.filter(|node| is_compared(source, *node)).map(|node| source.code(node))
}

/// The nearest node around a value that is more than a list, a sign or parentheses.
fn user_of(node: Node<'_>) -> Option<Node<'_>> {
    #[rustfmt::skip]
    const WRAPPERS: [&str; 14] = [
        "list", "tuple", "set", "array", "range", "argument_list", "initializer_list",
        "array_initializer", "unary", "unary_operator", "unary_expression",
        "parenthesized_expression", "parenthesized_statements", "union_pattern",
    ];
    ancestors(node).find(|it| !WRAPPERS.contains(&it.kind()))
}

fn is_compared(source: &Source, node: Node) -> bool {
    user_of(node).is_some_and(|user| {
        source.is_comparison(user)
            || matches!(user.kind(), "case_statement" | "switch_label" | "pattern" | "case_pattern")
            || source.call(user).is_some_and(|call| COMPARING.contains(&call.name))
    })
}

/// Whether the value is given to one of `names`.
fn is_named(source: &Source, node: Node, names: &HashSet<&str>) -> bool {
    let target = user_of(node).and_then(|user| match user.kind() {
        "assignment" | "assignment_expression" => user.child_by_field_name("left"),
        "init_declarator" => user.child_by_field_name("declarator"),
        "variable_declarator" | "preproc_def" => user.child_by_field_name("name"),
        _ => None,
    });
    target.is_some_and(|target| descendants(target).any(|it| names.contains(source.code(it))))
}
