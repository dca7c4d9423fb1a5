use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const TYPED: &str = "\
# Week 3
version: 1
students:
  # Spoke to her on Monday.
  ada:
    score: 3   # agreed
    comment: |
      Two lines,
      # and no comment.

  'bo b': {tests: {style: 1}, reviewed: yes}  # for now
  cy:
  di:
      replies:
      - {when: Ready, send: 'yes'}
      rubric: {}
# The end
";

fn file(text: &str) -> OverridesFile {
    OverridesFile::parse(Path::new("o.yaml"), text.into()).unwrap()
}

/// The text after one change, or why it was refused.
fn after(text: &str, student: &str, key: &str, value: Value) -> Result<String, String> {
    let (file, key) = (file(text), key.split('.').map(str::to_owned).collect());
    let change = Change { student: student.into(), key, value, was: Value::Null };
    let change = Change { was: file.value(&change).clone(), ..change };
    let changed = file.changed(vec![change], &|_| None).map_err(|refusal| refusal.message)?;
    Ok(changed.0.document.text)
}

#[test]
fn only_the_changed_entry_is_touched() {
    for (student, key, value, old, new) in [
        ("ada", "score", json!("4.5"), "score: 3 ", "score: 4.5 "),
        ("ada", "score", json!(null), "score: 3   # agreed", "# agreed"),
        (
            "ada",
            "comment",
            json!("a: b"),
            "|\n      Two lines,\n      # and no comment.",
            "\"a: b\"",
        ),
        ("ada", "tests.t", json!("1"), "no comment.\n", "no comment.\n    tests:\n      t: 1\n"),
        ("bo b", "tests.style", json!({"score": "2"}), "style: 1", "style: {score: 2}"),
        ("bo b", "tests.style", json!(null), "tests: {style: 1}, ", ""),
        ("bo b", "score", json!("0"), "yes}  #", "yes, score: 0}  #"),
        ("cy", "score", json!("0"), "cy:\n", "cy:\n    score: 0\n"),
        ("di", "rubric.r", json!("Good"), "rubric: {}\n", "rubric:\n        r: Good\n"),
        ("null", "score", json!("1"), "# The end", "  \"null\":\n    score: 1\n# The end"),
    ] {
        for line_end in ["\n", "\r\n"] {
            let changed = after(&TYPED.replace('\n', line_end), student, key, value.clone());
            assert_eq!(changed.unwrap(), TYPED.replace(old, new).replace('\n', line_end));
        }
    }
}

#[test]
fn a_new_file_starts_with_its_version() {
    let changed = after("# Mine", "ada", "score", json!("1")).unwrap();
    assert_eq!(changed, "# Mine\nversion: 1\nstudents:\n  ada:\n    score: 1\n");
}

#[test]
fn what_an_alias_shares_is_never_changed_for_others() {
    let text = "students:\n  ada: &team\n    score: 1\n  bo: *team\n";
    assert!(after(text, "ada", "score", json!("2")).unwrap_err().contains("alias"));
    assert_eq!(
        after(text, "bo", "score", json!("2")).unwrap(),
        text.replace("*team", "{score: 2}")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_changes_can_be_made_and_keep_every_comment(
        start in prop::sample::select(vec![TYPED, TYPED.trim_end_matches("\n# The end\n"), "", "students: {}", "{\"students\": {\n  \"ada\": {\"score\": 1}\n}}"]),
        changes in prop::collection::vec(
            ("ada|bo b|cy|di|#e", "score|comment|replies|tests\\.(style|t)|rubric\\.r", prop::option::of("[a1:#,'\"{\n é-]{1,6}")),
            1..8,
        ),
    ) {
        let mut text = start.to_owned();
        for (student, key, value) in changes {
            text = after(&text, &student, &key, value.into()).map_err(|why| TestCaseError::fail(why + &text))?;
        }
        for comment in ["# Week 3", "# Spoke to her", "# agreed", "# for now", "# The end"] {
            prop_assert_eq!(text.contains(comment), start.contains(comment), "{}", text);
        }
    }
}
