//! What index.html says. tests/browser looks at it.

use serde_json::{Value, json};

use crate::{Desk, class};

fn page(results: &Value) -> String {
    Desk::with(results).report("in.json --format html").stdout.replace("&quot;", "\"")
}

/// A class in which each student fails tests of one point: each test's id, and its reason.
fn failing(students: &[&[(&str, Value)]]) -> Value {
    let test = |(id, reason): &(&str, Value)| json!({"id": id, "name": id, "status": "failed", "score": 0, "max_score": 1, "reason": reason, "hint": format!("HINT {id}")});
    let student = |(index, tests): (usize, &&[(&str, Value)])| {
        let tests: Vec<_> = tests.iter().map(test).collect();
        json!({"id": format!("s{}", index + 8), "score": 0, "max_score": tests.len(), "tests": tests})
    };
    let submissions: Vec<_> = students.iter().enumerate().map(student).collect();
    json!({"version": 1, "assignment": "Lab", "seed": 1, "submissions": submissions})
}

/// The text after each `start`, up to the next tag.
fn texts<'a>(page: &'a str, start: &str) -> Vec<&'a str> {
    page.split(start).skip(1).map(|rest| rest.split('<').next().unwrap().trim()).collect()
}

/// Each cause's count and headlines.
fn causes(results: &Value) -> Vec<String> {
    let page = page(results);
    let cause = |html: &str| {
        let summary = html.split("</summary>").next().unwrap();
        format!(
            "{} {}",
            texts(summary, "%\">")[0],
            texts(summary, "class=\"headline\">").join(" | ")
        )
    };
    page.split("<details class=\"cause\"").skip(1).map(cause).collect()
}

fn printed(expected: &str, actual: &str) -> Value {
    let message = format!("Line 1 should be \"{expected}\", but is \"{actual}\".");
    json!({"kind": "wrong-output", "message": message, "expected": expected, "actual": actual})
}

#[test]
fn the_page_shows_the_class_and_needs_nothing_else() {
    let page = page(&class());
    for part in [
        "5+9+7 = <kbd>25</kbd>",
        "Keep trying<mark>!</mark>",
        "Secret input -7 was refused.",
        "The program never said how long it ran.",
        "notes.docx",
        "In Counts right answers; Stops in time",
        r#"<td title="3 of 5">60%</td>"#,
    ] {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!["src=", "url(", "http:", "https:"].iter().any(|part| page.contains(part)));
}

#[test]
fn different_wrong_outputs_are_different_causes_and_the_same_one_is_one() {
    let results = failing(&[
        &[("sum", printed("Sum: 6", "Sum: 5")), ("more", printed("9", "8"))],
        &[("sum", printed("Total 6", "Total 5")), ("more", printed("9", "8"))],
        &[("sum", printed("Sum: 6", "Sum: 123"))],
    ]);
    let expected = [
        r#"2 "5" stands where "6" is expected. | Line 1 should be "9", but is "8"."#,
        r#"1 Line 1 should be "Sum: 6", but is "Sum: 123"."#,
    ];
    assert_eq!(causes(&results), expected);
}

#[test]
fn a_headline_keeps_only_what_is_true_of_all() {
    let took =
        |tries| json!({"kind": "assertion", "message": format!("It took {tries} tries, not 7.")});
    assert_eq!(
        causes(&failing(&[&[("t", took(8))], &[("t", took(9))]])),
        ["2 It took … tries, not 7."]
    );
}

#[test]
fn students_who_fail_the_same_cases_share_a_cause() {
    let results = failing(&[
        &[("suite/empty", printed("0", "1")), ("suite/one", printed("1", "2"))],
        &[("suite/empty", printed("0", "7")), ("suite/one", printed("1", "7"))],
        &[("suite/one", printed("1", "7"))],
    ]);
    let causes = causes(&results).join("\n").replace("&#x2f;", "/");
    assert_eq!(
        causes,
        "2 Fails exactly 2 cases: suite/empty; suite/one.\n1 Fails exactly 1 case: suite/one."
    );
}

#[test]
fn one_syntax_error_is_one_failure_without_hints() {
    let error =
        |message| json!({"kind": "syntax-error", "message": message, "file": "a.py", "line": 2});
    let results =
        failing(&[&[("run", error("It has a syntax error.")), ("source", error("No parse."))]]);
    let page = page(&results);
    assert_eq!((page.matches("<article>").count(), page.contains("HINT")), (1, false));
}

#[test]
fn badges_say_what_the_score_is_and_open_rubric_lines_count() {
    let mut results = class();
    results["submissions"][0]["score"] = json!(0);
    let mut above = results["submissions"][2].clone();
    (above["id"], above["max_score"]) = (json!("9"), json!(1));
    results["submissions"].as_array_mut().unwrap().push(above);
    let page = page(&results);
    let list = page.split("id=\"list\"").nth(1).unwrap();
    let badges: Vec<_> =
        list.split("class=\"badge ").skip(1).map(|it| it.split('<').next().unwrap()).collect();
    let expected = [
        "plain\">set by a person",
        "good\">full marks",
        "plain\">3 tests not passed",
        "unsure\">no score",
        "unsure\">not final",
        "unsure\">rubric open",
    ];
    assert_eq!(badges, expected);
    // Three students and one file.
    assert!(
        page.contains("<b>4</b> need a person’s look") && page.contains("rubric: {level: LEVEL}")
    );
    assert!(page.contains("Meets (so far)") && page.contains("10 so far"));
}
