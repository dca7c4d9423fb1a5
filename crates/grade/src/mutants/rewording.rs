//! Copies of a model that do the same in other words, as a student's sound program would.

use std::ops::Range;

use super::shown::{self, Purpose};
use super::source::{Source, is_string};
use super::{ChangedFile, Constants};

/// Each word, and one that a student might have used in its place.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 58] = [
    ("enter", "type"), ("type", "enter"), ("input", "entry"), ("insert", "put in"),
    ("choose", "pick"), ("select", "pick"), ("pick", "choose"), ("choice", "option"),
    ("option", "choice"), ("please", "kindly"), ("number", "value"), ("numbers", "values"),
    ("value", "number"), ("values", "numbers"), ("amount", "sum"), ("total", "sum"),
    ("sum", "total"), ("average", "mean"), ("mean", "average"), ("result", "answer"),
    ("answer", "result"), ("correct", "right"), ("incorrect", "wrong"), ("wrong", "incorrect"),
    ("invalid", "bad"), ("error", "problem"), ("sorry", "oops"), ("hello", "hi"), ("hi", "hello"),
    ("goodbye", "bye"), ("bye", "goodbye"), ("thanks", "thank you"), ("welcome", "hello and welcome"),
    ("congratulations", "well done"), ("great", "good"), ("large", "big"), ("big", "large"),
    ("largest", "biggest"), ("smallest", "least"), ("maximum", "largest"), ("minimum", "smallest"),
    ("high", "big"), ("low", "small"), ("again", "once more"), ("guesses", "tries"),
    ("tries", "attempts"), ("attempts", "tries"), ("owed", "to return"), ("due", "to pay"),
    ("remaining", "left"), ("price", "cost"), ("cost", "price"), ("count", "tally"),
    ("must", "has to"), ("got", "had"), ("took", "needed"), ("done", "finished"), ("the", "this"),
];

pub(crate) struct Rewording {
    pub change: &'static str,
    pub files: Vec<ChangedFile>,
}

/// Gives the edits for one string, from the places of its words.
type Style = fn(&str, &[Range<usize>]) -> Vec<(Range<usize>, String)>;

/// Only those that change something.
pub(crate) fn rewordings(sources: &[Source]) -> Vec<Rewording> {
    let kinds: [(&str, &[Purpose], Style); 3] = [
        ("other words in every message", &[Purpose::Message], other_words),
        ("other words in every prompt", &[Purpose::Prompt], other_words),
        (
            "other capitals in messages and prompts",
            &[Purpose::Message, Purpose::Prompt],
            other_capitals,
        ),
    ];
    let typed = Constants::of(sources).words;
    let rewording = |(change, purposes, style)| {
        let files: Vec<_> =
            sources.iter().filter_map(|it| reworded(it, purposes, style, &typed)).collect();
        (!files.is_empty()).then_some(Rewording { change, files })
    };
    kinds.into_iter().filter_map(rewording).collect()
}

/// The words in `typed` stay, since they tell a person what to type.
fn reworded(
    source: &Source,
    purposes: &[Purpose],
    style: Style,
    typed: &[String],
) -> Option<ChangedFile> {
    let mut edits = Vec::new();
    for string in source.nodes().filter(|node| is_string(*node)) {
        let is_free = |word: &Range<usize>| {
            !typed.iter().any(|it| it.eq_ignore_ascii_case(&source.text[word.clone()]))
        };
        let words: Vec<_> = shown::words_of(source, string).filter(is_free).collect();
        if !words.is_empty()
            && shown::purpose(source, string).is_some_and(|it| purposes.contains(&it))
        {
            edits.extend(style(&source.text, &words));
        }
    }
    edits.sort_by_key(|(range, _)| range.start);
    let mut text = source.text.clone();
    for (range, new) in edits.into_iter().rev() {
        text.replace_range(range, &new);
    }
    (text != source.text).then(|| source.changed(&text))
}

/// Where no synonym is known, a word is added.
fn other_words(text: &str, words: &[Range<usize>]) -> Vec<(Range<usize>, String)> {
    let replaced = |range: &Range<usize>| {
        let word = &text[range.clone()];
        let (_, other) = SYNONYMS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word))?;
        let other = if word.starts_with(char::is_uppercase) {
            capitalised(other)
        } else {
            (*other).to_owned()
        };
        Some((range.clone(), other))
    };
    let edits: Vec<_> = words.iter().filter_map(replaced).collect();
    match words.first().filter(|_| edits.is_empty()) {
        Some(first) => {
            let word = &text[first.clone()];
            let added = if word.starts_with(char::is_uppercase) { "Now" } else { "now" };
            vec![(first.clone(), format!("{added} {word}"))]
        }
        None => edits,
    }
}

/// Words all in capitals may be codes or answers, and stay.
fn other_capitals(text: &str, words: &[Range<usize>]) -> Vec<(Range<usize>, String)> {
    let changed = |range: &Range<usize>| {
        let word = &text[range.clone()];
        let other = if word.starts_with(char::is_uppercase) {
            word.to_lowercase()
        } else {
            capitalised(word)
        };
        word.contains(char::is_lowercase).then(|| (range.clone(), other))
    };
    words.iter().take(1).filter_map(changed).collect()
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
