//! Counts the cases that a program failed, and picks the one to show.

use gradeline_results::{ComparedCases, Reason, ReasonKind};

use crate::assignment::Compare;
use crate::outcome::Outcome;

/// Each costs a whole time limit, so the cases after so many are not run, and count as failed.
pub(super) const MAX_RUNAWAYS: usize = 3;
const MAX_LISTED: usize = 20;

pub(super) struct Tally {
    /// The first case that surely failed, or else the first that a person has to look at.
    pub shown: Option<usize>,
    /// The share of the points that a failure still earns.
    pub credit: f64,
    pub cases: ComparedCases,
}

impl Tally {
    /// `reasons` are those of the cases that were run, of `total`. `written` gives a case as it
    /// would stand under `except`.
    pub(super) fn of(
        compare: &Compare,
        total: usize,
        reasons: &[Option<&Reason>],
        written: impl Fn(usize) -> String,
    ) -> Self {
        let total = total as u32;
        let failed: Vec<_> = (0..reasons.len()).filter(|&at| reasons[at].is_some()).collect();
        let is_sure = |&&at: &&usize| reasons[at].is_some_and(|it| !it.kind.is_unobserved());
        let passed = (reasons.len() - failed.len()) as u32;
        let first_failed = failed.iter().copied().take(MAX_LISTED).map(written).collect();
        Self {
            shown: failed.iter().find(is_sure).or(failed.first()).copied(),
            credit: if compare.partial { f64::from(passed) / f64::from(total) } else { 0.0 },
            cases: ComparedCases { total, failed: total - passed, first_failed },
        }
    }
}

pub(super) fn ran_away(kind: ReasonKind) -> bool {
    matches!(kind, ReasonKind::TimeLimit | ReasonKind::MemoryLimit | ReasonKind::OutputLimit)
}

/// How far a program that failed is from the model. One that got to no case is the furthest.
pub(super) fn distance(outcome: &Outcome) -> u32 {
    outcome.cases.as_ref().map_or(u32::MAX, |cases| cases.failed)
}
