//! Splits a line into numbers, words and symbols.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::compare) enum Kind {
    Number,
    Word,
    Symbol,
}

#[derive(Debug, Clone, PartialEq)]
pub(in crate::compare) struct Token {
    pub kind: Kind,
    pub text: String,
    /// No space stands before it.
    pub touches: bool,
}

/// Stands for two or more spaces, which some programs are meant to keep or to remove.
pub(super) const WIDE_SPACE: &str = "  ";

fn pattern(digits: &str) -> Regex {
    let number = format!(r"(?:{digits})(?:\.[0-9]+)?(?:[eE][-+][0-9]+\b|E[0-9]{{1,3}}\b)?");
    // Bytes that are no text spoil the word that they follow, as when a C string lacks its end. One
    // alone may be a quotation mark in an old encoding.
    let word = r"[\pL\pM]+(?:['’]\pL+)?(?:\u{FFFD}{2,})?";
    let all = format!(r"(?<number>{number})|(?<word>{word})| {{2,}}|\S");
    Regex::new(&all).expect("the pattern is valid")
}

static PLAIN: LazyLock<Regex> = LazyLock::new(|| pattern("[0-9]+"));
static GROUPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{1,3}(?:,[0-9]{3})+\b|[0-9]+"));

/// With `grouped`, `1,250` is one number rather than two.
pub(in crate::compare) fn tokens(line: &str, grouped: bool) -> Vec<Token> {
    let mut all: Vec<Token> = Vec::new();
    for found in if grouped { &GROUPED } else { &PLAIN }.captures_iter(line) {
        let whole = found.get_match();
        let before = &line[..whole.start()];
        let touches = before.ends_with(|it: char| !it.is_whitespace());
        let mut token = Token { kind: Kind::Symbol, text: whole.as_str().to_owned(), touches };
        if found.name("number").is_some() {
            (token.kind, token.text) = (Kind::Number, token.text.replace(',', ""));
            // The dash in `1-5` or `--5` is no sign, but the one in `-$5` is.
            let bare = before.trim_end_matches(['$', '€', '£']);
            let is_sign =
                |rest: &str| !rest.ends_with(|it: char| it.is_alphanumeric() || it == '-');
            if bare.strip_suffix('-').is_some_and(is_sign) {
                let sign = all.len() - 1 - before[bare.len()..].chars().count();
                token.touches = all[sign].touches;
                token.text.insert(0, '-');
                all.truncate(sign);
            }
        } else if found.name("word").is_some() {
            token.kind = Kind::Word;
        } else if token.text.starts_with(' ') {
            (token.text, token.touches) = (WIDE_SPACE.to_owned(), false);
        }
        all.push(token);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dash_is_a_sign_only_where_it_stands_for_one() {
        let numbers = |line, grouped| {
            let all = tokens(line, grouped).into_iter().filter(|it| it.kind == Kind::Number);
            all.map(|it| it.text).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(numbers("1-5, -2.50 or -$3 --4 x=-1e-05.", false), "1 5 -2.50 -3 4 -1e-05");
        assert_eq!(numbers("1,250 and 1,2500", true), "1250 1 2500");
    }
}
