//! Helps to write an assignment: drafts one, records a test or an example, and refreshes expected text.

mod answers;
mod change;
mod draft;
pub mod example;
pub mod from_model;
pub mod keyboard;
pub mod record;
mod refresh;
mod rehearsal;
mod repeats;
pub mod update;
mod varying;

use gradeline_results::Reason;

use crate::assignment::Test;
use crate::prepare::PreparedSubmission;

/// On how many seeds the model must pass a test that we wrote.
pub const SEEDS: u32 = 3;

/// Why the model does not pass `test` on every one of those seeds.
fn fault(model: &PreparedSubmission, test: &Test) -> Option<Reason> {
    let repeated = Test { repeat: test.repeat.max(SEEDS), ..test.clone() };
    crate::drivers::run(model, &repeated).into_iter().find_map(|result| result.reason)
}
