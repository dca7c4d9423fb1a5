//! Plays a dialogue against a running program.

use std::time::Duration;

use gradeline_results::{Reason, ReasonKind};

use super::running::call_failure;
use super::{Phase, Running, Seen, Verdict, because};
use crate::assignment::{Exit, Test};
use crate::dialogue::{Captures, Dialogue, Input, Mismatch, Reply, Step};

/// A program that asks more added questions than this in a row does not accept our answers.
const MAX_REPLIES: usize = 25;

/// Node still seems to read while it only waits for a timer, so where no prompt shows, a test
/// that would otherwise fail waits this long too.
const LAST_PAUSE: Duration = Duration::from_secs(60);

pub(super) struct Conversation<'a> {
    pub running: &'a mut Running,
    pub test: &'a Test,
    pub replies: &'a [Reply],
    pub captures: &'a mut Captures,
}

/// What is on the screen for one step.
struct Screen {
    seen: Seen,
    /// The lengths of beginnings that were printed before the last input, and may belong there.
    optional: [usize; 2],
    /// The think time before the next input has passed.
    has_thought: bool,
}

impl Conversation<'_> {
    /// `first` is the program's first turn.
    pub(super) fn play(&mut self, dialogue: &Dialogue, first: Seen) -> Verdict {
        let steps = dialogue.steps();
        let mut screen = Screen { seen: first, optional: [0; 2], has_thought: false };
        for (typed, step) in steps.iter().enumerate() {
            self.settle(step, &mut screen)?;
            let before = self.captures.clone();
            let verdict = self.judge(step, &screen).map(|captures| *self.captures = captures);
            self.check_health(step, &screen.seen, verdict.is_ok(), &before)?;
            let is_waiting = matches!(screen.seen.phase, Phase::Waiting);
            let Some(input) = &step.input else {
                return self.check_end(&screen.seen, verdict, typed);
            };
            if !is_waiting {
                return Err(exited_early(&screen.seen, typed, steps.len() - 1, verdict.err()));
            }
            verdict.map_err(wrong_output)?;
            let think = if screen.has_thought { Duration::ZERO } else { self.test.think };
            let meanwhile = self.running.pass(think)?;
            let has_timed_out = !matches!(meanwhile.phase, Phase::Waiting);
            if has_timed_out && !self.spells_out(&steps[typed + 1..], &meanwhile.text) {
                self.check_health(step, &meanwhile, false, &before)?;
                return Err(exited_early(&meanwhile, typed, steps.len() - 1, None));
            }
            let whole = screen.seen.text.clone() + &meanwhile.text;
            let fits_before = !meanwhile.text.is_empty()
                && step.judge(&whole, self.test.mode, &mut before.clone()).is_ok();
            // What a time-out prints starts by ending the prompt's line, as Enter would have.
            let line_end = usize::from(meanwhile.text.starts_with('\n'));
            let optional = [line_end, if fits_before { meanwhile.text.len() } else { 0 }];
            let mut seen = meanwhile;
            if !has_timed_out {
                self.give(input)?;
                let after = self.running.turn()?;
                seen = Seen { text: seen.text + &after.text, ..after };
            }
            screen = Screen { seen, optional, has_thought: false };
        }
        Ok(())
    }

    /// While a waiting program does not show what is due, answers prompts that the student added,
    /// and gives it time to say more.
    fn settle(&mut self, step: &Step, screen: &mut Screen) -> Verdict {
        let may_wait = step.input.is_some() || matches!(self.test.exit, Exit::Waiting | Exit::Any);
        let mut pauses = [self.test.think, self.test.settle, LAST_PAUSE].into_iter();
        for _ in 0..MAX_REPLIES {
            if !matches!(screen.seen.phase, Phase::Waiting)
                || (may_wait && self.judge(step, screen).is_ok())
            {
                break;
            }
            let mut text = screen.seen.text.clone();
            if let Some(answer) = Reply::answer(self.replies, &screen.seen.text) {
                text.truncate(answer.before.len());
                // With no think time: an added prompt must not use up a game's time.
                self.running.console.type_line(&answer.line);
                screen.seen = self.running.turn()?;
            } else if step.begins_with(&text, self.test.mode, self.captures)
                && let Some(pause) = pauses.next()
                && (pauses.len() > 0 || text.is_empty() || text.ends_with('\n'))
            {
                screen.seen = match screen.has_thought {
                    false => self.running.pass(pause)?,
                    true => self.running.settle(pause)?,
                };
                screen.has_thought = true;
            } else {
                break;
            }
            screen.optional = screen.optional.map(|length| length.min(text.len()));
            screen.seen.text.insert_str(0, &text);
        }
        Ok(())
    }

    fn judge(&self, step: &Step, screen: &Screen) -> Result<Captures, Mismatch> {
        let attempt = |text: &str| {
            let mut captures = self.captures.clone();
            step.judge(text, self.test.mode, &mut captures).map(|()| captures)
        };
        let starts = screen.optional.into_iter().filter(|&start| start > 0);
        starts.fold(attempt(&screen.seen.text), |verdict, start| {
            verdict.or_else(|_| attempt(&screen.seen.text[start..]))
        })
    }

    /// Whether `text` is what the rest of the dialogue expects, word for word.
    fn spells_out(&self, rest: &[Step], text: &str) -> bool {
        let [last] = rest else { return false };
        let fits = |text| last.judge(text, self.test.mode, &mut self.captures.clone()).is_ok();
        !fits("") && (fits(text) || text.strip_prefix('\n').is_some_and(fits))
    }

    /// A limit or a crash comes before anything else, unless the dialogue spells that crash out.
    fn check_health(&self, step: &Step, seen: &Seen, matches: bool, before: &Captures) -> Verdict {
        match &seen.phase {
            Phase::Failed(reason) if reason.kind == ReasonKind::Crashed && matches => {
                let error = reason.message.trim_start_matches("The program crashed with ");
                let class = error.split([':', '.']).next().unwrap_or(error);
                let without = seen.text.replace(class, "Other");
                let is_spelled_out =
                    step.judge(&without, self.test.mode, &mut before.clone()).is_err();
                if is_spelled_out { Ok(()) } else { Err(reason.clone()) }
            }
            _ => seen.failure().map_or(Ok(()), Err),
        }
    }

    fn check_end(&mut self, seen: &Seen, verdict: Result<(), Mismatch>, typed: usize) -> Verdict {
        match (&seen.phase, self.test.exit) {
            (Phase::Waiting, Exit::Code(_)) => {
                let message = format!(
                    "The program asked for {} input; the dialogue has {typed}",
                    ordinal(typed + 1)
                );
                return Err(with_difference(
                    because(ReasonKind::UnexpectedInput, message),
                    verdict.err(),
                ));
            }
            (Phase::Waiting, _) | (_, Exit::Any | Exit::Code(_)) => {
                verdict.map_err(wrong_output)?
            }
            (_, Exit::Waiting) => {
                let message = format!("{}, but should still be asking for input", ending(seen));
                return Err(with_difference(
                    because(ReasonKind::ExitedEarly, message),
                    verdict.err(),
                ));
            }
        }
        let outcome =
            if let Phase::Returned(outcomes) = &seen.phase { outcomes.first() } else { None };
        if self.test.call.is_some() {
            self.captures.set("result", &outcome.map(|it| it.value.clone()).unwrap_or_default());
        }
        check_exit(self.test.exit, seen)
    }

    fn give(&mut self, input: &Input) -> Verdict {
        match input {
            Input::Line(template) => {
                let line = template
                    .render(self.captures)
                    .map_err(|why| because(ReasonKind::WrongOutput, why))?;
                self.running.console.type_line(&line.replace(['\n', '\r'], " "));
            }
            Input::Interrupt => self.running.interrupt()?,
            Input::End => self.running.console.end_input(),
        }
        Ok(())
    }
}

impl Running {
    /// Adds to a turn that `step` does not match whatever grading would answer or wait for.
    pub(crate) fn catch_up(
        &mut self,
        test: &Test,
        step: &Step,
        seen: &mut Seen,
        captures: &mut Captures,
    ) -> Verdict {
        let mut screen = Screen { seen: seen.clone(), optional: [0; 2], has_thought: false };
        Conversation { running: self, test, replies: &test.replies, captures }
            .settle(step, &mut screen)?;
        *seen = screen.seen;
        Ok(())
    }
}

impl Seen {
    /// The limit or crash, of the program or of a call, that ended this turn.
    pub fn failure(&self) -> Option<Box<Reason>> {
        match &self.phase {
            Phase::Failed(reason) => Some(reason.clone()),
            Phase::Returned(outcomes) => outcomes.iter().find_map(call_failure),
            Phase::Waiting | Phase::Exited => None,
        }
    }
}

pub(super) fn check_exit(wanted: Exit, seen: &Seen) -> Verdict {
    match (wanted, seen.exit_code.unwrap_or(0)) {
        (Exit::Code(wanted), code) if i64::from(wanted) != i64::from(code) => Err(because(
            ReasonKind::ExitCode,
            format!("The program ended with exit code {code}, but should end with {wanted}"),
        )),
        _ => Ok(()),
    }
}

pub(super) fn wrong_output(mismatch: Mismatch) -> Box<Reason> {
    with_difference(because(ReasonKind::WrongOutput, &mismatch.message), Some(mismatch))
}

fn with_difference(mut reason: Box<Reason>, mismatch: Option<Mismatch>) -> Box<Reason> {
    (reason.expected, reason.actual) = mismatch.map(|it| (it.expected, it.actual)).unzip();
    reason
}

fn exited_early(
    seen: &Seen,
    typed: usize,
    inputs: usize,
    mismatch: Option<Mismatch>,
) -> Box<Reason> {
    let message = format!(
        "{} before it asked for {} input; the dialogue has {inputs}",
        ending(seen),
        ordinal(typed + 1)
    );
    with_difference(because(ReasonKind::ExitedEarly, message), mismatch)
}

fn ending(seen: &Seen) -> String {
    match (&seen.phase, seen.exit_code) {
        (Phase::Returned(_), _) => "The function returned".to_owned(),
        (_, None | Some(0)) => "The program ended".to_owned(),
        (_, Some(code)) => format!("The program ended with exit code {code}"),
    }
}

/// With its article: "a 4th", "an 8th".
fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    let article = if matches!(number, 8 | 11 | 18 | 80..=89) { "an" } else { "a" };
    format!("{article} {number}{ending}")
}
