//! A nickname or team name, and when two of them are the same.

use std::sync::LazyLock;

use gradeline_text::is_invisible;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::limits;
use crate::refusal::Refusal;

/// Characters that act on the text around them.
static CONTROLS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\p{Cc}\p{Bidi_Control}]").expect("a fixed pattern"));

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Name {
    pub(super) shown: String,
    folded: String,
}

impl Name {
    pub(super) fn parse(typed: &str) -> Result<Self, Refusal> {
        let plain: String = CONTROLS.replace_all(typed, " ").nfc().collect();
        let shown = plain.split_whitespace().collect::<Vec<_>>().join(" ");
        // With characters that show nothing, one name could pass for another.
        let seen = shown.nfkc().filter(|letter| *letter != ' ' && !is_invisible(*letter));
        let folded = seen.collect::<String>().to_lowercase();
        if folded.is_empty() || shown.chars().count() > limits::NAME_CHARACTERS {
            return Err(Refusal::BadName);
        }
        Ok(Self { shown, folded })
    }

    /// A phone capitalises a name and adds a space after it; that is still the same player.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.folded == other.folded
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spacing_and_unseen_characters_make_no_new_name() {
        let plain = Name::parse("né b").unwrap();
        for typed in [" Né  B ", "NÉB", "ne\u{301} b", "n\u{200b}é b", "ｎé b", "né\u{202e} b"]
        {
            assert!(plain.is_same(&Name::parse(typed).unwrap()), "{typed:?}");
        }
        assert!(!plain.is_same(&Name::parse("ne b").unwrap()));
    }

    #[test]
    fn a_name_is_one_short_visible_line() {
        assert_eq!(Name::parse(" a\n\x1b\u{202e}<b> ").unwrap().shown, "a <b>");
        assert!(Name::parse(&"é".repeat(24)).is_ok());
        for typed in ["", "  ", "\u{200b}", "\u{3164}", "\u{2800}", &"é".repeat(25)] {
            assert_eq!(Name::parse(typed), Err(Refusal::BadName), "{typed:?}");
        }
    }
}
