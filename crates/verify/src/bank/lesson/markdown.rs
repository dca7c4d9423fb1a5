//! Cuts Markdown into fences, headings and prose. MyST and Quarto are Markdown too.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::block::{Block, Mark};
use super::fence::Fence;
use super::page::{self, Part};
use super::passage::Line;
use super::rst;
use super::transcript::is_prompt;
use crate::bank::tree::{MAX_DEPTH, SyntaxError};
use crate::patterns::is_listed;

/// MyST's directives that hold prose, even when there is no fence in them.
const PROSE_DIRECTIVES: &str = "admonition attention caution danger dropdown exercise hint \
    important note seealso solution tab tab-item tab-set tip toggle warning";

pub(super) fn read(lines: &[Line]) -> Result<Vec<Block>, SyntaxError> {
    Ok(page::blocks(parts(&lines[front_matter(lines)..], 0)?))
}

/// How many lines it has. Further down, `---` parts slides.
fn front_matter(lines: &[Line]) -> usize {
    let is_rule = |line: &Line| line.text.trim_end() == "---";
    let Some((_, rest)) = lines.split_first().filter(|(first, _)| is_rule(first)) else { return 0 };
    let is_code = |line: &Line| line.text.starts_with("```") || line.text.starts_with(">>>");
    rest.iter().take_while(|line| !is_code(line)).position(is_rule).map_or(0, |end| end + 2)
}

/// The text, with backticks for the colons that MyST also lets a directive of code have.
fn with_usual_fences(lines: &[Line]) -> String {
    let mut is_open = false;
    let each = lines.iter().map(|line| {
        let rest = line.text.trim().strip_prefix(":::").map(|it| it.trim_start_matches(':'));
        let names = ["{code", "{test", "{doctest"];
        let opens = rest.is_some_and(|rest| names.iter().any(|name| rest.starts_with(name)));
        if !(opens || is_open && rest == Some("")) {
            return format!("{}\n", line.text);
        }
        is_open = opens;
        let (colons, rest) = line.text.split_at(line.text.find('{').unwrap_or(line.text.len()));
        format!("{}{rest}\n", colons.replace(':', "`"))
    });
    each.collect()
}

fn parts<'a>(lines: &[Line<'a>], depth: usize) -> Result<Vec<Part<'a>>, SyntaxError> {
    let text = with_usual_fences(lines);
    let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let index = |offset: usize| ends.partition_point(|&end| end < offset);
    let (mut found, mut done) = (Vec::new(), 0);
    for (event, span) in Parser::new(&text).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let rows: Range<usize> = index(span.start)..index(span.end.saturating_sub(1)) + 1;
        let Some(own @ [first, ..]) = lines.get(rows.clone()).filter(|_| rows.start >= done) else {
            continue;
        };
        let column = span.start - rows.start.checked_sub(1).map_or(0, |above| ends[above] + 1);
        let margin = || margin(&first.text[..column]);
        let inner = match tag {
            Tag::CodeBlock(_) if depth == MAX_DEPTH => {
                return Err(SyntaxError::too_deep(first.start));
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                fenced(own, &info, &margin(), lines.get(rows.end), depth)?
            }
            // MkDocs and others indent whole stretches of Markdown, fences and all.
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                let margin = margin();
                let inside: Vec<Line> = own.iter().map(|line| line.inside(&margin)).collect();
                let has_fence = text[span].contains("```") && !margin.is_empty();
                if has_fence { parts(&inside, depth + 1)? } else { vec![Part::Prose(inside)] }
            }
            // A `# comment` that a transcript prints is no heading.
            Tag::Heading { .. } if !ends_in_transcript(&lines[done..=rows.start]) => {
                let comments = own.iter().filter(|line| Mark::of_line(line).is_some()).copied();
                vec![Part::Heading(first.text), Part::Prose(comments.collect())]
            }
            Tag::HtmlBlock if first.text[column..].starts_with("<!--") => {
                vec![Part::Prose(vec![first.inside(&margin())])]
            }
            _ => continue,
        };
        found.push(Part::Prose(lines[done..rows.start].to_vec()));
        found.extend(inner);
        done = rows.end;
    }
    found.push(Part::Prose(lines[done..].to_vec()));
    Ok(found)
}

fn ends_in_transcript(lines: &[Line]) -> bool {
    const LONGEST_REPLY: usize = 200;
    lines.iter().rev().take(LONGEST_REPLY).take_while(|line| !line.is_blank()).any(is_prompt)
}

/// What the later lines of a block start with, given what stands before its first.
fn margin(before: &str) -> String {
    before.chars().map(|mark| if matches!(mark, '>' | '\t') { mark } else { ' ' }).collect()
}

/// A fence, or the parts within one of MyST's directives.
fn fenced<'a>(
    own: &[Line<'a>],
    info: &str,
    margin: &str,
    below: Option<&Line>,
    depth: usize,
) -> Result<Vec<Part<'a>>, SyntaxError> {
    let is_fence =
        |line: &Line| ["```", "~~~"].iter().any(|it| line.text.trim_start().starts_with(it));
    let mut lines: Vec<Line> = own[1..].iter().map(|line| line.inside(margin)).collect();
    lines.pop_if(|last| is_fence(last) || last.text.trim_start().starts_with(":::"));
    // Jekyll names the language below the fence: `{: .output}`.
    let below = below.and_then(|line| line.inside(margin).text.trim().strip_prefix("{:"));
    let info = if info.trim().is_empty() { below.unwrap_or_default() } else { info };
    let margin = format!("{}{margin}", own[0].margin());
    let directive = info.strip_prefix('{').and_then(|rest| rest.split_once('}'));
    let is_name = |name: &str| name.chars().all(|it| it.is_ascii_alphabetic() || it == '-');
    let Some((name, argument)) = directive.filter(|(name, _)| is_name(name)) else {
        return Ok(vec![Part::Fence(Fence::new(own[0], info, lines, margin))]);
    };
    let fence = Fence::directive(name, argument, own[0], lines, margin);
    let holds_prose = is_listed(PROSE_DIRECTIVES, name)
        || !name.contains("code") && !fence.is_python() && fence.lines.iter().any(is_fence);
    Ok(match name {
        "eval-rst" => rst::parts(&fence.lines),
        _ if holds_prose => {
            let mut inner = parts(&fence.lines, depth + 1)?;
            inner.insert(0, Part::Prose(vec![own[0]]));
            inner
        }
        _ => vec![Part::Fence(fence)],
    })
}
