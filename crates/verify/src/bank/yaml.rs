//! Banks in YAML. Scalars are never given types, so `1.50` and `True` stay as they were typed.

use gradeline_text::yaml::{self, Limits, Stop};

use super::keys::Keys;
use super::tree::{self, MAX_DEPTH, Node, SyntaxError, Value};

/// What the aliases of one file may add to it.
const ALIAS_NODES: usize = 1_000_000;
const ALIAS_BYTES: usize = 64 << 20;

pub(super) fn entries(text: &str, keys: &Keys) -> Result<Vec<Node>, SyntaxError> {
    let (nodes, bytes) = (text.len() + ALIAS_NODES, text.len() + ALIAS_BYTES);
    let refusal = |problem: yaml::Problem| SyntaxError::new(problem.span.start, problem.message);
    match yaml::documents(text, 0..text.len(), Limits { depth: MAX_DEPTH, nodes, bytes }) {
        Ok(documents) => Ok(tree::entries(documents, keys)),
        Err(Stop::Syntax(problem)) => salvage(text, keys).ok_or_else(|| refusal(problem)),
        Err(Stop::Limit(problem)) => Err(refusal(problem)),
    }
}

/// Reads each item of a list on its own, so that a slip in one costs only that one.
fn salvage(text: &str, keys: &Keys) -> Option<Vec<Node>> {
    let (mut starts, mut list_indent, mut at) = (Vec::new(), None, 0);
    for line in text.split_inclusive('\n') {
        let body = line.trim_start_matches(' ');
        let indent = line.len() - body.len();
        let is_item = body.starts_with("- ") || body.trim_end() == "-";
        if is_item && *list_indent.get_or_insert(indent) == indent {
            starts.push(at);
        }
        at += line.len();
    }
    starts.push(text.len());
    let (mut found, mut is_explained) = (Vec::new(), false);
    for span in starts.windows(2).map(|pair| pair[0]..pair[1]) {
        // With the whole file's allowance for aliases, many items could add up to any size.
        let limits = Limits { depth: MAX_DEPTH, nodes: 2 * span.len(), bytes: 2 * span.len() };
        match yaml::documents(text, span.clone(), limits) {
            Ok(documents) => found.extend(tree::entries(documents, keys)),
            Err(Stop::Syntax(error) | Stop::Limit(error)) => {
                let why = format!(
                    "{}; text with `: `, brackets or quotes in it is safest on its own lines, under `|`",
                    error.message
                );
                found.push(Node::new(Value::unreadable(why), span));
                is_explained = true;
            }
        }
    }
    (is_explained && found.iter().any(|node| tree::is_snippet(node, keys))).then_some(found)
}
