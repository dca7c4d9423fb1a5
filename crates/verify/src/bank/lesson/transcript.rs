//! `>>>` transcripts, with doctest's conventions.

use super::block::{Block, Mark};
use super::passage::{Line, Passage, Shows};
use crate::bank::claim::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// An empty line ends the output.
    Prose,
    /// Only the next prompt does.
    Fence,
}

pub(super) fn read(lines: &[Line], setting: Setting) -> Vec<Block> {
    let (mut blocks, mut rest) = (Vec::new(), lines);
    // A comment marks what comes next, up to the prose after that.
    let (mut mark, mut is_used) = (None, false);
    while let [line, below @ ..] = rest {
        if let Some((mut block, length)) = example(rest, setting) {
            rest = &rest[length..];
            is_used = mark.is_some();
            mark.into_iter().for_each(|mark| block.mark(mark));
            blocks.extend((!block.code.trim().is_empty()).then_some(block));
            continue;
        }
        if let Some(new) = Mark::of_line(line) {
            (mark, is_used) = (Some(new), false);
        } else if is_used && !line.is_blank() {
            (mark, is_used) = (None, false);
        }
        rest = below;
    }
    blocks
}

fn first_code<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    lines.iter().find(|line| !line.is_blank() && !line.text.trim_start().starts_with('#')).copied()
}

pub(super) fn starts_with_definition(lines: &[Line]) -> bool {
    let words = ["def ", "class ", "import ", "from ", "@"];
    first_code(lines)
        .is_some_and(|it| words.iter().any(|word| it.text.trim_start().starts_with(word)))
}

/// The examples in a block that holds nothing else, but for definitions above its first prompt.
pub(super) fn read_fenced(lines: &[Line], is_python: bool) -> Vec<Block> {
    let Some(first) = first_code(lines) else { return Vec::new() };
    if is_prompt(&first) || !(is_python || starts_with_definition(lines)) {
        return read(lines, Setting::Fence);
    }
    let is_first_prompt = |line: &Line| is_prompt(line) && line.indent() == first.indent();
    let (code, rest) =
        lines.split_at(lines.iter().position(is_first_prompt).unwrap_or(lines.len()));
    let code: Vec<Line> = code.iter().map(|line| line.inside(first.indent())).collect();
    [vec![Block::of_code(first.number, &code)], read(rest, Setting::Fence)].concat()
}

pub(super) fn is_prompt(line: &Line) -> bool {
    after(">>>", line.text.trim_start()).is_some()
}

fn after<'a>(prompt: &str, text: &'a str) -> Option<&'a str> {
    let rest = text.strip_prefix(prompt)?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix([' ', '\u{a0}']) }
}

/// The example that `lines` start with, and how many lines it has.
fn example(lines: &[Line], setting: Setting) -> Option<(Block, usize)> {
    let indent = lines[0].indent();
    let first = lines[0].inside(indent);
    let continued =
        lines[1..].iter().map_while(|line| after("...", line.text.strip_prefix(indent)?));
    let code: Vec<&str> = [after(">>>", first.text)?].into_iter().chain(continued).collect();

    let is_reply = |line: &&Line| match setting {
        _ if is_prompt(line) || Mark::of_line(line).is_some() => false,
        Setting::Prose => !line.is_blank() && line.text.starts_with(indent),
        Setting::Fence => line.is_blank() || line.text.starts_with(indent),
    };
    let reply = lines[code.len()..].iter().take_while(is_reply).map(|line| line.inside(indent));
    let mut reply: Vec<Line> = reply.collect();
    // A comment after an empty line introduces the next example.
    let is_aside = |line: &&Line| line.is_blank() || line.text.starts_with("# ");
    let output = reply.len() - reply.iter().rev().take_while(is_aside).count();
    let comments = reply[output..].iter().take_while(|line| !line.is_blank()).count();
    reply.truncate(output + comments);

    let mut block = Block::new(first.number, Kind::Prompt, code.join("\n") + "\n");
    let start = lines[code.len() - 1].end;
    block.show(Passage::new(Shows::Reply, start, &reply, first.margin().to_owned()));
    Some((block, code.len() + reply.len()))
}
