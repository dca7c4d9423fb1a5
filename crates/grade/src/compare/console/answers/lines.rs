//! Reads a program's output as lines of wording with values in them.

use std::collections::BTreeSet;

use super::super::play::Recording;
use super::tokens::{Kind, Token, WIDE_SPACE, tokens};
use super::value::Value;

/// Words that say 0.
const NONE: [&str; 6] = ["no", "none", "zero", "nothing", "empty", "nobody"];
const ORDINALS: [[&str; 2]; 3] = [["first", "one"], ["second", "two"], ["third", "three"]];
const BAR: [&str; 4] = ["*", "#", "█", "■"];

#[derive(Debug, Clone, Default)]
pub(in crate::compare) struct Line {
    pub turn: usize,
    /// Its place among the run's lines.
    pub row: usize,
    pub text: String,
    pub is_prompt: bool,
    /// The wording, in lower case.
    pub words: Vec<String>,
    /// The wording, with `#` for each slot.
    pub shape: String,
    pub slots: Vec<Slot>,
}

/// A place in a line that holds a value, or a list of them.
#[derive(Debug, Clone, Default)]
pub(in crate::compare) struct Slot {
    /// The same in every line of this shape.
    pub label: String,
    /// The words next to it.
    pub near: Vec<String>,
    pub values: Vec<Value>,
}

/// How the model lays out lines that have no words.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(in crate::compare) enum Layout {
    #[default]
    Free,
    /// It matters where a row of numbers ends.
    Table,
    /// Numbers draw a shape, so every space matters.
    Picture,
}

/// What is needed to read one program's runs.
#[derive(Debug, Clone, Default)]
pub(in crate::compare) struct Reader {
    pub grouped: bool,
    /// "The second player" is read as "player 2".
    pub reads_ordinals: bool,
    pub layout: Layout,
    /// Symbols that are part of the answers, since they come from the input.
    pub symbols: BTreeSet<String>,
    /// Rows of symbols that only decorate.
    pub rules: BTreeSet<String>,
}

/// Each line that is not blank: its turn, its text, and whether it is a prompt.
pub(super) fn rows(run: &Recording) -> Vec<(usize, &str, bool)> {
    let mut all = Vec::new();
    for (turn, text) in run.turns.iter().enumerate() {
        let known = all.len();
        all.extend(
            text.lines().map(str::trim_end).filter(|it| !it.is_empty()).map(|it| (turn, it, false)),
        );
        let waits = turn < run.input.lines.len() || run.exit_code.is_none();
        if let Some(last) = all[known..].last_mut().filter(|_| waits && ends_in_prompt(text, turn))
        {
            last.2 = true;
        }
    }
    all
}

fn ends_in_prompt(text: &str, turn: usize) -> bool {
    let last = text.trim_end().lines().last().unwrap_or_default().to_lowercase();
    let first_word = last.split_whitespace().next().unwrap_or_default();
    let asks = ["enter", "please", "type", "input", "choose", "give"].contains(&first_word);
    // A filter that copies its input may stop in the middle of a line, too.
    let is_open =
        !text.ends_with('\n') && (turn == 0 || text.ends_with(' ') || last.ends_with(['>', '=']));
    is_open || asks || last.ends_with([':', '?'])
}

pub(super) fn says_none(lines: &[Line]) -> bool {
    lines.iter().flat_map(|it| &it.words).any(|it| NONE.contains(&it.as_str()))
}

enum Part {
    Word(String),
    Symbol(String),
    Value(Value),
}

impl Reader {
    /// `is_text` says whether the word at a place of a turn's line is computed, and so no wording.
    pub fn read(
        &self,
        run: &Recording,
        is_text: impl Fn(usize, &[Token], usize) -> bool,
    ) -> Vec<Line> {
        let line = |(row, (turn, text, is_prompt)): (usize, (usize, &str, bool))| {
            let all = tokens(text, self.grouped);
            let has = |kind| all.iter().any(|it| it.kind == kind);
            let is_drawn =
                !has(Kind::Word) && (!has(Kind::Number) || self.layout == Layout::Picture);
            let is_copied = all.iter().all(|it| self.symbols.contains(&it.text));
            let parts = match is_drawn && !is_copied {
                true if is_prompt || self.rules.contains(text) => Vec::new(),
                true => vec![
                    Part::Symbol("drawn".to_owned()),
                    Part::Value(Value::Text(text.to_owned())),
                ],
                false => self.parts(&all, |at| is_text(turn, &all, at)),
            };
            let mut line =
                Line { turn, row, text: text.trim().to_owned(), is_prompt, ..shaped(parts) };
            if let Some(last) =
                line.slots.last_mut().filter(|_| self.layout == Layout::Table && !has(Kind::Word))
            {
                last.values.push(Value::EndOfRow);
            }
            line
        };
        rows(run).into_iter().enumerate().map(line).collect()
    }

    fn parts(&self, all: &[Token], is_text: impl Fn(usize) -> bool) -> Vec<Part> {
        let is_computed = |at: usize| all[at].kind == Kind::Word && is_text(at);
        let is_value = |at: usize| all[at].kind == Kind::Number || is_computed(at);
        let joined = |some: &[Token]| {
            Part::Value(Value::Text(some.iter().map(|it| it.text.as_str()).collect()))
        };
        let bar =
            all.len() - all.iter().rev().take_while(|it| BAR.contains(&it.text.as_str())).count();
        let is_chart = bar > 0 && all[..bar].iter().all(|it| !BAR.contains(&it.text.as_str()));
        let (mut parts, mut at) = (Vec::new(), 0);
        while let Some(token) = all.get(at) {
            // `first_name` and `1a` are one value each.
            let is_joined = |&next: &usize| {
                all[next].touches
                    && (is_value(next) || (all[next].kind == Kind::Symbol && all[next].text != ","))
            };
            let last = (at + 1..all.len())
                .take_while(is_joined)
                .filter(|&it| is_value(it))
                .last()
                .unwrap_or(at);
            let is_text = is_value(at) && (at..=last).any(is_computed);
            let end = if is_text { last + 1 } else { at + 1 };
            parts.push(match token.kind {
                _ if is_text => joined(&all[at..end]),
                Kind::Number => Part::Value(Value::Number(token.text.clone())),
                Kind::Word => {
                    let word = token.text.to_lowercase();
                    match ORDINALS.iter().position(|it| self.reads_ordinals && it.contains(&&*word))
                    {
                        Some(at) => Part::Value(Value::Number((at + 1).to_string())),
                        None => Part::Word(word),
                    }
                }
                Kind::Symbol if self.symbols.contains(&token.text) => joined(&all[at..end]),
                Kind::Symbol if at == bar && is_chart => {
                    parts.extend([Part::Symbol("bar".to_owned()), joined(&all[bar..])]);
                    break;
                }
                Kind::Symbol if token.text == WIDE_SPACE => Part::Symbol(String::new()),
                Kind::Symbol => Part::Symbol(token.text.clone()),
            });
            at = end;
        }
        parts
    }
}

fn shaped(parts: Vec<Part>) -> Line {
    // Each value with the words and symbols before it, and then what follows the last.
    let mut pieces = vec![(Vec::new(), String::new(), None)];
    for part in parts {
        let Some((words, symbols, value)) = pieces.last_mut() else { break };
        match part {
            Part::Word(word) => words.push(word),
            Part::Symbol(symbol) => symbols.push_str(&symbol),
            Part::Value(found) => {
                *value = Some(found);
                pieces.push((Vec::new(), String::new(), None));
            }
        }
    }
    let between =
        pieces.iter().skip(1).filter(|(words, _, value)| words.is_empty() && value.is_some());
    let between: Vec<_> = between.map(|(_, symbols, _)| symbols.clone()).collect();
    let is_glue = |symbols: &String| {
        matches!(symbols.as_str(), "" | "," | "','" | "\",\"")
            || between.iter().filter(|it| *it == symbols).count() > 1
    };
    // In `3 apples, 2 pears` and `You have 3 apples and 2 pears` the words follow their values.
    let words_follow = match pieces.as_slice() {
        [(first, ..), ..] if first.is_empty() => true,
        [_, .., (before, symbols, _), (after, ..)] => {
            !after.is_empty()
                && (symbols.ends_with(',') || before.last().is_some_and(|it| it == "and"))
        }
        _ => false,
    };
    let mut line = Line::default();
    for (words, symbols, value) in pieces {
        line.words.extend(words.iter().cloned());
        match (value, line.slots.last_mut()) {
            (Some(value), Some(slot)) if words.is_empty() && is_glue(&symbols) => {
                slot.values.push(value)
            }
            (Some(value), _) => {
                line.shape += &format!("{} {symbols}# ", words.join(" "));
                line.slots.push(Slot { label: String::new(), near: words, values: vec![value] });
            }
            (None, _) => line.shape += &words.join(" "),
        }
    }
    if let [only] = line.slots.as_mut_slice() {
        only.near = line.words.clone();
    } else if words_follow && !line.slots.is_empty() {
        let mut after: Vec<_> = line.slots.iter().skip(1).map(|it| it.near.clone()).collect();
        after.push(line.words[line.slots.iter().map(|it| it.near.len()).sum()..].to_vec());
        line.slots.iter_mut().zip(after).for_each(|(slot, near)| slot.near = near);
    }
    line.relabel("");
    line
}

impl Line {
    fn relabel(&mut self, mark: &str) {
        self.shape += mark;
        for (at, slot) in self.slots.iter_mut().enumerate() {
            slot.label = format!("{}/{at}", self.shape);
        }
    }

    /// Lets a student's "no matches" stand for the model's "0 matches", and the other way round.
    pub(super) fn allow_words_for_zero(&mut self, model_says_none: bool) {
        let mut values = self.slots.iter().flat_map(|it| &it.values);
        if model_says_none && values.any(|it| it.number() == Some(0.0)) {
            self.relabel(" (zero)");
            self.words.push("no".to_owned());
        } else if !model_says_none && says_none(std::slice::from_ref(self)) {
            let values = vec![Value::Number("0".to_owned())];
            self.slots.push(Slot {
                label: format!("{}/none", self.shape),
                near: Vec::new(),
                values,
            });
        }
    }
}
