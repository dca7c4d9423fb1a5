//! Jupyter notebooks, in format 4.

use std::ops::Range;

use super::block::{Block, Mark, OnCrash, Pairing, Place};
use super::{cues, magics};
use crate::bank::claim::{Effect, Kind, Raised};
use crate::bank::json;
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
    let root = json::parse(source.text())?;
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
    let mut block = Block::new(line, Kind::Cell, as_a_kernel_reads(&text(code)));
    if block.code.trim().is_empty() {
        return None;
    }
    magics::translate(&mut block);
    block.is_stub = cues::has_placeholder(&block.code);
    block.is_protected = block.is_stub;
    let tags = cell.get("metadata").and_then(|metadata| metadata.get("tags"));
    let tags = tags.into_iter().flat_map(Node::items).filter_map(Node::text);
    tags.filter_map(Mark::of_tag).for_each(|mark| block.mark(mark));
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
        block.parts = displays(list, line);
        if block.on_crash == OnCrash::Allow && !block.is_run_only {
            // The stored output says whether it raises.
            block.on_crash = OnCrash::Usual;
        }
    }
    Some(block)
}

/// A kernel takes away the first line's indentation, and prompts that were pasted in.
fn as_a_kernel_reads(code: &str) -> String {
    let first = code.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let indent = &first[..first.len() - first.trim_start().len()];
    let has_prompts = first.trim_start().starts_with(">>>");
    let lines = code.split_inclusive('\n').map(|line| {
        let line = line.strip_prefix(indent).unwrap_or(line);
        let bare = [">>>", "..."].iter().find_map(|prompt| line.strip_prefix(prompt));
        bare.filter(|_| has_prompts).map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest))
    });
    lines.collect()
}

/// The text of what the cell passed to `display`.
fn displays(list: &Node, line: usize) -> Vec<Block> {
    let is_display = |item: &&Node| word(item, "output_type") == Some("display_data");
    let data = list.items().iter().filter(is_display).filter_map(|item| item.get("data"));
    let is_picture = |data: &Node| {
        ["png", "jpeg", "svg+xml"].iter().any(|it| data.get(&format!("image/{it}")).is_some())
    };
    let texts = data.filter(|data| !is_picture(data)).filter_map(|data| data.get("text/plain"));
    let texts: Vec<String> = texts.map(text).collect();
    let part = |(index, text): (usize, &String)| Block {
        claim: Some(Effect::printing(text)),
        pairing: Pairing::Likely,
        is_protected: true,
        is_tentative: true,
        ..Block::new(
            line,
            Kind::Part { is_exact: true },
            format!("# display {index} {}\n", texts.len()),
        )
    };
    texts.iter().enumerate().map(part).collect()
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
