//! Figures about a class's scores.

use std::collections::HashSet;

use gradeline_results::{SubmissionResult, TestResult};

/// The scores that wait for nobody, lowest first.
pub(super) struct Scores(Vec<f64>);

impl Scores {
    pub(super) fn settled(submissions: &[SubmissionResult]) -> Self {
        let mut scores: Vec<f64> =
            submissions.iter().filter_map(SubmissionResult::settled_score).collect();
        scores.sort_by(f64::total_cmp);
        Self(scores)
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn all(&self) -> &[f64] {
        &self.0
    }

    pub(super) fn mean(&self) -> Option<f64> {
        (!self.0.is_empty()).then(|| self.0.iter().sum::<f64>() / self.len() as f64)
    }

    pub(super) fn median(&self) -> Option<f64> {
        let upper = self.0.get(self.len() / 2)?;
        Some(self.0[(self.len() - 1) / 2].midpoint(*upper))
    }
}

/// The first result of each test, in the assignment's order.
pub(super) fn distinct_tests(submissions: &[SubmissionResult]) -> Vec<&TestResult> {
    let mut seen = HashSet::new();
    let all = submissions.iter().flat_map(|submission| &submission.tests);
    all.filter(|test| seen.insert(&test.id)).collect()
}
