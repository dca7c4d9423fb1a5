//! Reads `suite` and `student_tests`: tests that a test framework runs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gradeline_console::language::Language;
use gradeline_text::yaml::{Fields, Node, Problem, Reader};
use regex::Regex;

use super::{Content, LaidFile, files};
use crate::prepare::layout::{file_name, is_work, stem};
use crate::suite::Framework;

/// A framework reads these by itself, from a test file's folder or one above it.
pub const COMPANIONS: [&str; 4] = ["conftest.py", "__init__.py", "pytest.ini", "test_helper.rb"];
/// Where Gradescope keeps the student's files and the autograder's.
const GRADESCOPE_FOLDERS: [&str; 2] = ["/autograder/submission", "/autograder/source"];

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let python = r"from +([\w.]+) +import +(\w*)|import +([\w.]+)";
    let ruby = r#"require(?:_relative)?[ (]+["']([\w./-]+?)(?:\.rb)?["']"#;
    Regex::new(&format!(r"(?m)^[ \t]*(?:{python}|{ruby})")).expect("it is valid")
});

/// The instructor's test files. They are among the test's `files`.
#[derive(Debug, Clone)]
pub struct Suite {
    pub framework: Framework,
    /// The names of all of them.
    pub files: Vec<PathBuf>,
    /// Those that hold cases.
    pub test_files: Vec<String>,
    /// Paths at which the modules that they import may be.
    pub imports: Vec<String>,
    /// Without `points`, the cases' weights are their points.
    pub has_points: bool,
}

#[derive(Debug, Clone)]
pub struct StudentTests {
    /// The student's test file.
    pub file: String,
    pub language: Language,
    /// Faulty versions of the model. With none, its mutants are used.
    pub faults: Vec<PathBuf>,
}

/// Adds the suite's files to `laid`. `entry` is the student's, so no file of that name is laid.
pub(super) fn read(
    reader: &mut Reader,
    node: &Node,
    test: &Fields,
    (folder, entry): (&Path, Option<String>),
    laid: &mut Vec<LaidFile>,
) -> Option<Suite> {
    let written = reader.word(node)?;
    let path = files::existing(reader, node, &written, folder)?;
    if folder.starts_with(&path) {
        let message = "programs can read a suite's files, so it can't be the assignment's folder";
        let help = "name the test file, or move the tests into a folder such as `tests`";
        reader.note(Problem::new(node.span.clone(), message).help(help));
        return None;
    }
    let mut own = files::laid(reader, node, folder);
    own.retain(|file| !file.name.iter().any(|it| it == "__pycache__" || it == ".pytest_cache"));
    let mut tests = Vec::new();
    for file in &own {
        let (name, Content::From(source)) = (name_of(file), &file.content) else { continue };
        let Some(language) = Language::of_source(&name) else { continue };
        let text = files::read_text(reader, node, source)?;
        if path.is_file() || Framework::is_test_file(&name, &text) {
            tests.push((Framework::of(language, &text), name, text));
        }
    }
    let imports: Vec<_> = tests.iter().flat_map(|(_, name, text)| imports(name, text)).collect();
    if let ([file], true) = (own.as_slice(), path.is_file()) {
        own.extend(companions(&file.name, &path, &imports));
    }
    let has_conftest = own.iter().any(|file| file.name.ends_with("conftest.py"));
    let framework = tests.iter().map(|(it, ..)| *it).max().map(|it| match it {
        Framework::Unittest if has_conftest => Framework::Pytest,
        other => other,
    });
    let Some(framework) = framework else {
        let problem = Problem::new(node.span.clone(), format!("`{written}` holds no test file"));
        reader
            .note(problem.help("those are named like test_cart.py, cart_test.rb or CartTest.java"));
        return None;
    };
    if let Some((other, name, _)) = tests.iter().find(|(it, _, text)| !framework.runs(*it, text)) {
        let message = format!("{name} is for {other}, and other files here are for {framework}");
        reader.note(Problem::new(node.span.clone(), message).help("make two tests of them"));
    }
    let is_students = |file: &LaidFile| {
        entry.as_deref().is_some_and(|entry| file_name(entry) == file_name(&name_of(file)))
    };
    own.retain(|file| !is_students(file) && laid.iter().all(|other| other.name != file.name));
    let files = own.iter().map(|file| file.name.clone()).collect();
    laid.extend(own.into_iter().map(ready_to_lay));
    let test_files = tests.into_iter().map(|(_, name, _)| name).collect();
    Some(Suite { framework, files, test_files, imports, has_points: test.get("points").is_some() })
}

fn name_of(file: &LaidFile) -> String {
    file.name.to_string_lossy().into_owned()
}

fn imports(name: &str, text: &str) -> Vec<String> {
    let paths = |found: regex::Captures| {
        let module = found.get(1).or(found.get(3));
        let module = module.map(|it| it.as_str().trim_start_matches('.').replace('.', "/"));
        match (module, found.get(4)) {
            (Some(module), _) => {
                let inner = found.get(2).map_or("", |it| it.as_str());
                let ends = [".py".to_owned(), "/__init__.py".to_owned(), format!("/{inner}.py")];
                ends.map(|end| format!("{module}{end}").trim_start_matches('/').to_owned()).to_vec()
            }
            (_, file) => Vec::from_iter(
                file.map(|it| format!("{}.rb", it.as_str().trim_start_matches(['.', '/']))),
            ),
        }
    };
    IMPORT.captures_iter(text).filter(|_| !name.ends_with(".java")).flat_map(paths).collect()
}

/// What one test file needs from around it. Of the modules that it imports, only those named as
/// parts of the tests count: any other may be the instructor's solution.
fn companions(name: &Path, path: &Path, imports: &[String]) -> Vec<LaidFile> {
    let is_helper = |name: &&str| {
        let stem = stem(name).to_lowercase();
        stem.contains("test") || stem.contains("fixture")
    };
    let helpers = imports.iter().map(|it| file_name(it)).filter(is_helper);
    let mut wanted: Vec<_> = COMPANIONS.into_iter().chain(helpers).collect();
    wanted.sort_unstable();
    wanted.dedup();
    wanted.retain(|other| {
        Path::new(other).extension() == name.extension() || other.ends_with(".ini")
    });
    let mut found = Vec::new();
    for (inside, here) in name.ancestors().zip(path.ancestors()).skip(1) {
        for other in wanted.iter().filter(|it| here.join(it).is_file() && inside.join(it) != name) {
            let content = Content::From(here.join(other));
            found.push(LaidFile { name: inside.join(other), content });
        }
    }
    // Outside a folder of tests, such a file belongs to the solution.
    found.retain(|file| !file.name.ends_with("__init__.py") || !is_work(&name_of(file)));
    found
}

/// A source becomes UTF-8, and the paths of Gradescope in it become the working folder.
fn ready_to_lay(file: LaidFile) -> LaidFile {
    let (Content::From(path), Some(_)) = (&file.content, Language::of_source(&name_of(&file)))
    else {
        return file;
    };
    let Ok(bytes) = fs::read(path) else { return file };
    let (mut text, _) = gradeline_text::decode(&bytes);
    // Such a file says how it is to be read.
    let names_encoding =
        text.lines().take(2).any(|it| it.starts_with('#') && it.contains("coding"));
    if names_encoding && str::from_utf8(&bytes).is_err() {
        return file;
    }
    for folder in GRADESCOPE_FOLDERS {
        text = text.replace(folder, ".");
    }
    if text.as_bytes() == bytes { file } else { LaidFile { content: Content::Text(text), ..file } }
}

pub(super) fn student_tests(
    reader: &mut Reader,
    node: &Node,
    test: &Fields,
    folder: &Path,
) -> Option<StudentTests> {
    let file = files::inner_name(reader, node)?;
    let Some(language) = Language::of_source(&file) else {
        reader.complain(node, "expected a Python, Ruby or Java file, such as `test_cart.py`");
        return None;
    };
    let fault = |node: &Node| {
        let written = reader.word(node)?;
        files::existing(reader, node, &written, folder)
    };
    let faults = test.get("faults").map_or(&[][..], Node::items).iter().filter_map(fault).collect();
    Some(StudentTests { file, language, faults })
}
