//! `manual` tests, marks from a table, pictures, and code that two students share.

use std::fs;

use serde_json::json;

use crate::{ASSIGNMENT, Desk, ONLY_ADA, RIGHT};

pub const CLASS: &str = "--class class --out out";

/// Adds 5 points for style and a rubric line, and grades `ada` and `bo`.
pub fn graded_class() -> Desk {
    let desk = Desk::with(&[("class/ada/game.py", RIGHT), ("class/bo/game.py", ONLY_ADA)]);
    let more = "  - {id: style, name: Style, points: 5, manual: true}\n\
                rubric: [{id: design, person: Is it tidy?, levels: [Good, Poor]}]\n";
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}{more}"));
    assert_eq!(desk.grade(CLASS).scores(), "ada=10? bo=6?");
    desk
}

#[test]
fn a_manual_test_waits_for_its_points_which_the_folder_keeps() {
    let desk = graded_class();
    assert!(desk.read("out/grades.csv").contains("\nada,,,,15,review,"));
    desk.write("out/overrides.yaml", "students: {ada: {tests: {style: 0}}, bo: {reviewed: true}}");
    // With the work gone, no program can have run.
    fs::rename(desk.path("class"), desk.path("away")).unwrap();
    assert_eq!(desk.run("report out --format json").scores(), "ada=10 bo=6?");
    fs::rename(desk.path("away"), desk.path("class")).unwrap();
    let run = desk.grade(CLASS);
    assert_eq!((run.reused(), run.scores().as_str()), (2, "ada=10 bo=6?"));
}

#[test]
fn marks_come_from_a_table_whole_or_not_at_all() {
    let desk = graded_class();
    for (table, words) in [
        ("id,style\nada,4\nbo,6\n", "from 0 to 5"),
        ("id,style\nada,4\nbob,1\n", "\"bob\" in row 3"),
        ("id,style\nada,4\nada,1\n", "a second time"),
        ("id,style\nada,N/A\n", "\"N/A\" under \"style\" in row 2"),
        ("id,stile\nada,4\n", "\"stile\""),
        ("id,design\nada,Superb\n", "Superb"),
    ] {
        desk.write("marks.csv", table);
        desk.run("review out --marks marks.csv").assert_refused(words);
        assert!(!desk.path("out/overrides.yaml").exists());
    }
    desk.write(
        "marks.csv",
        "\u{feff}ID;Style;STYLE COMMENT;design\r\nada;4,5;Très bien;Good\r\nbo;;;\r\n",
    );
    assert_eq!(desk.run("review out --marks marks.csv").code, 0);
    assert!(desk.read("out/feedback/ada.txt").contains("Très bien"));
    assert_eq!(desk.run("report out --format json").scores(), "ada=14.5 bo=6?");

    // A copy of grades.csv decides only what was changed in it.
    let before = desk.read("out/overrides.yaml");
    desk.write("marks.csv", desk.read("out/grades.csv").replace(",6,0,,", ",6,0,2,"));
    assert_eq!(desk.run("review out --marks marks.csv").stdout, "bo: tests: style: 2\n");
    assert!(desk.read("out/overrides.yaml").starts_with(&before));
}

#[test]
fn an_unchanged_copy_of_the_grades_decides_nothing_whatever_the_points_and_ids() {
    let desk = Desk::with(&[("class/ada/game.py", b"print(1)")]);
    let tests = "[{id: eighth, points: 0.125, exit: 0}, {id: comment, points: 1, exit: 0}, \
                 {id: score, points: 1, exit: 0}, {id: student, points: 1, exit: 0}]";
    desk.write("lab/assignment.yaml", format!("run: python3 game.py\ntests: {tests}"));
    desk.grade(CLASS);
    let grades = desk.read("out/grades.csv");
    desk.write("marks.csv", grades.clone());
    let run = desk.run("review out --marks marks.csv");
    assert_eq!((run.code, run.stdout.as_str()), (0, ""));

    desk.write("marks.csv", grades.replace(",0.13,1,1,1", ",0.13,0,1,0"));
    let changes = desk.run("review out --marks marks.csv").stdout;
    assert_eq!(changes, "ada: tests: comment: 0\nada: tests: student: 0\n");
}

#[test]
fn marks_on_earlier_work_wait_for_a_second_look() {
    let desk = graded_class();
    desk.write("marks.csv", "id,style\nada,4\nbo,4\n");
    desk.run("review out --marks marks.csv");
    desk.write("class/bo/game.py", RIGHT);
    assert_eq!(desk.grade(CLASS).scores(), "ada=14 bo=14?");
    assert!(desk.read("out/index.html").contains("New work was handed in"));
}

#[test]
fn the_pictures_that_a_program_saves_are_kept_within_their_limit() {
    let program =
        b"open('plot.svg', 'w').write('<svg/>')\nopen('huge.png', 'w').write('x' * 2**21)";
    let desk =
        Desk::with(&[("a/game.py", program), ("a/logo.png", b"given"), ("a/plot.svg", b"<svg/>")]);
    let tests = "[{id: looks, manual: true, pictures: true}, {id: made, creates: plot.svg}, {id: runs, exit: 0}]";
    desk.write("lab/assignment.yaml", format!("run: python3 game.py\ntests: {tests}"));
    let tests = desk.grade("a --out out").submission("a")["tests"].take();
    let kept = json!([{"name": "plot.svg", "data": "PHN2Zy8+"}]);
    assert_eq!([0, 1, 2].map(|at| &tests[at]["pictures"]), [&kept, &kept, &json!(null)]);
    assert!(tests[0]["notes"][0].as_str().unwrap().starts_with("Not kept: huge.png."));
    assert_eq!(desk.read("out/index.html").matches(";base64,PHN2Zy8+").count(), 2);
}

#[test]
fn the_same_code_is_flagged_for_staff_with_starter_code_aside() {
    let starter =
        "def greet(name, times=1, end='!'):\n    return [name + end for _ in range(times)]\n";
    let own =
        "name = input('Name? ')\nfor part in ['Hello, ', name, '!']:\n    print(part, end='')\n";
    let disguised = format!(
        "# Mine\n\n{}",
        own.replace(" = ", "=").replace("    ", "\t").replace('\n', "\r\n")
    );
    let desk = Desk::with(&[
        ("lab/given/game.py", starter.as_bytes()),
        ("class/ada/game.py", own.as_bytes()),
        ("class/ada/helper.py", starter.as_bytes()),
        ("class/bo/game.py", disguised.as_bytes()),
        ("class/cy/game.py", own.replace("part", "piece").as_bytes()),
        ("class/idle-1/game.py", starter.as_bytes()),
        ("class/idle-2/game.py", starter.as_bytes()),
    ]);
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}starter: given\n"));
    let run = desk.grade(&format!("{CLASS} --sources code"));
    let same = ["ada", "bo", "cy", "idle-1"].map(|id| run.submission(id)["same_as"].take());
    assert_eq!(same, [json!(["bo"]), json!(["ada"]), json!(null), json!(null)]);
    assert!(!desk.read("out/feedback/ada.txt").contains("same"));
    assert_eq!(desk.read("code/bo/game.py"), disguised);
    assert!(!desk.path("code/ada/helper.py").exists() && !desk.path("code/idle-1").exists());
    desk.grade("--class class --sources lab").assert_refused("holds other files");
}

#[test]
fn a_case_that_most_of_a_sound_class_fails_is_doubted_and_can_be_ruled_out() {
    let model = "n = int(input())\nprint(n * 2 if n else 7)\n";
    let desk =
        Desk::with(&[("lab/model/game.py", model.as_bytes()), ("class/c.py", model.as_bytes())]);
    for name in ["a", "b"] {
        desk.write(&format!("class/{name}.py"), "print(int(input()) * 2)");
    }
    let assignment = "run: python3 game.py\nmodel: model\ntests:\n- id: t\n  compare:\n    \
                      cases: 0\n    inputs: [[0], [1], [2], [30]]\n";
    desk.write("lab/assignment.yaml", assignment);
    let text = desk.run("grade lab --class class --out out").stdout;
    let advice = text.split_once("Is this in the handout?").expect(&text).1;
    assert!(desk.read("out/index.html").contains("2 fail the case below"));
    assert!(!desk.read("out/feedback/a.txt").contains("handout"));
    let remedy = &advice[advice.find("    except:").unwrap()..];
    desk.write(
        "lab/assignment.yaml",
        format!("{assignment}{}", remedy.split("\n\n").next().unwrap()),
    );
    assert_eq!(desk.grade("--class class").scores(), "a=1 b=1 c=1");
}
