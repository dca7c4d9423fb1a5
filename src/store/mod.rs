//! Keeps results as they come.
