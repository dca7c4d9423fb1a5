//! Finds the instructor's files that a part of an assignment needs. A kit holds these and no others.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use gradeline_console::sandbox::files;
use gradeline_grade::assignment::{Assignment, COMPANIONS};
use gradeline_grade::submission::is_program;
use gradeline_text::yaml::Node;
use regex::Regex;

use super::yaml;

/// The keys whose values may name files that programs get.
const DATA_KEYS: [&str; 3] = ["files", "support", "stand_ins"];
/// The keys that name code which tests the program.
const CODE_KEYS: [&str; 2] = ["player", "suite"];

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^\s*(?:from\s+\.?([\w.]+)\s+import|import\s+([\w., ]+)|require_relative\W+([\w/]+))"#;
    Regex::new(pattern).expect("a valid pattern")
});

/// Paths from the assignment's folder.
pub(super) type Names = BTreeSet<PathBuf>;

/// What the keys of one test, or those at the top, lead to.
#[derive(Default)]
pub(super) struct Needed {
    pub data: Names,
    /// Players and suites, with what they import.
    pub code: Names,
}

impl Needed {
    pub(super) fn by(node: &Node, assignment: &Assignment) -> Self {
        let (mut needed, folder) = (Self::default(), &assignment.folder);
        let under = |keys: &[&str]| {
            let values = node.fields().filter(|(key, _)| keys.contains(key));
            values.flat_map(|(_, value)| yaml::texts_in(value)).collect::<Vec<_>>()
        };
        let from = node.fields().filter_map(|(_, value)| value.get("from")?.text());
        let mut data = under(&DATA_KEYS);
        // A name alone under `creates` is the program's file, and not one of ours.
        let created =
            node.get("creates").map_or(&[][..], Node::items).iter().filter(|it| it.is_map());
        data.extend(created.flat_map(yaml::texts_in).chain(from));
        needed.data.extend(data.into_iter().flat_map(|written| named(folder, written)));
        let code = under(&CODE_KEYS).into_iter().map(|it| {
            it.rsplit_once(".py:").map_or(it.to_owned(), |(file, _)| format!("{file}.py"))
        });
        let mut pending: Vec<_> = code.flat_map(|written| named(folder, &written)).collect();
        while let Some(name) = pending.pop() {
            if needed.code.insert(name.clone()) {
                // A suite imports the student's file, whose name the model may have too.
                let is_students = |it: &PathBuf| {
                    is_of_model(it, assignment)
                        || assignment.entry.as_deref().is_some_and(|entry| it.ends_with(entry))
                };
                pending.extend(imported(folder, &name).into_iter().filter(|it| !is_students(it)));
            }
        }
        needed
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.data.iter().chain(&self.code)
    }
}

/// The file that `written` names, or those in the folder that it names.
pub(super) fn named(folder: &Path, written: &str) -> Vec<PathBuf> {
    let name: PathBuf =
        Path::new(written.trim()).components().filter(|it| *it != Component::CurDir).collect();
    match folder.join(&name) {
        _ if written.trim().is_empty() => Vec::new(),
        path if path.is_dir() => in_folder(&path, &name, 0),
        path if path.is_file() => vec![name],
        _ => Vec::new(),
    }
}

/// Follows links, as the assignment's reader does.
fn in_folder(path: &Path, name: &Path, depth: usize) -> Vec<PathBuf> {
    const MOST_DEPTH: usize = 32;
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    let within = |entry: fs::DirEntry| match name.join(entry.file_name()) {
        name if !entry.path().is_dir() => vec![name],
        name if depth == MOST_DEPTH || name.ends_with("__pycache__") => Vec::new(),
        name => in_folder(&entry.path(), &name, depth + 1),
    };
    entries.flat_map(within).collect()
}

fn imported(folder: &Path, name: &Path) -> Vec<PathBuf> {
    let text = gradeline_text::decode(&fs::read(folder.join(name)).unwrap_or_default()).0;
    let beside = name.parent().unwrap_or(Path::new(""));
    let lists = IMPORT.captures_iter(&text).filter_map(|it| it.iter().skip(1).flatten().next());
    let modules = lists
        .flat_map(|it| it.as_str().split(','))
        .filter_map(|it| it.trim().split(['.', ' ']).next());
    let files_of = |module: &str| {
        let forms = [format!("{module}.py"), format!("{module}.rb"), module.to_owned()];
        let found = forms.map(|it| named(folder, &beside.join(it).to_string_lossy())).concat();
        found.into_iter().filter(|it| is_program(&it.to_string_lossy())).collect::<Vec<_>>()
    };
    let is_pytest = name.file_name().is_some_and(|it| it.to_string_lossy().contains("test"));
    modules
        .filter(|it| !it.is_empty())
        .chain(is_pytest.then_some("conftest"))
        .flat_map(files_of)
        .collect()
}

/// Whether it is the model's source. Data that lies beside that is no secret.
pub(super) fn is_of_model(name: &Path, assignment: &Assignment) -> bool {
    let real = assignment.folder.join(name).canonicalize().unwrap_or_default();
    let is_source = is_program(&real.to_string_lossy());
    assignment.models.iter().any(|model| real == *model || is_source && real.starts_with(model))
}

/// What the folder holds besides `taken`, with a folder named once if none of it is taken.
pub(super) fn left_out(assignment: &Assignment, taken: &Names) -> Vec<String> {
    let mut names = BTreeSet::new();
    for file in files::list(&assignment.folder) {
        let is_unused = |it: &&Path| !taken.iter().any(|taken| taken.starts_with(it));
        let outermost = Path::new(&file)
            .ancestors()
            .take_while(|it| it.file_name().is_some())
            .filter(is_unused)
            .last();
        let is_ours = assignment.path.ends_with(&file) || file.ends_with(".schema.json");
        let is_noise = file.starts_with('.') || file.contains("__pycache__");
        names
            .extend(outermost.filter(|_| !is_ours && !is_noise).map(|it| it.display().to_string()));
    }
    names.into_iter().collect()
}

/// Whether a framework reads this file of ours unasked.
pub(super) fn is_for_tests(name: &Path, assignment: &Assignment) -> bool {
    COMPANIONS.iter().any(|it| name.ends_with(it)) && assignment.folder.join(name).is_file()
}

/// Whether a suite's files mark a case as not visible, or one of them is named like the student's.
pub(super) fn has_secret(names: &Names, assignment: &Assignment) -> bool {
    let hides =
        Regex::new(r#"visibility\(\s*(val\s*=\s*)?([^"'\s]|["'][^v])"#).expect("a valid pattern");
    let models = assignment.models.iter();
    let solutions =
        models.flat_map(|it| files::list(it).into_iter().chain([it.display().to_string()]));
    let solutions: Vec<_> =
        solutions.chain(assignment.entry.clone()).filter(|it| is_program(it)).collect();
    names.iter().any(|name| {
        let text = fs::read(assignment.folder.join(name)).unwrap_or_default();
        let is_solution = solutions.iter().any(|it| Path::new(it).file_name() == name.file_name());
        (is_solution && !is_for_tests(name, assignment))
            || hides.is_match(&gradeline_text::decode(&text).0)
    })
}
