//! The files of other quiz tools, read into drafts of questions.

pub(super) mod anki;
mod archive;
pub(super) mod gift;
pub(super) mod listed;
mod moodle;
mod qti;
#[cfg(test)]
mod tests;
pub(super) mod workbook;

use std::sync::LazyLock;

pub(super) use archive::is_package;
use regex::Regex;
use roxmltree::{Document, Node, ParsingOptions};

use super::question::{Answer, Draft};
use super::source::Format;
use super::tree::MAX_DEPTH;
use crate::patterns::pattern;

const MAX_XML_NODES: u32 = 4_000_000;

/// The format of a `.txt` file that holds a quiz, since several tools use that name.
pub(super) fn format_of_text(text: &str) -> Option<Format> {
    static GIFT: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^(::[^:\n]+::|\$CATEGORY:)|\{\s*[=~][^{}]+\}|\{#[-\d=]"));
    static LISTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?m)^(\*[a-zA-Z]\)\s|\[\*\]\s|(?i:answer|ans): *[A-J]\s*$|Quiz title:)|\A\s*1\.\s(?s:.*)^[*=]\s+\S",
        )
    });
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\A\s*(//|::\S|\$CATEGORY:|Quiz title:|Title:)"));
    if ["#separator:", "#html:"].iter().any(|header| text.starts_with(header)) {
        return Some(Format::Anki);
    }
    // A page of transcripts stays one, whatever else it holds.
    let has_prompts = text.lines().any(|line| line.trim_start().starts_with(">>>"));
    if has_prompts && !OPENING.is_match(text) && !text.contains("\n*a)") && !text.contains("\n*b)")
    {
        None
    } else if LISTED.is_match(text) {
        Some(Format::Listed)
    } else {
        GIFT.is_match(text).then_some(Format::Gift)
    }
}

/// The questions of Moodle XML or of QTI. Any other XML has none.
pub(super) fn xml(text: &str) -> Result<Vec<Draft>, String> {
    check_depth(text)?;
    let options =
        ParsingOptions { allow_dtd: true, nodes_limit: MAX_XML_NODES, ..Default::default() };
    // Editors and copying leave blank lines before the declaration, which XML forbids.
    let start = text.len() - text.trim_start().len();
    if text.contains("<!ENTITY") {
        return Err("XML that declares entities is not read".into());
    }
    let document = Document::parse_with_options(&text[start..], options)
        .map_err(|error| format!("invalid XML: {error}"))?;
    let root = document.root_element();
    let mut drafts = if root.has_tag_name("quiz") { moodle::read(root) } else { qti::read(root) };
    // The readers give an offset as `line`.
    let (mut line, mut done) = (1, 0);
    for draft in &mut drafts {
        let offset = (start + draft.line).max(done);
        line += text[done..offset].matches('\n').count();
        (draft.line, done) = (line, offset);
    }
    Ok(drafts)
}

/// The questions of a QTI package.
pub(super) fn package(bytes: &[u8]) -> Result<Vec<Draft>, String> {
    let mut drafts = Vec::new();
    for (name, text) in archive::xml_files(bytes)? {
        drafts.extend(xml(&text).map_err(|why| format!("{name}: {why}"))?);
    }
    Ok(drafts)
}

/// The parser that builds the tree would run out of stack on deep nesting.
fn check_depth(text: &str) -> Result<(), String> {
    use quick_xml::events::Event;
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(text), 0_usize);
    loop {
        match reader.read_event() {
            Ok(Event::Start(_)) if depth == MAX_DEPTH => {
                return Err(format!("elements are nested more than {MAX_DEPTH} deep"));
            }
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) => return Ok(()),
            Err(error) => {
                let at = text.floor_char_boundary(reader.error_position() as usize);
                let line = text[..at].matches('\n').count() + 1;
                return Err(format!("invalid XML on line {line}: {error}"));
            }
            Ok(_) => {}
        }
    }
}

/// The elements of this name at any depth, in any namespace.
fn all<'a, 'x>(node: Node<'a, 'x>, name: &'a str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.descendants().filter(move |it| it.tag_name().name() == name)
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|it| it.tag_name().name() == name)
}

fn text(node: Node) -> String {
    node.descendants().filter(Node::is_text).filter_map(|it| it.text()).collect()
}

/// A numerical answer, which counts within `tolerance`.
fn number(text: &str, tolerance: f64, is_marked: bool) -> Answer {
    let range = text.trim().parse::<f64>().ok().map(|it| (it - tolerance, it + tolerance));
    Answer { range, ..Answer::new(text.trim(), is_marked) }
}

/// A short answer of Moodle's, in which `*` stands for any text.
fn with_wildcards(text: &str, is_marked: bool) -> Answer {
    let hidden = text.trim().replace("\\*", "\0");
    let pieces: Vec<String> = hidden.split('*').map(|piece| piece.replace('\0', "*")).collect();
    let text = pieces.join("*");
    Answer {
        pieces: if pieces.len() > 1 { pieces } else { Vec::new() },
        ..Answer::new(text, is_marked)
    }
}
