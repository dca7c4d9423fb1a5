//! Keeps a spreadsheet from computing a cell of a CSV file, and reads such a cell back.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static FORMULA: LazyLock<Regex> = LazyLock::new(|| formula_after(""));
static GUARDED: LazyLock<Regex> = LazyLock::new(|| formula_after("'"));

/// Where a spreadsheet may see a formula: some split cells at semicolons too.
fn formula_after(guard: &str) -> Regex {
    Regex::new(&format!(r"(^|;){guard}(\s*[=+\-@＝＋－＠])")).expect("the pattern is valid")
}

/// With an apostrophe before whatever a spreadsheet would take for a formula.
pub fn guarded(cell: &str) -> Cow<'_, str> {
    FORMULA.replace_all(cell, "$1'$2")
}

/// Without the apostrophes of [`guarded`]. One that a person typed in such a place goes too.
pub fn unguarded(cell: &str) -> Cow<'_, str> {
    GUARDED.replace_all(cell, "$1$2")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn each_guard_is_put_in_and_taken_out() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            (" -2", "' -2"),
            ("good; -1 for style;@ada", "good;' -1 for style;'@ada"),
            ("＝1;＋2;－3;＠4", "'＝1;'＋2;'－3;'＠4"),
            ("'tis a-b;'c' '=", "'tis a-b;'c' '="),
        ] {
            assert_eq!(guarded(text), cell);
            assert_eq!(unguarded(cell), text);
        }
    }

    proptest! {
        #[test]
        fn a_guarded_cell_holds_no_formula_and_reads_back(text in "([-=+@＝＋－＠; \t\na]|'a){0,12}") {
            let cell = guarded(&text);
            prop_assert!(!FORMULA.is_match(&cell));
            prop_assert_eq!(unguarded(&cell), text.as_str());
        }
    }
}
