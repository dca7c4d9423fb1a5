//! Gradebooks, and what students get to see.

use crate::samples::zip;
use crate::{ASSIGNMENT, Desk, ONLY_ADA, RIGHT};

const CANVAS: &str = "\
Student,ID,SIS Login ID,Section,Essay (7),Greeter (8)\r
    Points Possible,,,,20.00,10.00\r
\"Right, All\",1,right,A,18.50,[1]\r
\"Wörk, Late\",2,late,A,,[2]\r
\"Zip, Damaged\",3,damaged,A,EX,7.00\r
\"Work, No\",4,absent,A,,\r
";
const MOODLE: &str = "\u{feff}\
Identifier,\"Full name\",Grade,\"Maximum Grade\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 1\",\"Only Ada\",,100.00,-,
\"Participant 2\",\"No Work\",,100.00,-,
";

#[test]
fn a_canvas_export_gets_settled_scores_and_nothing_else() {
    let download = zip(&[
        ("rightall_1_1_game.py", RIGHT),
        ("wörklate_LATE_2_2_game.py", ONLY_ADA),
        ("zipdamaged_3_3_game.zip", b"damaged"),
        ("notenrolled_9_4_game.py", RIGHT),
    ]);
    let sheet = |first, second| CANVAS.replace("[1]", first).replace("[2]", second);
    let desk = Desk::with(&[("class.zip", &download), ("export.csv", sheet("", "").as_bytes())]);
    let run = desk.grade("--class class.zip --out out --gradebook export.csv");
    assert_eq!(desk.read("out/export-filled.csv"), sheet("10", "5.4"));
    assert_eq!(desk.read("export.csv"), sheet("", ""));
    for words in ["(9): not in the gradebook", "marked for review", "(4): left as it was"] {
        assert!(run.stderr.contains(words), "{words}: {}", run.stderr);
    }
}

#[test]
fn a_moodle_worksheet_gets_scaled_grades_and_feedback() {
    let download = zip(&[("Only Ada_1_assignsubmission_file/game.py", ONLY_ADA)]);
    let desk = Desk::with(&[("class.zip", &download), ("sheet.csv", MOODLE.as_bytes())]);
    desk.grade("--class class.zip --out out");
    desk.run("report out --gradebook sheet.csv --scale");
    let feedback = "Score: 6/10<br>1 hidden test: The details of hidden tests are not shown.";
    assert_eq!(
        desk.read("sheet-filled.csv").replace('"', ""),
        MOODLE.replace('"', "").replacen(",,100.00,-,", &format!(",60,100.00,-,{feedback}"), 1)
    );
}

#[test]
fn what_cannot_be_delivered_is_refused_before_grading() {
    let desk = Desk::with(&[("class/a.py", RIGHT), ("class/b.py", RIGHT)]);
    desk.write("export.csv", CANVAS.replace("Greeter", "Quiz"));
    for (options, words) in [
        ("--gradebook export.csv", "Quiz"),
        ("--gradebook export.csv --column Quiz --only greets", "cannot be used with"),
        ("--format gradescope", "holds one submission"),
    ] {
        desk.run(&format!("grade lab --class class --out out {options}")).assert_refused(words);
        assert!(!desk.path("out").exists());
    }
}

#[test]
fn no_copy_for_a_student_holds_a_hidden_test() {
    let desk = Desk::with(&[("a/game.py", ONLY_ADA)]);
    let dependent = "  - {id: last, needs: [concealed-id], exit: waiting}\n";
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}{dependent}"));
    desk.grade("a --out out");
    let site = |format| desk.run(&format!("report out --format {format}"));
    let mut gradescope = site("gradescope").json();
    gradescope["tests"].as_array_mut().unwrap().retain(|test| test["visibility"] != "hidden");
    let copies = [
        desk.read("out/feedback/a.txt"),
        site("prairielearn").stdout,
        site("classroom50").stdout,
        gradescope.to_string(),
    ];
    for copy in copies {
        assert!(copy.contains("Greets by name"), "{copy}");
        assert!(!copy.to_lowercase().contains("concealed"), "{copy}");
    }
    assert!(desk.read("out/index.html").contains("Concealed name"));
}
