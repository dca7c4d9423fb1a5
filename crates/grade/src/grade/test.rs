//! Runs one test on one submission.

use gradeline_console::clock::Seed;
use gradeline_console::console::call::Call;
use gradeline_console::console::{Input, Start};
use gradeline_console::sandbox::TestDir;
use gradeline_results::{Event, Reason, ReasonKind, Status, TestResult};

use super::dialogue::Conversation;
use super::{Phase, PreparedSubmission, Running, Seen, Verdict, because, piped, transcript};
use crate::assignment::{Action, Test};
use crate::dialogue::{Captures, Reply};

/// What one round of a test left behind, whatever its verdict.
#[derive(Default)]
pub(super) struct Record {
    pub transcript: Vec<Event>,
    pub notes: Vec<String>,
    /// The share of the points that a failure still earns.
    pub credit: f64,
    pub ignores_clock: bool,
    /// A player needed the source of a program that was given with `--run`.
    pub is_left_out: bool,
}

impl Record {
    pub(super) fn keep(&mut self, running: &Running) {
        self.transcript.extend_from_slice(running.console.transcript());
        self.ignores_clock |= running.console.ignores_clock();
    }
}

impl PreparedSubmission<'_> {
    /// `None` when the test is left out.
    pub(crate) fn run_test(&self, test: &Test) -> Option<TestResult> {
        self.worst_round(test).map(|(record, verdict)| result(test, record, verdict))
    }

    /// Like `run_test`, but nothing is cut from the transcript.
    pub fn run_whole(&self, test: &Test) -> Option<TestResult> {
        let (mut record, verdict) = self.worst_round(test)?;
        let transcript = std::mem::take(&mut record.transcript);
        Some(TestResult { transcript, ..result(test, record, verdict) })
    }

    fn worst_round(&self, test: &Test) -> Option<(Record, Verdict)> {
        let mut worst: Option<(Record, Verdict)> = None;
        for round in 0..test.repeat {
            let mut record = Record::default();
            let verdict = self.run_round(test, round, &mut record);
            if record.is_left_out {
                return None;
            }
            if verdict.is_err() && round > 0 {
                let note =
                    format!("Run {} of {}; each has other random numbers.", round + 1, test.repeat);
                record.transcript.insert(0, Event::Note(note));
            }
            let is_final = verdict.is_err() && record.credit == 0.0;
            let is_worse = |(earlier, was): &(Record, Verdict)| {
                verdict.is_err() && (was.is_ok() || record.credit < earlier.credit)
            };
            if worst.as_ref().is_none_or(is_worse) {
                worst = Some((record, verdict));
            }
            if is_final {
                break;
            }
        }
        worst
    }

    fn run_round(&self, test: &Test, round: u32, record: &mut Record) -> Verdict {
        let seed = self.grader.seed(test, round);
        let mut captures = Captures::default();
        if let Action::Source(check) = &test.action {
            return self.judge_source(test, check);
        }
        let test_dir = self.test_dir(test)?;
        match &test.action {
            Action::Dialogue(dialogue) => {
                let (mut running, first) = self.begin(test, &test_dir, seed)?;
                let replies = if test.call.is_some() { Vec::new() } else { self.replies(test) };
                let mut talk = Conversation {
                    running: &mut running,
                    test,
                    replies: &replies,
                    captures: &mut captures,
                };
                let verdict = talk.play(dialogue, first);
                record.keep(&running);
                verdict?;
            }
            Action::Piped { stdin, stdout } => {
                let mut running = self.begin_piped(test, &test_dir, seed, stdin)?;
                let seen = running.turn()?;
                record.transcript.extend(stdin.lines().map(|line| Event::Input(line.to_owned())));
                record.keep(&running);
                piped::judge_output(test, stdout.as_ref(), &seen, &mut captures)?;
            }
            Action::Player { file, function } => {
                self.play(test, &test_dir, (file, function), round, record)?
            }
            Action::Start => self.judge_start(test, &test_dir, seed, record)?,
            Action::Source(_) => {}
        }
        self.judge_files(test, &test_dir, &mut captures)?;
        let check = |it: &crate::dialogue::Expression| it.check(&captures);
        test.asserts.iter().try_for_each(check).map_err(|why| because(ReasonKind::Assertion, why))
    }

    /// Starts the test's program or call on a terminal, and gives its first turn.
    pub fn begin(&self, test: &Test, test_dir: &TestDir, seed: Seed) -> Verdict<(Running, Seen)> {
        let start = if test.call.is_some() {
            self.harness(test, seed)
        } else {
            self.program(test, &[], seed)
        };
        let mut running = self.start(test_dir, start?)?;
        let mut seen = running.turn()?;
        if let (Some(source), Phase::Waiting) = (&test.call, &seen.phase) {
            running.console.note(format!("Calling {source}"));
            seen = running.call(&[Call::Source(source.clone())])?;
        }
        Ok((running, seen))
    }

    /// Starts the test's program on pipes.
    pub(crate) fn begin_piped(
        &self,
        test: &Test,
        test_dir: &TestDir,
        seed: Seed,
        stdin: &str,
    ) -> Verdict<Running> {
        let input = Input::Piped(stdin.as_bytes().to_vec());
        self.start(test_dir, Start { input, ..self.program(test, &[], seed)? })
    }

    /// The student's own rules first.
    pub(crate) fn replies(&self, test: &Test) -> Vec<Reply> {
        self.students_replies().iter().chain(&test.replies).cloned().collect()
    }

    pub(super) fn students_replies(&self) -> &[Reply] {
        self.grader.override_for(&self.submission.id).map_or(&[], |student| &student.replies)
    }

    fn judge_start(
        &self,
        test: &Test,
        test_dir: &TestDir,
        seed: Seed,
        record: &mut Record,
    ) -> Verdict {
        if !self.deviations.is_empty() {
            return Err(because(ReasonKind::StartDiffers, self.deviations.join(" ")));
        }
        let (running, seen) = self.begin(test, test_dir, seed)?;
        record.keep(&running);
        match seen.phase {
            Phase::Failed(reason) => Err(reason),
            Phase::Exited if seen.text.trim().is_empty() => Err(because(
                ReasonKind::ExitedEarly,
                "The program ends at once, and prints nothing",
            )),
            _ => Ok(()),
        }
    }
}

pub(super) fn result(test: &Test, mut record: Record, verdict: Verdict) -> TestResult {
    use ReasonKind::*;
    let mut reason = verdict.err().map(|reason| *reason);
    if record.ignores_clock {
        let why = "the program is statically linked, so it does not see the grader's clock";
        record.notes.push(format!("Timing is not exact: {why}."));
        if let Some(failure) = reason
            .as_mut()
            .filter(|it| matches!(it.kind, WrongOutput | Assertion | UnexpectedInput | ExitedEarly))
        {
            *failure = Reason {
                detail: Some(failure.message.clone()),
                ..*because(NotObserved, format!("This test depends on time, and {why}"))
            };
        }
    }
    reason.iter_mut().for_each(transcript::clip_reason);
    let kind = reason.as_ref().map(|reason| reason.kind);
    let (status, share) = match kind {
        None => (Status::Passed, 1.0),
        Some(kind) if kind.is_error() => (Status::Error, 0.0),
        Some(kind) if kind == Needs || kind.is_unobserved() => (Status::Blocked, 0.0),
        Some(_) => (Status::Failed, record.credit),
    };
    let most_bytes = match (&test.action, kind) {
        (_, Some(OutputLimit | TimeLimit)) => 16 << 10,
        (Action::Player { .. }, None) => 8 << 10,
        (Action::Player { .. }, _) => 32 << 10,
        _ => 256 << 10,
    };
    TestResult {
        id: test.id.clone(),
        name: test.name.clone(),
        tags: test.tags.clone(),
        status,
        score: super::score::rounded(test.points * share),
        max_score: test.points,
        extra_credit: test.extra_credit,
        visibility: test.visibility,
        hint: test.hint.clone().filter(|_| status == Status::Failed),
        reason,
        notes: record.notes,
        transcript: transcript::clip(record.transcript, most_bytes),
        ..TestResult::default()
    }
}
