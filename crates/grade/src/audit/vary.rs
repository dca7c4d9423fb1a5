//! Makes a probe from another by a few small changes: to the model's constants and their
//! neighbours, to ties, and to what the screen showed.
//!
//! It goes further than `compare` varies its examples, or it could not find what those cases miss.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use gradeline_console::clock::Seed;
use gradeline_console::session::call::Call;
use gradeline_console::session::{Input, Keys};
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use regex::Regex;

use super::behaviour::NUMBER;
use super::probe::{Probe, keys};
use super::search::Sample;
use crate::mutants::{Constants, Source};

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\pL+").expect("a valid pattern"));
/// In a call: a string, or else a name, whose digits are no numbers, or else a number.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"\\]*"|'[^'\\]*'|[\pL_]\w*|(?:\B-)?[0-9]+(?:\.[0-9]+)?"#)
        .expect("a valid pattern")
});
/// A list whose items are plain values, or tuples or lists of them.
static LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\[{]((?:[^\[\]{}]|\[[^\[\]]*\])+)[\]}]|[(,] *\(((?:[^()]|\([^()]*\))*,(?:[^()]|\([^()]*\))*)\)").expect("a valid pattern")
});
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?:"[^"]*"|'[^']*'|\([^()]*\)|\[[^\[\]]*\]|[^,])+"#).expect("a valid pattern")
});

pub(super) struct Varier {
    random: ChaCha8Rng,
    constants: Constants,
    pub is_random: bool,
    reads_clock: bool,
    folds_case: bool,
    /// The lines that the tests type at each prompt.
    answers: BTreeMap<String, Vec<String>>,
    /// Whether the tests give a negative number, or the model looks for one.
    has_negatives: bool,
}

/// The numbers around the one that is being changed.
struct Surroundings {
    given: Vec<f64>,
    printed: Vec<f64>,
}

impl Varier {
    pub(super) fn new(sources: &[Source], seed: Seed) -> Self {
        let mentions = |words: &[&str]| {
            sources.iter().any(|it| words.iter().any(|word| it.text.contains(word)))
        };
        let constants = Constants::of(sources);
        Self {
            random: ChaCha8Rng::seed_from_u64(seed.value()),
            is_random: mentions(&["rand", "Random", "shuffle", ".sample", "secrets"]),
            reads_clock: mentions(&["time", "Time", "clock", "chrono", "Instant"]),
            folds_case: mentions(&["lower", "upper", "Lower", "Upper", "case"]),
            has_negatives: constants.compared.iter().any(|it| *it < 0.0)
                || mentions(&["< 0", "<0", "<= 0", ">= 0", "abs", "negative"]),
            constants,
            answers: BTreeMap::new(),
        }
    }

    /// Learns from the tests' own probes what may be typed.
    pub(super) fn learn(&mut self, samples: &[Sample]) {
        for sample in samples {
            self.has_negatives |=
                numbers(&sample.probe.shown().to_string()).iter().any(|it| *it < 0.0);
            for (index, input) in sample.probe.inputs.iter().enumerate() {
                if let Some(Keys::Line(line)) = keys(input) {
                    self.answers.entry(prompt(sample, index)).or_default().push(line.clone());
                }
            }
        }
    }

    /// A variation, and the index of the sample that it comes from.
    pub(super) fn vary(
        &mut self,
        samples: &[Sample],
        promising: &[usize],
    ) -> Option<(Probe, usize)> {
        let index = match promising.choose(&mut self.random) {
            Some(index) if self.random.random_bool(0.6) => *index,
            _ => self.index(samples.len())?,
        };
        let parent = &samples[index];
        let mut probe = parent.probe.clone();
        for _ in 0..*[1, 1, 2, 3].choose(&mut self.random)? {
            self.change(&mut probe, parent);
        }
        // The run may now need more lines. Those that it does not take are dropped afterwards.
        if !probe.is_piped() {
            probe
                .inputs
                .extend(parent.probe.inputs.iter().filter(|it| keys(it).is_some()).cloned());
        }
        Some((probe, index))
    }

    fn index(&mut self, length: usize) -> Option<usize> {
        (length > 0).then(|| self.random.random_range(0..length))
    }

    fn change(&mut self, probe: &mut Probe, parent: &Sample) -> Option<()> {
        let around = Surroundings {
            given: numbers(&probe.shown().to_string()),
            printed: numbers(&parent.behaviour.screens.join("\n")),
        };
        if self.is_random && self.random.random_ratio(1, 6) {
            probe.reseed(self.random.random());
            return Some(());
        }
        let index = self.index(probe.inputs.len() + probe.args.len())?;
        let prompt = prompt(parent, index);
        let Some(input) = probe.inputs.get_mut(index) else {
            let argument = &mut probe.args[index - probe.inputs.len()];
            *argument =
                self.other_text(argument, &around).filter(|_| !argument.starts_with("--"))?;
            return Some(());
        };
        match (input, self.random.random_range(0..12)) {
            (Input::Call(calls), _) => *calls = vec![self.other_call(calls.first()?, &around)?],
            (Input::Type { think, .. }, 0) if self.reads_clock => {
                let seconds = self
                    .constants
                    .numbers
                    .iter()
                    .chain(&[1.0, 2.0, 61.0])
                    .filter(|it| (0.0..4000.0).contains(*it));
                let seconds = **seconds.collect::<Vec<_>>().choose(&mut self.random)?;
                *think =
                    Duration::from_secs_f64(seconds + [0.0, 0.5, 1.0].choose(&mut self.random)?);
            }
            (Input::Type { keys: Keys::Line(_), .. }, 1) => drop(probe.inputs.remove(index)),
            (Input::Type { keys: Keys::Line(_), .. }, 2) => {
                probe.inputs.insert(index, probe.inputs[index].clone())
            }
            (Input::Type { keys: Keys::Line(line), .. }, 3) => {
                line.clone_from(self.answers.get(&prompt)?.choose(&mut self.random)?)
            }
            (Input::Type { keys: Keys::Line(line), .. }, 4 | 5)
                if !self.constants.words.is_empty() =>
            {
                line.clone_from(self.constants.words.choose(&mut self.random)?);
            }
            (Input::Type { keys: Keys::Line(line), .. }, _) => {
                *line = self.other_text(line, &around)?
            }
            _ => {}
        }
        Some(())
    }

    fn other_call(&mut self, call: &Call, around: &Surroundings) -> Option<Call> {
        match call {
            Call::Piped { source, stdin } => {
                Some(Call::Piped { source: source.clone(), stdin: self.other_text(stdin, around)? })
            }
            _ => self.other_code(call.shown()?, around).map(Call::Source),
        }
    }

    fn other_code(&mut self, code: &str, around: &Surroundings) -> Option<String> {
        let lists: Vec<_> =
            LIST.captures_iter(code).filter_map(|it| it.get(1).or(it.get(2))).collect();
        if let Some(list) =
            lists.choose(&mut self.random).filter(|_| self.random.random_ratio(1, 3))
        {
            let mut items: Vec<_> =
                ITEM.find_iter(list.as_str()).map(|it| it.as_str().trim()).collect();
            let index = self.index(items.len())?;
            match self.random.random_range(0..4) {
                0 => items.insert(index, items[index]),
                1 => items.truncate(index),
                _ => drop(items.remove(index)),
            }
            let comma =
                if items.len() == 1 && code[list.end()..].starts_with(')') { "," } else { "" };
            return Some(replaced(code, list.range(), &(items.join(", ") + comma)));
        }
        let is_value = |text: &str| !text.starts_with(|it: char| it.is_alphabetic() || it == '_');
        let literals: Vec<_> = LITERAL.find_iter(code).filter(|it| is_value(it.as_str())).collect();
        let literal = literals.choose(&mut self.random)?;
        let quote = usize::from(literal.as_str().starts_with(['"', '\'']));
        let range = literal.start() + quote..literal.end() - quote;
        let new =
            self.other_text(&code[range.clone()], around).filter(|it| !it.contains(['"', '\'']))?;
        let new = replaced(code, range, &new);
        // A function that is given a sorted list may rely on that.
        let is_sorted = |code| {
            LIST.find_iter(code)
                .map(|it| numbers(it.as_str()))
                .map(|it| it.len() > 2 && (it.is_sorted() || it.iter().rev().is_sorted()))
        };
        let keeps_order = is_sorted(code).zip(is_sorted(&new)).all(|(was, is)| is || !was);
        keeps_order.then_some(new)
    }

    /// With one number or word changed.
    fn other_text(&mut self, text: &str, around: &Surroundings) -> Option<String> {
        let parts: Vec<_> = NUMBER.find_iter(text).chain(WORD.find_iter(text)).collect();
        let part = parts.choose(&mut self.random)?;
        let new = match part.as_str().parse::<f64>().ok().filter(|it| it.is_finite()) {
            Some(value) => {
                let decimals = part.as_str().split_once('.').map_or(0, |(_, it)| it.len().min(9));
                let other = self.other_number(value, decimals, around)?;
                let is_allowed =
                    (other >= 0.0 || self.has_negatives) && other.abs() <= value.abs().max(1e9);
                is_allowed.then(|| format!("{:.decimals$}", other + 0.0))?
            }
            None => self.other_word(part.as_str())?,
        };
        Some(replaced(text, part.range(), &new))
    }

    fn other_number(&mut self, value: f64, decimals: usize, around: &Surroundings) -> Option<f64> {
        let random = &mut self.random;
        let step = [0.0, 0.0, 1.0, -1.0].choose(random)? * 0.1_f64.powi(decimals as i32);
        let others = around.given.iter().sum::<f64>() - value;
        let Constants { compared, numbers, .. } = &self.constants;
        let base = match random.random_range(0..10) {
            0..=2 => *compared.choose(random)?,
            3 => *numbers.choose(random)?,
            // So that a running total lands on a constant.
            4 => compared.choose(random)? - others,
            5 => *around.given.choose(random)?,
            6 => *around.printed.choose(random)?,
            7 => value + [1.0, -1.0].choose(random)?,
            8 => *[0.0, 1.0, 2.0].choose(random)?,
            _ => value * random.random_range(0.0..3.0),
        };
        let unit = 10_f64.powi(decimals as i32);
        Some(((base + step) * unit).round() / unit)
    }

    fn other_word(&mut self, word: &str) -> Option<String> {
        let mut letters: Vec<_> = word.chars().collect();
        let (index, other) = (self.index(letters.len())?, self.index(letters.len())?);
        match self.random.random_range(0..8) {
            0 if self.folds_case => return Some(word.to_uppercase()),
            1 if self.folds_case => return Some(word.to_lowercase()),
            2 => return self.constants.words.choose(&mut self.random).cloned(),
            3 => letters.insert(index, letters[index]),
            4 if letters.len() > 1 => drop(letters.remove(index)),
            5 => letters.swap(index, other),
            6 => letters[index] = letters[other],
            _ => letters[index] = self.constants.words.choose(&mut self.random)?.chars().next()?,
        }
        Some(letters.into_iter().collect())
    }
}

/// The last line on the screen before an input, without its numbers.
fn prompt(sample: &Sample, index: usize) -> String {
    let screen = sample.behaviour.screens.get(index).filter(|_| !sample.probe.is_piped());
    let line = screen.and_then(|it| it.trim_end().lines().last()).unwrap_or_default();
    NUMBER.replace_all(line, "").into_owned()
}

fn numbers(text: &str) -> Vec<f64> {
    NUMBER.find_iter(text).filter_map(|it| it.as_str().parse().ok()).collect()
}

fn replaced(text: &str, range: Range<usize>, new: &str) -> String {
    [&text[..range.start], new, &text[range.end..]].concat()
}
