//! Lists the choices that a prompt offers, whatever it is about.

use super::{pattern, without_repeats};

const MAX_CHOICES: usize = 9;

/// What to type for each choice but quitting, the surest first.
pub(super) fn choices(lines: &[&str]) -> Vec<String> {
    let text = lines.join("\n");
    let ways = [numbered, marked_initials, in_brackets, with_slashes, explained_keys, with_or];
    let found = ways.iter().map(|way| way(&text)).find(|found| !found.is_empty());
    without_repeats(found.unwrap_or_default().into_iter().take(MAX_CHOICES).map(str::to_owned))
}

/// `1) Mild 2) Hot`, `A. Mild B. Hot`, `1 for mild, 2 for hot`.
fn numbered(text: &str) -> Vec<&str> {
    let first_two = pattern!(
        r"(?:^|\s)[(\[]?[1aA](?:(?:[).:\]]| -| for)[ =]| ?=)"
        r"(?s:.*)\s[(\[]?[2bB](?:[).:=\]]| [-=f])"
    );
    let item = pattern!(r"(?:^|\s)[(\[]?([1-9a-hA-H])(?:[).:=\]]| [-=]| for\b)[ =-]*([A-Za-z]*)");
    first_two.find(text).map_or(Vec::new(), |menu| keys(item, &text[menu.start()..]))
}

/// `(m)ild or (h)ot`.
fn marked_initials(text: &str) -> Vec<&str> {
    let found: Vec<_> = pattern!(r"[(\[](\w)[)\]]([a-z]+)").captures_iter(text).collect();
    let kept =
        found.iter().filter(|it| found.len() > 1 && !is_quitting(&(it[1].to_owned() + &it[2])));
    kept.filter_map(|it| Some(it.get(1)?.as_str())).collect()
}

/// `[mild/hot]`, `('Mild', 'Warm' or 'Hot')`, on the last line.
fn in_brackets(text: &str) -> Vec<&str> {
    let list = pattern!(r#"[(\[](['"]?\w+['"]?(?:(?: ?[/|,] ?|,? or )['"]?\w+['"]?)+)[)\]].*\z"#);
    list.captures(text).and_then(|it| it.get(1)).map_or(Vec::new(), |it| words(it.as_str()))
}

/// `mild/hot:`.
fn with_slashes(text: &str) -> Vec<&str> {
    let list = pattern!(r"\b[A-Za-z]+(?:/[A-Za-z]+)+\W*\z");
    list.find(text).map_or(Vec::new(), |found| words(found.as_str()))
}

/// `Press m for mild, h for hot`, on the last line.
fn explained_keys(text: &str) -> Vec<&str> {
    let item = pattern!(r#"(?:^|[\s,])['"]?([A-Za-z])['"]?(?: to| for| ?=| -) ([A-Za-z]+)"#);
    let line = text.rsplit('\n').next().unwrap_or(text);
    if item.find_iter(line).count() > 1 { keys(item, line) } else { Vec::new() }
}

/// `Mild, warm or hot?` The word before "or" is surely a choice; one before a comma may not be.
fn with_or(text: &str) -> Vec<&str> {
    let list = pattern!(r#"\b((?:\w+['"]?, ['"]?)*)(\w+)['"]?,? or ['"]?(\w+)\W*\z"#);
    let Some(found) = list.captures(text) else { return Vec::new() };
    let groups = [2, 1, 3].into_iter().filter_map(|group| found.get(group));
    groups.flat_map(|it| words(it.as_str())).collect()
}

/// The first group of each match, unless the second says that it quits.
fn keys<'a>(item: &regex::Regex, text: &'a str) -> Vec<&'a str> {
    let kept = item.captures_iter(text).filter(|found| !is_quitting(&found[2]));
    kept.filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn words(list: &str) -> Vec<&str> {
    let all = list.split(|letter: char| !letter.is_alphanumeric());
    all.filter(|word| !word.is_empty() && *word != "or" && !is_quitting(word)).collect()
}

fn is_quitting(word: &str) -> bool {
    ["quit", "exit"].iter().any(|it| it.eq_ignore_ascii_case(word))
}
