//! Correct programs pass and replay at every level.

use std::process::Command;

use serde_json::{Value, json};

use crate::machine::*;

const DICE: &str = "Name: <<Zoë>>\nZoë rolls {{roll:int}} after 90 s\nAgain? <<no>>\nBye\n";
const BUSY: &str = "3 7\nTrue student\n<<line>>\nline\n";

fn site_with(machine: Machine, runs: &[(&str, &str)]) -> Site {
    let site = Site::new(machine);
    site.copy_files("fixtures/programs/dice", "private/class/ada");
    let test = |(id, run): &(&str, &str)| json!({"id": id, "run": run, "dialogue": if *id == "busy" { BUSY } else { DICE }});
    let tests: Vec<_> = runs.iter().map(test).collect();
    site.assign(&json!({"version": 1, "build": "cc -o dice-c dice.c", "think": "60s", "limits": {"cpu": "30s", "wall": "120s"}, "tests": tests}));
    site
}

fn passing(site: &Site, options: &[&str]) -> Value {
    let results = site.grade(options);
    for (id, test) in tests_of(&results) {
        assert_eq!(test["status"], "passed", "{id} at {}: {test}", results["sandbox"]);
    }
    assert_eq!([&results["turns"], &results["clock"]], ["exact", "virtual"]);
    results
}

#[test]
fn threads_subprocesses_and_temporary_files_work_here() {
    passing(&site_with(THIS, &[("busy", "python3 busy.py"), ("c", "./dice-c")]), &[]);
}

#[test]
#[ignore = "needs root, Ruby, Node and Java"]
fn as_root_seven_languages_pass_and_replay_at_every_level() {
    let built = tempfile::tempdir().unwrap();
    let rustc = Command::new("rustc")
        .args(["fixtures/programs/dice/dice.rs", "--out-dir"])
        .arg(built.path())
        .status();
    assert!(rustc.unwrap().success());
    let runs = [
        ("python", "python3 dice.py"),
        ("ruby", "ruby dice.rb"),
        ("c", "./dice-c"),
        ("rust", "./dice"),
        ("shell", "sh dice.sh"),
        ("node", "node dice.js"),
        ("java", "java Dice.java"),
        ("busy", "python3 busy.py"),
    ];
    let mut first = None;
    for (machine, level) in [
        (LAPTOP, "full"),
        (LAPTOP_WITHOUT_NAMESPACES, "files"),
        (CONTAINER, "files"),
        (OLD_CONTAINER, "user"),
        (BARE, "limits"),
    ] {
        let site = site_with(machine, &runs);
        site.copy_files(built.path().to_str().unwrap(), "private/class/ada");
        let results = passing(&site, &["--sandbox", level]);
        let transcripts = ["python", "ruby", "c", "rust", "shell"]
            .map(|id| tests_of(&results)[id]["transcript"].clone());
        assert_eq!(first.get_or_insert_with(|| transcripts.clone()), &transcripts, "{machine:?}");
    }
}

#[test]
fn a_script_of_a_virtual_environment_finds_its_python_and_packages() {
    let site = Site::new(THIS);
    let environment = site.path("environment");
    let made = Command::new("python3")
        .args(["-m", "venv", "--without-pip", "--copies"])
        .arg(&environment)
        .status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(environment.join("lib")).unwrap().next().unwrap().unwrap();
    std::fs::write(version.path().join("site-packages/greeting.py"), "print('hello')").unwrap();
    let script = site
        .write("tools/greet", format!("#!{}/bin/python3\nimport greeting", environment.display()));
    assert!(Command::new("chmod").arg("+x").arg(&script).status().unwrap().success());
    site.write("private/class/ada/notes.txt", "");
    site.assign(
        &json!({"version": 1, "run": [script], "tests": [{"id": "t", "dialogue": "hello"}]}),
    );
    passing(&site, &[]);
}

#[test]
fn the_portable_fallback_grades_and_says_that_it_was_used() {
    let site = Site::new(THIS);
    site.write(
        "private/class/ada/main.py",
        "import time\nname = input('Name: ')\ntime.sleep(0.5)\nprint('Hi', name)\ninput('> ')",
    );
    let tests = json!([{"id": "t", "dialogue": "Name: <<Bo>>\nHi Bo\n> <<>>"}]);
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": tests}));
    let results = site.grade(&["--portable"]);
    assert_eq!([&results["turns"], &results["clock"]], ["quiet-period", "real"]);
    assert_eq!(tests_of(&results)["t"]["status"], "passed");
}

#[test]
fn a_static_program_is_not_failed_for_its_clock() {
    let site = Site::new(THIS);
    site.copy_files("fixtures/programs/dice", "private/class/ada");
    let tests = json!([{"id": "t", "dialogue": DICE}]);
    site.assign(&json!({"version": 1, "build": "cc -static -o dice dice.c", "run": "./dice", "think": "60s", "tests": tests}));
    let source = std::fs::read_to_string("fixtures/programs/dice/dice.c").unwrap();
    site.write("private/class/ada/dice.c", source.replace("sleep(30);", ""));
    let results = site.grade(&[]);
    let test = tests_of(&results)["t"];
    assert_eq!(
        (&test["status"], &results["submissions"][0]["review"]),
        (&json!("blocked"), &json!(true))
    );
    assert!(test["reason"]["message"].as_str().unwrap().contains("statically linked"));
}
