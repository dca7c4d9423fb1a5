//! Whether a lesson's text is the real one, given what may differ.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Serialize, Serializer};
use similar::TextDiff;

use crate::bank::{Leeway, comment};
use crate::patterns::pattern;

/// A diff takes quadratic time, and a limit on time would make a verdict depend on the machine.
const MAX_COMPARED_TOKENS: usize = 2000;

macro_rules! patterns {
    ($($name:ident = $text:literal;)*) => {
        $(static $name: LazyLock<Regex> = LazyLock::new(|| pattern($text));)*
    };
}

patterns! {
    ADDRESS = r"( at )(?:0x[0-9a-fA-F]{5,}|[0-9a-fA-F]{7,}(>))";
    NUMBER = r"[-+]?(?:[0-9]+\.?([0-9]*)|\.([0-9]+))(?:[eE]([-+]?[0-9]+))?";
    PREFIX = r#"(?-u:\b)([ub])(r?['"])"#;
    // A line that stands for lines that are left out.
    GAP = r"(?m)\n?^ *(?:[\[(]?(?:\.\.\.|…)[\])]?|⋮[ ⋮]*)$\n?";
    TOKEN = r"[[:word:].]+|\S";
    SET = r"\{([^{}:]+)\}";
    LAST_COMMA = r",\s*\n\s*([\])}])";
}

/// Patterns whose matches are left out of both texts.
#[derive(Debug, Clone, Default)]
pub struct Ignored(pub(super) Vec<Regex>);

impl Ignored {
    pub(super) fn removed_from<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let remove = |text: Cow<'a, str>, it: &Regex| it.replace_all(&text, "").into_owned().into();
        self.0.iter().fold(text.into(), remove)
    }
}

impl Serialize for Ignored {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.0.iter().map(Regex::as_str))
    }
}

fn with_sets_sorted(text: &str) -> Cow<'_, str> {
    SET.replace_all(text, |found: &Captures| {
        let mut members: Vec<&str> = found[1].split(',').map(str::trim).collect();
        members.sort_unstable();
        format!("{{{}}}", members.join(", "))
    })
}

/// A page does not show space at the end of a line, and editors take it away.
pub(super) fn visible(text: &str, leeway: Leeway) -> String {
    let text =
        if leeway.any_address { ADDRESS.replace_all(text, "${1}0x${2}") } else { text.into() };
    let text = match leeway.any_u || leeway.any_b {
        true => PREFIX.replace_all(&text, |found: &Captures| {
            let is_free = if &found[1] == "u" { leeway.any_u } else { leeway.any_b };
            found[if is_free { 2 } else { 0 }].to_owned()
        }),
        false => Cow::from(&*text),
    };
    let text = if leeway.any_set_order { with_sets_sorted(&text) } else { Cow::from(&*text) };
    match leeway.spacing {
        true => text.split_whitespace().collect::<Vec<_>>().join(" "),
        false => text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>().join("\n"),
    }
}

pub(super) fn same_text(stored: &str, real: &str, leeway: Leeway) -> bool {
    let fits = |stored: &str, real: &str| {
        stored == real || leeway.ellipsis && fits(stored.split("..."), real)
    };
    let (stored, real) = (visible(stored, leeway), visible(real, leeway));
    fits(&stored, &real)
        || with_stored_numbers(&stored, &real, leeway).is_some_and(|it| fits(&stored, &it))
}

/// Whether `stored` is `real` with whole lines left out, and marked so.
pub(super) fn is_abridged(stored: &str, real: &str, leeway: Leeway) -> bool {
    let stored = visible(stored, Leeway::default());
    stored.contains(['.', '…', '⋮'])
        && GAP.is_match(&stored)
        && same_text(&GAP.replace_all(&stored, "..."), real, Leeway { ellipsis: true, ..leeway })
}

/// Whether `text` is these pieces, with any text between them.
fn fits<'a>(pieces: impl Iterator<Item = &'a str>, text: &str) -> bool {
    let mut pieces = pieces.collect::<Vec<_>>().into_iter();
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    let rest = pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}

/// `real`, with each number that is near enough written as the stored one in its place.
fn with_stored_numbers(stored: &str, real: &str, leeway: Leeway) -> Option<String> {
    if !leeway.shown_digits && !leeway.close_numbers && leeway.tolerance.is_none() {
        return None;
    }
    let wanted: Vec<Captures> = NUMBER.captures_iter(stored).collect();
    // Numbers after the last `...` are counted from the end.
    let gap = stored.rfind("...").filter(|_| leeway.ellipsis).unwrap_or(stored.len());
    let before = wanted.partition_point(|it| it.get_match().start() < gap);
    let left_out = NUMBER.find_iter(real).count().saturating_sub(wanted.len());
    let mut index: usize = 0;
    let replaced = NUMBER.replace_all(real, |found: &Captures| {
        let at = if index < before {
            Some(index)
        } else {
            index.checked_sub(left_out).filter(|it| *it >= before)
        };
        index += 1;
        let near = at.and_then(|at| wanted.get(at)).filter(|it| is_near(it, &found[0], leeway));
        near.map_or(&found[0], |it| &it[0]).to_owned()
    });
    Some(replaced.into_owned())
}

fn is_near(stored: &Captures, real: &str, leeway: Leeway) -> bool {
    let (Ok(wanted), Ok(got)) = (stored[0].parse::<f64>(), real.parse::<f64>()) else {
        return false;
    };
    let decimals = stored.get(1).or(stored.get(2)).map_or(0, |digits| digits.len()) as f64;
    let exponent = stored.get(3).and_then(|it| it.as_str().parse().ok()).unwrap_or(0.0);
    let is_decimal = |text: &str| text.contains(['.', 'e', 'E']);
    let has_decimal = is_decimal(&stored[0]) || is_decimal(real);
    let allowed = [
        (leeway.shown_digits && is_decimal(&stored[0])).then(|| 10f64.powf(exponent - decimals)),
        (leeway.close_numbers && has_decimal).then(|| 1e-8 + 1e-5 * wanted.abs()),
        // Long whole numbers that differ may be one and the same float.
        leeway.tolerance.filter(|_| has_decimal || wanted.abs() < 9e15),
    ];
    allowed.into_iter().flatten().any(|most| (wanted - got).abs() <= most * (1.0 + 1e-9))
}

/// A comment is laid out by hand or by a formatter, and may use the other kind of quotes.
fn tokens(text: &str) -> String {
    let text = LAST_COMMA.replace_all(text, "$1").replace('"', "'");
    let text = ADDRESS.replace_all(&text, "${1}0x${2}");
    // A set is written in any order.
    let text = if text.contains('(') { Cow::from(&*text) } else { with_sets_sorted(&text) };
    let mut joined = String::new();
    for token in TOKEN.find_iter(&text).map(|it| it.as_str()) {
        let is_word = |letter: char| letter.is_ascii_alphanumeric();
        joined.extend((joined.ends_with(is_word) && token.starts_with(is_word)).then_some(' '));
        joined.push_str(token);
    }
    joined
}

/// An output in a comment. One that is not exact may be abridged, rounded or remarked on.
pub(super) fn same_comment(stored: &str, real: &str, is_exact: bool, leeway: Leeway) -> bool {
    let (stored, real) = (stored.trim(), real.trim());
    let same = |stored: &str, real: &str, leeway| same_text(&tokens(stored), &tokens(real), leeway);
    if stored == real || same(stored, real, leeway) {
        return true;
    }
    if is_exact || real.is_empty() {
        return false;
    }
    let value = comment::value(stored).unwrap_or(stored);
    let is_rounded = NUMBER.captures_iter(value).all(|it| it.get(1).is_none_or(|it| it.len() != 1));
    let leeway = Leeway { ellipsis: true, ..leeway };
    let leeway = Leeway {
        shown_digits: leeway.shown_digits || is_rounded && is_shorter(value, real),
        ..leeway
    };
    let forms = [
        real.to_owned(),
        format!("'{real}'"),
        real.replace('\n', ", "),
        real.replace('\n', "\\n"),
        format!("'{}'", real.replace('\n', "\\n")),
        real.strip_prefix("<class '")
            .and_then(|it| it.strip_suffix("'>"))
            .unwrap_or(real)
            .to_owned(),
    ];
    let is_remark = |rest: &str| {
        rest.starts_with(' ')
            && ["(", "- ", "#", "<-"].iter().any(|it| rest.trim_start().starts_with(it))
    };
    value.contains(|it| it != '.')
        && (forms.iter().any(|form| same(value, form, leeway))
            || stored.strip_prefix(real).is_some_and(is_remark))
}

/// Rounding makes a number shorter. `1.25` for `1.26` is a mistake.
fn is_shorter(stored: &str, real: &str) -> bool {
    let digits = |text: &str| text.bytes().filter(u8::is_ascii_digit).count();
    digits(stored) < digits(real)
}

/// Whether a comment is the real output but for its numbers, as `Total: 4` is for `Total: 3`.
pub(super) fn differs_only_in_numbers(stored: &str, real: &str) -> bool {
    let shape = |text: &str| tokens(&NUMBER.replace_all(text, "0").replace(',', " "));
    NUMBER.is_match(stored) && shape(stored) == shape(real)
}

/// knitr puts `## ` or `#> ` before each line of output.
pub(super) fn without_comment_marks(stored: &str) -> Option<String> {
    let bare = |line| {
        let rest = ["##", "#>"].iter().find_map(|mark| str::strip_prefix(line, mark))?;
        rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))
    };
    Some(stored.lines().map(bare).collect::<Option<Vec<&str>>>()?.join("\n"))
}

/// Whether text that is not the real output was most likely meant to be.
pub(super) fn resembles(stored: &str, real: &str) -> bool {
    let real = real.trim();
    match comment::value(stored) {
        Some(value) if value.ends_with(['\'', '"']) => !real.is_empty() && !real.contains('\n'),
        Some(_) => comment::is_value(real),
        None => {
            let [stored, real] = [stored, real]
                .map(|it| TOKEN.find_iter(it).map(|it| it.as_str()).collect::<Vec<_>>());
            let (shorter, both) = (stored.len().min(real.len()), stored.len() + real.len());
            let [stored, real] =
                [&stored, &real].map(|it| &it[..it.len().min(MAX_COMPARED_TOKENS)]);
            // Texts so unlike in length can't share half, however alike they start.
            4 * shorter >= both && TextDiff::configure().diff_slices(stored, real).ratio() >= 0.5
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_texts_are_judged_by_their_lengths_and_starts() {
        let text = |count: usize, step: usize| -> String {
            (0..count)
                .map(|it| format!("{}{it} ", if it % step == 0 { "a" } else { "b" }))
                .collect()
        };
        let real = text(100_000, 1);
        assert!(resembles(&text(100_000, 4), &text(100_000, 100_000)));
        assert!(!resembles(&text(100_000, 4), &real));
        assert!(!resembles(&text(MAX_COMPARED_TOKENS, 1), &real));
    }
}
