//! Which snippets are written, and where.

use assert_cmd::assert::OutputAssertExt;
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
fn only_verified_snippets_are_written_and_a_failure_shows_in_the_exit_code() {
    let desk = Desk::with(&json!([
        {"id": "sound", "code": "print(1)", "output": "1", "topic": "fine"},
        {"id": "parked", "code": "print(1)", "output": "2", "topic": "fine", "skip": true},
        {"id": "future", "code": "print(1)", "output": "2", "topic": "fine", "python": ">=4.0"},
        {"id": "mistaken", "code": "print(2)", "output": "3"},
    ]));
    desk.export("bank.json --to moodle")
        .code(1)
        .stderr(contains("left out: mistaken: wrong"))
        .stderr(contains("left out: parked: skipped"))
        .stderr(contains("left out: future: skipped"))
        .stderr(contains("1 of 4"));
    assert_eq!(desk.names(), ["sound"]);
    desk.export("bank.json --to moodle --topic fine").success();
}

#[test]
fn without_python_nothing_is_written_unless_that_is_asked_for() {
    let desk = labelled();
    let export = |args| desk.command(&format!("export {args}")).env("PATH", "/nowhere").assert();
    export("bank.json --to moodle -o out").code(3).stderr(contains("--unverified"));
    assert_eq!(desk.bytes("out"), None);
    export("bank.json --to moodle -o out --unverified").success().stderr(contains("is unverified"));
    assert_eq!(desk.names(), ["a", "b", "c"]);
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
    assert_eq!(desk.bytes("out"), None);
}

#[test]
fn the_bank_is_never_overwritten_and_a_bad_path_is_named() {
    let desk = labelled();
    let bank = desk.bytes("bank.json");
    for (out, words) in [("./bank.json", "is the bank itself"), ("no/out", "can't write no/out")] {
        desk.command("export bank.json --to gift -o")
            .arg(out)
            .assert()
            .code(2)
            .stderr(contains(words));
    }
    assert_eq!(desk.bytes("bank.json"), bank);
}

#[test]
fn an_empty_bank_writes_nothing() {
    let desk = Desk::with(&json!([]));
    desk.export("bank.json --to anki").code(2);
    assert_eq!(desk.bytes("out"), None);
}
