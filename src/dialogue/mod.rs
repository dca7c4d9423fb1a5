//! Parses a dialogue and judges a turn against it.
