//! Which characters count under `match: loose`.

use std::sync::LazyLock;

use regex::Regex;

/// A character that counts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Mark {
    /// In lower case.
    pub character: char,
    pub at: usize,
    pub end: usize,
    /// It starts a number straight after another one: the `2` of `1 2`, but not of `12`.
    pub splits_number: bool,
}

impl Mark {
    pub(super) fn same(&self, other: &Self) -> bool {
        self.character == other.character && self.splits_number == other.splits_number
    }
}

/// Letters, digits, signs, decimal points, operators and symbols.
pub(super) fn marks(text: &str) -> Vec<Mark> {
    let mut marks: Vec<Mark> = Vec::new();
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        if !counts(character, &text[..at], &text[end..]) {
            continue;
        }
        let in_number = |c: char| c.is_numeric() || c == '.';
        let splits_number = in_number(character)
            && marks.last().is_some_and(|last| in_number(last.character) && last.end < at);
        let character = match character {
            '−' | '–' => '-',
            'ς' => 'σ',
            other => other.to_lowercase().next().unwrap_or(other),
        };
        marks.push(Mark { character, at, end, splits_number });
    }
    marks
}

/// Whether cutting `text` at this byte would split a word or a number.
pub(super) fn is_inside_token(text: &str, at: usize) -> bool {
    let (before, after) = text.split_at(at);
    let digit = |c: char| c.is_ascii_digit();
    (before.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic))
        || (before.ends_with(digit) && after.strip_prefix('.').unwrap_or(after).starts_with(digit))
        || (before.strip_suffix('.').is_some_and(|b| b.ends_with(digit))
            && after.starts_with(digit))
}

fn counts(character: char, before: &str, after: &str) -> bool {
    match character {
        _ if character.is_alphanumeric() => true,
        '-' | '–' | '=' | '*' if is_rule(character, before, after) => false,
        '-' | '–' | '/' => is_operator(before, after),
        '.' => {
            after.starts_with(|c: char| c.is_ascii_digit())
                && !before.ends_with(|c: char| c.is_alphabetic() || c == '.')
        }
        '!' => after.starts_with('='),
        '+' | '=' | '*' | '<' | '>' | '%' | '^' | '&' | '@' | '$' => true,
        _ if character.is_ascii() => false,
        _ => !DECORATION.is_match(character.encode_utf8(&mut [0; 4])),
    }
}

/// Punctuation, spaces, invisible characters, and the lines that boxes are drawn with.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\p{P}\p{Z}\p{Cc}\p{Cf}\u{FE00}-\u{FE0F}\u{2500}-\u{257F}´]").expect("it is valid")
});

/// Three or more in a row underline or frame a heading.
fn is_rule(character: char, before: &str, after: &str) -> bool {
    let run = |side: &mut dyn Iterator<Item = char>| {
        side.take(2).take_while(|other| *other == character).count()
    };
    run(&mut before.chars().rev()) + run(&mut after.chars()) >= 2
}

/// A dash or slash is punctuation between words, and an operator or sign beside a number.
fn is_operator(before: &str, after: &str) -> bool {
    const NEAR: usize = 16;
    let next: String = after.chars().take(NEAR).collect();
    let next = next.trim_start_matches([' ', '-', '+', '$', '€', '£']);
    let previous: String = before.chars().rev().take(NEAR).collect();
    let previous = previous.trim_start_matches([' ', ')']);
    // A number, or a variable of one letter.
    let is_operand = |side: &str| {
        side.starts_with(char::is_numeric)
            || side.chars().take_while(|c| c.is_alphabetic()).count() == 1
    };
    let signs_word = after.starts_with(char::is_alphabetic)
        && !before.ends_with(|c: char| c.is_alphanumeric() || c == ')');
    next.trim_start_matches(['(', '.']).starts_with(char::is_numeric)
        || signs_word
        || (is_operand(previous) && (is_operand(next) || next.is_empty() || next.starts_with('\n')))
}
