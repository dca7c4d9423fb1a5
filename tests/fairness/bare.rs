//! Ordinary and unusual programs behave through gradeline as they do on a bare terminal.

use std::process::Command;

fn compare(language: &str) {
    let output = Command::new("python3")
        .args(["-B", "tests/fairness/compare_with_bare.py", env!("CARGO_BIN_EXE_gradeline")])
        .arg(format!("tests/data/fairness/programs/{language}.txt"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn python() {
    compare("python");
}

#[test]
fn shell() {
    compare("shell");
}

#[test]
fn rust() {
    compare("rust");
}

#[test]
#[ignore = "needs a static C library"]
fn c() {
    compare("c");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp() {
    compare("cpp");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby() {
    compare("ruby");
}

#[test]
#[ignore = "needs Node"]
fn node() {
    compare("node");
}

#[test]
#[ignore = "needs Java"]
fn java() {
    compare("java");
}
