//! Makes wrong answers out of a right one, by the slips that a reader of code makes: off by one,
//! the other boolean, an item too few, the wrong order.

use std::ops::Range;
use std::sync::LazyLock;

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use regex::Regex;

use crate::bank::Snippet;
use crate::patterns::pattern;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?<number>(?:\B-)?[0-9]+(?:\.[0-9]+)?)|\p{Alphabetic}+"));
static INNERMOST: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\[({][^\[\](){}\n]*[\])}]"));
static QUOTED_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](\p{Alphabetic}+)["']"#));

/// Words that are taken for one another.
const FAMILIES: [&[&str]; 4] = [
    &["True", "False"],
    &["int", "float", "str", "bool"],
    &["list", "tuple", "set", "dict"],
    &["yes", "no"],
];

/// Enough to choose from, however long the output is.
const MOST_PLACES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Odds {
    Likely,
    Possible,
    Remote,
}

/// One slip: `text` in the place of part of the output.
struct Slip {
    place: Range<usize>,
    text: String,
    odds: Odds,
}

/// Wrong outputs, the best first. Some may repeat.
pub(super) fn slips(output: &str, snippet: &Snippet, rng: &mut impl Rng) -> Vec<String> {
    let mut slips = Vec::new();
    let mut add = |place: Range<usize>, texts: Vec<(String, Odds)>| {
        let changes = texts.into_iter().filter(|(text, _)| *text != output[place.clone()]);
        slips.extend(changes.map(|(text, odds)| Slip { place: place.clone(), text, odds }));
    };
    for found in TOKEN.captures_iter(output).take(MOST_PLACES) {
        let token = found.get_match();
        let texts = match found.name("number") {
            Some(_) => numbers(token.as_str(), &snippet.code, rng),
            None => words(token.as_str(), &snippet.code),
        };
        add(token.range(), texts);
    }
    for found in INNERMOST.find_iter(output).take(MOST_PLACES) {
        let inside = found.start() + 1..found.end() - 1;
        if inside.is_empty() {
            add(inside, vec![("0".into(), Odds::Possible), ("None".into(), Odds::Remote)]);
        } else {
            add(inside.clone(), sequences(&output[inside], ", "));
        }
    }
    add(0..output.len(), sequences(output, "\n"));
    add(0..output.len(), vec![("None".into(), Odds::Remote)]);

    slips.shuffle(rng);
    slips.sort_by_key(|slip| slip.odds);
    let alone = slips.iter().map(|slip| with(output, &[slip]));
    square(output, &slips).into_iter().flatten().chain(alone).collect()
}

/// Two slips apart and together. With the right answer they are the corners of a square, so none
/// stands out as the one that the others were made from.
fn square(output: &str, slips: &[Slip]) -> Option<[String; 3]> {
    let one = slips.first()?;
    let is_apart =
        |other: &Slip| other.place.end < one.place.start || one.place.end < other.place.start;
    let other = slips.iter().find(|other| other.odds == one.odds && is_apart(other))?;
    let both = if one.place.start < other.place.start { [one, other] } else { [other, one] };
    Some([with(output, &[one]), with(output, &[other]), with(output, &both)])
}

/// `slips` are in the order of their places.
fn with(output: &str, slips: &[&Slip]) -> String {
    let mut text = output.to_owned();
    for slip in slips.iter().rev() {
        text.replace_range(slip.place.clone(), &slip.text);
    }
    text
}

fn numbers(number: &str, code: &str, rng: &mut impl Rng) -> Vec<(String, Odds)> {
    let (whole, decimals) = number.split_at(number.find('.').unwrap_or(number.len()));
    let Ok(value) = whole.parse::<i64>().map(i128::from) else { return Vec::new() };
    // A run of four with the answer anywhere in it: the middle one is no better a guess.
    let lowest = value - rng.random_range(0..4);
    let lowest = if value >= 0 { lowest.max(0) } else { lowest };
    let width = if whole.starts_with('0') { whole.len() } else { 0 };
    let run = (lowest..lowest + 4).map(|near| {
        let odds = if near.abs_diff(value) == 1 { Odds::Likely } else { Odds::Possible };
        (format!("{near:0width$}{decimals}"), odds)
    });
    let mut texts: Vec<_> = run.collect();
    match decimals.len() {
        0 if code.contains('/') => texts.push((format!("{whole}.0"), Odds::Likely)),
        0 => {}
        1..=2 => texts.push((whole.to_owned(), Odds::Likely)),
        _ => {
            let rounded = format!("{:.2}", number.parse::<f64>().unwrap_or_default());
            let rounded = rounded.strip_suffix('0').unwrap_or(&rounded);
            texts.push((rounded.to_owned(), Odds::Likely));
        }
    }
    texts
}

fn words(word: &str, code: &str) -> Vec<(String, Odds)> {
    let all = |words: &[&str], odds| words.iter().map(|one| ((*one).to_owned(), odds)).collect();
    if let Some(family) = FAMILIES.iter().find(|family| family.contains(&word)) {
        return all(family, Odds::Likely);
    }
    match word {
        "None" => return all(&["0", "False", "[]"], Odds::Likely),
        "class" => return Vec::new(),
        _ => {}
    }
    let quoted = QUOTED_WORD.captures_iter(code).take(MOST_PLACES);
    let mut texts: Vec<_> = quoted.map(|found| (found[1].to_owned(), Odds::Likely)).collect();
    let letters: Vec<char> = word.chars().collect();
    if let [first, .., last] = letters[..] {
        texts.push((letters[1..].iter().collect(), Odds::Possible));
        texts.push((letters[..letters.len() - 1].iter().collect(), Odds::Possible));
        texts.push((letters.iter().rev().collect(), Odds::Possible));
        texts.push((first.into(), Odds::Remote));
        texts.push((last.into(), Odds::Remote));
    }
    let recases = ["upper", "lower", "title", "capitalize", "case"].map(|name| code.contains(name));
    let odds = if recases.contains(&true) { Odds::Likely } else { Odds::Remote };
    texts.extend([word.to_uppercase(), word.to_lowercase()].map(|text| (text, odds)));
    texts
}

/// The items of a list, or the lines of the output, one short or the wrong way round.
fn sequences(text: &str, separator: &str) -> Vec<(String, Odds)> {
    let items: Vec<_> = text.split(separator).collect();
    if items.len() < 2 {
        return Vec::new();
    }
    let reversed: Vec<_> = items.iter().rev().copied().collect();
    let changed = [&items[1..], &items[..items.len() - 1], &reversed];
    changed.iter().map(|items| (items.join(separator), Odds::Likely)).collect()
}
