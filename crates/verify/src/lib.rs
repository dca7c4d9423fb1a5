//! Reads snippet banks and lessons, checks their outputs, and exports them.

pub mod bank;
pub mod export;
mod patterns;
pub mod verify;
