//! Where in a submission the files that an assignment names really are. This runs nothing.

use std::path::Path;

use gradeline_console::language::Language;

use crate::assignment::{Action, Assignment, Run};
use crate::submission;

/// Folders that hold other people's code, or tests.
const NOT_THE_WORK: [&str; 10] = [
    "test",
    "tests",
    "spec",
    "specs",
    "vendor",
    "venv",
    "node_modules",
    "site-packages",
    "coverage",
    "cmakefiles",
];
/// In lower case. Each stands at the top of a project.
const BUILD_FILES: [&str; 6] =
    ["makefile", "makefile.txt", "cmakelists.txt", "pom.xml", "build.gradle", "cargo.toml"];

/// The files of the student's that the assignment's commands and entries name.
pub fn expected_names(assignment: &Assignment) -> Vec<String> {
    if let Some(checks) = assignment.checks() {
        return checks.expected.clone();
    }
    let tests = &assignment.tests;
    let runs = assignment.run.iter().chain(tests.iter().filter_map(|test| test.run.as_ref()));
    let words = runs.chain(assignment.build.as_ref().map(|build| &build.run)).flat_map(Run::words);
    let is_source = |word: &String| {
        submission::is_program(word) && !word.contains(['*', '$']) && !word.starts_with(['/', '-'])
    };
    let entries =
        assignment.entry.iter().chain(tests.iter().filter_map(|test| test.entry.as_ref()));
    let ours: Vec<_> =
        assignment.support.iter().chain(tests.iter().flat_map(|test| &test.files)).collect();
    let mut names = Vec::new();
    for word in words.filter(is_source).chain(entries.cloned()) {
        let name = word.trim_start_matches("./").to_owned();
        if !names.contains(&name) && !ours.iter().any(|file| file.name == Path::new(&name)) {
            names.push(name);
        }
    }
    names
}

/// The folder that the work stands in: the top, or a wrapper folder. It ends in `/` or is empty.
pub(crate) fn root(files: &[String], expected: &[String]) -> String {
    if expected.iter().any(|name| files.contains(name)) {
        return String::new();
    }
    let mut root = String::new();
    // A build that names no source must read one of these.
    let holds_build_file = |folder: &str| {
        let mut names = files.iter().filter_map(|name| name.strip_prefix(folder));
        expected.is_empty() && names.any(|name| BUILD_FILES.contains(&name.to_lowercase().as_str()))
    };
    // A README beside a wrapper folder does not make it part of the project.
    let programs = files.iter().filter(|name| submission::is_program(name));
    // A notebook that matters has its script among the files.
    let programs = programs.filter(|name| !name.ends_with(".ipynb"));
    let (work, named_like_tests): (Vec<_>, Vec<_>) =
        programs.filter(|name| is_work_or_named(name, expected)).partition(|name| is_work(name));
    let programs = if work.is_empty() { named_like_tests } else { work };
    while let Some((folder, _)) =
        programs.first().and_then(|first| first[root.len()..].split_once('/'))
    {
        let inner = format!("{root}{folder}/");
        let holds_expected = expected.iter().any(|name| files.contains(&format!("{inner}{name}")));
        // Scripts in such a folder mostly load each other from above it.
        let has_scripts = expected.iter().any(|name| Language::of_file(name).is_some());
        let is_part =
            ["lib", "src", "bin", "app"].contains(&folder) && (has_scripts || !holds_expected);
        if (is_part && !holds_build_file(&inner))
            || holds_build_file(&root)
            || !programs.iter().all(|name| name.starts_with(&inner))
        {
            break;
        }
        root = inner;
        if holds_expected {
            break;
        }
    }
    root
}

/// The folder from which the suites' imports find the student's files. `usual` is what `root` says,
/// which takes a package for a wrapper folder.
pub(super) fn root_for_suites(assignment: &Assignment, files: &[String], usual: &str) -> String {
    let imports = assignment.tests.iter().flat_map(|test| match &test.action {
        Action::Suite(suite) => suite.imports.as_slice(),
        _ => &[],
    });
    let mut folders = Vec::new();
    for import in imports.filter(|it| is_work(it)) {
        let above = files.iter().filter(|it| is_work(it)).filter_map(|it| it.strip_suffix(import));
        // Ruby finds `lib` by itself.
        let above = above
            .map(|it| it.strip_suffix("lib/").filter(|_| import.ends_with(".rb")).unwrap_or(it));
        folders.extend(above.filter(|it| it.is_empty() || it.ends_with('/')));
    }
    folders.into_iter().min_by_key(|it| (*it != usual, it.len())).unwrap_or(usual).to_owned()
}

/// The one file that must be meant by `name`: the same but for letter case or folder, or else the
/// only one of its kind.
pub(super) fn meant<'a>(files: &'a [String], name: &str) -> Option<&'a String> {
    let work = || files.iter().filter(|file| is_work_or_named(file, &[name]));
    let same = work().filter(|file| file_name(file).eq_ignore_ascii_case(file_name(name)));
    same.min_by_key(|file| file.len()).or_else(|| {
        let extension = |name: &str| Path::new(name).extension().map(|it| it.to_ascii_lowercase());
        let mut alike = work().filter(|file| extension(file) == extension(name));
        alike.next().filter(|_| alike.next().is_none())
    })
}

/// Whether a file may be a part of the program itself.
pub(crate) fn is_work(name: &str) -> bool {
    let lower = name.to_lowercase();
    let stem = stem(&lower);
    let is_test = stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with("_spec");
    !is_test && !is_set_apart(name)
}

/// The same, but an assignment may well ask for a program named `test_scores.py`.
pub(crate) fn is_work_or_named(name: &str, expected: &[impl AsRef<str>]) -> bool {
    let is_namesake = |other: &str| file_name(other).eq_ignore_ascii_case(file_name(name));
    is_work(name) || (!is_set_apart(name) && expected.iter().any(|it| is_namesake(it.as_ref())))
}

/// Whether a file is hidden, or in a folder of tests or of other people's code.
fn is_set_apart(name: &str) -> bool {
    let lower = name.to_lowercase();
    lower.split('/').any(|part| part.starts_with('.'))
        || lower.split('/').rev().skip(1).any(|folder| NOT_THE_WORK.contains(&folder))
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(list: &str) -> Vec<String> {
        list.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_wrapper_folder_is_the_root_but_lib_is_not() {
        assert_eq!(root(&names("w/pkg/cli.py w/pkg/x.py"), &names("pkg/cli.py")), "w/");
        let expected = names("game.rb");
        assert_eq!(root(&names("game.rb old/game.rb"), &expected), "");
        assert_eq!(root(&names("README.md a/b/game.rb a/b/lib/x.rb"), &expected), "a/b/");
        assert_eq!(
            root(&names("project/lib/game.rb project/test/x_test.rb"), &expected),
            "project/"
        );
    }

    #[test]
    fn only_a_file_that_must_be_meant_is_taken() {
        assert_eq!(meant(&names("a.c src/Sum.C"), "sum.c").unwrap(), "src/Sum.C");
        assert_eq!(meant(&names("mine.c notes.txt"), "sum.c").unwrap(), "mine.c");
        assert_eq!(meant(&names("a.c b.c"), "sum.c"), None);
    }

    #[test]
    fn a_program_that_is_asked_for_may_be_named_like_a_test() {
        let expected = "test_scores.py";
        assert_eq!(root(&names("lab/test_scores.py"), &names(expected)), "lab/");
        assert_eq!(meant(&names("a.py Test_Scores.py"), expected).unwrap(), "Test_Scores.py");
        assert_eq!(meant(&names("tests/test_scores.py test_other.py"), expected), None);
    }
}
