//! What `--out` keeps and what it grades again, wherever the folder is; and shards.

use std::fs;

use crate::samples::zip;
use crate::{ASSIGNMENT, Desk, ONLY_ADA, RIGHT};

const PLAYED: &str = "  - {id: played, player: 'players.py:play'}\n";
const PLAYER: &str =
    "from verdict import PASSES\n\ndef play(game):\n    game.require(PASSES, 'No')\n";

fn class_in(folder: &str) -> Desk {
    let desk = Desk::with(&[]);
    desk.write(&format!("{folder}/a/game.py"), RIGHT);
    desk.write(&format!("{folder}/b/game.py"), ONLY_ADA);
    desk
}

fn add_player(desk: &Desk) {
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}{PLAYED}"));
    desk.write("lab/players.py", PLAYER);
    desk.write("lab/verdict.py", "PASSES = True");
}

#[track_caller]
fn expect(desk: &Desk, options: &str, reused: usize, scores: &str) {
    let run = desk.grade(options);
    assert_eq!((run.reused(), run.scores().as_str()), (reused, scores));
}

#[test]
fn only_what_an_edit_can_change_is_graded_again() {
    let (desk, options) = (class_in("class"), "--class class --out out --overrides rulings.yaml");
    desk.write("rulings.yaml", "students: {}");
    expect(&desk, options, 0, "a=10 b=6");
    let first = desk.read("out/results.json");
    expect(&desk, options, 2, "a=10 b=6");
    assert_eq!(desk.read("out/results.json"), first);

    desk.write("class/b/game.py", RIGHT);
    expect(&desk, options, 1, "a=10 b=10");
    assert!(desk.read("out/feedback/b.txt").contains("Score: 10/10"));
    desk.write("rulings.yaml", "students: {a: {score: 3}}");
    expect(&desk, options, 2, "a=3 b=10");
    desk.write("lab/assignment.yaml", ASSIGNMENT.replace("points: 6", "points: 7"));
    expect(&desk, options, 0, "a=3 b=11");
    expect(&desk, &format!("{options} --seed 2"), 0, "a=3 b=11");
}

#[test]
fn an_edit_of_what_a_player_imports_regrades_everybody() {
    let desk = class_in("class");
    add_player(&desk);
    expect(&desk, "--class class --out out", 0, "a=11 b=7");
    desk.write("lab/verdict.py", "PASSES = False");
    expect(&desk, "--class class --out out", 0, "a=10 b=6");
}

#[test]
fn so_does_an_edit_of_a_player_outside_the_assignments_folder() {
    let desk = class_in("class");
    let played = PLAYED.replace("players.py", "../common/players.py");
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}{played}"));
    desk.write("common/players.py", "def play(game):\n    game.require(True, 'No')\n");
    expect(&desk, "--class class --out out", 0, "a=11 b=7");
    expect(&desk, "--class class --out out", 2, "a=11 b=7");
    desk.write("common/players.py", "def play(game):\n    game.require(False, 'No')\n");
    expect(&desk, "--class class --out out", 0, "a=10 b=6");
}

#[test]
fn a_later_download_costs_only_its_new_work() {
    let desk = Desk::with(&[("monday.zip", &zip(&[("one_1_1_game.py", RIGHT)]))]);
    desk.write("friday.zip", zip(&[("one_1_1_game.py", RIGHT), ("two_LATE_2_2_game.py", RIGHT)]));
    expect(&desk, "--class monday.zip --out out", 0, "1=10");
    expect(&desk, "--class friday.zip --out out", 1, "1=10 2=9");
}

#[test]
fn results_inside_the_class_or_the_assignment_are_no_student_and_no_edit() {
    for out in ["lab/submissions/out", "lab/submissions/graded/week-1", "lab/graded/week-1"] {
        let desk = class_in("lab/submissions");
        add_player(&desk);
        let options = format!("--class lab/submissions --out {out}");
        let first = desk.grade(&options);
        let second = desk.grade(&options);
        assert_eq!((second.reused(), second.scores().as_str()), (2, "a=11 b=7"), "{out}");
        assert_eq!(first.stdout, second.stdout, "{out}");
    }
}

#[test]
fn the_assignment_and_other_results_beside_the_students_are_no_students() {
    let desk = class_in(".");
    fs::create_dir(desk.path("first")).unwrap();
    expect(&desk, "--class . --out first", 0, "a=10 b=6");
    desk.run("report first --out merged");
    let run = desk.grade("--class .");
    assert_eq!(run.scores(), "a=10 b=6");
    assert_eq!(run.strays(), ["first", "merged"]);
    desk.grade("--class . --out .").assert_refused("would mix results with the work");
}

#[test]
fn results_inside_a_submission_are_kept_from_its_program() {
    let desk = class_in(".");
    expect(&desk, "a --out a/out", 0, "a=10");
    expect(&desk, "a --out a/out", 1, "a=10");
    desk.write("a/game.py", [b"import os\nassert not os.path.exists('out')\n", RIGHT].concat());
    expect(&desk, "a --out a/out", 0, "a=10");
}

#[test]
fn the_results_of_another_assignment_are_not_overwritten() {
    let desk = class_in("class");
    desk.grade("class/a --out out");
    desk.write("other/assignment.yaml", ASSIGNMENT.replace("Greeter", "Other"));
    desk.run("grade other class/b --out out").assert_refused("another assignment, \"Greeter\"");
}

#[test]
fn merged_shards_equal_one_run() {
    let desk = class_in("class");
    desk.write("class/c.py", RIGHT);
    desk.write("class/README.md", "");
    let whole = desk.grade("--class class --out whole");
    let mut sizes = Vec::new();
    // More shards than students, so that one is empty.
    for number in 1..=4 {
        let run = desk.grade(&format!("--class class --shard {number}/4 --out shards/{number}"));
        sizes.push(run.json()["submissions"].as_array().unwrap().len());
    }
    assert!(sizes.iter().sum::<usize>() == 3 && !sizes.contains(&3), "{sizes:?}");
    let merged = desk.run("report shards --out merged --format json");
    assert_eq!((merged.code, merged.stdout), (whole.code, whole.stdout));
    for name in ["grades.csv", "index.html", "feedback/b.txt"] {
        assert_eq!(desk.read(&format!("merged/{name}")), desk.read(&format!("whole/{name}")));
    }
}

#[test]
fn a_grading_of_one_student_or_test_keeps_the_rest() {
    let desk = class_in("class");
    let in_folder = || desk.run("report out --format json").scores();
    expect(&desk, "--class class --out out", 0, "a=10 b=6");
    desk.write("class/b/game.py", RIGHT);
    expect(&desk, "--class class --out out --student b", 0, "b=10");
    assert_eq!(in_folder(), "a=10 b=10");
    desk.write("class/a/game.py", ONLY_ADA);
    expect(&desk, "--class class --out out --only concealed-id", 1, "a=0 b=4");
    assert_eq!(in_folder(), "a=6 b=10");
    assert!(desk.read("out/feedback/a.txt").contains("Score: 6/10"));
}

#[test]
fn a_stored_folder_is_scored_again_where_it_now_lies() {
    let desk = Desk::with(&[
        ("out/grading.json", include_bytes!("../data/class/graded-v1/grading.json")),
        ("out/progress.jsonl", include_bytes!("../data/class/graded-v1/progress.jsonl")),
        ("out/overrides.yaml", include_bytes!("../data/class/graded-v1/overrides.yaml")),
    ]);
    assert_eq!(desk.run("report out --format json").scores(), "a=10 b=8");
}
