//! The back end that macOS has: no sandbox, a quiet period and the real clock.

use std::fs::File;
use std::io::Read;
use std::process::{Child, Command};

use serde_json::{Value, json};

use crate::machine::*;

const GREETING: &str = "Name: <<Bo>>\nHi Bo\n";
const GREETER: &str = "print('Hi', input('Name: '))";

/// Each test is a Python program of its own, with its other keys. Gives each status, with the
/// reason's kind.
fn verdicts(site: &Site, programs: &[(&str, Value)]) -> Vec<String> {
    let test = |(index, (source, keys)): (usize, &(&str, Value))| {
        let id = format!("t{index:02}");
        site.write(&format!("private/class/ada/{id}.py"), source);
        let mut test = keys.clone();
        (test["run"], test["id"]) = (json!(format!("python3 {id}.py")), json!(id));
        test
    };
    let tests: Vec<_> = programs.iter().enumerate().map(test).collect();
    site.assign(&json!({"version": 1, "tests": tests}));
    let results = site.grade(&["--sandbox=limits", "--jobs=4"]);
    assert_eq!([&results["turns"], &results["clock"]], ["quiet-period", "real"]);
    let verdict = |test: &&Value| {
        test["reason"]["kind"].as_str().or(test["status"].as_str()).unwrap().to_owned()
    };
    tests_of(&results).values().map(verdict).collect()
}

#[test]
#[ignore = "needs ps"]
fn strangers_code_is_refused_with_a_pointer_to_a_container() {
    let site = Site::new(MAC);
    site.write("private/class/ada/main.py", GREETER);
    let tests = json!([{"id": "t", "dialogue": GREETING}]);
    site.assign(&json!({"version": 1, "run": "python3 main.py", "tests": tests}));
    let output = site.run(&["grade", "private/assignment", "--class=private/class"]);
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(3), "{message}");
    assert_eq!(message.matches("container").count(), 1, "{message}");
    assert!(message.contains("--sandbox limits"), "{message}");
}

#[test]
#[ignore = "needs ps"]
fn sound_programs_pass() {
    let greeting = json!({"dialogue": GREETING});
    let after = |code: &str| format!("import threading, time\n{code}\n{GREETER}");
    let compute = "lambda: all(time.process_time() < 0.6 for _ in iter(int, 1))";
    let turns = json!({"dialogue": "> <<x>>\n".repeat(12), "limits": {"wall": "2s"}});
    let long = format!("<<{}>>\n3000\n", "é".repeat(3000));
    let programs: [(&str, Value); _] = [
        (GREETER, greeting.clone()),
        (&after("time.sleep(1)"), greeting.clone()),
        (&after(&format!("t = threading.Thread(target={compute}); t.start(); t.join()")), greeting),
        ("for _ in range(12): input('> ')", turns),
        ("print(len(input()))", json!({"dialogue": long})),
        ("print(input() * 2)", json!({"stdin": "ab\n", "stdout": "abab\n"})),
        ("def double(n): return n * 2", json!({"call": "print(double(4))", "dialogue": "8"})),
    ];
    assert_eq!(verdicts(&Site::new(MAC), &programs), ["passed"; 7]);
}

#[test]
#[ignore = "needs ps"]
fn faults_fail_and_what_depends_on_time_goes_to_a_person() {
    let plain = json!({"dialogue": GREETING});
    let with = |key: &str, value: Value| json!({"dialogue": GREETING, key: value});
    let (wrong, sleepy) =
        (GREETER.replace("Hi", "Ho"), format!("import time; time.sleep(60)\n{GREETER}"));
    let spin = "import threading, time; got = []
threading.Thread(target=lambda: got.append(input('Name: ')), daemon=True).start()
while not got and time.process_time() < 2: pass";
    let programs: [(&str, Value); _] = [
        (&wrong, json!({"stdin": "Bo\n", "stdout": "Name: Hi Bo\n"})),
        ("input('Age: ')", plain.clone()),
        ("1 / 0", plain.clone()),
        ("while True: pass", with("limits", json!({"cpu": "500ms"}))),
        ("held = b'x' * (200 << 20); input()", with("limits", json!({"memory": "100MB"}))),
        (&sleepy, with("settle", json!("200ms"))),
        (spin, plain.clone()),
        (spin, with("limits", json!({"cpu": "500ms"}))),
        (&wrong, with("think", json!("200ms"))),
        (&wrong, with("date", json!("2024-02-29"))),
    ];
    let found = verdicts(&Site::new(MAC), &programs);
    assert_eq!(
        found[..5],
        ["wrong-output", "wrong-output", "crashed", "time-limit", "memory-limit"]
    );
    assert_eq!(found[5..], ["not-observed"; 5]);
}

#[test]
#[ignore = "needs ps"]
fn a_read_that_timed_out_while_the_grader_had_no_core_goes_to_a_person() {
    let program = "import os, select, signal
os.kill(os.getppid(), signal.SIGSTOP)
print('Name: ', end='', flush=True)
print('Hi ' + input() if select.select([0], [], [], 1.2)[0] else 'Too slow')
os.kill(os.getppid(), signal.SIGCONT)";
    let found = verdicts(&Site::new(MAC), &[(program, json!({"dialogue": GREETING}))]);
    assert_eq!(found, ["not-observed"]);
}

/// Its children hold a pipe open, so the pipe's end shows their death. One leaves the process
/// group if it has a second argument.
const PARENT: &str = "import os, signal, sys
signal.signal(signal.SIGHUP, signal.SIG_IGN)
pipe = os.open(sys.argv[1], os.O_WRONLY)
if not os.fork() and sys.argv[2:]: os.setsid()
os.write(pipe, b'!')
signal.pause()";

/// Gives the grader and the pipe, once both processes run.
fn start_parent(site: &Site, mut test: Value, more_args: &[&str]) -> (Child, File) {
    let pipe = site.path("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    site.write("private/class/ada/main.py", PARENT);
    test["args"] = json!([&[pipe.to_str().unwrap()], more_args].concat());
    site.assign(&json!({"version": 1, "run": ["python3", "main.py"], "tests": [test]}));
    let grader =
        site.spawn(&["grade", "private/assignment", "private/class/ada", "--sandbox=limits"]);
    let mut pipe = File::open(&pipe).unwrap();
    pipe.read_exact(&mut [0; 2]).unwrap();
    (grader, pipe)
}

#[test]
#[ignore = "needs ps"]
fn a_child_that_left_the_process_group_is_killed_too() {
    let site = Site::new(MAC);
    let test = json!({"id": "t", "dialogue": "...", "exit": "waiting"});
    let (mut grader, mut pipe) = start_parent(&site, test, &["leave"]);
    assert!(grader.wait().unwrap().success());
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
}

#[test]
#[ignore = "needs ps"]
fn a_killed_grader_leaves_no_process() {
    let site = Site::new(MAC);
    let test = json!({"id": "t", "stdin": "", "stdout": "", "limits": {"wall": "600s"}});
    let (mut grader, mut pipe) = start_parent(&site, test, &[]);
    grader.kill().unwrap();
    grader.wait().unwrap();
    assert_eq!(pipe.read(&mut [0]).unwrap(), 0);
}
