//! A function with its input, as a program that calls it.

use super::python;
use crate::bank::tree::{Node, Value};

/// `code` and a call of its function, unless it does more than define things or reads its input.
pub(in crate::bank) fn with_call(code: &str, input: &Node, answer: &str) -> Option<String> {
    if !code.contains("def ") || code.contains("input(") || code.contains("stdin") {
        return None;
    }
    let function = python::entry_point(code)?;
    let name = function.name;
    let arguments = match &input.value {
        Value::List(items) if function.parameters != 1 || is_wrapped(items) => literals(items),
        Value::Map(_) if input.fields().all(|(key, _)| python::mentions(code, key)) => {
            let named = input.fields().map(|(key, value)| format!("{key}={}", literal(value)));
            named.collect::<Vec<_>>().join(", ")
        }
        Value::Scalar(text, _) => typed_arguments(text.trim(), code, &function),
        _ => literal(input),
    };
    let call = format!("{name}({arguments})");
    let shows_result = function.returns || !function.prints;
    let last = if shows_result { python::printing(&call, answer) } else { call };
    Some(format!("{}\n\n{last}\n", code.trim_end()))
}

/// `[[1, 2]]` is one argument, a list.
fn is_wrapped(items: &[Node]) -> bool {
    matches!(items, [only] if only.text().is_none())
}

/// Text is Python where it can be, and otherwise a string that lacks its quotes.
fn typed_arguments(text: &str, code: &str, function: &python::Function) -> String {
    let inside = |before: &str| text.strip_prefix(before)?.strip_prefix('(')?.strip_suffix(')');
    let listed = inside(function.name).or(inside("").filter(|_| function.parameters != 1));
    let by_line = (text.lines().count() == function.parameters).then(|| text.replace('\n', ", "));
    let arguments = listed.or(by_line.as_deref()).unwrap_or(text);
    let is_word = arguments.starts_with(char::is_alphabetic)
        && arguments.chars().all(python::is_in_name)
        && !matches!(arguments, "True" | "False" | "None")
        && !code.lines().any(|line| line.split([' ', '=']).next() == Some(arguments));
    match is_word || !python::parses(&format!("f({arguments})")) {
        true => string(text),
        false => arguments.to_owned(),
    }
}

fn literals(items: &[Node]) -> String {
    items.iter().map(literal).collect::<Vec<_>>().join(", ")
}

/// A value of the bank as Python writes it.
pub(in crate::bank) fn literal(node: &Node) -> String {
    match &node.value {
        _ if node.is_null() => "None".into(),
        Value::List(items) => format!("[{}]", literals(items)),
        Value::Map(entries) => {
            let entry =
                |(key, value): &(Node, Node)| format!("{}: {}", literal(key), literal(value));
            format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
        Value::Scalar(text, gradeline_text::tree::Style::Plain) => match text.as_str() {
            "true" | "True" => "True".into(),
            "false" | "False" => "False".into(),
            number if number.parse::<f64>().is_ok_and(f64::is_finite) => number.into(),
            word => string(word),
        },
        _ => string(node.text().unwrap_or_default()),
    }
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
