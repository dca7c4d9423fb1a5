//! Multiple-choice banks as input, our own exports among them.

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::Desk;

#[test]
fn every_export_reads_back_as_the_same_questions() {
    let bank: Value = serde_json::from_str(include_str!("../data/export/awkward.json")).unwrap();
    let desk = Desk::with(&bank);
    let questions = |file: &str| {
        desk.export(&format!("{file} --to moodle")).success().stderr(contains("12 of 12"));
        desk.import("moodle")
    };
    let original = questions("bank.json");
    for (format, file) in [
        ("moodle", "a.xml"),
        ("qti", "a.zip"),
        ("gift", "a.txt"),
        ("kahoot", "a.xlsx"),
        ("anki", "b.txt"),
    ] {
        let export = format!("export bank.json --to {format} --unverified -o {file}");
        desk.command(&export).assert().success();
        for (again, first) in questions(file).iter().zip(&original) {
            assert_eq!(again["asked"], first["asked"], "{format}");
            assert_eq!(again["right"], first["right"], "{format}");
            let wrong = again["wrong"].as_array().unwrap();
            let is_kept = first["wrong"].as_array().unwrap().iter().all(|it| wrong.contains(it));
            assert!(is_kept || format == "anki", "{format}: {again}");
        }
    }
}

#[test]
fn an_answer_in_words_is_exported_as_what_the_code_does() {
    let desk = Desk::with(&json!([
        {"code": "print(1 // 0)", "options": ["0", "An error", "1"], "correct": "B"},
        {"code": "print(7 % 4)", "options": ["1", "2", "None of the above"], "correct": "C"},
        {"code": "print(7 % 4)", "options": ["1", "3"], "correct": "A", "id": "mistaken"},
    ]));
    desk.export("bank.json --to moodle").code(1).stderr(contains("left out: mistaken: wrong"));
    let right: Vec<_> = desk.import("moodle").iter().map(|it| it["right"][0].clone()).collect();
    assert_eq!(right, ["ZeroDivisionError", "3"]);
}
