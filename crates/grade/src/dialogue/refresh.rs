//! Rewrites the fixed text of a pattern to be what a model solution printed.

use std::ops::Range;

use super::align::{Pair, align, unplaced};
use super::pattern::{Ending, Piece};
use super::template::Part;
use super::{Captures, Matching, Pattern, loose, write};

/// New text for some bytes of a pattern's source.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    pub range: Range<usize>,
    pub text: String,
}

impl Pattern {
    /// The change to `source` that makes this pattern match `printed`, keeping every placeholder,
    /// value and `...`. The error is a clause that names the line for which that can't be done.
    pub fn refresh(
        &self,
        source: &str,
        printed: &str,
        matching: impl Into<Matching>,
        captures: &mut Captures,
    ) -> Result<Edit, String> {
        let tidy = self.tidy(printed);
        let mut actual: Vec<&str> = tidy.split('\n').collect();
        let pairs = align(self, &tidy, self.in_effect(matching), captures);
        let unfit = |pair: &Pair| {
            format!(
                "the model prints nothing that fits `{}`",
                source[pair.line.source.clone()].trim()
            )
        };
        // Dropping it would leave `...` alone, which anything passes.
        if let Some(pair) = unplaced(&pairs) {
            return Err(unfit(pair));
        }
        if let Some(prompt) = actual.last_mut().filter(|_| self.ending == Ending::Prompt) {
            // The space after a prompt is not compared, but belongs on the screen.
            *prompt = printed.rsplit('\n').next().unwrap_or_default();
        }
        let (mut lines, mut next) = (Vec::new(), 0);
        for pair in &pairs {
            lines.extend(actual[next..pair.partners.start].iter().map(|line| write::output(line)));
            next = pair.partners.end;
            let written = &source[pair.line.source.clone()];
            if pair.is_right {
                lines.push(written.to_owned());
                continue;
            }
            let partner = actual[pair.partners.clone()].first().copied();
            let line = rewrite(pair, source, partner.unwrap_or_default(), captures)
                .ok_or_else(|| unfit(pair))?;
            lines.extend(partner.map(|_| line));
        }
        lines.extend(actual[next..].iter().map(|line| write::output(line)));
        let mut text = lines.join("\n");
        if self.start > 0 && !source[..self.start].ends_with('\n') {
            text.insert(0, '\n');
        }
        if self.lines.is_empty() {
            text.push('\n');
        }
        let end = self.lines.last().map_or(self.start, |line| line.source.end);
        Ok(Edit { range: self.start..end, text })
    }
}

/// `printed` in the notation, with the line's placeholders and values where they stand in it.
fn rewrite(pair: &Pair, source: &str, printed: &str, captures: &Captures) -> Option<String> {
    let (mut line, mut at, mut fills) = (String::new(), 0, pair.fills.iter());
    for (piece, written) in &pair.line.pieces {
        let found = match piece {
            Piece::Capture(_) => fills.next()?.clone()?,
            Piece::Fixed(template) if matches!(template.parts[..], [Part::Value(_)]) => {
                let value = template.render(captures).ok()?;
                let places = printed[at..].match_indices(&value);
                places.map(|(offset, _)| at + offset..at + offset + value.len()).find(|place| {
                    !loose::is_inside_token(printed, place.start)
                        && !loose::is_inside_token(printed, place.end)
                })?
            }
            _ => continue,
        };
        line += &write::output(printed.get(at..found.start)?);
        line += &source[written.clone()];
        at = found.end;
    }
    Some(line + &write::output(&printed[at..]))
}
