//! `init --model` and `record --example`.

use crate::Desk;

const TILL: &str = r#"total = 0
while (line := input("Price, or done: ")) != "done":
    total += int(line)
print("Pay", total - 5 if total >= 50 else total)
"#;

/// Drafts from `right`, which must then pass, while the same with `bug` in it must not.
fn drafts(file: &str, right: &str, bug: (&str, &str)) -> String {
    let desk = Desk::empty();
    assert!(right.contains(bug.0));
    desk.write(&format!("right/{file}"), right);
    desk.write(&format!("wrong/{file}"), right.replace(bug.0, bug.1));
    desk.run(&format!("init task --model right/{file}"), "", 0);
    assert_eq!(desk.read(&format!("task/model/{file}")), right);
    let [passed, failed] =
        ["right", "wrong"].map(|it| desk.attempt(&format!("grade task {it}"), ""));
    let draft = desk.assignment();
    assert_eq!((passed.code, failed.code), (0, 1), "{draft}{}{}", passed.stdout, failed.stdout);
    draft
}

#[test]
fn a_draft_finds_the_word_that_ends_a_loop() {
    let draft = drafts("till.py", TILL, ("- 5", "- 4"));
    let examples: Vec<_> = draft.lines().filter(|it| it.trim().starts_with("- [")).collect();
    assert!(examples.len() > 1 && examples.iter().all(|it| it.ends_with("\"done\"]")), "{draft}");
    assert!(!draft.contains("\"-"), "the model foresees no negative price:\n{draft}");
}

#[test]
#[ignore = "needs Ruby, a C++ compiler and a JDK"]
fn a_draft_builds_and_reads_as_each_language_does() {
    let c = "#include <stdio.h>\nint main(void) {\n  int h, m;\n  scanf(\"%d:%d\", &h, &m);\n  printf(\"%d\\n\", h * 60 + m);\n}\n";
    drafts("clock.c", c, ("+ m", "- m"));
    let cpp = "#include <iostream>\nint main() {\n  int n, sum = 0;\n  while (std::cin >> n) sum += n;\n  std::cout << sum << '\\n';\n}\n";
    assert!(drafts("sum.cpp", cpp, ("+=", "=")).contains("^D"));
    drafts("twice.rb", "puts ARGV[0].to_i * 2\n", ("* 2", "+ 2"));
    let java = "public class Odd {\n  public static void main(String[] args) {\n    int n = new java.util.Scanner(System.in).nextInt();\n    System.out.println(n * n);\n  }\n}\n";
    drafts("Odd.java", java, ("n * n", "n + n"));
}

#[test]
fn a_model_that_cannot_be_drafted_from_is_named() {
    let desk = Desk::empty();
    desk.write("notes.txt", "Later.");
    desk.attempt("init task --model notes.txt", "").assert_refused("no Python, Ruby, C");
    desk.attempt("init task --model absent.py", "").assert_refused("absent.py");
    assert!(!desk.path("task").exists());
}

#[test]
fn what_is_typed_joins_the_examples_and_nothing_else_changes() {
    let head =
        "run: python3 main.py\r\nmodel: ../model\r\ntests:\r\n  - id: till\r\n    compare:\r\n";
    let table = [
        ("      inputs: []  # none yet\r\n", "      inputs: [[\"7\", \"done\"]]  # none yet\r\n"),
        ("      inputs: [[done]]\r\n", "      inputs: [[done], [\"7\", \"done\"]]\r\n"),
        (
            "      inputs:\r\n        - [done]  # empty\r\n      cases: 5\r\n",
            "      inputs:\r\n        - [done]  # empty\r\n        - [\"7\", \"done\"]\r\n      cases: 5\r\n",
        ),
    ];
    for (before, after) in table {
        let desk = Desk::new(&format!("{head}{before}"), TILL);
        let crashed = desk.attempt("record task --example", "seven\n");
        crashed.assert_refused("nothing is recorded");
        desk.run("record task --example", "7\ndone\n", 0);
        assert_eq!(desk.assignment(), format!("{head}{after}"));
    }
}

#[test]
fn the_cases_reach_a_total_that_is_exactly_at_its_limit() {
    let tests = "run: python3 main.py\nmodel: ../model\ntests:\n  - id: till\n    compare:\n      cases: 40\n      inputs: [[12, 7, 35, done], [3, 20, 9, 28, done], [15, done]]\n";
    let desk = Desk::new(tests, TILL);
    desk.write("strict/main.py", TILL.replace(">= 50", "> 50"));
    desk.run("grade task strict", "", 1);
}

#[test]
fn a_draft_of_functions_can_be_audited() {
    let model = "\
def gap(a, b):
    return abs(a - b)

def walk(p, q):
    return gap(p[0], q[0]) + gap(p[1], q[1])

if __name__ == '__main__':
    print(2 + 3)
";
    let desk = Desk::empty();
    desk.write("city.py", model);
    desk.run("init task --model city.py", "", 0);
    let draft = desk.assignment();
    assert!(draft.contains("add a test of each: gap.\n"), "{draft}");
    let unpacks =
        "def walk(p, q):\n    (a, b), (c, d) = p, q\n    return abs(a - c) + abs(b - d)\n";
    desk.write("sound/city.py", unpacks);
    desk.run("grade task sound", "", 0);

    desk.write("task/assignment.yaml", draft.replace("compare:", "compare:\n      cases: 8"));
    let audit = desk.attempt("audit task --format json", "").stdout;
    let audit: serde_json::Value = serde_json::from_str(&audit).unwrap();
    let mutants = audit["mutants"].as_array().unwrap();
    assert!(!mutants.is_empty() && mutants.iter().all(|it| it["status"] == "caught"), "{audit}");
    assert_eq!(audit["unreached"], serde_json::json!([]));
}
