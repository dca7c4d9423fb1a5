//! Lays one case out in a scratch folder, grades it, and compares.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Output;

use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// `task/assignment.yaml`. If it has no `run` at the top, `python3 main.py` is added.
    pub assignment: String,
    /// `ada/main.py`.
    pub program: String,
    /// Other files, by path.
    pub files: BTreeMap<String, String>,
    /// What follows `grade`, if not `task ada`.
    pub args: Option<String>,
    /// The exit code, if not 0 for no `verdicts` and 1 for some.
    pub exit: Option<i32>,
    /// `STATUS KIND` for each test of the first submission that must not pass. All others must.
    pub verdicts: BTreeMap<String, String>,
    /// Values in the results, by JSON pointer.
    pub json: BTreeMap<String, Value>,
    /// Other arguments, which must print the very same results.
    pub same_as: Vec<String>,
    /// Other arguments, which must give other transcripts.
    pub differs_from: Vec<String>,
    /// Whether to keep a snapshot of the text report. What a refusal says is always kept.
    pub shown: bool,
    /// What the verdicts rest on that macOS lacks. There, a sound test must only not fail.
    pub needs_linux: Option<String>,
}

impl Case {
    pub fn lay_out(&self) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        let has_run = self.assignment.lines().any(|line| line.starts_with("run:"));
        let run = if has_run { "" } else { "run: python3 main.py\n" };
        let usual = [
            ("task/assignment.yaml", &format!("{}{run}", self.assignment)),
            ("ada/main.py", &self.program),
        ];
        let others = self.files.iter().map(|(name, text)| (name.as_str(), text));
        for (name, text) in usual.into_iter().chain(others) {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    fn problems(&self, name: &str) -> Vec<String> {
        let (folder, args) = (self.lay_out(), self.args.as_deref().unwrap_or("task ada"));
        let as_json = |args: &str| grade(folder.path(), &format!("{args} --format json"));
        let (output, mut problems) = (as_json(args), Vec::new());
        if is_posix() && self.needs_linux.is_some() {
            let mut problems = self.wrong_verdicts(&results(&output));
            problems.retain(|it| it.contains(" is failed, not passed"));
            return problems;
        }
        let exit = self.exit.unwrap_or(i32::from(!self.verdicts.is_empty()));
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.code() != Some(exit) {
            problems.push(format!("{}, not {exit}: {said}", output.status));
        }
        if output.status.code() == Some(2) {
            assert!(output.stdout.is_empty(), "{name}");
            if exit == 2 {
                insta::assert_snapshot!(name, said, name);
            }
            return problems;
        }
        let results = results(&output);
        problems.extend(self.wrong_verdicts(&results));
        // Reports there name the sandbox level, and a failure may have gone to a person.
        if is_posix() {
            return problems;
        }
        for (pointer, wanted) in &self.json {
            let found = results.pointer(pointer);
            problems.extend((found != Some(wanted)).then(|| format!("{pointer} is {found:?}")));
        }
        for other in self.same_as.iter().filter(|it| as_json(it).stdout != output.stdout) {
            problems.push(format!("`{other}` gives other results"));
        }
        let tests = |results: &Value| results["submissions"][0]["tests"].clone();
        let is_same = |other: &&String| tests(&self::results(&as_json(other))) == tests(&results);
        problems.extend(
            self.differs_from.iter().filter(is_same).map(|it| format!("`{it}` is the same")),
        );
        if self.shown {
            let text = String::from_utf8(grade(folder.path(), args).stdout).unwrap();
            insta::assert_snapshot!(name, text, name);
        }
        problems
    }

    fn wrong_verdicts(&self, results: &Value) -> Vec<String> {
        let (mut wanted, mut problems) = (self.verdicts.clone(), Vec::new());
        for test in results["submissions"][0]["tests"].as_array().unwrap() {
            let [id, status, kind] = [&test["id"], &test["status"], &test["reason"]["kind"]]
                .map(|value| value.as_str().unwrap_or_default());
            let wanted = wanted.remove(id).unwrap_or("passed".into());
            // The busier the machine, the more often a failure may be down to real time.
            let is_doubted = is_posix() && kind == "not-observed" && wanted.starts_with("failed");
            if format!("{status} {kind}").trim_end() != wanted && !is_doubted {
                problems.push(format!("{id} is {status}, not {wanted}: {}", test["reason"]));
            }
        }
        problems.extend(wanted.keys().map(|id| format!("there is no test {id}")));
        problems
    }
}

pub fn grade(folder: &Path, args: &str) -> Output {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    // No program may see this.
    command.env("INSTRUCTORS_OWN", "1");
    command.current_dir(folder).arg("grade").args(args.split(' '));
    command.args(is_posix().then_some("--sandbox=limits")).output().unwrap()
}

/// Whether this run of the tests is on the back end of macOS.
fn is_posix() -> bool {
    std::env::var_os("GRADELINE_BACKEND").is_some_and(|name| name == "posix")
}

pub fn results(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

/// Runs every case of a file.
pub fn check(file: &str) {
    let text = fs::read_to_string(format!("tests/contract/cases/{file}.yaml")).unwrap();
    let options = serde_saphyr::options! { strict_booleans: true };
    let cases: BTreeMap<String, Case> =
        serde_saphyr::from_str_with_options(&text, options).unwrap();
    let mut problems = Vec::new();
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        for (name, case) in &cases {
            problems.extend(case.problems(name).iter().map(|problem| format!("{name}: {problem}")));
        }
    });
    assert!(!cases.is_empty() && problems.is_empty(), "{}", problems.join("\n"));
}
