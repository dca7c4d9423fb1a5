//! Warm compilers and shared classes change what a Java class costs, and nothing else.

use std::fs;
use std::path::Path;

use serde_json::Value;

fn lay_out(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Each student's tests, and the log.
fn grade(folder: &Path, options: &[&str]) -> (Vec<Value>, String) {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    command.current_dir(folder).args(["grade", "task", "--class", "class", "--format=json"]);
    let output = command.args(["--jobs=1", "--verbose"]).args(options).output().unwrap();
    let results: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let students = results["submissions"].as_array().unwrap().iter();
    (students.map(|it| it["tests"].clone()).collect(), String::from_utf8(output.stderr).unwrap())
}

#[test]
#[ignore = "needs Java"]
fn a_warm_compiler_gives_the_same_classes_and_messages() {
    let main = "public class Main { Runnable greet = () -> System.out.println(\"é\" + Helper.N); }";
    let helper = "class Helper { static int N; enum Kind { A } }";
    let folder = lay_out(&[
        (
            "task/assignment.yaml",
            "build: javac -d out *.java\nrun: cksum out/*\ntests: [{id: t, stdout: '...'}]",
        ),
        ("class/a/lab/Main.java", main),
        ("class/a/lab/Helper.java", helper),
        ("class/b-lacks-what-a-has/Main.java", main),
        ("class/c-offers-a-processor/Main.java", "public class Main {}"),
        ("class/c-offers-a-processor/META-INF/services/javax.annotation.processing.Processor", "P"),
        ("class/d/Main.java", main),
        ("class/d/Helper.java", "class Helper { static final String N = \"other\"; }"),
    ]);
    let ((warm, warm_log), (cold, cold_log)) =
        (grade(folder.path(), &[]), grade(folder.path(), &["--cold"]));
    assert_eq!(warm, cold);
    let statuses: Vec<_> = warm.iter().map(|tests| tests[0]["status"].clone()).collect();
    assert_eq!(statuses, ["passed", "failed", "failed", "passed"]);
    assert!(warm[0][0]["transcript"].to_string().contains("out/Helper$Kind.class"));
    let javacs = |log: &str| log.matches("\"javac -d out").count();
    assert_eq!((javacs(&warm_log), javacs(&cold_log)), (2, 4));
    assert_eq!(warm_log.matches("Compiler.java").count(), 1);
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn calls_and_suites_of_a_class_share_classes() {
    let program = r#"public class Main { static boolean shares() throws Exception {
        String maps = java.nio.file.Files.readString(java.nio.file.Path.of("/proc/self/maps"));
        return maps.lines().anyMatch(it -> it.matches(".*/java-[0-9]+"));
    } }"#;
    let suite = "class MainTest { @org.junit.jupiter.api.Test void shares() throws Exception {
        org.junit.jupiter.api.Assertions.assertTrue(Main.shares());
    } }";
    let tests = "entry: Main.java
tests: [{id: c, call: shares(), returns: 'true'}, {id: s, suite: MainTest.java, needs: [c]}]";
    let folder = lay_out(&[
        ("task/assignment.yaml", tests),
        ("task/MainTest.java", suite),
        ("class/a/Main.java", program),
        ("class/b/Main.java", "public class Main { static Object shares() { return true; } }"),
    ]);
    // These start nothing, but make the class large enough.
    for number in 0..6 {
        let student = folder.path().join(format!("class/c{number}"));
        fs::create_dir(&student).unwrap();
        fs::write(student.join("notes.txt"), "Sorry.").unwrap();
    }
    let (students, log) = grade(folder.path(), &[]);
    let statuses = |at: usize| [0, 1].map(|test| students[at][test]["status"].clone());
    assert_eq!(statuses(0), ["passed", "passed"], "{}", students[0]);
    assert_eq!(statuses(1), ["passed", "failed"], "{}", students[1]);
    assert_eq!(students[1][1]["reason"]["kind"], "build-failed");
    assert!(!log.contains("gradeline.Build"), "{log}");
}
