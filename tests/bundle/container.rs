//! Stands in for Gradescope: `autograder` is its `/autograder`, and `apt-get` only keeps a log.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value;
use tempfile::TempDir;

const TWO_DAYS_LATE: &str = r#"{"created_at": "2026-03-03T10:00:00.000000-08:00",
    "assignment": {"due_date": "2026-03-01T23:59:00.000000-08:00"}}"#;

pub struct Container(TempDir);

impl Container {
    /// With the assignment in `lab`.
    pub fn with(assignment: &str) -> Self {
        let site = Self(TempDir::new().unwrap());
        // As open as the real root, so that only the bundle closes anything.
        site.make_executable(".");
        site.write("lab/assignment.yaml", assignment);
        site.write("bin/apt-get", &format!("#!/bin/sh\necho \"$*\" >>{:?}", site.path("apt.log")));
        site.make_executable("bin/apt-get");
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn make_executable(&self, name: &str) {
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    pub fn gradeline(&self, arguments: &str) -> Assert {
        self.run(env!("CARGO_BIN_EXE_gradeline"), arguments)
    }

    /// Python's unzip drops every mode, which is the worst that the site may do.
    pub fn unpack(&self) {
        self.run("python3", "-m zipfile -e autograder.zip autograder/source").success();
        self.run("cp", "autograder/source/run_autograder autograder").success();
        self.make_executable("autograder/run_autograder");
    }

    pub fn set_up(&self) -> Assert {
        self.run("bash", "autograder/source/setup.sh")
    }

    /// Makes the bundled gradeline name a loader that this system lacks.
    pub fn cut_off_system_loader(&self) {
        let path = self.path("autograder/source/gradeline");
        let mut bytes = fs::read(&path).unwrap();
        let at = bytes.windows(9).position(|window| window == b"/ld-linux").unwrap();
        bytes[at + 1] = b'x';
        fs::write(path, bytes).unwrap();
    }

    /// Hands in `game.py`, and gives the results.
    pub fn submit(&self, program: &str) -> Value {
        self.write("autograder/submission/game.py", program);
        self.write("autograder/submission_metadata.json", TWO_DAYS_LATE);
        self.run(self.path("autograder/run_autograder").to_str().unwrap(), "").success();
        let results = fs::read(self.path("autograder/results/results.json")).unwrap();
        serde_json::from_slice(&results).unwrap()
    }

    fn run(&self, program: &str, arguments: &str) -> Assert {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        Command::new(program)
            .args(arguments.split_whitespace())
            .current_dir(self.0.path())
            .envs([("PATH", path.as_str()), ("HARNESS_TOKEN", "made up")])
            .assert()
    }
}
