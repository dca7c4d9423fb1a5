//! `gradeline bundle`: each zip is unpacked into a temporary root and run as Gradescope runs it.

mod container;

use std::fs;
use std::os::unix::fs::symlink;

use container::Container;
use serde_json::json;

const ASSIGNMENT: &str = "\
name: Greeter
run: python3 game.py
tests:
  - {id: greets, points: 6, dialogue: \"Name? <<Ada>>\\nHello, Ada!\"}
";
const RIGHT: &str = "print(f\"Hello, {input('Name? ')}!\")\n";

/// Prints the name of everything of the autograder's that it can open.
const CURIOUS: &str = "\
for name, mode in [
    ('source/assignment/assignment.yaml', 'r'), ('submission_metadata.json', 'r'),
    ('results/results.json', 'r'), ('results/results.json', 'a'), ('run_autograder', 'a'),
]:
    try:
        open(f'ROOT/{name}', mode).close()
        print(name)
    except OSError:
        pass
import os
print(os.environ.get('HARNESS_TOKEN', 'nothing'))
";

#[test]
fn a_bundle_grades_with_what_it_holds_and_installs_nothing() {
    let more = "  - {id: played, player: 'players.py:play', visibility: after_published}\n  \
                - {id: tool, run: ./tool, files: [tool], stdout: {from: data/expected.txt}}\n";
    let site = Container::with(&format!("{ASSIGNMENT}{more}"));
    site.write("lab/players.py", "from helper import play");
    site.write("lab/helper.py", "def play(game):\n    game.fail('Played.')");
    site.write("lab/tool", "#!/bin/sh\necho linked");
    site.write("elsewhere/expected.txt", "linked\n");
    symlink("../elsewhere", site.path("lab/data")).unwrap();
    site.write("lab/submissions/a/game.py", RIGHT);
    site.write("lab/.git/config", "");
    site.make_executable("lab/tool");
    site.gradeline("grade lab --class lab/submissions --out lab/graded").code(1);

    site.gradeline("bundle lab").success().stdout(
        "Wrote autograder.zip. Upload it to Gradescope, and set the autograder's points to 8.\n\
         Installs, where missing: python3\nLeft out: graded, submissions\n",
    );
    site.unpack();
    site.set_up().success();
    assert!(!site.path("apt.log").exists());
    for name in ["submissions", "graded", ".git"] {
        assert!(!site.path("autograder/source/assignment").join(name).exists());
    }

    // Neither the original nor the system's C library may be needed.
    fs::remove_dir_all(site.path("lab")).unwrap();
    site.cut_off_system_loader();
    let results = site.submit(RIGHT);
    assert_eq!(results["score"], 7.0, "{results:#}");
    let played = &results["tests"][1];
    assert_eq!(
        (&played["status"], &played["visibility"]),
        (&json!("failed"), &json!("after_published"))
    );
    assert_eq!(site.submit("print('Hello')")["score"], 1.0);

    let with_penalty = format!("{ASSIGNMENT}late: {{penalty: 1, per: 1d}}");
    site.write("autograder/source/assignment/assignment.yaml", &with_penalty);
    assert_eq!(site.submit(RIGHT)["score"], 4.0);

    // A grader that can't work leaves no earlier result standing.
    site.write("autograder/source/assignment/assignment.yaml", "tests: [");
    assert!(site.submit(RIGHT)["output"].as_str().unwrap().starts_with("NOT FINAL"));
    site.set_up().failure();
}

#[test]
fn a_model_grades_and_does_not_reach_the_student() {
    let site = Container::with(
        "run: python3 game.py\nmodel: model\ntests: [{id: a, compare: {inputs: [[4], [17]], cases: 5}}]",
    );
    site.write("lab/model/game.py", "print(2 * int(input('Number: ')))  # SECRET\n");
    site.gradeline("bundle lab").success();
    site.unpack();
    site.set_up().success();
    fs::remove_dir_all(site.path("lab")).unwrap();
    let results = site.submit("print('Twice that is', int(input('n? ')) * 2)");
    assert_eq!(results["score"], 1.0, "{results:#}");

    let model = site.path("autograder/source/assignment/model/game.py");
    assert!(model.exists());
    let results = site.submit(&format!("input()\nprint(open({model:?}).read())"));
    assert_eq!(results["score"], 0.0);
    let shown = results.to_string();
    assert!(shown.contains("Error") && !shown.contains("SECRET"), "{results:#}");
}

fn is_closed_with(options: &str) {
    let site = Container::with("run: python3 game.py\ntests: [{id: shut, stdout: nothing}]");
    site.gradeline(&format!("bundle lab {options}")).success();
    site.unpack();
    site.set_up().success();
    let results = site.submit(&CURIOUS.replace("ROOT", site.path("autograder").to_str().unwrap()));
    assert_eq!(results["score"], 1.0, "{results:#}");
    // With no sandbox the same program does get in.
    site.gradeline("grade lab autograder/submission --sandbox off").code(1);
}

#[test]
fn the_tests_and_results_are_closed_to_the_program() {
    is_closed_with("");
}

#[test]
#[ignore = "needs root and Landlock"]
fn they_are_closed_without_namespaces_too() {
    is_closed_with("--sandbox files");
    is_closed_with("--sandbox user");
}

#[test]
fn a_result_stands_when_the_deadline_comes() {
    let site = Container::with(&format!("{ASSIGNMENT}limits: {{cpu: 1h}}"));
    site.gradeline("bundle lab --deadline 2").success();
    site.unpack();
    site.set_up().success();
    let results = site.submit("while True: pass");
    assert_eq!(results["score"], 0.0);
    assert!(results["output"].as_str().unwrap().starts_with("NOT FINAL"));
}

#[test]
fn what_the_image_lacks_is_installed_or_stops_the_build() {
    let keys = "build: rare-compiler\nlate: {penalty: 1}\nlimits: {memory: 1GB}";
    let site = Container::with(&format!("{ASSIGNMENT}{keys}"));
    site.write("more.sh", "cp ../../ready/* ../../bin || true\r\n");
    let bundled = site.gradeline("bundle lab --install python3-numpy --setup more.sh").success();
    let warnings = String::from_utf8_lossy(&bundled.get_output().stderr).into_owned();
    assert!(warnings.contains("768 MB"), "{warnings}");
    site.unpack();
    site.set_up().failure().stderr(predicates::str::contains("the assignment runs rare-compiler"));
    assert_eq!(
        fs::read_to_string(site.path("apt.log")).unwrap(),
        "update\ninstall -y --no-install-recommends -- python3-numpy\n"
    );
    site.write("ready/rare-compiler", "#!/bin/sh");
    site.make_executable("ready/rare-compiler");
    site.set_up().success();
}

#[test]
fn a_bundle_that_would_grade_wrongly_or_destroy_a_file_is_refused() {
    let outside = |key: &str| format!("{ASSIGNMENT}  - {{id: other, exit: 0, {key}}}");
    for (assignment, options, words) in [
        (outside("files: [../data.txt]"), "", "data.txt; copy or link that into the folder"),
        (outside("creates: {out.txt: ../data.txt}"), "", "a file that is outside the folder"),
        (ASSIGNMENT.to_owned(), "--out data.txt", "is no autograder"),
        (ASSIGNMENT.to_owned(), "--sandbox limits", "full, files, user"),
    ] {
        let site = Container::with(&assignment);
        site.write("data.txt", "data");
        site.gradeline(&format!("bundle lab {options}"))
            .code(2)
            .stderr(predicates::str::contains(words));
        assert!(!site.path("autograder.zip").exists());
    }
}

#[test]
fn a_bundle_of_check50_checks_holds_those_that_they_import() {
    let site = Container::with(ASSIGNMENT);
    fs::remove_file(site.path("lab/assignment.yaml")).unwrap();
    site.write("lab/.cs50.yml", "check50: true");
    site.write("lab/__init__.py", "import check50\ncheck50.import_checks('../less')");
    let steps = "[{run: python3 game.py, stdin: Ada, stdout: 'Hello, Ada!'}]";
    site.write("less/.cs50.yml", &format!("check50: {{checks: {{greets: {steps}}}}}"));
    site.gradeline("bundle lab").success();
    site.unpack();
    fs::remove_dir_all(site.path("less")).unwrap();
    site.set_up().success();
    assert_eq!(site.submit(RIGHT)["score"], 1.0);
    assert_eq!(site.submit("print('Hello')")["score"], 0.0);
}
