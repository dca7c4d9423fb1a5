//! What the page is told about the class and about one student.

use std::collections::{BTreeMap, HashSet};

use gradeline_grade::assignment::{Action, Test};
use gradeline_report::causes::{self, Cause};
use gradeline_report::html::{self, Summary};
use gradeline_results::{SubmissionResult, TestResult};
use serde_json::{Value, json};

use crate::Refusal;
use crate::desk::Desk;

pub(crate) fn class(desk: &Desk) -> Value {
    let (assignment, results) = (&desk.class.assignment, &desk.class.results);
    let submissions = &results.submissions;
    let mut tests = BTreeMap::new();
    for test in submissions.iter().flat_map(|submission| &submission.tests) {
        tests.entry(&test.id).or_insert_with(|| {
            let runs = assignment.test_of(&test.id).is_some_and(runs_a_program);
            json!({"name": test.name, "points": test.max_score, "runs": runs})
        });
    }
    let cause = |cause: Cause| {
        let failed = |(position, tests): (&usize, &Vec<&TestResult>)| {
            json!([
                submissions[*position].id,
                tests.iter().map(|test| &test.id).collect::<Vec<_>>()
            ])
        };
        json!({"text": cause.headlines.join(" "), "failed": cause.students.iter().map(failed).collect::<Value>()})
    };
    let playable = assignment.tests.iter().filter(|test| runs_a_program(test));
    json!({
        "revision": desk.revision,
        "assignment": results.assignment,
        "students": html::by_name(submissions).into_iter().map(|at| row(desk, &submissions[at])).collect::<Value>(),
        "tests": tests,
        "levels": assignment.rubric.levels().collect::<BTreeMap<_, _>>(),
        "playable": playable.map(|test| test.id.as_str()).collect::<Value>(),
        "causes": causes::of(submissions).into_iter().map(cause).collect::<Value>(),
        "doubts": gradeline_report::doubts::of(submissions),
        "strays": results.not_understood,
    })
}

fn runs_a_program(test: &Test) -> bool {
    test.run.is_some() && !matches!(test.action, Action::Source(_) | Action::Nothing)
}

/// The rows of the students with these ids.
pub(crate) fn rows(desk: &Desk, ids: &HashSet<&str>) -> Value {
    let submissions = desk.class.results.submissions.iter();
    submissions.filter(|it| ids.contains(it.id.as_str())).map(|it| row(desk, it)).collect()
}

/// All that it takes to decide on a student, so that the page never waits between two of them.
fn row(desk: &Desk, submission: &SubmissionResult) -> Value {
    json!({
        "id": submission.id,
        "summary": Summary::new(submission),
        "rubric": submission.rubric,
        "work": submission.work,
        "decided": desk.file.student(&submission.id),
    })
}

pub(crate) fn student(desk: &Desk, id: &str) -> Result<Value, Refusal> {
    let whole =
        desk.class.transcripts.restore(desk.student(id)?).map_err(|error| error.to_string())?;
    let test = |test: &TestResult| json!({"id": test.id, "score": test.score});
    let places = whole.tests.iter().filter_map(|test| {
        let reason = test.reason.as_ref()?;
        Some(json!({"file": reason.file.as_ref()?, "line": reason.line?}))
    });
    Ok(json!({
        "html": html::results(&whole).map_err(|error| error.to_string())?,
        "tests": whole.tests.iter().map(test).collect::<Value>(),
        "places": places.collect::<Value>(),
        "handedIn": whole.student.handed_in,
    }))
}
