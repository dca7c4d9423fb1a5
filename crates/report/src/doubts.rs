//! Finds the cases of a `compare` test that most of an otherwise passing class fails. The handout
//! may not say what the model does there.

use std::collections::BTreeMap;

use gradeline_results::{ComparedCases, SubmissionResult, TestResult};
use serde::Serialize;

use crate::statistics::distinct_tests;
use crate::wording::{one_line, test_name};

/// With fewer students who pass nearly every case, a majority says little.
const FEWEST_STUDENTS: usize = 3;

/// The doubtful cases of one test.
#[derive(Debug, PartialEq, Serialize)]
pub struct Doubt {
    /// Who fails what, and what to do about it.
    pub text: String,
    /// The lines to put under the test's `compare`.
    pub remedy: Vec<String>,
}

pub fn of(submissions: &[SubmissionResult]) -> Vec<Doubt> {
    distinct_tests(submissions).into_iter().filter_map(|test| about(test, submissions)).collect()
}

fn about(test: &TestResult, submissions: &[SubmissionResult]) -> Option<Doubt> {
    let results = submissions.iter().flat_map(|it| &it.tests).filter(|it| it.id == test.id);
    let close: Vec<_> =
        results.filter_map(|it| it.cases.as_ref()).filter(|it| is_nearly_passed(it)).collect();
    // The order of first mention keeps the simplest case first.
    let (mut cases, mut failures) = (Vec::new(), BTreeMap::<&str, usize>::new());
    for case in close.iter().flat_map(|it| &it.first_failed) {
        let count = failures.entry(case).or_default();
        cases.extend((*count == 0).then_some(case.as_str()));
        *count += 1;
    }
    cases.retain(|case| failures[case] * 2 > close.len());
    let fewest = cases.iter().map(|case| failures[case]).min()?;
    let who = match cases.len() {
        _ if close.len() < FEWEST_STUDENTS => return None,
        1 => format!("{fewest} fail the case below"),
        count => format!("at least {fewest} fail each of the {count} cases below"),
    };
    let text = format!(
        "{}: of the {} students who pass nearly all of its cases, {who}. If the handout does not \
         cover that, rule it out: put these lines under `compare` in the test `{}`, and grade again.",
        test_name(test),
        close.len(),
        one_line(&test.id),
    );
    let items = cases.iter().map(|case| format!("  - {}", one_line(case)));
    Some(Doubt { text, remedy: ["except:".to_owned()].into_iter().chain(items).collect() })
}

/// One case fails, or at most a quarter, and each is known.
fn is_nearly_passed(cases: &ComparedCases) -> bool {
    cases.first_failed.len() == cases.failed as usize
        && cases.failed < cases.total
        && cases.failed <= (cases.total / 4).max(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word is a student, and each of its letters a case that they fail, of 12.
    fn doubted(class: &str) -> Vec<String> {
        let student = |word: &str| {
            let first_failed: Vec<_> = word.trim_matches('-').chars().map(String::from).collect();
            let cases =
                ComparedCases { total: 12, failed: first_failed.len() as u32, first_failed };
            let test = TestResult { cases: Some(cases), ..TestResult::default() };
            SubmissionResult { tests: vec![test], ..SubmissionResult::default() }
        };
        let submissions: Vec<_> = class.split(' ').map(student).collect();
        of(&submissions).into_iter().flat_map(|doubt| doubt.remedy).skip(1).collect()
    }

    #[test]
    fn only_a_majority_of_those_who_nearly_pass_raises_a_doubt() {
        assert_eq!(doubted("a ab -"), ["  - a"]);
        assert_eq!(doubted("ba ba ba - cdefg cdefg cdefg"), ["  - b", "  - a"]);
        for class in ["a a - -", "a a", "abcd abcd abcd - - -"] {
            assert!(doubted(class).is_empty(), "{class}");
        }
    }
}
