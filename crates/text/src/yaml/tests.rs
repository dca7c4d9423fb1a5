use proptest::prelude::*;

use super::*;

fn root(text: &str) -> Result<Node, String> {
    Document::parse("a.yaml", text.as_bytes()).map(|found| found.root).map_err(|e| e.to_string())
}

#[test]
fn a_scalar_is_its_text_as_typed() {
    let root = root("a: [yes, 007, 1.50, null, ~, '']\nb:\n").unwrap();
    let texts: Vec<_> = root.get("a").unwrap().items().iter().filter_map(Node::text).collect();
    assert_eq!(texts, ["yes", "007", "1.50", "null", "~", ""]);
    assert_eq!(root.get("b").unwrap().text(), Some(""));
    assert_eq!(from_str::<serde_json::Value>("[yes, true]"), Ok(serde_json::json!(["yes", true])));
}

#[test]
fn a_merge_yields_to_what_is_written_out() {
    let root = root("- &base {a: 1, b: 2}\n- {<<: *base, a: 3}\n").unwrap();
    let value = |key| root.items()[1].get(key).and_then(Node::text);
    assert_eq!((value("a"), value("b")), (Some("3"), Some("2")));
}

#[test]
fn bombs_are_refused() {
    let mut aliases = format!("a0: &a0 {}\n", "x".repeat(10_000));
    for level in 1..12 {
        aliases += &format!("a{level}: &a{level} [{}]\n", format!("*a{},", level - 1).repeat(9));
    }
    for bomb in [aliases, "[".repeat(100) + &"]".repeat(100), "x".repeat(MAX_BYTES + 1)] {
        assert!(root(&bomb).unwrap_err().contains("limit"));
        assert!(from_str::<serde_json::Value>(&bomb).is_err());
    }
    assert!(root(&"[".repeat(1000)).unwrap_err().contains("the limit of 32 levels"));
    assert!(root("&a [*a]").is_err());
}

proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_text_is_read_or_refused_with_its_place(text in "([-:?,&*!|>#'\"\\[\\]{}aé漢 \t\r\n]|: |<<|---){0,30}") {
        if let Err(message) = root(&text) {
            prop_assert!(message.contains("a.yaml:"), "{}", message);
        }
    }
}
