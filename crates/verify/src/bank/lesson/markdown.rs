//! Markdown: a fence of Python with the fence of output below it, and transcripts.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex::Regex;

use super::passage::{Line, Passage, Shows, joined};
use super::transcript::{self, Setting, is_prompt, is_skip_comment};
use super::{Block, Skip};
use crate::bank::claim::Kind;
use crate::bank::tree::{MAX_DEPTH, SyntaxError};

/// What a page is made of, as far as it matters here.
enum Part<'a> {
    Fence(Fence<'a>),
    /// Fences on the two sides of a heading don't belong together.
    Heading,
    Prose(Vec<Line<'a>>),
}

struct Fence<'a> {
    opening: Line<'a>,
    /// In lower case.
    language: String,
    lines: Vec<Line<'a>>,
    margin: String,
}

pub(super) fn read(lines: &[Line]) -> Result<Vec<Block>, SyntaxError> {
    let mut page = Page::default();
    for part in parts(lines, 0)? {
        match part {
            Part::Fence(fence) => page.add_fence(&fence),
            Part::Heading => page.open = 0,
            Part::Prose(lines) => page.add_prose(&lines),
        }
    }
    Ok(page.blocks)
}

fn parts<'a>(lines: &[Line<'a>], depth: usize) -> Result<Vec<Part<'a>>, SyntaxError> {
    let text = joined(lines);
    let ends: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let index = |offset: usize| ends.partition_point(|&end| end < offset);
    let (mut found, mut done) = (Vec::new(), 0);
    let parser = Parser::new_ext(&text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    for (event, span) in parser.into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let rows: Range<usize> = index(span.start)..index(span.end.saturating_sub(1)) + 1;
        let Some(own @ [first, ..]) = lines.get(rows.clone()).filter(|_| rows.start >= done) else {
            continue;
        };
        let column = span.start - rows.start.checked_sub(1).map_or(0, |above| ends[above] + 1);
        let margin = || margin(&first.text[..column]);
        let inner = match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                vec![Part::Fence(fence(own, &info, &margin(), lines.get(rows.end)))]
            }
            // MkDocs and others indent whole stretches of Markdown, fences and all.
            Tag::CodeBlock(CodeBlockKind::Indented) if depth == MAX_DEPTH => {
                return Err(SyntaxError::too_deep(first.start));
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => {
                let margin = margin();
                let inside: Vec<Line> = own.iter().map(|line| line.inside(&margin)).collect();
                let has_fence = text[span].contains("```") && !margin.is_empty();
                if has_fence { parts(&inside, depth + 1)? } else { vec![Part::Prose(inside)] }
            }
            // A `# comment` that a transcript prints is no heading.
            Tag::Heading { .. } if !ends_in_transcript(&lines[done..=rows.start]) => {
                let comments = own.iter().filter(|line| is_skip_comment(line)).copied();
                vec![Part::Heading, Part::Prose(comments.collect())]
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

fn fence<'a>(own: &[Line<'a>], info: &str, margin: &str, below: Option<&Line>) -> Fence<'a> {
    let mut lines: Vec<Line> = own[1..].iter().map(|line| line.inside(margin)).collect();
    lines.pop_if(|last| ["```", "~~~"].iter().any(|mark| last.text.trim_start().starts_with(mark)));
    // Jekyll names the language below the fence: `{: .output}`.
    let below = below.and_then(|line| line.inside(margin).text.trim().strip_prefix("{:"));
    let info = if info.trim().is_empty() { below.unwrap_or_default() } else { info };
    let words = info.split(|letter: char| !letter.is_alphanumeric());
    let is_filler = |word: &&str| matches!(*word, "" | "language" | "code" | "cell" | "block");
    let language =
        words.into_iter().find(|word| !is_filler(word)).unwrap_or_default().to_lowercase();
    Fence { opening: own[0], language, lines, margin: format!("{}{margin}", own[0].margin()) }
}

/// A line such as `Output:` or `This prints:`, which says what an unnamed fence holds.
static OUTPUT_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)^\W*((the |its )?(output|result)( is)?|(this|it|which) (prints|outputs))\W*$")
        .expect("the pattern is valid")
});

#[derive(Default)]
struct Page {
    blocks: Vec<Block>,
    /// How many fences of Python came one after another, up to the last block.
    open: usize,
    skips_next: bool,
    is_labelled: bool,
}

impl Page {
    fn add_prose(&mut self, lines: &[Line]) {
        let mut skips_first = self.skips_next;
        for line in lines.iter().filter(|line| !line.is_blank()) {
            self.is_labelled = OUTPUT_LABEL.is_match(line.text);
            self.skips_next = is_skip_comment(line) || (self.skips_next && !is_prompt(line));
        }
        let mut examples = transcript::read(lines, Setting::Prose);
        if examples.is_empty() {
            return;
        }
        let mut prose = lines.iter().skip_while(|line| !is_prompt(line));
        let first_gap = prose.find(|line| line.is_blank()).map_or(usize::MAX, |line| line.number);
        for example in &mut examples {
            skips_first &= example.line < first_gap;
            example.skip = skips_first.then_some(Skip::Marked).or(example.skip);
        }
        self.blocks.extend(examples);
        self.open = 0;
    }

    fn add_fence(&mut self, fence: &Fence) {
        let first_new = self.blocks.len();
        let has_prompt = || fence.lines.iter().any(is_prompt);
        // Prompts that are indented under code are those of a docstring.
        let first = fence.lines.iter().find(|line| !line.is_blank());
        let is_outermost = |line: &Line| first.is_some_and(|first| first.indent() == line.indent());
        let is_transcript = fence.lines.iter().any(|line| is_prompt(line) && is_outermost(line));
        match fence.language.as_str() {
            "python" | "python3" | "py" | "py3" | "ipython" | "ipython3" if !is_transcript => {
                let mut block = Block::new(fence.opening.number, Kind::Fence, joined(&fence.lines));
                block.drop_magics();
                let follows_code = self.blocks.last().is_some_and(|last| last.claim.is_none());
                self.open = 1 + if follows_code { self.open } else { 0 };
                self.blocks.push(block);
            }
            "output" | "stdout" => self.add_output(fence, Shows::Output),
            "error" | "traceback" | "pytb" => self.add_output(fence, Shows::Error),
            "markdown" | "md" | "rst" | "diff" => self.open = 0,
            _ if has_prompt() && (fence.language.starts_with("py") || is_unnamed(fence)) => {
                self.blocks
                    .extend(transcript::read_fenced(&fence.lines, fence.language == "python"));
                self.open = 0;
            }
            _ if self.is_labelled && self.open > 0 && is_unnamed(fence) => {
                self.add_output(fence, Shows::Output)
            }
            _ => self.open = 0,
        }
        if std::mem::take(&mut self.skips_next) {
            let first = first_new.min(self.blocks.len().saturating_sub(usize::from(self.open > 0)));
            self.blocks[first..].iter_mut().for_each(|block| block.skip = Some(Skip::Marked));
        }
        self.is_labelled = false;
    }

    fn add_output(&mut self, fence: &Fence, shows: Shows) {
        let passage = Passage::new(shows, &fence.opening, &fence.lines, fence.margin.clone());
        let is_error = passage.effect().error.is_some();
        let owner = self.blocks.last_mut().filter(|_| self.open > 0);
        let block = match owner {
            Some(block)
                if block.claim.as_ref().is_none_or(|claim| is_error && claim.error.is_none()) =>
            {
                block
            }
            owner => {
                // Two programs and then two outputs: the first output was not the second program's.
                if let Some(block) = owner.filter(|_| self.open > 1) {
                    let stray = Block { claim: block.claim.take(), ..Block::stray(block.line) };
                    self.blocks.push(stray);
                }
                self.open = 0;
                self.blocks.push_mut(Block::stray(fence.opening.number))
            }
        };
        block.show(passage);
        if shows == Shows::Error && !is_error {
            block.skip.get_or_insert(Skip::NoException);
        }
    }
}

fn is_unnamed(fence: &Fence) -> bool {
    matches!(
        fence.language.as_str(),
        "" | "text" | "txt" | "plain" | "plaintext" | "none" | "console" | "doctest"
    )
}
