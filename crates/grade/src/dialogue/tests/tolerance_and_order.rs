use super::*;

fn within(tolerance: f64, mode: MatchMode) -> Matching {
    Matching { tolerance: Some(tolerance), ..mode.into() }
}

fn any_order(mode: MatchMode) -> Matching {
    Matching { order: Order::Any, ..mode.into() }
}

#[test]
fn numbers_may_differ_by_the_tolerance_and_no_more() {
    for (expected, printed, tolerance, passes) in [
        ("Mean: 0.67", "Mean: 0.6666666666666666", 0.01, true),
        ("Mean: 0.67", "Mean: 0.65", 0.01, false),
        ("0.3", "0.4", 0.1, true),
        ("0.3", "0.40001", 0.1, false),
        ("It is 5.", "It is 5.000.", 0.0, true),
        ("5.00kg", "5kg", 0.0, true),
        ("0.00", "-0.0", 0.0, true),
        ("1 0.00", "1 -1.2e-17", 0.001, true),
        ("-2.5", "2.5", 0.1, false),
        ("0.5", ".5", 0.0, true),
        ("10000000.0", "1.0E7", 0.0, true),
        ("3-5", "3.0-5.0", 0.0, true),
        ("1 2", "12", 0.5, false),
        ("12", "1 2", 0.5, false),
        ("5", "50", 0.5, false),
        ("5", "nan", 0.5, false),
        ("5", "5e999999999", 0.5, false),
        ("$1,234.50", "$1,234.5", 0.0, true),
        ("$1,999.99", "$2,000.00", 0.01, true),
        ("$1,234.50", "$2,234.50", 1.0, false),
        ("100,200.5", "100.0,200.5", 0.0, true),
        ("1:05", "1:5", 0.0, false),
        ("Player1", "Player2", 1.0, false),
        ("15511210043330985984000000", "15511210043330985984000001", 0.5, false),
        ("{{n:int}} / 3 = {{= n / 3}}", "2 / 3 = 0.667", 0.001, true),
        ("...\nSum 1.50\n...", "a\nSum 7\nSum 1.5\nb", 0.001, true),
    ] {
        for mode in [Exact, Loose] {
            let verdict = judge(expected, printed, within(tolerance, mode));
            assert_eq!(verdict.is_ok(), passes, "{expected:?} and {printed:?}, {mode:?}");
        }
    }
    assert!(judge("Total: 5.00", "TOTAL 5", within(0.0, Loose)).is_ok());
    assert!(judge("Total: 5.00", "TOTAL 5", within(0.0, Exact)).is_err());
}

#[test]
fn a_failure_names_the_number_that_is_too_far_off() {
    let mismatch = judge("a 1.00\nb 2.00", "a 1.0\nb 2.5", within(0.01, Exact)).unwrap_err();
    assert_eq!(
        mismatch.message,
        "Line 2 of the output should be \"b 2.00\", but is \"b 2.5\". A number may differ by 0.01 at most."
    );
}

#[test]
fn each_line_must_be_there_once_in_any_order() {
    for (expected, printed, passes) in [
        ("a\nb\nc", "c\na\nb\n", true),
        ("a\na\nb", "b\na\n", false),
        ("a\nb", "b\na\na\n", false),
        ("a\nb", "", false),
        ("a\nb\n...", "x\nb\ny\na\n", true),
        ("a\nb\n...", "x\nb\ny\n", false),
        ("a\nb\nNext: <<x>>", "b\na\nNext: ", true),
        ("a\nb\nNext: <<x>>", "Next:\nb\na", false),
        ("a\nb\n<<x>>", "b\na\n", true),
        ("{{_}}\nTotal {{_:int}}\nb", "b\nTotal 4\nz\n", true),
        ("{{x}}\n{{y}}\nFirst {{= x}}", "First q\np\nq\n", true),
        ("{{x}}\n{{y}}\nFirst {{= x}}", "First r\np\nq\n", false),
    ] {
        for mode in [Exact, Loose] {
            let verdict = judge(expected, printed, any_order(mode));
            assert_eq!(verdict.is_ok(), passes, "{expected:?} and {printed:?}, {mode:?}");
        }
    }
    assert!(judge("a.\nb.\nNext: <<x>>", "B\n\n---\nA\nnext\n", any_order(Loose)).is_ok());
    let captures = judge("{{b}}\nn={{a:int}}", "n=4\nword", any_order(Exact)).unwrap();
    assert_eq!(value(&captures, "b ~ a").unwrap(), "word4");
}

#[test]
fn a_line_gives_up_a_number_that_another_needs() {
    let both = Matching { order: Order::Any, ..within(0.1, Exact) };
    assert!(judge("x\n1.0\n1.15", "1.05\n0.9\nx", both).is_ok());
    assert!(judge("x\n1.0\n1.15", "0.95\n0.9\nx", both).is_err());
}

#[test]
fn thousands_of_lines_in_another_order_pass() {
    let both = Matching { order: Order::Any, ..within(0.001, Exact) };
    let expected: String = (0..3000).map(|n| format!("{:.3}\n", f64::from(n) / 7.0)).collect();
    let printed: String =
        (0..3000).map(|n| format!("{}\n", f64::from(n * 1237 % 3000) / 7.0)).collect();
    assert!(judge(&expected, &printed, both).is_ok());
}

#[test]
fn a_failure_in_any_order_names_the_lines_and_keeps_the_programs_order() {
    let mismatch = judge("a\nb\nc", "c\nx\na", any_order(Exact)).unwrap_err();
    assert_eq!(
        mismatch.message,
        "The lines of the output may come in any order, but the line \"b\" is missing, and the line \"x\" is one too many."
    );
    assert_eq!(mismatch.expected, "c\nb\na");
}
