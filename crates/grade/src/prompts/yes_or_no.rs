//! Recognises a question that takes yes or no.

use super::{as_shown, menu_key, pattern};

/// What to type for each, in the letter case that the program shows.
pub(super) struct YesOrNo {
    pub yes: String,
    pub no: String,
}

/// `question` is the end of `lines`, as the program wrote it.
pub(super) fn read(question: &str, lines: &[&str]) -> Option<YesOrNo> {
    let (yes, no, text) = match keys(&question.to_lowercase()) {
        Some((yes, no)) => (yes, no, question.to_owned()),
        None => listed(lines)?,
    };
    Some(YesOrNo { yes: as_shown(&yes, &text), no: as_shown(&no, &text) })
}

fn keys(question: &str) -> Option<(String, String)> {
    let pair = |yes: &str| (yes.to_owned(), if yes == "yes" { "no" } else { "n" }.to_owned());
    let side_by_side = pattern!(
        r"\b(y|yes)\W*(?:[/\\,|-]|\bor\b)\W*no?\b|\bno?\W*(?:[/\\|]|\bor\b)\W*(y|yes)\b"
        r"|[(\[<](y) ?n[)\]>]"
    );
    // As in "Type y to go on", but not "y for yellow".
    let only_yes =
        pattern!(r"\b(?:type|enter|press|hit|say)\W+(y|yes)\W+(?:to|for|if)\b( yellow)?");
    if let Some(found) = side_by_side.captures(question) {
        // In "1 for yes, or no" and "y = yes / n = no", the words are not what is typed.
        return both_keyed(question)
            .or(Some(pair(found.iter().skip(1).flatten().next()?.as_str())));
    }
    both_keyed(question).or_else(|| match only_yes.captures(question) {
        Some(found) if found.get(2).is_none() => Some(pair(&found[1])),
        _ => pattern!(r"[(\[<]y[)\]>]es\b").is_match(question).then(|| pair("y")),
    })
}

/// As in `(y)es or (n)o` and `1 for yes, 2 for no`.
fn both_keyed(text: &str) -> Option<(String, String)> {
    Some((menu_key(text, &["yes"])?, menu_key(text, &["no"])?)).filter(|(yes, no)| yes != no)
}

/// A menu whose last two lines are yes and no, with at most a short prompt under them.
fn listed(lines: &[&str]) -> Option<(String, String, String)> {
    let is_choice = |line: &&str| pattern!(r"(?i)^\W*\w\W+(?:yes|no)\b").is_match(line);
    let is_short = |line: &&str| !is_choice(line) && line.split_whitespace().count() <= 3;
    let end = lines.len() - usize::from(lines.last().is_some_and(is_short));
    let rows = lines.get(end.checked_sub(2)?..end).filter(|rows| rows.iter().all(is_choice))?;
    let text = rows.join("\n");
    both_keyed(&text).map(|(yes, no)| (yes, no, text))
}
