//! What may differ between a lesson's output and the real one.

use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Leeway {
    /// `...` stands for any text.
    pub ellipsis: bool,
    pub spacing: bool,
    /// A decimal need only be right to the digits that are shown.
    pub shown_digits: bool,
    /// Numbers need only agree to five digits.
    pub close_numbers: bool,
    /// Numbers may differ by this much.
    pub tolerance: Option<f64>,
    pub any_message: bool,
    pub any_address: bool,
    pub any_set_order: bool,
    /// An output that differs between runs or machines is only a sample.
    pub varying: bool,
    /// A string may have or lack a `u` or a `b` before it.
    pub any_u: bool,
    pub any_b: bool,
}

impl Leeway {
    /// The options that can be set, by the names that doctest and pytest give them.
    pub const NAMES: &str = "ELLIPSIS, NORMALIZE_WHITESPACE, NUMBER, FLOAT_CMP, \
        IGNORE_EXCEPTION_DETAIL, IGNORE_ADDRESSES, IGNORE_SET_ORDER, ALLOW_VARYING, ALLOW_UNICODE, \
        ALLOW_BYTES";

    /// With options such as `+ELLIPSIS, -NUMBER`. Those that we don't know change nothing.
    #[must_use]
    pub fn with(mut self, options: &str) -> Self {
        for word in options.split([' ', ',', '\t', '\n']) {
            if let Some(option) = self.option(word.trim_start_matches(['+', '-'])) {
                *option = !word.starts_with('-');
            }
        }
        self
    }

    pub fn option(&mut self, name: &str) -> Option<&mut bool> {
        Some(match name {
            "ELLIPSIS" => &mut self.ellipsis,
            "NORMALIZE_WHITESPACE" => &mut self.spacing,
            "NUMBER" => &mut self.shown_digits,
            "FLOAT_CMP" => &mut self.close_numbers,
            "IGNORE_EXCEPTION_DETAIL" => &mut self.any_message,
            "IGNORE_ADDRESSES" => &mut self.any_address,
            "IGNORE_SET_ORDER" => &mut self.any_set_order,
            "ALLOW_VARYING" => &mut self.varying,
            "ALLOW_UNICODE" => &mut self.any_u,
            "ALLOW_BYTES" => &mut self.any_b,
            _ => return None,
        })
    }
}
