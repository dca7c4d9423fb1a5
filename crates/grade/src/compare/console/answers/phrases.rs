//! Checks that the student's phrases tell apart the outcomes that the model's do.

use std::collections::{BTreeMap, BTreeSet};

use super::cover::{Cover, Found};
use super::lines::Line;
use super::meaning::{Sense, is_complaint, is_confirmation, is_farewell, nearness, sense};
use super::roles::{Role, is_opening};
use super::{Faults, Sides, shortened};

/// Something that a program says, however many times in each case.
struct Phrase<'a> {
    sense: Sense,
    counts: Vec<usize>,
    /// Each line that says it, with its case.
    lines: Vec<(usize, &'a Line)>,
}

impl Phrase<'_> {
    fn varies(&self) -> bool {
        self.counts.iter().any(|it| *it != self.counts[0])
    }

    fn text_in(&self, case: usize) -> String {
        shortened(&self.lines.iter().find(|it| it.0 == case).unwrap_or(&self.lines[0]).1.text)
    }
}

fn gather<'a, K: Ord>(
    cases: usize,
    said: impl Iterator<Item = (K, Sense, usize, &'a Line)>,
) -> Vec<Phrase<'a>> {
    let mut all = BTreeMap::new();
    for (key, sense, case, line) in said {
        let phrase = all.entry(key).or_insert_with(|| Phrase {
            sense,
            counts: vec![0; cases],
            lines: Vec::new(),
        });
        phrase.counts[case] += 1;
        phrase.lines.push((case, line));
    }
    all.into_values().collect()
}

fn numbered<'a>(
    all: impl IntoIterator<Item = &'a [Line]>,
) -> impl Iterator<Item = (usize, &'a Line)> {
    all.into_iter().enumerate().flat_map(|(case, lines)| lines.iter().map(move |it| (case, it)))
}

fn models<'a>(sides: &Sides<'a>) -> Vec<Phrase<'a>> {
    let said = numbered(sides.model.iter().copied()).map(|(case, line)| {
        // "x is above y" and "y is above x" have one sense, but are two phrases.
        let in_order: Vec<_> =
            line.words.chunks(1).flat_map(sense).filter(|it| it != "a").collect();
        ((sense(&line.words), in_order), sense(&line.words), case, line)
    });
    gather(sides.model.len(), said.filter(|it| !it.1.is_empty()))
}

/// The student's lines, and then other ways in which a program may say one thing.
fn students<'a>(sides: &'a Sides) -> (Vec<Phrase<'a>>, Vec<Vec<usize>>) {
    let (cases, lines) =
        (sides.student.len(), || numbered(sides.student.iter().map(Vec::as_slice)));
    let symbols = |line: &'a Line| if line.shape.is_empty() { &line.text } else { &line.shape };
    let phrases =
        gather(cases, lines().map(|(case, it)| (symbols(it), sense(&it.words), case, it)));
    let mut offers: Vec<_> = phrases.iter().map(|it| it.counts.clone()).collect();
    let mut others: BTreeMap<(u8, String), Vec<usize>> = BTreeMap::new();
    let mut add = |key, case: usize, count: usize| {
        others.entry(key).or_insert_with(|| vec![0; cases])[case] += count
    };
    for (case, lines) in sides.student.iter().enumerate() {
        // A list on one line, for a line an item.
        lines
            .iter()
            .flat_map(|it| &it.slots)
            .for_each(|it| add((0, it.label.clone()), case, it.values.len()));
        // A line an item, for a list on one line.
        let listing: BTreeSet<_> =
            lines.iter().filter(|it| !it.slots.is_empty()).map(|it| &it.shape).collect();
        listing.into_iter().for_each(|it| add((1, it.clone()), case, 1));
        // Several lines, for one that says several things.
        for turn in lines.chunk_by(|a, b| a.turn == b.turn).filter(|it| (2..=5).contains(&it.len()))
        {
            let shapes: BTreeSet<_> = turn.iter().map(|it| it.shape.as_str()).collect();
            if shapes.len() == turn.len() {
                add((2, Vec::from_iter(shapes).join("\n")), case, 1);
            }
        }
    }
    let known: BTreeSet<_> = offers.iter().cloned().collect();
    offers.extend(
        others.into_values().collect::<BTreeSet<_>>().into_iter().filter(|it| !known.contains(it)),
    );
    (phrases, offers)
}

/// Whether the model says anything that depends on the input.
pub(super) fn any_varies(sides: &Sides) -> bool {
    models(sides).iter().any(|it| it.varies() && !it.lines[0].1.is_prompt)
}

pub(super) fn check(sides: &Sides) -> Faults {
    let (ours, (theirs, offers)) = (models(sides), students(sides));
    let (mut faults, mut pairs) = (Faults::default(), Vec::new());
    let is_right = |_: usize, _: &[bool]| true;
    let cover = |wanted| Cover { wanted, offers: &offers, is_right: &is_right };
    // A handout seldom says which mistakes get a message of their own.
    let is_error = |it: &&Phrase| {
        is_complaint(&it.lines[0].1.words) && it.varies() && !it.lines[0].1.is_prompt
    };
    let errors: Vec<_> = (0..sides.model.len())
        .map(|case| ours.iter().filter(is_error).map(|it| it.counts[case]).sum())
        .collect();
    let has_errors = matches!(cover(&errors).exact(|_| true), Found::Places(_));
    for phrase in ours.iter().filter(|it| it.varies()) {
        let is_twin = |place: usize| {
            theirs.get(place).is_some_and(|it| it.sense == phrase.sense && it.varies())
        };
        let twins: Vec<_> = (0..offers.len()).map(is_twin).collect();
        let found = match cover(&phrase.counts).exact(|place| twins[place]) {
            Found::Places(chosen) => Found::Places(chosen),
            _ => cover(&phrase.counts).exact(|_| true),
        };
        if let Found::Places(chosen) = &found {
            pairs.extend(theirs.iter().zip(chosen).filter(|it| *it.1).map(|(it, _)| (phrase, it)));
        } else if is_needed(sides, phrase, &ours)
            && !(has_errors && is_error(&phrase))
            && !is_said_in_parts(sides, phrase)
        {
            let (chosen, wrong) = cover(&phrase.counts).nearest(&twins);
            for case in wrong {
                let said = theirs
                    .iter()
                    .zip(&chosen)
                    .find(|(it, is)| **is && it.counts[case] > 0)
                    .map(|it| it.0);
                let count = offers
                    .iter()
                    .zip(&chosen)
                    .filter(|it| *it.1)
                    .map(|(it, _)| it[case])
                    .sum::<usize>();
                let message = match (said.map(|it| it.text_in(case)), phrase.counts[case]) {
                    (Some(text), 0) => {
                        format!("the program says \"{text}\", which is not right here")
                    }
                    (Some(text), wanted) => format!(
                        "the program says \"{text}\" {}, but should say it {}",
                        times(count),
                        times(wanted)
                    ),
                    (None, 0) => format!(
                        "the program prints what it does for \"{}\", which is not right here",
                        phrase.text_in(case)
                    ),
                    (None, _) => format!(
                        "the program should say \"{}\", in any words that it keeps for that",
                        phrase.text_in(case)
                    ),
                };
                faults.add(case, message, matches!(found, Found::Nothing));
            }
        }
    }
    swapped(&ours, &pairs, &mut faults);
    wrong_question(sides, &ours, &mut faults);
    faults
}

fn times(count: usize) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}

/// Whether a program is wrong to have no words of its own for this phrase.
fn is_needed(sides: &Sides, phrase: &Phrase, all: &[Phrase]) -> bool {
    let line = phrase.lines[0].1;
    let has_answer = |it: &Phrase| {
        it.lines[0].1.slots.iter().any(|slot| sides.roles[&slot.label] == Role::Answer)
    };
    // A menu is shown at the start too.
    if is_farewell(&line.words)
        || (!has_answer(phrase)
            && phrase.lines.iter().any(|(case, it)| is_opening(sides.runs[*case], it)))
    {
        return false;
    }
    let is_last =
        phrase.lines.iter().all(|(case, it)| it.turn >= sides.runs[*case].input.lines.len());
    let may_be_rarer = has_answer(phrase) || line.is_prompt || is_confirmation(&line.words);
    if (has_answer(phrase) || line.is_prompt || !is_last)
        && follows_from_a_choice(sides, phrase, may_be_rarer)
    {
        return false;
    }
    if line.is_prompt {
        return tells_an_outcome(sides, phrase);
    }
    if !has_answer(phrase) {
        return !is_heading(sides, phrase);
    }
    // Words around an answer matter where the model has others for it, as "owed" and "change".
    let turns = |it: &Phrase| {
        it.lines.iter().map(|(case, line)| (*case, line.turn)).collect::<BTreeSet<_>>()
    };
    let is_rival = |other: &&Phrase| {
        let is_longer =
            other.sense.is_subset(&phrase.sense) || phrase.sense.is_subset(&other.sense);
        has_answer(other)
            && other.varies()
            && (turns(other).is_disjoint(&turns(phrase)) || label_rows(phrase, other))
            && (!is_longer || other.lines[0].1.slots.len() == line.slots.len())
    };
    all.iter().any(|it| is_rival(&it))
}

/// Whether the rows of one list say one or the other, as "Ann 70 pass" and "Bob 40 fail" do. Then
/// each comes right before the other somewhere.
fn label_rows(a: &Phrase, b: &Phrase) -> bool {
    let precedes = |first: &Phrase, second: &Phrase| {
        let rows: BTreeSet<_> = second.lines.iter().map(|(case, it)| (*case, it.row)).collect();
        first.lines.iter().any(|(case, it)| rows.contains(&(*case, it.row + 1)))
    };
    let turns =
        |it: &Phrase| BTreeSet::from_iter(it.lines.iter().map(|(case, line)| (*case, line.turn)));
    let repeats = |it: &Phrase| turns(it).len() < it.lines.len();
    a.sense != b.sense
        && repeats(a)
        && repeats(b)
        && a.counts != b.counts
        && precedes(a, b)
        && precedes(b, a)
}

/// Whether it always ends in a colon, and is followed in its turn by a line with a value.
fn is_heading(sides: &Sides, phrase: &Phrase) -> bool {
    phrase.lines.iter().all(|(case, line)| {
        let mut rest = sides.model[*case].iter().skip_while(|it| !std::ptr::eq(*it, *line)).skip(1);
        line.text.ends_with(':')
            && rest.next().is_some_and(|it| it.turn == line.turn && !it.slots.is_empty())
    })
}

/// Whether it only confirms a command that was typed, as "Sum:" does after `+`.
fn follows_from_a_choice(sides: &Sides, phrase: &Phrase, may_be_rarer: bool) -> bool {
    let commands = |case: usize| {
        let input = &sides.runs[case].input;
        input
            .args
            .iter()
            .chain(&input.lines)
            .flat_map(|it| it.split_whitespace())
            .map(str::to_lowercase)
    };
    let is_cause = |command: &String| {
        let counts = (0..phrase.counts.len())
            .map(|case| (commands(case).filter(|it| it == command).count(), phrase.counts[case]));
        let counts: Vec<_> = counts.collect();
        let is_number = command.parse::<f64>().is_ok();
        let is_always = !is_number && counts.iter().all(|it| it.0 == counts[0].0);
        !is_always
            && counts.iter().all(|(typed, said)| typed == said || (may_be_rarer && typed > said))
            && (!is_number || (phrase.lines.len() > 2 && sides.vocabulary.contains(command)))
    };
    commands(phrase.lines[0].0).any(|it| is_cause(&it))
}

/// Whether it is one of two new prompts that follow the same one, as "Too low, try again:" is.
fn tells_an_outcome(sides: &Sides, phrase: &Phrase) -> bool {
    let mut next: BTreeMap<Sense, BTreeSet<Sense>> = BTreeMap::new();
    for lines in &sides.model {
        for pair in lines.windows(2).filter(|it| it[0].is_prompt && it[1].is_prompt) {
            let (before, after) = (sense(&pair[0].words), sense(&pair[1].words));
            if before != after && !is_complaint(&pair[1].words) {
                next.entry(before).or_default().insert(after);
            }
        }
    }
    let is_pair = |other: &Sense| {
        *other != phrase.sense && next.get(other).is_some_and(|it| it.contains(&phrase.sense))
    };
    let follows_itself =
        phrase.lines.windows(2).any(|it| it[0].0 == it[1].0 && it[0].1.turn + 1 == it[1].1.turn);
    follows_itself
        && next.values().any(|all| all.contains(&phrase.sense) && all.iter().any(is_pair))
}

/// Whether the student has the very same words, broken into lines in another way.
fn is_said_in_parts(sides: &Sides, phrase: &Phrase) -> bool {
    let stream = |lines: &[Line], known: &BTreeSet<&String>| -> Vec<String> {
        lines
            .iter()
            .filter(|it| !it.is_prompt)
            .flat_map(|it| &it.words)
            .filter(|it| known.contains(it))
            .cloned()
            .collect()
    };
    let known = sides
        .model
        .iter()
        .copied()
        .flatten()
        .filter(|it| !it.is_prompt)
        .flat_map(|it| &it.words)
        .collect();
    !phrase.lines[0].1.is_prompt
        && sides
            .model
            .iter()
            .zip(&sides.student)
            .all(|(ours, theirs)| stream(ours, &known) == stream(theirs, &known))
}

/// A phrase that is nearer to another of the model's than to its own is a swapped branch.
fn swapped(ours: &[Phrase], pairs: &[(&Phrase, &Phrase)], faults: &mut Faults) {
    let rival = |own: &Phrase, theirs: &Phrase| {
        let is_absent = |it: &&Phrase| {
            theirs.lines.iter().any(|(case, _)| it.counts[*case] < theirs.counts[*case])
        };
        let near = |it: &Phrase| nearness(&it.sense, &theirs.sense);
        let present = ours
            .iter()
            .filter(|it| it.varies() && !is_absent(it))
            .map(near)
            .fold(near(own), f64::max);
        let is_alike = |it: &&Phrase| it.lines[0].1.is_prompt == own.lines[0].1.is_prompt;
        let rivals = ours
            .iter()
            .enumerate()
            .filter(|(_, it)| it.varies() && is_absent(it) && is_alike(it) && near(it) > present);
        rivals.max_by(|a, b| near(a.1).total_cmp(&near(b.1))).map(|(at, _)| (at, present))
    };
    let displaced: Vec<_> = pairs
        .iter()
        .filter_map(|(own, theirs)| Some((*own, *theirs, rival(own, theirs)?)))
        .collect();
    for (own, theirs, (rival, present)) in &displaced {
        let rival = &ours[*rival];
        let is_sure =
            rival.sense == theirs.sense || displaced.iter().any(|it| std::ptr::eq(it.0, rival));
        if is_sure || (*present == 0.0 && rival.sense.is_subset(&theirs.sense)) {
            for case in theirs.lines.iter().map(|it| it.0) {
                let (said, right) = (theirs.text_in(case), own.text_in(case));
                faults.add(
                    case,
                    format!("the program says \"{said}\" where \"{right}\" is right"),
                    is_sure,
                );
            }
        }
    }
}

/// A case, with the model's prompt and the student's at one turn of it.
type Asked<'a> = (usize, &'a Line, &'a Line);

/// Asking for the level again is not asking for a guess.
fn wrong_question(sides: &Sides, ours: &[Phrase], faults: &mut Faults) {
    let mut meant: BTreeMap<&str, BTreeMap<Sense, Vec<Asked>>> = BTreeMap::new();
    for (case, line) in ours.iter().flat_map(|it| &it.lines).filter(|it| it.1.is_prompt) {
        if let Some(theirs) = sides.student[*case]
            .iter()
            .find(|it| it.is_prompt && it.turn == line.turn && !it.words.is_empty())
        {
            meant
                .entry(&theirs.shape)
                .or_default()
                .entry(sense(&line.words))
                .or_default()
                .push((*case, line, theirs));
        }
    }
    // One prompt may serve for two questions, but not if the program has another for one of them.
    for (shape, questions) in meant.iter().filter(|(_, it)| it.len() > 1) {
        for (question, seen) in questions {
            let is_own = |(other, its): (&&str, &BTreeMap<Sense, Vec<_>>)| {
                other != shape && its.len() == 1 && its.contains_key(question)
            };
            let is_first = |(case, line, _): &(usize, &Line, &Line)| {
                !sides.model[*case].iter().any(|it| it.turn < line.turn && it.shape == line.shape)
            };
            let has_own_first = meant
                .iter()
                .filter(|it| is_own(*it))
                .any(|(_, its)| its[question].iter().any(is_first));
            let is_retry =
                is_complaint(&seen[0].2.words) || seen[0].2.words.iter().any(|it| it == "again");
            for (case, ours, theirs) in seen.iter().filter(|it| {
                has_own_first
                    && !is_retry
                    && (is_first(it)
                        || sides.student[it.0]
                            .iter()
                            .all(|line| line.turn >= it.2.turn || line.shape != it.2.shape))
            }) {
                let (theirs, ours) = (shortened(&theirs.text), shortened(&ours.text));
                faults.add(
                    *case,
                    format!("the program asks \"{theirs}\" where \"{ours}\" is right"),
                    true,
                );
            }
        }
    }
}
