mod expressions;
mod matching;
mod messages;
mod notation;
mod tolerance_and_order;

use MatchMode::{Exact, Loose};

use super::*;

fn dialogue(source: &str) -> Dialogue {
    Dialogue::parse(source, &mut Names::new()).unwrap_or_else(|all| panic!("{source:?}: {all:?}"))
}

/// Judges the first turn.
fn judge(source: &str, turn: &str, mode: impl Into<Matching>) -> Result<Captures, Mismatch> {
    let mut captures = Captures::default();
    dialogue(source).steps()[0].judge(turn, mode, &mut captures).map(|()| captures)
}

fn value(captures: &Captures, expression: &str) -> Result<String, String> {
    let names = ["a", "b", "eq", "result"].map(str::to_owned).into();
    Expression::parse(expression, &names).unwrap().render(captures)
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
