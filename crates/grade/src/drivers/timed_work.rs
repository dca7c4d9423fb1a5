//! A second try for a program that fails after timing its own computing, as one does that asks
//! which of two searches is faster. On the usual clock they take the same time.

use std::sync::LazyLock;

use gradeline_results::{Event, Reason, ReasonKind};
use regex::Regex;

use super::{TestRun, rank};
use crate::assignment::Test;
use crate::outcome::Outcome;
use crate::reason::because;

const NOTE: &str =
    "The program times its own computing, so it ran on a clock that counts CPU time.";

/// Node and test frameworks read the clock all the time by themselves, so the source must ask too.
static READS_CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let ways = [
        r"(?m)^\s*(import|from)\b.*\b(time|timeit|datetime|cProfile)\b",
        r"\b(Time|Date|performance)\.(now|new)\b|\bnew Date\b|\bconsole\.time|\bhrtime\b",
        r"\b(Benchmark|Instant|SystemTime|chrono|clock_gettime|gettimeofday|timespec_get)\b",
        r"\bclock\s*\(",
    ];
    Regex::new(&ways.join("|")).expect("it is valid")
});

/// Gives the outcomes that count. `usual` has a failure.
pub(super) fn retry(run: TestRun, mut usual: Vec<Outcome>) -> Vec<Outcome> {
    if !run.prepared.may_hold(run.test, &READS_CLOCK) {
        return usual;
    }
    tracing::debug!(test = run.test.id, "failed, so trying a clock that counts CPU time");
    let mut counted =
        TestRun { test: &Test { counts_work: true, ..run.test.clone() }, ..run }.drive();
    if rank(&counted) > rank(&usual) {
        counted.iter_mut().for_each(|outcome| outcome.notes.push(NOTE.to_owned()));
        return counted;
    }
    // The model ran on the usual clock, so its own answer may be the wrong one.
    for (outcome, other) in usual.iter_mut().zip(&counted) {
        let is_from_model = |it: &Reason| it.kind == ReasonKind::DiffersFromModel;
        if outcome.reason.as_deref().is_some_and(is_from_model) && words(outcome) != words(other) {
            let message = "What the program prints depends on how long its computing takes, \
                so it can't be compared with the model";
            let detail = outcome.reason.take().map(|it| it.message);
            outcome.reason =
                Some(Box::new(Reason { detail, ..*because(ReasonKind::NotObserved, message) }));
        }
    }
    usual
}

/// What was printed, without the times themselves.
fn words(outcome: &Outcome) -> Vec<&str> {
    let printed = outcome.transcript.iter().filter_map(|event| match event {
        Event::Output(text) => Some(text),
        _ => None,
    });
    let words = printed.flat_map(|text| text.split_whitespace());
    words.filter(|word| !word.contains(|it: char| it.is_ascii_digit())).collect()
}
