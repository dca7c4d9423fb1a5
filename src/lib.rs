//! Checks what programs really print.

#[doc(hidden)]
pub mod cli;

mod assignment;
mod atomic_file;
mod authoring;
mod bank;
mod bundle;
mod dialogue;
mod export;
mod failure;
mod limits;
#[cfg(feature = "quiz")]
mod quiz;
mod report;
mod results;
mod source_check;
mod store;
mod submission;
mod text;
mod verify;
mod yaml;
