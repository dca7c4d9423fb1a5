use std::collections::HashSet;
use std::fs;

use serde_json::json;

use crate::{Desk, assert_fit_for_a_student, class};

fn written() -> Desk {
    let desk = Desk::with(&class());
    assert_eq!(desk.report("in.json --out out").stderr, "");
    desk
}

#[test]
fn the_folder_renders_as_the_file_that_it_came_from() {
    let desk = written();
    assert_eq!(desk.report("out").stdout, desk.report("in.json").stdout);
    let csv = desk.report("out --format csv").stdout;
    assert_eq!(desk.read("out/grades.csv"), format!("\u{feff}{csv}"));
    assert_eq!(desk.read("out/index.html"), desk.report("out --format html").stdout);
}

#[test]
fn a_feedback_file_holds_only_what_a_student_may_see() {
    let desk = written();
    for id in 101..=105 {
        assert_fit_for_a_student(&desk.read(&format!("out/feedback/{id}.txt")));
    }
    insta::assert_snapshot!(desk.read("out/feedback/102.txt"));
}

#[test]
fn a_blocked_test_does_not_name_the_hidden_one_that_it_needs() {
    let mut results = class();
    let test = &mut results["submissions"][1]["tests"][1];
    test["status"] = json!("blocked");
    test["reason"] = json!({"kind": "needs", "message": "It needs secret-negative."});
    let desk = Desk::with(&results);
    desk.report("in.json --out out");
    assert_fit_for_a_student(&desk.read("out/feedback/102.txt"));
}

#[test]
fn every_id_gets_a_file_of_its_own_inside_the_folder() {
    let long = "𝔞".repeat(300);
    let ids = [
        "../up", ".._up", "a/b", "a\\b", "a_b", "Same", "same", "", "..", "-rf", "é", "e\u{301}",
        &long,
    ];
    let mut results = class();
    let submission = |id| json!({"id": id, "score": 0, "max_score": 0, "tests": []});
    results["submissions"] = ids.map(submission).into_iter().collect();
    let desk = Desk::with(&results);
    assert_eq!(desk.report("in.json --out out").code, 0);

    let files = fs::read_dir(desk.path("out/feedback")).unwrap();
    let names: HashSet<String> =
        files.map(|file| file.unwrap().file_name().to_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), ids.len());
    assert!(names.iter().all(|name| !name.starts_with(['.', '-']) && !name.contains('\\')));
    assert_eq!(fs::read_dir(desk.path("out")).unwrap().count(), 4);
}

#[test]
fn the_page_shows_the_class_and_needs_nothing_else() {
    let page = written().read("out/index.html");
    for part in [
        "5+9+7 = <kbd>25</kbd>",
        "Keep trying<mark>!</mark>",
        "Secret input -7 was refused.",
        "Stops in time: The program never said how long it ran.",
        "notes.docx",
        "crashed · Counts right answers; Stops in time",
        r#"<td title="3 of 5">60%</td>"#,
    ] {
        assert!(page.contains(part), "{part} is missing");
    }
    assert!(!["<script", "src=", "url(", "http:", "https:"].iter().any(|part| page.contains(part)));
}

#[test]
fn one_mistake_with_other_numbers_is_one_cause() {
    let mut results = class();
    let submission = |id: u32| {
        let reason =
            json!({"kind": "assertion", "message": format!("It took {id}+1 for \"{id}x\".")});
        let test = json!({"id": "t", "name": "T", "status": "failed", "score": 0, "max_score": 1, "reason": reason});
        json!({"id": id.to_string(), "score": 0, "max_score": 1, "tests": [test]})
    };
    results["submissions"] = (1..=6).map(submission).collect();
    let page = Desk::with(&results).report("in.json --format html").stdout;
    assert_eq!(page.matches(r#"<details class="cause""#).count(), 1);
    assert!(page.contains(">6</b>") && page.contains("is it fair?"));
}

#[test]
fn a_class_of_nobody_still_gets_its_files() {
    let mut results = class();
    results["submissions"] = json!([]);
    let desk = Desk::with(&results);
    assert_eq!(desk.report("in.json --out out").code, 0);
    assert!(desk.read("out/index.html").contains("0 submissions"));
}

#[test]
fn a_file_in_the_folders_place_is_refused() {
    Desk::with(&class()).report("in.json --out in.json").assert_refused("can't write in.json");
}
