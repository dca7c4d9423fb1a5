//! Reads snippet banks and lessons, checks their outputs, and exports them.

pub mod bank;
pub mod export;
#[doc(hidden)]
pub mod fuzzing;
mod patterns;
pub mod verify;
