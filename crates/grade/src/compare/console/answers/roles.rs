//! Decides which of the model's values are answers, and which a program may leave out.

use std::collections::{BTreeMap, BTreeSet};

use super::super::play::Recording;
use super::lines::{Line, Slot};
use super::tokens::{Kind, tokens};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Role {
    Answer,
    /// The same whatever the input, as in "a number from 1 to 10".
    Constant,
    /// Repeats the input, as the 5 in "5 squared is 25".
    Echo,
    /// Numbers the lines.
    Counter,
}

/// By label.
pub(super) type Roles = BTreeMap<String, Role>;

/// A value that is the same in so many cases does not depend on the input.
const ENOUGH_CASES: usize = 8;

pub(super) fn roles(
    runs: &[&Recording],
    lines: &[Vec<Line>],
    vocabulary: &BTreeSet<String>,
) -> Roles {
    let mut places: BTreeMap<&str, Vec<(usize, &Line, &Slot)>> = BTreeMap::new();
    for (case, line) in
        lines.iter().enumerate().flat_map(|(case, all)| all.iter().map(move |it| (case, it)))
    {
        line.slots
            .iter()
            .for_each(|slot| places.entry(&slot.label).or_default().push((case, line, slot)));
    }
    let role = |all: &Vec<(usize, &Line, &Slot)>| {
        let (_, line, first) = all[0];
        let cases: BTreeSet<_> = all.iter().map(|it| it.0).collect();
        let is_written = first.values.iter().all(|it| vocabulary.contains(it.text()));
        let is_alone = line.words.is_empty() && line.slots.len() == 1;
        let comes_first = all.iter().all(|(case, line, _)| is_opening(runs[*case], line));
        let is_fixed = all.iter().all(|it| it.2.values == first.values) && !is_alone;
        let is_in_turn = |case: &usize| {
            let own: Vec<_> =
                all.iter().filter(|it| it.0 == *case).map(|it| &it.2.values).collect();
            let numbers: Vec<_> =
                own.iter().map(|it| it[0].number().filter(|_| it.len() == 1)).collect();
            let follows =
                |it: &[Option<f64>]| it[1] == it[0].map(|it| it + 1.0) || it[1] == numbers[0];
            matches!(numbers[0], Some(0.0 | 1.0)) && numbers.windows(2).all(follows)
        };
        let has_company = line.is_prompt || line.slots.len() > 1;
        if comes_first
            || (is_fixed
                && (is_written || line.is_prompt || cases.len() == runs.len().max(ENOUGH_CASES)))
        {
            Role::Constant
        } else if has_company
            && all.len() > cases.len()
            && cases.iter().all(is_in_turn)
            && !is_fixed
        {
            Role::Counter
        } else if !is_alone && is_echo(runs, all) {
            Role::Echo
        } else {
            Role::Answer
        }
    };
    places.iter().map(|(label, all)| ((*label).to_owned(), role(all))).collect()
}

/// Whether the line comes before any input, in a run that has some.
pub(super) fn is_opening(run: &Recording, line: &Line) -> bool {
    line.turn == 0 && run.input.args.is_empty() && !run.input.lines.is_empty()
}

/// Whether the slot always holds what was typed at one place: counted from the start, or back from the latest.
fn is_echo(runs: &[&Recording], all: &[(usize, &Line, &Slot)]) -> bool {
    let plain = |text: &str| -> Vec<String> {
        let kept = tokens(text, false).into_iter().filter(|it| it.kind != Kind::Symbol);
        kept.map(|it| it.text.parse::<f64>().map_or(it.text.clone(), |number| number.to_string()))
            .collect()
    };
    let mut common: Option<BTreeSet<(u8, isize)>> = None;
    for (case, line, slot) in all {
        let input = &runs[*case].input;
        let lines: Vec<_> = input
            .args
            .iter()
            .chain(input.lines.iter().take(line.turn))
            .map(|it| plain(it))
            .collect();
        let shown: Vec<_> = slot.values.iter().flat_map(|it| plain(it.text())).collect();
        let singles: Vec<_> = lines.concat().into_iter().map(|it| vec![it]).collect();
        let tails: Vec<_> = (0..lines.len().min(3)).map(|from| lines[from..].concat()).collect();
        let heads: Vec<_> = (1..=lines.len()).map(|to| lines[..to].concat()).collect();
        let mut places = BTreeSet::new();
        for (way, parts) in (0..).zip([&lines, &singles, &tails, &heads]) {
            for at in (0..parts.len()).filter(|&at| parts[at] == shown && !shown.is_empty()) {
                places.extend([(way, at as isize), (way, at as isize - parts.len() as isize)]);
            }
        }
        let kept = common.map_or(places.clone(), |it| &it & &places);
        if kept.is_empty() {
            return false;
        }
        common = Some(kept);
    }
    true
}
