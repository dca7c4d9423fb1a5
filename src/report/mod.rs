//! Renders results, one file a format.
