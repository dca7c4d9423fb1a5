//! Pairs the code on a page with the output that is shown for it.

use std::sync::LazyLock;

use regex::Regex;

use super::block::{Block, Mark, OnCrash, Pairing, Skip};
use super::fence::Fence;
use super::passage::{Line, Passage, Shows, joined};
use super::python::{has_outside_text, outside_text};
use super::transcript::{self, Setting, is_prompt};
use super::{cues, ipython, premises};
use crate::bank::claim::Effect;

/// What a page is made of, as far as it matters here.
pub(super) enum Part<'a> {
    Fence(Fence<'a>),
    Heading(&'a str),
    Prose(Vec<Line<'a>>),
}

pub(super) fn blocks(parts: Vec<Part>) -> Vec<Block> {
    let (mut page, mut paragraphs) = (Page::default(), Vec::new());
    for part in parts {
        match part {
            Part::Fence(fence) => page.add_fence(&fence),
            Part::Heading(text) => page.add_heading(text),
            Part::Prose(lines) => {
                paragraphs.extend(premises::paragraphs(&lines));
                page.add_prose(&lines);
            }
        }
    }
    premises::apply(&paragraphs, &mut page.blocks);
    page.blocks
}

static PROMPT_IN_CODE: LazyLock<Regex> = LazyLock::new(|| outside_text(r"^[ \t]*>>>"));

/// How far above a transcript the words of a task are looked for.
const TASK_LINES: usize = 12;

#[derive(Default)]
struct Page<'a> {
    blocks: Vec<Block>,
    /// How many fences of Python came one after another, up to the last block.
    open: usize,
    /// The mark for the next block, and that of the last one.
    mark: Option<Mark>,
    last_mark: Option<Mark>,
    /// The prose since the last fence, and that above the last fence of Python.
    prose: Vec<&'a str>,
    introduction: Vec<&'a str>,
    is_in_exercise: bool,
    /// A solution has begun since the last fence.
    is_solution_next: bool,
    /// The prose above one of those fences of Python, or between them, sets a task.
    is_task: bool,
}

impl<'a> Page<'a> {
    /// Fences on the two sides of a heading don't belong together, unless it heads the answer.
    fn add_heading(&mut self, text: &'a str) {
        if cues::is_solution(text) {
            (self.is_solution_next, self.is_in_exercise) = (true, false);
        } else if self.open > 0 && cues::is_label(text) {
            self.prose.push(text);
        } else {
            // Some sites open an exercise with a line of colons, and put its title inside.
            let is_title = self.prose.last().is_some_and(|line| line.starts_with(":::"));
            self.is_in_exercise = cues::is_exercise(text) || is_title && self.is_in_exercise;
            (self.open, self.is_solution_next) = (0, false);
            self.prose.clear();
        }
    }

    fn add_prose(&mut self, lines: &[Line<'a>]) {
        let mut first_mark = self.mark;
        for line in lines.iter().filter(|line| !line.is_blank()) {
            let (text, mark) = (line.text.trim(), Mark::of_line(line));
            self.mark = mark.or(self.mark.filter(|_| !is_prompt(line)));
            let is_markup =
                [":::", "```", "..", "!!!", "???", "**"].iter().any(|it| text.starts_with(it));
            if text.len() < 80 && self.open > 0 && cues::is_solution(text) {
                self.is_solution_next = true;
            } else if is_markup && cues::is_exercise(text) {
                self.is_in_exercise = true;
            }
            if mark.is_none() && !text.starts_with("{:") && !text.starts_with("<!--") {
                self.prose.push(text);
            }
        }
        let mut examples = transcript::read(lines, Setting::Prose);
        if examples.is_empty()
            && lines
                .iter()
                .find(|it| !it.is_blank())
                .is_some_and(|it| ipython::is_prompt(it) && !it.margin().is_empty())
        {
            examples = ipython::read(lines);
        }
        if examples.is_empty() {
            return;
        }
        let mut prose = lines.iter().skip_while(|line| !is_prompt(line));
        let first_gap = prose.find(|line| line.is_blank()).map_or(usize::MAX, |line| line.number);
        for example in &mut examples {
            first_mark.take_if(|_| example.line > first_gap);
            first_mark.into_iter().for_each(|mark| example.mark(mark));
        }
        self.add_examples(examples);
    }

    fn add_fence(&mut self, fence: &Fence<'a>) {
        let first_new = self.blocks.len();
        let has_prompt = fence.lines.iter().any(is_prompt);
        let first = fence.lines.iter().find(|line| !line.is_blank());
        // Prompts in a string are those of a docstring.
        let is_transcript = has_prompt
            && (first.is_some_and(is_prompt)
                || has_outside_text(&PROMPT_IN_CODE, &joined(&fence.lines)));
        let may_be_python = fence.language.contains("py") || fence.is_unnamed();
        let mut is_output = false;
        match fence.language.as_str() {
            language if may_be_python && fence.lines.iter().any(ipython::is_prompt) => {
                let mut examples = ipython::read(&fence.lines);
                // Sphinx fills in the output of this directive by itself.
                examples.iter_mut().for_each(|it| it.is_run_only |= language == "ipythonrun");
                self.add_examples(examples);
            }
            "testcode" | "testsetup" => self.add_test_code(fence),
            // Quarto's way to show a cell without running it.
            _ if fence.opening.text.contains("{{python}}") => {
                self.add_examples(vec![Block::passed_over(fence.opening.number, Skip::Marked)]);
            }
            "testcleanup" | "markdown" | "md" | "rst" | "diff" => self.open = 0,
            _ if fence.is_python() && !is_transcript => self.add_code(fence),
            "testoutput" | "output" | "stdout" | "error" | "traceback" | "pytb" => {
                self.add_output(fence);
                is_output = true;
            }
            _ if has_prompt && may_be_python => {
                self.add_examples(transcript::read_fenced(&fence.lines, fence.is_python()));
            }
            _ if fence.is_unnamed() => is_output = self.add_unnamed(fence),
            _ => self.open = 0,
        }
        let continued = self.last_mark.filter(|_| fence.continues_mark && self.prose.is_empty());
        self.last_mark = self.mark.take().or(continued);
        let first = first_new.min(self.blocks.len().saturating_sub(usize::from(is_output)));
        for block in self.blocks[first..].iter_mut().filter(|it| it.skip != Some(Skip::NoLanguage))
        {
            fence.configure(block);
            self.last_mark.into_iter().for_each(|mark| block.mark(mark));
        }
        self.prose.clear();
        self.is_solution_next = false;
    }

    fn add_examples(&mut self, mut examples: Vec<Block>) {
        // In an exercise, a transcript may show what the reader's code is to do.
        let is_target = self.is_in_exercise
            || self.prose.iter().rev().take(TASK_LINES).any(|line| cues::sets_task(line));
        examples.iter_mut().for_each(|example| example.is_protected |= is_target);
        self.blocks.extend(examples);
        self.open = 0;
    }

    fn add_code(&mut self, fence: &Fence<'a>) {
        let follows_code = self.blocks.last().is_some_and(|last| last.claim.is_none());
        self.open = 1 + if follows_code && !self.is_solution_next { self.open } else { 0 };
        if let Some(prompt) = fence.lines.iter().find(|line| is_prompt(line)) {
            self.blocks.push(Block::passed_over(prompt.number, Skip::InString));
        }
        let indent = fence.lines.iter().find(|line| !line.is_blank()).map_or("", Line::indent);
        let is_indented = fence.lines.iter().all(|it| it.is_blank() || it.text.starts_with(indent));
        let indent = if is_indented { indent } else { "" };
        let lines: Vec<Line> = fence.lines.iter().map(|line| line.inside(indent)).collect();
        let mut block = Block::of_code(fence.opening.number, &lines);
        if block.is_stub {
            block.pairing = Pairing::Possible;
        }
        self.blocks.push(block);
        self.is_task = self.is_task && self.open > 1 || cues::sets_task(&self.prose.join(" "));
        self.introduction = std::mem::take(&mut self.prose);
    }

    /// Sphinx holds it against no output, unless a `testoutput` follows.
    fn add_test_code(&mut self, fence: &Fence) {
        let block = self.blocks.push_mut(Block::of_code(fence.opening.number, &fence.lines));
        block.on_crash = OnCrash::Fail;
        if fence.language == "testcode" && block.parts.is_empty() {
            (block.claim, block.is_protected) = (Some(Effect::printing("")), true);
        }
        self.open = 0;
    }

    fn add_output(&mut self, fence: &Fence) {
        let is_error_fence = matches!(&*fence.language, "error" | "traceback" | "pytb");
        let is_test = fence.language == "testoutput";
        let shows = match (is_error_fence, is_test) {
            (true, _) => Shows::Error,
            (_, true) => Shows::Reply,
            _ => Shows::Output,
        };
        let passage = fence.passage(shows);
        let is_error = passage.effect().error.is_some();
        let (pairing, is_protected) = self.pairing();
        let prose = self.prose.join(" ");
        // Prose that quotes a call may be giving the error of that call.
        let is_aside = cues::is_conditional(&prose) || prose.contains(")`");
        if !is_error && self.deal_to_two_programs(&passage) {
            return;
        }
        let is_test_code = |block: &Block| block.on_crash == OnCrash::Fail && !block.has_passage();
        let is_open = self.open > 0;
        let block = match self.blocks.last_mut() {
            Some(block) if is_test && is_test_code(block) => {
                (block.claim, block.is_protected) = (None, false);
                block
            }
            Some(block) if is_open && block.claim.is_none() => {
                if block.pairing == Pairing::Certain {
                    block.pairing = pairing;
                }
                block.is_protected |= is_protected;
                block
            }
            Some(block) if is_open && is_error && !is_aside && !block.shows_error() => block,
            owner => {
                match owner.filter(|_| is_open) {
                    // The error may be of other code than this, or may not.
                    Some(block) if is_error && !block.shows_error() => {
                        block.on_crash = OnCrash::Allow;
                    }
                    // Two programs and then two outputs: the first was not the second program's.
                    Some(block) if self.open > 1 => {
                        let stray = Block::passed_over(block.line, Skip::NoCode);
                        let stray = Block { claim: block.claim.take(), ..stray };
                        self.blocks.push(stray);
                    }
                    // The two outputs may each be a part of the whole.
                    Some(block) => (block.is_protected, block.is_partial) = (true, true),
                    None => {}
                }
                self.open = 0;
                self.blocks.push_mut(Block::passed_over(fence.opening.number, Skip::NoCode))
            }
        };
        block.show(passage);
        if is_error_fence && !is_error {
            block.skip.get_or_insert(Skip::NoException);
        }
    }

    /// Two programs and then two outputs go together in order. `second` is the second output.
    fn deal_to_two_programs(&mut self, second: &Passage) -> bool {
        let [.., one, other] = &mut self.blocks[..] else { return false };
        let prints = |block: &Block| block.code.contains("print(");
        if self.open != 2 || !prints(one) || !prints(other) || !other.has_passage() {
            return false;
        }
        other.take_passages().into_iter().for_each(|first| one.show(first));
        other.show(second.clone());
        let is_doubtful = one.is_stub || other.is_stub || self.is_task;
        for block in [one, other] {
            block.pairing = if is_doubtful { Pairing::Possible } else { Pairing::Plausible };
            block.is_protected = true;
        }
        self.open = 0;
        true
    }

    /// A fence that names no language may be output, or anything else. Says if it is taken as output.
    fn add_unnamed(&mut self, fence: &Fence) -> bool {
        let (pairing, _) = self.pairing();
        let last = self.prose.last().copied().unwrap_or_default();
        if self.open > 0 && cues::is_label(last) {
            self.add_output(fence);
            return true;
        }
        let is_code = || cues::looks_like_code(&joined(&fence.lines));
        let owner = self.blocks.last_mut().filter(|it| self.open > 0 && it.claim.is_none());
        self.open = 0;
        let Some(block) = owner.filter(|it| it.skip.is_none() && !is_code()) else {
            self.blocks.push(Block::passed_over(fence.opening.number, Skip::NoLanguage));
            return false;
        };
        // Quarto puts a cell's output in a `::: {.cell-output}`.
        let is_adjacent =
            self.prose.is_empty() && !self.is_solution_next || last.contains(".cell-output");
        block.pairing = match [pairing, block.pairing].contains(&Pairing::Possible) {
            false if is_adjacent || cues::announces_output(last) => Pairing::Likely,
            false if self.is_solution_next => Pairing::Plausible,
            _ => Pairing::Possible,
        };
        (block.is_protected, block.is_tentative) = (true, true);
        block.show(fence.passage(Shows::Output));
        true
    }

    /// For an output that comes next: how sure it is to be the last block's, and if it is protected.
    fn pairing(&self) -> (Pairing, bool) {
        let between = self.prose.iter().filter(|line| !line.starts_with(":::"));
        let between = between.copied().collect::<Vec<_>>().join(" ");
        let introduction = self.introduction.join(" ");
        let is_riddle = between.contains('?') && !cues::asks_for_output(&between);
        let is_target = match self.is_solution_next {
            true => self.open > 1 || cues::sets_task(&introduction),
            false => {
                is_riddle || self.is_in_exercise && between.to_lowercase().contains("expected")
            }
        };
        if is_target
            || cues::sets_task(&between)
            || cues::introduces_task(&introduction)
            || cues::is_hypothetical(&between)
        {
            return (Pairing::Possible, true);
        }
        let is_key = self.is_solution_next || self.is_in_exercise || between.contains('?');
        match between.is_empty() && !self.is_solution_next {
            true => (Pairing::Certain, is_key),
            false => (Pairing::Likely, is_key || !cues::announces_output(&between)),
        }
    }
}
