//! Reads assignments and submissions, runs their tests, and scores them.
//!
//! ```text
//! submission -> prepare -> drivers -> outcomes -> score(outcomes, overrides, lateness) -> results
//! ```

pub mod assignment;
pub mod audit;
pub mod authoring;
pub mod check50;
pub mod class;
pub mod compare;
pub mod dialogue;
pub mod drivers;
#[doc(hidden)]
pub mod fuzzing;
pub mod graded;
mod grader;
mod java;
mod mutants;
mod outcome;
mod parallel;
mod player;
pub mod prepare;
pub mod prompts;
pub mod reason;
mod schedule;
pub mod score;
mod separation;
mod source_check;
pub mod store;
pub mod submission;
pub mod suite;
mod timing;
mod transcript;
pub mod value;

pub use grader::{Grader, Options};
