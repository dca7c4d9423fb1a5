//! Processes: the trees that programs make, our own helpers, and the folder that is cleaned up
//! after both.

pub mod scratch;

pub use crate::os::{Exit, LaunchError, Status, Tree, spawn};
