//! An answer that a program prints, and when two are the same.

#[derive(Debug, Clone, PartialEq)]
pub(in crate::compare) enum Value {
    Number(String),
    Text(String),
    /// Closes a row of a table of numbers.
    EndOfRow,
}

/// What a comparison of values forgives.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::compare) struct Leeway {
    pub tolerance: Option<f64>,
    /// Letter case counts, since the program works on text that was typed.
    pub keeps_case: bool,
    /// `007` is not `7`, since the input has such numbers.
    pub keeps_zeros: bool,
    pub rounding: Rounding,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::compare) enum Rounding {
    #[default]
    Counts,
    /// One number may be the other, rounded.
    AnyDecimals,
    /// The last decimal may be off by one.
    LastDigit,
}

impl Value {
    pub fn text(&self) -> &str {
        match self {
            Self::Number(text) | Self::Text(text) => text,
            Self::EndOfRow => "",
        }
    }

    pub fn number(&self) -> Option<f64> {
        matches!(self, Self::Number(_)).then(|| self.text().parse().ok())?
    }

    /// Whether `theirs` will do for this value of the model's.
    pub fn accepts(&self, theirs: &Self, leeway: Leeway) -> bool {
        match (self, theirs) {
            _ if self == theirs => true,
            (Self::Number(ours), Self::Number(theirs)) => is_same_number(ours, theirs, leeway),
            (Self::Text(ours), Self::Text(theirs)) => {
                !leeway.keeps_case && ours.to_lowercase() == theirs.to_lowercase()
            }
            _ => false,
        }
    }
}

fn is_same_number(ours: &str, theirs: &str, leeway: Leeway) -> bool {
    /// A program that prints so many decimals has not chosen how many to print.
    const UNROUNDED: i32 = 7;
    let (Ok(a), Ok(b)) = (ours.parse::<f64>(), theirs.parse::<f64>()) else { return false };
    let is_whole = |text: &str| !text.contains(['.', 'e', 'E']);
    let (gap, size) = ((a - b).abs(), a.abs().max(b.abs()));
    if is_whole(ours) && is_whole(theirs) && (leeway.keeps_zeros || size > 1e15) {
        let digits = |text: &'_ str| text.trim_start_matches('0').to_owned();
        return !leeway.keeps_zeros && digits(ours) == digits(theirs);
    }
    // A number too large for a float would make every allowance below infinite.
    if !size.is_finite() {
        return false;
    }
    let within = |allowed: f64| gap <= allowed + size * 1e-15 + allowed * 1e-9;
    if let Some(tolerance) = leeway.tolerance {
        return within(tolerance);
    }
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, it)| it.len() as i32);
    let (our_decimals, their_decimals) = (decimals(ours), decimals(theirs));
    let fewest = our_decimals.min(their_decimals);
    let unit = last_place(ours).max(last_place(theirs));
    // Two tiny numbers may be answers, or what rounding left of zero. A person can tell which.
    let is_tiny = [ours, theirs].iter().any(|it| exponent(it) < 0);
    let is_zero = a == 0.0 || (b == 0.0 && size < 1e-12);
    let is_relative = is_tiny && !is_zero && leeway.rounding == Rounding::Counts;
    let scale = if is_relative { size } else { size.max(1.0) };
    within(0.0)
        // Sums of floating-point numbers depend on their order, and on `float` or `double`.
        || (fewest >= 5 && within(scale * 1e-6))
        || (our_decimals.max(their_decimals) >= 10 && within(scale * 1e-9))
        || (our_decimals >= UNROUNDED && their_decimals >= 2 && within(unit / 2.0))
        || match leeway.rounding {
            Rounding::Counts => false,
            Rounding::AnyDecimals => fewest >= 1 && our_decimals != their_decimals && within(unit / 2.0),
            Rounding::LastDigit => fewest >= 1 && within(unit),
        }
}

fn exponent(number: &str) -> i32 {
    number.split_once(['e', 'E']).and_then(|(_, it)| it.parse().ok()).unwrap_or(0)
}

/// What the last digit of a number is worth.
fn last_place(number: &str) -> f64 {
    let decimals = number.split_once('.').map_or("", |(_, it)| it);
    let decimals = decimals.bytes().take_while(u8::is_ascii_digit).count();
    10f64.powi(exponent(number).saturating_sub(decimals as i32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_compared_by_value() {
        let same = |a, b| is_same_number(a, b, Leeway::default());
        assert!(same("5", "5.00") && same("06", "6") && same("-0.0", "0") && same("1e+03", "1000"));
        assert!(same("0.3", "0.30000000000000004") && same("3.3333333333", "3.33"));
        assert!(!same("3", "3.4") && !same("0.78", "0.8") && !same("2.5", "2"));
        assert!(!same("51090942171709440000", "51090942171709440001"));
    }

    #[test]
    fn tiny_numbers_are_not_all_alike() {
        let same = |a, b| is_same_number(a, b, Leeway::default());
        assert!(!same("6.0066e-10", "2.0022e-10") && !same("6.006599999999999e-10", "0.0"));
        assert!(same("6.006599999999999e-10", "6.0066e-10") && same("6.0066e-10", "6.01e-10"));
        assert!(same("5.551115123125783e-17", "0.0") && same("0.0", "-5.551115123125783e-17"));
        let (ours, theirs) = ("5.551115123125783e-17", "1.1102230246251565e-16");
        let for_a_person = Leeway { rounding: Rounding::LastDigit, ..Leeway::default() };
        assert!(!same(ours, theirs) && is_same_number(ours, theirs, for_a_person));
    }

    #[test]
    fn a_number_too_large_for_a_float_is_not_every_number() {
        let long = "9".repeat(400);
        for tolerance in [None, Some(0.01)] {
            let same = |a, b| is_same_number(a, b, Leeway { tolerance, ..Leeway::default() });
            assert!(!same("9", "1e+999") && !same("9", "-1e+999") && !same("1e+999", "9"));
            assert!(!same("2.5", &long) && same(&long, &long));
        }
    }
}
