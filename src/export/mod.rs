//! Writes verified snippets for other quiz tools.
