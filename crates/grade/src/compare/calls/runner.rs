//! Makes one call after another in one process, and starts another only when that has ended.

use std::time::{Duration, Instant};

use gradeline_console::clock::Seed;
use gradeline_console::language::Language;
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::call::{Call, Returned};
use gradeline_console::session::{Input, Phase, Session};
use gradeline_results::{Reason, ReasonKind};

use crate::assignment::Test;
use crate::compare::model;
use crate::dialogue::Reply;
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, because, our_fault, program_failure};

const MAX_REPLIES: usize = 25;
/// Our work, so it comes on top of a test's limits.
const COMPILING_A_CALL: Duration = Duration::from_millis(25);

/// What one call did.
pub(super) struct Done {
    pub ending: Ending,
    pub printed: String,
}

pub(super) enum Ending {
    /// With a value or an exception.
    Returned(Box<Returned>),
    Exited,
    /// It went over a limit, brought the interpreter down, or asked for input.
    Failed(Box<Reason>),
}

pub(super) struct Runner<'a> {
    prepared: &'a PreparedSubmission<'a>,
    test: Test,
    seed: Seed,
    process: Option<Process>,
    /// The calls that Java compiles at once.
    expected: Vec<String>,
    /// How often several calls used up a process's limits together, and not one alone.
    pub exhausted: usize,
}

struct Process {
    // Dropped before its folder.
    session: Session,
    _test_dir: TestDir,
    /// The time that its calls took; `None` before the first.
    busy: Option<Duration>,
}

impl<'a> Runner<'a> {
    pub fn new(prepared: &'a PreparedSubmission<'a>, test: &Test, seed: Seed) -> Self {
        Self {
            prepared,
            test: test.clone(),
            seed,
            process: None,
            expected: Vec::new(),
            exhausted: 0,
        }
    }

    /// Gives up sooner on an endless loop. That takes a new process, which for Java is not worth it.
    pub fn hurry(&mut self) {
        if self.test.language() != Some(Language::Java) {
            self.test.limits.cpu = model::hasty_cpu(self.test.limits.cpu);
            self.process = None;
        }
    }

    /// Says which calls are to come.
    pub fn expect(&mut self, calls: &[String]) -> Verdict {
        self.expected = calls.to_vec();
        if let Some(mut process) = self.process.take() {
            let began = Instant::now();
            let stop = self.compile(&mut process.session)?;
            process.busy = Some(process.busy.unwrap_or_default() + began.elapsed());
            self.process = stop.is_none().then_some(process);
        }
        Ok(())
    }

    /// The error is a fault that no call gets past, such as a file that does not load.
    pub fn call(&mut self, source: &str) -> Verdict<Done> {
        let mut process = self.process.take().map_or_else(|| self.start(), Ok)?;
        let (began, mut step) =
            (Instant::now(), |input| process.session.step(input).map_err(our_fault));
        let (mut turn, mut printed) =
            (step(Input::Call(vec![Call::Source(source.to_owned())]))?, String::new());
        let replies = self.prepared.replies(&self.test);
        for _ in 0..MAX_REPLIES {
            let Some(answer) = Reply::answer(&replies, &turn.text).filter(|_| turn.is_waiting())
            else {
                break;
            };
            printed += answer.before;
            turn = step(Input::line_at_once(answer.line))?;
        }
        printed += &turn.text;
        let ending = match (turn.returned(), program_failure(&turn)) {
            (Some(returned), _) => {
                process.busy = Some(process.busy.unwrap_or_default() + began.elapsed());
                self.process = Some(process);
                Ending::Returned(Box::new(returned.clone()))
            }
            (_, Some(reason)) if reason.kind.is_error() => return Err(reason),
            // The limits are for each call, so one that shared them gets them to itself.
            (_, Some(reason))
                if matches!(turn.phase, Phase::Stopped(..)) && self.had_less(&process, &reason) =>
            {
                self.exhausted += 1;
                drop(process);
                return self.call(source);
            }
            (_, Some(reason)) => Ending::Failed(reason),
            _ if turn.is_waiting() => {
                Ending::Failed(because(ReasonKind::UnexpectedInput, "It asked for input"))
            }
            _ => Ending::Exited,
        };
        Ok(Done { ending, printed })
    }

    /// Whether earlier calls may have used a fair part of the limit that stopped this one.
    fn had_less(&self, process: &Process, stop: &Reason) -> bool {
        process.busy.is_some_and(|busy| {
            stop.kind != ReasonKind::TimeLimit || busy > self.test.limits.cpu / 10
        })
    }

    fn start(&self) -> Verdict<Process> {
        let Self { prepared, test, seed, .. } = self;
        let test_dir = prepared.test_dir(test)?;
        let mut harness = prepared.harness(test, *seed)?;
        if test.language() == Some(Language::Java) {
            let compiling = COMPILING_A_CALL * self.expected.len() as u32;
            harness.limits.cpu += compiling;
            harness.limits.wall += 2 * compiling;
        }
        let (mut session, turn) = prepared.load(test, &test_dir, harness)?;
        if !turn.is_waiting() {
            let ended =
                || because(ReasonKind::ExitedEarly, "The program ended while it was being loaded");
            return Err(program_failure(&turn).unwrap_or_else(ended));
        }
        match self.compile(&mut session)? {
            Some(why) => {
                Err(our_fault(format!("the calls could not be compiled. {}", why.message)))
            }
            None => Ok(Process { session, _test_dir: test_dir, busy: None }),
        }
    }

    /// Gives what stopped the process, if anything did.
    fn compile(&self, session: &mut Session) -> Verdict<Option<Box<Reason>>> {
        if self.test.language() != Some(Language::Java) || self.expected.is_empty() {
            return Ok(None);
        }
        let calls = self.expected.iter().cloned().map(Call::Compile).collect();
        Ok(program_failure(&session.step(Input::Call(calls)).map_err(our_fault)?))
    }
}
