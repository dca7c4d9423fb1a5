//! `In [1]:` transcripts.

use std::sync::LazyLock;

use regex::Regex;

use super::block::Block;
use super::magics;
use super::passage::{Line, Passage, Shows};
use crate::bank::claim::Kind;
use crate::patterns::pattern;

static PROMPT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^ *(?:(In \[[\d ]*\])|(\.{3,})|(Out ?\[\d+\])):(?: |$)"));

#[derive(Clone, Copy)]
enum Prompt {
    In = 1,
    More,
    Out,
}

fn after<'a>(prompt: Prompt, line: &Line<'a>) -> Option<Line<'a>> {
    let found = line.text.contains(':').then(|| PROMPT.captures(line.text))??;
    found.get(prompt as usize).map(|_| line.after(found[0].len()))
}

pub(super) fn is_prompt(line: &Line) -> bool {
    line.text.trim_start().starts_with("In [") && after(Prompt::In, line).is_some()
}

/// `lines` hold nothing but the transcript.
pub(super) fn read(lines: &[Line]) -> Vec<Block> {
    let examples = lines.chunk_by(|_, next| !is_prompt(next));
    examples.filter_map(example).filter(|block| !block.code.trim().is_empty()).collect()
}

fn example(lines: &[Line]) -> Option<Block> {
    let more = lines[1..].iter().map_while(|line| after(Prompt::More, line));
    let code: Vec<Line> = [after(Prompt::In, &lines[0])?].into_iter().chain(more).collect();
    let text = code.iter().flat_map(|line| [line.text, "\n"]).collect();
    let mut block = Block::new(lines[0].number, Kind::Fence, text);
    magics::translate(&mut block);

    let (indent, below) = (lines[0].indent(), &lines[code.len()..]);
    let mut reply: Vec<Line> = below.iter().map(|line| line.inside(indent)).collect();
    // A comment after an empty line introduces the next example.
    let is_aside = |pair: &[Line]| pair[0].is_blank() && pair[1].text.starts_with(['#', '@']);
    reply.truncate(reply.windows(2).position(is_aside).unwrap_or(reply.len()));
    while reply.pop_if(|last| last.is_blank()).is_some() {}
    let mut margin = format!("{}{indent}", lines[0].margin());
    let out = reply.iter().enumerate().find_map(|(at, it)| Some((at, after(Prompt::Out, it)?)));
    match out {
        // A value of several lines starts below its prompt.
        Some((at, value)) if value.is_blank() => {
            reply.remove(at);
            block.is_protected = at > 0;
        }
        Some((at, value)) => {
            reply[at] = value;
            margin = value.margin().to_owned();
            block.is_protected = reply.len() > 1;
        }
        // It can't be told whether new output would need a prompt.
        None => block.is_protected = reply.is_empty(),
    }
    let start = reply.first().map_or(code.last()?.end, |first| first.start);
    let mut passage = Passage::new(Shows::Output, start, &reply, margin);
    passage.is_one_line = out.is_some_and(|(_, value)| !value.is_blank());
    block.show(passage);
    Some(block)
}
