//! The quiz's grading: forgiving about formatting, strict about the result.

use super::Snippet;

/// Whether a player's `answer` to `snippet` counts.
///
/// White space is ignored and all quotes are one. For a snippet that raises, the answer need only
/// contain the exception's name, in any letter case.
pub fn accepts(snippet: &Snippet, answer: &str) -> bool {
    let (right, given) = (bare(&snippet.output), bare(answer));
    if snippet.is_error && !right.is_empty() {
        given.to_lowercase().contains(&right.to_lowercase())
    } else {
        given == right
    }
}

fn bare(text: &str) -> String {
    let is_quote = |c| matches!(c, '"' | '\u{2018}'..='\u{201f}');
    text.chars()
        .filter(|c| !c.is_whitespace())
        .map(|c| if is_quote(c) { '\'' } else { c })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn snippet(output: &str, is_error: bool) -> Snippet {
        Snippet { output: output.into(), is_error, ..Snippet::default() }
    }

    #[test]
    fn only_spacing_and_quote_style_are_forgiven() {
        let list = snippet("['a', 2]\nTrue\n", false);
        for answer in ["['a',2] True", " [\"a\", 2]\r\nTrue", "[‘a’,\u{a0}2]True", "[“a”,2]True"]
        {
            assert!(accepts(&list, answer), "{answer}");
        }
        for answer in ["[a, 2] True", "['a', 2] true", "['a', 2]", "['a', 2] True!", ""] {
            assert!(!accepts(&list, answer), "{answer}");
        }
    }

    #[test]
    fn an_error_need_only_be_named() {
        let error = snippet("IndexError", true);
        for answer in ["IndexError", "index error", "it throws an INDEXERROR"] {
            assert!(accepts(&error, answer), "{answer}");
        }
        for answer in ["KeyError", "Error", ""] {
            assert!(!accepts(&error, answer), "{answer}");
        }
        assert!(!accepts(&snippet("IndexError", false), "it prints IndexError"));
        assert!(!accepts(&snippet("", true), "anything"));
    }
}
