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
