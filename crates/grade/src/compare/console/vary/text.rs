//! Words and sentences like those that one place of the examples holds.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Draw;

/// Changing text around one of these could unbalance it.
const PAIRED: [char; 9] = ['"', '\\', '(', ')', '[', ']', '{', '}', '@'];
#[rustfmt::skip]
const NUMERALS: [(u32, &str); 13] = [
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"),
    (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
];

#[derive(Debug, Clone)]
pub(super) struct Texts {
    examples: Vec<String>,
    /// What a changed character may become.
    alphabet: Vec<char>,
    /// Every character counts, as in a string of brackets, and not only those of words.
    is_symbols: bool,
}

impl Texts {
    pub fn new(examples: Vec<String>) -> Self {
        let all: Vec<char> = examples.concat().chars().filter(|it| *it != ' ').collect();
        let letters: Vec<_> =
            all.iter().flat_map(|it| it.to_lowercase()).filter(|it| it.is_alphabetic()).collect();
        let is_symbols = all.iter().filter(|it| it.is_alphanumeric()).count() * 3 < all.len();
        let mut alphabet: BTreeSet<char> =
            if is_symbols { &all } else { &letters }.iter().copied().collect();
        // Few letters in much text, as in a strand of DNA, are all that may be used.
        if !is_symbols && (alphabet.len() > 6 || letters.len() < alphabet.len() * 2 + 2) {
            alphabet.extend('a'..='z');
        }
        Self { examples, alphabet: alphabet.into_iter().collect(), is_symbols }
    }

    pub fn draw(&self, draw: &mut Draw) -> String {
        let example = self.examples.choose(&mut draw.rng).cloned().unwrap_or_default();
        if self.examples.concat().len() > 3
            && self.examples.concat().chars().all(|it| "IVXLCDM".contains(it))
        {
            let most = if draw.is_small { 50 } else { 3999 };
            return roman(draw.rng.random_range(1..=most));
        }
        let lengths = || self.examples.iter().map(|it| it.chars().count());
        let fits = |text: &String| {
            let is_one_length = self.examples.len() > 1 && lengths().min() == lengths().max();
            let shortest = if is_one_length { lengths().min() } else { Some(1) };
            (shortest..=lengths().max()).contains(&Some(text.chars().count()))
        };
        // A name that was added is then looked up, and a letter is one that the sentence has.
        let mut earlier: Vec<_> =
            draw.words.iter().flat_map(|it| it.split(' ')).map(str::to_owned).collect();
        if lengths().all(|it| it == 1) {
            earlier = earlier
                .concat()
                .chars()
                .filter(|it| it.is_alphabetic())
                .map(String::from)
                .collect();
        }
        earlier.retain(|it| fits(it) && it.chars().all(char::is_alphabetic));
        if let Some(word) = earlier.choose(&mut draw.rng).filter(|_| draw.rng.random_bool(0.5)) {
            return cased_like(word, &example);
        }
        let changed = (0..10).map(|_| self.plainer(self.changed(&example, draw), draw)).find(fits);
        changed.unwrap_or(example)
    }

    /// Now and then without its capitals or its digits, where some example does without them.
    fn plainer(&self, mut text: String, draw: &mut Draw) -> String {
        let is_optional = |is_kind: fn(char) -> bool| {
            self.examples.iter().any(|it| !it.contains(is_kind) && it.contains(char::is_alphabetic))
        };
        if is_optional(char::is_uppercase) && draw.rng.random_bool(0.15) {
            text = text.to_lowercase();
        }
        let is_one_word = text.chars().all(char::is_alphanumeric);
        if is_one_word && is_optional(char::is_numeric) && draw.rng.random_bool(0.2) {
            text.retain(|it| !it.is_numeric());
        }
        text
    }

    fn changed(&self, example: &str, draw: &mut Draw) -> String {
        if self.is_symbols {
            return self.changed_word(example, draw);
        }
        let mut words: Vec<_> = example.split(' ').map(str::to_owned).collect();
        let counts = || self.examples.iter().map(|it| it.split(' ').count());
        let is_plain = !self.examples.iter().any(|it| it.contains(PAIRED));
        let is_prose = self.examples.iter().all(|it| !it.contains(|it: char| it.is_ascii_digit()));
        if is_plain && is_prose && counts().min() != counts().max() && draw.rng.random_bool(0.6) {
            let all: Vec<_> = self.examples.iter().flat_map(|it| it.split_whitespace()).collect();
            let count =
                draw.rng.random_range(counts().min().unwrap_or(1)..=counts().max().unwrap_or(1));
            words = (0..count)
                .filter_map(|_| all.choose(&mut draw.rng))
                .map(|it| (*it).to_owned())
                .collect();
        }
        let chance = (1.5 / words.len() as f64).min(0.9);
        let mut changed = String::new();
        for piece in words.join(" ").split_inclusive(|it: char| !it.is_alphabetic()) {
            let word = piece.trim_end_matches(|it: char| !it.is_alphabetic());
            let is_escape = changed.ends_with('\\');
            match !word.is_empty() && !is_escape && draw.rng.random_bool(chance) {
                true => {
                    changed += &cased_like(&self.changed_word(&word.to_lowercase(), draw), word)
                }
                false => changed += word,
            }
            changed += &piece[word.len()..];
        }
        changed
    }

    fn changed_word(&self, word: &str, draw: &mut Draw) -> String {
        let (mut letters, rng): (Vec<char>, _) = (word.chars().collect(), &mut draw.rng);
        // Mistakes in a range of letters show at its ends.
        let ends: Vec<_> = self.alphabet.iter().copied().filter(|it| "az".contains(*it)).collect();
        for _ in 0..rng.random_range(1..=2) {
            let from =
                if !ends.is_empty() && rng.random_bool(0.25) { &ends } else { &self.alphabet };
            let (Some(&new), false) = (from.choose(rng), letters.is_empty()) else { break };
            let at = rng.random_range(0..letters.len());
            match rng.random_range(0..10) {
                0 | 1 => letters[at] = new,
                2 => letters.insert(at, letters[at]),
                3 => letters.insert(at, new),
                4 if letters.len() > 1 => drop(letters.remove(at)),
                5 => letters.truncate(at + 1),
                6 => letters.shuffle(rng),
                7 => {
                    letters.iter_mut().for_each(|it| *it = *self.alphabet.choose(rng).unwrap_or(it))
                }
                _ => {
                    let half = letters[..letters.len() / 2].to_vec();
                    letters.iter_mut().rev().zip(half).for_each(|(last, first)| *last = first);
                }
            }
        }
        letters.into_iter().collect()
    }
}

/// `word`, with capitals where `example` has them.
fn cased_like(word: &str, example: &str) -> String {
    let capitals: Vec<_> = example.chars().map(char::is_uppercase).collect();
    let is_all_capitals = capitals.len() > 1 && capitals.last() == Some(&true);
    let cased = |(at, letter): (usize, char)| match capitals.get(at).unwrap_or(&is_all_capitals) {
        true => letter.to_uppercase().to_string(),
        false => letter.to_lowercase().to_string(),
    };
    word.chars().enumerate().map(cased).collect()
}

/// Any other mix of these letters would be no numeral.
fn roman(mut number: u32) -> String {
    let mut numeral = String::new();
    for (value, letters) in NUMERALS {
        numeral += &letters.repeat((number / value) as usize);
        number %= value;
    }
    numeral
}
