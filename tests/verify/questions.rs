//! Multiple-choice banks, and other entries whose answers have to be interpreted.

use serde_json::json;

use crate::{Desk, text};

#[test]
fn exactly_the_marked_option_must_be_right() {
    let table = "code,A,B,C,answer\n\
                 print(5 * 5),10,25,55,B\n\
                 print(5 * 5),10,25,55,a\n\
                 print(5 * 5),10,52,55,C\n\
                 print(5 * 5),25,25,55,A\n\
                 print(5 * 5),10,25,55,E\n\
                 print(5 + '5'),10,An error,55,B\n";
    let desk = Desk::with("bank.csv", table);
    assert_eq!(desk.statuses("bank.csv --update"), "ok wrong wrong invalid invalid ok");
    assert_eq!(desk.read("bank.csv"), table);
    let findings = desk.findings("bank.csv");
    let message = text(&findings[1], "message");
    assert!(
        message.starts_with("option A (10) is marked, but option B (25) is right"),
        "{message}"
    );
}

#[test]
fn prose_is_never_run_and_a_function_is_called_with_its_input() {
    let bank = json!([
        {"question": "Which keyword ends a loop early?", "answer": "break"},
        {"question": "What is shown?\n```python\nprint('ab' * 2)\n```", "answer": "abab"},
        {"question": "What does `len('abc')` return?", "answer": "4"},
        {"question": "How many lines does it print?\n```python\nprint(7)\n```", "answer": "1"},
        {"code": "def both(a, b):\n    return [a, b]", "input": "1, 'x'", "output": "[1, \"x\"]"},
        {"code": "def half(n):\n    return n // 2", "input": 9, "output": 5},
        {"q": "What does `print(1 > 2)` show?", "options": [true, false], "answer": false},
        {"q": "`print(5)` prints 5.", "options": ["True", "False"], "answer": "A"},
    ]);
    let desk = Desk::with("bank.json", bank.to_string());
    assert_eq!(desk.statuses("bank.json --update"), "skipped ok wrong skipped ok wrong ok skipped");
    assert_eq!(desk.read("bank.json"), bank.to_string());
}

#[test]
fn a_page_holds_questions_beside_its_lesson() {
    let asked = |code: &str, options: &str| {
        format!("## What is printed?\n\n```python\n{code}\n```\n\n{options}\n\n")
    };
    let page = [
        "```pycon\n>>> size = 3\n>>> size\n3\n```\n\n".to_owned(),
        asked("print(4 * 4)", "- [x] 8\n- [ ] 16"),
        asked("print(1 / 0)", "a) 0\nb) An error\n\n**Answer:** b"),
        asked("print(1)\nprint(2)", "- [ ]\n  ```\n  1\n  3\n  ```\n- [x]\n  ```\n  1\n  2\n  ```"),
        asked("print(size)", "- [x] 3\n- [ ] 4"),
        "## To do\n\nShow `print(1)`.\n\n- [x] Linux\n- [ ] macOS\n".to_owned(),
    ]
    .concat();
    let desk = Desk::with("page.md", &page);
    assert_eq!(desk.statuses("page.md --update --strict"), "ok ok wrong ok ok skipped");
    assert_eq!(desk.read("page.md"), page);
    desk.write("inline.md", "1. What does `print(2)` show?\n   - [x] 2\n   - [ ] 3\n");
    assert_eq!(desk.statuses("inline.md"), "ok");
}

#[test]
fn a_folder_is_searched_for_the_files_of_quiz_tools() {
    let desk = Desk::with("a.gift", "What does print(2 ** 3) show? {=6 ~8}\n");
    desk.write("b.txt", "1.  What does `print(2 ** 3)` show?\na)  6\n*b) 8\n");
    desk.write("pom.xml", "<project>");
    desk.write("photos.zip", "PK\x03\x04");
    assert_eq!(desk.statuses("."), "wrong ok");
    desk.verify(".").assert(1, "a.gift:1: wrong");
    desk.verify("pom.xml").assert(2, "invalid XML");
}
