use serde_json::{Value, json};

use crate::{Desk, assert_fit_for_a_student, class};

fn site_format(format: &str, student: &str) -> Value {
    Desk::with(&class()).report(&format!("in.json --format {format} --student {student}")).json()
}

#[test]
fn a_class_as_text() {
    insta::assert_snapshot!(Desk::with(&class()).report("in.json").stdout);
}

#[test]
fn the_exit_code_is_that_of_the_grading() {
    let desk = Desk::with(&class());
    let codes =
        ["101", "102", "105"].map(|id| desk.report(&format!("in.json --student {id}")).code);
    assert_eq!(codes, [0, 1, 3]);
    desk.report("in.json --student 999").assert_refused("no submission has the id");
}

#[test]
fn a_flood_is_cut_to_its_end() {
    let mut results = class();
    let numbered: String = (1..=5000).map(|line| format!("line {line}\n")).collect();
    let output = format!("{numbered}{}{}", "again\n".repeat(9000), "x".repeat(100_000));
    results["submissions"][1]["tests"][0]["transcript"] = json!([{"output": output}]);
    let text = Desk::with(&results).report("in.json --student 102").stdout;
    for part in
        ["… 4990 earlier lines", "line 5000", "the same line 8999 more times", "(99868 more)"]
    {
        assert!(text.contains(part), "{part} is not in:\n{text}");
    }
    assert!(text.len() < 3000);
}

#[test]
fn junit_counts_lost_points_as_failures_and_our_faults_as_errors() {
    let xml = Desk::with(&class()).report("in.json --format junit").stdout;
    let totals = xml.lines().nth(1).unwrap();
    for total in [r#"tests="25""#, r#"failures="6""#, r#"errors="1""#] {
        assert!(totals.contains(total), "{totals}");
    }
    assert_eq!(xml.matches("<skipped").count(), 5);
}

#[test]
fn csv_leaves_an_unsettled_score_empty() {
    assert_eq!(
        Desk::with(&class()).report("in.json --format csv").stdout,
        "id,name,email,score,max_score,status,late,late_penalty,\
         messages,count,timing,secret-negative,bonus,rubric:level\n\
         101,\"All, Correct\",all-correct@example.edu,10,10,passed,no,0,2,3,2.5,2.5,0,\n\
         102,\"Wörding, Own\",,4.5,10,failed,yes,1,0,3,2.5,0,0,Meets (so far)\n\
         103,\"Crash, Early\",,2,10,failed,no,0,2,0,0,0,0,\n\
         104,\"Review, Needs\",,,10,review,no,0,2,3,,2.5,0,\n\
         105,\"Error, Grader\",,,10,error,no,0,2,,2.5,2.5,0,\n"
    );
}

#[test]
fn gradescope_gets_each_tests_visibility() {
    let mut results = site_format("gradescope", "102");
    assert_eq!(results["score"], 4.5);
    let tests = results["tests"].as_array_mut().unwrap();
    assert_eq!(tests.iter().map(|test| test["max_score"].as_f64().unwrap()).sum::<f64>(), 10.0);
    tests.retain(|test| test["visibility"] == "visible");
    assert_eq!(tests.len(), 4);
    assert_fit_for_a_student(&results.to_string());
}

#[test]
fn a_note_for_staff_does_not_hide_the_total_on_gradescope() {
    let mut results = class();
    results["submissions"][1]["tests"][3]["visibility"] = json!("visible");
    let run = Desk::with(&results).report("in.json --format gradescope --student 102");
    assert!(run.json()["tests"].as_array().unwrap().iter().all(|it| it["visibility"] == "visible"));
    assert!(run.stderr.contains("STAFF-NOTE") && !run.stdout.contains("STAFF-NOTE"));
}

#[test]
fn classroom50_gets_the_feedback_that_it_shows() {
    let mut results = class();
    results["submissions"][1]["comment"] = json!("```\n# Large");
    let desk = Desk::with(&results);
    desk.write("kept.txt", "kept");
    std::os::unix::fs::symlink("kept.txt", desk.path("release-body.md")).unwrap();
    let run = desk.report("in.json --format classroom50 --student 102");
    let body = desk.read("release-body.md");
    assert!(body.starts_with("````text\n") && body.contains("Keep trying!"), "{body}");
    assert_fit_for_a_student(&body);
    assert_eq!(desk.read("kept.txt"), "kept");
    assert!(run.stderr.contains("students can download the assignment's folder"));
}

#[test]
fn no_site_takes_an_unsettled_score_silently() {
    for student in ["104", "105"] {
        let gradescope = site_format("gradescope", student);
        assert!(gradescope["output"].as_str().unwrap().starts_with("NOT FINAL"));
        let prairielearn = site_format("prairielearn", student);
        assert_eq!((&prairielearn["gradable"], prairielearn.get("score")), (&json!(false), None));
        let run = Desk::with(&class())
            .report(&format!("in.json --format classroom50 --student {student}"));
        assert_eq!((run.code, run.stdout.as_str()), (3, ""));
    }
}

#[test]
fn prairielearn_gets_a_fraction_and_no_hidden_detail() {
    let results = site_format("prairielearn", "102");
    assert_eq!(results["score"], 0.45);
    assert_eq!(results["tests"][4]["name"], "1 hidden test");
    assert_fit_for_a_student(&results.to_string());
}

#[test]
fn prairielearn_stays_under_its_size_limit() {
    let mut results = class();
    let mut test = results["submissions"][1]["tests"][0].clone();
    test["reason"]["message"] = json!("🎲".repeat(4000));
    results["submissions"][1]["tests"] = json!(vec![test; 200]);
    let run = Desk::with(&results).report("in.json --format prairielearn --student 102");
    assert_eq!(run.json()["tests"].as_array().unwrap().len(), 200);
    assert!(run.stdout.len() < 1 << 20);
}

#[test]
fn classroom50_gets_whole_numbers_and_its_runners_settings() {
    let settings =
        [("CLASSROOM", "cs1"), ("SUBMISSION_TAG", "submit/3"), ("COMMIT_URL", "commit-url")];
    let arguments = "in.json --format classroom50 --student 102";
    let results = Desk::with(&class()).report_with(arguments, &settings).json();
    let fields =
        ["classroom", "submission", "review", "score", "max-score"].map(|key| &results[key]);
    assert_eq!(json!(fields), json!(["cs1", "submit/3", "commit-url", 5, 10]));
    assert_eq!(results["datetime"].as_str().unwrap().len(), "2000-01-01T00:00:00Z".len());
    assert_fit_for_a_student(&results.to_string());
}

#[test]
fn a_format_for_one_submission_refuses_a_class() {
    Desk::with(&class()).report("in.json --format gradescope").assert_refused("--student");
}
