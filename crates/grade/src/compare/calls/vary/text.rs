//! Texts like those that one place of the examples holds.

use std::sync::LazyLock;

use rand::RngExt;
use rand::seq::SliceRandom;
use regex::Regex;

use super::{Context, Draw, are_few, count_distinct};
use crate::value::Value;

/// A word, a number, or what lies between them.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\p{Alphabetic}+|[0-9]+|[^\p{Alphabetic}0-9]+").expect("it is valid")
});

pub(super) struct Texts {
    examples: Vec<String>,
    /// Examples that the model tests for by name, and what else it tests for in their place.
    choices: Vec<String>,
    kind: Kind,
    /// The letters of new words.
    alphabet: Vec<char>,
    shortest: usize,
    longest: usize,
    /// Whether a character may be added, dropped or moved anywhere.
    is_free: bool,
}

#[derive(PartialEq, Eq)]
enum Kind {
    /// Names and codes, of which we can't make up more.
    Labels,
    /// One word, or a sentence.
    Words,
    /// Such as a date or an address: only its words and numbers change.
    Pattern,
}

impl Texts {
    pub fn new(all: Vec<String>, context: Context) -> Self {
        let counts = || all.iter().map(|it| it.chars().count());
        let (shortest, longest) = (counts().min().unwrap_or(0), counts().max().unwrap_or(0));
        let is_fixed = shortest == longest && (longest == 1 || count_distinct(&all) > 2);
        let is_named = |text: &String| {
            let is_in_model =
                || context.literals.all.iter().any(|it| it.text.eq_ignore_ascii_case(text));
            !text.is_empty()
                && (context.literals.is_choice(text) || (text.len() > 1 && is_in_model()))
        };
        let (mut choices, examples): (Vec<_>, Vec<_>) = all.iter().cloned().partition(is_named);
        let known: Vec<&str> = choices.iter().map(String::as_str).collect();
        let others = context.literals.other_choices(&known);
        let cased: Vec<_> = others
            .iter()
            .map(|it| {
                if it.len() > 1 && !it.contains(char::is_uppercase) {
                    cased_like(it, known[0])
                } else {
                    it.clone()
                }
            })
            .collect();
        choices.extend(cased);
        let is_capital = |text: &String| text.starts_with(char::is_uppercase);
        // Not every run of these letters is a Roman numeral.
        let is_roman = |text: &String| text.chars().all(|it| "IVXLCDM".contains(it));
        let is_sentence = |text: &String| {
            pieces(text).all(|it| is_word(it) || it.contains(' ') || ".!?'".contains(it))
        };
        let kind = match () {
            () if examples.iter().any(|it| it.contains(|it: char| it.is_ascii_digit())) => {
                Kind::Pattern
            }
            () if context.is_inner && (examples.iter().all(is_capital) || are_few(&examples)) => {
                Kind::Labels
            }
            () if examples.iter().all(is_roman)
                || !examples.concat().contains(char::is_alphabetic) =>
            {
                Kind::Labels
            }
            () if examples.iter().all(is_sentence) => Kind::Words,
            () => Kind::Pattern,
        };
        let has_one_form =
            kind == Kind::Pattern && examples.iter().all(|it| have_one_form(it, &examples[0]));
        Self {
            alphabet: alphabet(&all),
            shortest: if is_fixed {
                longest
            } else {
                usize::from(shortest > 0 && (context.is_inner || kind != Kind::Words))
            },
            longest: if is_fixed { longest } else { longest.max(5) },
            is_free: context.is_predicate
                && !context.is_inner
                && kind != Kind::Words
                && !has_one_form,
            examples,
            choices,
            kind,
        }
    }

    pub fn allows(&self, text: &str) -> bool {
        let is_new_word =
            || is_word(text) && self.fits(text) && self.examples.iter().any(|it| is_like(it, text));
        let is_in_range = || {
            let numbers = || self.examples.iter().filter_map(|it| it.parse::<u64>().ok());
            text.parse().is_ok_and(|it| numbers().min() <= Some(it) && Some(it) <= numbers().max())
        };
        self.examples.iter().chain(&self.choices).any(|it| it == text)
            || (self.kind == Kind::Words && is_new_word())
            || (self.kind == Kind::Pattern && is_in_range())
    }

    pub fn draw(&self, draw: &mut Draw) -> String {
        let choice = draw.one_of(&self.choices);
        let Some(example) =
            draw.one_of(&self.examples).filter(|_| choice.is_none() || draw.chance(0.6))
        else {
            return choice.unwrap_or_default();
        };
        let made = (0..10).map(|_| match self.kind {
            _ if self.is_free && draw.chance(0.6) => {
                self.edited(&example, &self.examples.concat(), draw)
            }
            Kind::Labels => example.clone(),
            Kind::Words => self.sentence(&example, draw),
            Kind::Pattern => self.in_pattern(&example, draw),
        });
        made.into_iter().find(|it| self.fits(it)).unwrap_or(example)
    }

    fn fits(&self, text: &str) -> bool {
        (self.shortest..=self.longest).contains(&text.chars().count())
    }

    /// With the example's punctuation and capitals, and as many words as it has or fewer.
    fn sentence(&self, example: &str, draw: &mut Draw) -> String {
        let mut parts: Vec<_> = pieces(example).collect();
        let words = |text: &str| pieces(text).filter(|it| is_word(it)).count();
        let count = words(example);
        // Such as a first and a last name.
        let is_fixed = count > 1
            && self.examples.iter().all(|it| words(it) == count)
            && count <= self.examples.len() + 1;
        if count == 0 || (!is_fixed && draw.chance(0.03)) {
            return if count == 0 { example.to_owned() } else { String::new() };
        }
        let dropped = if is_fixed { 0 } else { count - draw.between(1, count) };
        let first = parts.iter().position(|it| is_word(it)).unwrap_or(0);
        parts.drain(first + 1..first + 1 + 2 * dropped);
        let mut made: Vec<String> = Vec::new();
        let mut next = |part: &str| {
            let repeat = draw.one_of(&made).filter(|_| draw.chance(draw.ties));
            let word = repeat
                .unwrap_or_else(|| self.word(if count == 1 { self.longest } else { 6 }, draw));
            made.push(word.clone());
            cased_like(&word, part)
        };
        parts
            .into_iter()
            .map(|part| if is_word(part) { next(part) } else { part.to_owned() })
            .collect()
    }

    fn word(&self, longest: usize, draw: &mut Draw) -> String {
        let known: Vec<_> =
            self.examples.iter().flat_map(|it| pieces(it)).filter(|it| is_word(it)).collect();
        let known = draw.one_of(&known).unwrap_or_default().to_lowercase();
        let texts = draw
            .earlier
            .iter()
            .filter_map(|it| if let Value::Text(it) = it { Some(it.to_lowercase()) } else { None });
        let earlier: Vec<_> = texts.filter(|it| is_word(it)).collect();
        let mut earlier: Vec<_> =
            draw.one_of(&earlier).unwrap_or_else(|| known.clone()).chars().collect();
        let count = draw.between(self.shortest.clamp(1, longest), longest);
        // Few letters give many repeats.
        let variety = draw.between(2, 12);
        let letters: Vec<_> = (0..variety).filter_map(|_| draw.one_of(&self.alphabet)).collect();
        let mut word: Vec<_> = (0..count).filter_map(|_| draw.one_of(&letters)).collect();
        match draw.rng.random_range(0..10) {
            0..2 => return known,
            2..4 => {
                return self.edited(&String::from_iter(earlier), &String::from_iter(letters), draw);
            }
            4 => {
                earlier.shuffle(&mut draw.rng);
                word = earlier;
            }
            5 if !earlier.is_empty() => {
                let start = draw.rng.random_range(0..earlier.len());
                word = earlier.into_iter().skip(start).take(count).collect();
            }
            6 => (0..word.len() / 2).for_each(|at| word[count - 1 - at] = word[at]),
            _ => {}
        }
        word.into_iter().collect()
    }

    /// Each word is one that an example has in its place, and each number lies between theirs.
    fn in_pattern(&self, example: &str, draw: &mut Draw) -> String {
        let own: Vec<_> = pieces(example).collect();
        let alike = self.examples.iter().filter(|it| have_one_form(it, example));
        let alike: Vec<Vec<_>> = alike.map(|it| pieces(it).collect()).collect();
        let is_date = own.iter().filter(|it| is_number(it)).count() >= 3;
        let piece = |at: usize| {
            let seen: Vec<&str> = alike.iter().map(|it| it[at]).collect();
            let chosen = draw.one_of(&seen).unwrap_or_default();
            let radix = if seen.iter().all(|it| it.len() > 2 && it.bytes().all(|it| it <= b'1')) {
                2
            } else {
                10
            };
            let numbers: Vec<_> =
                seen.iter().filter_map(|it| u64::from_str_radix(it, radix).ok()).collect();
            let (Some(&least), Some(&most)) = (numbers.iter().min(), numbers.iter().max()) else {
                return chosen.to_owned();
            };
            let least = if most < 100 && seen.len() < 3 { least.min(1) } else { least };
            let number = draw.rng.random_range(least..=most);
            // Not every month has these days.
            let number = if is_date && most <= 31 { number.min(28) } else { number };
            let is_padded = seen.iter().all(|it| it.len() == chosen.len()) && own.len() > 1;
            let width = if is_padded || seen.iter().any(|it| it.len() > 1 && it.starts_with('0')) {
                chosen.len()
            } else {
                0
            };
            if radix == 2 { format!("{number:0width$b}") } else { format!("{number:0width$}") }
        };
        (0..own.len()).map(piece).collect()
    }

    /// With a few characters added from `stock`, dropped, changed or swapped.
    fn edited(&self, text: &str, stock: &str, draw: &mut Draw) -> String {
        let (mut letters, stock): (Vec<char>, Vec<char>) =
            (text.chars().collect(), stock.chars().collect());
        for _ in 0..draw.between(1, 3) {
            let (at, Some(new)) = (draw.rng.random_range(0..=letters.len()), draw.one_of(&stock))
            else {
                break;
            };
            match draw.rng.random_range(0..4) {
                0 if at < letters.len() && letters.len() > 1 => drop(letters.remove(at)),
                1 if at < letters.len() => letters[at] = new,
                2 if at + 1 < letters.len() => letters.swap(at, at + 1),
                _ if letters.len() < self.longest => letters.insert(at, new),
                _ => {}
            }
        }
        letters.into_iter().collect()
    }
}

/// Whether both are numbers, or both are words with the same capitals.
pub(super) fn is_like(a: &str, b: &str) -> bool {
    is_number(a) == is_number(b) && (is_number(a) || cased_like(&a.to_lowercase(), b) == a)
}

/// Whether they differ only in their words and numbers.
fn have_one_form(a: &str, b: &str) -> bool {
    let is_alike = |(a, b)| a == b || (is_word(a) && is_word(b)) || (is_number(a) && is_number(b));
    pieces(a).count() == pieces(b).count() && pieces(a).zip(pieces(b)).all(is_alike)
}

fn pieces(text: &str) -> impl Iterator<Item = &str> {
    PIECE.find_iter(text).map(|it| it.as_str())
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// `word`, with capitals where `model` has them. One in capitals throughout gives another.
fn cased_like(word: &str, model: &str) -> String {
    let is_all_capitals = model.contains(char::is_uppercase) && !model.contains(char::is_lowercase);
    let capitals = model.chars().map(char::is_uppercase).chain(std::iter::repeat(is_all_capitals));
    let letter = |(letter, is_capital): (char, bool)| {
        if is_capital { letter.to_ascii_uppercase() } else { letter }
    };
    word.chars().zip(capitals).map(letter).collect()
}

/// All of a to z, unless the examples keep to a few letters, as DNA or the moves of a robot do.
fn alphabet(examples: &[String]) -> Vec<char> {
    let all = examples.concat();
    let mut letters: Vec<_> = all.to_lowercase().chars().filter(|it| it.is_alphabetic()).collect();
    let is_code = !all.contains(char::is_lowercase)
        || (letters.len() > 3 && letters.iter().all(|it| "acgtu".contains(*it)));
    let is_narrow = are_few(&letters) && count_distinct(&letters) <= 4;
    if !is_code && !is_narrow {
        letters.truncate(26);
        letters.extend('a'..='z');
    }
    letters
}
