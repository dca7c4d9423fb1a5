//! What is valid in an assignment, but may not do what its author meant.

use super::{Action, Test};
use crate::dialogue::{Drawing, MatchMode, Pattern};

pub(super) fn of(tests: &[Test]) -> impl Iterator<Item = String> {
    tests.iter().filter(|test| test.mode == MatchMode::Loose).filter_map(drawn)
}

fn drawn(test: &Test) -> Option<String> {
    let mut drawings = match &test.action {
        Action::Dialogue(dialogue) => dialogue.drawings(),
        Action::Piped { stdout, .. } => stdout.iter().filter_map(Pattern::drawing).collect(),
        _ => Vec::new(),
    };
    drawings.extend(test.creates.iter().filter_map(|file| file.expected.as_ref()?.drawing()));
    let effect = match drawings.iter().all(|it| *it == Drawing::Alone) {
        true => "`match: loose` would leave nothing of it, so it is compared exactly",
        false => "`match: loose` compares little or none of it; if it counts, use `match: exact`",
    };
    (!drawings.is_empty()).then(|| format!("the test `{}` expects a drawing: {effect}", test.id))
}
