//! Types a dialogue's inputs to the model solution whatever it prints, to learn what that is.

use gradeline_console::clock::Seed;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::{Input, Session, Turn};
use gradeline_results::{Reason, ReasonKind};
use gradeline_text::yaml::Problem;

use crate::assignment::Test;
use crate::dialogue::{Captures, Dialogue, Step};
use crate::drivers;
use crate::drivers::dialogue::keys_of;
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, our_fault};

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
        mut misfit: impl FnMut(&mut Session, &Step, &mut Turn, &mut Captures) -> Verdict,
    ) -> Verdict<Vec<Turn>> {
        let (mut session, mut turn) = drivers::begin(self.model, self.test, self.test_dir, seed)?;
        let mut turns = Vec::new();
        for step in dialogue.steps() {
            if step.judge(&turn.text, self.test.matching(), self.captures).is_err() {
                misfit(&mut session, step, &mut turn, self.captures)?;
            }
            let input = step.input.as_ref().filter(|_| turn.is_waiting());
            let Some(keys) = input.and_then(|it| keys_of(it, self.captures).ok()) else { break };
            let next =
                session.step(Input::Type { keys, think: self.test.think }).map_err(our_fault)?;
            if next.typed_at.is_none() {
                turn.extend(next);
                break;
            }
            turns.push(std::mem::replace(&mut turn, next));
        }
        turns.push(turn);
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
