//! Grades each sample class, and one-line edits of its programs, against the tables in
//! `fixtures/verdicts`. A table has:
//!
//! - `submissions`: for each folder of the class, the tests that must be `failed` (`fails`), be
//!   `blocked`, and, if given, the extra credit that it `earns`. Every other test must pass.
//! - `faults`: edits of `base`, which a fault may name itself. `replace` must occur once in that
//!   submission. The lists add to the base's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

type Ids = BTreeSet<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    submissions: BTreeMap<String, Row>,
    base: Option<String>,
    #[serde(default)]
    faults: BTreeMap<String, Row>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    fails: Ids,
    blocked: Ids,
    earns: Option<Ids>,
    base: Option<String>,
    replace: String,
    with: String,
}

#[derive(PartialEq)]
enum Part {
    Ruby,
    Others,
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

fn copy_edited(from: &Path, to: &Path, edit: &Row) {
    let mut found = 0;
    for file in files(from) {
        let target = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(&file, &target).unwrap();
        if let Some(text) = fs::read_to_string(&file).ok().filter(|_| !edit.replace.is_empty()) {
            found += text.matches(&edit.replace).count();
            fs::write(target, text.replace(&edit.replace, &edit.with)).unwrap();
        }
    }
    assert!(
        edit.replace.is_empty() || found == 1,
        "{:?} occurs {found} times in {from:?}",
        edit.replace
    );
}

/// Writes the class into `folder`, and gives what is expected of each member.
fn lay_out(name: &str, part: &Part, folder: &Path) -> BTreeMap<String, Row> {
    let text = fs::read_to_string(format!("fixtures/verdicts/{name}.yaml")).unwrap();
    let table: Table = serde_saphyr::from_str(&text).unwrap();
    let class = Path::new("fixtures/submissions").join(name);
    let listed =
        fs::read_dir(&class).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    assert_eq!(listed.collect::<Ids>(), table.submissions.keys().cloned().collect());
    let samples = table.submissions.iter().map(|(id, row)| (id, id, row));
    let faults = table
        .faults
        .iter()
        .map(|(id, row)| (id, row.base.as_ref().or(table.base.as_ref()).unwrap(), row));
    let mut expected = BTreeMap::new();
    for (id, base, row) in samples.chain(faults) {
        let is_ruby = files(&class.join(base))
            .iter()
            .any(|file| file.extension().is_some_and(|it| it == "rb"));
        if is_ruby == (*part == Part::Ruby) {
            copy_edited(&class.join(base), &folder.join(id), row);
            let of_base = &table.submissions[base];
            let (fails, blocked) = (&row.fails | &of_base.fails, &row.blocked | &of_base.blocked);
            assert!(
                expected.insert(id.clone(), Row { fails, blocked, ..row.clone() }).is_none(),
                "{id} is there twice"
            );
        }
    }
    expected
}

fn check(name: &str, part: Part) {
    let class = tempfile::tempdir().unwrap();
    let expected = lay_out(name, &part, class.path());
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    command
        .args(["grade", &format!("grader/{name}"), "--format", "json", "--class"])
        .arg(class.path());
    let output = command.output().unwrap();
    let results: Value =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
    let submissions = results["submissions"].as_array().unwrap();
    assert!(!expected.is_empty() && submissions.len() == expected.len());
    let mut problems = Vec::new();
    for submission in submissions {
        let row = &expected[submission["id"].as_str().unwrap()];
        for test in submission["tests"].as_array().unwrap() {
            let id = test["id"].as_str().unwrap();
            let wanted = match (test["extra_credit"] == true, &row.earns) {
                (true, None) if test["status"] != "error" => continue,
                (true, Some(earns)) if !earns.contains(id) => "failed",
                _ if row.fails.contains(id) => "failed",
                _ if row.blocked.contains(id) => "blocked",
                _ => "passed",
            };
            if test["status"] != wanted {
                let (who, status, reason) = (&submission["id"], &test["status"], &test["reason"]);
                problems.push(format!(
                    "{who} {id}: {status}, not {wanted}: {} {}",
                    reason["message"], reason["detail"]
                ));
            }
        }
        let known: Ids = submission["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["id"].as_str().unwrap().into())
            .collect();
        problems.extend(
            (&(&row.fails | &row.blocked) - &known)
                .iter()
                .map(|id| format!("there is no test {id}")),
        );
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn math_game() {
    check("math-game", Part::Others);
}

#[test]
fn guess_simulator() {
    check("guess-simulator", Part::Others);
}

#[test]
fn estimation_race() {
    check("estimation-race", Part::Others);
}

#[test]
#[ignore = "needs Ruby"]
fn estimation_race_in_ruby() {
    check("estimation-race", Part::Ruby);
}

#[test]
fn mastermind_in_python() {
    check("mastermind", Part::Others);
}

#[test]
#[ignore = "needs Ruby"]
fn mastermind_in_ruby() {
    check("mastermind", Part::Ruby);
}

#[test]
fn file_report() {
    check("file-report", Part::Others);
}

#[test]
fn c_sum() {
    check("c-sum", Part::Others);
}

#[test]
#[ignore = "needs a JDK"]
fn java_menu() {
    check("java-menu", Part::Others);
}
