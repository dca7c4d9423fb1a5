//! Types a dialogue's inputs to the model solution whatever it prints, to learn what that is.

use gradeline_console::clock::Seed;
use gradeline_console::sandbox::TestDir;
use gradeline_results::{Reason, ReasonKind};
use gradeline_text::yaml::Problem;

use super::keyboard::{Typed, give};
use crate::assignment::Test;
use crate::dialogue::{Captures, Dialogue, Input, Step};
use crate::grade::{Phase, PreparedSubmission, Running, Seen, Verdict};

pub(super) struct Rehearsal<'a> {
    pub model: &'a PreparedSubmission<'a>,
    pub test: &'a Test,
    pub test_dir: &'a TestDir,
    pub captures: &'a mut Captures,
}

impl Rehearsal<'_> {
    /// The turns, as far as the program and the inputs go together. `misfit` gets each turn that
    /// its step does not match, and may add to it.
    pub(super) fn follow(
        self,
        dialogue: &Dialogue,
        seed: Seed,
        mut misfit: impl FnMut(&mut Running, &Step, &mut Seen, &mut Captures) -> Verdict,
    ) -> Verdict<Vec<Seen>> {
        let (mut running, mut seen) = self.model.begin(self.test, self.test_dir, seed)?;
        let mut turns = Vec::new();
        for step in dialogue.steps() {
            if step.judge(&seen.text, self.test.mode, self.captures).is_err() {
                misfit(&mut running, step, &mut seen, self.captures)?;
            }
            let typed = match step.input.as_ref().filter(|_| matches!(seen.phase, Phase::Waiting)) {
                Some(Input::Line(line)) => line.render(self.captures).ok().map(Typed::Line),
                Some(Input::Interrupt) => Some(Typed::Interrupt),
                Some(Input::End) => Some(Typed::EndOfInput),
                None => None,
            };
            let Some(typed) = typed else { break };
            let Some(next) = give(&mut running, self.test.think, &typed, &mut seen)? else { break };
            turns.push(std::mem::replace(&mut seen, next));
        }
        turns.push(seen);
        Ok(turns)
    }
}

/// Why the model's output can't be written down.
pub(super) fn unfit(why: String) -> Box<Reason> {
    Box::new(Reason::new(ReasonKind::WrongOutput, why))
}

pub(super) fn unreadable(problems: Vec<Problem>) -> Box<Reason> {
    let first = problems.first().map_or("", |problem| &problem.message);
    unfit(format!("the new text would not be valid: {first}"))
}
