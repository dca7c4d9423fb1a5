//! `calc()`: integer arithmetic on text that a program printed, which is never run as code.

use num_bigint::BigInt;
use num_integer::Integer;

const MAX_LENGTH: usize = 10_000;
const MAX_DEPTH: usize = 200;
/// About 1,200 digits.
const MAX_BITS: u64 = 4096;

const UNREADABLE: &str = "it is not whole-number arithmetic";
const TOO_LARGE: &str = "the numbers are too large";

type Calculated = Result<BigInt, &'static str>;

/// Precedence, `//` and `%` are Python's, and `/` is the same as `//`.
pub(crate) fn calc(text: &str) -> Calculated {
    if text.len() > MAX_LENGTH {
        return Err("it is too long");
    }
    let text = text.replace(['x', 'X', '×'], "*").replace('÷', "/").replace('−', "-");
    let mut parser = Parser { rest: &text };
    let value = parser.sum(0)?;
    if parser.rest.trim().is_empty() { Ok(value) } else { Err(UNREADABLE) }
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn take(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self, depth: usize) -> Calculated {
        let mut value = self.product(depth)?;
        loop {
            value = if self.take("+") {
                value + self.product(depth)?
            } else if self.take("-") {
                value - self.product(depth)?
            } else {
                return Ok(value);
            };
        }
    }

    fn product(&mut self, depth: usize) -> Calculated {
        let mut value = self.signed(depth)?;
        loop {
            value = if self.take("*") {
                bounded(value * self.signed(depth)?)?
            } else if self.take("//") || self.take("/") {
                divide(value, self.signed(depth)?)?.0
            } else if self.take("%") {
                divide(value, self.signed(depth)?)?.1
            } else {
                return Ok(value);
            };
        }
    }

    fn signed(&mut self, depth: usize) -> Calculated {
        if depth > MAX_DEPTH {
            return Err("it is nested too deeply");
        }
        if self.take("-") {
            return Ok(-self.signed(depth + 1)?);
        }
        if self.take("+") {
            return self.signed(depth + 1);
        }
        let base = self.operand(depth)?;
        if !self.take("**") {
            return Ok(base);
        }
        let exponent = u32::try_from(self.signed(depth + 1)?).map_err(|_| UNREADABLE)?;
        if base.bits().saturating_sub(1) * u64::from(exponent) > MAX_BITS {
            return Err(TOO_LARGE);
        }
        bounded(base.pow(exponent))
    }

    fn operand(&mut self, depth: usize) -> Calculated {
        if self.take("(") {
            let value = self.sum(depth + 1)?;
            return if self.take(")") { Ok(value) } else { Err(UNREADABLE) };
        }
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        match &text[..text.len() - self.rest.len()] {
            "" => Err(UNREADABLE),
            digits => bounded(digits.parse().map_err(|_| UNREADABLE)?),
        }
    }
}

/// The quotient rounded down, and the remainder with the divisor's sign.
fn divide(dividend: BigInt, divisor: BigInt) -> Result<(BigInt, BigInt), &'static str> {
    if divisor == BigInt::ZERO {
        return Err("it divides by zero");
    }
    Ok(dividend.div_mod_floor(&divisor))
}

fn bounded(value: BigInt) -> Calculated {
    if value.bits() > MAX_BITS { Err(TOO_LARGE) } else { Ok(value) }
}
