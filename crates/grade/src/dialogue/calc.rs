//! `calc()`: integer arithmetic on text that a program printed, which is never run as code.

const MAX_LENGTH: usize = 10_000;
const MAX_DEPTH: usize = 64;

const UNREADABLE: &str = "it is not whole-number arithmetic";
const TOO_LARGE: &str = "the numbers are too large";

type Outcome = Result<i128, &'static str>;

/// Precedence, `//` and `%` are Python's, and `/` is the same as `//`.
pub(super) fn calc(text: &str) -> Outcome {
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

    fn sum(&mut self, depth: usize) -> Outcome {
        let mut value = self.product(depth)?;
        loop {
            value = if self.take("+") {
                value.checked_add(self.product(depth)?).ok_or(TOO_LARGE)?
            } else if self.take("-") {
                value.checked_sub(self.product(depth)?).ok_or(TOO_LARGE)?
            } else {
                return Ok(value);
            };
        }
    }

    fn product(&mut self, depth: usize) -> Outcome {
        let mut value = self.signed(depth)?;
        loop {
            value = if self.take("*") {
                value.checked_mul(self.signed(depth)?).ok_or(TOO_LARGE)?
            } else if self.take("//") || self.take("/") {
                divide(value, self.signed(depth)?)?.0
            } else if self.take("%") {
                divide(value, self.signed(depth)?)?.1
            } else {
                return Ok(value);
            };
        }
    }

    fn signed(&mut self, depth: usize) -> Outcome {
        if depth > MAX_DEPTH {
            return Err("it is nested too deeply");
        }
        if self.take("-") {
            return self.signed(depth + 1)?.checked_neg().ok_or(TOO_LARGE);
        }
        if self.take("+") {
            return self.signed(depth + 1);
        }
        let base = self.operand(depth)?;
        if !self.take("**") {
            return Ok(base);
        }
        let exponent = u32::try_from(self.signed(depth + 1)?).map_err(|_| UNREADABLE)?;
        base.checked_pow(exponent).ok_or(TOO_LARGE)
    }

    fn operand(&mut self, depth: usize) -> Outcome {
        if self.take("(") {
            let value = self.sum(depth + 1)?;
            return if self.take(")") { Ok(value) } else { Err(UNREADABLE) };
        }
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        match &text[..text.len() - self.rest.len()] {
            "" => Err(UNREADABLE),
            digits => digits.parse().map_err(|_| TOO_LARGE),
        }
    }
}

/// The quotient rounded down, and the remainder with the divisor's sign.
fn divide(dividend: i128, divisor: i128) -> Result<(i128, i128), &'static str> {
    if divisor == 0 {
        return Err("it divides by zero");
    }
    let quotient = dividend.checked_div(divisor).ok_or(TOO_LARGE)?;
    let remainder = dividend % divisor;
    if remainder != 0 && (remainder < 0) != (divisor < 0) {
        Ok((quotient - 1, remainder + divisor))
    } else {
        Ok((quotient, remainder))
    }
}
