//! A machine that is busy, full or unusual costs no student a point.

use std::process::Command;

use serde_json::{Value, json};

use crate::machine::*;

#[test]
fn waiting_for_a_core_does_not_count_but_resting_does() {
    let site = Site::new(Machine { has_one_core: true, ..THIS });
    site.write(
        "private/class/ada/main.py",
        "import time\nend = time.process_time() + 0.15\nwhile time.process_time() < end: pass",
    );
    site.write("private/class/ada/stuck.py", "import signal; signal.pause()");
    let mut tests: Vec<_> =
        (0..12).map(|it| json!({"id": format!("a{it}"), "dialogue": "..."})).collect();
    tests.push(json!({"id": "stuck", "run": "python3 stuck.py", "dialogue": "..."}));
    site.assign(
        &json!({"version": 1, "run": "python3 main.py", "limits": {"wall": "1s"}, "tests": tests}),
    );
    let results = site.grade(&["--jobs=13"]);
    assert_eq!(statuses(&results), [&["passed"; 12][..], &["failed"]].concat(), "{results}");
    assert_eq!(tests_of(&results)["stuck"]["reason"]["kind"], "time-limit");
}

#[test]
#[ignore = "needs root"]
fn as_root_a_full_disk_is_an_error_and_is_not_kept() {
    let site = Site::new(THIS);
    site.write(
        "private/class/ada/main.py",
        "import tempfile\nwith tempfile.TemporaryFile() as file: file.write(bytes(8 << 20))",
    );
    site.assign(
        &json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "dialogue": "..."}]}),
    );
    // The small disk exists only for this one command.
    let grade = |size: &str| -> Value {
        let script = format!("mount -t tmpfs -o size={size} none tmp && exec \"$@\"");
        let mut command: Command = site.command("unshare");
        command.args(["--mount", "sh", "-c", &script, "sh", env!("CARGO_BIN_EXE_gradeline")]);
        command.args(["grade", "private/assignment", "--class=private/class", "--out=private/out"]);
        command.output().unwrap();
        serde_json::from_slice(&std::fs::read(site.path("private/out/results.json")).unwrap())
            .unwrap()
    };
    let results = grade("4m");
    assert_eq!(statuses(&results), ["error"]);
    assert!(tests_of(&results)["t"]["reason"]["message"].as_str().unwrap().contains("is full"));
    assert_eq!(statuses(&grade("32m")), ["passed"]);
}

#[test]
#[ignore = "needs root"]
fn as_root_a_kernel_without_seccomp_flags_still_confines() {
    let site = Site::new(Machine { lacks_seccomp_flags: true, ..OLD_CONTAINER });
    site.write(
        "private/class/ada/main.py",
        "import socket\ntry: socket.socket()\nexcept PermissionError: print('refused')",
    );
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "dialogue": "refused"}]}));
    let results = site.grade(&[]);
    assert_eq!((&results["sandbox"], statuses(&results)), (&json!("user"), vec!["passed"]));
}

#[test]
#[ignore = "needs root"]
fn as_root_orphans_are_limited_and_killed_on_a_kernel_without_subreapers() {
    let site = Site::new(Machine { lacks_subreapers: true, ..OLD_CONTAINER });
    site.write(
        "private/class/ada/main.py",
        "import os, signal
if not os.fork():
    os.setsid()
    parent = os.getpid()
    if os.fork(): os._exit(0)
    while os.getppid() == parent: pass
    held = b'x' * (200 << 20)
signal.pause()",
    );
    let marker = site.path("marker");
    let test =
        json!({"id": "t", "args": [marker], "dialogue": "...", "limits": {"memory": "100MB"}});
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": [test]}));
    assert_eq!(tests_of(&site.grade(&[]))["t"]["reason"]["kind"], "memory-limit");
    assert_eq!(processes_with(&marker), [""; 0]);
}

/// Each side stays for a while, in real time, so that they would meet if they ran side by side.
#[test]
#[ignore = "needs root"]
fn as_root_a_hidden_test_can_leave_nothing_for_a_visible_one() {
    let site = Site::new(OLD_CONTAINER);
    let note = format!("/tmp/note{}", site.path("").file_name().unwrap().display());
    let linger = "import os, time\ndef linger():\n    while time.process_time() < 0.3: pass\n";
    let write =
        format!("{linger}open('{note}', 'a').write('secret'); os.chmod('{note}', 0o666); linger()");
    site.write("private/class/ada/write.py", write);
    site.write(
        "private/class/ada/read.py",
        format!("{linger}linger(); print(os.path.exists('{note}'))"),
    );
    let hidden = |id| json!({"id": id, "visibility": "hidden", "run": "python3 write.py", "dialogue": "..."});
    let visible = |id| json!({"id": id, "run": "python3 read.py", "dialogue": "False"});
    let tests = [visible("a"), hidden("b"), visible("c")];
    site.assign(&json!({"version": 1, "build": "python3 write.py", "tests": tests}));
    let results = site.grade(&["--jobs=3"]);
    assert_eq!((&results["sandbox"], statuses(&results)), (&json!("user"), vec!["passed"; 3]));
}
