//! What gradeline says on a machine that is not safe.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Output;

use serde_json::json;

use crate::machine::*;

const GRADE: [&str; 3] = ["grade", "private/assignment", "private/class/ada"];

fn simple(machine: Machine, run: &str) -> Site {
    let site = Site::new(machine);
    site.write("private/class/ada/main.sh", "echo hello");
    site.assign(&json!({"version": 1, "run": run, "tests": [{"id": "t", "dialogue": "hello"}]}));
    site
}

fn says(output: &Output, code: i32, phrases: &[&str]) {
    let text =
        String::from_utf8_lossy(&[output.stdout.as_slice(), &output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(code), "{text}");
    assert!(phrases.iter().all(|phrase| text.contains(phrase)), "{text}");
}

#[test]
fn a_level_that_the_machine_lacks_is_an_error() {
    let site = simple(CONTAINER, "sh main.sh");
    says(
        &site.run(&[&GRADE[..], &["--sandbox=full"]].concat()),
        3,
        &["level `full`", "user namespaces"],
    );
}

#[test]
fn a_missing_interpreter_is_an_error_and_no_zero() {
    for run in ["no-such-language main.sh", "cd . && no-such-language main.sh"] {
        let results = simple(THIS, run).grade(&[]);
        assert_eq!(tests_of(&results)["t"]["status"], "error");
        assert!(results["submissions"][0]["score"].is_null());
    }
}

#[test]
fn doctor_really_tries_the_protections() {
    let site = Site::new(THIS);
    says(
        &site.run(&["doctor"]),
        0,
        &["ok   reading files", "ok   the network", "ok   signals", "follows the virtual clock"],
    );
    says(
        &site.run(&["doctor", "--sandbox=off"]),
        1,
        &["gap  reading files", "gap  changing modes", "gap  the network", "gap  signals"],
    );
}

#[test]
#[ignore = "needs root"]
fn as_root_grade_refuses_limits_and_verify_warns() {
    let site = simple(BARE, "sh main.sh");
    says(
        &site.run(&GRADE),
        3,
        &["`full` is missing", "no Landlock", "needs root", "--sandbox limits"],
    );
    says(&site.run(&[&GRADE[..], &["--sandbox=limits"]].concat()), 0, &[]);
    says(&site.run(&["doctor"]), 1, &["gap  full", "gap  reading files", "ok   the network"]);
    site.write("bank.yaml", "- {code: print(1), output: '1'}");
    says(&site.run(&["verify", "--no-cache", "bank.yaml"]), 0, &["warning", "`limits`"]);
}

#[test]
#[ignore = "needs root"]
fn as_root_user_is_refused_when_that_uid_reaches_too_much_or_too_little() {
    let site = simple(OLD_CONTAINER, "sh main.sh");
    says(&site.run(&GRADE), 0, &[]);
    says(&site.run(&[&GRADE[..], &["--out=results"]].concat()), 3, &["mkdir -p -m 700"]);
    let shell = site.path("private/shell");
    fs::copy("/bin/sh", &shell).unwrap();
    site.assign(&json!({"version": 1, "run": [shell, "main.sh"], "tests": [{"id": "t", "dialogue": "hello"}]}));
    says(&site.run(&GRADE), 3, &["can't reach", "private/shell", "chmod o+x"]);
    fs::set_permissions(site.path("private"), Permissions::from_mode(0o755)).unwrap();
    says(
        &site.run(&GRADE),
        3,
        &["any user can read", "private/assignment", "private/class/ada", "chmod o-rwx"],
    );
}
