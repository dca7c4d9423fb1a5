use gradeline_console::language::Language::{self, Java, Python, Ruby};
use serde_json::json;

use super::*;

fn read(source: &str, language: Language) -> Value {
    literal::parse(source, language).unwrap_or_else(|| panic!("{source} is no literal"))
}

fn exactly(language: Language) -> Equality {
    Equality { language, tolerance: None, forgives_rounding: false }
}

#[test]
fn literals_are_read_and_written_back() {
    for (language, source, written) in [
        (Python, "1, 'a'", r#"(1, "a")"#),
        (Python, "5,", "(5,)"),
        (Python, "((5), (6,), ())", "(5, (6,), ())"),
        (Python, "{2: [None, True], -1_000: set()}", "{2: [None, True], -1000: set()}"),
        (Python, r"['\x41\n\d', r'\n', b'\0', '''é''']", r#"["A\n\\d", "\\n", b"\x00", "é"]"#),
        (Python, "[0x10, 1e3, -.5, -float('inf')]", r#"[16, 1000.0, -0.5, -float("inf")]"#),
        (Python, "15511210043330985984000000", "15511210043330985984000000"),
        (Ruby, r#"{a: nil, "b": 1, 'c' => :d}"#, r#"{:a => nil, :b => 1, "c" => :d}"#),
        (
            Ruby,
            r##"[%w[a b], '\n', "\#{x}", Set[-1]]"##,
            r##"[["a", "b"], "\\n", "\#{x}", Set[-1]]"##,
        ),
        (Java, "new long[][] {{1L}, {}}", "[[1], []]"),
        (Java, r#"[['[', "]"], [2.5f]]"#, r#"[['[', "]"], [2.5]]"#),
        (Java, r#"Map.of("a", new ArrayList<>(List.of(-1)))"#, r#"Map.of("a", [-1])"#),
    ] {
        let value = read(source, language);
        assert_eq!(value.source(language), written);
        assert_eq!(read(written, language), value);
    }
}

#[test]
fn nothing_else_is_a_literal() {
    for source in ["", "x", "1 + 2", "[1, 2", "f(1)", "f'{x}'", "007", "1; 2", "[*a]", "1j"] {
        assert_eq!(literal::parse(source, Python), None, "{source}");
    }
    assert_eq!(literal::parse(r##""#{1}""##, Ruby), None);
    assert_eq!(literal::parse(&format!("{}{}", "[".repeat(999), "]".repeat(999)), Python), None);
}

#[test]
fn values_are_equal_by_their_languages_rules() {
    for (language, expected, actual, is_same) in [
        (Python, "4", "4.0", true),
        (Python, "1", "True", true),
        (Ruby, "1", "true", false),
        (Python, "4", "'4'", false),
        (Python, "(1, 2)", "[1, 2]", false),
        (Python, "[1, 2]", "[1, 2, 3]", false),
        (Python, "{1, 2}", "{2.0, 1}", true),
        (Python, "{1: 'a', 2: 'b'}", "{2: 'b', 1: 'a'}", true),
        (Python, "{1: 'a', 2: 'b'}", "{1: 'b', 2: 'a'}", false),
        (Python, "{2: 4}", "{'2': 4}", false),
        (Python, "9007199254740993", "9007199254740992.0", false),
        (Python, "0.3", "0.30000000000000004", false),
        (Python, "0", "None", false),
        (Ruby, ":a", "'a'", false),
        (Java, "'a'", "\"a\"", false),
        (Java, "{1, 2}", "List.of(1L, 2L)", true),
    ] {
        let likeness =
            exactly(language).compare(&read(expected, language), &read(actual, language));
        assert_eq!(likeness, is_same.into(), "{expected} and {actual}");
    }
}

#[test]
fn a_tolerance_reaches_inner_numbers_but_not_keys() {
    let near = Equality { tolerance: Some(0.01), ..exactly(Python) };
    let compare = |a, b| near.compare(&read(a, Python), &read(b, Python));
    assert_eq!(compare("{'a': [28.27, 3]}", "{'a': [28.28, 3.001]}"), Likeness::Same);
    assert_eq!(compare("28.27", "28.281"), Likeness::Different);
    assert_eq!(compare("28.27", "float('nan')"), Likeness::Different);
    assert_eq!(compare("{1.0: 1}", "{1.001: 1}"), Likeness::Different);
}

#[test]
fn objects_with_other_fields_are_neither_same_nor_different() {
    let point = |field: &str, x: u8| {
        let shown = "<Point object at 0x1>";
        Value::decode(&json!(["object", "Point", shown, 0, true, null, ["dict", field, x]]))
            .unwrap()
    };
    let compare = |other| exactly(Python).compare(&point("x", 1), &other);
    assert_eq!(compare(point("x", 1)), Likeness::Same);
    assert_eq!(compare(point("x", 2)), Likeness::Different);
    assert_eq!(compare(point("_x", 1)), Likeness::Unknown);
}
