//! The preloaded library compiles this file too.

/// Makes a thread look at its deadline again. No runtime that we know uses this signal.
pub const WAKE_SIGNAL: i32 = 61;
