//! Every snippet gets its right status, on the fast path and with `--fresh`.

use serde_json::Value;

use crate::{Desk, project_file, python_from, sample, text, yaml};

fn assert_cases(desk: &Desk, options: &str) {
    let cases = sample("cases.yaml");
    desk.write("cases.yaml", &cases);
    let findings = desk.findings(&format!("cases.yaml --timeout 3 {options}"));
    let cases = yaml(&cases).as_array().unwrap().clone();
    assert_eq!(findings.len(), cases.len());
    for (case, finding) in cases.iter().zip(findings) {
        assert_eq!(finding["status"], case["expect"], "{finding:#}");
        assert!(text(&finding, "message").contains(text(case, "cause")), "{finding:#}");
        if matches!(text(case, "expect"), "nondeterministic" | "environment-dependent") {
            assert_ne!(finding["outputs"][0], finding["outputs"][1], "{finding:#}");
        }
    }
}

#[test]
fn each_case_gets_its_status_and_cause() {
    assert_cases(&Desk::new(), "");
}

#[test]
#[ignore = "slow: starts thousands of interpreters"]
fn each_case_gets_the_same_with_fresh() {
    assert_cases(&Desk::new(), "--fresh");
}

#[test]
#[ignore = "needs an old Python"]
fn each_case_gets_the_same_on_an_old_python() {
    assert_cases(&Desk { python: python_from("GRADELINE_TEST_OLD_PYTHON"), ..Desk::new() }, "");
}

/// Every snippet passes, and fails once its stored output is corrupted.
fn assert_bank_is_true(desk: &Desk, name: &str) {
    let bank = project_file(name);
    desk.write("bank.yaml", &bank);
    let findings = desk.findings("bank.yaml");
    let mut snippets = yaml(&bank)["snippets"].as_array().unwrap().clone();
    assert_eq!(findings.len(), snippets.len());
    for (snippet, finding) in snippets.iter_mut().zip(&findings) {
        assert_eq!(finding["status"], "ok", "{finding:#}");
        snippet["output"] = format!("{}~", text(finding, "expected").trim_end()).into();
    }
    desk.write("corrupt.json", Value::from(snippets).to_string());
    assert_eq!(desk.statuses("corrupt.json --seeds 1"), vec!["wrong"; findings.len()].join(" "));
}

fn assert_fresh_agrees(desk: &Desk, name: &str) {
    desk.write("bank.yaml", project_file(name));
    assert_eq!(desk.findings("bank.yaml --seeds 5"), desk.findings("bank.yaml --seeds 5 --fresh"));
}

#[test]
fn the_python_bank_is_true() {
    assert_bank_is_true(&Desk::new(), "snippets/python.yaml");
}

#[test]
#[ignore = "needs an old Python"]
fn the_python_bank_is_true_on_an_old_python() {
    let desk = Desk { python: python_from("GRADELINE_TEST_OLD_PYTHON"), ..Desk::new() };
    assert_bank_is_true(&desk, "snippets/python.yaml");
}

#[test]
#[ignore = "slow: starts a thousand interpreters"]
fn fresh_agrees_on_the_python_bank() {
    assert_fresh_agrees(&Desk::new(), "snippets/python.yaml");
}

#[test]
#[ignore = "needs NumPy"]
fn the_numpy_bank_is_true_and_fresh_agrees() {
    let desk = Desk { python: python_from("GRADELINE_TEST_NUMPY_PYTHON"), ..Desk::new() };
    assert_bank_is_true(&desk, "snippets/numpy.yaml");
    assert_fresh_agrees(&desk, "snippets/numpy.yaml");
}

#[test]
fn fresh_agrees_on_the_samples() {
    let desk = Desk::new();
    for name in ["bank.csv", "lesson.md", "lesson.rst", "lesson.ipynb", "stored-v1/bank.yaml"] {
        desk.write(name, sample(name));
    }
    assert_eq!(desk.findings(". --seeds 5"), desk.findings(". --seeds 5 --fresh"));
}

#[test]
fn a_snippet_that_ruins_its_worker_costs_only_itself() {
    let ruinous = [
        ("import time; time.sleep(600)", "limit"),
        ("import os; os.kill(os.getppid(), 9)", "wrong"),
        ("import os, time; os.close(1); os.closerange(3, 999); time.sleep(600)", "limit"),
        (
            "import os, time; [os.fork() or time.sleep(600) for _ in range(99)]; time.sleep(600)",
            "limit",
        ),
        ("f = open('big', 'wb'); [f.write(bytes(1 << 20)) for _ in range(999)]", "limit"),
        ("open('sudden', 'wb').truncate(65 << 20)", "limit"),
    ];
    let entries = ruinous.map(|(code, _)| {
        format!("- {{code: \"{code}\", output: x}}\n- {{code: 'import os; print(1)', output: 1}}\n")
    });
    let desk = Desk::with("bank.yaml", entries.concat());
    let expected = ruinous.map(|(_, status)| format!("{status} ok")).join(" ");
    assert_eq!(desk.statuses("bank.yaml --seeds 1 --timeout 2"), expected);
}

#[test]
fn the_callers_variables_do_not_reach_a_snippet() {
    let bank = "- code: |\n    import os, sys\n    assert not os.getenv('FORCE_COLOR')\n    \
                print('é', __debug__, sys.warnoptions)\n    os.write(1, b'raw ')\n  output: raw é True []";
    let set =
        [("FORCE_COLOR", "1"), ("PYTHONUNBUFFERED", "1"), ("PYTHONOPTIMIZE", "1"), ("LC_ALL", "C")];
    let variables = set.map(|(name, value)| (name, value.to_owned())).into();
    assert_eq!(Desk { variables, ..Desk::with("bank.yaml", bank) }.statuses("bank.yaml"), "ok");
}

#[test]
fn a_weak_sandbox_is_a_warning() {
    let desk = Desk::with("bank.yaml", "- {code: 'import os; print(1)', output: 1}");
    desk.verify("bank.yaml --sandbox off").assert(0, "warning: the sandbox level `off`");
}

#[test]
fn folders_that_are_too_deep_are_named_as_the_cause() {
    // The first is over before a sample is taken, and the last never ends.
    for (depth, then) in [(70, "pass"), (1500, "pass"), (70, "while True: pass")] {
        let code =
            format!("import os\nfor _ in range({depth}): os.mkdir('a'); os.chdir('a')\n{then}");
        let bank = serde_json::json!([{"code": code, "output": "1"}]);
        let desk = Desk::with("bank.json", bank.to_string());
        desk.verify("bank.json --seeds 1").assert(1, "made folders more than 64 deep");
    }
}
