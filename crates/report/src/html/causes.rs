//! Groups a class's failures by cause, so that a common mistake or an unfair test stands out.

use std::collections::HashMap;
use std::io;
use std::sync::LazyLock;

use gradeline_results::{ReasonKind, SubmissionResult, TestResult};
use regex::Regex;
use serde::Serialize;

use super::Link;
use super::student::Outcome;
use crate::Grading;
use crate::excerpt::shorten;
use crate::wording::{cause, kind_word, percent, test_name};

const MOST_CAUSES: usize = 40;
const MOST_LINKS: usize = 60;

/// What differs between two students who made the same mistake: quoted text and numbers.
static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""[^"]*"|`[^`]*`|“[^”]*”|\B'[^']*'\B|-?\d[\d.+*\- ]*"#)
        .expect("the pattern is valid")
});

#[derive(Serialize)]
pub(super) struct Causes {
    commonest: Vec<Cause>,
    left_out: usize,
}

#[derive(Serialize)]
struct Cause {
    kind: String,
    tests: Vec<String>,
    count: usize,
    percent: f64,
    students: Vec<Link>,
    example: Outcome,
}

struct Group<'a> {
    /// A result of each test that failed in this way.
    tests: Vec<&'a TestResult>,
    students: Vec<usize>,
}

impl Causes {
    pub(super) fn new(grading: Grading) -> io::Result<Self> {
        let submissions = &grading.results.submissions;
        let mut groups = groups(submissions);
        groups.sort_by_key(|group| std::cmp::Reverse(group.students.len()));
        let link = |position: &usize| Link::new(*position, &submissions[*position]);
        let cause = |group: &Group| {
            let first = grading.transcripts.restore(&submissions[group.students[0]])?;
            let example = first.tests.iter().find(|test| test.id == group.tests[0].id);
            Ok(Cause {
                kind: kind_word(group.tests[0]).replace('-', " "),
                tests: group.tests.iter().map(|test| test_name(test)).collect(),
                count: group.students.len(),
                percent: percent(group.students.len() as f64, submissions.len() as f64),
                students: group.students.iter().take(MOST_LINKS).map(link).collect(),
                example: Outcome::new(&[example.unwrap_or(group.tests[0])], 8),
            })
        };
        Ok(Self {
            commonest: groups.iter().take(MOST_CAUSES).map(cause).collect::<io::Result<_>>()?,
            left_out: groups.len().saturating_sub(MOST_CAUSES),
        })
    }
}

fn groups(submissions: &[SubmissionResult]) -> Vec<Group<'_>> {
    let mut by_test: Vec<(String, Group)> = Vec::new();
    let mut places = HashMap::new();
    for (position, submission) in submissions.iter().enumerate() {
        for test in submission.tests.iter().filter(|test| is_a_cause(test)) {
            let place =
                *places.entry((&test.id, pattern(test))).or_insert_with_key(|(_, pattern)| {
                    by_test
                        .push((pattern.clone(), Group { tests: vec![test], students: Vec::new() }));
                    by_test.len() - 1
                });
            by_test[place].1.students.push(position);
        }
    }

    // One crash fails many tests of the same students, and is still one cause.
    let mut groups: Vec<Group> = Vec::new();
    let mut places = HashMap::new();
    for (pattern, Group { tests, students }) in by_test {
        let place = *places.entry((pattern, students.clone())).or_insert_with(|| {
            groups.push(Group { tests: Vec::new(), students });
            groups.len() - 1
        });
        groups[place].tests.extend(tests);
    }
    groups
}

fn is_a_cause(test: &TestResult) -> bool {
    test.counts_against()
        && test.reason.as_ref().is_none_or(|reason| reason.kind != ReasonKind::Needs)
}

fn pattern(test: &TestResult) -> String {
    let expected = test.reason.as_ref().and_then(|reason| reason.expected.as_deref());
    let text = format!("{} {} {}", kind_word(test), cause(test), expected.unwrap_or_default());
    shorten(&PARTICULARS.replace_all(&text, "_"), 400)
}
