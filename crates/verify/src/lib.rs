//! Reads snippet banks and lessons, checks their outputs, and exports them.

pub mod bank;
pub mod export;
mod limited_file;
mod patterns;
pub mod verify;
