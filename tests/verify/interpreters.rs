//! Finding Python, and using several.

use serde_json::json;

use crate::{Desk, python_from, text};

#[test]
fn without_python_it_says_how_to_name_one() {
    let desk = Desk::with("bank.yaml", "- {code: print(1), output: 1}");
    let desk = Desk { python: String::new(), variables: vec![("PATH", "/nowhere".into())], ..desk };
    for options in ["", "--python /nowhere/python", "--python /bin/true"] {
        desk.verify(&format!("bank.yaml {options}")).assert(3, "--python PATH");
    }
}

#[test]
fn the_python_on_the_path_is_the_default() {
    let desk = Desk::with("bank.yaml", "- {code: print(1), output: 1}");
    Desk { python: String::new(), ..desk }.verify("bank.yaml --seeds 1").assert(0, "1 ok");
}

#[test]
#[ignore = "needs an old Python"]
fn several_interpreters_show_where_a_snippet_holds() {
    let old = python_from("GRADELINE_TEST_OLD_PYTHON");
    let bank = "- {code: 'print(zip([], strict=True) and 1)', output: 1, id: a}\n";
    let bank = [
        bank,
        &bank.replace("id: a", "python: '>=3.10'"),
        "- {code: 'import sys; print(sys.version_info[1])', output: 0}\n",
        "- {code: print(1), output: 1}\n",
    ];
    let desk = Desk::with("bank.yaml", bank.concat());
    let findings = desk.findings(&format!("bank.yaml --python {old} --seeds 1 --update"));
    let statuses: Vec<_> = findings.iter().map(|finding| text(finding, "status")).collect();
    assert_eq!(statuses, ["version-dependent", "ok", "wrong", "ok"]);
    let [new, old] = [0, 1].map(|index| &findings[0]["versions"][index]);
    assert_eq!([&new["status"], &old["status"]], [&json!("ok"), &json!("wrong")]);
    let holds = format!("it holds on Python {};", text(new, "python"));
    assert!(text(&findings[0], "message").starts_with(&holds));
    assert_eq!(desk.read("bank.yaml"), bank.concat());
}
