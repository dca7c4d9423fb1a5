//! Finds the key that a menu gives to a choice.

use regex::Regex;

use super::{end_of, pattern, places_of};

/// What to type for the first of these choices that has a key, in lower case.
pub fn menu_key(text: &str, names: &[impl AsRef<str>]) -> Option<String> {
    let menu = end_of(text).to_lowercase();
    names.iter().map(|name| name.as_ref().to_lowercase()).find_map(|name| {
        marked_initial(&menu, &name).or_else(|| key_beside(&menu, &name)).map(str::to_owned)
    })
}

/// As in `(p)lay`.
fn marked_initial<'a>(menu: &'a str, name: &str) -> Option<&'a str> {
    pattern!(r"[(\[<{](\w)[)\]>}] ?").captures_iter(menu).find_map(|found| {
        let (initial, after) = (found.get(1)?.as_str(), &menu[found.get(0)?.end()..]);
        after.starts_with(name.strip_prefix(initial)?).then_some(initial)
    })
}

fn key_beside<'a>(menu: &'a str, name: &str) -> Option<&'a str> {
    // `1. Play` and `p to play`. The `s` of "it's" is no key.
    let in_front = [
        pattern!(r"(?:^|[^a-z0-9']|(?:^|[^a-z])')([a-z0-9]) *[)\].:=>-]+ *"
                 r"(?:for |to |to play )?$"),
        pattern!(r#"(?:^|[^a-z0-9']|(?:^|[^a-z])')([a-z0-9])['")\]>]? (?:for|is|to) "#
                 r"(?:an? |the )?$"),
    ];
    // `Play (p)`, `Play: p` and `To play, press p`. A second group means that it begins a phrase.
    let behind = [
        pattern!(r#"^ *[(\[]['"]?([a-z0-9])['"]?[)\]]"#),
        pattern!(r"^ *[=:] *([a-z0-9])\b( \w)?"),
        pattern!(r#"^[a-z ]{0,12},? (?:press|type|enter|hit) ['"(\[]?([a-z0-9])\b( [a-z]{4})?"#),
    ];
    let key = |shape: &Regex, text: &'a str| {
        Some(shape.captures(text).filter(|found| found.get(2).is_none())?.get(1)?.as_str())
    };
    let places: Vec<_> = places_of(name, menu).filter(|_| !name.is_empty()).collect();
    let before = |shape: &&Regex| places.iter().find_map(|&at| key(shape, &menu[..at]));
    let after = |shape: &&Regex| places.iter().find_map(|&at| key(shape, &menu[at + name.len()..]));
    in_front.iter().find_map(before).or_else(|| behind.iter().find_map(after))
}
