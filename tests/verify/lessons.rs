//! Markdown, transcripts and notebooks.

use crate::{Desk, sample, text};

/// `line status` for each finding.
fn marks(name: &str, lesson: &str) -> String {
    let findings = Desk::with(name, lesson).findings(&format!("{name} --seeds 6 --timeout 2"));
    let marks = findings.iter().map(|it| format!("{} {}", it["line"], text(it, "status")));
    marks.collect::<Vec<_>>().join(", ")
}

fn pair(code: &str, output: &str) -> String {
    format!("```python\n{code}\n```\n```output\n{output}\n```\n")
}

#[test]
fn markdown() {
    let expected = "9 ok, 20 ok, 30 ok, 42 skipped, 47 ok, 54 skipped, 56 wrong, 58 wrong, \
                    66 skipped, 76 skipped";
    assert_eq!(marks("a.md", &sample("lesson.md")), expected);
    assert_eq!(marks("a.md", &sample("lesson.md").replace('\n', "\r\n")), expected);
}

#[test]
fn restructured_text() {
    let expected = "9 ok, 11 ok, 13 ok, 17 ok, 24 skipped, 29 ok, 33 wrong, 35 nondeterministic";
    assert_eq!(marks("a.rst", &sample("lesson.rst")), expected);
}

#[test]
fn notebook() {
    let desk = Desk::with("a.ipynb", sample("lesson.ipynb"));
    assert_eq!(desk.statuses("a.ipynb"), "ok ok ok ok ok skipped wrong wrong");
}

#[test]
fn a_block_that_ends_the_process_costs_only_itself() {
    let blocks = [
        pair("x = 1", ""),
        pair("while True: print(x)", "1"),
        pair("import os; os._exit(3)", ""),
        pair("print(x)", "1"),
    ];
    assert_eq!(marks("a.md", &blocks.concat()), "1 ok, 7 limit, 13 wrong, 19 ok");
}

#[test]
fn what_a_lesson_lacks_is_not_called_wrong() {
    let lesson = ">>> import absent as a\n>>> a.pi\n3\n>>> name = input()\n>>> name\n'Al'\n\
                  >>> open('data.csv').read()\n'1'\n>>> typo\n1\n";
    let expected = "1 missing-module, 2 missing-module, 4 skipped, 5 skipped, \
                    7 environment-dependent, 9 wrong";
    assert_eq!(marks("a.txt", lesson), expected);
}

#[test]
fn an_exception_may_be_shown_as_output_and_must_be_the_right_one() {
    let blocks = [pair("[][0]", "IndexError: no"), pair("[][0]", "KeyError: 0"), pair("[][0]", "")];
    assert_eq!(marks("a.md", &blocks.concat()), "1 ok, 7 wrong, 13 wrong");
}

#[test]
fn lessons_do_not_share_variables() {
    let desk = Desk::with("a.txt", ">>> x = 1\n");
    desk.write("b.txt", ">>> x\n1\n");
    assert_eq!(desk.statuses("a.txt b.txt --seeds 1"), "ok wrong");
}

#[test]
fn a_file_with_nothing_to_check_is_not_a_pass() {
    let desk = Desk::with("docs/notes.md", "```python\nprint(1)\n```\n");
    desk.write("docs/package.json", r#"{"files": ["a"]}"#);
    desk.write("docs/grades.csv", "name,score\n");
    desk.write("empty.yaml", "snippets: []\n");
    for path in ["docs/notes.md", "empty.yaml", "docs"] {
        desk.verify(path).assert(1, "nothing to check");
        desk.verify(&format!("{path} --allow-empty")).assert(0, "nothing to check");
    }
    desk.write("docs/more/a.md", pair("print(1)", "1"));
    desk.write("docs/.drafts/a.md", pair("print(1)", "2"));
    desk.verify("docs --seeds 1").assert(0, "docs/notes.md: nothing to check");
}
