//! Runs snippets and judges the runs.
