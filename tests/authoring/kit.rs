//! `bundle --for students`, and `check` with what it writes.

use std::io::Read;

use crate::Desk;

const MODEL: &str =
    "'''Secretive docstring.'''\nprint('Twice that is', int(input('Number: ')) * 2)\n";
const RIGHT: &str = "n = int(input('Give me one: '))\nprint('Doubled:', n + n)\n";
const ASSIGNMENT: &str = r#"# Secretive comment.
run: python3 main.py
model: model
tests:
  - id: doubles
    needs: secretive-start
    compare: {inputs: [["3"], ["40"]], cases: 6}
  - id: asks
    exit: waiting
    files: [data/shown.txt]
    dialogue: |
      ...
  - {id: played, player: "players.py:play"}
  - {id: secretive-start, check: start, visibility: hidden}
  - id: secretive
    visibility: after_due_date
    files: [data/secretive.txt]
    compare: {inputs: [["987654"]], cases: 0}
"#;

fn with_kit() -> (Desk, String) {
    let desk = Desk::empty();
    desk.write("task/assignment.yaml", ASSIGNMENT);
    desk.write("task/model/main.py", MODEL);
    desk.write("task/players.py", "from helper import play\n");
    desk.write("task/helper.py", "def play(game):\n    pass\n");
    desk.write("task/data/shown.txt", "shown");
    desk.write("task/data/secretive.txt", "secretive");
    desk.write("task/notes.md", "secretive");
    desk.write("ada/main.py", RIGHT);
    let said = desk.run("bundle task --for students -o ada/kit.zip", "", 0);
    (desk, said.stdout + &said.stderr)
}

fn check(desk: &Desk, words: &str) -> crate::Run {
    crate::Run::of(desk.command(&format!("check {words}")).current_dir(desk.path("ada")))
}

#[test]
fn a_kit_holds_nothing_secret_and_says_what_it_holds() {
    let (desk, said) = with_kit();
    for line in [
        "Tests: doubles, asks, played\n",
        "Tests left out: secretive-start (not visible), secretive (not visible)\n",
        "Your files that students get: data/shown.txt, helper.py, players.py\n",
        "Files left out: data/secretive.txt, model, notes.md\n",
        "`doubles` needs `secretive-start`",
    ] {
        assert!(said.contains(line), "{line}: {said}");
    }
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(desk.path("ada/kit.zip")).unwrap()).unwrap();
    for index in 0..zip.len() {
        let mut text = String::new();
        zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
        assert!(["ecretive", "987654", "* 2"].iter().all(|it| !text.contains(it)), "{text}");
    }
}

#[test]
fn a_kit_gives_the_instructors_verdicts_without_the_model() {
    let (desk, _) = with_kit();
    desk.write("bo/main.py", RIGHT.replace("n + n", "n * n"));
    let verdicts = |assignment: &str| {
        let results = desk.run(&format!("grade {assignment} ada bo --format json"), "", 1).json();
        let tests = |it: &serde_json::Value| {
            let visible = it["tests"].as_array().unwrap().iter().take(3);
            Vec::from_iter(
                visible.map(|it| [&it["id"], &it["status"], &it["reason"]].map(Clone::clone)),
            )
        };
        Vec::from_iter(results["submissions"].as_array().unwrap().iter().map(tests))
    };
    let instructors = verdicts("task");
    std::fs::remove_dir_all(desk.path("task")).unwrap();
    assert_eq!(verdicts("ada/kit.zip"), instructors);

    let passed = check(&desk, "");
    assert_eq!((passed.code, passed.stderr.as_str()), (0, ""), "{}", passed.stdout);
    desk.write("ada/main.py", desk.read("bo/main.py"));
    let failed = check(&desk, "--only doubles");
    assert!(
        failed.code == 1 && failed.stdout.contains("gradeline check --only doubles"),
        "{}",
        failed.stdout
    );
    std::fs::remove_file(desk.path("ada/kit.zip")).unwrap();
    check(&desk, "").assert_refused("there is no kit in this folder");
}

#[test]
fn watching_checks_again_after_a_save() {
    let (desk, _) = with_kit();
    let mut command = desk.command("check --watch --only asks");
    command.current_dir(desk.path("ada")).env("NO_COLOR", "1");
    let mut session = rexpect::session::spawn_command(command, Some(120_000)).unwrap();
    assert!(session.exp_string("watching").unwrap().contains("1/1"));
    desk.write("ada/main.py", "print('Not yet')");
    assert!(session.exp_string("watching").unwrap().contains("0/1"));
}

#[test]
fn the_model_and_other_files_are_never_overwritten_or_handed_out() {
    let (desk, _) = with_kit();
    desk.attempt("bundle task --for students -o ada/main.py", "")
        .assert_refused("is no student kit");
    desk.attempt("bundle task --for students --include model", "")
        .assert_refused("part of the model");
    desk.attempt("bundle task --for students --include .", "").assert_refused("holds every test");
}

#[test]
fn the_cases_of_a_first_version_kit_open() {
    let desk = Desk::empty();
    let sample = include_str!("../data/assignment/recorded-cases.json");
    desk.write(
        "task/assignment.yaml",
        "run: python3 main.py\ntests: [{id: doubles, compare: {recorded: cases.json}}]",
    );
    desk.write("task/cases.json", sample);
    desk.write("ada/main.py", RIGHT);
    desk.write("bo/main.py", RIGHT.replace("n + n", "n * n"));
    desk.run("grade task ada", "", 0);
    desk.run("grade task bo", "", 1);
    desk.write("task/cases.json", &sample[..sample.len() / 2]);
    desk.attempt("grade task ada", "").assert_refused("these cases are damaged");
}
