//! Finds the submissions whose code is the same.

use std::collections::HashMap;

use crate::SubmissionResult;

/// The most ids in `same_as`, so that a class of equal programs does not take its size squared.
const MOST_NAMED: usize = 20;

/// The positions of each set of submissions with one `code`, unless they are all one group's.
pub fn copies(submissions: &[SubmissionResult]) -> Vec<Vec<usize>> {
    let mut by_code: HashMap<&String, Vec<usize>> = HashMap::new();
    for (position, submission) in submissions.iter().enumerate() {
        submission.code.iter().for_each(|code| by_code.entry(code).or_default().push(position));
    }
    let has_two_authors = |set: &Vec<usize>| {
        set[1..].iter().any(|other| !are_partners(&submissions[set[0]], &submissions[*other]))
    };
    let mut sets: Vec<_> = by_code.into_values().filter(has_two_authors).collect();
    sets.sort();
    sets
}

/// Sets everybody's `same_as`.
pub fn mark_copies(submissions: &mut [SubmissionResult]) {
    submissions.iter_mut().for_each(|submission| submission.same_as.clear());
    for set in copies(submissions) {
        for &position in &set {
            let others = set.iter().filter(|other| **other != position).map(|it| &submissions[*it]);
            let others = others.filter(|other| !are_partners(other, &submissions[position]));
            submissions[position].same_as =
                others.take(MOST_NAMED).map(|it| it.id.clone()).collect();
        }
    }
}

fn are_partners(left: &SubmissionResult, right: &SubmissionResult) -> bool {
    left.student.group.is_some() && left.student.group == right.student.group
}
