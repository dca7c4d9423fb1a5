//! Code in a lesson, with what the lesson says that it does.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use super::passage::{Line, Passage, joined};
use super::premises::{self, Supposed};
use super::python::{has_outside_text, outside_text};
use super::{comments, cues, magics, notebook};
use crate::bank::claim::{Effect, Kind};
use crate::bank::rewrite::Edit;
use crate::bank::source::Source;
use crate::patterns::pattern;

#[derive(Debug, Clone)]
pub struct Block {
    pub line: usize,
    pub kind: Kind,
    pub code: String,
    /// `None` if no output is shown for it.
    pub claim: Option<Effect>,
    pub pairing: Pairing,
    /// `--update` leaves its output alone: it may be an answer key, or not be output at all.
    pub is_protected: bool,
    /// It may be no claim at all, so it is reported only if it gets a verdict.
    pub is_tentative: bool,
    /// Its own doctest options, such as `+ELLIPSIS`.
    pub options: String,
    /// The range of Python versions that it is for.
    pub python: Option<String>,
    pub scope: Scope,
    pub on_crash: OnCrash,
    pub skip: Option<Skip>,
    /// It is marked to be run but not compared.
    pub is_run_only: bool,
    /// Its code is left for the reader to finish.
    pub is_stub: bool,
    /// The page may show the rest of its output further down.
    pub is_partial: bool,
    /// What the prose since the last block supposes.
    pub supposed: Vec<Supposed>,
    /// The page gives its code as the file of this module.
    pub module: Option<String>,
    pub(super) place: Place,
    /// Its outputs in comments, or what a cell displays.
    pub(super) parts: Vec<Block>,
}

/// How sure it is that the text shown is the output of this code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Pairing {
    #[default]
    Certain,
    /// It is, if the code prints anything.
    Likely,
    /// It is, if the real output looks like it.
    Plausible,
    /// It is, only if it is the real output.
    Possible,
}

/// Which variables a block has.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    Page,
    /// Where blocks are kept separate, those of one group still share.
    Group(String),
    /// A copy of the module's, for the docstring on this line.
    Docstring(usize),
}

/// What an exception that the lesson does not show means.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum OnCrash {
    /// A block with no output fails for it only under `--strict`.
    #[default]
    Usual,
    Fail,
    Allow,
}

/// Why a block is not to be run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Marked,
    /// An exercise, with `____` where code is missing.
    Blanks,
    /// A shell command, or a magic that needs IPython itself.
    NotPython,
    /// A magic that IPython does not have.
    UnknownMagic,
    /// Output that can't be told to belong to some code.
    NoCode,
    /// An error that names no exception.
    NoException,
    NoLanguage,
    /// Examples in a string that doctest would not look in.
    InString,
}

/// Where a block's output is stored.
#[derive(Debug, Clone)]
pub(super) enum Place {
    Passages(Vec<Passage>),
    Cell(notebook::Outputs),
}

/// What a comment or tag says of a block.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Skip,
    RunOnly,
    MayRaise,
}

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"(?:#|<!--|^\s*\.\.|^\s*%|/\*)\s*";
    let skip = format!(
        r"{comment}(?:gradeline|verify):?[ -]*skip\b|<!--\s*skip\s*-->|#\s*doctest:.*\+SKIP|#\s*NBVAL_SKIP|^#\|\s*eval:\s*false"
    );
    let run_only = format!(
        r"{comment}gradeline:\s*(?:run|no-compare)\b|#\s*(?:NBVAL|PYTEST_VALIDATE)_IGNORE_OUTPUT|#\s*doctest:.*\+IGNORE_(?:OUTPUT|RESULT)"
    );
    let may_raise =
        format!(r"{comment}gradeline:\s*raises\b|#\s*NBVAL_RAISES_EXCEPTION|^#\|\s*error:\s*true");
    pattern(&format!("(?im)({skip})|({run_only})|({may_raise})"))
});

static BLANK: LazyLock<Regex> = LazyLock::new(|| outside_text(r"\b_{3,}\b"));

impl Mark {
    /// Each mark in `text`, with where it starts.
    fn all(text: &str) -> impl Iterator<Item = (usize, Self)> {
        MARK.captures_iter(text).filter_map(|found| {
            let mut marks = [Self::Skip, Self::RunOnly, Self::MayRaise].into_iter().zip(1..);
            marks.find_map(|(mark, group)| Some((found.get(group)?.start(), mark)))
        })
    }

    /// The mark that a line of prose is. Prose that only speaks of one is none.
    pub(super) fn of_line(line: &Line) -> Option<Self> {
        let text = line.text.trim_start().trim_start_matches('{');
        let is_comment = text.starts_with(['#', '<', '.', '%', '/']);
        let (start, mark) = is_comment.then(|| Self::all(text).next())??;
        (start == 0).then_some(mark)
    }

    pub(super) fn of_tag(tag: &str) -> Option<Self> {
        match tag {
            "skip" | "skip-execution" | "nbval-skip" => Some(Self::Skip),
            "nbval-ignore-output" | "no-compare" => Some(Self::RunOnly),
            "raises-exception" | "nbval-raises-exception" => Some(Self::MayRaise),
            _ => None,
        }
    }
}

impl Block {
    pub(super) fn new(line: usize, kind: Kind, code: String) -> Self {
        let marks: Vec<_> =
            code.contains(['#', '%']).then(|| Mark::all(&code)).into_iter().flatten().collect();
        let has_blanks = code.contains("___") && has_outside_text(&BLANK, &code);
        let options = code.split("doctest:").skip(1).filter_map(|rest| rest.lines().next());
        let mut block = Self {
            line,
            kind,
            options: options.collect::<Vec<_>>().join(" "),
            code,
            claim: None,
            pairing: Pairing::Certain,
            is_protected: false,
            is_tentative: false,
            python: None,
            scope: Scope::Page,
            on_crash: OnCrash::Usual,
            skip: has_blanks.then_some(Skip::Blanks),
            is_run_only: false,
            is_stub: false,
            is_partial: false,
            supposed: Vec::new(),
            module: None,
            place: Place::Passages(Vec::new()),
            parts: Vec::new(),
        };
        marks.into_iter().for_each(|(_, mark)| block.mark(mark));
        block
    }

    /// Python on a page, which may have magics, and outputs in its comments.
    pub(super) fn of_code(line: usize, lines: &[Line]) -> Self {
        let mut block = Self::new(line, Kind::Fence, joined(lines));
        let title = lines.first().and_then(|line| line.text.strip_prefix('#'));
        block.module = title.and_then(|title| premises::module_of(title.trim()));
        magics::translate(&mut block);
        comments::extract(&mut block, lines);
        block.is_stub = cues::has_placeholder(&block.code);
        let is_stub = block.is_stub;
        block.parts.iter_mut().for_each(|part| part.is_protected |= is_stub);
        block
    }

    /// Stands for something that is passed over.
    pub(super) fn passed_over(line: usize, why: Skip) -> Self {
        Self { skip: Some(why), ..Self::new(line, Kind::Fence, String::new()) }
    }

    pub(super) fn mark(&mut self, mark: Mark) {
        match mark {
            Mark::Skip => self.skip = Some(Skip::Marked),
            Mark::RunOnly => self.is_run_only = true,
            Mark::MayRaise => self.on_crash = OnCrash::Allow,
        }
    }

    /// Takes a passage as showing what the code does, or the rest of it.
    pub(super) fn show(&mut self, passage: Passage) {
        let (shown, earlier) = (passage.effect(), self.claim.take().unwrap_or_default());
        self.claim = Some(Effect { printed: earlier.printed.or(shown.printed), ..shown });
        if let Place::Passages(passages) = &mut self.place {
            passages.push(passage);
        }
    }

    /// Takes back what it was said to show.
    pub(super) fn take_passages(&mut self) -> Vec<Passage> {
        self.claim = None;
        match &mut self.place {
            Place::Passages(passages) => std::mem::take(passages),
            Place::Cell(_) => Vec::new(),
        }
    }

    pub(super) fn has_passage(&self) -> bool {
        matches!(&self.place, Place::Passages(passages) if !passages.is_empty())
    }

    pub(super) fn shows_error(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.error.is_some())
    }

    /// The finished block, and then its parts.
    pub(super) fn with_parts(mut self) -> Vec<Self> {
        magics::drop_timings(&mut self);
        let mut parts = std::mem::take(&mut self.parts);
        if self.is_run_only {
            let may_raise = self.shows_error() || self.on_crash == OnCrash::Allow;
            self.claim = None;
            self.on_crash = if may_raise { OnCrash::Allow } else { OnCrash::Fail };
        }
        if self.is_run_only || self.skip.is_some() {
            parts.clear();
        }
        for part in &mut parts {
            part.options.clone_from(&self.options);
            part.python.clone_from(&self.python);
            part.scope.clone_from(&self.scope);
        }
        parts.insert(0, self);
        parts
    }

    /// The edits that make the lesson show `wanted`.
    pub(in crate::bank) fn edits(&self, wanted: &Effect, source: &Source) -> Option<Vec<Edit>> {
        let claim = self.claim.as_ref()?;
        let printed = wanted.printed.as_deref().filter(|_| wanted.printed != claim.printed);
        let error = wanted.error.as_ref().filter(|_| wanted.error != claim.error);
        match &self.place {
            Place::Cell(outputs) => Some(outputs.edits(claim, wanted, source)),
            Place::Passages(passages) => {
                let edits = passages.iter().enumerate().map(|(index, passage)| {
                    passage.edit(printed.filter(|_| index == 0), error, source)
                });
                edits.collect()
            }
        }
    }
}
