use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::dialogue::calc::calc;

#[test]
fn calc_agrees_with_python() {
    for (text, result) in [
        ("5+9*7", 68),
        (" 3 - 5 - 8 ", -10),
        ("(3*2)-(2)", 4),
        ("2 x 3 × 4", 24),
        ("-2**2", -4),
        ("2**3**2", 512),
        ("2--3", 5),
        ("-7//2", -4),
        ("8/2", 4),
        ("-7%3", 2),
        ("7%-3", -2),
    ] {
        assert_eq!(calc(text), Ok(result.into()), "{text}");
    }
}

#[test]
fn calc_refuses_all_else() {
    let deep = format!("{}1{}", "(".repeat(300), ")".repeat(300));
    for text in ["", "1+", "1 2", "1.5", "(1", "1/0", "9**9**9", "2**-1", "__import__('os')", &deep]
    {
        assert!(calc(text).is_err(), "{text}");
    }
}

#[test]
fn an_assert_sees_a_result_and_shows_it_on_failure() {
    let mut captures = Captures::default();
    captures.set("result", &json!({"list": [1, 2.5, "x"], "nothing": null}));
    let check =
        |source| Expression::parse(source, &["result".into()].into()).unwrap().check(&captures);
    assert_eq!(check("result.list == [1, 2.5, 'x'] and result.nothing is none"), Ok(()));
    assert_eq!(check("0 < result.list[0] < 2 and result.nothing == None"), Ok(()));
    let message = check("result.list | length == 2").unwrap_err();
    assert!(message.contains("should be true") && message.contains("2.5"), "{message}");
    assert!(check("result.absent").unwrap_err().contains("can't be worked out"));
}

#[test]
fn printed_text_is_never_evaluated() {
    let captures = judge("{{eq}}", "{{ 7 * 7 }}", Exact).unwrap();
    assert_eq!(value(&captures, "eq").unwrap(), "{{ 7 * 7 }}");
    assert!(value(&captures, "calc(eq)").unwrap_err().contains("can't be calculated"));
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn calc_never_panics(text in "[-+*/%()0-9 x×]{0,60}") {
        if let Ok(result) = calc(&text) {
            prop_assert_eq!(calc(&format!("({text})")), Ok(result));
        }
    }
}
