//! Mutants of whole statements: one left out, a condition turned round, or a loop that runs once.

use tree_sitter::Node;

use super::source::{Grammar, Source, children, descendants, is_field, unwrapped};
use super::{Mutant, brief, shown};

/// Methods that change a collection, so that leaving one out changes an answer.
#[rustfmt::skip]
const CHANGING: [&str; 24] = [
    "append", "extend", "insert", "remove", "pop", "sort", "reverse", "add", "clear", "update",
    "discard", "push", "delete", "delete_at", "shift", "sort!", "reverse!", "put", "set",
    "push_back", "pop_back", "erase", "swap", "qsort",
];

#[rustfmt::skip]
const RUBY_BODIES: [&str; 8] =
    ["program", "body_statement", "then", "else", "do", "block_body", "begin", "ensure"];

pub(super) fn mutants(source: &Source, node: Node) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    if is_statement(source, node) && may_be_forgotten(source, node) {
        let nothing = match source.grammar {
            Grammar::Python => "pass",
            Grammar::Ruby => "nil",
            _ => "{}",
        };
        mutants.push(Mutant::new(node, nothing, format!("remove {}", brief(source.code(node)))));
    }
    if node.is_named() && is_field(node, "condition") {
        mutants.extend(negated(source, unwrapped(node)));
    }
    if !node.is_named() && node.kind() == "while" && node.parent().is_some_and(may_run_once) {
        mutants.push(Mutant::new(node, "if", "while to if"));
    }
    mutants
}

/// Whether it stands where a statement does, in a block or as a body with no braces.
pub(super) fn is_statement(source: &Source, node: Node) -> bool {
    let Some(parent) = node.parent().filter(|_| node.is_named() && !node.is_extra()) else {
        return false;
    };
    match source.grammar {
        Grammar::Python => {
            matches!(parent.kind(), "module" | "block") && node.kind() != "case_clause"
        }
        Grammar::Ruby => {
            let is_clause = matches!(
                node.kind(),
                "rescue" | "else" | "ensure" | "empty_statement" | "uninterpreted" | "heredoc_body"
            );
            RUBY_BODIES.contains(&parent.kind()) && !is_clause
                || parent.kind().ends_with("_modifier") && is_field(node, "body")
        }
        _ => {
            let is_one = node.kind().ends_with("_statement")
                || matches!(node.kind(), "for_range_loop")
                || node.kind() == "switch_expression" && parent.kind() == "block";
            is_one
                && !matches!(
                    node.kind(),
                    "compound_statement" | "case_statement" | "init_statement"
                )
                && !matches!(parent.kind(), "switch_rule" | "init_statement" | "translation_unit")
        }
    }
}

/// The expression of a statement that is only that.
pub(super) fn expression_of(statement: Node<'_>) -> Node<'_> {
    match (statement.kind(), &children(statement)[..]) {
        ("expression_statement", [inner]) => *inner,
        _ => statement,
    }
}

fn may_be_forgotten(source: &Source, statement: Node) -> bool {
    let node = expression_of(statement);
    match node.kind() {
        "break_statement" | "continue_statement" | "break" | "next" => true,
        "augmented_assignment" | "operator_assignment" | "update_expression" => true,
        "return_statement" | "return" => children(node).is_empty(),
        "assignment_expression" if source.operator(node) != "=" => true,
        "assignment" | "assignment_expression" => is_set_before(source, node),
        _ if shown::prints(source, node) => is_only_message_of_branch(source, statement),
        _ => source.call(node).is_some_and(|call| CHANGING.contains(&call.name)),
    }
}

/// Without its first value, a variable makes any run crash, or holds whatever was in memory.
fn is_set_before(source: &Source, assignment: Node) -> bool {
    let target = source.field(assignment, "left");
    let sets_it = |node: Node| match node.kind() {
        "assignment" | "assignment_expression" => source.field(node, "left") == target,
        "init_declarator" => source.field(node, "declarator") == target,
        "variable_declarator" => source.field(node, "name") == target,
        _ => false,
    };
    let is_in_force = |node: Node| {
        let block =
            node.parent().and_then(|it| it.parent()).filter(|_| source.grammar != Grammar::Ruby);
        let block = block.or(node.parent());
        block.is_some_and(|block| block.end_byte() >= assignment.end_byte())
    };
    let mut earlier = source.nodes().take_while(|it| it.start_byte() < assignment.start_byte());
    target.ends_with(']') && !source.grammar.has_braces()
        || earlier.any(|it| sets_it(it) && is_in_force(it))
}

/// Leaving out any other message may be no more than another wording.
fn is_only_message_of_branch(source: &Source, statement: Node) -> bool {
    let is_branching = |node: Node| {
        matches!(
            node.kind(),
            "if_statement" | "elif_clause" | "else_clause" | "if" | "elsif" | "when"
        )
    };
    let Some(parent) = statement.parent() else { return false };
    let is_unbraced = source.grammar.has_braces() && is_branching(parent);
    let is_alone = || {
        let is_message = |node: &Node| shown::prints(source, expression_of(*node));
        parent.parent().is_some_and(is_branching)
            && !parent.parent().is_some_and(|it| source.field(it, "condition").contains("__"))
            && children(parent).into_iter().filter(is_message).count() == 1
    };
    let says_something =
        descendants(statement).any(|it| shown::words_of(source, it).next().is_some());
    says_something && (is_unbraced || is_alone())
}

/// Operators in a condition have mutants of their own.
fn negated(source: &Source, condition: Node) -> Option<Mutant> {
    let is_plain = source.call(condition).is_some() || condition.kind() == "identifier";
    let owner = super::source::ancestors(condition)
        .find(|it| it.child_by_field_name("condition").is_some())?;
    let not = if source.grammar == Grammar::Python { "not " } else { "!" };
    let code = source.code(condition);
    (is_plain && !owner.kind().starts_with("switch") && !owner.kind().starts_with("preproc")).then(
        || Mutant::new(condition, format!("{not}({code})"), format!("negate {}", brief(code))),
    )
}

fn may_run_once(owner: Node) -> bool {
    let needs_a_loop = |node: Node| {
        matches!(node.kind(), "break_statement" | "continue_statement" | "break" | "next")
            || node.kind() == "do" && !node.is_named()
    };
    matches!(owner.kind(), "while_statement" | "while") && !descendants(owner).any(needs_a_loop)
}
