//! Banks in YAML. Scalars are never given types, so `1.50` and `True` stay as they were typed.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, StrInput, StructureStyle};

use super::keys::Keys;
use super::slot::Style;
use super::tree::{self, MAX_DEPTH, Node, SyntaxError, Value};

/// About how many bytes the aliases of one file may add to it.
const MAX_ALIAS_BYTES: usize = 64 << 20;

pub(super) fn entries(text: &str, keys: &Keys) -> Result<Vec<Node>, SyntaxError> {
    match Reader::new(text, 0..text.len()).documents() {
        Ok(documents) => Ok(tree::entries(documents, keys)),
        Err(Stop::Syntax(error)) => salvage(text, keys).ok_or(error),
        Err(Stop::Limit(error)) => Err(error),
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
        // Aliases would need the whole file, and would each get a fresh allowance here.
        match (Reader { allowance: 0, ..Reader::new(text, span.clone()) }).documents() {
            Ok(documents) => found.extend(tree::entries(documents, keys)),
            Err(Stop::Syntax(error) | Stop::Limit(error)) => {
                let why = format!(
                    "{}; text with `: `, brackets or quotes in it is safest on its own lines, under `|`",
                    error.message
                );
                found.push(Node::fixed(Value::Unreadable(why), span));
                is_explained = true;
            }
        }
    }
    (is_explained && found.iter().any(|node| node.is_snippet(keys))).then_some(found)
}

enum Stop {
    Syntax(SyntaxError),
    Limit(SyntaxError),
}

struct Reader<'a> {
    text: &'a str,
    /// Where in `text` the parser's input starts.
    base: usize,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Node>,
    allowance: usize,
    /// Where the last event ended.
    end: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, part: Range<usize>) -> Self {
        let (base, anchors) = (part.start, HashMap::new());
        let parser = Parser::new_from_str(&text[part]);
        Self { text, base, parser, anchors, allowance: MAX_ALIAS_BYTES, end: base }
    }

    fn documents(mut self) -> Result<Vec<Node>, Stop> {
        let mut documents = Vec::new();
        while let Some(node) = self.node(0)? {
            documents.push(node);
        }
        Ok(documents)
    }

    fn offset(&self, marker: &Marker) -> usize {
        self.text.floor_char_boundary(self.base + marker.byte_offset().unwrap_or(0))
    }

    /// The next node, or `None` at the end of its collection.
    fn node(&mut self, depth: usize) -> Result<Option<Node>, Stop> {
        loop {
            let Some(next) = self.parser.next_event() else { return Ok(None) };
            let (event, span) = next.map_err(|error| {
                let at = self.offset(error.marker());
                let message = format!("this is not valid YAML: {}", error.info());
                Stop::Syntax(match error.kind() {
                    ErrorKind::RecursionLimitExceeded => SyntaxError::too_deep(at),
                    _ => SyntaxError::new(at, message),
                })
            })?;
            let start = self.offset(&span.start);
            let mut span = start..self.offset(&span.end).max(start);
            if depth > MAX_DEPTH {
                return Err(Stop::Limit(SyntaxError::too_deep(start)));
            }
            let (value, anchor) = match event {
                Event::Scalar { value, style, anchor_id, .. } => {
                    span = self.scalar_span(span, &style, value.as_ref());
                    // The parser spells a value that was left out as `~`.
                    let text = if span.is_empty() { String::new() } else { value.into_owned() };
                    self.end = span.end;
                    (Value::Text(text), anchor_id)
                }
                Event::SequenceStart { style, anchor_id, .. } => {
                    let mut items = Vec::new();
                    while let Some(item) = self.node(depth + 1)? {
                        items.push(item);
                    }
                    (self.closed(Value::List(items), style, &mut span), anchor_id)
                }
                Event::MappingStart { style, anchor_id, .. } => {
                    let fields = self.fields(depth + 1)?;
                    (self.closed(Value::Map(fields), style, &mut span), anchor_id)
                }
                Event::Alias { anchor_id, .. } => {
                    self.end = span.end;
                    return self.alias(anchor_id, start, depth).map(Some);
                }
                Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                    // The parser's span runs on over any comment after a closing bracket.
                    self.end = start + usize::from(self.text[start..].starts_with([']', '}']));
                    return Ok(None);
                }
                _ => continue,
            };
            let node = Node { value, span, style: Style::Yaml };
            if anchor != 0 {
                self.anchors.insert(anchor, node.clone());
            }
            return Ok(Some(node));
        }
    }

    /// Exactly the bytes of a scalar: for a block, from its `|` or `>` to its last character.
    fn scalar_span(&self, span: Range<usize>, style: &ScalarStyle, value: &str) -> Range<usize> {
        let after_key = self.end.min(span.end);
        let before = &self.text[after_key..span.end];
        match style {
            ScalarStyle::Plain { .. } if self.text[span.clone()] != *value && value.len() <= 1 => {
                let colon = self.text[after_key..].trim_start_matches(' ');
                let at = self.text.len() - colon.strip_prefix(':').unwrap_or(colon).len();
                at..at
            }
            ScalarStyle::Plain { .. } => span,
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => span,
            _ => {
                let header = after_key + before.find(['|', '>']).unwrap_or(0);
                let last = after_key + before.trim_end_matches([' ', '\t', '\r', '\n']).len();
                let rest_of_line = self.text[last..].split(['\r', '\n']).next().unwrap_or("");
                header..(last + rest_of_line.len()).max(header)
            }
        }
    }

    fn closed(&self, value: Value, style: StructureStyle, span: &mut Range<usize>) -> Value {
        span.end = self.end.max(span.start);
        if style == StructureStyle::Flow { Value::Bracketed(Box::new(value)) } else { value }
    }

    fn fields(&mut self, depth: usize) -> Result<Vec<(String, Node)>, Stop> {
        let (mut fields, mut merged) = (Vec::new(), Vec::new());
        while let Some(key) = self.node(depth)? {
            let Some(value) = self.node(depth)? else { break };
            match key.text().unwrap_or("") {
                "<<" => {
                    let bases = value.items().iter().chain([&value]);
                    merged.extend(bases.flat_map(Node::fields).cloned());
                }
                name => fields.push((name.to_owned(), value)),
            }
        }
        if !merged.is_empty() {
            let mut names: HashSet<String> = fields.iter().map(|(name, _)| name.clone()).collect();
            merged.retain(|(name, _)| names.insert(name.clone()));
            let inherit = |(name, node)| (name, Node { style: Style::Fixed, ..node });
            fields.extend(merged.into_iter().map(inherit));
        }
        Ok(fields)
    }

    fn alias(&mut self, anchor: usize, at: usize, depth: usize) -> Result<Node, Stop> {
        let limit = |message| Stop::Limit(SyntaxError::new(at, message));
        let node = self.anchors.get(&anchor).ok_or_else(|| limit("this alias refers to itself"))?;
        let (bytes, height) = measure(node);
        let left = self.allowance.checked_sub(bytes);
        self.allowance = left.ok_or_else(|| limit("aliases make this file too large to read"))?;
        if depth + height > MAX_DEPTH {
            return Err(Stop::Limit(SyntaxError::too_deep(at)));
        }
        Ok(Node { style: Style::Fixed, ..node.clone() })
    }
}

/// The memory that a copy of `node` takes, and how deep it is.
fn measure(node: &Node) -> (usize, usize) {
    let own = size_of::<Node>() + node.text().map_or(0, str::len);
    let items = node.items().iter().map(|item| (0, item));
    let children = items.chain(node.fields().iter().map(|(name, child)| (name.len(), child)));
    children.fold((own, 0), |(bytes, height), (name_bytes, child)| {
        let (child_bytes, child_height) = measure(child);
        (bytes + name_bytes + child_bytes, height.max(child_height + 1))
    })
}
