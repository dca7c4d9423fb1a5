//! Cuts reStructuredText, or plain text, into literal blocks, headings and prose.

use super::block::Block;
use super::fence::Fence;
use super::page::{self, Part};
use super::passage::Line;
use super::transcript::{is_prompt, starts_with_definition};

/// The directives whose content is code or output. That of any other is read as prose.
const LITERAL: &str = "code code-block sourcecode code-tab doctest testcode testoutput testsetup \
    testcleanup ipython jupyter-execute parsed-literal";

pub(super) fn read(lines: &[Line]) -> Vec<Block> {
    page::blocks(parts(lines))
}

pub(super) fn parts<'a>(lines: &[Line<'a>]) -> Vec<Part<'a>> {
    let (mut found, mut done, mut at) = (Vec::new(), 0, 0);
    let mut is_in_reply = false;
    while let Some(line) = lines.get(at) {
        is_in_reply = is_prompt(line) || is_in_reply && !line.is_blank();
        let rest = &lines[at..];
        let Some((part, length)) =
            (!is_in_reply).then(|| literal(rest).or_else(|| heading(rest))).flatten()
        else {
            at += 1;
            continue;
        };
        // A sentence that ends in `::` may say what the block is.
        let is_sentence = matches!(part, Part::Fence(_)) && directive(line).is_none();
        found.extend([Part::Prose(lines[done..at + usize::from(is_sentence)].to_vec()), part]);
        at += length;
        done = at;
    }
    found.push(Part::Prose(lines[done..].to_vec()));
    found
}

fn heading<'a>(lines: &[Line<'a>]) -> Option<(Part<'a>, usize)> {
    let [title, underline, ..] = lines else { return None };
    let marks = underline.text.trim_end();
    let mark = marks.chars().next().filter(|mark| "=-~^\"*+#".contains(*mark))?;
    let is_heading = marks.len() >= 3 && marks.chars().all(|other| other == mark);
    (is_heading && !title.is_blank()).then_some((Part::Heading(title.text), 2))
}

/// Its name and argument.
fn directive<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    line.text.trim().strip_prefix(".. ")?.split_once("::")
}

/// The block that the first line opens with `::`, and how many lines it has.
fn literal<'a>(lines: &[Line<'a>]) -> Option<(Part<'a>, usize)> {
    let (opening, below) = lines.split_first()?;
    let (name, argument) = match directive(opening) {
        Some((name, argument)) => (LITERAL.split(' ').find(|it| *it == name.trim())?, argument),
        None => (opening.text.trim_end().ends_with("::").then_some("code")?, ""),
    };
    let is_deeper = |line: &Line| line.indent().len() > opening.indent().len();
    let is_option = |line: &&Line| line.text.trim_start().starts_with(':') && is_deeper(line);
    let options = below.iter().take_while(is_option).count();
    let first = below[options..].iter().find(|line| !line.is_blank()).filter(|it| is_deeper(it))?;
    let indent = first.indent();
    let is_inside = |line: &&Line| line.is_blank() || line.text.starts_with(indent);
    let length = options + below[options..].iter().take_while(is_inside).count();
    let mut inside: Vec<Line> = below[..length].iter().map(|line| line.inside(indent)).collect();
    while inside.pop_if(|last| last.is_blank()).is_some() {}

    let margin = format!("{}{indent}", first.margin());
    let mut fence = Fence::directive(name, argument, *opening, inside, margin);
    if fence.language.is_empty() && starts_with_definition(&fence.lines) {
        fence.language = "python".into();
    } else if name.contains("code")
        && name != "testcode"
        && !fence.is_python()
        && fence.lines.iter().any(is_prompt)
    {
        // doctest finds prompts whatever the block is called.
        fence.language = "pycon".into();
    }
    fence.continues_mark = true;
    Some((Part::Fence(fence), 1 + length))
}
