//! Puts cases in an order in which any first few of them differ as much as they can.

use std::collections::BTreeMap;

/// Takes one of each behaviour in turn, so that a rare one is as sure of a place as a common one.
pub(super) fn most_varied<T, B: Ord>(
    cases: impl IntoIterator<Item = T>,
    behaviour: impl Fn(&T) -> B,
) -> impl Iterator<Item = T> {
    let (mut counts, mut ranked) = (BTreeMap::<B, usize>::new(), Vec::new());
    for case in cases {
        let count = counts.entry(behaviour(&case)).or_default();
        *count += 1;
        ranked.push((*count, case));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, case)| case)
}
