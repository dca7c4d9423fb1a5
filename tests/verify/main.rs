//! `gradeline verify`, with real interpreters.

mod cache;
mod formats;
mod interpreters;
mod lessons;
mod reading;
mod statuses;
mod update;

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;
use tempfile::TempDir;

/// The Python on the PATH, behind any shim, since a shim slows every test.
static PYTHON: LazyLock<String> = LazyLock::new(|| {
    let asked = Command::new("python3").args(["-c", "import sys; print(sys.executable)"]).output();
    String::from_utf8(asked.expect("python3 is installed").stdout).unwrap().trim().to_owned()
});

fn project_file(name: &str) -> String {
    fs::read_to_string(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn sample(name: &str) -> String {
    project_file(&format!("tests/data/verify/{name}"))
}

/// A scratch folder where commands run, with a cache of its own.
struct Desk {
    folder: TempDir,
    python: String,
    variables: Vec<(&'static str, String)>,
}

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), python: PYTHON.clone(), variables: Vec::new() }
    }

    fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(name, bytes);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs `gradeline verify`, with `self.python` unless that is empty.
    fn verify(&self, arguments: &str) -> Run {
        let python = ["--python", &self.python];
        let output = assert_cmd::cargo::cargo_bin_cmd!("gradeline")
            .current_dir(self.folder.path())
            .env("XDG_CACHE_HOME", self.path(".cache"))
            .env_remove("CLICOLOR_FORCE")
            .envs(self.variables.clone())
            .arg("verify")
            .args(python.iter().filter(|_| !self.python.is_empty()))
            .args(shlex::split(arguments).unwrap())
            .output()
            .unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn findings(&self, arguments: &str) -> Vec<Value> {
        let run = self.verify(&format!("{arguments} --format json"));
        let report: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        report["snippets"].as_array().unwrap().clone()
    }

    /// The status of each finding, with spaces between.
    fn statuses(&self, arguments: &str) -> String {
        let findings = self.findings(arguments);
        findings.iter().map(|finding| text(finding, "status")).collect::<Vec<_>>().join(" ")
    }
}

impl Run {
    #[track_caller]
    fn assert(&self, code: i32, words: &str) {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(self.code == code && said.contains(words), "exit {}:\n{said}", self.code);
    }
}

fn text<'a>(object: &'a Value, key: &str) -> &'a str {
    object[key].as_str().unwrap_or_default()
}

fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// An interpreter that tests/run provides.
fn python_from(variable: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable} to an interpreter"))
}
