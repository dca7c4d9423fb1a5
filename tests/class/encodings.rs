//! Assignments and sources that were not saved as UTF-8.

use crate::{ASSIGNMENT, Desk, RIGHT};

#[test]
fn each_file_of_an_assignment_that_is_not_utf_8_earns_one_warning() {
    let desk = Desk::with(&[("ada/game.py", RIGHT), ("lab/talk.txt", b"N\xe9\n")]);
    assert!(!desk.grade("ada").stderr.contains("UTF-8"));

    desk.write("lab/assignment.yaml", [ASSIGNMENT.as_bytes(), b"# caf\xe9\n"].concat());
    let run = desk.grade("ada");
    assert_eq!(run.scores(), "ada=10");
    let warning = "lab/assignment.yaml is not UTF-8, and was read as windows-1252";
    assert_eq!(run.stderr.matches(warning).count(), 1, "{}", run.stderr);

    let test = |id| format!("  - {{id: {id}, stdout: {{from: talk.txt}}}}\n");
    let yaml = format!("version: 1\nrun: python3 game.py\ntests:\n{}{}", test("a"), test("b"));
    desk.write("lab/assignment.yaml", yaml);
    let said = desk.grade("ada").stderr;
    assert_eq!(said.matches("talk.txt is not UTF-8").count(), 1, "{said}");
}

#[test]
fn a_source_check_reads_utf_16() {
    let source = "\u{feff}class Main {\r\n    static void f() {}\r\n}\r\n";
    let bytes: Vec<u8> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let desk = Desk::with(&[("ada/Main.java", &bytes)]);
    let yaml = "tests: [{id: a, source: {files: Main.java, functions: f}}]";
    desk.write("lab/assignment.yaml", yaml);
    assert_eq!(desk.grade("ada").scores(), "ada=1");
}
