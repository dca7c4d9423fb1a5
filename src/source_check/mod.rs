//! Checks on source code that run nothing.
