//! Text that is expected whole: one turn, a piped program's output, or a file.

use std::ops::Range;

use gradeline_text::yaml::Problem;

use super::align::Pair;
use super::any_order::Pairing;
use super::matcher::{self, Goal};
use super::mismatch::Mismatch;
use super::placeholder::Placeholder;
use super::template::Part;
use super::{Captures, Drawing, Matching, Names, Order, Template, align, drawing, number, syntax};

#[derive(Debug, Clone)]
pub struct Pattern {
    pub(super) lines: Vec<Line>,
    pub(super) ending: Ending,
    /// The byte of the source at which it starts.
    pub(super) start: usize,
    /// The lines joined, with neighbouring fixed text as one piece.
    pieces: Vec<Piece>,
    pub(super) drawing: Option<Drawing>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// Input follows, so it matters whether the last line is finished.
    Prompt,
    Final,
}

/// One line as written. Ranges are bytes of the source.
#[derive(Debug, Clone)]
pub(super) struct Line {
    pub source: Range<usize>,
    pub pieces: Vec<(Piece, Range<usize>)>,
}

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Fixed(Template),
    Capture(Placeholder),
    /// `...`
    AnyLines,
}

impl Line {
    pub(super) fn is_any(&self) -> bool {
        matches!(self.pieces.first(), Some((Piece::AnyLines, _)))
    }

    pub(super) fn wildcards(&self) -> usize {
        self.pieces.iter().filter(|(piece, _)| !matches!(piece, Piece::Fixed(_))).count()
    }

    /// As a student should read it, with a description in place of each placeholder.
    pub(super) fn shown(&self, captures: &Captures) -> String {
        let shown = |(piece, _): &(Piece, _)| match piece {
            Piece::Fixed(template) => template.render(captures).unwrap_or_else(|_| "<?>".into()),
            Piece::Capture(placeholder) => placeholder.description(),
            Piece::AnyLines => "...".to_owned(),
        };
        self.pieces.iter().map(shown).collect::<String>().trim_end_matches(TRAILING).to_owned()
    }

    pub(super) fn is_blank(&self) -> bool {
        let is_space = |part: &Part| matches!(part, Part::Text(text) if text.trim().is_empty());
        let is_blank =
            |piece: &Piece| matches!(piece, Piece::Fixed(t) if t.parts.iter().all(is_space));
        self.pieces.iter().all(|(piece, _)| is_blank(piece))
    }
}

impl Pattern {
    /// Adds the names that it captures to `names`. Problems point into `source`.
    pub fn parse(source: &str, names: &mut Names) -> Result<Self, Vec<Problem>> {
        Ok(Self::new(syntax::lines(source, names)?, Ending::Final))
    }

    pub(super) fn new(mut lines: Vec<Line>, ending: Ending) -> Self {
        let start = lines.first().map_or(0, |line| line.source.start);
        while ending == Ending::Final && lines.last().is_some_and(Line::is_blank) {
            lines.pop();
        }
        // `...` right before an input stands for the prompt too.
        if matches!(&lines[..], [.., any, prompt] if any.is_any() && prompt.is_blank()) {
            lines.pop();
        }
        lines.dedup_by(|second, first| first.is_any() && second.is_any());
        Self { pieces: join(&lines), drawing: drawing::find(&lines, ending), lines, ending, start }
    }

    /// Matches `text` whole; `subject` is what a message calls it, such as "the output" or a
    /// file's name. The captures change only if it matches.
    pub fn judge(
        &self,
        text: &str,
        subject: &str,
        matching: impl Into<Matching>,
        captures: &mut Captures,
    ) -> Result<(), Mismatch> {
        let (text, matching, goal) =
            (self.tidy(text), self.in_effect(matching), Goal::Whole(self.ending));
        if matcher::matches(&self.pieces, &text, goal, matching, captures).is_some() {
            return Ok(());
        }
        if matching.order == Order::Any {
            *captures = Pairing::find(self, &text, matching, captures).verdict(subject)?;
            return Ok(());
        }
        let aligned = align::align(self, &text, matching, &mut captures.clone());
        let mut mismatch = Mismatch::new(subject, &aligned, text, matching.mode);
        let has_number = |pair: &Pair| !pair.is_right && !number::find_all(&pair.shown).is_empty();
        if let Some(tolerance) = matching.tolerance.filter(|_| aligned.iter().any(has_number)) {
            mismatch.message += &format!(" A number may differ by {tolerance} at most.");
        }
        Err(mismatch)
    }

    /// Whether nothing in `text` is wrong, though it may stop short of what is expected.
    pub fn begins_with(
        &self,
        text: &str,
        matching: impl Into<Matching>,
        captures: &Captures,
    ) -> bool {
        let matching = self.in_effect(matching);
        let fits = |text: &str, goal| {
            matcher::matches(&self.pieces, text, goal, matching, &mut captures.clone()).is_some()
        };
        fits(&trim_lines(text), Goal::Beginning)
            || fits(&self.tidy(text), Goal::Whole(self.ending))
            || (matching.order == Order::Any
                && Pairing::find(self, &self.tidy(text), matching, captures).has_nothing_extra())
    }

    /// The text without what every mode forgives.
    pub(super) fn tidy(&self, text: &str) -> String {
        let mut text = trim_lines(text);
        if self.ending == Ending::Final {
            text.truncate(text.trim_end_matches('\n').len());
        }
        text
    }
}

pub(super) const TRAILING: [char; 3] = [' ', '\t', '\r'];

fn trim_lines(text: &str) -> String {
    text.split('\n').map(|line| line.trim_end_matches(TRAILING)).collect::<Vec<_>>().join("\n")
}

pub(super) fn join(lines: &[Line]) -> Vec<Piece> {
    let line_break = Piece::Fixed(Template { parts: vec![Part::Text("\n".to_owned())] });
    let mut joined = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let breaks = index + 1 < lines.len() && !line.is_any();
        let pieces = line.pieces.iter().map(|(piece, _)| piece);
        for piece in pieces.chain(breaks.then_some(&line_break)) {
            match (joined.last_mut(), piece) {
                (Some(Piece::Fixed(last)), Piece::Fixed(more)) => {
                    more.parts.iter().for_each(|part| last.push(part.clone()));
                }
                _ => joined.push(piece.clone()),
            }
        }
    }
    joined
}
