//! Tells a program's own words from text that it computes or copies from its input.

use std::collections::{BTreeMap, BTreeSet};

use super::super::play::Recording;
use super::lines::{Layout, Line, Reader, rows, says_none};
use super::tokens::{Kind, Token, tokens};
use super::value::Value;

type Words = BTreeSet<String>;

/// Of so few different words, such as the names of months from a library, each is a phrase.
const FEW_WORDS: usize = 12;

fn typed_tokens(run: &Recording, turn: usize) -> impl Iterator<Item = Token> {
    run.input.args.iter().chain(run.input.lines.iter().take(turn)).flat_map(|it| tokens(it, false))
}

fn of_kind(all: impl Iterator<Item = Token>, kind: Kind) -> Words {
    all.filter(|it| it.kind == kind).map(|it| it.text.to_lowercase()).collect()
}

fn printed(run: &Recording, kind: Kind) -> Words {
    of_kind(rows(run).into_iter().flat_map(|(_, text, _)| tokens(text, false)), kind)
}

/// Whether the model is given words other than those that it looks for.
pub(super) fn takes_free_text(runs: &[Recording], vocabulary: &Words) -> bool {
    let is_free = |run: &Recording| {
        let lines = run.input.args.iter().chain(&run.input.lines).filter(|it| !it.starts_with('^'));
        !of_kind(lines.flat_map(|it| tokens(it, false)), Kind::Word).is_subset(vocabulary)
    };
    runs.iter().any(is_free)
}

/// A word with each of its neighbours, or by itself if it is all of its line.
fn settings(all: &[Token], at: usize) -> Vec<String> {
    let counts = |it: &&Token| it.kind == Kind::Word || it.text == ":" || it.text == "=";
    let before = all[..at].last().filter(counts).map(|it| format!("{} {}", it.text, all[at].text));
    let after = all.get(at + 1).filter(counts).map(|it| format!("{} {} ", all[at].text, it.text));
    let alone = (all.iter().filter(|it| it.kind != Kind::Symbol).count() == 1)
        .then(|| all[at].text.clone());
    let greeting = (at == 0 && all.get(1).is_some_and(|it| it.text == ","))
        .then(|| format!("{},", all[0].text));
    [before, after, alone, greeting].into_iter().flatten().collect()
}

/// The settings in which a program prints words that are not `doubtful` in that run and turn.
fn known_settings(runs: &[&Recording], doubtful: impl Fn(usize, usize, &str) -> bool) -> Words {
    let mut known = Words::new();
    for (number, run) in runs.iter().enumerate() {
        for (turn, text, _) in rows(run) {
            let all = tokens(text, false);
            let is_sure = |&at: &usize| {
                all[at].kind == Kind::Word && !doubtful(number, turn, &all[at].text.to_lowercase())
            };
            known.extend((0..all.len()).filter(is_sure).flat_map(|at| settings(&all, at)));
        }
    }
    known
}

/// Reads the model's runs. `vocabulary` holds the words of its string literals.
pub(super) fn read_model(
    runs: &[&Recording],
    vocabulary: &Words,
    is_free: bool,
    reader: &Reader,
) -> Vec<Vec<Line>> {
    let so_far = |run: &&Recording| {
        let mut first_typed = BTreeMap::new();
        for (turn, line) in
            run.input.args.iter().map(|it| (0, it)).chain((1..).zip(&run.input.lines))
        {
            for word in of_kind(tokens(line, false).into_iter(), Kind::Word) {
                first_typed.entry(word).or_insert(turn);
            }
        }
        first_typed
    };
    let typed: Vec<_> = runs.iter().map(so_far).collect();
    let was_typed = |run: usize, turn: usize, word: &str| {
        is_free && typed[run].get(word).is_some_and(|it| *it <= turn)
    };
    let known = known_settings(runs, was_typed);
    let unknown: Words = runs.iter().flat_map(|it| &printed(it, Kind::Word) - vocabulary).collect();
    let has_text = is_free || unknown.len() > FEW_WORDS || unknown.len() * 3 > runs.len();
    let read = |(number, run): (usize, &&Recording)| {
        reader.read(run, |turn, all, at| {
            let word = all[at].text.to_lowercase();
            match vocabulary.contains(&word) {
                true => {
                    was_typed(number, turn, &word)
                        && !settings(all, at).iter().any(|it| known.contains(it))
                }
                false => {
                    has_text
                        && (turn > 0 || run.input.lines.is_empty() || !run.input.args.is_empty())
                }
            }
        })
    };
    runs.iter().enumerate().map(read).collect()
}

/// Reads a student's runs, beside the model's lines for the same cases.
pub(super) fn read_student(
    runs: &[&Recording],
    vocabulary: &Words,
    models: &[&[Line]],
    reader: &Reader,
) -> Vec<Vec<Line>> {
    let computed = |lines: &&[Line]| {
        let values = lines.iter().flat_map(|it| &it.slots).flat_map(|it| &it.values);
        let texts = values.filter(|it| matches!(it, Value::Text(_)));
        of_kind(texts.flat_map(|it| tokens(it.text(), false)), Kind::Word)
    };
    let computed: Vec<_> = models.iter().map(computed).collect();
    let has_text = computed.iter().any(|it| !it.is_empty());
    let known = known_settings(runs, |run, _, word| computed[run].contains(word));
    // Messages may also come from a file, or from a language whose source we don't read.
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for (run, computed) in runs.iter().zip(&computed) {
        let typed = of_kind(typed_tokens(run, usize::MAX), Kind::Word);
        for word in &(&printed(run, Kind::Word) - computed) - &typed {
            *counts.entry(word).or_default() += 1;
        }
    }
    let is_own = |word: &String| {
        vocabulary.contains(word) || counts.get(word).is_some_and(|it| it * 3 > runs.len().max(3))
    };
    let read = |(number, run): (usize, &&Recording)| {
        let is_models = |word: &String| models[number].iter().any(|it| it.words.contains(word));
        let mut lines = reader.read(run, |_, all, at| {
            let word = all[at].text.to_lowercase();
            match computed[number].contains(&word) {
                true => !(is_own(&word) && settings(all, at).iter().any(|it| known.contains(it))),
                false => has_text && !is_own(&word) && !is_models(&word),
            }
        });
        let model_says_none = says_none(models[number]);
        lines.iter_mut().for_each(|it| it.allow_words_for_zero(model_says_none));
        lines
    };
    runs.iter().enumerate().map(read).collect()
}

/// The symbols that both programs print only where they were typed.
pub(super) fn copied_symbols(models: &[&Recording], students: &[&Recording]) -> Words {
    let typed = |run: &Recording| of_kind(typed_tokens(run, usize::MAX), Kind::Symbol);
    let mut symbols: Words = models.iter().flat_map(|run| printed(run, Kind::Symbol)).collect();
    for run in models.iter().chain(students) {
        symbols = &symbols - &(&printed(run, Kind::Symbol) - &typed(run));
    }
    // One that is typed every time may as well be wording, unless the model has no prompt at all.
    let is_filter = models.iter().all(|run| run.turns[0].is_empty() && !run.input.lines.is_empty());
    let always = |symbol: &String| models.iter().all(|run| typed(run).contains(symbol));
    let is_steady =
        |symbol: &String| models.iter().all(|run| printed(run, Kind::Symbol).contains(symbol));
    symbols.retain(|it| !always(it) || (is_filter && !is_steady(it)));
    symbols
}

/// The rows of one symbol that a program prints to underline, or whatever the input.
pub(super) fn rules(runs: &[&Recording]) -> Words {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for run in runs {
        let drawn = rows(run)
            .into_iter()
            .map(|(_, text, _)| text)
            .filter(|it| !it.contains(char::is_alphanumeric));
        drawn
            .collect::<BTreeSet<_>>()
            .into_iter()
            .for_each(|it| *counts.entry(it).or_default() += 1);
    }
    let has_words =
        runs.iter().any(|run| run.turns.iter().skip(1).any(|it| it.contains(char::is_alphabetic)));
    let is_rule = |(text, count): &(&str, usize)| {
        let is_dashes = text.trim().chars().all(|it| "-=_~+─═━".contains(it)) && has_words;
        text.chars().count() >= 3
            && (is_dashes || (text.len() >= 10 && *count == runs.len() && *count > 1))
    };
    counts.into_iter().filter(is_rule).map(|(text, _)| text.to_owned()).collect()
}

pub(super) fn layout(runs: &[&Recording]) -> Layout {
    let mut layout = Layout::Free;
    for turn in runs.iter().flat_map(|run| &run.turns) {
        let wordless = turn.lines().filter(|it| !it.contains(char::is_alphabetic));
        let count =
            |line: &str| tokens(line, false).iter().filter(|it| it.kind == Kind::Number).count();
        let rows: Vec<_> = wordless
            .map(|it| (count(it), it.len() - it.trim_start().len()))
            .filter(|it| it.0 > 0)
            .collect();
        let steps = rows.windows(2).filter(|it| it[0].0 != it[1].0 && it[0].1 != it[1].1).count();
        if steps >= 2 && steps + 1 == rows.len() {
            return Layout::Picture;
        }
        let is_sums = turn.contains('=');
        if !is_sums && rows.iter().filter(|it| it.0 > 2).count() > 1 {
            layout = Layout::Table;
        }
    }
    layout
}
