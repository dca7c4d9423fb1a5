//! Packs the part of an assignment that students may have: the visible tests, the files that they
//! need, and `compare`'s cases in place of the model. Nothing else of the folder is copied.

mod files;
mod yaml;

use std::path::{Component, Path, PathBuf};

use files::{Names, Needed};
use gradeline_console::process::scratch::Folder;
use gradeline_grade::assignment::{self, Action, Assignment, Content, KIT_GUIDE, Test};
use gradeline_grade::compare::Recorded;
use gradeline_grade::{Grader, Options};
use gradeline_results::Visibility;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::{Document, Node};

use super::assignment_copy::take_paths;
use super::{cannot_pack, holds, save, zip};

const CASES: &str = "recorded-cases";
/// Keys at the top that are the instructor's business.
const PRIVATE_KEYS: [&str; 3] = ["model", "late", "starter"];

/// What the instructor should know of a kit.
#[derive(Default)]
pub(crate) struct Summary {
    /// Ids.
    pub tests: Vec<String>,
    /// Each with the reason.
    pub tests_left_out: Vec<String>,
    pub files: Vec<String>,
    pub files_left_out: Vec<String>,
    pub warnings: Vec<String>,
}

/// The tests that students get, with all that goes with them.
#[derive(Default)]
struct Kit {
    tests: Vec<Node>,
    files: Names,
    /// Each file of cases, and its text.
    cases: Vec<(PathBuf, Content)>,
    summary: Summary,
}

/// Writes the zip to `target`, which only an earlier kit may occupy. `more` are further paths to include.
pub(crate) fn write(
    assignment: &Assignment,
    options: Options,
    more: &[String],
    target: &Path,
) -> Result<Summary, Failure> {
    if assignment.checks().is_some() {
        let why = "checks are a program, so no part of them can be left out. To show students all \
                   of them, hand out the folder: `gradeline check FOLDER` takes it";
        return Err(refusal(assignment, why));
    }
    if target.is_file() && !is_kit(target) {
        return Err(Failure::Input(format!(
            "{} is there already, and is no student kit; choose another --out",
            target.display()
        )));
    }
    let mut root = Document::read(&assignment.path)?.root;
    let mut kit = Kit::of(assignment, &root, options)?;
    kit.files.extend(Needed::by(&root, assignment).all().cloned());
    for written in more {
        let found = files::named(&assignment.folder, written);
        if found.is_empty() {
            return Err(refusal(assignment, &format!("there is no `{written}` beside the YAML")));
        }
        kit.files.extend(found);
    }
    check_files(assignment, &kit.files)?;

    yaml::set(&mut root, "name", Some(yaml::text(&assignment.name)));
    yaml::set(&mut root, "tests", Some(yaml::list(kit.tests)));
    PRIVATE_KEYS.iter().for_each(|key| yaml::set(&mut root, key, None));
    let mut summary = kit.summary;
    if !summary.tests_left_out.is_empty() && root.get("rubric").is_some() {
        yaml::set(&mut root, "rubric", None);
        summary.tests_left_out.push("the rubric (it needs every test)".to_owned());
    }
    let mut entries = vec![
        (assignment::FILE_NAME.into(), Content::Text(yaml::write(&root, 0))),
        (KIT_GUIDE.into(), Content::Text(include_str!("../../../docs/students.md").to_owned())),
    ];
    entries.extend(kit.cases);
    entries
        .extend(kit.files.iter().map(|it| (it.clone(), Content::From(assignment.folder.join(it)))));
    let bytes = zip(&entries).map_err(cannot_pack)?;
    check_copy(assignment, &bytes)?;
    summary.files = kit.files.iter().map(|it| it.display().to_string()).collect();
    summary.files_left_out = files::left_out(assignment, &kit.files);
    save(target, &bytes)?;
    Ok(summary)
}

/// Whether it is a kit, zipped or unzipped.
pub(crate) fn is_kit(path: &Path) -> bool {
    path.join(KIT_GUIDE).is_file() || path.is_file() && holds(path, KIT_GUIDE)
}

impl Kit {
    fn of(assignment: &Assignment, root: &Node, options: Options) -> Result<Self, Failure> {
        let nodes = root.get("tests").map_or(&[][..], Node::items);
        let all = || assignment.tests.iter().zip(nodes);
        let is_compared = |test: &&Test| {
            matches!(test.action, Action::Compare(_)) && test.visibility == Visibility::Visible
        };
        let only: Vec<_> =
            assignment.tests.iter().filter(is_compared).map(|it| it.id.clone()).collect();
        let seed = options.seed;
        let grader = (!only.is_empty())
            .then(|| Grader::new(assignment.clone(), Options { only, ..options }));
        let chosen = grader.transpose()?.map(|it| it.chosen).unwrap_or_default();

        let (mut kit, mut code) = (Self::default(), Names::new());
        for (test, node) in all() {
            let mut needed = Needed::by(node, assignment);
            if let Action::Suite(_) = test.action {
                // Such as a conftest.py, which the framework finds by itself.
                let laid = test.files.iter().map(|it| it.name.clone());
                let unnamed: Vec<_> = laid
                    .filter(|it| !needed.data.contains(it) && files::is_for_tests(it, assignment))
                    .collect();
                needed.code.extend(unnamed);
            }
            let cases = chosen.get(&test.id).map(|it| Recorded::text_of(seed, it));
            let needs_model = node.get("student_tests").is_some()
                || matches!(cases, Some(None))
                || needed.all().any(|it| files::is_of_model(it, assignment));
            let why = match () {
                () if test.visibility != Visibility::Visible => "not visible",
                () if test.manual => "a person grades it",
                () if node.get("suite").is_some()
                    && files::has_secret(&needed.code, assignment) =>
                {
                    "its files hold a case that is not visible, or a solution"
                }
                () if needs_model => "it can't run without the model",
                () => {
                    kit.files.extend(needed.all().cloned());
                    code.extend(needed.code);
                    kit.add(test, node.clone(), cases.flatten());
                    continue;
                }
            };
            kit.summary.tests_left_out.push(format!("{} ({why})", test.id));
        }
        if kit.tests.is_empty() {
            let left_out = kit.summary.tests_left_out.join(", ");
            return Err(refusal(assignment, &format!("no test can be handed out: {left_out}")));
        }
        for (test, node) in all().filter(|(test, _)| test.visibility != Visibility::Visible) {
            let needed = Needed::by(node, assignment);
            if let Some(file) = needed.code.intersection(&code).next() {
                kit.summary.warnings.push(format!(
                    "students get {}, which the test `{}` uses too; to keep that test secret, give it a file of its own",
                    file.display(),
                    test.id
                ));
            }
        }
        kit.drop_needs_of_absent_tests();
        Ok(kit)
    }

    fn add(&mut self, test: &Test, mut node: Node, cases: Option<String>) {
        if let (Some(text), Some(mut compare)) = (cases, node.get("compare").cloned()) {
            let name = format!("{CASES}/{}.json", self.cases.len() + 1);
            ["generate", "except"].iter().for_each(|key| yaml::set(&mut compare, key, None));
            yaml::set(&mut compare, "recorded", Some(yaml::text(&name)));
            yaml::set(&mut node, "compare", Some(compare));
            self.cases.push((name.into(), Content::Text(text)));
        }
        self.summary.tests.push(test.id.clone());
        self.tests.push(node);
    }

    fn drop_needs_of_absent_tests(&mut self) {
        let Summary { tests: ids, warnings, .. } = &mut self.summary;
        for (id, test) in ids.iter().zip(&mut self.tests) {
            let needs = test.get("needs").map_or(&[][..], Node::items).iter().cloned();
            let (kept, absent): (Vec<_>, Vec<_>) =
                needs.partition(|it| ids.iter().any(|id| it.text() == Some(id)));
            for name in absent.iter().filter_map(Node::text) {
                warnings.push(format!(
                    "`{id}` needs `{name}`, which is left out; in the kit it runs regardless"
                ));
            }
            yaml::set(test, "needs", (!kept.is_empty()).then(|| yaml::list(kept)));
        }
    }
}

fn check_files(assignment: &Assignment, names: &Names) -> Result<(), Failure> {
    for name in names {
        let why = if !name.components().all(|it| matches!(it, Component::Normal(_))) {
            "is outside the folder; copy or link it into the folder"
        } else if files::is_of_model(name, assignment) {
            "is part of the model; give students a copy of what they may see"
        } else if assignment.folder.join(name) == assignment.path {
            "holds every test; name only the files that programs need"
        } else {
            continue;
        };
        return Err(refusal(assignment, &format!("{} {why}", name.display())));
    }
    Ok(())
}

/// Opens the kit as `grade` will. A name that no longer finds its file may be read as plain text,
/// so this compares what is read.
fn check_copy(original: &Assignment, bytes: &[u8]) -> Result<(), Failure> {
    let scratch = Folder::private().map_err(cannot_pack)?;
    let path = scratch.path().join("kit.zip");
    std::fs::write(&path, bytes).map_err(cannot_pack)?;
    let unreadable = |why| refusal(original, &format!("the kit would not open.\n{why}"));
    let (mut copy, mut original) = (assignment::load(&path).map_err(unreadable)?, original.clone());
    take_paths(&mut copy);
    take_paths(&mut original);
    for test in &copy.tests {
        let is_same = |it: &Test| {
            let action = if let Action::Compare(_) = it.action { &test.action } else { &it.action };
            let expected = Test { needs: test.needs.clone(), action: action.clone(), ..it.clone() };
            format!("{expected:?}") == format!("{test:?}")
        };
        if !original.tests.iter().filter(|it| it.id == test.id).any(is_same) {
            return Err(refusal(
                &original,
                &format!("the test `{}` would not be the same in the kit", test.id),
            ));
        }
    }
    Ok(())
}

fn refusal(assignment: &Assignment, why: &str) -> Failure {
    Failure::Input(format!("can't make a kit of {}: {why}", assignment.folder.display()))
}
