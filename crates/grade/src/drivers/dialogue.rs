//! Plays a dialogue against a running program.

use std::time::Duration;

use gradeline_console::language;
use gradeline_console::session::{Input, Keys, Phase, Session, Turn};
use gradeline_results::{Reason, ReasonKind};

use super::pictures::Pictures;
use super::{TestRun, begin, call, files};
use crate::assignment::{Exit, Test};
use crate::dialogue::{self, Captures, Dialogue, Mismatch, Reply, Step};
use crate::outcome::Outcome;
use crate::reason::{Verdict, because, of_crash, our_fault};

/// A program that asks more added questions than this in a row does not accept our answers.
pub(super) const MAX_REPLIES: usize = 25;

/// Node still seems to read while it only waits for a timer, so where no prompt shows, a test
/// that would otherwise fail waits this long too.
const LAST_PAUSE: Duration = Duration::from_secs(60);

pub(crate) fn run(run: TestRun, dialogue: &Dialogue) -> Outcome {
    let TestRun { prepared, test, .. } = run;
    Outcome::of(|outcome| {
        let (test_dir, mut captures) = (prepared.test_dir(test)?, Captures::default());
        let pictures = Pictures::watch(test, &test_dir);
        let (mut session, first) = begin(prepared, test, &test_dir, run.seed())?;
        let replies = &prepared.replies(test);
        let verdict =
            Conversation { session: &mut session, test, replies, captures: &mut captures }
                .play(dialogue, call::with_traceback(test, first));
        if verdict.is_err() {
            session.confirm_waiting().map_err(our_fault)?;
        }
        outcome.record(&session);
        // Its files are judged as they are once it can no longer write.
        drop(session);
        pictures.keep(outcome);
        verdict.and_then(|()| files::judge_afterwards(run, &test_dir, &mut captures))
    })
}

struct Conversation<'a> {
    session: &'a mut Session,
    test: &'a Test,
    replies: &'a [Reply],
    captures: &'a mut Captures,
}

/// What is on the screen for one step.
struct Screen {
    turn: Turn,
    /// The lengths of beginnings that were printed before the last input, and may belong there.
    optional: [usize; 2],
    /// The think time before the next input has passed.
    has_thought: bool,
}

impl Conversation<'_> {
    /// `first` is the program's first turn.
    fn play(&mut self, dialogue: &Dialogue, first: Turn) -> Verdict {
        let steps = dialogue.steps();
        let mut screen = Screen { turn: first, optional: [0; 2], has_thought: false };
        for (typed, step) in steps.iter().enumerate() {
            self.settle(step, &mut screen)?;
            let before = self.captures.clone();
            let verdict = self.judge(step, &screen).map(|captures| *self.captures = captures);
            self.check_health(step, &screen.turn, verdict.is_ok(), &before)?;
            let is_waiting = screen.turn.is_waiting();
            let Some(input) = &step.input else {
                return self.check_end(&screen.turn, verdict, typed);
            };
            if !is_waiting {
                return Err(exited_early(&screen.turn, typed, steps.len() - 1, verdict.err()));
            }
            verdict.map_err(wrong_output)?;
            let think = if screen.has_thought { Duration::ZERO } else { self.test.think };
            let turn = self.step(Input::Type { keys: keys_of(input, self.captures)?, think })?;
            // It may have ended during the think time, by a time-out that the dialogue expects.
            if turn.typed_at.is_none() && !self.spells_out(&steps[typed + 1..], &turn.text) {
                self.check_health(step, &turn, false, &before)?;
                return Err(exited_early(&turn, typed, steps.len() - 1, None));
            }
            let meanwhile = &turn.text[..turn.typed_at.unwrap_or(turn.text.len())];
            let whole = screen.turn.text.clone() + meanwhile;
            let fits_before = !meanwhile.is_empty()
                && step.judge(&whole, self.test.matching(), &mut before.clone()).is_ok();
            // What a time-out prints starts by ending the prompt's line, as Enter would have.
            let line_end = usize::from(meanwhile.starts_with('\n'));
            let optional = [line_end, if fits_before { meanwhile.len() } else { 0 }];
            screen = Screen { turn, optional, has_thought: false };
        }
        Ok(())
    }

    /// While a waiting program does not show what is due, answers prompts that the student added,
    /// and gives it time to say more.
    fn settle(&mut self, step: &Step, screen: &mut Screen) -> Verdict {
        let may_wait = step.input.is_some() || matches!(self.test.exit, Exit::Waiting | Exit::Any);
        let mut pauses = [self.test.think, self.test.settle, LAST_PAUSE].into_iter();
        for _ in 0..MAX_REPLIES {
            if !screen.turn.is_waiting() || (may_wait && self.judge(step, screen).is_ok()) {
                break;
            }
            let mut text = screen.turn.text.clone();
            if let Some(answer) = Reply::answer(self.replies, &screen.turn.text) {
                text.truncate(answer.before.len());
                // With no think time: an added prompt must not use up a game's time.
                screen.turn = self.step(Input::line_at_once(answer.line))?;
            } else if step.begins_with(&text, self.test.matching(), self.captures)
                && let Some(pause) = pauses.next()
                && (pauses.len() > 0 || text.is_empty() || text.ends_with('\n'))
            {
                screen.turn = match screen.has_thought {
                    false => self.step(Input::Wait(pause))?,
                    true => self.step(Input::Settle(pause))?,
                };
                screen.has_thought = true;
            } else {
                break;
            }
            screen.optional = screen.optional.map(|length| length.min(text.len()));
            screen.turn.text.insert_str(0, &text);
        }
        Ok(())
    }

    fn judge(&self, step: &Step, screen: &Screen) -> Result<Captures, Mismatch> {
        let attempt = |text: &str| {
            let mut captures = self.captures.clone();
            step.judge(text, self.test.matching(), &mut captures).map(|()| captures)
        };
        let starts = screen.optional.into_iter().filter(|&start| start > 0);
        let verdict = starts.fold(attempt(&screen.turn.text), |verdict, start| {
            verdict.or_else(|_| attempt(&screen.turn.text[start..]))
        });
        // A thread's failure may be handled. If it is not, `check_health` finds that.
        verdict.or_else(|mismatch| match language::without_thread_reports(&screen.turn.text) {
            Some(text) => attempt(&text),
            None => Err(mismatch),
        })
    }

    /// Whether `text` is what the rest of the dialogue expects, word for word.
    fn spells_out(&self, rest: &[Step], text: &str) -> bool {
        let [last] = rest else { return false };
        let fits =
            |text| last.judge(text, self.test.matching(), &mut self.captures.clone()).is_ok();
        !fits("") && (fits(text) || text.strip_prefix('\n').is_some_and(fits))
    }

    /// A limit or a crash comes before anything else, unless the dialogue spells that crash out.
    fn check_health(
        &mut self,
        step: &Step,
        turn: &Turn,
        matches: bool,
        before: &Captures,
    ) -> Verdict {
        if let Some(class) = call::exception(turn)
            && matches
            && turn.text.contains(&class)
        {
            // A dialogue that would match any other exception too does not spell this one out.
            let other = turn.text.replace(&class, "Other");
            let fits = |text| step.judge(text, self.test.matching(), &mut before.clone()).is_ok();
            let is_left_out = language::without_thread_reports(&turn.text);
            if !fits(&other) && !is_left_out.as_deref().is_some_and(fits) {
                self.session.forget_failed_threads();
                return Ok(());
            }
        }
        // The program will get no later chance to join a thread that failed.
        let is_last = !matches || step.input.is_none();
        let unjoined = turn.unjoined.as_deref().filter(|_| is_last).map(of_crash);
        call::failure(self.test, turn).or(unjoined).map_or(Ok(()), Err)
    }

    fn check_end(&mut self, turn: &Turn, verdict: Result<(), Mismatch>, typed: usize) -> Verdict {
        match (&turn.phase, self.test.exit) {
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
                let message = format!("{}, but should still be asking for input", ending(turn));
                return Err(with_difference(
                    because(ReasonKind::ExitedEarly, message),
                    verdict.err(),
                ));
            }
        }
        call::judge(self.test, turn, &self.session.trace().output(), self.captures)?;
        check_exit(call::exit(self.test, turn), turn)
    }

    fn step(&mut self, input: Input) -> Verdict<Turn> {
        Ok(call::with_traceback(self.test, self.session.step(input).map_err(our_fault)?))
    }
}

/// What a dialogue's input types, given what was captured so far.
pub(crate) fn keys_of(input: &dialogue::Input, captures: &Captures) -> Verdict<Keys> {
    let text = |template: &dialogue::Template| -> Verdict<String> {
        let line =
            template.render(captures).map_err(|why| because(ReasonKind::WrongOutput, why))?;
        Ok(line.replace(['\n', '\r'], " "))
    };
    Ok(match input {
        dialogue::Input::Line(template) => Keys::Line(text(template)?),
        dialogue::Input::Keys(template) => Keys::Press(text(template)?),
        dialogue::Input::Interrupt => Keys::Interrupt,
        dialogue::Input::End => Keys::EndOfInput,
    })
}

/// Adds to a turn that `step` does not match whatever grading would answer or wait for.
pub(crate) fn catch_up(
    session: &mut Session,
    test: &Test,
    step: &Step,
    turn: &mut Turn,
    captures: &mut Captures,
) -> Verdict {
    let mut screen = Screen { turn: turn.clone(), optional: [0; 2], has_thought: false };
    Conversation { session, test, replies: &test.replies, captures }.settle(step, &mut screen)?;
    *turn = screen.turn;
    Ok(())
}

pub(super) fn check_exit(wanted: Exit, turn: &Turn) -> Verdict {
    match (wanted, turn.exit_code().unwrap_or(0)) {
        (Exit::Code(wanted), code) if i64::from(wanted) != i64::from(code) => Err(because(
            ReasonKind::ExitCode,
            format!("The program ended with exit code {code}, but should end with {wanted}"),
        )),
        _ => Ok(()),
    }
}

pub(crate) fn wrong_output(mismatch: Mismatch) -> Box<Reason> {
    with_difference(because(ReasonKind::WrongOutput, &mismatch.message), Some(mismatch))
}

fn with_difference(mut reason: Box<Reason>, mismatch: Option<Mismatch>) -> Box<Reason> {
    (reason.expected, reason.actual) = mismatch.map(|it| (it.expected, it.actual)).unzip();
    reason
}

fn exited_early(
    turn: &Turn,
    typed: usize,
    inputs: usize,
    mismatch: Option<Mismatch>,
) -> Box<Reason> {
    let message = format!(
        "{} before it asked for {} input; the dialogue has {inputs}",
        ending(turn),
        ordinal(typed + 1)
    );
    with_difference(because(ReasonKind::ExitedEarly, message), mismatch)
}

fn ending(turn: &Turn) -> String {
    match (&turn.phase, turn.exit_code()) {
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
