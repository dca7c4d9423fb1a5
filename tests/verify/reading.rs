//! Banks as people keep them, and files that can't be read.

use crate::{Desk, sample};

#[test]
fn a_stored_bank_of_version_1_still_opens() {
    let desk = Desk::with("bank.yaml", sample("stored-v1/bank.yaml"));
    assert_eq!(desk.statuses("bank.yaml --seeds 1"), "ok ok skipped");
}

#[test]
fn a_table_saved_by_a_spreadsheet_reads_as_a_clean_one() {
    let saved = format!("Week 1,,\n\n{},,,,\n", sample("bank.csv"))
        .replace("True", "TRUE")
        .replace("true", "TRUE")
        .replace(", ", "\0")
        .replace(',', ";")
        .replace('\0', ", ")
        .replace('\n', "\r\n");
    let desk = Desk::with("0.csv", sample("bank.csv"));
    desk.write("1.csv", format!("\u{feff}{saved}"));
    desk.write("2.csv", saved.chars().map(|letter| letter as u8).collect::<Vec<_>>());
    let wide = format!("\u{feff}{}", saved.replace(';', "\t"));
    desk.write("3.tsv", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(desk.statuses(". --seeds 1"), ["ok ok ok ok wrong"; 4].join(" "));
}

#[test]
fn an_option_names_other_keys() {
    let desk = Desk::with("bank.jsonl", r#"{"Task": "print(1)", "Lösung": "1"}"#);
    desk.verify("bank.jsonl").assert(1, "--key code=NAME");
    desk.verify("bank.jsonl --key code=task --key output=lösung --seeds 1").assert(0, "1 ok");
}

#[test]
fn a_broken_file_is_an_error_and_the_others_are_still_checked() {
    let desk = Desk::with("good.yaml", "- {code: print(1), output: 1}");
    desk.write("broken.json", "[\n{\"code\": \"print(1)\" \"output\": 1}]");
    let run = desk.verify(". absent.md --seeds 1");
    for words in ["1 ok", "broken.json:2: ", "absent.md: can't read it"] {
        run.assert(2, words);
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let desk = Desk::with("deep.ipynb", "[".repeat(10_000));
    desk.verify("deep.ipynb").assert(2, "nested more than 64 deep");
    desk.write("deep.md", format!("{}```", "    ".repeat(99)));
    desk.verify("deep.md").assert(2, "nested more than 64 deep");
    std::fs::File::create(desk.path("large.md")).unwrap().set_len(65 << 20).unwrap();
    desk.verify("large.md").assert(2, "over 64 MB");
}
