//! The fixed patterns and lists of words that text is held against.

use regex::Regex;

/// For a pattern of ours, and never for one that a user wrote.
pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

/// The words of `list` are parted by single spaces.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}
