//! How near two phrases are, by their words. It knows a little English, and other languages
//! lose only that little.

use std::collections::BTreeSet;

pub(in crate::compare) type Sense = BTreeSet<String>;

const FILLERS: &str = "a an the is are was were be it it's its this that that's there you your you're has have \
                       had of to in on at and i we s st nd rd th please";
const ERRORS: &str =
    "error invalid illegal must cannot can't unknown unrecognized unrecognised usage bad sorry";
/// After "not", these say that what was typed will not do.
const ACCEPTABLE: &str = "valid number numeric integer whole allowed recognized recognised option";
const CONFIRMATIONS: &str = "ok done complete completed saved added stored recorded updated success successful successfully";
const FAREWELLS: &str = "bye goodbye thanks thank exiting quitting farewell";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

/// The words that carry meaning, in one spelling. Each way to say no becomes `no`.
pub(in crate::compare) fn sense(words: &[String]) -> Sense {
    let mut sense = Sense::new();
    for (at, word) in words.iter().enumerate() {
        let opposite =
            ["invalid", "incorrect", "impossible", "unequal", "unbalanced", "ineligible"]
                .contains(&word.as_str());
        let stem = match word.as_str() {
            // A letter that ends a phrase is a grade or the like.
            word if is_among(FILLERS, word) && !(word == "a" && at + 1 == words.len()) => continue,
            "not" | "false" | "never" | "non" | "cannot" | "nope" => "no",
            word if word.ends_with("n't") || word.ends_with("n’t") => "no",
            "true" => "yes",
            word if opposite => &word[2..],
            word if word.len() > 3 && !word.ends_with("ss") => {
                word.strip_suffix('s').unwrap_or(word)
            }
            word => word,
        };
        let stem = stem
            .strip_suffix("ie")
            .filter(|_| word.ends_with("ies"))
            .map_or(stem.to_owned(), |it| format!("{it}y"));
        let stem = stem.strip_suffix('e').filter(|it| it.ends_with(['h', 'x'])).unwrap_or(&stem);
        sense.insert(stem.to_owned());
        sense.extend(opposite.then(|| "no".to_owned()));
    }
    sense
}

/// From 0 to 1. A phrase is nothing like its denial.
pub(in crate::compare) fn nearness(a: &Sense, b: &Sense) -> f64 {
    if a.contains("no") != b.contains("no") || a.is_empty() {
        return 0.0;
    }
    a.intersection(b).count() as f64 / a.union(b).count() as f64
}

pub(in crate::compare) fn is_complaint(words: &[String]) -> bool {
    let meant: Vec<_> = words.iter().filter(|it| !is_among("a an", it)).collect();
    let is_denial = |word: &str| word == "not" || word.ends_with("n't");
    words.iter().any(|it| is_among(ERRORS, it))
        || meant.windows(2).any(|it| is_denial(it[0]) && is_among(ACCEPTABLE, it[1]))
        || words.windows(3).any(|it| it == ["out", "of", "range"])
}

/// Whether it only says that a command was carried out.
pub(super) fn is_confirmation(words: &[String]) -> bool {
    words.iter().any(|it| is_among(CONFIRMATIONS, it))
        && !is_complaint(words)
        && !sense(words).contains("no")
}

pub(in crate::compare) fn is_farewell(words: &[String]) -> bool {
    words.iter().any(|it| is_among(FAREWELLS, it))
}
