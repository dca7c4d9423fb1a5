//! `check: start`: whether the program starts as the assignment says.

use gradeline_console::session::Phase;
use gradeline_results::ReasonKind;

use super::{TestRun, begin};
use crate::outcome::Outcome;
use crate::reason::{because, failure};

pub(super) fn run(run: TestRun) -> Outcome {
    let TestRun { prepared, test, .. } = run;
    Outcome::of(|outcome| {
        let test_dir = prepared.test_dir(test)?;
        if !prepared.deviations.is_empty() {
            return Err(because(ReasonKind::StartDiffers, prepared.deviations.join(" ")));
        }
        let (session, turn) = begin(prepared, test, &test_dir, run.seed())?;
        outcome.record(&session);
        if matches!(turn.phase, Phase::Exited(_)) && turn.text.trim().is_empty() {
            let message = "The program ends at once, and prints nothing";
            return Err(because(ReasonKind::ExitedEarly, message));
        }
        failure(&turn).map_or(Ok(()), Err)
    })
}
