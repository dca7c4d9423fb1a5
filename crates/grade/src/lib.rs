//! Reads assignments and submissions, runs their tests, and scores them.

pub mod assignment;
pub mod authoring;
pub mod dialogue;
pub mod grade;
mod player;
mod source_check;
pub mod store;
pub mod submission;
