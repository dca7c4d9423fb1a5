//! Grades each sample class, and one-line edits of its programs, against the tables in
//! `fixtures/verdicts`. A table has:
//!
//! - `submissions`: for each folder of the class, the tests that must be `failed` (`fails`), be
//!   `blocked`, and, if given, the extra credit that it `earns`. Every other test must pass.
//!   `TEST: KIND` in a list gives the kind of the reason.
//! - `kinds`: the kind that a test fails with where a list gives none, if it is not `assertion`.
//!   A blocked test's is its row's `blocked_by`, or else `not-observed`.
//! - `faults`: edits of `base`, which a fault may name itself. `replace` must occur once in that
//!   submission. The lists add to the base's.
//! - `together`: groups of faults, which only save time. Each fault alone meets the tests that the
//!   group names. All other tests are run once, on a program with all of the group's edits.
//! - `borrowed`: rows of the table `from`, graded by this assignment. Each row that fails there has
//!   its verdicts under `rows`, or is listed as `unseen`.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use serde::Deserialize;
use serde_json::Value;

const SAMPLES: &str = "fixtures/submissions";

type Ids = BTreeSet<String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    #[serde(default)]
    kinds: BTreeMap<String, Ids>,
    submissions: BTreeMap<String, Row>,
    base: Option<String>,
    #[serde(default)]
    faults: BTreeMap<String, Row>,
    #[serde(default)]
    together: Vec<Vec<String>>,
    borrowed: Option<Borrowed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Borrowed {
    from: String,
    rows: BTreeMap<String, Row>,
    unseen: Ids,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Row {
    fails: Vec<Entry>,
    blocked: Vec<Entry>,
    blocked_by: Option<String>,
    earns: Option<Ids>,
    base: Option<String>,
    replace: String,
    with: String,
}

#[derive(Clone, Deserialize)]
#[serde(untagged)]
enum Entry {
    Test(String),
    WithKind(BTreeMap<String, String>),
}

/// One submission of a class to grade.
struct Member<'a> {
    id: String,
    base: &'a str,
    edits: Vec<&'a Row>,
    /// The status and the reason's kind, as in `failed (crashed)`, for each test that doesn't pass.
    verdicts: BTreeMap<String, String>,
    /// The tests that are checked on other members.
    ignored: Ids,
}

impl Table {
    fn read(name: &str) -> Self {
        let text = fs::read_to_string(format!("fixtures/verdicts/{name}.yaml")).unwrap();
        serde_saphyr::from_str(&text).unwrap()
    }

    /// A sample as it is, or with these faults.
    fn member(&self, ids: &[String]) -> Member<'_> {
        let row = |id| self.faults.get(id).unwrap_or_else(|| &self.submissions[id]);
        let edits: Vec<_> = ids.iter().map(row).collect();
        let sample = self.submissions.get_key_value(&ids[0]).map(|(id, _)| id);
        let base = sample.or(edits[0].base.as_ref()).or(self.base.as_ref()).unwrap();
        let rows = [&self.submissions[base]].into_iter().chain(edits.iter().copied());
        let verdicts = rows.flat_map(|row| self.verdicts(row)).collect();
        Member { id: ids.join("+"), base, edits, verdicts, ignored: Ids::new() }
    }

    fn verdicts(&self, row: &Row) -> Vec<(String, String)> {
        let lists = [("failed", &row.fails), ("blocked", &row.blocked)];
        let entries = lists.into_iter().flat_map(|(to, list)| list.iter().map(move |it| (to, it)));
        let verdicts = entries.map(|(status, entry)| {
            let (test, kind) = match entry {
                Entry::WithKind(pair) => pair.iter().map(|it| (it.0, &**it.1)).next().unwrap(),
                Entry::Test(test) if status == "blocked" => {
                    (test, row.blocked_by.as_deref().unwrap_or("not-observed"))
                }
                Entry::Test(test) => {
                    let usual = self.kinds.iter().find(|(_, tests)| tests.contains(test));
                    (test, usual.map_or("assertion", |(kind, _)| kind))
                }
            };
            (test.clone(), format!("{status} ({kind})"))
        });
        verdicts.collect()
    }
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

fn copy_edited(from: &Path, to: &Path, edits: &[&Row]) {
    for file in files(from) {
        let target = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::copy(&file, &target).unwrap();
    }
    for edit in edits.iter().filter(|edit| !edit.replace.is_empty()) {
        let mut found = 0;
        for file in files(to) {
            let Ok(text) = fs::read_to_string(&file) else { continue };
            found += text.matches(&edit.replace).count();
            fs::write(file, text.replace(&edit.replace, &edit.with)).unwrap();
        }
        assert!(found == 1, "{:?} occurs {found} times in {to:?}", edit.replace);
    }
}

/// A `PATH` whose Python has no packages. Those of the machine can take most of each start.
fn path_with_bare_python() -> &'static OsString {
    static PATH: LazyLock<OsString> = LazyLock::new(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bare-python");
        let mut venv = assert_cmd::Command::new("python3");
        venv.args(["-m", "venv", "--clear", "--without-pip"]).arg(&folder).assert().success();
        let rest = env::var_os("PATH").unwrap();
        env::join_paths([folder.join("bin")].into_iter().chain(env::split_paths(&rest))).unwrap()
    });
    &PATH
}

fn differences(submission: &Value, expected: &Member) -> Vec<String> {
    let (mut problems, mut unseen) = (Vec::new(), expected.verdicts.clone());
    for test in submission["tests"].as_array().unwrap() {
        let (id, status) = (test["id"].as_str().unwrap(), test["status"].as_str().unwrap());
        let reason = &test["reason"];
        let (wanted, found) = match (test["extra_credit"] == true, &expected.edits[0].earns) {
            (true, None) if status != "error" => continue,
            (true, Some(earns)) if !earns.contains(id) => ("failed".into(), status.into()),
            _ => (
                unseen.remove(id).unwrap_or("passed".into()),
                reason["kind"].as_str().map_or(status.into(), |kind| format!("{status} ({kind})")),
            ),
        };
        if found != wanted && !expected.ignored.contains(id) {
            let (who, message, detail) = (&submission["id"], &reason["message"], &reason["detail"]);
            problems.push(format!("{who} {id}: {found}, not {wanted}: {message} {detail}"));
        }
    }
    unseen.retain(|id, _| !expected.ignored.contains(id));
    problems.extend(unseen.keys().map(|id| format!("there is no test {id}")));
    problems
}

/// Grades a class on these tests, or on all of them, and says what differs from the table. The
/// samples among it are graded with cold starts too, which must change nothing.
fn grade(name: &str, samples: &Path, class: &[Member], only: &Ids) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for member in class {
        copy_edited(&samples.join(member.base), &folder.path().join(&member.id), &member.edits);
    }
    let submissions = |options: &[&str]| {
        let output = assert_cmd::cargo::cargo_bin_cmd!("gradeline")
            .args(["grade", &format!("grader/{name}"), "--format", "json", "--class"])
            .arg(folder.path())
            .args(only.iter().flat_map(|test| ["--only", test]))
            .args(options)
            .env("PATH", path_with_bare_python())
            .output()
            .unwrap();
        let results: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        results["submissions"].as_array().unwrap().clone()
    };
    let warm = submissions(&[]);
    let own_samples = class.iter().filter(|member| member.id == member.base);
    let mut options: Vec<_> = own_samples.flat_map(|member| ["--student", &member.id]).collect();
    if !options.is_empty() {
        options.push("--cold");
        for cold in submissions(&options) {
            let warm = warm.iter().find(|it| it["id"] == cold["id"]).unwrap();
            // The other fields depend on who else is in the class.
            for field in ["score", "review", "notes", "starts", "tests"] {
                assert_eq!(warm[field], cold[field], "{} warm, then cold", cold["id"]);
            }
        }
    }
    let submissions = warm;
    assert!(!class.is_empty() && submissions.len() == class.len());
    let member = |id: &Value| class.iter().find(|member| *id == member.id).unwrap();
    submissions.iter().flat_map(|it| differences(it, member(&it["id"]))).collect()
}

fn check(name: &str, part: Part) {
    let table = Table::read(name);
    let samples = Path::new(SAMPLES).join(name);
    let listed =
        fs::read_dir(&samples).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    assert_eq!(listed.collect::<Ids>(), table.submissions.keys().cloned().collect());
    let is_in_part = |member: &Member| {
        let is_ruby = |file: &PathBuf| file.extension().is_some_and(|it| it == "rb");
        files(&samples.join(member.base)).iter().any(is_ruby) == (part == Part::Ruby)
    };
    let alone = |id| table.member(std::slice::from_ref(id));
    let grouped = table.together.concat();
    let ids = table.submissions.keys().chain(table.faults.keys());
    let mut class: Vec<_> = ids.filter(|id| !grouped.contains(id)).map(alone).collect();
    class.retain(is_in_part);
    let mut problems = Vec::new();
    for group in table.together.iter().filter(|group| is_in_part(&table.member(group))) {
        let (mut all, mut each) =
            (table.member(group), group.iter().map(alone).collect::<Vec<_>>());
        assert!(each.iter().all(|it| it.base == all.base), "{} has two bases", all.id);
        all.ignored = all.edits.iter().flat_map(|row| table.verdicts(row)).map(|it| it.0).collect();
        for member in &mut each {
            member.ignored = &member.verdicts.keys().cloned().collect::<Ids>() - &all.ignored;
        }
        if !all.ignored.is_empty() {
            problems.extend(grade(name, &samples, &each, &all.ignored));
        }
        class.push(all);
    }
    problems.extend(grade(name, &samples, &class, &Ids::new()));
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn check_borrowed(name: &str) {
    let table = Table::read(name);
    let Borrowed { from, rows, unseen } = table.borrowed.as_ref().unwrap();
    let other = Table::read(from);
    for (id, row) in other.submissions.iter().chain(&other.faults) {
        let is_listed = rows.contains_key(id) || unseen.contains(id);
        assert!(is_listed || row.fails.is_empty(), "{name} does not say whether it sees {id}");
    }
    let member = |(id, row)| Member {
        verdicts: table.verdicts(row).into_iter().collect(),
        ..other.member(std::slice::from_ref(id))
    };
    let class: Vec<_> = rows.iter().map(member).collect();
    let problems = grade(name, &Path::new(SAMPLES).join(from), &class, &Ids::new());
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
fn list_functions() {
    check("list-functions", Part::Others);
}

#[test]
fn parking() {
    check("parking", Part::Others);
}

#[test]
fn higher_or_lower() {
    check("higher-or-lower", Part::Others);
}

#[test]
fn sum_drill() {
    check("sum-drill", Part::Others);
}

#[test]
fn hangman() {
    check("hangman", Part::Others);
}

#[test]
fn timed_sums() {
    check("timed-sums", Part::Others);
}

#[test]
fn timed_sums_on_the_math_games() {
    check_borrowed("timed-sums");
}

#[test]
fn garage() {
    check("garage", Part::Others);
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

#[test]
fn durations() {
    check("durations", Part::Others);
}

#[test]
fn testing_a_queue() {
    check("testing-a-queue", Part::Others);
}
