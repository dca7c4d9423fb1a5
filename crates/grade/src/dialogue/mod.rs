//! The dialogue language: parses a screen as an instructor writes it, and judges turns against it.
//!
//! Everything here is pure. A turn arrives as plain text: no colour, `\n` line ends, no echo of
//! what was typed, starting on the line after the typed one.

mod align;
mod any_order;
mod calc;
mod drawing;
mod expression;
mod loose;
mod matcher;
mod matching;
mod mismatch;
mod number;
mod pattern;
mod placeholder;
mod refresh;
mod reply;
mod syntax;
mod template;
pub mod write;

pub(crate) use calc::calc;
pub use drawing::Drawing;
pub(crate) use expression::CallResult;
pub use expression::{Captures, Expression, Names};
use gradeline_text::yaml::Problem;
pub use matching::{MatchMode, Matching, Order};
pub use mismatch::Mismatch;
pub use number::is_within;
use pattern::Ending;
pub use pattern::Pattern;
pub use refresh::Edit;
pub use reply::Reply;
pub use template::Template;

/// The turns that a program should take. There is always at least one.
#[derive(Debug, Clone)]
pub struct Dialogue {
    steps: Vec<Step>,
}

/// What one turn should print, and what is typed after it.
#[derive(Debug, Clone)]
pub struct Step {
    expected: Pattern,
    /// `None` on the last step only.
    pub input: Option<Input>,
    /// How many inputs come before this turn.
    index: usize,
    /// A key ends no line by itself, so the program may end that line or not.
    follows_key: bool,
}

#[derive(Debug, Clone)]
pub enum Input {
    /// Type this, then Enter.
    Line(Template),
    /// Type this, with no Enter. The notation has no way to write it.
    Keys(Template),
    Interrupt,
    /// Ctrl-D.
    End,
}

impl Dialogue {
    /// Adds the names that it captures to `names`. Problems point into `source`.
    pub fn parse(source: &str, names: &mut Names) -> Result<Self, Vec<Problem>> {
        let mut follows_key = false;
        let turns = syntax::turns(source, names)?.into_iter().enumerate();
        let steps = turns.map(|(index, (lines, input))| {
            let ending = if input.is_some() { Ending::Prompt } else { Ending::Final };
            let step = Step { expected: Pattern::new(lines, ending), input, index, follows_key };
            follows_key = matches!(step.input, Some(Input::Interrupt | Input::End));
            step
        });
        Ok(Self { steps: steps.collect() })
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Leaves out the Enter after the line that is typed in this step.
    pub(crate) fn leave_out_enter(&mut self, step: usize) {
        if let Some(Input::Line(line)) = &self.steps[step].input {
            self.steps[step].input = Some(Input::Keys(line.clone()));
        }
    }

    pub fn drawings(&self) -> Vec<Drawing> {
        self.steps.iter().filter_map(|step| step.expected.drawing()).collect()
    }
}

impl Step {
    /// Matches a turn whole. The captures change only if it matches.
    pub fn judge(
        &self,
        turn: &str,
        matching: impl Into<Matching>,
        captures: &mut Captures,
    ) -> Result<(), Mismatch> {
        let matching = matching.into();
        let subject = match self.index {
            0 => "the output".to_owned(),
            index => format!("the output after input {index}"),
        };
        let verdict = self.expected.judge(turn, &subject, matching, captures);
        match self.past_key_line(turn) {
            Some(rest) if verdict.is_err() => {
                self.expected.judge(rest, &subject, matching, captures)
            }
            _ => verdict,
        }
    }

    /// Whether nothing in `turn` is wrong, though it may stop short of what is expected.
    pub fn begins_with(
        &self,
        turn: &str,
        matching: impl Into<Matching>,
        captures: &Captures,
    ) -> bool {
        let matching = matching.into();
        let mut readings = [Some(turn), self.past_key_line(turn)].into_iter().flatten();
        readings.any(|text| self.expected.begins_with(text, matching, captures))
    }

    /// The change to the dialogue's `source` that makes this step expect `turn`.
    pub fn refresh(
        &self,
        source: &str,
        turn: &str,
        matching: impl Into<Matching>,
        captures: &mut Captures,
    ) -> Result<Edit, String> {
        self.expected.refresh(source, self.past_key_line(turn).unwrap_or(turn), matching, captures)
    }

    fn past_key_line<'a>(&self, turn: &'a str) -> Option<&'a str> {
        turn.strip_prefix('\n').filter(|_| self.follows_key)
    }
}

#[cfg(test)]
mod tests;
