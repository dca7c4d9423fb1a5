//! Builds nodes from the parser's events, writing out aliases and `<<` merges.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, StrInput};

use super::{MAX_BYTES, MAX_DEPTH, MAX_NODES, Node, Problem, Style, Value};

/// The most that a text may hold, with its aliases written out.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub depth: usize,
    pub nodes: usize,
    pub bytes: usize,
}

/// Why a text was not read.
#[derive(Debug)]
pub enum Stop {
    Syntax(Problem),
    Limit(Problem),
}

/// The one document of a text.
pub(super) fn single(text: &str) -> Result<Node, Problem> {
    let limits = Limits { depth: MAX_DEPTH, nodes: MAX_NODES, bytes: MAX_BYTES };
    let mut documents = match documents(text, 0..text.len(), limits) {
        Ok(documents) => documents.into_iter(),
        Err(Stop::Syntax(problem) | Stop::Limit(problem)) => return Err(problem),
    };
    let root = documents.next();
    match documents.find(|other| !other.is_null()) {
        Some(second) => Err(Problem::new(second.span, "a second YAML document starts here")
            .help("remove the `---` or `...` line above")),
        None => Ok(root.unwrap_or(Node::new(Value::Scalar(String::new(), Style::Plain), 0..0))),
    }
}

/// The documents in a part of `text`. Their spans count from the start of the whole.
pub fn documents(text: &str, part: Range<usize>, limits: Limits) -> Result<Vec<Node>, Stop> {
    let mut builder = Builder {
        text: &text[..part.end],
        base: part.start,
        parser: Parser::new_from_str(&text[part.clone()]),
        anchors: HashMap::new(),
        limits,
        nodes: 0,
        bytes: 0,
        end: part.start,
    };
    builder.children(0)
}

struct Builder<'a> {
    text: &'a str,
    /// Where in `text` the parser's input starts.
    base: usize,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    limits: Limits,
    nodes: usize,
    bytes: usize,
    /// Where the last value ended.
    end: usize,
}

impl Builder<'_> {
    /// The nodes up to the end of their collection, or of the text.
    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Stop> {
        let mut children = Vec::new();
        while let Some(next) = self.parser.next_event() {
            let (event, span) = next.map_err(|error| {
                let at = self.offset(error.marker());
                match error.kind() {
                    ErrorKind::RecursionLimitExceeded => self.too_deep(at..at),
                    _ => self.invalid(at, &error.info()),
                }
            })?;
            let start = self.offset(&span.start);
            if matches!(event, Event::SequenceEnd { .. } | Event::MappingEnd { .. }) {
                // The parser's span runs on over any comment after a closing bracket.
                self.end = start + usize::from(self.text[start..].starts_with([']', '}']));
                break;
            }
            if event.is_node() || event.is_alias() {
                children.push(self.node(event, start..self.offset(&span.end).max(start), depth)?);
            }
        }
        Ok(children)
    }

    fn offset(&self, marker: &Marker) -> usize {
        let offset = marker.byte_offset().map_or(self.text.len(), |offset| self.base + offset);
        self.text.floor_char_boundary(offset)
    }

    fn node(&mut self, event: Event, span: Range<usize>, depth: usize) -> Result<Node, Stop> {
        let anchor = event.anchor_id();
        let mut node = Node::new(Value::NULL, span);
        self.charge(&node, depth)?;
        match event {
            Event::Scalar { value, style, .. } => {
                node = self.scalar(value.into_owned(), &style, node.span);
                self.end = node.extent.end;
            }
            Event::Alias { anchor_id, .. } => {
                self.end = node.span.end;
                let found = self.anchors.get(&anchor_id).cloned();
                let looped = || Stop::Limit(Problem::new(node.span, "this alias holds itself"));
                node = Node { is_shared: true, ..found.ok_or_else(looped)? };
                self.charge(&node, depth)?;
            }
            _ => {
                let children = self.children(depth + 1)?;
                node.extent.end = self.end.max(node.span.start);
                node.value = match event {
                    Event::SequenceStart { .. } => Value::List(children),
                    _ => Value::Map(entries(children)?),
                };
            }
        }
        if let Some(anchor) = anchor {
            self.charge(&node, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn scalar(&self, mut text: String, style: &ScalarStyle, span: Range<usize>) -> Node {
        let style = match style {
            ScalarStyle::Plain { .. } => Style::Plain,
            ScalarStyle::Literal { .. } => Style::Literal,
            ScalarStyle::Folded { .. } => Style::Folded,
            _ => Style::Quoted,
        };
        let after_key = self.end.min(span.end);
        let extent = match style {
            // The parser spells a value that was left out as `~`.
            Style::Plain if text.len() <= 1 && self.text[span.clone()] != text => {
                text.clear();
                let colon = self.text[after_key..].trim_start_matches(' ');
                let at = self.text.len() - colon.strip_prefix(':').unwrap_or(colon).len();
                at..at
            }
            Style::Literal | Style::Folded => {
                let written = &self.text[after_key..span.end];
                let header = after_key + written.find(['|', '>']).unwrap_or(0);
                let last = after_key + written.trim_end_matches([' ', '\t', '\r', '\n']).len();
                let rest_of_line = self.text[last..].split(['\r', '\n']).next().unwrap_or("");
                header..(last + rest_of_line.len()).max(header)
            }
            _ => span.clone(),
        };
        Node { extent, ..Node::new(Value::Scalar(text, style), span) }
    }

    /// Counts one more copy of `node` against the limits.
    fn charge(&mut self, node: &Node, depth: usize) -> Result<(), Stop> {
        self.nodes += 1;
        self.bytes += node.text().map_or(0, str::len);
        if depth > self.limits.depth {
            return Err(self.too_deep(node.span.clone()));
        }
        if self.nodes > self.limits.nodes || self.bytes > self.limits.bytes {
            let message = format!(
                "with its aliases written out, this YAML passes the limit of {} values or {} MB",
                self.limits.nodes,
                self.limits.bytes >> 20
            );
            return Err(Stop::Limit(Problem::new(node.span.clone(), message)));
        }
        match &node.value {
            Value::Map(entries) => entries.iter().try_for_each(|(key, value)| {
                self.charge(key, depth + 1)?;
                self.charge(value, depth + 1)
            }),
            _ => node.list().iter().try_for_each(|item| self.charge(item, depth + 1)),
        }
    }

    fn invalid(&self, at: usize, why: &str) -> Stop {
        let problem = Problem::new(at..at, format!("invalid YAML: {why}"));
        Stop::Syntax(match self.text[at..].starts_with(':') {
            true => problem.help("check the indentation, and quote text that holds `: `"),
            false => problem,
        })
    }

    fn too_deep(&self, span: Range<usize>) -> Stop {
        let message =
            format!("this is nested deeper than the limit of {} levels", self.limits.depth);
        Stop::Limit(Problem::new(span, message))
    }
}

/// Pairs keys with values. A merged entry yields to one that is written out.
fn entries(children: Vec<Node>) -> Result<Vec<(Node, Node)>, Stop> {
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if !matches!(&key.value, Value::Scalar(text, Style::Plain) if text == "<<") {
            entries.push((key, value));
            continue;
        }
        for source in value.items() {
            let Value::Map(more) = &source.value else {
                let message = "`<<` merges a map or a list of maps";
                return Err(Stop::Syntax(Problem::new(key.span, message)));
            };
            let shared = |(key, value)| (key, Node { is_shared: true, ..value });
            merged.extend(more.iter().cloned().map(shared));
        }
    }
    if !merged.is_empty() {
        let name = |(key, _): &(Node, Node)| key.text().map(str::to_owned);
        let mut names: HashSet<_> = entries.iter().map(name).collect();
        entries.extend(merged.into_iter().filter(|entry| names.insert(name(entry))));
    }
    Ok(entries)
}
