//! Helps to write assignments.
