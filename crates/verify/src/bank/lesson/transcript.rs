//! `>>>` transcripts, with doctest's conventions.

use super::passage::{Line, Passage, Shows, joined};
use super::{Block, SKIP_COMMENT, Skip};
use crate::bank::claim::{Kind, Leeway};

/// How many lines may stand between a directive and its content.
const MOST_OPTIONS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    /// An empty line ends the output.
    Prose,
    /// Only the next prompt does.
    Fence,
}

pub(super) fn read(lines: &[Line], setting: Setting) -> Vec<Block> {
    let (mut blocks, mut rest) = (Vec::new(), lines);
    // A comment skips what comes next, up to the prose after that.
    let (mut skips, mut has_skipped) = (false, false);
    while let [line, below @ ..] = rest {
        let literal = (setting == Setting::Prose).then(|| literal_block(rest)).flatten();
        let example = || example(rest, setting).map(|(block, length)| (vec![block], length));
        if let Some((found, length)) = literal.or_else(example) {
            rest = &rest[length..];
            has_skipped = skips;
            for block in found.into_iter().filter(|block| !block.code.trim().is_empty()) {
                blocks.push(Block { skip: skips.then_some(Skip::Marked).or(block.skip), ..block });
            }
            continue;
        }
        if is_skip_comment(line) {
            (skips, has_skipped) = (true, false);
        } else if has_skipped && !line.is_blank() {
            (skips, has_skipped) = (false, false);
        }
        rest = below;
    }
    blocks
}

/// The examples in a block that holds nothing else, but for definitions above its first prompt.
pub(super) fn read_fenced(lines: &[Line], is_python: bool) -> Vec<Block> {
    let is_code = |line: &&Line| !line.is_blank() && !line.text.trim_start().starts_with('#');
    let Some(first) = lines.iter().find(is_code) else { return Vec::new() };
    let defines = ["def ", "class ", "import ", "from ", "@"]
        .map(|word| first.text.trim_start().starts_with(word));
    if is_prompt(first) || !(is_python || defines.contains(&true)) {
        return read(lines, Setting::Fence);
    }
    let is_first_prompt = |line: &Line| is_prompt(line) && line.indent() == first.indent();
    let (code, rest) =
        lines.split_at(lines.iter().position(is_first_prompt).unwrap_or(lines.len()));
    let code: Vec<Line> = code.iter().map(|line| line.inside(first.indent())).collect();
    [vec![Block::new(first.number, Kind::Fence, joined(&code))], read(rest, Setting::Fence)]
        .concat()
}

/// Prose that only speaks of such a comment is not one.
pub(super) fn is_skip_comment(line: &Line) -> bool {
    let text = line.text.trim_start().trim_start_matches('{');
    SKIP_COMMENT.find(text).is_some_and(|found| found.start() == 0)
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
        _ if is_prompt(line) || is_skip_comment(line) => false,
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
    let options = block.code.split_once("doctest:").map_or("", |(_, options)| options);
    let (ellipsis, spacing) =
        (options.contains("+ELLIPSIS"), options.contains("+NORMALIZE_WHITESPACE"));
    let ignores_message = options.contains("+IGNORE_EXCEPTION_DETAIL");
    block.leeway = Leeway { ellipsis, spacing };
    block.show(Passage::new(
        Shows::Reply,
        &lines[code.len() - 1],
        &reply,
        first.margin().to_owned(),
    ));
    if let Some(error) = block.claim.as_mut().and_then(|claim| claim.error.as_mut()) {
        error.message.take_if(|_| ignores_message);
    }
    Some((block, code.len() + reply.len()))
}

/// The block of reStructuredText that the first line opens with `::`, and how many lines it has.
fn literal_block(lines: &[Line]) -> Option<(Vec<Block>, usize)> {
    let text = lines[0].text.trim();
    let is_python = match text.strip_prefix(".. ").and_then(|text| text.split_once("::")) {
        Some(("code" | "code-block" | "sourcecode", language)) => {
            matches!(language.trim(), "python" | "python3" | "py")
        }
        Some(("testsetup" | "testcode", _)) => true,
        None if text.ends_with("::") && !is_prompt(&lines[0]) => false,
        _ => return None,
    };
    let is_option = |line: &Line| line.is_blank() || line.text.trim_start().starts_with(':');
    let start = 1 + lines[1..].iter().take(MOST_OPTIONS).position(|line| !is_option(line))?;
    let indent =
        Some(lines[start].indent()).filter(|indent| indent.len() > lines[0].indent().len())?;
    let inside =
        lines[start..].iter().take_while(|line| line.is_blank() || line.text.starts_with(indent));
    let end = start + inside.count();
    Some((read_fenced(&lines[start..end], is_python), end))
}
