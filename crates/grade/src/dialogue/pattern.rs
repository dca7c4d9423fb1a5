//! Text that is expected whole: one turn, a piped program's output, or a file.

use std::ops::Range;

use gradeline_text::yaml::Problem;

use super::matcher::{self, Goal};
use super::mismatch::Mismatch;
use super::placeholder::Placeholder;
use super::template::Part;
use super::{Captures, Names, Template, align, syntax};

/// How much a comparison forgives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum MatchMode {
    /// CRLF, spaces at the end of a line, and blank lines at the very end.
    #[default]
    Exact,
    /// Also case, spacing, line breaks and punctuation.
    Loose,
}

#[derive(Debug, Clone)]
pub struct Pattern {
    pub(super) lines: Vec<Line>,
    pub(super) ending: Ending,
    /// The byte of the source at which it starts.
    pub(super) start: usize,
    /// The lines joined, with neighbouring fixed text as one piece.
    pieces: Vec<Piece>,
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
        Self { pieces: join(&lines), lines, ending, start }
    }

    /// Matches `text` whole; `subject` is what a message calls it, such as "the output" or a
    /// file's name. The captures change only if it matches.
    pub fn judge(
        &self,
        text: &str,
        subject: &str,
        mode: MatchMode,
        captures: &mut Captures,
    ) -> Result<(), Mismatch> {
        let text = self.tidy(text);
        if matcher::matches(&self.pieces, &text, Goal::Whole(self.ending), mode, captures).is_some()
        {
            return Ok(());
        }
        let aligned = align::align(self, &text, mode, &mut captures.clone());
        Err(Mismatch::new(subject, &aligned, text, mode))
    }

    /// Whether nothing in `text` is wrong, though it may stop short of what is expected.
    pub fn begins_with(&self, text: &str, mode: MatchMode, captures: &Captures) -> bool {
        let fits = |text: &str, goal| {
            matcher::matches(&self.pieces, text, goal, mode, &mut captures.clone()).is_some()
        };
        fits(&trim_lines(text), Goal::Beginning) || fits(&self.tidy(text), Goal::Whole(self.ending))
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
