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
    assert_eq!(run.reused(), 1);
    assert!(run.stderr.contains("`dropped-out`, who is not in this class"));
    assert!(desk.read("out/feedback/ruled.txt").contains("Agreed in person."));
    assert!(!desk.read("out/feedback/one-test.txt").contains("Concealed"));
    assert!(desk.read("out/grades.csv").contains("\nruled,,,8.5,10,"));
}

#[test]
fn a_score_that_cannot_be_earned_is_refused() {
    let desk = Desk::with(&[("a/game.py", RIGHT), ("o.yaml", b"students: {a: {score: 85}}")]);
    desk.grade("a --overrides o.yaml").assert_refused("o.yaml:1");
}
