//! What the syntax of a question's code tells.

use tree_sitter::{Node, Tree};

use crate::bank::syntax_tree::{children, parse_python};

/// `None` for code with a mistake.
fn tree(code: &str) -> Option<Tree> {
    parse_python(code).filter(|tree| !tree.root_node().has_error())
}

pub(super) fn parses(code: &str) -> bool {
    tree(code).is_some()
}

/// Where the last statement starts and ends, if it is an expression that prints nothing itself.
pub(super) fn last_expression(code: &str) -> Option<std::ops::Range<usize>> {
    let tree = tree(code)?;
    let last = children(tree.root_node()).pop()?;
    let inner = children(last).first().copied().unwrap_or(last);
    let is_value = last.kind() == "expression_statement" && !inner.kind().ends_with("assignment");
    (is_value && !code[last.byte_range()].starts_with("print(")).then(|| last.byte_range())
}

pub(super) fn is_expression(code: &str) -> bool {
    last_expression(code).is_some_and(|span| span == (0..code.len()))
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    pub parameters: usize,
    pub returns: bool,
    pub prints: bool,
}

/// The function to call, in code that only defines things: the last that no other uses.
pub(super) fn entry_point(code: &str) -> Option<Function<'_>> {
    let tree = tree(code)?;
    let mut functions = Vec::new();
    for statement in children(tree.root_node()) {
        let statement = statement.child_by_field_name("definition").unwrap_or(statement);
        let inner = children(statement).first().map_or("", Node::kind);
        match statement.kind() {
            "function_definition" => functions.push(statement),
            "class_definition" | "import_statement" | "import_from_statement" => {}
            "future_import_statement" => {}
            "expression_statement" if matches!(inner, "assignment" | "string") => {}
            _ => return None,
        }
    }
    let name = |function: Node| Some(&code[function.child_by_field_name("name")?.byte_range()]);
    let is_unused = |function: &&Node| {
        let others = [&code[..function.start_byte()], &code[function.end_byte()..]];
        let mut words = others.iter().flat_map(|it| it.split(|c: char| !is_in_name(c)));
        !words.any(|word| Some(word) == name(**function))
    };
    let function = *functions.iter().rev().take(20).find(is_unused).or(functions.last())?;
    let (mut returns, mut pending) = (false, children(function));
    while let Some(node) = pending.pop() {
        returns |= node.kind() == "return_statement" && !children(node).is_empty();
        pending.extend(children(node).into_iter().filter(|it| it.kind() != "function_definition"));
    }
    Some(Function {
        name: name(function)?,
        parameters: children(function.child_by_field_name("parameters")?).len(),
        returns,
        prints: code[function.byte_range()].contains("print("),
    })
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub(super) fn mentions(code: &str, name: &str) -> bool {
    code.split(|letter| !is_in_name(letter)).any(|word| word == name)
}

/// Prints a value as `answer` shows one: a string with its quotes, or without.
pub(super) fn printing(expression: &str, answer: &str) -> String {
    let is_quoted = answer.trim_start().starts_with(['\'', '"']);
    if is_quoted { format!("print(repr({expression}))") } else { format!("print({expression})") }
}
