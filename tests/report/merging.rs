use serde_json::{Value, json};

use crate::{CLASS, Desk, class};

fn shard(positions: &[usize]) -> Value {
    let mut results = class();
    let chosen =
        positions.iter().map(|position| results["submissions"][position].clone()).collect();
    results["submissions"] = chosen;
    results
}

#[test]
fn shards_in_any_order_give_the_whole_class() {
    let desk = Desk::with(&class());
    desk.write("shards/one/results.json", shard(&[1, 3]).to_string());
    desk.write("shards/two.json", shard(&[0, 2, 3, 4]).to_string());
    let whole = desk.report("in.json --format json").json();
    assert_eq!(desk.report("shards/two.json shards/one --format json").json(), whole);
    assert_eq!(desk.report("shards --format json").json(), whole);
}

#[test]
fn merged_results_claim_the_weaker_sandbox() {
    let mut other = shard(&[]);
    other["sandbox"] = json!("user");
    let desk = Desk::with(&class());
    desk.write("other.json", other.to_string());
    assert_eq!(desk.report("in.json other.json --format json").json()["sandbox"], "user");
}

#[test]
fn results_that_disagree_are_refused() {
    let desk = Desk::with(&class());
    for (pointer, value, words) in [
        ("/assignment", json!("Mastermind"), "different assignments"),
        ("/seed", json!(2), "different seeds"),
        ("/submissions/0/max_score", json!(2), "different tests"),
        ("/submissions/0/score", json!(9), "different results for \"101\""),
        ("/version", json!(2), "install a newer one"),
    ] {
        let mut other = class();
        *other.pointer_mut(pointer).unwrap() = value;
        desk.write("other.json", other.to_string());
        desk.report("in.json other.json --out out").assert_refused(words);
    }
    assert!(!desk.path("out").exists());
}

#[test]
fn a_file_that_windows_saved_again_still_opens() {
    let desk = Desk::with(&class());
    let text = format!("\u{feff}{}", CLASS.replace('\n', "\r\n"));
    desk.write("bom.json", &text);
    desk.write("wide.json", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(desk.report("bom.json wide.json").stdout, desk.report("in.json").stdout);
}

#[test]
fn other_files_are_refused_by_name() {
    let desk = Desk::with(&class());
    let deep = format!("{{\"a\":{}", "[".repeat(100_000));
    for text in ["", &CLASS[..200], r#"{"version": 1, "snippets": []}"#, &deep] {
        desk.write("bad.json", text);
        desk.report("bad.json").assert_refused("bad.json is not a result file");
    }
    desk.report("bad.json").assert_refused("nested past the limit of 128 levels");
    std::fs::File::create(desk.path("huge.json")).unwrap().set_len(1 << 30).unwrap();
    desk.report("huge.json").assert_refused("over the limit of 512 MB");
    desk.write("empty/notes.txt", "");
    desk.report("empty").assert_refused("holds no results.json");
    desk.report("missing.json").assert_refused("can't read missing.json");
}
