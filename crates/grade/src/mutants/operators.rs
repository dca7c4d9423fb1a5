//! Mutants within an expression: another operator, number or function, or a step left out.

use tree_sitter::Node;

use super::source::{Grammar, Source, ancestors, children, descendants, is_string};
use super::{Mutant, brief};

const OPERATIONS: [&str; 10] = [
    "comparison_operator",
    "binary_operator",
    "boolean_operator",
    "augmented_assignment",
    "binary",
    "operator_assignment",
    "range",
    "binary_expression",
    "assignment_expression",
    "update_expression",
];

/// Functions whose arguments are a matter of looks, pace or setting up, and not of the answer.
#[rustfmt::skip]
const INCIDENTAL: [&str; 17] = [
    "ljust", "rjust", "center", "setw", "repeat", "sleep", "usleep", "exit", "seed", "srand",
    "malloc", "calloc", "realloc", "setvbuf", "ignore", "assert", "setrecursionlimit",
];

#[rustfmt::skip]
const OPPOSITES: [(&str, &str); 7] = [
    ("min", "max"), ("any", "all"), ("any?", "all?"), ("floor", "ceil"), ("first", "last"),
    ("startswith", "endswith"), ("startsWith", "endsWith"),
];

/// Methods and functions that a program still runs without.
#[rustfmt::skip]
const FORGETTABLE: [&str; 18] = [
    "lower", "upper", "casefold", "downcase", "upcase", "toLowerCase", "toUpperCase", "tolower",
    "toupper", "abs", "fabs", "sorted", "reversed", "round", "uniq", "sort", "reverse", "copy",
];

pub(super) fn mutants(source: &Source, node: Node) -> Vec<Mutant> {
    let code = source.code(node);
    let to = |new: &str| Mutant::new(node, new, format!("{} to {new}", brief(code)));
    let only = |inner: Node, what: &str| {
        vec![Mutant::new(node, source.code(inner), format!("remove {what}"))]
    };
    if !node.is_named() {
        let parent = node.parent().filter(|parent| OPERATIONS.contains(&parent.kind()));
        let others =
            parent.filter(|it| !builds_text(source, *it)).map(|_| other_operators(source, node));
        return others.unwrap_or_default().iter().map(|new| to(new)).collect();
    }
    if source.number(node).is_some() {
        return other_numbers(source, node);
    }
    match (node.kind(), &children(node)[..]) {
        ("true" | "false", _) => match code {
            "True" => vec![to("False")],
            "False" => vec![to("True")],
            "true" => vec![to("false")],
            "false" => vec![to("true")],
            _ => Vec::new(),
        },
        ("not_operator", [inner]) => only(*inner, "not"),
        ("unary" | "unary_expression", [inner]) if matches!(source.operator(node), "!" | "not") => {
            only(*inner, source.operator(node))
        }
        ("cast_expression", [kind, inner]) if matches!(source.code(*kind), "double" | "float") => {
            only(*inner, &format!("({})", source.code(*kind)))
        }
        _ => other_calls(source, node),
    }
}

fn other_operators(source: &Source, token: Node) -> &'static [&'static str] {
    let is_python = source.grammar == Grammar::Python;
    match token.kind() {
        "<" => &["<=", ">"],
        "<=" => &["<", ">="],
        ">" => &[">=", "<"],
        ">=" => &[">", "<="],
        "==" => &["!="],
        "!=" => &["=="],
        "in" => &["not in"],
        "not in" => &["in"],
        "is" => &["is not"],
        "is not" => &["is"],
        "and" => &["or"],
        "or" => &["and"],
        "&&" => &["||"],
        "||" => &["&&"],
        "+" => &["-"],
        "-" => &["+"],
        "*" => &["+"],
        "**" => &["*"],
        "/" if is_python => &["//", "*"],
        "/" => &["*"],
        "//" => &["/", "%"],
        "%" if is_python => &["//"],
        "%" => &["/"],
        "+=" => &["-=", "="],
        "-=" => &["+="],
        "*=" => &["+="],
        "/=" | "//=" => &["%="],
        "%=" => &["-="],
        "++" => &["--"],
        "--" => &["++"],
        ".." => &["..."],
        "..." => &[".."],
        _ => &[],
    }
}

fn other_numbers(source: &Source, node: Node) -> Vec<Mutant> {
    let code = source.code(node).trim();
    let digits = code.trim_end_matches(char::is_alphabetic);
    let decimals = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let is_octal = decimals == 0 && digits.len() > 1 && digits.starts_with('0');
    let is_layout = node.parent().is_some_and(|parent| builds_text(source, parent));
    let value = digits.replace('_', "").parse::<f64>().ok();
    let Some(value) = value.filter(|it| it.abs() < 1e15 && !digits.contains(['e', 'E'])) else {
        return Vec::new();
    };
    if is_octal || is_layout || sizes_an_array(source, node) {
        return Vec::new();
    }
    let step = if value.fract() == 0.0 { 1.0 } else { 0.1_f64.powi(decimals.min(9) as i32) };
    // Nobody starts a count at -1 by mistake.
    let others = [value + step, value - step].into_iter().filter(|it| *it >= 0.0 || value < 0.0);
    let mutant = |other: f64| {
        let new = format!("{other:.decimals$}{}", &code[digits.len()..]);
        let sign = if source.number(node) == Some(value) { "" } else { "-" };
        let replacement = source.code(node).replacen(code, &new, 1);
        Mutant::new(node, replacement, format!("{sign}{code} to {sign}{new}"))
    };
    others.map(mutant).collect()
}

fn other_calls(source: &Source, node: Node) -> Vec<Mutant> {
    let Some(call) = source.call(node) else { return Vec::new() };
    let renamed = |new: &str| {
        let name = descendants(node).find(|it| {
            source.code(*it) == call.name
                && call.receiver.is_none_or(|receiver| it.start_byte() >= receiver.end_byte())
        });
        Vec::from_iter(name.map(|name| Mutant::new(name, new, format!("{} to {new}", call.name))))
    };
    for (one, other) in OPPOSITES.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        if call.name == one {
            return renamed(other);
        }
    }
    let without = |new: String| vec![Mutant::new(node, new, format!("remove {}", call.name))];
    match (call.name, call.receiver, &call.arguments[..]) {
        ("equalsIgnoreCase", ..) => renamed("equals"),
        ("equals", Some(left), [right]) if source.grammar == Grammar::Java => {
            let new = format!("({} == {})", source.code(left), source.code(*right));
            vec![Mutant::new(node, new, "equals to ==")]
        }
        (name, ..) if !FORGETTABLE.contains(&name) => Vec::new(),
        (_, Some(receiver), []) => without(source.code(receiver).to_owned()),
        (_, _, [first, ..]) if first.kind() != "keyword_argument" => {
            let is_function =
                call.receiver.is_none_or(|it| source.code(it).eq_ignore_ascii_case("math"));
            let is_whole = node
                .child_by_field_name("arguments")
                .is_some_and(|it| it.kind() == "argument_list");
            if is_function && is_whole {
                without(format!("({})", source.code(*first)))
            } else {
                Vec::new()
            }
        }
        _ => Vec::new(),
    }
}

/// Whether it joins, repeats or fills in strings, such as `"-" * 40`.
fn builds_text(source: &Source, mut operation: Node) -> bool {
    while matches!(source.operator(operation), "+" | "*" | "%")
        && let [left, right] = children(operation)[..]
    {
        if is_string(left) || is_string(right) {
            return true;
        }
        operation = left;
    }
    false
}

/// With a smaller array, what a C program does is a matter of luck.
fn sizes_an_array(source: &Source, number: Node) -> bool {
    let is_in_size = |node: Node| {
        ancestors(node).take(3).any(|it| {
            it.kind() == "array_declarator"
                && it
                    .child_by_field_name("size")
                    .is_some_and(|size| size.start_byte() <= node.start_byte())
        })
    };
    let name = number.parent().map_or("", |parent| match parent.kind() {
        "preproc_def" => source.field(parent, "name"),
        "init_declarator" => source.field(parent, "declarator"),
        _ => "",
    });
    is_in_size(number)
        || !name.is_empty() && source.nodes().any(|it| source.code(it) == name && is_in_size(it))
}

/// Whether a change here would be no mistake in what the program works out.
pub(super) fn is_outside_the_logic(source: &Source, node: Node) -> bool {
    let starts_the_program = |it: Node| {
        source.is_comparison(it)
            && ["__name__", "__FILE__"].iter().any(|name| source.code(it).contains(name))
    };
    let ends_main = |it: Node| {
        let function = ancestors(it).find(|it| it.kind() == "function_definition");
        it.kind() == "return_statement"
            && source.grammar.has_braces()
            && function.is_some_and(|it| source.field(it, "declarator").starts_with("main"))
    };
    starts_the_program(node)
        || ancestors(node).any(|it| {
            it.is_error()
                || matches!(it.kind(), "assert_statement" | "decorator" | "type" | "annotation")
                || it.kind() == "keyword_argument" && source.field(it, "name") == "flush"
                || it.kind() == "assignment" && source.field(it, "left").ends_with(".sync")
                || source.call(it).is_some_and(|call| INCIDENTAL.contains(&call.name))
                || starts_the_program(it)
                || ends_main(it)
        })
}
