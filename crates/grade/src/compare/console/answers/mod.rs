//! Compares the answers of two programs, apart from their wording.
//!
//! A line is a phrase with values in it. The values that depend on the input are answers, and each
//! must stand in one fixed place of the student's lines, in every case. The phrases that depend on
//! the input are outcomes, and the student must have words that it keeps for each.

mod cover;
mod finer;
mod lines;
pub(in crate::compare) mod meaning;
mod phrases;
mod roles;
mod survey;
#[cfg(test)]
mod tests;
pub(in crate::compare) mod tokens;
pub(in crate::compare) mod value;
mod values;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use gradeline_results::{Reason, ReasonKind};
use lines::{Line, Reader};
use roles::{Role, Roles};
pub(in crate::compare) use survey::Survey;
use value::{Leeway, Rounding};

use super::play::Recording;
use crate::reason::because;

/// The same cases, as the model and a student's program played them.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    /// The model's runs.
    pub model: &'a [Recording],
    /// For each of those, the student's run, if it came to its end.
    pub student: &'a [Option<Recording>],
    /// The words in the string literals of each.
    pub model_words: &'a BTreeSet<String>,
    pub student_words: &'a BTreeSet<String>,
    pub tolerance: Option<f64>,
    pub any_order: bool,
    pub any_exit: bool,
}

/// Both programs' lines, for the cases that the student's finished.
struct Sides<'a> {
    runs: Vec<&'a Recording>,
    model: Vec<&'a [Line]>,
    student: Vec<Vec<Line>>,
    roles: Roles,
    vocabulary: &'a BTreeSet<String>,
    any_order: bool,
}

/// By case: what is wrong, and whether we are sure that it is.
#[derive(Debug, Clone, Default)]
struct Faults(BTreeMap<usize, (String, bool)>);

impl Faults {
    fn add(&mut self, case: usize, message: String, is_sure: bool) {
        if self.0.get(&case).is_none_or(|(_, was_sure)| is_sure && !was_sure) {
            self.0.insert(case, (message, is_sure));
        }
    }

    fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(case, (message, is_sure))| self.add(case, message, is_sure));
    }
}

/// The last line of a turn, with its digits left out.
pub(in crate::compare) fn prompt_of(turn: &str) -> String {
    turn.trim()
        .lines()
        .last()
        .unwrap_or_default()
        .trim()
        .replace(|it: char| it.is_ascii_digit(), "")
}

pub(in crate::compare) fn has_prompt(run: &Recording) -> bool {
    lines::rows(run).iter().any(|(_, _, is_prompt)| *is_prompt)
}

pub(in crate::compare) fn shortened(text: &str) -> String {
    const MOST: usize = 60;
    text.chars().take(MOST).chain(text.chars().nth(MOST).map(|_| '…')).collect()
}

impl Comparison<'_> {
    /// Why each case that differs does.
    pub fn differences(self) -> BTreeMap<usize, Box<Reason>> {
        let reason = |(message, is_sure): (String, bool)| match is_sure {
            true => because(ReasonKind::DiffersFromModel, message),
            false => because(
                ReasonKind::NotObserved,
                format!("{message}. That may be fair, so a person has to look"),
            ),
        };
        let mut all: BTreeMap<_, _> =
            self.on_the_screen().0.into_iter().map(|(case, it)| (case, reason(it))).collect();
        for name in self.model.iter().flat_map(|it| it.files.keys()).collect::<BTreeSet<_>>() {
            let as_run = |run: &Recording| {
                let mut turns = vec![String::new(); run.input.lines.len()];
                turns.push(run.files.get(name).cloned().unwrap_or_default());
                Recording {
                    input: run.input.clone(),
                    turns,
                    exit_code: Some(0),
                    files: BTreeMap::new(),
                }
            };
            let model: Vec<_> = self.model.iter().map(as_run).collect();
            let student: Vec<_> = self.student.iter().map(|it| it.as_ref().map(as_run)).collect();
            for (case, (message, is_sure)) in
                (Comparison { model: &model, student: &student, ..self }).on_the_screen().0
            {
                let theirs = self.student[case].as_ref().and_then(|it| it.files.get(name)).cloned();
                let message = match theirs {
                    Some(_) => {
                        format!("in the file {name}, {}", message.replace("printed", "wrote"))
                    }
                    None => format!("the program should write the file {name}"),
                };
                let mut reason = reason((message, is_sure));
                (reason.expected, reason.actual) =
                    (model[case].turns.last().cloned(), Some(theirs.unwrap_or_default()));
                all.entry(case).or_insert(reason);
            }
        }
        // An exit code says something only where the model has more than one.
        let codes: BTreeSet<_> =
            self.model.iter().filter_map(|it| it.exit_code).map(|it| it == 0).collect();
        for (case, ours, theirs) in self.pairs().filter(|_| codes.len() > 1 && !self.any_exit) {
            if let Some((ours, theirs)) =
                ours.exit_code.zip(theirs.exit_code).filter(|(a, b)| (*a == 0) != (*b == 0))
            {
                let message =
                    format!("the program ended with exit code {theirs}, where {ours} is right");
                all.entry(case).or_insert(reason((message, true)));
            }
        }
        all
    }

    fn pairs(&self) -> impl Iterator<Item = (usize, &Recording, &Recording)> {
        let all = self.model.iter().zip(self.student).enumerate();
        all.filter_map(|(case, (ours, theirs))| Some((case, ours, theirs.as_ref()?)))
    }

    fn on_the_screen(self) -> Faults {
        let text = |run: &Recording| {
            run.turns
                .concat()
                .lines()
                .map(str::trim_end)
                .collect::<Vec<_>>()
                .join("\n")
                .trim_end()
                .to_owned()
        };
        if self.pairs().all(|(_, ours, theirs)| text(ours) == text(theirs)) {
            return Faults::default();
        }
        // `1,250` may be one number or two.
        let has_commas = |run: &Recording| {
            run.turns.iter().any(|it| tokens::tokens(it, true) != tokens::tokens(it, false))
        };
        let ways = |is_needed: bool| [false, true].into_iter().take(1 + usize::from(is_needed));
        let (ours, theirs) =
            (self.model.iter().any(has_commas), self.student.iter().flatten().any(has_commas));
        let tries = ways(ours).flat_map(|ours| {
            ways(theirs).map(move |theirs| {
                let faults = self.read_as(ours, theirs, false);
                let is_mended =
                    !faults.0.is_empty() && self.read_as(ours, theirs, true).0.is_empty();
                if is_mended { Faults::default() } else { faults }
            })
        });
        let cases: Vec<_> = self.pairs().map(|it| it.0).collect();
        let faults = tries.min_by_key(|it| it.0.len()).unwrap_or_default();
        let mut faults = Faults(faults.0.into_iter().map(|(at, it)| (cases[at], it)).collect());
        // Of the cases that can't all be right, those that read just as the model's are not to blame.
        let differs = |case: &usize| {
            self.student[*case].as_ref().is_some_and(|it| text(it) != text(&self.model[*case]))
        };
        if faults.0.keys().any(differs) {
            faults.0.retain(|case, _| differs(case));
        }
        faults
    }

    fn read_as(self, model_groups: bool, student_groups: bool, is_finer: bool) -> Faults {
        let all: Vec<_> = self.model.iter().collect();
        let theirs: Vec<_> = self.pairs().map(|it| it.2).collect();
        let is_free = wording::takes_free_text(self.model, self.model_words);
        let symbols =
            if is_free { wording::copied_symbols(&all, &theirs) } else { BTreeSet::new() };
        let reader = Reader {
            grouped: model_groups,
            reads_ordinals: is_finer,
            layout: wording::layout(&all),
            symbols,
            rules: wording::rules(&all),
        };
        let mut lines = wording::read_model(&all, self.model_words, is_free, &reader);
        if is_finer {
            finer::split_places(&all, &mut lines);
        }
        let model: Vec<_> = self.pairs().map(|it| lines[it.0].as_slice()).collect();
        let reader = Reader {
            grouped: student_groups,
            rules: &wording::rules(&theirs) | &reader.rules,
            ..reader
        };
        let mut student = wording::read_student(&theirs, self.student_words, &model, &reader);
        if is_finer {
            finer::split_places(&theirs, &mut student);
        }
        let mut sides = Sides {
            runs: self.pairs().map(|it| it.1).collect(),
            student,
            model,
            roles: roles::roles(&all, &lines, self.model_words),
            vocabulary: self.model_words,
            any_order: self.any_order,
        };
        let tells_much = |sides: &Sides| {
            sides.roles.values().any(|it| *it == Role::Answer) || phrases::any_varies(sides)
        };
        if !tells_much(&sides) {
            // Then repeating the input, as a greeting does, is the whole task.
            let said = lines.iter().flatten().filter(|it| !it.is_prompt).flat_map(|it| &it.slots);
            for slot in said {
                if let Some(role) =
                    sides.roles.get_mut(&slot.label).filter(|it| **it != Role::Constant)
                {
                    *role = Role::Answer;
                }
            }
        }
        let is_padded =
            |it: &tokens::Token| it.kind == tokens::Kind::Number && it.text.starts_with("00");
        let keeps_zeros = all
            .iter()
            .flat_map(|it| &it.input.lines)
            .any(|it| tokens::tokens(it, false).iter().any(is_padded));
        let leeway = Leeway {
            tolerance: self.tolerance,
            keeps_case: is_free,
            keeps_zeros,
            rounding: Rounding::Counts,
        };
        let mut faults = with_doubt_about_rounding(&sides, leeway);
        faults.extend(phrases::check(&sides));
        silence(&sides, tells_much(&sides), &mut faults);
        faults
    }
}

/// The handout may or may not say how to round, so a person decides where that is all that differs.
fn with_doubt_about_rounding(sides: &Sides, leeway: Leeway) -> Faults {
    let mut faults = values::check(sides, leeway);
    let is_rare = faults.0.len() * 7 <= sides.model.len();
    let passes = |rounding| values::check(sides, Leeway { rounding, ..leeway }).0.is_empty();
    let has_decimals = faults.0.values().any(|(message, _)| message.contains('.'));
    if has_decimals
        && leeway.tolerance.is_none()
        && (passes(Rounding::AnyDecimals) || (is_rare && passes(Rounding::LastDigit)))
    {
        for (message, is_sure) in faults.0.values_mut() {
            *message += "; only the rounding differs, and the test has no `tolerance`";
            *is_sure = false;
        }
    }
    faults
}

/// Saying nothing is not a wording. And where the model always says the same, its words are all there is.
fn silence(sides: &Sides, tells_much: bool, faults: &mut Faults) {
    for (case, (ours, theirs)) in sides.model.iter().zip(&sides.student).enumerate() {
        let counts = |line: &&Line| !roles::is_opening(sides.runs[case], line);
        let is_news =
            |it: &&Line| !it.is_prompt && !meaning::is_farewell(&it.words) && !it.shape.is_empty();
        let Some(line) = ours.iter().filter(counts).find(is_news) else { continue };
        let (text, said) = (
            shortened(&line.text),
            theirs.iter().flat_map(|it| &it.words).cloned().collect::<Vec<_>>(),
        );
        let is_optional = tells_much
            && line.slots.is_empty()
            && sides.model.iter().all(|all| all.iter().any(|it| it.shape == line.shape));
        if !theirs.iter().any(|it| counts(&it)) && !is_optional {
            faults.add(
                case,
                format!("the program printed no answer, where \"{text}\" is right"),
                true,
            );
        } else if !tells_much
            && !ours
                .iter()
                .filter(is_news)
                .all(|it| meaning::sense(&it.words).is_subset(&meaning::sense(&said)))
        {
            faults.add(case, format!("the program does not say \"{text}\", and no answer of the model's depends on the input"), false);
        }
    }
}
