//! Characters that can't be seen, and those that act on the terminal that shows them.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

/// Unicode's own classes, and the braille pattern with no dots.
static INVISIBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[\s\p{Cc}\p{Default_Ignorable_Code_Point}\u{2800}]").expect("it is valid")
});

/// Whether a character shows as nothing, or could be taken for the plain space.
pub fn is_invisible(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_control(),
        false => INVISIBLE.is_match(character.encode_utf8(&mut [0; 4])),
    }
}

/// Spells out control and text-direction characters, leaving line breaks and tabs.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

fn is_unsafe(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\n' | '\t'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_shows_nothing_is_invisible_but_for_the_plain_space() {
        assert!(
            "\t\n\u{a0}\u{ad}\u{200b}\u{2060}\u{3164}\u{fe0f}\u{feff}".chars().all(is_invisible)
        );
        assert!(!" a_é\u{301}漢😀".chars().any(is_invisible));
    }

    #[test]
    fn escape_codes_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}\té\n"), "a\\u{1b}[2J\\r\\u{9b}\té\n");
    }
}
