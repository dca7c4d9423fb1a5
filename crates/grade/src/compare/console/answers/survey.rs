//! What the examples show of the model, by which made-up cases are kept or dropped.

use std::collections::BTreeSet;

use super::super::play::Recording;
use super::lines::rows;
use super::meaning::is_complaint;
use super::tokens::{Kind, tokens};

pub(in crate::compare) struct Survey<'a> {
    examples: &'a [Recording],
    vocabulary: &'a BTreeSet<String>,
    phrases: BTreeSet<Vec<String>>,
    largest: f64,
}

/// Below this, no number overflows or loses digits in any language.
const SMALL: f64 = 1e5;

fn numbers(run: &Recording) -> impl Iterator<Item = f64> {
    let all =
        run.turns.iter().flat_map(|it| tokens(it, false)).filter(|it| it.kind == Kind::Number);
    all.filter_map(|it| it.text.parse().ok())
}

fn is_silent(run: &Recording) -> bool {
    let has_input = !run.input.lines.is_empty() && run.input.args.is_empty();
    run.files.is_empty()
        && rows(run).iter().all(|(turn, _, is_prompt)| *is_prompt || (*turn == 0 && has_input))
}

impl<'a> Survey<'a> {
    pub fn new(examples: &'a [Recording], vocabulary: &'a BTreeSet<String>) -> Self {
        let largest =
            examples.iter().flat_map(numbers).fold(0.0, |most: f64, it| most.max(it.abs()));
        let mut survey = Self { examples, vocabulary, phrases: BTreeSet::new(), largest };
        survey.phrases = examples.iter().flat_map(|it| survey.phrases_of(it)).collect();
        survey
    }

    fn phrases_of(&self, run: &Recording) -> Vec<Vec<String>> {
        let words = |text| {
            let all = tokens(text, false)
                .into_iter()
                .filter(|it| it.kind == Kind::Word)
                .map(|it| it.text.to_lowercase());
            all.filter(|it| self.vocabulary.contains(it) || it == "nan" || it == "inf").collect()
        };
        rows(run).into_iter().map(|(_, text, _)| words(text)).collect()
    }

    /// Whether the model treats this run as it does some example. If not, the handout may not cover it.
    pub fn is_like_examples(&self, run: &Recording) -> bool {
        let is_odd = |words: &Vec<String>| {
            is_complaint(words) || words.iter().any(|it| it == "nan" || it == "inf")
        };
        let ending = |run: &Recording| run.exit_code.map(|it| it == 0);
        self.phrases_of(run).iter().all(|it| self.phrases.contains(it) || !is_odd(it))
            && self.examples.iter().any(|it| ending(it) == ending(run))
            && (!is_silent(run) || self.examples.iter().any(is_silent))
            && numbers(run).all(|it| it.abs() <= SMALL.max(self.largest * 10.0))
    }

    /// Runs that are alike in this most likely took the same way through the model.
    pub fn behaviour(&self, run: &Recording) -> BTreeSet<Vec<String>> {
        let mut all: BTreeSet<_> = self.phrases_of(run).into_iter().collect();
        let sign = |it: f64| vec![format!("{:?}", it.partial_cmp(&0.0))];
        all.extend(numbers(run).map(sign));
        all.insert(vec![run.input.lines.len().min(4).to_string()]);
        all
    }
}
