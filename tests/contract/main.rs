//! Drives `gradeline grade` through what the manual promises, from the files in `cases/`.
//! Each maps a case's name to a [`case::Case`].

mod case;
mod scores;

use case::check;

#[test]
fn dialogues() {
    check("dialogues");
}

#[test]
fn matching() {
    check("matching");
}

#[test]
fn keys() {
    check("keys");
}

#[test]
fn results() {
    check("results");
}

#[test]
fn failures() {
    check("failures");
}

#[test]
fn bad_input() {
    check("bad-input");
}
