//! `stdin` and `stdout`: a program on pipes, whose whole output is judged.

use gradeline_console::clock::Seed;
use gradeline_console::console::{Start, Stdin};
use gradeline_console::sandbox::TestDir;
use gradeline_console::session::call::Call;
use gradeline_console::session::{Session, Turn};

use super::dialogue::{check_exit, wrong_output};
use super::pictures::Pictures;
use super::{TestRun, call, files};
use crate::assignment::Test;
use crate::dialogue::{Captures, Pattern};
use crate::outcome::Outcome;
use crate::prepare::PreparedSubmission;
use crate::reason::Verdict;

pub(super) fn run(run: TestRun, stdin: &str, expected: Option<&Pattern>) -> Outcome {
    let TestRun { prepared, test, .. } = run;
    Outcome::of(|outcome| {
        let (test_dir, mut captures) = (prepared.test_dir(test)?, Captures::default());
        let pictures = Pictures::watch(test, &test_dir);
        let (session, turn) = run_to_end(prepared, test, &test_dir, run.seed(), stdin)?;
        outcome.record(&session);
        pictures.keep(outcome);
        call::failure(test, &turn).map_or(Ok(()), Err)?;
        if let Some(expected) = expected {
            let subject = match turn.errors.is_empty() {
                true => "the output",
                false => "the output, not counting standard error,",
            };
            expected
                .judge(&turn.text, subject, test.matching(), &mut captures)
                .map_err(wrong_output)?;
        }
        call::judge(test, &turn, &turn.text, &mut captures)?;
        check_exit(call::exit(test, &turn), &turn)?;
        files::judge_afterwards(run, &test_dir, &mut captures)
    })
}

/// Runs the test's program or call on pipes, where it has only one turn.
pub(crate) fn run_to_end(
    prepared: &PreparedSubmission,
    test: &Test,
    test_dir: &TestDir,
    seed: Seed,
    stdin: &str,
) -> Verdict<(Session, Turn)> {
    if let Some(source) = test.call.clone() {
        let piped = Call::Piped { source, stdin: stdin.to_owned() };
        return call::begin(prepared, test, test_dir, seed, piped);
    }
    let stdin = Stdin::Piped(stdin.as_bytes().to_vec());
    prepared.start(test_dir, Start { stdin, ..prepared.program(test, &[], seed)? })
}
