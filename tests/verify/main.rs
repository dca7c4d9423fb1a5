//! `gradeline verify`, with real interpreters.

mod cache;
mod comments;
#[path = "../common/mod.rs"]
mod common;
mod docstrings;
mod formats;
mod interpreters;
mod lessons;
mod premises;
mod project;
mod questions;
mod reading;
mod statuses;
mod update;

use std::fs;
use std::ops::Deref;
use std::process::Command;
use std::sync::LazyLock;

use common::Run;
use serde_json::Value;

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

/// A desk with an interpreter.
struct Desk {
    folder: common::Desk,
    python: String,
    variables: Vec<(&'static str, String)>,
}

impl Deref for Desk {
    type Target = common::Desk;

    fn deref(&self) -> &common::Desk {
        &self.folder
    }
}

impl Desk {
    fn new() -> Self {
        Self { folder: common::Desk::empty(), python: PYTHON.clone(), variables: Vec::new() }
    }

    fn with(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        let desk = Self::new();
        desk.write(name, bytes);
        desk
    }

    /// Runs `gradeline verify`, with `self.python` unless that is empty.
    fn verify(&self, arguments: &str) -> Run {
        let python = ["--python", &self.python];
        let mut command = self.command("verify");
        command.args(python.iter().filter(|_| !self.python.is_empty()));
        Run::of(command.args(shlex::split(arguments).unwrap()).envs(self.variables.clone()))
    }

    fn findings(&self, arguments: &str) -> Vec<Value> {
        let report = self.verify(&format!("{arguments} --format json")).json();
        report["snippets"].as_array().unwrap().clone()
    }

    /// `line status` for each finding.
    fn marks(&self, arguments: &str) -> String {
        let findings = self.findings(arguments);
        let marks = findings.iter().map(|it| format!("{} {}", it["line"], text(it, "status")));
        marks.collect::<Vec<_>>().join(", ")
    }

    /// The line of each block that got no verdict.
    fn not_compared(&self, arguments: &str) -> Vec<u64> {
        let report = self.verify(&format!("{arguments} --format json")).json();
        report["not_compared"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|it| it["line"].as_u64())
            .collect()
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

fn marks(name: &str, lesson: &str) -> String {
    Desk::with(name, lesson).marks(&format!("{name} --seeds 6 --timeout 2"))
}

/// A fence of code and one of output.
fn pair(code: &str, output: &str) -> String {
    format!("```python\n{code}\n```\n```output\n{output}\n```\n")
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
