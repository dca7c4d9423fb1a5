//! What a student wrote, as against what they were given.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use gradeline_console::sandbox::files;
use gradeline_text::decode;

use super::is_program;
use super::tokens::{self, Kind};
use crate::assignment::{Assignment, Content};
use crate::store::Fingerprint;

const MOST_FILE_BYTES: u64 = 1 << 20;
const MOST_FILES: usize = 200;
/// With fewer tokens of their own than this, honest students agree all the time.
const FEWEST_TOKENS: usize = 20;
const LIBRARY_FOLDERS: [&str; 4] = ["node_modules", "site-packages", "vendor", "venv"];

/// The code that every student was given.
#[derive(Default)]
pub struct Starter {
    /// Each file's tokens, and each line's.
    files: HashSet<String>,
    lines: HashSet<String>,
}

/// One program file of a student's.
pub struct OwnFile {
    pub name: String,
    pub bytes: Vec<u8>,
    /// Without comments and white space.
    tokens: String,
    /// How many stand on lines that the starter lacks.
    new_tokens: usize,
}

impl Starter {
    /// The assignment's `starter` and `support`.
    pub fn of(assignment: &Assignment) -> Self {
        let mut given = Vec::new();
        for path in &assignment.starter {
            match path.is_dir() {
                true => given.extend(programs(path)),
                false => {
                    given.extend(fs::read(path).map(|bytes| (path.display().to_string(), bytes)))
                }
            }
        }
        for file in &assignment.support {
            let name = file.name.display().to_string();
            match &file.content {
                _ if !is_program(&name) => {}
                Content::Text(text) => given.push((name, text.clone().into())),
                Content::From(path) => given.extend(fs::read(path).map(|bytes| (name, bytes))),
            }
        }
        let mut starter = Self::default();
        for (name, bytes) in given {
            let lines = lines_of_tokens(&name, &bytes);
            starter.files.insert(lines.concat());
            starter.lines.extend(lines);
        }
        starter
    }

    /// The programs in `folder`, but for those that are still as they were given.
    pub fn own_files(&self, folder: &Path) -> Vec<OwnFile> {
        let own = |(name, bytes): (String, Vec<u8>)| {
            let lines = lines_of_tokens(&name, &bytes);
            let new = lines.iter().filter(|line| !self.lines.contains(*line));
            let new_tokens = new.map(|line| line.matches('\0').count()).sum();
            OwnFile { name, bytes, tokens: lines.concat(), new_tokens }
        };
        programs(folder).map(own).filter(|file| !self.files.contains(&file.tokens)).collect()
    }

    /// The same for two folders whose own files are the same apart from names, comments and white
    /// space. `None` if there is too little to tell.
    pub(crate) fn digest(&self, folder: &Path) -> Option<String> {
        let mut files = self.own_files(folder);
        files.retain(|file| !file.tokens.is_empty());
        files.sort_by(|left, right| left.tokens.cmp(&right.tokens));
        let mut fingerprint = Fingerprint::default();
        files.iter().for_each(|file| _ = fingerprint.add(&file.tokens));
        let new_tokens: usize = files.iter().map(|file| file.new_tokens).sum();
        (new_tokens >= FEWEST_TOKENS).then(|| fingerprint.short())
    }
}

fn programs(folder: &Path) -> impl Iterator<Item = (String, Vec<u8>)> {
    let is_library = |part: &str| part.starts_with('.') || LIBRARY_FOLDERS.contains(&part);
    let names = files::list(folder)
        .into_iter()
        .filter(move |it| is_program(it) && !it.split('/').any(is_library));
    names.take(MOST_FILES).filter_map(move |name| {
        let bytes = files::read(folder, Path::new(&name), MOST_FILE_BYTES).ok()?;
        Some((name, bytes))
    })
}

/// The tokens of each line that has any, with a NUL after each token.
fn lines_of_tokens(name: &str, bytes: &[u8]) -> Vec<String> {
    let text = decode(bytes).0.replace("\r\n", "\n");
    let (mut lines, mut end) = (Vec::<String>::new(), 0);
    for token in tokens::of(name, &text).into_iter().filter(|token| token.kind != Kind::Comment) {
        if lines.is_empty() || text.get(end..token.span.start).is_some_and(|gap| gap.contains('\n'))
        {
            lines.push(String::new());
        }
        end = token.span.end;
        lines
            .last_mut()
            .into_iter()
            .for_each(|line| line.extend([text[token.span.clone()].trim(), "\0"]));
    }
    lines
}
