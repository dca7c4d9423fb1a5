//! Makes up the numbers and words of examples. An *odd* one is what a handout may not allow: zero,
//! a negative or large number, or text with capitals, digits and punctuation.

use std::sync::LazyLock;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use regex::Regex;

use super::reads::regex;
use crate::mutants::Constants;

#[rustfmt::skip]
const WORDS: [&str; 10] =
    ["apple", "level", "banana", "Ada", "river", "noon", "Orange", "cat", "house", "stone"];

/// In a prompt, such as `(y/n)`.
static OFFERED: LazyLock<Regex> = LazyLock::new(|| regex(r"[(\[](\w+(?:/\w+)+)[)\]]"));
static RANGE: LazyLock<Regex> = LazyLock::new(|| regex(r"(\d{1,9}) *(?:-|to|and) *(\d{1,9})"));

pub(super) struct Values {
    /// With a fixed seed, so that a model always gets the same draft.
    pub rng: ChaCha8Rng,
    pub constants: Constants,
}

impl Values {
    pub(super) fn new(constants: Constants) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(0), constants }
    }

    /// `template` is as [`super::reads`] describes it.
    pub(super) fn fill(&mut self, template: &str, prompt: &str, is_odd: bool) -> String {
        let mut parts = template.split('%');
        let mut line = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let mut rest = part.chars();
            line += &self.value(rest.next().unwrap_or('%'), prompt, is_odd);
            line += rest.as_str();
        }
        line
    }

    fn value(&mut self, code: char, prompt: &str, is_odd: bool) -> String {
        let mut several = |code, fewest| {
            let count = self.rng.random_range(fewest..=5);
            (0..count).map(|_| self.value(code, "", is_odd)).collect::<Vec<_>>().join(" ")
        };
        match code {
            'l' => several('d', 3),
            't' => several('s', 2),
            'd' => self.number(prompt, is_odd).to_string(),
            'f' => {
                let fraction = [0.0, 0.5, 0.25].choose(&mut self.rng).unwrap_or(&0.0);
                (self.number(prompt, is_odd) as f64 + fraction).to_string()
            }
            'c' => self.rng.random_range('a'..='z').to_string(),
            'w' => {
                let words: Vec<String> = match OFFERED.captures(prompt) {
                    Some(found) => found[1].split('/').map(str::to_lowercase).collect(),
                    None => self.constants.words.clone(),
                };
                let words: Vec<_> = words.into_iter().filter(|it| !it.trim().is_empty()).collect();
                words.choose(&mut self.rng).cloned().unwrap_or_else(|| self.value('s', "", false))
            }
            's' if is_odd => ["Hello, World!", "abc123", "TWO  spaces", "x"]
                [self.rng.random_range(0..4)]
            .to_owned(),
            's' => WORDS[self.rng.random_range(0..WORDS.len())].to_owned(),
            other => other.to_string(),
        }
    }

    /// A plain one is above 0, and within a range that the prompt gives.
    fn number(&mut self, prompt: &str, is_odd: bool) -> i64 {
        let ends = |it: regex::Captures| Some(it[1].parse::<i64>().ok()?..=it[2].parse().ok()?);
        let range = RANGE.captures(prompt).and_then(ends).filter(|it| !it.is_empty());
        let compared =
            self.constants.compared.choose(&mut self.rng).map(|it| it.clamp(-1e9, 1e9) as i64);
        let is_plain = |it: &i64| range.as_ref().map_or(*it > 0, |range| range.contains(it));
        let near = compared.map(|it| it + [0, 0, 0, 1, -1, 3, -3][self.rng.random_range(0..7)]);
        match (near.filter(|it| is_odd || is_plain(it)), self.rng.random_range(0..6)) {
            (Some(near), 0..=2) => near,
            _ if is_odd => [0, -1, -7, 1000][self.rng.random_range(0..4)],
            (_, 3) => self.rng.random_range(range.unwrap_or(10..=99)),
            _ => self.rng.random_range(range.unwrap_or(2..=9)),
        }
    }
}
