//! Neither our clock nor the moment at which we type fails a correct program.

use serde_json::{Value, json};

use crate::machine::*;

const GREETING: &str = "Name?\n<<Bo>>\nHi Bo\n";

/// Each test has a program of its own: its file's name, its source and its other keys.
fn grade(top: Value, programs: &[(&str, &str, Value)]) -> Value {
    let site = Site::new(THIS);
    let test = |(name, source, keys): &(&str, &str, Value)| {
        site.write(&format!("private/class/ada/{name}"), source);
        let (id, extension) = name.split_once('.').unwrap();
        let run = match extension {
            "py" => format!("python3 {name}"),
            "js" => format!("node {name}"),
            "java" => format!("java {name}"),
            _ => format!("cc -o main {name} && ./main"),
        };
        let mut test = keys.clone();
        (test["id"], test["run"]) = (json!(id), json!(run));
        test
    };
    let mut assignment = top;
    assignment["tests"] = programs.iter().map(test).collect();
    assignment["version"] = json!(1);
    site.assign(&assignment);
    site.grade(&[])
}

#[test]
fn a_prompt_is_answered_before_the_programs_own_time_out() {
    let timer = "import os, threading
timer = threading.Timer(2, os._exit, [0]); timer.start()
print('Name?'); name = input(); timer.cancel(); print('Hi', name)";
    let queue = "import queue, threading
lines = queue.Queue(); print('Name?')
threading.Thread(target=lambda: lines.put(input()), daemon=True).start()
print('Hi', lines.get(timeout=1))";
    let results = grade(
        json!({}),
        &[
            ("a.py", timer, json!({"dialogue": GREETING})),
            ("b.py", queue, json!({"dialogue": GREETING})),
            ("c.py", timer, json!({"dialogue": GREETING, "think": "5s"})),
            ("d.py", &timer.replace("Hi", "Bye"), json!({"dialogue": GREETING})),
        ],
    );
    assert_eq!(statuses(&results), ["passed", "passed", "failed", "failed"], "{results}");
}

#[test]
#[ignore = "needs Node and Java"]
fn an_animation_is_awaited_and_a_polling_loop_is_answered() {
    let dots = "const io = require('readline').createInterface(process.stdin, process.stdout);
let left = 12;
const dots = setInterval(() => {
  process.stdout.write('.');
  if (--left) return;
  clearInterval(dots);
  io.question('\\nName?\\n', name => { console.log('Hi ' + name); io.close(); });
}, 400);
process.stdout.write('Loading');";
    let polls = r#"public class Polls { public static void main(String[] words) throws Exception {
    System.out.println("Name?");
    for (int left = 100; System.in.available() == 0; left--) { if (left == 0) return; Thread.sleep(50); }
    System.out.println("Hi " + new java.util.Scanner(System.in).nextLine());
} }"#;
    let results = grade(
        json!({"limits": {"cpu": "30s"}}),
        &[
            ("dots.js", dots, json!({"dialogue": "...\n<<Bo>>\nHi Bo\n"})),
            ("Polls.java", polls, json!({"dialogue": GREETING})),
        ],
    );
    assert_eq!(statuses(&results), ["passed"; 2], "{results}");
}

#[test]
fn the_date_is_the_assignments_or_the_tests_and_files_are_older() {
    let source = "import os, threading, time
threading.Event().wait(30)
print(time.strftime('%a %F'), 0 < time.time() - os.path.getmtime(__file__) < 120)";
    let results = grade(
        json!({"date": "2024-02-29"}),
        &[
            ("a.py", source, json!({"dialogue": "Thu 2024-02-29 True"})),
            (
                "b.py",
                source,
                json!({"date": "1999-12-31 23:59", "dialogue": "Fri 1999-12-31 True"}),
            ),
            (
                "c.py",
                source,
                json!({"date": "2099-12-31 23:59:45", "dialogue": "Fri 2100-01-01 True"}),
            ),
        ],
    );
    assert_eq!(statuses(&results), ["passed"; 3], "{results}");
}

#[test]
fn dividing_by_whole_milliseconds_passes() {
    let ticks = r#"#include <stdio.h>
#include <time.h>
int main(void) {
    clock_t began = clock();
    for (volatile int step = 0; step < 9000000; step++);
    printf("%ld\n", 9000000 / ((clock() - began) * 1000 / CLOCKS_PER_SEC));
}"#;
    let timed = "import time; began = time.perf_counter(); sum(range(10**6))
print(10**6 // int((time.perf_counter() - began) * 1000))";
    let keys = json!({"dialogue": "{{rate:int}}"});
    let results = grade(
        json!({}),
        &[
            ("a.c", ticks, keys.clone()),
            ("b.py", timed, keys.clone()),
            ("c.py", "import random, threading, time; sum(range(10**6)); print(1 // 0)", keys),
        ],
    );
    assert_eq!(statuses(&results), ["passed", "passed", "failed"], "{results}");
}
