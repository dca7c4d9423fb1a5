//! Helps to write an assignment: starts one, records a test, and refreshes expected text.

mod answers;
mod change;
mod draft;
pub(crate) mod keyboard;
pub(crate) mod record;
mod refresh;
mod rehearsal;
pub(crate) mod scaffold;
pub(crate) mod update;
mod varying;

use crate::assignment::Test;
use crate::grade::Work;
use crate::results::Reason;

/// On how many seeds the model must pass a test that we wrote.
pub(crate) const SEEDS: u32 = 3;

/// Why the model does not pass `test` on every one of those seeds.
fn fault(model: &Work, test: &Test) -> Option<Reason> {
    model.run_test(&Test { repeat: test.repeat.max(SEEDS), ..test.clone() })?.reason
}
