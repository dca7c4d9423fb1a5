//! Drawings, of which `match: loose` would compare little or nothing.

use super::pattern::{Ending, Line, Piece};
use super::template::Part;
use super::{MatchMode, Matching, Pattern, loose};

/// What `match: loose` means for an expected text that holds a drawing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Drawing {
    /// There is nothing else, so it is compared exactly.
    Alone,
    /// It stands beside words, and may be a mere ornament, so it is mostly not compared.
    AmongWords,
}

impl Pattern {
    pub fn drawing(&self) -> Option<Drawing> {
        self.drawing
    }

    pub(super) fn in_effect(&self, matching: impl Into<Matching>) -> Matching {
        match self.drawing {
            Some(Drawing::Alone) => matching.into().with_mode(MatchMode::Exact),
            _ => matching.into(),
        }
    }
}

pub(super) fn find(lines: &[Line], ending: Ending) -> Option<Drawing> {
    let signs: Vec<_> = lines.iter().map(signs_of).collect();
    let is_drawn = |line: &Option<String>| line.as_ref().is_some_and(|it| !it.trim().is_empty());
    let finished = &signs[..signs.len().saturating_sub(usize::from(ending == Ending::Prompt))];
    let has_shape = finished.windows(2).any(|pair| pair.iter().all(is_drawn));
    let has_words = lines.iter().zip(&signs).any(|(line, signs)| signs.is_none() && !line.is_any());
    if has_words {
        return has_shape.then_some(Drawing::AmongWords);
    }
    let is_ignored = signs.iter().flatten().all(|line| loose::marks(line).is_empty());
    (has_shape || (is_ignored && finished.iter().any(is_drawn))).then_some(Drawing::Alone)
}

/// A line's text, unless it has a letter, a digit or anything that is not fixed.
fn signs_of(line: &Line) -> Option<String> {
    let mut signs = String::new();
    for (piece, _) in &line.pieces {
        let Piece::Fixed(template) = piece else { return None };
        for part in &template.parts {
            let Part::Text(text) = part else { return None };
            signs += text;
        }
    }
    (!signs.contains(char::is_alphanumeric)).then_some(signs)
}
