//! Keeps a report from giving orders to the CI runner whose log shows it.
//!
//! GitHub obeys a line that starts with `::`, and `##[` anywhere; Azure and TeamCity obey
//! `##vso[` and `##teamcity[`. One character of each is escaped, in the report's own notation.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[\s\u{feff}]*::|##(?i:vso|teamcity)?\[").expect("the pattern is valid")
});

/// Escapes with a backslash.
pub fn plain(text: &str) -> Cow<'_, str> {
    escape(text, "\\:", "\\[")
}

/// Escapes HTML or XML, which still reads as the same text.
pub fn markup(text: &str) -> Cow<'_, str> {
    escape(text, "&#58;", "&#91;")
}

/// Escapes JSON, which still reads as the same value.
pub fn json(text: &str) -> Cow<'_, str> {
    escape(text, "\\u003a", "\\u005b")
}

fn escape<'a>(text: &'a str, colon: &str, bracket: &str) -> Cow<'a, str> {
    if !text.contains("::") && !text.contains("##") {
        return Cow::Borrowed(text);
    }
    COMMAND.replace_all(text, |found: &Captures| match found[0].strip_suffix("::") {
        Some(indent) => format!("{indent}{colon}:"),
        None => found[0].replace('[', bracket),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_escaped_and_other_text_is_not() {
        assert_eq!(
            plain("a\n \t::error::x ###[b] ##vso[c]"),
            "a\n \t\\::error::x ###\\[b] ##vso\\[c]"
        );
        assert_eq!(plain("std::cout ## [a]"), "std::cout ## [a]");
    }
}
