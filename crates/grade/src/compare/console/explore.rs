//! Makes up runs on a marked copy of the model, which tells the statements, branches and edges of
//! comparisons that each reaches. A run that reaches a new one is varied further.

use std::collections::BTreeMap;

use gradeline_console::clock::Seed;

use super::play::{self, Recording};
use super::vary::Variation;
use crate::assignment::Test;
use crate::compare::Chooser;
use crate::mutants::{Marked, Marks, ModelCopy, Source};
use crate::prepare::PreparedSubmission;
use crate::prepare::layout::expected_names;
use crate::reason::Verdict;

/// How many cases should reach each mark. What happens at one need not show in the output.
const CASES_FOR_A_MARK: usize = 3;

/// A run, and the marks that it reached.
pub(super) type Explored = (Recording, Marks);

/// The seed of a made-up run, and then each line from which it goes on with another.
#[derive(Clone)]
pub(super) struct Recipe {
    first: Seed,
    turns: Vec<(usize, Seed)>,
}

impl Recipe {
    /// Every other one starts as one of `promising` did, and goes its own way from some line on.
    pub(super) fn new(seed: Seed, number: usize, promising: &[(Self, usize)]) -> Self {
        let seed = seed.for_part(&number.to_string());
        let parent = promising.get(number / 2 % promising.len().max(1));
        match parent.filter(|(_, lines)| number % 2 == 1 && *lines > 1) {
            Some((parent, lines)) => {
                let line = 1 + seed.value() as usize % (lines - 1);
                let kept = parent.turns.iter().copied().filter(|(earlier, _)| *earlier < line);
                Self { first: parent.first, turns: kept.chain([(line, seed)]).collect() }
            }
            None => Self { first: seed, turns: Vec::new() },
        }
    }

    pub(super) fn play(
        &self,
        model: &PreparedSubmission,
        test: &Test,
        variation: &Variation,
    ) -> Verdict<Explored> {
        let (mut case, mut line) = (variation.case(self.first), 0);
        play::marked_model(model, test, &case.args(), model.grader.seed(test, 0), |turn| {
            if let Some((_, seed)) = self.turns.iter().find(|(from, _)| *from == line) {
                case.reseed(*seed);
            }
            line += 1;
            case.line_for(turn)
        })
    }
}

/// Gives `work` the model with the most marks that leave its examples as they are, and what the
/// examples reach. A model in a language that we can't parse has none.
pub(super) fn with_marks<T>(
    chooser: Chooser,
    examples: &[Recording],
    work: impl FnOnce(&PreparedSubmission, Marks) -> T,
) -> T {
    let Chooser { model, test, .. } = chooser;
    let expected = expected_names(&model.grader.assignment);
    let folder = model.submission.folder.as_deref();
    let sources = folder.map(|it| Source::all_with(it, &expected)).unwrap_or_default();
    for marked in Marked::each(&sources).filter(|it| !it.files.is_empty()) {
        let Ok(copy) = ModelCopy::new(model.submission, &marked.files) else { break };
        let prepared = PreparedSubmission::prepare(model.grader, &copy.submission);
        let marks_of = |example: &Recording| {
            let (mut lines, seed) =
                (example.input.lines.iter().cloned(), model.grader.seed(test, 0));
            let run =
                play::marked_model(&prepared, test, &example.input.args, seed, |_| lines.next());
            run.ok().filter(|(run, _)| run == example).map(|(_, marks)| marks)
        };
        if let Some(marks) = examples.iter().map(marks_of).collect::<Option<Vec<_>>>() {
            return work(&prepared, marks.into_iter().flatten().collect());
        }
    }
    work(model, Marks::new())
}

/// Takes at most `wanted` out of `runs`, the earliest first, so that several reach each mark.
pub(super) fn take_covering(runs: &mut Vec<Explored>, wanted: usize) -> Vec<Recording> {
    let (mut taken, mut counts) = (Vec::new(), BTreeMap::<usize, usize>::new());
    for round in 0..CASES_FOR_A_MARK {
        // After each mark has one, half the places are kept for variety in what the model prints.
        let most = if round == 0 { wanted } else { wanted / 2 };
        for (run, marks) in std::mem::take(runs) {
            let is_short = |mark| counts.get(mark).is_none_or(|count| *count <= round);
            if taken.len() < most && marks.iter().any(is_short) {
                marks.iter().for_each(|mark| *counts.entry(*mark).or_default() += 1);
                taken.push(run);
            } else {
                runs.push((run, marks));
            }
        }
    }
    taken
}
