//! Gives names back to files that a site or a browser renamed, as `game.py` to `game-1.py`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex::Regex;

use super::archive;
use super::expected::{Expected, has_extension, is_program, split_extension};
use super::tree::{Files, Node};

/// The largest source file that is searched for the names of its neighbours.
pub(super) const SOURCE_BYTES: u64 = 1 << 20;
/// Files that a tool looks for by name, in lower case.
const BUILD_FILES: [&str; 11] = [
    "makefile",
    "gnumakefile",
    "cmakelists.txt",
    "pom.xml",
    "build.gradle",
    "cargo.toml",
    "go.mod",
    "package.json",
    "gemfile",
    "rakefile",
    "__init__.py",
];
/// After this number, Canvas turns to UUIDs.
const LAST_CANVAS_NUMBER: u64 = 7;

/// What Canvas (`-1`, `-UUID`) and browsers (` (1)`) put before the extension of a repeated name.
static COPY_MARK: LazyLock<Regex> = LazyLock::new(|| {
    let mark = r"-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|-\d+|[ _+]?\(\d+\)";
    Regex::new(&format!(r"^(.+?)({mark})((?:\.[^.]+)*)$")).expect("a valid pattern")
});

/// Takes the copy mark off each name that is wanted without it, and notes every change.
pub(super) fn restore(files: &mut Files, expected: &Expected, notes: &mut Vec<String>) {
    let mut latest: BTreeMap<String, (u64, String)> = BTreeMap::new();
    for name in marked(files, expected) {
        let is_wanted = |plain: &String| {
            expected.has_name(plain)
                || (is_wanted_by_tools(plain) || is_mentioned(plain, &name, files, expected))
                    && !is_mentioned(&name, &name, files, expected)
        };
        if let Some(plain) = without_copy_marks(&name).find(is_wanted)
            && !files.contains_key(&plain)
        {
            let copy = (copy_number(&name), name.clone());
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
            restore(inner, expected, notes);
        }
    }
}

/// Canvas marks any file, and a program may build its data's name from parts. So a data file that
/// nothing mentions is there under both names.
pub(super) fn restore_canvas(files: &mut Files, expected: &Expected, notes: &mut Vec<String>) {
    restore(files, expected, notes);
    let names = marked(files, expected);
    let plain = |name: &String| without_copy_marks(name).next();
    for name in names.iter().filter(|name| !is_program(name) && !archive::is_zip(name)) {
        let is_alone = names.iter().filter(|other| plain(other) == plain(name)).count() == 1;
        if let Some(plain) = plain(name).filter(|plain| !files.contains_key(plain))
            && matches!(copy_number(name), 1..=LAST_CANVAS_NUMBER | u64::MAX)
            && is_alone
            && !is_mentioned(name, name, files, expected)
        {
            files.insert(plain, files[name].clone());
        }
    }
}

/// Adds what the last attempt needs from the `earlier` ones: a student who mends one file often
/// uploads only that.
pub(super) fn complete(
    files: &mut Files,
    mut earlier: Files,
    expected: &Expected,
    notes: &mut Vec<String>,
) {
    if files.iter().any(|(name, node)| archive::is_zip(name) || node.is_folder()) {
        return;
    }
    let plainest = |name: &str| without_copy_marks(name).last().unwrap_or_else(|| name.to_owned());
    earlier.retain(|name, _| !files.keys().any(|last| plainest(last) == plainest(name)));
    let has_no_program = !files.keys().any(|name| is_program(name));
    loop {
        let is_needed = |(name, node): &(&String, &Node)| {
            let uses = |text: String| files.keys().any(|last| mentions(&text, last));
            has_no_program
                || is_build_file(name)
                || is_mentioned_in(files, name, name)
                || (expected.wants(name) && source_text(name, node).is_some_and(uses))
        };
        let Some(name) = earlier.iter().find(is_needed).map(|(name, _)| name.clone()) else {
            return;
        };
        notes.push(format!("{name} was taken from an earlier attempt."));
        files.extend(earlier.remove_entry(&name));
    }
}

/// The files whose names have a copy mark that the assignment does not ask for.
fn marked(files: &Files, expected: &Expected) -> Vec<String> {
    let is_marked = |(name, node): &(&String, &Node)| {
        matches!(node, Node::File(_)) && COPY_MARK.is_match(name) && !expected.has_name(name)
    };
    files.iter().filter(is_marked).map(|(name, _)| name.clone()).collect()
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

fn is_build_file(name: &str) -> bool {
    BUILD_FILES.contains(&name.to_lowercase().as_str())
}

/// A Java file is named for its class, which can hold no copy mark.
fn is_wanted_by_tools(plain: &str) -> bool {
    is_build_file(plain) || (has_extension(plain, &["java"]) && !COPY_MARK.is_match(plain))
}

/// Whether the assignment, or a source file other than `except`, speaks of the file `name`.
fn is_mentioned(name: &str, except: &str, files: &Files, expected: &Expected) -> bool {
    expected.wants(name) || is_mentioned_in(files, name, except)
}

fn is_mentioned_in(files: &Files, name: &str, except: &str) -> bool {
    let others = files.iter().filter(|(other, _)| *other != except);
    others.filter_map(|(other, node)| source_text(other, node)).any(|text| mentions(&text, name))
}

fn source_text(name: &str, node: &Node) -> Option<String> {
    let Node::File(content) = node else { return None };
    let is_source = is_program(name)
        || is_build_file(name)
        || without_copy_marks(name).any(|plain| is_build_file(&plain));
    is_source.then(|| content.text(SOURCE_BYTES))?
}

/// Data is known by its whole name, and a module also by its stem.
pub(super) fn mentions(text: &str, name: &str) -> bool {
    let sought = if is_program(name) { split_extension(name).0 } else { name };
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    text.match_indices(sought).any(|(at, _)| {
        !text[..at].ends_with(is_in_word) && !text[at + sought.len()..].starts_with(is_in_word)
    })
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
