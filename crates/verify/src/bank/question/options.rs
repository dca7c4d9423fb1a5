//! The options of an entry in a table or a data file, and which of them its key marks.

use std::sync::LazyLock;

use regex::Regex;

use super::draft::MAX_ANSWERS;
use super::{Answer, rich};
use crate::bank::keys::{Key, Keys, is_for_output, plain};
use crate::bank::tree::{Node, Value};
use crate::bank::{json, record};
use crate::patterns::pattern;

/// A way for a key to name an option.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Letter,
    Text,
    FromZero,
    FromOne,
}

impl Reading {
    const ALL: [Self; 4] = [Self::Letter, Self::Text, Self::FromZero, Self::FromOne];
}

#[derive(Debug, Clone, Default)]
pub struct Options {
    answers: Vec<Answer>,
    /// The letter or number of each, as the bank has it.
    labels: Vec<String>,
    key: Vec<String>,
    /// The key's own name, in plain form.
    key_name: String,
    /// They stand in columns, or are numbered, so people count them from 1.
    is_numbered: bool,
}

static COLUMN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:option|opt|choice|answer|alternative|response)([a-j1-9])|([a-j]))$")
});
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\(?([A-Ja-j])[.):]\s+"));
static TICK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:[-*] )?\[[xX*]\]\s+|^[✓✔✅]\s*|\s*[✓✔✅]\x{fe0f}?$|\s+\((?i:correct)\)$")
});
static NO_TICK: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[-*] )?\[ \]\s+"));
static LETTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?i:option|choice|answer)?[ _]*\(?([A-Ja-j])(?:[.):](?:\s(?s:.*))?| - (?s:.*))?$")
});

/// The label of a column that holds one option.
pub fn column(name: &str) -> Option<String> {
    let name = plain(name);
    COLUMN.captures(&name).and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().into()))
}

/// An option's text without its tick, and whether it had one.
pub fn unticked(text: &str) -> (String, bool) {
    (NO_TICK.replace(&TICK.replace(text, ""), "").into_owned(), TICK.is_match(text))
}

/// The place that a key such as `B`, `(b)` or `B) 42` names.
pub fn letter(key: &str) -> Option<usize> {
    let letter = LETTER.captures(key.trim())?[1].to_ascii_lowercase();
    Some(usize::from(letter.as_bytes()[0] - b'a'))
}

impl Options {
    /// `None` unless the entry has two or more. `text` gives a value as it was typed.
    pub fn of(entry: &Node, keys: &Keys, text: &dyn Fn(&Node) -> Option<String>) -> Option<Self> {
        let best = |wanted: Key| {
            let known = entry.fields().filter_map(|(name, node)| {
                let (_, rank) = keys.meaning(name).filter(|(key, _)| *key == wanted)?;
                Some((rank, name, node))
            });
            known.min_by_key(|(rank, ..)| *rank).map(|(_, name, node)| (name, node))
        };
        let mut options = Self::default();
        match best(Key::Options) {
            Some((_, node)) => options.add_all(node, text),
            None => {
                options.is_numbered = true;
                for (name, node) in entry.fields().filter(|(name, _)| keys.meaning(name).is_none())
                {
                    let Some(label) = column(name) else { continue };
                    options.add(label, text(node).filter(|text| !text.is_empty()), false);
                }
            }
        }
        if options.answers.len() < 2 {
            return None;
        }
        options.take_labels();
        // `key` and `solution` often mean something else.
        let mut named: Vec<_> = [Key::Correct, Key::Output].into_iter().filter_map(best).collect();
        named.sort_by_key(|(name, _)| matches!(plain(name).as_str(), "key" | "solution"));
        for (name, node) in named {
            options.key_name = plain(name);
            let whole = text(node).filter(|whole| options.place_of(whole).is_some());
            let parts = || node.items().iter().filter_map(text).collect();
            options.key = whole.map_or_else(parts, |whole| vec![whole]);
            if Reading::ALL.into_iter().any(|reading| options.marked(reading).is_some()) {
                break;
            }
        }
        Some(options)
    }

    fn add_all(&mut self, node: &Node, text: &dyn Fn(&Node) -> Option<String>) {
        for (name, option) in node.fields() {
            self.is_numbered = true;
            self.add(column(name).unwrap_or(plain(name)), text(option), false);
        }
        for option in node.list() {
            let field = |names: &[&str]| {
                let named = |wanted| option.fields().find(|(name, _)| plain(name) == wanted);
                names.iter().find_map(|wanted| text(named(*wanted)?.1))
            };
            let mark = field(&["correct", "iscorrect", "right", "isright", "isanswer"]);
            let own = field(&["text", "option", "answer", "choice", "content", "value", "label"]);
            let label =
                field(&["id", "key", "letter", "label"]).filter(|it| Some(it) != own.as_ref());
            let is_marked = mark.is_some_and(|mark| record::truth(&mark) == Some(true));
            self.add(plain(&label.unwrap_or_default()), own.or_else(|| text(option)), is_marked);
        }
        if let Value::Scalar(cell, _) = &node.value {
            self.is_numbered = true;
            let list = cell.starts_with('[').then(|| json::parse(cell).ok()).flatten();
            let listed: Option<Vec<_>> =
                list.and_then(|it| it.list().iter().map(|it| it.text().map(Into::into)).collect());
            self.is_numbered &= listed.is_none();
            for option in listed.unwrap_or_else(|| record::split_cell(cell)) {
                self.add(String::new(), Some(option), false);
            }
        }
    }

    fn add(&mut self, label: String, text: Option<String>, is_marked: bool) {
        // One too many is enough for the question to be refused.
        if self.answers.len() > MAX_ANSWERS {
            return;
        }
        let Some((text, is_ticked)) = text.as_deref().map(unticked) else { return };
        self.answers.push(Answer::new(text, is_marked || is_ticked));
        self.labels.push(label);
    }

    /// Moves `A) ` out of the texts if all have their letter, and fills in labels that are missing.
    fn take_labels(&mut self) {
        let own = |(answer, place): (&Answer, usize)| {
            LABEL.find(&answer.text).is_some_and(|label| letter(label.as_str()) == Some(place))
        };
        let are_lettered = self.answers.iter().zip(0..).all(own);
        for ((answer, label), letter) in self.answers.iter_mut().zip(&mut self.labels).zip('a'..) {
            let text = if are_lettered { &*LABEL.replace(&answer.text, "") } else { &answer.text };
            answer.text = rich::answer(text);
            if label.is_empty() {
                label.push(letter);
            }
        }
    }

    pub fn has_ticks(&self) -> bool {
        self.answers.iter().any(|answer| answer.is_marked)
    }

    fn place_of(&self, key: &str) -> Option<usize> {
        let key = rich::answer(key);
        let place =
            |is_it: &dyn Fn(&str) -> bool| self.answers.iter().position(|it| is_it(&it.text));
        place(&|text| text == key).or_else(|| place(&|text| text.trim() == key.trim()))
    }

    /// The places that the key names when read this way, if all of it can be.
    pub fn marked(&self, reading: Reading) -> Option<Vec<usize>> {
        let labelled = |label: &str| self.labels.iter().position(|own| own == label);
        let place = |key: &str| match reading {
            Reading::Text => self.place_of(key),
            Reading::Letter => {
                let place = letter(key)?;
                let is_lettered = self.labels.iter().all(|label| letter(label).is_some());
                let by_label = || self.labels.iter().position(|it| letter(it) == Some(place));
                if is_lettered { by_label() } else { Some(place) }
            }
            Reading::FromZero => key.trim().parse().ok(),
            Reading::FromOne => labelled(&column(key).unwrap_or(key.trim().to_owned()))
                .filter(|_| letter(key).is_none())
                .or_else(|| key.trim().parse::<usize>().ok()?.checked_sub(1)),
        };
        let places = |key: &String| match place(key) {
            None if reading != Reading::Text => key.split([',', ';']).map(place).collect(),
            whole => whole.map(|place| vec![place]),
        };
        let places = self.key.iter().map(places).collect::<Option<Vec<Vec<_>>>>()?.concat();
        (!places.is_empty() && places.iter().all(|&at| at < self.answers.len())).then_some(places)
    }

    /// The answers with their marks, and what the key marks if it counts the other way. `None` if
    /// nothing is marked. `readings` are those that suit the bank, the likeliest first.
    pub fn with_marks(mut self, readings: &[Reading]) -> Option<(Vec<Answer>, Vec<usize>)> {
        if self.has_ticks() {
            return Some((self.answers, Vec::new()));
        }
        let mut suited = readings.iter().filter_map(|&reading| self.marked(reading));
        let own = || [Reading::Text, Reading::Letter].into_iter().find_map(|it| self.marked(it));
        let marked = suited.next().or_else(own)?;
        let other = suited.find(|other| *other != marked).unwrap_or_default();
        marked.into_iter().for_each(|place| self.answers[place].is_marked = true);
        Some((self.answers, other))
    }

    pub fn why_unmarked(&self) -> String {
        match self.key.join(", ").trim() {
            "" => "no option is marked; name the right one under `answer`".into(),
            key => format!("its answer `{key:.40}` names none of its options"),
        }
    }
}

/// The ways to read a key that suit the most entries of a bank, the likeliest first.
pub fn readings<'a>(bank: impl Iterator<Item = &'a Options> + Clone) -> Vec<Reading> {
    use Reading::{FromOne, FromZero, Letter, Text};
    let Some(first) = bank.clone().next() else { return Vec::new() };
    let is_index = first.key_name.contains("ind") || first.key_name.contains("idx");
    let order: &[Reading] = match (first.key_name.as_str(), first.is_numbered) {
        _ if is_index && first.is_numbered => &[FromOne, FromZero],
        _ if is_index => &[FromZero, FromOne],
        // Kahoot's, whose options are often small numbers too.
        (name, true) if name.starts_with("correctanswers") => &[FromOne, Letter, Text],
        (name, _) if is_for_output(name) => &[Text, Letter],
        (_, true) => &[Letter, Text, FromOne, FromZero],
        (_, false) => &[Text, Letter, FromZero, FromOne],
    };
    let count = |reading| bank.clone().filter(|entry| entry.marked(reading).is_some()).count();
    let most = order.iter().map(|&reading| count(reading)).max();
    let mut suited: Vec<_> = order.iter().copied().filter(|&it| Some(count(it)) == most).collect();
    // An index counts from 0 and a sheet's columns from 1, unless the keys show otherwise.
    let is_plain = is_index || first.is_numbered && suited.first() == Some(&FromOne);
    suited.truncate(if is_plain { 1 } else { 2 });
    suited
}
