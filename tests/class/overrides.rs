//! What a person decides about single students.

use crate::{Desk, ONLY_ADA, RIGHT};

const OVERRIDES: &str = "\
students:
  needs-flag: {run: python3 game.py --play}
  extra-prompt: {replies: [{when: Ready, send: 'yes'}]}
  ruled: {score: 8.5, comment: Agreed in person.}
  one-test: {tests: {concealed-id: {score: 1, comment: Concealed comment}}}
  looked-at: {reviewed: true}
  dropped-out: {score: 0}
";

#[test]
fn each_kind_of_override_changes_its_student_alone() {
    let needs_flag = [b"import sys\nassert sys.argv[1:] == ['--play']\n", RIGHT].concat();
    let desk = Desk::with(&[
        ("class/needs-flag/game.py", &needs_flag),
        ("class/extra-prompt/game.py", &[b"input('Ready? ')\n", RIGHT].concat()),
        ("class/ruled.zip", b"damaged"),
        ("class/one-test/game.py", ONLY_ADA),
        ("class/looked-at/game.py", b"import no_such_library"),
        ("class/untouched/game.py", &needs_flag),
        ("overrides.yaml", OVERRIDES.as_bytes()),
    ]);
    assert_eq!(
        desk.grade("--class class --out out").scores(),
        "extra-prompt=0 looked-at=0? needs-flag=0 one-test=6 ruled=0? untouched=0"
    );
    let run = desk.grade("--class class --out out --overrides overrides.yaml");
    assert_eq!(
        run.scores(),
        "extra-prompt=10 looked-at=0 needs-flag=10 one-test=7 ruled=8.5 untouched=0"
    );
    // Two are started or answered otherwise now, and the missing library may have been installed.
    assert_eq!(run.reused(), 3);
    assert!(run.stderr.contains("`dropped-out`, who is not in this class"));
    assert!(desk.read("out/feedback/ruled.txt").contains("Agreed in person."));
    assert!(!desk.read("out/feedback/one-test.txt").contains("Concealed"));
    assert!(desk.read("out/grades.csv").contains("\nruled,,,8.5,10,"));
}

const CHAIN: &str = "\
run: python3 game.py
late: {penalty: 10%}
tests:
  - {id: first, stdout: one}
  - {id: second, needs: first, stdout: two}
";

#[test]
fn a_ruling_on_a_needed_test_runs_only_what_was_never_run() {
    let desk = Desk::with(&[("a/game.py", b"print('two')"), ("o.yaml", b"students: {}")]);
    desk.write("lab/assignment.yaml", CHAIN);
    let grade = || {
        let run = desk.grade("a --out out --overrides o.yaml");
        (run.scores(), run.json()["submissions"][0]["starts"].as_u64().unwrap())
    };
    assert_eq!(grade(), ("a=0".to_owned(), 1));
    desk.write("o.yaml", "students: {a: {tests: {first: 1}}}");
    assert_eq!(grade(), ("a=2".to_owned(), 2));
    desk.write("o.yaml", "students: {a: {tests: {first: 0.5}}}");
    assert_eq!(grade(), ("a=0.5".to_owned(), 2));
}

#[test]
fn a_new_comment_or_late_rule_runs_no_program() {
    let download = crate::samples::zip(&[("one_LATE_1_1_game.py", b"print('one')")]);
    let desk = Desk::with(&[("class.zip", &download), ("o.yaml", b"students: {}")]);
    desk.write("lab/assignment.yaml", CHAIN);
    let options = "--class class.zip --out out --overrides o.yaml --verbose";
    let first = desk.grade(options);
    assert_eq!(first.scores(), "1=0.9");
    assert!(first.stderr.contains("results not reused: there are none yet"), "{}", first.stderr);
    desk.write("lab/assignment.yaml", CHAIN.replace("10%", "50%"));
    desk.write("o.yaml", "students: {1: {comment: Well done.}}");
    let second = desk.grade(options);
    assert_eq!(second.scores(), "1=0.5");
    assert!(second.stderr.contains("results reused") && !second.stderr.contains("starting"));
    assert!(desk.read("out/feedback/1.txt").contains("Well done."));
}

#[test]
fn only_follows_needs_in_which_every_test_needs_all_before_it() {
    let desk = Desk::with(&[("a/game.py", b"def f(): pass")]);
    let test = |number: usize| {
        let needs: Vec<_> = (0..number).map(|it| format!("t{it}")).collect();
        format!("  - {{id: t{number}, needs: [{}], source: {{functions: f}}}}\n", needs.join(", "))
    };
    // Following each path through these would never end.
    let tests: String = (0..80).map(test).collect();
    desk.write("lab/assignment.yaml", format!("run: python3 game.py\ntests:\n{tests}"));
    assert_eq!(desk.grade("a --only t1").scores(), "a=1");
}

#[test]
fn a_score_that_cannot_be_earned_is_refused() {
    let desk = Desk::with(&[("a/game.py", RIGHT), ("o.yaml", b"students: {a: {score: 85}}")]);
    desk.grade("a --overrides o.yaml").assert_refused("o.yaml:1");
}
