//! Finding how a submission starts, naming why it does not, and what players can do.

mod bare;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

/// One submission of a program that greets.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    /// Keys for the top of the assignment.
    #[serde(default)]
    assignment: BTreeMap<String, Value>,
    #[serde(default)]
    options: Vec<String>,
    files: BTreeMap<String, String>,
    /// The files are saved with one byte a character, as editors on Windows do.
    #[serde(default)]
    latin_1: bool,
    /// The verdicts of `start` and `greets`: a status, then parts of the reason.
    start: Option<String>,
    greets: String,
}

#[derive(Deserialize)]
struct Cases {
    run: String,
    cases: BTreeMap<String, Case>,
}

fn grade(assignment: &Path, submission: &Path, options: &[String]) -> Value {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    let output = command
        .args(["grade", "--format=json"])
        .args([assignment, submission])
        .args(options)
        .env("GRADELINE_ALWAYS_WARM", "1")
        .output()
        .unwrap();
    let results: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    results["submissions"][0].clone()
}

/// `wanted` is a status, and after each `|` something that the reason must hold.
fn differs(test: &Value, wanted: &str) -> bool {
    let reason = &test["reason"];
    let shown =
        format!("{reason} {}:{}", reason["file"].as_str().unwrap_or_default(), reason["line"]);
    let mut parts = wanted.split('|').map(str::trim);
    test["status"] != parts.next().unwrap() || !parts.all(|part| shown.contains(part))
}

fn check(table: &str) {
    let text = fs::read_to_string(format!("tests/data/fairness/{table}.yaml")).unwrap();
    let Cases { run, cases } = serde_saphyr::from_str(&text).unwrap();
    let mut problems = Vec::new();
    for (name, case) in cases {
        let folder = tempfile::tempdir().unwrap();
        let (assignment, submission) = (folder.path().join("a.yaml"), folder.path().join("ada"));
        fs::create_dir(&submission).unwrap();
        for (file, text) in &case.files {
            fs::create_dir_all(submission.join(file).parent().unwrap()).unwrap();
            let bytes = text.chars().map(|it| it as u8).collect();
            let bytes: Vec<u8> = if case.latin_1 { bytes } else { text.clone().into() };
            fs::write(submission.join(file), bytes).unwrap();
        }
        let tests = json!([{"id": "start", "check": "start"}, {"id": "greets", "dialogue": "Name: <<Bo>>\nHi Bo"}]);
        let mut keys = json!({"version": 1, "run": run, "tests": tests});
        keys.as_object_mut().unwrap().extend(case.assignment);
        fs::write(&assignment, keys.to_string()).unwrap();
        let result = grade(&assignment, &submission, &case.options);
        if ["python", "ruby"].contains(&table) {
            let cold = [case.options.clone(), vec!["--cold".into()]].concat();
            assert_eq!(result, grade(&assignment, &submission, &cold), "{name}: warm, then cold");
        }
        let (tests, wanted) =
            (result["tests"].as_array().unwrap(), case.start.iter().chain([&case.greets]));
        assert_eq!(tests.len(), wanted.clone().count(), "{name}");
        for (test, wanted) in
            tests.iter().zip(wanted).filter(|(test, wanted)| differs(test, wanted))
        {
            problems.push(format!(
                "{name}: {} is {}, not {wanted}: {}",
                test["id"], test["status"], test["reason"]
            ));
        }
        assert_eq!(
            result["review"],
            tests.iter().any(|test| test["status"] == "blocked"),
            "{name}"
        );
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn python() {
    check("python");
}

#[test]
fn compiled_and_shell() {
    check("compiled");
}

#[test]
#[ignore = "needs make"]
fn c_as_courses_build_it() {
    check("c");
}

#[test]
#[ignore = "needs AddressSanitizer and valgrind"]
fn sanitizers_name_the_students_line() {
    check("sanitizers");
}

#[test]
#[ignore = "needs Java"]
fn java_as_ides_save_it() {
    check("java");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby() {
    check("ruby");
}

#[test]
#[ignore = "needs Node and Java"]
fn node_and_java() {
    check("others");
}

#[test]
#[ignore = "needs Python 3.8"]
fn a_too_old_python_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let python = std::env::var("GRADELINE_TEST_OLD_PYTHON").unwrap();
    let assignment =
        json!({"version": 1, "run": [python, "main.py"], "tests": [{"id": "t", "dialogue": "1"}]});
    fs::write(folder.path().join("a.yaml"), assignment.to_string()).unwrap();
    for source in [
        "match 1:\n    case 1: print(1)",
        "x: list[int] = [1]",
        "def f(x: int | None): pass",
        "print(f\"{ {\"a\": 1}[\"a\"] }\")",
    ] {
        fs::write(folder.path().join("main.py"), source).unwrap();
        let result = grade(&folder.path().join("a.yaml"), &folder.path().join("main.py"), &[]);
        assert!(!differs(&result["tests"][0], "blocked | interpreter-too-old"), "{result}");
    }
}

#[test]
fn a_drawing_under_loose_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let tests = json!([
        {"id": "boxed", "stdout": "Box:\n+--+\n|  |"},
        {"id": "underlined", "stdout": "Box:\n----"},
    ]);
    let assignment = json!({"version": 1, "run": "echo box", "match": "loose", "tests": tests});
    fs::write(folder.path().join("a.yaml"), assignment.to_string()).unwrap();
    fs::write(folder.path().join("main.sh"), "").unwrap();
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    let output =
        command.current_dir(&folder).args(["grade", "a.yaml", "main.sh"]).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.contains("`boxed` expects a drawing") && !said.contains("underlined"), "{said}");
}

/// Each test's name there is its verdict.
#[test]
fn players_can_do_what_the_manual_says() {
    let folder = Path::new("tests/data/fairness/player");
    let [one, four] =
        ["--jobs=1", "--jobs=4"].map(|jobs| grade(folder, &folder.join("ada"), &[jobs.into()]));
    assert_eq!(one, four);
    let tests = one["tests"].as_array().unwrap();
    for test in tests {
        assert!(!differs(test, test["name"].as_str().unwrap()), "{test}");
    }
    let by_id = |id| tests.iter().find(|test| test["id"] == id).unwrap();
    assert_eq!(by_id("part_credit")["score"], 0.25);
    assert_eq!(by_id("notes")["notes"], json!(["noted", "printed"]));
    assert_eq!(by_id("shares")["notes"], by_id("shares_too")["notes"]);
    assert_eq!(
        by_id("fails_earlier")["transcript"].as_array().unwrap().last().unwrap(),
        &json!({"output": "ONE\n> "})
    );
    assert!(one["score"].is_null());
}

#[test]
fn cases_that_are_played_ahead_change_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let inputs: Vec<_> = (1..=12).map(|it| [it.to_string()]).collect();
    let test = json!({"id": "t", "compare": {"inputs": inputs, "cases": 0}});
    let assignment =
        json!({"version": 1, "run": "python3 main.py", "model": "model", "tests": [test]});
    fs::write(folder.path().join("a.yaml"), assignment.to_string()).unwrap();
    for (name, more) in [("model", ""), ("ada", "while number == 5: print('x' * 1000)")] {
        fs::create_dir(folder.path().join(name)).unwrap();
        let source = format!("number = int(input('> '))\n{more}\nprint(number * 2)");
        fs::write(folder.path().join(name).join("main.py"), source).unwrap();
    }
    let [one, four] = ["--jobs=1", "--jobs=4"].map(|jobs| {
        let result =
            grade(&folder.path().join("a.yaml"), &folder.path().join("ada"), &[jobs.into()]);
        let test = &result["tests"][0];
        json!([result["starts"], test["reason"]["kind"], test["cases"]])
    });
    assert_eq!(one, four);
    assert_eq!((&one[0], &one[1]), (&json!(5), &json!("output-limit")));
}
