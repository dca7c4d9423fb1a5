//! A warm start can't be told from a cold one, and carries nothing from one program to the next.

use serde_json::{Value, json};

use crate::machine::*;

const PYTHON_FACTS: &str = r#"
import atexit, gc, os, random, resource, signal, subprocess, sys, threading, time, uuid
class Last:
    def __del__(self): print("deleted")
def depth():
    try: return 1 + depth()
    except RecursionError: return 0
last, unclosed = Last(), open("unclosed.txt", "w")
unclosed.write("kept")
print(object(), id(bytes(1 << 20)), hash("a"), set("abcdef"), depth(), gc.get_count())
print(sys.argv, sys.path, sorted(sys.modules), sorted(vars(sys.modules["__main__"])), __file__)
print(os.getpid(), os.getppid(), os.getsid(0), os.getcwd(), dict(os.environ), os.umask(0))
print(os.listdir("/proc/self/fd"), os.listdir("/run/host"), os.listdir("/tmp"), os.listdir("/"))
print([it for it in open("/proc/self/status") if it.startswith(("Name", "SigBlk", "SigIgn", "Cap", "NoNew", "Seccomp"))])
print([resource.getrlimit(it) for it in range(16)], sys.stdout.line_buffering, sys.stdin.isatty())
print(random.random(), uuid.uuid4(), time.time(), time.monotonic(), os.stat(__file__).st_mtime)
print(subprocess.run([sys.executable, "-c", "print(hash('b'))"], capture_output=True).stdout)
threading.Timer(5, lambda: print(threading.get_native_id(), time.time())).start()
atexit.register(print, "at exit")
raise KeyError(input("> "))
"#;

const RUBY_FACTS: &str = r#"
require "timeout"
p Object.new, "a".hash, $$, $0, ARGV, rand, Random.new.rand, Time.now, Dir["/proc/self/fd/*"], $LOADED_FEATURES
at_exit { puts "at exit" }
Thread.new { sleep 3; p Time.now }.join
p((Timeout.timeout(1) { sleep 2 } rescue $!.class))
raise gets
"#;

/// Grades the class, warm and cold. Gives the submissions, and how many starts were warm.
fn both_ways(site: &Site) -> (Vec<Value>, usize) {
    let command = ["grade", "private/assignment", "--class=private/class", "--format=json"];
    let [warm, cold] =
        [&["--jobs=1", "--verbose"][..], &["--cold"]].map(|it| site.run(&[&command, it].concat()));
    let log = String::from_utf8_lossy(&warm.stderr).into_owned();
    let [warm, cold]: [Value; 2] =
        [warm, cold].map(|it| serde_json::from_slice(&it.stdout).expect(&log));
    assert_eq!(warm["submissions"], cold["submissions"]);
    assert_eq!(cold["start"], "cold");
    // Only this level has warm starts, and a test that needs root checks that they come.
    let is_full = warm["sandbox"] == "full";
    assert_eq!(warm["start"], if is_full { "warm" } else { "cold" });
    (warm["submissions"].as_array().unwrap().clone(), log.matches("the start is warm").count())
}

fn output_of(test: &Value) -> String {
    test["transcript"].as_array().unwrap().iter().filter_map(|it| it["output"].as_str()).collect()
}

fn site_with(machine: Machine, file: &str, source: &str, assignment: &Value) -> Site {
    let site = Site::new(machine);
    site.write(&format!("private/class/ada/{file}"), source);
    site.assign(assignment);
    site
}

#[test]
#[ignore = "needs root"]
fn as_root_python_sees_no_difference() {
    let tests = json!([
        {"id": "terminal", "args": ["a b"], "dialogue": "...\n> <<x>>\n...", "creates": {"unclosed.txt": "kept"}},
        {"id": "pipes", "stdin": "x\n", "stdout": "..."},
        {"id": "call", "call": "object(), random.random(), time.time()", "returns": "1"},
    ]);
    let assignment = json!({"version": 1, "run": "python3 main.py", "tests": tests});
    for machine in [THIS, LAPTOP] {
        let (class, warm) = both_ways(&site_with(machine, "main.py", PYTHON_FACTS, &assignment));
        let printed = output_of(&class[0]["tests"][0]);
        assert!(
            printed.contains("KeyError: 'x'") && printed.ends_with("at exit\ndeleted\n"),
            "{printed}"
        );
        assert!(warm >= 3);
    }
}

#[test]
#[ignore = "needs root and Ruby"]
fn as_root_ruby_sees_no_difference() {
    let tests = json!([
        {"id": "terminal", "dialogue": "...\n<<x>>\n..."},
        {"id": "call", "call": "[Object.new.inspect, rand]", "returns": "1"},
    ]);
    let assignment = json!({"version": 1, "run": "ruby main.rb", "tests": tests});
    let (class, warm) = both_ways(&site_with(THIS, "main.rb", RUBY_FACTS, &assignment));
    assert!(output_of(&class[0]["tests"][0]).contains("Timeout::Error"), "{}", class[0]);
    // A test that fails may be tried again.
    assert!(warm >= 2);
}

#[test]
#[ignore = "needs root"]
fn as_root_a_students_own_modules_still_come_first() {
    let assignment =
        json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "dialogue": "own"}]});
    let site = site_with(LAPTOP, "main.py", "import random", &assignment);
    site.write("private/class/ada/random.py", "print('own')");
    // Python reads this folder before it comes to the script.
    site.write("private/class/bo/main.py", "");
    for minor in 8..20 {
        let folder = format!("private/class/bo/.local/lib/python3.{minor}/site-packages");
        site.write(&format!("{folder}/usercustomize.py"), "print('own')");
    }
    let (class, _) = both_ways(&site);
    assert_eq!([&class[0]["score"], &class[1]["score"]], [1.0, 1.0]);
}

#[test]
#[ignore = "needs root"]
fn as_root_an_interpreter_that_a_fork_would_change_starts_cold() {
    for (start_up, wanted) in [
        ("import math", 1),
        (
            "import threading; threading.Thread(target=threading.Event().wait, daemon=True).start()",
            0,
        ),
        ("file = open(__file__)", 0),
        ("import mmap; shared = mmap.mmap(-1, 4096)", 0),
        ("print('hello')", 0),
        ("open('note.txt', 'w').close()", 0),
        ("import os; has_data = os.path.exists('data/a.txt')", 0),
        ("import os; has_more = os.path.exists('more.txt')", 1),
    ] {
        let tests = json!([{"id": "t", "dialogue": "nothing"}]);
        let assignment = json!({"version": 1, "run": "python3 main.py", "stand_ins": "libraries", "tests": tests});
        let source = "import os, sitecustomize; print(sorted(os.listdir()), getattr(sitecustomize, 'has_data', 0))";
        let site = site_with(THIS, "main.py", source, &assignment);
        site.write("private/class/ada/data/a.txt", "");
        site.write("private/assignment/libraries/sitecustomize.py", start_up);
        assert_eq!(both_ways(&site).1, wanted, "{start_up}");
    }
}

#[test]
#[ignore = "needs root"]
fn as_root_a_machine_that_refuses_forks_starts_cold_and_says_so() {
    let tests = json!([{"id": "t", "dialogue": "1"}]);
    let assignment = json!({"version": 1, "run": "python3 main.py", "tests": tests});
    let machine = Machine { lacks_clone3: true, ..THIS };
    let results = site_with(machine, "main.py", "print(1)", &assignment).grade(&[]);
    assert_eq!([&results["sandbox"], &results["start"]], ["full", "cold"]);
    assert_eq!(statuses(&results), ["passed"]);
}

#[test]
fn a_program_finds_nothing_of_the_one_before() {
    let leaves = r#"
import os, socket, sys
sys.mark = "Mark of " + "ada"
open(os.environ["TMPDIR"] + "/left", "w").write(sys.mark)
try:
    server = socket.create_server(("127.0.0.1", 4000))
    client = socket.create_connection(("127.0.0.1", 4000))
    server.accept()[0].close()
except PermissionError: pass
print("Expected words")
"#;
    let seeks = r#"
import os, re, socket
marks, found = re.compile(rb"Mark[ ]of[ ]ada|Expected[ ]words"), os.listdir(os.environ["TMPDIR"])
with open("/proc/self/mem", "rb", 0) as memory:
    for span, access in (line.split()[:2] for line in open("/proc/self/maps").readlines()):
        start, end = (int(it, 16) for it in span.split("-"))
        if access.startswith("rw"):
            memory.seek(start)
            found += marks.findall(memory.read(end - start))
try:
    socket.socket().bind(("127.0.0.1", 4000))
    found += [it for it in open("/proc/net/dev").read().split("lo:")[1].split() if it != "0"]
except PermissionError: pass
print("found", found)
"#;
    let assignment = json!({"version": 1, "run": "python3 main.py", "tests": [{"id": "t", "dialogue": "Expected words"}]});
    let site = site_with(THIS, "main.py", leaves, &assignment);
    for (name, source) in [("bo", seeks), ("cy", leaves), ("di", seeks), ("ed", seeks)] {
        site.write(&format!("private/class/{name}/main.py"), source);
    }
    let (class, _) = both_ways(&site);
    let printed: Vec<_> = class.iter().map(|it| output_of(&it["tests"][0])).collect();
    let (left, none) = ("Expected words\n", "found []\n");
    assert_eq!(printed, [left, none, left, none, none]);
}
