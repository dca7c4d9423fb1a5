//! Compares people's and groups' names as different sites spell them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// What Moodle makes of `&<>"'` in a group's name, before it drops the `&` from a folder's.
const ENTITIES: [&str; 6] = ["amp;", "lt;", "gt;", "quot;", "#039;", "#39;"];
/// What Moodle drops from a folder's name.
const DROPPED: [char; 10] = ['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/'];

/// Whether two names have so little in common that they may be two people's.
pub fn differ(submitted: &str, listed: &str) -> bool {
    let (submitted, listed) = (plain_words(submitted).concat(), plain_words(listed));
    !listed.is_empty() && !listed.iter().any(|word| submitted.contains(word))
}

/// Whether two names are one but for order, accents, punctuation or a further part.
pub(super) fn agree(submitted: &str, listed: &str) -> bool {
    let (submitted, listed) = (plain_words(submitted), plain_words(listed));
    let is_within = |part: &[String], whole: &[String]| {
        part.len() > 1 && part.iter().all(|word| whole.contains(word))
    };
    (!listed.is_empty() && submitted.concat() == listed.concat())
        || is_within(&submitted, &listed)
        || is_within(&listed, &submitted)
}

/// Canvas runs `Last, First` together; other sites may put the words in another order.
pub(super) fn spellings(name: &str) -> [String; 2] {
    let mut words = words(name);
    let as_written = words.concat();
    words.sort();
    [as_written, words.join(" ")]
}

/// A group's name as far as a download keeps it.
pub(super) fn group(name: &str) -> String {
    let name = name.nfc().collect::<String>();
    let name = ENTITIES.iter().fold(name, |name, entity| name.replace(entity, ""));
    name.replace(DROPPED, "").replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The same, and as somebody might type it for a folder's name.
pub(super) fn loose_group(name: &str) -> String {
    let name = group(name);
    Some(words(&name).concat()).filter(|letters| !letters.is_empty()).unwrap_or(name)
}

pub(super) fn words(name: &str) -> Vec<String> {
    let name = name.nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "");
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

fn plain_words(name: &str) -> Vec<String> {
    words(&name.nfd().filter(|character| !is_combining_mark(*character)).collect::<String>())
}
