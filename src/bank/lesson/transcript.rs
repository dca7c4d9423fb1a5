//! `>>>` transcripts, with doctest's conventions.

use super::passage::{Line, Passage, Shows, joined};
use super::{Block, SKIP_COMMENT, Skip};
use crate::bank::claim::{Kind, Leeway};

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
        if let Some((block, length)) = example(rest, setting).or_else(|| directive(rest)) {
            rest = &rest[length..];
            has_skipped = skips;
            let skip = skips.then_some(Skip::Marked).or(block.skip);
            blocks.extend((!block.code.trim().is_empty()).then_some(Block { skip, ..block }));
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
        Setting::Fence => true,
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

/// A reStructuredText block of Python without prompts, which later transcripts may build on.
fn directive(lines: &[Line]) -> Option<(Block, usize)> {
    let (name, argument) = lines[0].text.trim_start().strip_prefix(".. ")?.split_once("::")?;
    let is_python = match name.trim() {
        "code" | "code-block" | "sourcecode" => {
            matches!(argument.trim(), "python" | "python3" | "py")
        }
        name => matches!(name, "testsetup" | "testcode"),
    };
    let is_inside = |line: &&Line| line.is_blank() || line.indent().len() > lines[0].indent().len();
    let length = 1 + is_python.then(|| lines[1..].iter().take_while(is_inside).count())?;
    let is_option = |line: &Line| line.is_blank() || line.text.trim_start().starts_with(':');
    let body = &lines[lines[1..length].iter().position(|line| !is_option(line))? + 1..length];
    if body.iter().any(|line| is_prompt(line) && line.indent() == body[0].indent()) {
        return None;
    }
    let code: Vec<Line> = body.iter().map(|line| line.inside(body[0].indent())).collect();
    Some((Block::new(lines[0].number, Kind::Fence, joined(&code)), length))
}
