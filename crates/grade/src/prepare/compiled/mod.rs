//! Lays out Java, C and C++ sources as the assignment's commands expect them, however the
//! student's editor saved them. No line of a source moves, so messages name the right one.

mod c;
pub(crate) mod fuzzing;
mod java;
mod java_source;

use std::fs;
use std::path::Path;

use gradeline_console::sandbox::files;
use gradeline_text::decode;
use regex::Regex;

use super::PreparedSubmission;
use super::command::means;
use super::layout::file_name;
use crate::assignment::{Assignment, Content, LaidFile, Run, Test};
use crate::submission::is_program;

/// A larger file is left as it is.
const MAX_SOURCE_BYTES: u64 = 4 << 20;

/// What an assignment says about how sources are built and started.
struct Recipe {
    /// Of its commands, and of its own makefiles and shell scripts.
    words: Vec<String>,
    /// The name and text of each source that it lays.
    sources: Vec<(String, String)>,
    /// The names of all the files that it lays.
    laid: Vec<String>,
}

/// Runs `take_misnamed` between Java's turn and C's: it must not copy a Java file to a name that
/// is not its class's, and the C files that it copies must still find their headers.
pub(super) fn arrange(
    prepared: &mut PreparedSubmission,
    take_misnamed: impl FnOnce(&mut PreparedSubmission),
) {
    if !prepared.files.iter().any(|name| is_source(name)) {
        return take_misnamed(prepared);
    }
    let recipe = Recipe::of(&prepared.grader.assignment);
    java::arrange(prepared, &recipe);
    take_misnamed(prepared);
    c::arrange(prepared, &recipe);
    if !recipe.names_an_encoding() {
        save_as_utf8(prepared);
    }
}

/// javac refuses a byte order mark and Windows-1252, and C would print the bytes as they are.
fn save_as_utf8(prepared: &mut PreparedSubmission) {
    for (origin, place) in prepared.places_of_sources() {
        if !prepared.rewritten.contains_key(&place)
            && let Some(bytes) = prepared.read_source(&origin)
            && let (text, _) = decode(&bytes)
            && text.as_bytes() != bytes
        {
            prepared.rewritten.insert(place, Some(text));
        }
    }
}

impl PreparedSubmission<'_> {
    fn read_source(&self, name: &str) -> Option<Vec<u8>> {
        files::read(self.source().ok()?, Path::new(name), MAX_SOURCE_BYTES).ok()
    }

    /// Whether the student's sources or the test's match `pattern`, or we have none to look at.
    pub(crate) fn may_hold(&self, test: &Test, pattern: &Regex) -> bool {
        let own = self.files.iter().filter(|name| is_program(name) || is_source(name));
        let mut own = own.filter_map(|name| Some(decode(&self.read_source(name)?).0)).peekable();
        let laid = test.files.iter().chain(&self.grader.assignment.support).filter_map(text_of);
        own.peek().is_none() || own.chain(laid).any(|text| pattern.is_match(&text))
    }

    /// Each source as it was handed in, with a place where it will be.
    fn places_of_sources(&self) -> Vec<(String, String)> {
        let unmoved = self.files.iter().map(|name| (name.clone(), name.clone()));
        let stays = |(_, place): &(String, String)| {
            is_source(place) && self.rewritten.get(place) != Some(&None)
        };
        unmoved.chain(self.renamed.iter().cloned()).filter(stays).collect()
    }

    /// Where a file that was handed in is now, if it was moved.
    pub(super) fn moved_to(&self, name: &str) -> Option<String> {
        let moved = self.renamed.iter().find(|(from, _)| from == name);
        moved
            .filter(|_| is_source(name) && self.rewritten.contains_key(name))
            .map(|it| it.1.clone())
    }

    fn move_file(&mut self, from: &str, to: String) {
        if from != to {
            self.rewritten.entry(from.to_owned()).or_insert(None);
            self.renamed.push((from.to_owned(), to));
        }
    }
}

impl Recipe {
    fn of(assignment: &Assignment) -> Self {
        let tests = &assignment.tests;
        let mut laid: Vec<&LaidFile> = assignment.files.iter().collect();
        laid.extend(tests.iter().flat_map(|test| &test.files).chain(&assignment.support));
        laid.sort_by_key(|file| &file.name);
        laid.dedup_by_key(|file| &file.name);
        let name = |file: &&LaidFile| file.name.to_string_lossy().into_owned();
        let texts = |is_wanted: fn(&str) -> bool| {
            let wanted = laid.iter().filter(|file| is_wanted(&name(file)));
            wanted.filter_map(|file| Some((name(file), text_of(file)?))).collect::<Vec<_>>()
        };
        let build = assignment.build.iter().map(|build| &build.run);
        let runs = build.chain(tests.iter().filter_map(|test| test.run.as_ref()));
        let scripts = texts(|name| name.eq_ignore_ascii_case("makefile") || name.ends_with(".sh"));
        let lines = runs.flat_map(Run::words).chain(scripts.into_iter().map(|(_, text)| text));
        let words = lines.flat_map(|line| {
            let words =
                line.split_whitespace().map(|it| it.trim_matches([';', ')', '"', '\'', '`']));
            words.map(|word| word.trim_start_matches("./").to_owned()).collect::<Vec<_>>()
        });
        Self {
            words: words.collect(),
            sources: texts(is_source),
            laid: laid.iter().map(name).collect(),
        }
    }

    fn has_word(&self, wanted: &str) -> bool {
        self.words.iter().any(|word| word.rsplit(['/', '(', '`']).next() == Some(wanted))
    }

    fn lays(&self, name: &str) -> bool {
        self.laid.iter().any(|laid| laid == name)
    }

    /// The names and globs that say where sources of one kind must be. There are none if the
    /// commands search for sources or change folder, as we can't tell then.
    fn paths(&self, is_kind: fn(&str) -> bool) -> Vec<&str> {
        if ["find", "cd", "-C"].iter().any(|word| self.has_word(word)) {
            return Vec::new();
        }
        let is_path = |word: &&str| {
            is_kind(word)
                && !word.contains(['$', '=', ':', '%'])
                && !word.starts_with(['/', '-', '.'])
        };
        self.words.iter().map(String::as_str).filter(is_path).collect()
    }

    /// Whether it speaks of the folder that holds `file`, and so may take the file from there.
    fn names_folder_of(&self, file: &str) -> bool {
        let folder = file.rsplit('/').nth(1);
        let mut parts = self.words.iter().flat_map(|word| word.split(['/', '=', ':', ',']));
        parts.any(|part| Some(part) == folder)
    }

    fn names_an_encoding(&self) -> bool {
        let options = self.words.windows(2).filter_map(|pair| match pair[0].as_str() {
            "-encoding" => Some(pair[1].as_str()),
            word => word.strip_prefix("-finput-charset="),
        });
        options.into_iter().any(|name| !name.to_lowercase().starts_with("utf"))
    }
}

fn text_of(file: &LaidFile) -> Option<String> {
    match &file.content {
        Content::Text(text) => Some(text.clone()),
        Content::From(path) if fs::metadata(path).ok()?.len() > MAX_SOURCE_BYTES => None,
        Content::From(path) => Some(decode(&fs::read(path).ok()?).0),
    }
}

fn is_source(name: &str) -> bool {
    java::is_source(name) || c::is_source(name) || c::is_header(name)
}

fn extension(name: &str) -> String {
    file_name(name).rsplit_once('.').map(|(_, it)| it.to_lowercase()).unwrap_or_default()
}

/// It ends in `/` or is empty.
fn folder_of(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// `folder` without its last folders, if they are `end`.
fn above<'a>(folder: &'a str, end: &str) -> Option<&'a str> {
    folder.strip_suffix(end).filter(|it| it.is_empty() || it.ends_with('/'))
}
