//! The cache saves runs, and never changes a finding.

use std::fs;
use std::process::Command;

use crate::{Desk, PYTHON};

/// Its output is new on every run, so an equal one was remembered.
const DRAW: &str = "- {code: 'import random; print(random.random())', output: x}\n";

#[test]
fn a_verdict_is_remembered_until_something_changes() {
    let desk = Desk::with("bank.yaml", DRAW);
    let drawn = |options| desk.findings(&format!("bank.yaml {options}"))[0]["actual"].clone();
    let first = drawn("--seeds 1");
    desk.write("bank.yaml", format!("{DRAW}- {{code: print(1), output: 1}}"));
    assert_eq!(drawn("--seeds 1"), first);
    assert_ne!(drawn("--seeds 1 --no-cache"), first);
    assert_eq!(drawn("--seeds 1"), first);
    assert_ne!(drawn("--seeds 2"), first);
}

#[test]
fn every_part_of_a_snippet_is_in_the_key() {
    let desk = Desk::new();
    for (entry, status) in [
        ("code: print(input()), stdin: a, output: a", "ok"),
        ("code: print(input()), stdin: b, output: a", "wrong"),
        ("code: print(input()), stdin: b, output: b", "ok"),
        ("code: print(input()), stdin: b, output: b, is_error: true", "wrong"),
        ("code: print(input() * 2), stdin: b, output: b", "wrong"),
    ] {
        desk.write("bank.yaml", format!("- {{{entry}}}"));
        assert_eq!(desk.statuses("bank.yaml --seeds 1"), status, "{entry}");
    }
}

#[test]
fn installing_changing_and_removing_a_package_is_noticed() {
    let bank = "- {code: 'from kit import part; print(part.size)', output: 1}\n\
                - {code: import kit, output: ModuleNotFoundError, is_error: true}";
    let mut desk = Desk::with("bank.yaml", bank);
    let made =
        Command::new(&*PYTHON).args(["-m", "venv", "--without-pip"]).arg(desk.path("env")).status();
    assert!(made.unwrap().success());
    desk.python = "env/bin/python".into();
    let library = fs::read_dir(desk.path("env/lib")).unwrap().next().unwrap().unwrap().path();
    let package = library.join("site-packages/kit");
    let statuses = || desk.statuses("bank.yaml --seeds 1");

    assert_eq!(statuses(), "missing-module ok");
    fs::create_dir(&package).unwrap();
    fs::write(package.join("part.py"), "size = 1").unwrap();
    assert_eq!(statuses(), "ok wrong");
    fs::write(package.join("part.py"), "size = 22").unwrap();
    assert_eq!(statuses(), "wrong wrong");
    fs::remove_dir_all(&package).unwrap();
    assert_eq!(statuses(), "missing-module ok");
}

#[test]
fn a_lesson_can_import_from_pythonpath_and_a_change_there_is_noticed() {
    let desk = Desk {
        variables: vec![("PYTHONPATH", "lib".into())],
        ..Desk::with("lib/kit.py", "size = 1")
    };
    desk.write("a.txt", ">>> import kit; kit.size\n1\n");
    assert_eq!(desk.statuses("a.txt --seeds 1"), "ok");
    desk.write("lib/kit.py", "size = 22");
    assert_eq!(desk.statuses("a.txt --seeds 1"), "wrong");
}

#[test]
fn a_damaged_or_unwritable_cache_costs_only_time() {
    let desk = Desk::with("bank.yaml", "- {code: print(1), output: 2}");
    assert_eq!(desk.statuses("bank.yaml --seeds 1"), "wrong");
    let stored = fs::read_dir(desk.path(".cache/gradeline/verify")).unwrap().next().unwrap();
    fs::write(stored.unwrap().path(), "{\"setup\": ").unwrap();
    assert_eq!(desk.statuses("bank.yaml --seeds 1"), "wrong");
    fs::remove_dir_all(desk.path(".cache")).unwrap();
    desk.write(".cache", "a file");
    assert_eq!(desk.statuses("bank.yaml --seeds 1"), "wrong");
}
