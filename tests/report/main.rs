//! `gradeline report`: every format, the results folder, gradebooks and merging.

mod folder;
mod formats;
mod gradebooks;
mod hostile;
mod merging;

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

/// Five submissions: 101 passes, 102 and 103 fail, 104 needs review and 105 has an error.
const CLASS: &str = include_str!("../data/report/stored-v1/results.json");

fn class() -> Value {
    serde_json::from_str(CLASS).unwrap()
}

/// A scratch folder with `in.json`, where commands run.
struct Desk(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn with(results: &Value) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("in.json", results.to_string());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn report(&self, arguments: &str) -> Run {
        self.report_with(arguments, &[])
    }

    fn report_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Run {
        let output = assert_cmd::cargo::cargo_bin_cmd!("gradeline")
            .current_dir(self.0.path())
            .env_clear()
            .envs(environment.iter().copied())
            .arg("report")
            .args(shlex::split(arguments).unwrap())
            .output()
            .unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert!(self.code == 2 && self.stderr.contains(words), "{}: {}", self.code, self.stderr);
    }
}

#[track_caller]
fn assert_fit_for_a_student(text: &str) {
    for private in ["Secret", "secret", "STAFF-NOTE", "KeyError", "gradeline replay"] {
        assert!(!text.contains(private), "{private} is in:\n{text}");
    }
}
