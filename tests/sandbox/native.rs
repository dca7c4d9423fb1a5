//! Sanitizers, valgrind and other C libraries behave as they do outside.

use serde_json::{Value, json};

use crate::machine::*;

/// With an argument, it leaks.
const GREETER: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
int main(int count, char **words) {
    time_t began = time(NULL);
    for (int round = 0; round < 9; round++) {
        char *block = malloc(40);
        if (count == 1) free(block);
    }
    printf("Name: ");
    fflush(stdout);
    char name[40];
    if (scanf("%39s", name) != 1) return 2;
    sleep(60);
    printf("%s waited %ld s\n", name, (long)(time(NULL) - began));
}
"#;
const DIALOGUE: &str = "Name: <<Bo>>\nBo waited 60 s\n";

fn grade(machine: Machine, options: &[&str], build: &str, run: &str) -> Value {
    let site = Site::new(machine);
    site.write("private/class/ada/main.c", GREETER);
    let tests = json!([
        {"id": "leaks", "args": ["leak"], "dialogue": DIALOGUE},
        {"id": "sound", "dialogue": DIALOGUE},
    ]);
    site.assign(&json!({"version": 1, "build": build, "run": run, "limits": {"cpu": "30s"}, "tests": tests}));
    site.grade(options)
}

fn finds_the_leak(machine: Machine, options: &[&str]) {
    let results = grade(machine, options, "cc -g -fsanitize=address -o main main.c", "./main");
    assert_eq!(statuses(&results), ["failed", "passed"], "{results}");
    assert!(tests_of(&results)["leaks"].to_string().contains("leaked in"), "{results}");
}

#[test]
#[ignore = "needs AddressSanitizer"]
fn the_leak_check_runs() {
    finds_the_leak(THIS, &[]);
}

#[test]
#[ignore = "needs root and AddressSanitizer"]
fn as_root_the_leak_check_runs_at_every_level() {
    for machine in [LAPTOP_WITHOUT_NAMESPACES, CONTAINER, OLD_CONTAINER] {
        finds_the_leak(machine, &[]);
    }
    finds_the_leak(BARE, &["--sandbox=limits"]);
}

#[test]
#[ignore = "needs valgrind"]
fn valgrind_runs() {
    let run = "valgrind -q --leak-check=full --error-exitcode=9 ./main";
    let results = grade(THIS, &[], "cc -g -o main main.c", run);
    assert_eq!(statuses(&results), ["failed", "passed"], "{results}");
    assert!(tests_of(&results)["leaks"].to_string().contains("definitely lost"), "{results}");
}

#[test]
#[ignore = "needs musl-gcc"]
fn a_program_of_musl_gets_the_clock() {
    let results = grade(THIS, &[], "musl-gcc -o main main.c", "./main");
    assert_eq!(statuses(&results), ["passed"; 2], "{results}");
}
