//! Helps to write an assignment: starts one, records a test, and refreshes expected text.

pub(crate) mod scaffold;
