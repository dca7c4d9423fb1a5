//! Python files: the examples in their docstrings, and outputs in their comments.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use tree_sitter::Node;

use super::block::{Block, Pairing, Place, Scope, Skip};
use super::passage::{Escapes, Line};
use super::python::expression;
use super::transcript::{self, Setting};
use super::{cues, markdown, rst};
use crate::bank::syntax_tree::{children, parse_python};
use crate::bank::tree::SyntaxError;
use crate::patterns::pattern;

pub(super) fn read(text: &str, lines: &[Line]) -> Result<Vec<Block>, SyntaxError> {
    let mut blocks = Vec::new();
    // Without docstrings to go by, it is a lesson only if its comments show outputs.
    if text.contains("print") || text.contains("#>") || text.contains("=>") {
        let script = Block::of_code(1, lines);
        let is_top_level =
            |part: &&Block| part.code.lines().next().is_some_and(|it| it.ends_with(" 0"));
        let shows_output =
            script.parts.iter().filter(is_top_level).any(|it| it.pairing != Pairing::Possible);
        blocks.extend(shows_output.then_some(script));
    }
    let Some(tree) = has_examples(text).then(|| parse_python(text)).flatten() else {
        return Ok(blocks);
    };
    for (string, is_docstring) in strings(tree.root_node(), text) {
        let line = string.start_position().row + 1;
        match is_docstring {
            _ if !has_examples(&text[string.byte_range()]) => {}
            true => blocks.extend(examples(string, text, lines)?),
            false => blocks.push(Block::passed_over(line, Skip::InString)),
        }
    }
    Ok(blocks)
}

fn has_examples(text: &str) -> bool {
    [">>>", "```", ".. testcode::"].iter().any(|mark| text.contains(mark))
}

/// The strings that stand alone, in order, each with whether doctest would look in it.
fn strings<'t>(module: Node<'t>, text: &str) -> Vec<(Node<'t>, bool)> {
    let mut found = Vec::new();
    // With each node: whether it is within a function, and whether it is what `__test__` holds.
    let mut pending = vec![(module, None, false, false)];
    while let Some((node, first_of, is_local, is_test)) = pending.pop() {
        if let Some(string) = expression(node).filter(|it| it.kind() == "string") {
            found.push((string, first_of == Some(false)));
            continue;
        }
        if is_test && node.kind() == "string" {
            found.push((node, true));
            continue;
        }
        let target = node.child_by_field_name("left").filter(|_| node.kind() == "assignment");
        let is_test = is_test || target.is_some_and(|it| &text[it.byte_range()] == "__test__");
        let owner = node.parent().filter(|_| node.kind() == "block").map(|it| it.kind());
        let has_docstring = node == module || owner.is_some_and(|it| it.ends_with("_definition"));
        let is_inner_local = is_local || owner == Some("function_definition");
        for (index, child) in children(node).into_iter().enumerate().rev() {
            let first_of = (has_docstring && index == 0).then_some(is_local);
            pending.push((child, first_of, is_inner_local, is_test));
        }
    }
    found
}

fn examples(string: Node, text: &str, lines: &[Line]) -> Result<Vec<Block>, SyntaxError> {
    let parts = children(string);
    let [opening, .., closing] = parts[..] else { return Ok(Vec::new()) };
    let quotes = &text[opening.byte_range()];
    let escapes = if quotes.contains(['r', 'R']) { Escapes::Raw } else { Escapes::Usual };
    let (start, end) = (opening.end_byte(), closing.start_byte());
    let rows = opening.start_position().row..=closing.start_position().row;
    let Some(own) = lines.get(rows).filter(|_| start <= end) else { return Ok(Vec::new()) };

    let mut decoded: Vec<(Line, Cow<str>)> = Vec::new();
    let (mut is_continued, mut keeps_lines) =
        (false, quotes.ends_with("\"\"\"") || quotes.ends_with("'''"));
    for mut line in own.iter().copied() {
        (line.start, line.end) = (line.start.max(start), line.end.min(end));
        let raw = text[line.start..line.end].trim_end_matches(['\r', '\n']);
        let backslashes = raw.len() - raw.trim_end_matches('\\').len();
        let continues = escapes == Escapes::Usual && backslashes % 2 == 1;
        let raw = &raw[..raw.len() - usize::from(continues)];
        let read = if escapes == Escapes::Raw { raw.into() } else { unescaped(raw) };
        match decoded.last_mut().filter(|_| is_continued) {
            Some((above, joined)) => {
                above.end = line.end;
                joined.to_mut().push_str(&read);
            }
            None => decoded.push((line, read)),
        }
        is_continued = continues;
    }
    keeps_lines &= decoded.iter().all(|(_, text)| !text.contains('\n'));
    let each = decoded.iter().flat_map(|(line, text)| text.split('\n').map(|it| line.reading(it)));
    let mut own: Vec<Line> = each.collect();
    // The first line has no indentation of its own, and so takes that of the rest.
    let indents = own.iter().skip(1).filter(|line| !line.is_blank()).map(Line::indent);
    let indent = indents.min_by_key(|indent| indent.len()).unwrap_or_default();
    own.iter_mut().for_each(|line| *line = line.inside(indent));
    let starts_with_prompt = own.first().is_some_and(transcript::is_prompt);

    let has = |mark: &str| own.iter().any(|line| line.text.trim_start().starts_with(mark));
    let mut blocks = match () {
        () if has("```") => markdown::read(&own)?,
        () if has(".. testcode::") => rst::read(&own),
        () => transcript::read(&own, Setting::Prose),
    };
    let body = string.parent().and_then(|statement| statement.parent());
    let function = body.and_then(|it| it.parent()).filter(|it| it.kind() == "function_definition");
    // The examples of a function that is still to be written are the reader's target.
    let is_target = function.is_some_and(|it| cues::has_placeholder(&text[it.byte_range()]));
    for (index, block) in blocks.iter_mut().enumerate() {
        block.scope = Scope::Docstring(string.start_position().row + 1);
        let is_fixed = is_target || !keeps_lines || index == 0 && starts_with_prompt;
        block.parts.iter_mut().for_each(|part| enclose(part, escapes, is_fixed));
        enclose(block, escapes, is_fixed);
    }
    Ok(blocks)
}

fn enclose(block: &mut Block, escapes: Escapes, is_fixed: bool) {
    block.is_protected |= is_fixed;
    if let Place::Passages(passages) = &mut block.place {
        passages.iter_mut().for_each(|passage| passage.in_string = Some(escapes));
    }
}

static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"\\(?:([\\'"abfnrtv])|x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|U([[:xdigit:]]{8})|([0-7]{1,3}))"#,
    )
});

/// doctest reads the string's value, and not its spelling.
fn unescaped(text: &str) -> Cow<'_, str> {
    ESCAPE.replace_all(text, |found: &Captures| {
        let number = |group, base| u32::from_str_radix(found.get(group)?.as_str(), base).ok();
        let coded = (2..=4).find_map(|group| number(group, 16)).or_else(|| number(5, 8));
        let named = found.get(1).and_then(|letter| {
            let at = "\\'\"abfnrtv".find(letter.as_str())?;
            "\\'\"\x07\x08\x0c\n\r\t\x0b".chars().nth(at)
        });
        named.or(coded.and_then(char::from_u32)).map_or_else(|| found[0].to_owned(), String::from)
    })
}
