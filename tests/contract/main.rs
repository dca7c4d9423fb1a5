//! Drives `gradeline grade` through what the manual promises, from the files in `cases/`.
//! Each maps a case's name to a [`case::Case`].

mod case;
mod scores;

use std::fs;

use case::{Case, check, grade};
use serde_json::Value;

#[test]
fn dialogues() {
    check("dialogues");
}

#[test]
fn timed_work() {
    check("timed-work");
}

#[test]
fn matching() {
    check("matching");
}

#[test]
fn tolerance_and_order() {
    check("tolerance-and-order");
}

#[test]
fn compare_programs() {
    check("compare-programs");
}

#[test]
fn a_model_that_varies_is_refused() {
    let case = Case {
        assignment: "model: model\ntests: [{id: a, compare: {inputs: [[ash elm fir oak yew]]}}]\n"
            .to_owned(),
        files: [("task/model/main.py".to_owned(), "print(*set(input().split()))".to_owned())]
            .into(),
        ..Case::default()
    };
    let output = grade(case.lay_out().path(), "task ada");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("varies from run to run"));
}

#[test]
fn compare_games() {
    check("compare-games");
}

#[test]
fn keys() {
    check("keys");
}

#[test]
fn calls() {
    check("calls");
}

#[test]
fn compare_calls() {
    check("compare-calls");
}

#[test]
#[ignore = "needs Ruby"]
fn calls_in_ruby() {
    check("calls-in-ruby");
}

#[test]
#[ignore = "needs Java"]
fn calls_in_java() {
    check("calls-in-java");
}

#[test]
fn suites() {
    check("suites");
}

#[test]
#[ignore = "needs pytest"]
fn suites_in_pytest() {
    check("suites-in-pytest");
}

#[test]
#[ignore = "needs Ruby"]
fn suites_in_ruby() {
    check("suites-in-ruby");
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn suites_in_java() {
    check("suites-in-java");
}

#[test]
fn check50() {
    check("check50");
}

#[test]
fn a_check50_worker_goes_to_the_next_student_only_if_nothing_is_left() {
    let checks = r#"
import check50, os
@check50.check()
def alone():
    if len(os.listdir()) != 1 or os.path.exists(os.environ["TMPDIR"] + "/kept") or os.stat(".").st_mode & 1:
        raise check50.Failure("something was left")
    said = check50.run("sh do.sh").stdout().strip()
    if said == "keep":
        open(os.environ["TMPDIR"] + "/kept", "w").close()
    if said == "evaluate":
        eval("1")
"#;
    let students = ["touch left", "echo keep", "chmod o+x .", "echo evaluate", "true", ":"];
    let students = students.iter().enumerate().map(|(at, it)| (format!("class/s{at}/do.sh"), *it));
    let files = [("checks/.cs50.yml", "check50: true"), ("checks/__init__.py", checks)];
    let files = files.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(students);
    let files = files.map(|(name, text)| (name, text.to_owned())).collect();
    let folder = Case { files, ..Case::default() }.lay_out();
    for option in ["", " --cold"] {
        let args = format!("checks --class class --jobs=1 --verbose --format=json{option}");
        let output = grade(folder.path(), &args);
        let results = case::results(&output);
        let mut students = results["submissions"].as_array().unwrap().iter();
        assert!(students.all(|it| it["score"] == 1), "{results}");
        let workers = String::from_utf8_lossy(&output.stderr).matches("starting a worker").count();
        assert_eq!(workers, if results["start"] == "warm" { 4 } else { 6 });
    }
}

#[test]
fn check50_names_what_it_does_not_offer() {
    let files = [(".cs50.yml", "check50: true"), ("__init__.py", "import check50.flask")];
    let files = files.map(|(name, text)| (format!("checks/{name}"), text.to_owned())).into();
    let output = grade(Case { files, ..Case::default() }.lay_out().path(), "checks ada");
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("they use check50.flask"));
}

#[test]
fn notebooks() {
    check("notebooks");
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

#[test]
fn out_holds_the_results_that_are_printed() {
    let case = Case { assignment: "tests: [{id: a, dialogue: a}]\n".into(), ..Case::default() };
    let folder = case.lay_out();
    let printed = case::results(&grade(folder.path(), "task ada --format json --out kept"));
    let kept = fs::read(folder.path().join("kept/results.json")).unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&kept).unwrap(), printed);
}

#[test]
fn each_of_our_own_tests_has_one_of_the_four_tags() {
    let folders = fs::read_dir("grader").unwrap().map(|entry| entry.unwrap().path());
    // check50's checks have no tags.
    for folder in folders.filter(|it| !it.join(".cs50.yml").exists()) {
        let text = fs::read_to_string(folder.join("assignment.yaml")).unwrap();
        let assignment: Value = serde_saphyr::from_str(&text).unwrap();
        for test in assignment["tests"].as_array().unwrap() {
            let tags = test["tags"].as_array().cloned().unwrap_or(vec![test["tags"].clone()]);
            let four = ["setup", "behaviour", "wording", "style"].map(Value::from);
            assert_eq!(
                tags.iter().filter(|tag| four.contains(tag)).count(),
                1,
                "{folder:?}: {test}"
            );
        }
    }
}
