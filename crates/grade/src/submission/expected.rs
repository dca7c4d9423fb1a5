//! The names that the assignment expects, and giving them back to files that lost them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::tree::{self, Files, Node};

const PROGRAM_EXTENSIONS: &[&str] = &[
    "c", "cc", "cpp", "cs", "cxx", "go", "h", "hpp", "hs", "java", "jl", "js", "kt", "lua", "mjs",
    "ml", "php", "pl", "py", "r", "rb", "rkt", "rs", "scala", "scm", "sh", "swift", "ts",
];
/// The largest source file that is searched for the names of its neighbours.
const SOURCE_BYTES: u64 = 1 << 20;

/// What Canvas (`-1`, `-UUID`) and browsers (` (1)`) put before the extension of a repeated name.
static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
    let mark = r"-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|-\d+|[ _+]?\(\d+\)";
    Regex::new(&format!(r"^(.+?)({mark})((?:\.[^.]+)*)$")).expect("a valid pattern")
});

pub(super) struct Expected {
    /// Relative, with `/` between folders.
    paths: Vec<String>,
}

impl Expected {
    pub fn new(paths: &[String]) -> Self {
        let paths = paths.iter().map(|path| tree::composed(path.trim_start_matches("./")));
        Self { paths: paths.collect() }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|path| file_name(path))
    }

    /// Whether the assignment mentions a file of this name, in any folder.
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

    /// Takes the copy mark off each name that is wanted without it, and notes every change.
    pub fn restore_names(&self, files: &mut Files, notes: &mut Vec<String>) {
        let mut latest: BTreeMap<String, (u64, String)> = BTreeMap::new();
        for (name, node) in files.iter() {
            let is_wanted =
                |plain: &String| self.has_name(plain) || is_imported(plain, name, files);
            if matches!(node, Node::File(_))
                && !self.has_name(name)
                && let Some(plain) = without_copy_marks(name).find(is_wanted)
                && !files.contains_key(&plain)
            {
                let copy = (copy_number(name), name.clone());
                let known = latest.entry(plain).or_default();
                *known = copy.max(known.clone());
            }
        }
        for (plain, (_, name)) in latest {
            notes.push(format!("{name} was graded as {plain}."));
            let node = files.remove(&name);
            files.extend(node.map(|node| (plain, node)));
        }
        for node in files.values_mut() {
            if let Node::Folder(inner) = node {
                self.restore_names(inner, notes);
            }
        }
    }
}

/// `game (1)-2.py` gives `game (1).py`, then `game.py`.
fn without_copy_marks(name: &str) -> impl Iterator<Item = String> {
    let strip = |name: &str| COPY_MARK.captures(name).map(|found| found[1].to_owned() + &found[3]);
    std::iter::successors(strip(name), move |name| strip(name))
}

/// Canvas turns to UUIDs once the numbers run out, so those count as the latest.
fn copy_number(name: &str) -> u64 {
    let mark = COPY_MARK.captures(name).and_then(|found| found.get(2));
    let digits = mark.map_or("", |mark| mark.as_str().trim_matches(['-', ' ', '_', '+', '(', ')']));
    digits.parse().unwrap_or(u64::MAX)
}

/// Whether a student's own module, `helper-1.py`, is known to its neighbours as `helper`.
fn is_imported(plain: &str, marked: &str, files: &Files) -> bool {
    if !is_program(plain) {
        return false;
    }
    let (stem, marked_stem) = (split_extension(plain).0, split_extension(marked).0);
    let mut is_mentioned = false;
    for (name, node) in files {
        if let Node::File(content) = node
            && name != marked
            && is_program(name)
            && let Some(source) = content.text(SOURCE_BYTES)
        {
            if source.contains(marked_stem) {
                return false;
            }
            let mut words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
            is_mentioned |= words.any(|word| word == stem);
        }
    }
    is_mentioned
}

fn holds(files: &Files, is_sought: impl Fn(&str) -> bool) -> bool {
    let mut found = false;
    tree::each_file(files, &mut |path, _| found |= is_sought(file_name(path)));
    found
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copy_marks_come_off_one_at_a_time() {
        let forms = |name| without_copy_marks(name).collect::<Vec<_>>();
        assert_eq!(forms("game (1)-2.py"), ["game (1).py", "game.py"]);
        assert_eq!(forms("lab-2-11.py"), ["lab-2.py", "lab.py"]);
        assert_eq!(forms("a-1.tar.gz"), ["a.tar.gz"]);
        assert_eq!(forms("a.tar-1.gz"), ["a.tar.gz"]);
        assert_eq!(forms("Makefile-3"), ["Makefile"]);
        assert_eq!(forms("a-123e4567-e89b-12d3-a456-426614174000.py"), ["a.py"]);
        assert!(forms("game.py").is_empty() && forms("-1.py").is_empty());
    }
}
