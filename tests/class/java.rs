//! Java for a class: warm compilers and shared classes, and where JUnit is found.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::common::{Desk, Run};

fn lay_out(files: &[(&str, &str)]) -> Desk {
    let desk = Desk::empty();
    files.iter().for_each(|(name, text)| desk.write(name, text));
    desk
}

/// Each student's tests, and the log.
fn grade(desk: &Desk, options: &str) -> (Vec<Value>, String) {
    let run =
        desk.run(&format!("grade task --class class --format json --jobs 1 --verbose {options}"));
    let students = run.json()["submissions"].take();
    (students.as_array().unwrap().iter().map(|it| it["tests"].clone()).collect(), run.stderr)
}

#[test]
#[ignore = "needs Java"]
fn a_warm_compiler_gives_the_same_classes_and_messages() {
    let main = "public class Main { Runnable greet = () -> System.out.println(\"é\" + Helper.N); }";
    let helper = "class Helper { static int N; enum Kind { A } }";
    let desk = lay_out(&[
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
    let ((warm, warm_log), (cold, cold_log)) = (grade(&desk, ""), grade(&desk, "--cold"));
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
    let desk = lay_out(&[
        ("task/assignment.yaml", tests),
        ("task/MainTest.java", suite),
        ("class/a/Main.java", program),
        ("class/b/Main.java", "public class Main { static Object shares() { return true; } }"),
    ]);
    // These start nothing, but make the class large enough.
    for number in 0..6 {
        desk.write(&format!("class/c{number}/notes.txt"), "Sorry.");
    }
    let (students, log) = grade(&desk, "");
    let statuses = |at: usize| [0, 1].map(|test| students[at][test]["status"].clone());
    assert_eq!(statuses(0), ["passed", "passed"], "{}", students[0]);
    assert_eq!(statuses(1), ["passed", "failed"], "{}", students[1]);
    assert_eq!(students[1][1]["reason"]["kind"], "build-failed");
    assert!(!log.contains("gradeline.Build"), "{log}");
}

/// Copies an artifact's released jars from Debian's Maven repository to the place that `folder` gives
/// for a version.
fn copy_jars(desk: &Desk, group: &str, artifact: &str, folder: impl Fn(&str) -> String) {
    let versions = Path::new("/usr/share/maven-repo").join(group.replace('.', "/")).join(artifact);
    for entry in fs::read_dir(versions).unwrap().map(Result::unwrap) {
        let version = entry.file_name().into_string().unwrap();
        if version.chars().all(|it| it.is_ascii_digit() || it == '.') {
            let name = format!("{artifact}-{version}.jar");
            desk.write(
                &format!("{}/{name}", folder(&version)),
                fs::read(entry.path().join(&name)).unwrap(),
            );
        }
    }
}

#[test]
#[ignore = "needs a JDK and JUnit"]
fn junit_is_found_in_the_folders_of_maven_and_gradle() {
    let of_five = [
        ("org.junit.jupiter", "junit-jupiter-api"),
        ("org.junit.jupiter", "junit-jupiter-engine"),
        ("org.junit.platform", "junit-platform-commons"),
        ("org.junit.platform", "junit-platform-engine"),
        ("org.junit.platform", "junit-platform-launcher"),
        ("org.opentest4j", "opentest4j"),
    ];
    let suite = |name: &str, annotation: &str| {
        format!("public class {name} {{ @{annotation} public void runs() {{ new Main(); }} }}")
    };
    let desk = lay_out(&[
        (
            "task/assignment.yaml",
            "tests: [{id: a, suite: FiveTest.java}, {id: b, suite: FourTest.java}]",
        ),
        ("task/FiveTest.java", &suite("FiveTest", "org.junit.jupiter.api.Test")),
        ("task/FourTest.java", &suite("FourTest", "org.junit.Test")),
        ("ada/Main.java", "class Main {}"),
    ]);
    let grade_without_debians = || {
        let mut command = Command::new("unshare");
        command.args([
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs none /usr/share/java && exec \"$@\"",
            "sh",
        ]);
        command.args([env!("CARGO_BIN_EXE_gradeline"), "grade", "task", "ada"]);
        Run::of(
            command
                .current_dir(desk.root())
                .env("HOME", desk.root())
                .env_remove("GRADLE_USER_HOME"),
        )
    };
    let lacking = grade_without_debians();
    assert!(
        lacking.stdout.contains("JUnit 5 is not installed"),
        "{}{}",
        lacking.stdout,
        lacking.stderr
    );
    for (group, artifact) in of_five {
        let path = group.replace('.', "/");
        copy_jars(&desk, group, artifact, |it| format!(".m2/repository/{path}/{artifact}/{it}"));
    }
    for (group, artifact) in [("junit", "junit"), ("org.hamcrest", "hamcrest")] {
        let cache = ".gradle/caches/modules-2/files-2.1";
        copy_jars(&desk, group, artifact, |it| format!("{cache}/{group}/{artifact}/{it}/8ac9e16d"));
    }
    let found = grade_without_debians();
    assert_eq!(found.code, 0, "{}{}", found.stdout, found.stderr);
}
