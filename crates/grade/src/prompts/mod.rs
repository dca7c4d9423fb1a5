//! Reads the prompts that students add to a program, and finds a way past them. Players reach
//! both through requests, so they and `compare` understand the same prompts.

mod choices;
mod explorer;
mod menu_key;
mod prompt;
#[cfg(test)]
mod tests;
mod yes_or_no;

pub use explorer::{Explorer, Move};
pub use menu_key::menu_key;
pub use prompt::{Prompt, PromptKind};

/// Only so much of the end of a turn is read.
const MAX_BYTES: usize = 8 << 10;

/// A pattern that is compiled when it is first used.
macro_rules! pattern {
    ($($part:literal)+) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(concat!($($part),+)).expect("a valid pattern")
        });
        &*PATTERN
    }};
}
use pattern;

fn end_of(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(MAX_BYTES))..]
}

/// The last eight lines that hold a letter or digit, which leaves out a bare `>`.
fn last_lines(text: &str) -> Vec<&str> {
    let lines = end_of(text).lines().map(str::trim);
    let mut lines: Vec<_> =
        lines.rev().filter(|line| line.contains(char::is_alphanumeric)).take(8).collect();
    lines.reverse();
    lines
}

/// Where `word` stands in `text` with no letter or digit touching it.
fn places_of<'a>(word: &'a str, text: &'a str) -> impl Iterator<Item = usize> + 'a {
    text.match_indices(word).map(|(at, _)| at).filter(move |&at| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

/// A lower-case word as the text last shows it. A program surely takes it in that letter case.
fn as_shown(word: &str, text: &str) -> String {
    let last = places_of(word, &text.to_ascii_lowercase()).last();
    last.map_or(word, |at| &text[at..at + word.len()]).to_owned()
}

fn without_repeats(answers: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    answers.into_iter().filter(|answer| seen.insert(answer.clone())).collect()
}
