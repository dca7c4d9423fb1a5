//! Builds and writes the kit's YAML. It is written afresh, since a comment or an anchor in the
//! instructor's file may give a hidden test away.

use gradeline_text::yaml::{Node, Style, Value, is_plain, quoted};

pub(super) fn text(text: &str) -> Node {
    Node::string(text, 0..0)
}

pub(super) fn list(items: Vec<Node>) -> Node {
    Node::new(Value::List(items), 0..0)
}

/// Sets a key of a map, or with `None` removes it.
pub(super) fn set(map: &mut Node, key: &str, value: Option<Node>) {
    let Value::Map(entries) = &mut map.value else { return };
    let place = entries.iter().position(|(name, _)| name.text() == Some(key));
    entries.retain(|(name, _)| name.text() != Some(key));
    if let Some(value) = value {
        entries.insert(
            place.unwrap_or(entries.len()),
            (Node::new(Value::Scalar(key.to_owned(), Style::Plain), 0..0), value),
        );
    }
}

/// Every scalar in it that is not a key.
pub(super) fn texts_in(node: &Node) -> Vec<&str> {
    let inner = node.fields().map(|(_, value)| value).chain(node.list());
    node.text().into_iter().chain(inner.flat_map(texts_in)).collect()
}

/// Starts where the line stands, and ends its last line. Further lines are indented by `margin`.
pub(super) fn write(node: &Node, margin: usize) -> String {
    let lines: Vec<_> = match &node.value {
        _ if is_one_line(node) => return format!("{}\n", in_line(node)),
        Value::Scalar(text, _) => {
            let line = |line: &str| {
                if line.is_empty() { "\n".to_owned() } else { format!("{:margin$}{line}\n", "") }
            };
            let header = if text.ends_with('\n') { "|" } else { "|-" };
            return format!("{header}\n{}", text.lines().map(line).collect::<String>());
        }
        Value::List(items) => {
            items.iter().map(|it| format!("- {}", write(it, margin + 2))).collect()
        }
        Value::Map(entries) => {
            let entry = |(key, value): &(Node, Node)| {
                let is_beside = is_one_line(value) || value.text().is_some();
                let gap = if is_beside { " ".to_owned() } else { format!("\n{:margin$}  ", "") };
                format!("{}:{gap}{}", in_line(key), write(value, margin + 2))
            };
            entries.iter().map(entry).collect()
        }
    };
    lines.join(&" ".repeat(margin))
}

fn is_one_line(node: &Node) -> bool {
    match &node.value {
        // Only the simplest texts go in a `|` block; quotes hold any.
        Value::Scalar(text, style) => {
            !matches!(style, Style::Literal | Style::Folded)
                || text.is_empty()
                || text.starts_with(char::is_whitespace)
                || text.ends_with("\n\n")
                || !text.chars().all(|it| it == '\n' || is_plain(it))
        }
        Value::List(items) => items.iter().all(|it| match &it.value {
            Value::Scalar(text, Style::Plain) => !text.contains([',', '[', ']', '{', '}']),
            value => matches!(value, Value::Scalar(..)) && is_one_line(it),
        }),
        Value::Map(entries) => entries.is_empty(),
    }
}

fn in_line(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, _) if node.is_null() => {
            if text.is_empty() { "~" } else { text }.to_owned()
        }
        // Each keeps its quotes or its lack of them, since under `returns` "4" is not 4.
        Value::Scalar(text, Style::Plain) if !text.contains('\n') => text.clone(),
        Value::Scalar(text, _) => quoted(text),
        Value::List(items) => {
            format!("[{}]", items.iter().map(in_line).collect::<Vec<_>>().join(", "))
        }
        Value::Map(_) => "{}".to_owned(),
    }
}
