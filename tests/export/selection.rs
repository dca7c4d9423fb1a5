//! Which snippets are written, and where.

use predicates::str::contains;
use serde_json::json;

use crate::Desk;

fn labelled() -> Desk {
    Desk::with(&json!([
        {"id": "a", "code": "print(1)", "output": "1", "difficulty": "easy", "topic": "Sums"},
        {"id": "b", "code": "print(2)", "output": "2", "difficulty": "tricky", "topic": "sums"},
        {"id": "c", "code": "import math\nprint(3)", "output": "3", "difficulty": "easy"},
    ]))
}

#[test]
fn filters_combine() {
    let desk = labelled();
    for (filters, names) in [
        ("--tier library", &["c"][..]),
        ("--topic sums", &["a", "b"]),
        ("--tier core --difficulty Easy", &["a"]),
    ] {
        desk.export(&format!("bank.json --to moodle {filters}")).success();
        assert_eq!(desk.names(), names, "{filters}");
    }
}

#[test]
fn a_filter_that_matches_nothing_says_what_there_is() {
    let desk = labelled();
    desk.export("bank.json --to gift --difficulty hard").code(2).stderr(contains("easy, tricky"));
    desk.export("bank.json --to gift --tier library --topic sums").code(2).stderr(contains("once"));
    assert_eq!(desk.read("out"), None);
}

#[test]
fn the_bank_is_never_overwritten_and_a_bad_path_is_named() {
    let desk = labelled();
    let bank = desk.read("bank.json");
    for (out, words) in [("./bank.json", "is the bank itself"), ("no/out", "can't write no/out")] {
        let run = desk.command("bank.json --to gift -o").arg(out).output().unwrap();
        assert_cmd::assert::Assert::new(run).code(2).stderr(contains(words));
    }
    assert_eq!(desk.read("bank.json"), bank);
}

#[test]
fn an_empty_bank_writes_nothing() {
    let desk = Desk::with(&json!([]));
    desk.export("bank.json --to anki").code(2);
    assert_eq!(desk.read("out"), None);
}
