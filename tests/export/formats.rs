//! What each format keeps, and what it can't.

use std::collections::HashSet;

use predicates::str::contains;
use serde_json::{Value, json};

use crate::{Desk, FORMATS};

#[test]
fn indentation_and_special_characters_survive_every_format() {
    let bank: Value = serde_json::from_str(include_str!("../data/export/awkward.json")).unwrap();
    let desk = Desk::with(&bank);
    for format in FORMATS {
        desk.export(&format!("bank.json --to {format}")).success().stderr(contains("12 of 12"));
        let questions = desk.import(format);
        assert_eq!(questions.len(), 12, "{format}");
        for (question, snippet) in questions.iter().zip(bank.as_array().unwrap()) {
            let text = |key: &str| snippet[key].as_str().unwrap_or_default();
            let asked = format!("{}\n{}", text("code"), text("stdin"));
            assert_eq!(question["asked"], asked.trim_end(), "{format}");
            let output = if text("output").is_empty() { "(nothing)" } else { text("output") };
            assert_eq!(question["right"], json!([output]), "{format}");

            let wrong: HashSet<_> = question["wrong"].as_array().unwrap().iter().collect();
            if format != "anki" {
                assert!(wrong.len() == 3 && !wrong.contains(&json!(output)), "{question}");
                let mut written = snippet["distractors"].as_array().into_iter().flatten();
                assert!(written.all(|one| wrong.contains(one)), "{question}");
            }
            if format != "kahoot" {
                assert_eq!(question["explanation"], text("explanation").replace('`', ""));
            }
            if !["kahoot", "anki"].contains(&format) {
                assert_eq!(question["name"], text("id"));
            }
        }
    }
}

#[test]
fn labels_become_tags_or_are_said_to_be_lost() {
    let snippet = json!({"code": "print(1)", "output": "1", "difficulty": "easy", "topic": "a b"});
    let desk = Desk::with(&json!([snippet]));
    for (format, topic) in [("moodle", "a b"), ("gift", "a b"), ("anki", "a_b")] {
        desk.export(&format!("bank.json --to {format}")).success();
        assert_eq!(desk.import(format)[0]["tags"], json!(["core", "easy", topic]), "{format}");
    }
    for format in ["qti", "kahoot"] {
        desk.export(&format!("bank.json --to {format}")).stderr(contains("no place for tier"));
    }
}

#[test]
fn what_kahoot_cant_hold_is_listed_and_never_cut() {
    let padded = |length: usize| format!("{:#<length$}", "print(1)  ");
    let desk = Desk::with(&json!([
        {"id": "code-95", "code": padded(95), "output": "1", "explanation": "One."},
        {"id": "code-96", "code": padded(96), "output": "1"},
        {"id": "output-60", "code": "print('x' * 60)", "output": "x".repeat(60),
            "distractors": ["x".repeat(61)]},
        {"id": "output-61", "code": "print('x' * 61)", "output": "x".repeat(61)},
    ]));
    desk.export("bank.json --to kahoot")
        .success()
        .stderr(contains("left out: code-96: its question has 96 characters, and Kahoot holds 95"))
        .stderr(contains("left out: output-61: its output has 61 characters, and Kahoot holds 60"))
        .stderr(contains("no place for the explanations of: code-95\n"))
        .stderr(contains("2 of 4"));
    let questions = desk.import("kahoot");
    assert_eq!(questions[0]["asked"], padded(95));
    assert_eq!(questions[1]["right"][0], "x".repeat(60));
}

#[test]
fn a_control_character_leaves_its_snippet_out() {
    let desk = Desk::with(&json!([
        {"id": "bell", "code": "print('\\a')", "output": "\u{7}"},
        {"id": "plain", "code": "print(1)", "output": "1"},
    ]));
    desk.export("bank.json --to moodle").stderr(contains("bell: its output holds U+0007"));
    assert_eq!(desk.names(), ["plain"]);
}

#[test]
fn the_built_in_bank_exports_to_the_same_bytes_each_time() {
    let desk = Desk::with(&json!([]));
    for format in FORMATS {
        let args = format!("--to {format} --topic strings --unverified");
        desk.export(&args).success();
        assert!(desk.import(format).len() >= 5, "{format}");
        desk.command(&format!("export {args}")).args(["-o", "again"]).output().unwrap();
        assert!(desk.bytes("out") == desk.bytes("again"), "{format}");
    }
}
