//! Builds nodes from the parser's events, writing out aliases and `<<` merges.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, StrInput};

use super::{MAX_BYTES, MAX_DEPTH, MAX_NODES, Node, Problem, Style, Value};

pub(super) fn parse(text: &str) -> Result<Node, Problem> {
    let mut builder = Builder {
        text,
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        nodes: 0,
        bytes: 0,
    };
    let (event, span) = builder.next()?;
    if matches!(event, Event::StreamEnd { .. }) {
        return Ok(Node { value: Value::Scalar(String::new(), Style::Plain), span: 0..0 });
    }
    let root = builder.node(event, span, 0)?;
    loop {
        match builder.next()? {
            (Event::StreamEnd { .. }, _) => return Ok(root),
            (event, span) => {
                if !builder.node(event, span.clone(), 0)?.is_null() {
                    return Err(Problem::new(span, "a second YAML document starts here")
                        .help("remove the `---` or `...` line above"));
                }
            }
        }
    }
}

struct Builder<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    nodes: usize,
    bytes: usize,
}

impl<'a> Builder<'a> {
    /// The next event that starts or ends a value, or ends the text.
    fn next(&mut self) -> Result<(Event<'a>, Range<usize>), Problem> {
        let end = self.text.len();
        loop {
            let (event, span) = match self.parser.next_event() {
                Some(Ok(found)) => found,
                Some(Err(error)) => {
                    let marker = error.marker();
                    let at = self.text.char_indices().nth(marker.index()).map_or(end, |c| c.0);
                    if *error.kind() == ErrorKind::RecursionLimitExceeded {
                        return Err(too_deep(at..at));
                    }
                    let problem = Problem::new(at..at, format!("invalid YAML: {}", error.info()));
                    return Err(match self.text[at..].starts_with(':') {
                        true => {
                            problem.help("check the indentation, and quote text that holds `: `")
                        }
                        false => problem,
                    });
                }
                None => return Err(Problem::new(end..end, "the YAML ends too early")),
            };
            let closes = matches!(
                event,
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } | Event::StreamEnd { .. }
            );
            if closes || event.is_node() || event.is_alias() {
                return Ok((event, span.byte_range().unwrap_or(end..end)));
            }
        }
    }

    fn node(&mut self, event: Event, span: Range<usize>, depth: usize) -> Result<Node, Problem> {
        let anchor = event.anchor_id();
        let mut node = Node { value: Value::List(Vec::new()), span };
        self.charge(&node, depth)?;
        match event {
            Event::Scalar { value, style, .. } => {
                let style = match style {
                    ScalarStyle::Plain { .. } => Style::Plain,
                    ScalarStyle::Literal { .. } => Style::Literal,
                    ScalarStyle::Folded { .. } => Style::Folded,
                    _ => Style::Quoted,
                };
                // The parser spells a missing value as `~`.
                let missing = style == Style::Plain
                    && value == "~"
                    && self.text.get(node.span.clone()) != Some("~");
                node.value = Value::Scalar(if missing { "".into() } else { value.into() }, style);
            }
            Event::Alias { anchor_id, .. } => {
                let found = self.anchors.get(&anchor_id).cloned();
                node = found.ok_or_else(|| Problem::new(node.span, "this alias holds itself"))?;
                self.charge(&node, depth)?;
            }
            Event::SequenceStart { .. } => node.value = Value::List(self.children(depth)?),
            _ => node.value = Value::Map(entries(self.children(depth)?)?),
        }
        if let Some(anchor) = anchor {
            self.charge(&node, depth)?;
            self.anchors.insert(anchor, node.clone());
        }
        Ok(node)
    }

    fn children(&mut self, depth: usize) -> Result<Vec<Node>, Problem> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. } | Event::MappingEnd { .. }, _) => return Ok(children),
                (event, span) => children.push(self.node(event, span, depth + 1)?),
            }
        }
    }

    /// Counts one more copy of `node` against the limits.
    fn charge(&mut self, node: &Node, depth: usize) -> Result<(), Problem> {
        self.nodes += 1;
        self.bytes += node.text().map_or(0, str::len);
        let refuse = |message: String| Err(Problem::new(node.span.clone(), message));
        if depth > MAX_DEPTH {
            return Err(too_deep(node.span.clone()));
        }
        if self.nodes > MAX_NODES || self.bytes > MAX_BYTES {
            return refuse(format!(
                "with its aliases written out, this YAML passes the limit of {MAX_NODES} values \
                 or {} MB",
                MAX_BYTES >> 20
            ));
        }
        match &node.value {
            Value::Scalar(..) => Ok(()),
            Value::List(items) => items.iter().try_for_each(|item| self.charge(item, depth + 1)),
            Value::Map(entries) => entries.iter().try_for_each(|(key, value)| {
                self.charge(key, depth + 1)?;
                self.charge(value, depth + 1)
            }),
        }
    }
}

fn too_deep(span: Range<usize>) -> Problem {
    Problem::new(span, format!("this is nested deeper than the limit of {MAX_DEPTH} levels"))
}

/// Pairs keys with values. A merged entry yields to one that is written out.
fn entries(children: Vec<Node>) -> Result<Vec<(Node, Node)>, Problem> {
    let (mut entries, mut merged) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(value)) = (children.next(), children.next()) {
        if !matches!(&key.value, Value::Scalar(text, Style::Plain) if text == "<<") {
            entries.push((key, value));
            continue;
        }
        for source in value.items() {
            let Value::Map(more) = &source.value else {
                return Err(Problem::new(key.span, "`<<` merges a map or a list of maps"));
            };
            merged.extend(more.iter().cloned());
        }
    }
    if !merged.is_empty() {
        let name = |(key, _): &(Node, Node)| key.text().map(str::to_owned);
        let mut names: HashSet<_> = entries.iter().map(name).collect();
        entries.extend(merged.into_iter().filter(|entry| names.insert(name(entry))));
    }
    Ok(entries)
}
