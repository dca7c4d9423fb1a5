//! Checks that each of the model's answers stands in a fixed place of the student's output.

use std::collections::{BTreeMap, BTreeSet};

use super::cover::{Cover, Found};
use super::lines::{Line, Slot};
use super::meaning::{Sense, nearness, sense};
use super::roles::{Role, is_opening};
use super::value::{Leeway, Value};
use super::{Faults, Sides, shortened};

/// The values of one case that `is_chosen` picks, each with its slot.
fn picked<'a>(
    sides: &Sides,
    case: usize,
    lines: &'a [Line],
    is_chosen: impl Fn(&Slot) -> bool,
) -> Vec<(&'a Slot, &'a Value)> {
    let of_line = |line: &'a Line| {
        let slots = line.slots.iter().filter(|it| is_chosen(it));
        slots.flat_map(|slot| slot.values.iter().map(move |it| (slot, it))).collect::<Vec<_>>()
    };
    let mut rows: Vec<_> =
        lines.iter().filter(|it| !is_opening(sides.runs[case], it)).map(of_line).collect();
    if sides.any_order {
        let key =
            |it: &Value| it.number().map_or(it.text().to_lowercase(), |it| format!("{it:030.6}"));
        rows.sort_by_cached_key(|row| row.iter().map(|(_, it)| key(it)).collect::<Vec<_>>());
    }
    rows.concat()
}

/// The search for some of the model's answers among the student's values.
struct Search<'a> {
    sides: &'a Sides<'a>,
    leeway: Leeway,
    expected: Vec<Vec<(&'a Slot, &'a Value)>>,
    labels: BTreeMap<&'a str, usize>,
}

/// For each slot of the model's, the student's slots that hold its values, and a case that shows it.
type Pairs<'a> = BTreeMap<(&'a str, &'a str), (&'a Slot, &'a Slot, usize)>;

impl<'a> Search<'a> {
    fn new(sides: &'a Sides<'a>, leeway: Leeway, is_wanted: impl Fn(&Slot) -> bool) -> Self {
        let expected = sides
            .model
            .iter()
            .enumerate()
            .map(|(case, it)| picked(sides, case, it, &is_wanted))
            .collect();
        let labels: BTreeSet<_> = sides
            .student
            .iter()
            .flatten()
            .flat_map(|it| &it.slots)
            .map(|it| it.label.as_str())
            .collect();
        Self { sides, leeway, expected, labels: labels.into_iter().zip(0..).collect() }
    }

    fn actual(&self, case: usize, chosen: &[bool]) -> Vec<(&'a Slot, &'a Value)> {
        picked(self.sides, case, &self.sides.student[case], |slot| {
            chosen[self.labels[slot.label.as_str()]]
        })
    }

    /// The student's slots that hold the answers, or the cases that go wrong.
    fn run(&self) -> Result<Pairs<'a>, Faults> {
        let cases = 0..self.expected.len();
        let everything = vec![true; self.labels.len()];
        let (mut offers, mut usable) =
            (vec![vec![0; cases.len()]; everything.len()], everything.clone());
        for case in cases.clone() {
            for (slot, value) in self.actual(case, &everything) {
                let place = self.labels[slot.label.as_str()];
                offers[place][case] += 1;
                usable[place] = usable[place]
                    && self.expected[case].iter().any(|(_, it)| it.accepts(value, self.leeway));
            }
        }
        let is_right = |case: usize, chosen: &[bool]| self.first_difference(case, chosen).is_none();
        let wanted: Vec<_> = self.expected.iter().map(Vec::len).collect();
        let cover = Cover { wanted: &wanted, offers: &offers, is_right: &is_right };
        let found = cover.exact(|place| usable[place]);
        if let Found::Places(chosen) = &found {
            let mut pairs = Pairs::new();
            for case in cases {
                for ((ours, _), (theirs, _)) in
                    self.expected[case].iter().zip(self.actual(case, chosen))
                {
                    pairs.entry((&ours.label, &theirs.label)).or_insert((ours, theirs, case));
                }
            }
            return Ok(pairs);
        }
        let ours: BTreeSet<_> =
            self.expected.iter().flatten().map(|(slot, _)| slot.label.as_str()).collect();
        let sure: Vec<_> = self
            .labels
            .keys()
            .map(|it| ours.contains(it) && it.contains(char::is_alphabetic))
            .collect();
        let (chosen, wrong) = cover.nearest(&sure);
        let mut faults = Faults::default();
        for case in wrong {
            let message = self.first_difference(case, &chosen).unwrap_or_default();
            faults.add(case, message, matches!(found, Found::Nothing));
        }
        Err(faults)
    }

    fn first_difference(&self, case: usize, chosen: &[bool]) -> Option<String> {
        let (expected, actual) = (&self.expected[case], self.actual(case, chosen));
        let same = expected
            .iter()
            .zip(&actual)
            .take_while(|((_, a), (_, b))| a.accepts(b, self.leeway))
            .count();
        let shown = |value: &Value| match value {
            Value::Number(text) => shortened(text),
            Value::Text(text) => format!("\"{}\"", shortened(text)),
            Value::EndOfRow => "the end of a line".to_owned(),
        };
        Some(match (expected.get(same), actual.get(same)) {
            (None, None) => return None,
            (Some((_, ours)), Some((_, theirs))) => {
                format!("the program printed {} where {} is right", shown(theirs), shown(ours))
            }
            (Some((_, ours)), None) => {
                format!("the answer {} is missing from its place", shown(ours))
            }
            (None, Some((_, theirs))) => {
                format!("the program printed {}, which is one answer too many", shown(theirs))
            }
        })
    }
}

pub(super) fn check(sides: &Sides, leeway: Leeway) -> Faults {
    let is_answer = |slot: &Slot| sides.roles[&slot.label] == Role::Answer;
    let pairs = Search::new(sides, leeway, is_answer).run().or_else(|faults| {
        // The answers may come in another order, if each has its own place.
        let slots = sides
            .model
            .iter()
            .copied()
            .flatten()
            .flat_map(|it| &it.slots)
            .filter(|it| is_answer(it));
        let names: BTreeSet<_> = slots.map(|it| sense(&it.near)).collect();
        let one = |name: &Sense| {
            Search::new(sides, leeway, |it| is_answer(it) && sense(&it.near) == *name).run().ok()
        };
        let found = names.iter().map(one).collect::<Option<Vec<_>>>().filter(|_| names.len() > 1);
        let pairs: Pairs = found.ok_or_else(|| faults.clone())?.into_iter().flatten().collect();
        // Without words, only the order tells which answer is which.
        if pairs.values().all(|(_, theirs, _)| theirs.near.is_empty()) {
            Err(faults)
        } else {
            Ok(pairs)
        }
    });
    let mut faults = pairs.map_or_else(|faults| faults, |pairs| swapped(&pairs));
    same_words_other_value(sides, leeway, &mut faults);
    faults
}

/// Two answers that each stand under the other's name.
fn swapped(pairs: &Pairs) -> Faults {
    let mut faults = Faults::default();
    let near = |a: &Slot, b: &Slot| nearness(&sense(&a.near), &sense(&b.near));
    let named: Vec<_> =
        pairs.values().filter(|(a, b, _)| !a.near.is_empty() && !b.near.is_empty()).collect();
    // A pair that occurs in one case may be two equal values, in either order.
    let has_own =
        |ours: &Slot| named.iter().any(|(a, b, _)| a.label == ours.label && near(a, b) >= 0.5);
    for (ours, theirs, case) in named.iter().filter(|it| !has_own(it.0)) {
        let is_swap = |(other, its, _): &&&(&Slot, &Slot, usize)| {
            is_named_as(theirs, other, ours) && is_named_as(its, ours, other)
        };
        if let Some((other, ..)) = named.iter().find(is_swap) {
            let (right, wrong) = (ours.near.join(" "), other.near.join(" "));
            faults.add(
                *case,
                format!("the answer for \"{right}\" is given as the one for \"{wrong}\""),
                true,
            );
        }
    }
    faults
}

/// Whether `slot` has a word that tells `one` from `other`, and none that tells `other` from `one`.
fn is_named_as(slot: &Slot, one: &Slot, other: &Slot) -> bool {
    let [slot, one, other] = [slot, one, other].map(|it| sense(&it.near));
    !slot.is_disjoint(&(&one - &other)) && slot.is_disjoint(&(&other - &one))
}

/// What a program may leave out must still be right where it is there, in the model's own words.
fn same_words_other_value(sides: &Sides, leeway: Leeway, faults: &mut Faults) {
    for (case, (model, student)) in sides.model.iter().zip(&sides.student).enumerate() {
        for line in model.iter().filter(|it| !it.is_prompt && !it.words.is_empty()) {
            let twins: Vec<_> = student
                .iter()
                .filter(|it| it.shape == line.shape && it.turn == line.turn)
                .collect();
            let counts = |slot: &Slot| {
                sides.roles[&slot.label] == Role::Constant || is_opening(sides.runs[case], line)
            };
            let is_same = |(ours, theirs): (&Slot, &Slot)| {
                let pairs = ours.values.iter().zip(&theirs.values);
                !counts(ours) || pairs.into_iter().all(|(a, b)| a.accepts(b, leeway))
            };
            let is_menu = line.slots.first().is_some_and(|it| {
                line.text.trim_start_matches(['(', '[']).starts_with(it.values[0].text())
            });
            if !is_menu
                && !twins.is_empty()
                && !twins.iter().any(|it| line.slots.iter().zip(&it.slots).all(is_same))
            {
                let (theirs, ours) = (shortened(&twins[0].text), shortened(&line.text));
                faults.add(
                    case,
                    format!("the program printed \"{theirs}\" where \"{ours}\" is right"),
                    true,
                );
            }
        }
    }
}
