//! Jupyter notebooks, in format 4.

use std::ops::Range;

use super::{Block, Place, Skip};
use crate::bank::claim::{Effect, Kind, Raised};
use crate::bank::javascript;
use crate::bank::rewrite::Edit;
use crate::bank::slot::quoted;
use crate::bank::source::Source;
use crate::bank::tree::{Node, SyntaxError};

/// Where the outputs of a cell stand.
#[derive(Debug, Clone)]
pub(super) struct Outputs {
    list: Range<usize>,
    items: Vec<Output>,
    execution_count: String,
}

#[derive(Debug, Clone)]
struct Output {
    part: Option<Part>,
    span: Range<usize>,
    /// The list of lines that holds its text.
    lines: Option<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Printed,
    Value,
    Error,
}

pub(super) fn read(source: &Source) -> Result<Vec<Block>, SyntaxError> {
    let root = javascript::json(source.text())?;
    let Some(cells) = root.get("cells") else {
        return Err(SyntaxError::new(0, "this notebook has no `cells`; save it in format 4"));
    };
    let named = [["kernelspec", "language"], ["language_info", "name"]];
    let language =
        named.iter().find_map(|[group, key]| root.get("metadata")?.get(group)?.get(key)?.text());
    if language.is_some_and(|name| !name.to_lowercase().starts_with("python")) {
        return Ok(Vec::new());
    }
    let code = cells.items().iter().filter(|cell| word(cell, "cell_type") == Some("code"));
    Ok(code.filter_map(|cell| block(cell, source)).collect())
}

fn word<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.text()
}

/// Text is kept as one string or as a list of lines.
fn text(node: &Node) -> String {
    let lines = node.items().iter().filter_map(Node::text);
    lines.collect::<String>().replace("\r\n", "\n")
}

fn block(cell: &Node, source: &Source) -> Option<Block> {
    let code = cell.get("source")?;
    let line = source.line(code.items().first().unwrap_or(code).span.start);
    let mut block = Block::new(line, Kind::Cell, text(code));
    if block.code.trim().is_empty() {
        return None;
    }
    block.drop_magics();
    let tags = cell.get("metadata").and_then(|metadata| metadata.get("tags"));
    let skips = |tag: &Node| matches!(tag.text(), Some("skip" | "skip-execution" | "nbval-skip"));
    if tags.is_some_and(|tags| tags.items().iter().any(skips)) {
        block.skip = Some(Skip::Marked);
    }
    let count = word(cell, "execution_count");
    // A cell that was never run says nothing of its output.
    if let Some(list) =
        cell.get("outputs").filter(|list| count.is_some() || !list.items().is_empty())
    {
        let mut claim = Effect::printing("");
        let items = list.items().iter().map(|item| output(item, &mut claim)).collect();
        let execution_count =
            count.and_then(|n| n.parse::<u64>().ok()).map_or("null".into(), |n| n.to_string());
        block.place = Place::Cell(Outputs { list: list.span.clone(), items, execution_count });
        block.claim = Some(claim);
    }
    Some(block)
}

/// Adds what one output shows to `claim`. Pictures and stderr are not compared.
fn output(item: &Node, claim: &mut Effect) -> Output {
    let (part, lines) = match word(item, "output_type") {
        Some("stream") if word(item, "name") != Some("stderr") => {
            let lines = item.get("text");
            claim.printed.get_or_insert_default().extend(lines.map(text));
            (Some(Part::Printed), lines)
        }
        Some("execute_result") => {
            let lines = item.get("data").and_then(|data| data.get("text/plain"));
            claim.value = lines.map(text);
            (Some(Part::Value), lines)
        }
        Some("error") => {
            let name = word(item, "ename").unwrap_or_default().to_owned();
            claim.error = Some(Raised { name, message: word(item, "evalue").map(str::to_owned) });
            (Some(Part::Error), None)
        }
        _ => (None, None),
    };
    Output { part, span: item.span.clone(), lines: lines.map(|lines| lines.span.clone()) }
}

impl Outputs {
    /// One edit of the list, in which every output that is still true keeps its bytes.
    pub(super) fn edits(&self, claim: &Effect, wanted: &Effect, source: &Source) -> Vec<Edit> {
        let file = source.text();
        let layout = Layout::at(self.list.start, source);
        let mut items: Vec<_> =
            self.items.iter().map(|item| (item.part, file[item.span.clone()].to_owned())).collect();
        for (part, is_changed) in [
            (Part::Printed, claim.printed != wanted.printed),
            (Part::Value, claim.value != wanted.value),
            (Part::Error, claim.error != wanted.error),
        ] {
            if is_changed {
                let own = items.iter().position(|(other, _)| *other == Some(part));
                let later = items.iter().position(|(other, _)| *other > Some(part));
                let at = own.or(later).unwrap_or(items.len());
                items.retain(|(other, _)| *other != Some(part));
                items.splice(
                    at..at,
                    self.spell(part, wanted, &layout).map(|text| (Some(part), text)),
                );
            }
        }
        let text = layout.wrap('[', items.into_iter().map(|(_, text)| text), ']');
        vec![Edit { span: self.list.clone(), text }]
    }

    fn spell(&self, part: Part, wanted: &Effect, list: &Layout) -> Option<String> {
        let (source, item) = (list.source, list.deeper());
        let string = |text: &str| quoted(text, '"', source);
        let text = match part {
            Part::Printed => wanted.printed.clone().filter(|text| !text.is_empty())?,
            Part::Value => wanted.value.clone()?,
            Part::Error => wanted.error.as_ref()?.line(),
        };
        let lines = |layout: Layout| layout.wrap('[', text.split_inclusive('\n').map(string), ']');
        let old = self.items.iter().find(|item| item.part == Some(part));
        if let Some(Output { span, lines: Some(inner), .. }) = old {
            let file = source.text();
            let is_list = file[inner.clone()].starts_with('[');
            let new = if is_list { lines(Layout::at(inner.start, source)) } else { string(&text) };
            return Some(format!(
                "{}{new}{}",
                &file[span.start..inner.start],
                &file[inner.end..span.end]
            ));
        }
        let fields = match (part, &wanted.error) {
            (Part::Error, Some(error)) => vec![
                ("ename", string(&error.name)),
                ("evalue", string(error.message.as_deref().unwrap_or_default())),
                ("output_type", string("error")),
                ("traceback", lines(item.deeper())),
            ],
            (Part::Value, _) => {
                let plain = format!("\"text/plain\": {}", lines(item.deeper().deeper()));
                vec![
                    ("data", item.deeper().wrap('{', [plain], '}')),
                    ("execution_count", self.execution_count.clone()),
                    ("metadata", "{}".into()),
                    ("output_type", string("execute_result")),
                ]
            }
            _ => vec![
                ("name", string("stdout")),
                ("output_type", string("stream")),
                ("text", lines(item.deeper())),
            ],
        };
        Some(item.wrap('{', fields.iter().map(|(key, value)| format!("\"{key}\": {value}")), '}'))
    }
}

/// How the JSON around some place is indented.
struct Layout<'a> {
    source: &'a Source,
    /// Empty in a notebook that is all on one line.
    step: &'a str,
    indent: String,
}

impl<'a> Layout<'a> {
    fn at(offset: usize, source: &'a Source) -> Self {
        let indent = |line| {
            let text = source.rest_from_line(line);
            &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
        };
        Self { source, step: indent(2), indent: indent(source.line(offset)).to_owned() }
    }

    fn deeper(&self) -> Self {
        Self { indent: format!("{}{}", self.indent, self.step), ..*self }
    }

    fn wrap(&self, open: char, items: impl IntoIterator<Item = String>, close: char) -> String {
        let items: Vec<String> = items.into_iter().collect();
        if items.is_empty() || self.step.is_empty() {
            return format!("{open}{}{close}", items.join(", "));
        }
        let outer = format!("{}{}", self.source.line_end(), self.indent);
        let inner = format!("{outer}{}", self.step);
        format!("{open}{inner}{}{outer}{close}", items.join(&format!(",{inner}")))
    }
}
