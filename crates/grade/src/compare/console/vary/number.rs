//! Numbers like those that one place of the examples holds.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Draw;
use crate::compare::console::literals::{Literals, Use};

/// Ranges in handouts tend to end at one of these, so we go no further than the next.
const USUAL_ENDS: [f64; 10] = [5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 23.0, 31.0, 59.0, 100.0];
/// Longer numbers do not fit a float, and are varied as text.
const MAX_DIGITS: usize = 15;

#[derive(Debug, Clone)]
pub(super) struct Numbers {
    examples: Vec<String>,
    low: f64,
    high: f64,
    /// Values that the model compares with, and their neighbours.
    special: Vec<f64>,
    /// Every number is padded with zeros to this many digits.
    width: usize,
    /// They are too long for arithmetic, or some start with zeros.
    is_text: bool,
}

impl Numbers {
    pub fn new(examples: Vec<String>, literals: &Literals) -> Self {
        let values: Vec<f64> = examples.iter().filter_map(|it| it.parse().ok()).collect();
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let is_padded =
            examples.iter().any(|it| it.len() > 1 && it.starts_with('0') && !it.contains('.'));
        let is_one_width = examples.iter().all(|it| it.len() == examples[0].len());
        let is_text = (is_padded && !is_one_width)
            || examples.iter().any(|it| it.len() > MAX_DIGITS && !it.contains('.'));
        let width = if is_padded && is_one_width { examples[0].len() } else { 0 };
        let (low, high) = widened(least, most, examples.iter().any(|it| it.contains('.')));
        let mut numbers = Self { examples, low, high, special: Vec::new(), width, is_text };
        let step = numbers.step();
        for (value, used) in literals.numbers() {
            match used {
                Use::Modulus if value >= 2.0 => {
                    let multiple = (least / value).ceil() * value;
                    numbers.special.extend([multiple - value, multiple, multiple + value]);
                }
                Use::Threshold => numbers.special.extend([value - step, value, value + step]),
                _ => numbers.special.push(value),
            }
        }
        let moduli: Vec<_> =
            literals.numbers().filter(|it| *it.1 == Use::Modulus).map(|it| it.0).take(8).collect();
        numbers.special.extend(moduli.iter().flat_map(|a| moduli.iter().map(move |b| a * b)));
        // A year such as 1900 is as good an input as 2024, though no example is near it.
        let is_like = |it: f64| least >= 1000.0 && it >= least * 0.85 && it <= most * 1.15;
        numbers.special.retain(|it| (low..=high).contains(it) || is_like(*it));
        numbers
    }

    /// How far `value` is from the examples, as a factor; 1 within them.
    pub fn distance(&self, value: f64) -> f64 {
        match value {
            _ if self.is_text => f64::INFINITY,
            _ if (self.low..=self.high).contains(&value) => 1.0,
            _ if value > self.high && self.high > 0.0 => value / self.high,
            _ if value < self.low && value >= 1.0 => self.low / value,
            _ if value < self.low && self.low < 0.0 => value / self.low,
            _ => f64::INFINITY,
        }
    }

    /// Takes in a threshold of the model's that lies outside the examples. It never brings in zero
    /// or a negative number that no example shows.
    pub fn admit(&mut self, threshold: f64) {
        let (step, is_positive) = (self.step(), self.low > 0.0);
        let near = [threshold - step, threshold, threshold + step].into_iter();
        for value in near.filter(|it| *it >= 1.0 || !is_positive) {
            self.special.push(value);
        }
        // What lies beyond it may be beyond the handout, so only its neighbour is tried.
        (self.low, self.high) = (self.low.min(threshold), self.high.max(threshold));
    }

    pub fn is_whole(&self) -> bool {
        self.examples.iter().all(|it| !it.contains('.'))
    }

    pub fn is_text(&self) -> bool {
        self.is_text
    }

    pub fn draw(&self, draw: &mut Draw) -> String {
        let example = self.examples.choose(&mut draw.rng).cloned().unwrap_or_default();
        if self.is_text {
            return self.digits(draw, &example);
        }
        let decimals = decimals_of(&example);
        let earlier: Vec<_> = draw.numbers.iter().copied().filter(|it| self.allows(*it)).collect();
        let rng = &mut draw.rng;
        let value = if let Some(tie) = earlier.choose(rng).filter(|_| rng.random_bool(draw.ties)) {
            let beside = tie + self.step() * [-1.0, 0.0, 0.0, 0.0, 1.0].choose(rng).unwrap_or(&0.0);
            if self.allows(beside) { beside } else { *tie }
        } else if let Some(special) =
            self.special.choose(rng).filter(|_| rng.random_bool(draw.specials))
        {
            *special
        } else {
            match rng.random_range(0..20) {
                0..3 => example.parse().unwrap_or(self.low),
                3 => self.low,
                4 => self.high,
                // Where examples have negative numbers, some cases have nothing else.
                _ if draw.is_negative && self.low < 0.0 => {
                    rng.random_range(self.low..=self.high.min(-self.step()).max(self.low))
                }
                5..12 if self.low >= 0.0 => {
                    rng.random_range(self.low.ln_1p()..=self.high.ln_1p()).exp_m1()
                }
                _ if draw.is_small => rng.random_range(
                    self.low.max(-5.0).min(self.high)..=self.high.min(self.low.max(0.0) + 9.0),
                ),
                _ => rng.random_range(self.low..=self.high),
            }
        };
        self.written(value, decimals)
    }

    fn allows(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value) && (value.fract() == 0.0 || !self.is_whole())
    }

    /// The smallest difference that the examples' decimals can write.
    fn step(&self) -> f64 {
        0.1_f64.powi(self.examples.iter().map(|it| decimals_of(it)).max().unwrap_or(0) as i32)
    }

    fn written(&self, value: f64, decimals: usize) -> String {
        let most = self.examples.iter().map(|it| decimals_of(it)).max().unwrap_or(0);
        let with = |decimals: usize| format!("{value:0width$.decimals$}", width = self.width);
        let parsed = |text: &str| text.parse::<f64>().unwrap_or(0.0);
        let is_special = self.special.contains(&value) && parsed(&with(decimals)) != value;
        let is_outside = !self.special.contains(&value) && !self.allows(parsed(&with(decimals)));
        let text = with(if is_special || is_outside { most } else { decimals });
        if parsed(&text) == 0.0 { text.replace('-', "") } else { text }
    }

    fn digits(&self, draw: &mut Draw, example: &str) -> String {
        let lengths = || self.examples.iter().map(String::len);
        let length = draw.digits.unwrap_or_else(|| match draw.rng.random_bool(0.5) {
            true => example.len(),
            false => {
                draw.rng.random_range(lengths().min().unwrap_or(1)..=lengths().max().unwrap_or(1))
            }
        });
        let earlier = draw
            .words
            .last()
            .filter(|it| it.len() == length && it.bytes().all(|it| it.is_ascii_digit()));
        let alphabet: &[u8] = match self.examples.concat().bytes().all(|it| it <= b'1') {
            true => b"01",
            false => [&b"0123456789"[..], b"0123456789", b"009", b"01"]
                .choose(&mut draw.rng)
                .unwrap_or(&&b"01"[..]),
        };
        // Two long numbers that differ only late are the ones that comparisons get wrong.
        let kept = earlier
            .filter(|_| draw.rng.random_bool(0.6))
            .map_or("", |it| &it[..draw.rng.random_range(0..=length)]);
        let mut digits = kept.as_bytes().to_vec();
        digits.resize_with(length, || *alphabet.choose(&mut draw.rng).unwrap_or(&b'0'));
        let may_start_with_zero =
            |it: &String| it.starts_with('0') && (it.len() > 1 || length == 1);
        if digits[0] == b'0' && !self.examples.iter().any(may_start_with_zero) {
            digits[0] = b'1';
        }
        String::from_utf8_lossy(&digits).into_owned()
    }
}

fn decimals_of(number: &str) -> usize {
    number.split_once('.').map_or(0, |(_, decimals)| decimals.len())
}

/// A little more than the examples' range, with their signs and their count of digits.
fn widened(least: f64, most: f64, has_decimals: bool) -> (f64, f64) {
    let power_below = |value: f64| 10_f64.powf(value.log10().floor());
    let high = match USUAL_ENDS.into_iter().find(|end| most <= *end) {
        _ if most <= 1.0 => most,
        Some(end) => end.min(most * 2.0),
        None => (most + (most - least).min(most)).min(power_below(most) * 10.0 - 1.0).max(most),
    };
    let low = match least {
        _ if least < 0.0 => least.min(-high.min(9.0)),
        _ if least <= 2.0 || has_decimals => least,
        _ if least < 10.0 => 2.0,
        _ if least < 100.0 => 10.0,
        _ => (least - (most - least)).max(least / 2.0).max(power_below(least)).ceil(),
    };
    (low, if has_decimals { high } else { high.floor() })
}
