//! Numbers like those that one place of the examples holds.

use rand::RngExt;

use super::{Context, Draw, are_few};
use crate::compare::console::literals::Use;
use crate::value::Value;

/// Small ranges in handouts tend to end at one of these. Larger examples are the limit themselves,
/// since the next number may overflow or take far longer.
const USUAL_ENDS: [f64; 6] = [5.0, 6.0, 7.0, 8.0, 10.0, 12.0];
/// A limit of the model's is taken to be about this place if it is within this factor of its range.
const NEAR: f64 = 10.0;

pub(super) struct Numbers {
    /// For each example, its count of decimals; `None` for a whole number.
    decimals: Vec<Option<i32>>,
    low: f64,
    high: f64,
    /// Values that the model compares with, and their neighbours.
    special: Vec<f64>,
}

impl Numbers {
    pub fn new(examples: &[&Value], context: Context) -> Self {
        let decimals_of = |value: &&Value| match value {
            Value::Float(float) => {
                Some(float.to_string().split_once('.').map_or(1, |it| it.1.len().min(12) as i32))
            }
            _ => None,
        };
        let decimals: Vec<_> = examples.iter().map(decimals_of).collect();
        let values: Vec<f64> = examples.iter().filter_map(|it| it.as_float()).collect();
        let (low, high) = range(&values, decimals.iter().all(Option::is_none), context.is_inner);
        let mut numbers = Self { decimals, low, high, special: Vec::new() };
        numbers.add_specials(context);
        numbers
    }

    fn add_specials(&mut self, context: Context) {
        let (low, high, step) = (self.low, self.high, self.step());
        let is_whole = self.decimals.iter().all(Option::is_none);
        let mut moduli = Vec::new();
        for (value, used) in
            context.literals.numbers().filter(|it| !is_whole || it.0.fract() == 0.0)
        {
            let is_limit =
                matches!(used, Use::Threshold | Use::Equals(_)) && (value > 2.0 || low < 1000.0);
            // Never 0 or 1, nor a sign that no example shows.
            let is_near = |it: f64| match it > high {
                true => high > 0.0 && it <= high * NEAR,
                false => {
                    (it >= 2.0 && (low < 1000.0 || it >= low / NEAR))
                        || (low < 0.0 && it >= low * NEAR)
                }
            };
            let around = [value - step, value, value + step].into_iter();
            self.special.extend(
                around.filter(|it| (low..=high).contains(it) || (is_limit && is_near(*it))),
            );
            moduli.extend((*used == Use::Modulus && value >= 2.0).then_some(value));
        }
        moduli.truncate(8);
        let products =
            moduli.iter().flat_map(|a| moduli.iter().filter(move |b| a < *b).map(move |b| a * b));
        for modulus in products.chain(moduli.iter().copied()) {
            // A year such as 1900 is as good an argument as 2024, and 15 is as good as 5.
            let (least, most) =
                if low >= 1000.0 { (low * 0.85, high * 1.15) } else { (low, high.max(15.0)) };
            let multiples = [low, high].map(|end| (end / modulus).round() * modulus);
            let around = multiples.into_iter().flat_map(|it| [it - modulus, it, it + modulus]);
            self.special.extend(around.filter(|it| (least..=most).contains(it)));
        }
    }

    pub fn allows(&self, value: &Value) -> bool {
        let is_float = matches!(value, Value::Float(_));
        self.decimals.iter().any(|it| it.is_some() == is_float)
            && value.as_float().is_some_and(|it| (self.low..=self.high).contains(&it))
    }

    pub fn draw(&self, draw: &mut Draw) -> Value {
        let (low, high) = (self.low, self.high);
        let decimals = draw.one_of(&self.decimals).flatten();
        if let Some(special) = draw.one_of(&self.special).filter(|_| draw.chance(draw.specials)) {
            return if special.fract() == 0.0 {
                rounded(special, decimals)
            } else {
                rounded(special, Some(12))
            };
        }
        let earlier: Vec<_> = draw.earlier.iter().filter_map(Value::as_float).collect();
        let beside = draw
            .one_of(&earlier)
            .map(|it| it + self.step() * if draw.chance(0.5) { 1.0 } else { -1.0 });
        let number = match draw.rng.random_range(0..20) {
            0 => low,
            1 => high,
            2..5 => beside.unwrap_or(0.0),
            // As many numbers of few digits as of many.
            5..10 if low >= 0.0 => draw.rng.random_range(low.ln_1p()..=high.ln_1p()).exp_m1(),
            _ if draw.is_small && high - low > 9.0 => {
                low.max(-4.0).min(high - 9.0) + draw.rng.random_range(0.0..=9.0)
            }
            _ => draw.rng.random_range(low..=high),
        };
        let number = number.clamp(low, high);
        let is_within =
            |value: &Value| value.as_float().is_some_and(|it| (low..=high).contains(&it));
        let finest = self.decimals.iter().max().copied().flatten();
        Some(rounded(number, decimals)).filter(is_within).unwrap_or_else(|| rounded(number, finest))
    }

    /// The smallest difference that the examples' decimals can write.
    fn step(&self) -> f64 {
        0.1_f64.powi(self.decimals.iter().max().copied().flatten().unwrap_or(0))
    }
}

fn rounded(number: f64, decimals: Option<i32>) -> Value {
    let Some(scale) = decimals.map(|count| 10_f64.powi(count)) else {
        return Value::Int((number.round() as i64).into());
    };
    // Adding zero turns -0.0 into 0.0.
    Value::Float((number * scale).round() / scale + 0.0)
}

fn range(values: &[f64], are_whole: bool, is_inner: bool) -> (f64, f64) {
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if are_few(values) {
        return (least, most);
    }
    let low = match least {
        ..=0.0 => least,
        _ if !are_whole => {
            if least == most {
                least / 2.0
            } else {
                least
            }
        }
        // Such as a year, or an id of so many digits.
        1000.0.. => least.min((least * 0.95).ceil().max(10_f64.powf(least.log10().floor()))),
        // One is a special case of many a function.
        _ => least.min(if is_inner { 1.0 } else { 2.0 }),
    };
    let high = match most {
        _ if most < -1.0 && are_whole => -1.0,
        ..=1.0 => most,
        _ => USUAL_ENDS.into_iter().find(|end| most <= *end).unwrap_or(most),
    };
    (low, high)
}
