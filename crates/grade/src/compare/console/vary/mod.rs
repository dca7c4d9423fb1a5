//! Varies example runs, within what they show.
//!
//! Each typed line answers a *question*, which is known by the model's prompt. The lines that
//! examples give to a question fall into *forms*, such as a command and a number. A new case is
//! made while the model runs, by giving each question that it asks a line of one of those forms.

mod form;
mod number;
mod questions;
mod relations;
mod text;

use std::collections::BTreeMap;

use form::{Cut, Field, Form, Kind};
use gradeline_console::clock::Seed;
use questions::Questions;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use relations::{History, Relations};

use super::literals::{Literals, Use};
use super::play::Recording;
use crate::assignment::RunInput;

/// Stands for the prompt of a program's arguments, which are varied as one line.
const ARGUMENTS: &str = "\0";
const BETWEEN_ARGUMENTS: &str = "\u{1f}";
/// A threshold further than this factor from every example is taken to be about something else.
const MAX_DISTANCE: f64 = 5.0;

/// A prompt, and which time it is asked where that sets the line apart.
type Question = (String, Option<usize>);

/// The dice and the leanings of one case, and the values that it has so far.
struct Draw {
    rng: ChaCha8Rng,
    /// The chance that a number repeats an earlier one.
    ties: f64,
    /// The chance that a number is one that the model compares with.
    specials: f64,
    is_small: bool,
    is_negative: bool,
    /// The length that the next long number must have.
    digits: Option<usize>,
    numbers: Vec<f64>,
    words: Vec<String>,
}

/// A form of answer to a question.
struct Answer {
    question: Question,
    form: Form,
    /// How many of the examples' lines have it.
    weight: usize,
    /// It tells the program to stop asking this question.
    is_closing: bool,
}

pub(in crate::compare) struct Variation {
    answers: Vec<Answer>,
    questions: Questions,
    relations: Relations,
    /// The fewest and the most lines in an example.
    lengths: (usize, usize),
}

/// One line of an example.
struct Typed<'a> {
    example: usize,
    question: Question,
    line: &'a str,
    before: &'a str,
    /// Its question is not asked again.
    is_last: bool,
}

impl Variation {
    /// `is_symmetric` says that the model's answer does not depend on the order of the numbers.
    pub fn new(examples: &[Recording], literals: &Literals, is_symmetric: bool) -> Self {
        let arguments: Vec<_> =
            examples.iter().map(|it| it.input.args.join(BETWEEN_ARGUMENTS)).collect();
        let questions = Questions::new(examples, literals);
        let typed = typed_lines(examples, &arguments, &questions);
        let mut groups: BTreeMap<_, Vec<&Typed>> = BTreeMap::new();
        let keys: Vec<_> =
            typed.iter().map(|it| (&it.question, group_of(it, &typed, literals))).collect();
        for (key, line) in keys.iter().zip(&typed) {
            groups.entry(key).or_default().push(line);
        }
        let answers = groups.iter().map(|((question, group), lines)| Answer {
            question: (*question).clone(),
            form: match group {
                Group::Fixed(_) => {
                    Form::one_of(lines.iter().map(|it| it.line.to_owned()).collect())
                }
                Group::Command(_) => Form::command(
                    &lines.iter().map(|it| (it.line, it.before)).collect::<Vec<_>>(),
                    literals,
                ),
                _ => Form::new(
                    &lines.iter().map(|it| (it.line, it.before)).collect::<Vec<_>>(),
                    literals,
                ),
            },
            weight: lines.len(),
            is_closing: question.1.is_none()
                && matches!(group, Group::Fixed(_))
                && lines.iter().all(|it| it.is_last),
        });
        let lengths = || examples.iter().map(|it| it.input.lines.len());
        let lengths = (lengths().min().unwrap_or(0), lengths().max().unwrap_or(0));
        let mut variation = Self {
            answers: answers.collect(),
            questions,
            relations: Relations::default(),
            lengths,
        };
        let mut histories = vec![History::default(); examples.len()];
        for (key, line) in keys.iter().zip(&typed) {
            let form = groups.keys().position(|it| *it == key).unwrap_or_default();
            let values = variation.answers[form].form.values_of(line.line);
            variation.relations.learn(&mut histories[line.example], form, line.line, &values);
        }
        variation.add_other_choices(&typed, literals);
        if is_symmetric {
            variation.pool_numbers(&typed, literals);
        }
        variation.admit_thresholds(literals);
        variation
    }

    /// Starts a new case, which `seed` decides.
    pub fn case(&self, seed: Seed) -> Case<'_> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed.value());
        let mut pick = |all: &[f64]| *all.choose(&mut rng).unwrap_or(&0.0);
        let (ties, specials) = (pick(&[0.0, 0.0, 0.3, 0.7]), pick(&[0.0, 0.3, 0.7]));
        let (is_small, is_negative) = (rng.random_bool(0.3), rng.random_bool(0.15));
        let most = if is_small { self.lengths.1.min(3) } else { self.lengths.1 + 1 };
        let lines_wanted = rng.random_range(self.lengths.0.saturating_sub(1).min(1)..=most);
        let (numbers, words) = (Vec::new(), Vec::new());
        let draw =
            Draw { rng, ties, specials, is_small, is_negative, digits: None, numbers, words };
        Case {
            variation: self,
            draw,
            history: History::default(),
            prompts: Vec::new(),
            last: String::new(),
            lines_wanted,
        }
    }

    /// Commands that the model knows, beside those that examples type.
    fn add_other_choices(&mut self, typed: &[Typed], literals: &Literals) {
        let mut known: BTreeMap<&Question, Vec<&str>> = BTreeMap::new();
        for line in typed.iter().filter(|it| literals.is_choice(it.line) && !is_number(it.line)) {
            known.entry(&line.question).or_default().push(line.line);
        }
        for (question, known) in known {
            let others = literals.other_choices(&known);
            // Where some commands take arguments, we can't tell what another one takes.
            let has_arguments =
                |it: &Answer| it.question == *question && matches!(it.form, Form::Command(..));
            if !others.is_empty() && !self.answers.iter().any(has_arguments) {
                let weight = others.len().min(known.len());
                self.answers.push(Answer {
                    question: question.clone(),
                    form: Form::one_of(others),
                    weight,
                    is_closing: false,
                });
            }
        }
        for (at, answer) in self.answers.iter_mut().enumerate() {
            if matches!(answer.form.fields(), [Field::OneOf(_)]) {
                self.relations.allow_repeats(at);
            }
        }
    }

    /// Lets every number be like any of the examples' numbers.
    fn pool_numbers(&mut self, typed: &[Typed], literals: &Literals) {
        let items = typed.iter().flat_map(|it| Cut::of(it.line).items);
        let pooled = Field::new(
            Kind::Number,
            items.filter(|it| it.0 == Kind::Number).map(|it| it.1).collect(),
            literals,
        );
        let fields = self.answers.iter_mut().flat_map(|it| it.form.fields());
        fields
            .filter(|it| matches!(it, Field::Number(_)))
            .for_each(|field| *field = pooled.clone());
        self.relations.forget_orders();
    }

    /// Gives each threshold outside the examples to the numbers that are nearest to it.
    fn admit_thresholds(&mut self, literals: &Literals) {
        let fields = self.answers.iter_mut().flat_map(|it| it.form.fields());
        let mut numbers: Vec<_> = fields
            .filter_map(|it| if let Field::Number(it) = it { Some(it) } else { None })
            .collect();
        let original: Vec<_> = numbers.iter().map(|it| (**it).clone()).collect();
        for (value, _) in literals.numbers().filter(|it| *it.1 == Use::Threshold) {
            let nearest = original.iter().map(|it| it.distance(value)).fold(MAX_DISTANCE, f64::min);
            for (field, _) in
                numbers.iter_mut().zip(&original).filter(|(_, it)| it.distance(value) <= nearest)
            {
                field.admit(value);
            }
        }
    }
}

/// A case that is being made.
pub(in crate::compare) struct Case<'a> {
    variation: &'a Variation,
    draw: Draw,
    history: History,
    prompts: Vec<String>,
    last: String,
    /// After this many lines, it tells the program to stop.
    lines_wanted: usize,
}

impl Case<'_> {
    /// Its further lines come from `seed`.
    pub fn reseed(&mut self, seed: Seed) {
        self.draw.rng = ChaCha8Rng::seed_from_u64(seed.value());
    }

    pub fn args(&mut self) -> Vec<String> {
        let line = self.answer(&(ARGUMENTS.to_owned(), Some(0))).unwrap_or_default();
        line.split_terminator(BETWEEN_ARGUMENTS).map(str::to_owned).collect()
    }

    /// The line for the prompt that ends `turn`; `None` if no example answers it, or the case has
    /// grown too long.
    pub fn line_for(&mut self, turn: &str) -> Option<String> {
        if self.prompts.len() > self.variation.lengths.1 * 3 + 6 {
            return None;
        }
        let prompt = self.variation.questions.asked_by(turn);
        let earlier = self.prompts.iter().filter(|it| **it == prompt).count();
        let line = self
            .answer(&(prompt.clone(), Some(earlier)))
            .or_else(|| self.answer(&(prompt.clone(), None)));
        self.prompts.push(prompt);
        line
    }

    fn answer(&mut self, question: &Question) -> Option<String> {
        let Variation { answers, relations, .. } = self.variation;
        let mut fitting: Vec<_> =
            answers.iter().enumerate().filter(|it| it.1.question == *question).collect();
        let is_time_to_close = self.prompts.len() >= self.lines_wanted;
        if fitting.iter().any(|it| it.1.is_closing == is_time_to_close) {
            fitting.retain(|it| it.1.is_closing == is_time_to_close);
        }
        let known = (self.draw.numbers.len(), self.draw.words.len());
        for _ in 0..40 {
            let &(form, answer) =
                fitting.choose_weighted(&mut self.draw.rng, |it| it.1.weight).ok()?;
            if let Some(line) = answer.form.draw(&mut self.draw, &self.last)
                && let Some(history) =
                    relations.admit(&self.history, form, &line, &answer.form.values_of(&line))
            {
                (self.history, self.last) = (history, line.clone());
                return Some(line);
            }
            self.draw.numbers.truncate(known.0);
            self.draw.words.truncate(known.1);
        }
        None
    }
}

/// What sets a line apart from the others to its question.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// It is typed as it is: a choice, an empty line, a word for a number, or what ends a list.
    Fixed(String),
    /// A command, and what follows it.
    Command(String),
    Numbers,
    Text,
}

fn group_of(typed: &Typed, all: &[Typed], literals: &Literals) -> Group {
    let (line, cut) = (typed.line, Cut::of(typed.line));
    let siblings = || all.iter().filter(|it| it.question == typed.question);
    let is_end_of_list = typed.question.1.is_none()
        && siblings().all(|it| it.is_last == (it.line == line))
        && (siblings().filter(|it| it.is_last).count() > 1 || literals.is_choice(line));
    let has_word = cut.items.iter().any(|it| it.0 == Kind::Word);
    let has_like = cut.items.iter().any(|it| it.0 == Kind::Number)
        && siblings().any(|it| it.line != line && Cut::of(it.line).shape() == cut.shape());
    let is_for_number = has_word && !has_like && siblings().any(|it| is_number(it.line));
    // Beside a choice, a word that the model does not name is the other choice or a mistake. One
    // that we made up would be neither. The word that ends a list is no such choice.
    let is_named = |it: &Typed| !is_number(it.line) && literals.is_choice(it.line);
    let is_beside_choice = has_word
        && cut.items.len() == 1
        && siblings().any(|it| {
            is_named(it) && !it.line.trim().is_empty() && (it.question.1.is_some() || !it.is_last)
        });
    let is_choice = is_named(typed) || is_beside_choice;
    match cut.items.as_slice() {
        _ if line.trim().is_empty() || line.starts_with('^') || is_end_of_list || is_choice => {
            Group::Fixed(line.to_owned())
        }
        [(Kind::Word | Kind::Name, first), _, ..] if literals.is_choice(first) => {
            Group::Command(first.to_lowercase())
        }
        _ if is_for_number => Group::Fixed(line.to_owned()),
        [_, ..] if !has_word => Group::Numbers,
        _ => Group::Text,
    }
}

fn is_number(line: &str) -> bool {
    matches!(Cut::of(line).items.as_slice(), [(Kind::Number, _)])
}

fn typed_lines<'a>(
    examples: &'a [Recording],
    arguments: &'a [String],
    questions: &Questions,
) -> Vec<Typed<'a>> {
    let prompts: Vec<Vec<String>> = examples
        .iter()
        .map(|it| {
            it.turns[..it.input.lines.len()].iter().map(|it| questions.asked_by(it)).collect()
        })
        .collect();
    let lines_to = |prompt: &str, example: usize| {
        let all = prompts[example].iter().zip(&examples[example].input.lines);
        all.filter(|(it, _)| *it == prompt).map(|(_, line)| line.as_str()).collect::<Vec<_>>()
    };
    let mut typed = Vec::new();
    for (example, recording) in examples.iter().enumerate() {
        let (question, mut before) = ((ARGUMENTS.to_owned(), Some(0)), arguments[example].as_str());
        typed.push(Typed { example, question, line: before, before: "", is_last: true });
        for (at, (prompt, line)) in prompts[example].iter().zip(&recording.input.lines).enumerate()
        {
            let all: Vec<_> = (0..examples.len()).map(|it| lines_to(prompt, it)).collect();
            let earlier = prompts[example][..at].iter().filter(|it| *it == prompt).count();
            // A prompt that every example meets equally often is another question each time.
            let is_fixed = all.iter().all(|it| it.len() == all[example].len());
            let counts_rest = |lines: &Vec<&str>| {
                lines.first().and_then(|it| it.trim().parse().ok()).is_some_and(|count: usize| {
                    count > 0 && (lines.len() - 1).is_multiple_of(count)
                })
            };
            let is_count = prompt.is_empty() && earlier == 0 && all.iter().all(counts_rest);
            let question = (prompt.clone(), Some(earlier).filter(|_| is_fixed || is_count));
            typed.push(Typed {
                example,
                question,
                line,
                before,
                is_last: earlier + 1 == all[example].len(),
            });
            before = line;
        }
    }
    typed
}

/// `input` with its numbers in two other orders; none unless it holds several and nothing else.
pub(super) fn reordered(input: &RunInput) -> Vec<RunInput> {
    let cuts: Vec<_> = input.args.iter().chain(&input.lines).map(|it| Cut::of(it)).collect();
    let items: Vec<_> = cuts.iter().flat_map(|it| it.items.clone()).collect();
    if items.len() < 2 || items.iter().any(|it| it.0 != Kind::Number) {
        return Vec::new();
    }
    let (mut swapped, mut rotated) = (items.clone(), items);
    swapped.swap(0, 1);
    rotated.rotate_left(1);
    let rebuilt = |items: Vec<(Kind, &str)>| {
        let mut items = items.into_iter();
        let mut line = |cut: &Cut| {
            let rest: String = cut.gaps[1..]
                .iter()
                .zip(&mut items)
                .map(|(gap, item)| format!("{}{gap}", item.1))
                .collect();
            format!("{}{rest}", cut.gaps[0])
        };
        let mut args: Vec<_> = cuts.iter().map(&mut line).collect();
        RunInput { lines: args.split_off(input.args.len()), args }
    };
    vec![rebuilt(swapped), rebuilt(rotated)]
}
