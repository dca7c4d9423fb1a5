//! Moodle's GIFT text.

use std::sync::LazyLock;

use regex::Regex;

use super::{number, with_wildcards};
use crate::bank::question::rich::{self, Rich};
use crate::bank::question::{Answer, Draft, Form};
use crate::patterns::pattern;

static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[tag:((?:\\\]|[^\]])+)\]"));
static FORMAT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*\[(html|markdown|plain|moodle)\]"));
static WEIGHT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*%(-?[\d.]+)%"));
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\([\\#=~{}:n])"));

/// Blank lines part the questions.
pub(in crate::bank) fn read(text: &str) -> Vec<Draft> {
    let (mut drafts, mut block, mut first, mut tags) = (Vec::new(), String::new(), 0, Vec::new());
    for (number, line) in (1..).zip(text.lines().chain([""])) {
        if line.trim_start().starts_with("//") {
            tags.extend(TAG.captures_iter(line).map(|tag| tag[1].replace("\\]", "]")));
        } else if !line.trim().is_empty() && !line.starts_with("$CATEGORY:") {
            first = if block.is_empty() { number } else { first };
            block.extend([line, "\n"]);
        } else if !block.is_empty() {
            let (block, tags) = (std::mem::take(&mut block), std::mem::take(&mut tags));
            drafts.extend(question(block.trim()).map(|it| Draft { line: first, tags, ..it }));
        }
    }
    drafts
}

/// `None` for a description, which has no answers.
fn question(block: &str) -> Option<Draft> {
    let named = block.strip_prefix("::").and_then(|rest| split(rest, "::"));
    let (name, rest) = named.map_or((None, block), |(name, rest)| (Some(name), rest));
    let (before, rest) = split(rest, "{")?;
    let format = FORMAT.captures(before).map_or(String::new(), |found| found[1].to_owned());
    // With the brace left open, nothing is marked, and that is reported.
    let (inside, after) = split(rest, "}").unwrap_or(("=", ""));
    let is_closed = split(rest, "}").is_some();
    let (inside, general) = split(inside, "####").unwrap_or((inside, ""));
    let mut draft = Draft {
        id: name.map(|name| unescaped(name.trim())).filter(|name| !name.is_empty()),
        text: formatted(&format!("{before} {after}"), &format),
        explanation: Some(formatted(general, &format).text().trim().to_owned()),
        ..Draft::default()
    };
    let inside = inside.trim();
    let numbers = inside.strip_prefix('#');
    let written = answers(numbers.unwrap_or(inside));
    let is_choice = numbers.is_none() && written.iter().any(|(mark, _)| *mark == '~');
    let first = written.first().map_or("", |(_, text)| text.trim());
    draft.other_kind = match first {
        _ if written.is_empty() => Some("essay"),
        "T" | "F" | "TRUE" | "FALSE" if !inside.starts_with(['=', '~']) => Some("true or false"),
        _ if !is_choice && written.len() > 1 && first.contains("->") => Some("matching"),
        _ => None,
    }
    .map(str::to_owned);
    draft.form = if is_choice { Form::Choice } else { Form::Caseless };
    let share = |(mark, text): &(char, &str)| {
        let weight = WEIGHT.captures(text).and_then(|found| found[1].parse().ok());
        weight.unwrap_or(if *mark == '=' { 100.0 } else { 0.0 })
    };
    let least: f64 = if written.iter().any(|it| share(it) >= 100.0) { 100.0 } else { 0.01 };
    for answer in written.iter().filter(|_| is_closed) {
        let (text, is_marked) = (WEIGHT.replace(answer.1, ""), share(answer) >= least);
        draft.answers.push(match (numbers, is_choice) {
            (Some(_), _) => numerical(text.trim(), is_marked),
            (_, true) if format == "html" || text.contains("</") => {
                Answer::new(formatted(&text, &format).answer(), is_marked)
            }
            (_, true) => {
                Answer::new(rich::answer(&unescaped(FORMAT.replace(&text, "").trim())), is_marked)
            }
            (_, false) => with_wildcards(&unescaped(&text), is_marked),
        });
    }
    Some(draft)
}

/// Each answer after its `=` or `~`, without its feedback.
fn answers(inside: &str) -> Vec<(char, &str)> {
    let marks = unescaped_places(inside).filter(|&at| inside[at..].starts_with(['=', '~']));
    let mut starts: Vec<usize> = marks.collect();
    if starts.is_empty() && !inside.trim().is_empty() {
        return vec![('=', split(inside, "#").map_or(inside, |(text, _)| text))];
    }
    starts.push(inside.len());
    let answer = |pair: &[usize]| {
        let text = &inside[pair[0] + 1..pair[1]];
        (char::from(inside.as_bytes()[pair[0]]), split(text, "#").map_or(text, |(text, _)| text))
    };
    starts.windows(2).map(answer).collect()
}

/// `3.14:0.01` or `1..5`.
fn numerical(text: &str, is_marked: bool) -> Answer {
    let bounds = text.split_once("..").and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
    let (value, tolerance) = text.split_once(':').unwrap_or((text, "0"));
    let answer = number(value, tolerance.trim().parse().unwrap_or(0.0), is_marked);
    Answer { range: bounds.or(answer.range), ..answer }
}

fn formatted(text: &str, format: &str) -> Rich {
    let text = unescaped(FORMAT.replace(text, "").trim());
    if format == "html" { Rich::of_html(&text) } else { Rich::of(&text) }
}

fn split<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    let at = unescaped_places(text).find(|&at| text[at..].starts_with(mark))?;
    Some((&text[..at], &text[at + mark.len()..]))
}

fn unescaped_places(text: &str) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    text.char_indices().filter_map(move |(at, letter)| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && letter == '\\';
        (!was_escaped).then_some(at)
    })
}

fn unescaped(text: &str) -> String {
    ESCAPE.replace_all(text, |found: &regex::Captures| found[1].replace('n', "\n")).into_owned()
}
