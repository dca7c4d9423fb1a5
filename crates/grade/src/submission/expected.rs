//! The names that the assignment expects.

use std::fs;
use std::path::Path;

use super::copy_marks::{SOURCE_BYTES, mentions};
use super::tree::{self, Files};
use crate::assignment::{Assignment, Content};
use crate::prepare::layout::file_name;

const PROGRAM_EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cs", "cxx", "go", "h", "hpp", "hs", "ipynb", "java", "jl", "js", "kt",
    "lua", "mjs", "ml", "php", "pl", "py", "r", "rb", "rkt", "rs", "scala", "scm", "sh", "swift",
    "ts",
];

pub(super) struct Expected {
    /// Relative, with `/` between folders.
    paths: Vec<String>,
    /// The assignment's file and its makefiles and programs, which may name others of the student's.
    text: String,
}

impl Expected {
    pub fn new(paths: &[String]) -> Self {
        let paths = paths.iter().map(|path| tree::composed(path.trim_start_matches("./")));
        Self { paths: paths.collect(), text: String::new() }
    }

    pub fn with_text_of(self, assignment: &Assignment) -> Self {
        let read = |path: &Path| {
            let is_small = fs::metadata(path).ok()?.len() <= SOURCE_BYTES;
            Some(gradeline_text::decode(&fs::read(is_small.then_some(path)?).ok()?).0)
        };
        let mut paths = vec![assignment.path.as_path()];
        for file in assignment.tests.iter().flat_map(|test| &test.files).chain(&assignment.support)
        {
            if let Content::From(path) = &file.content
                && !paths.contains(&path.as_path())
            {
                paths.push(path);
            }
        }
        Self { text: paths.into_iter().filter_map(read).collect::<Vec<_>>().join("\n"), ..self }
    }

    /// Whether the assignment expects a file of this name, or speaks of it anywhere.
    pub fn wants(&self, name: &str) -> bool {
        self.has_name(name) || mentions(&self.text, name)
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|path| file_name(path))
    }

    /// Whether the assignment expects a file of this name, in any folder.
    pub fn has_name(&self, name: &str) -> bool {
        self.names().any(|expected| expected == name)
    }

    /// Whether the assignment expects a file or folder of this name at a submission's top.
    pub fn has_at_top(&self, name: &str) -> bool {
        self.paths.iter().any(|path| path.split('/').next() == Some(name))
    }

    pub fn is_any_at_top_of(&self, files: &Files) -> bool {
        files.keys().any(|name| self.has_at_top(name))
    }

    /// Whether the assignment names files, and each of them is somewhere in `files`.
    pub fn are_all_in(&self, files: &Files) -> bool {
        !self.paths.is_empty() && self.names().all(|name| holds(files, |found| found == name))
    }

    /// Whether `files` holds something to grade: an expected file or any program.
    pub fn finds_work_in(&self, files: &Files) -> bool {
        holds(files, |name| self.has_name(name) || is_program(name))
    }

    /// The path that a file graded by itself must have, if only one is of its kind.
    pub fn path_for_lone_file(&self, name: &str) -> Option<&str> {
        let extension = split_extension(name).1;
        let is_inside = |path: &str| path.split('/').all(|part| !matches!(part, "" | "." | ".."));
        let mut alike = self.paths.iter().map(String::as_str).filter(|path| {
            is_inside(path) && split_extension(file_name(path)).1.eq_ignore_ascii_case(extension)
        });
        let first = alike.next().filter(|_| !extension.is_empty())?;
        alike.all(|other| other == first).then_some(first)
    }
}

fn holds(files: &Files, is_sought: impl Fn(&str) -> bool) -> bool {
    let mut found = false;
    tree::each_file(files, &mut |path, _| found |= is_sought(file_name(path)));
    found
}

/// A name's stem and its extension, without the dot.
pub(super) fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).unwrap_or((name, ""))
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| split_extension(name).1.eq_ignore_ascii_case(extension))
}

pub fn is_program(name: &str) -> bool {
    has_extension(name, PROGRAM_EXTENSIONS)
}
