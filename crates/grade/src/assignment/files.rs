//! Files that a test lays out or expects, and the files beside the YAML that they come from.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use gradeline_text::decode;
use gradeline_text::limited_file::{self, Unread};
use gradeline_text::yaml::{Node, Problem, Reader};

use super::keys;
use crate::dialogue::{Names, Pattern};

const MAX_FILES: usize = 10_000;
const MAX_FOLDER_DEPTH: usize = 32;
const MAX_TEXT_MEGABYTES: u64 = 16;

/// One file of ours in the program's folder. A folder is listed as its files.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LaidFile {
    /// Relative, and without `..`.
    pub name: PathBuf,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Text(String),
    /// A copy of this file.
    From(PathBuf),
}

/// A file that is removed before the run and must be there after it.
#[derive(Debug, Clone)]
pub struct Created {
    /// Relative, and without `..`.
    pub name: String,
    /// `None` when any content will do.
    pub expected: Option<Pattern>,
}

/// Reads `files` or `support`.
pub(super) fn laid(reader: &mut Reader, node: &Node, folder: &Path) -> Vec<LaidFile> {
    let mut laid = Vec::new();
    for item in node.items() {
        if !item.is_map() {
            let Some(written) = reader.word(item) else { continue };
            let Some(source) = existing(reader, item, &written, folder) else { continue };
            let name = inside(&written).or_else(|| source.file_name().map(PathBuf::from));
            copy(reader, item, name.unwrap_or_default(), source, &mut laid);
            continue;
        }
        for (_, key, value) in reader.entries(item) {
            let Some(name) = inner_name(reader, key).map(PathBuf::from) else { continue };
            if value.is_map() {
                if let Some(source) = source_of(reader, value, folder) {
                    copy(reader, key, name, source, &mut laid);
                }
            } else if let Some(source) = named_file(value, folder) {
                copy(reader, key, name, source, &mut laid);
            } else if let Some(text) = reader.text(value) {
                laid.push(LaidFile { name, content: Content::Text(text.to_owned()) });
            }
        }
    }
    if laid.iter().any(|file| file.name.as_os_str().is_empty()) {
        reader.complain(node, "only a folder can be laid as `.`");
    }
    laid
}

/// Reads `creates`.
pub(super) fn created(
    reader: &mut Reader,
    node: &Node,
    folder: &Path,
    names: &mut Names,
) -> Vec<Created> {
    let mut created = Vec::new();
    for item in node.items() {
        if !item.is_map() {
            created.extend(inner_name(reader, item).map(|name| Created { name, expected: None }));
            continue;
        }
        for (_, key, value) in reader.entries(item) {
            let expected = match named_file(value, folder) {
                _ if value.is_null() => None,
                Some(file) => pattern_in(reader, value, &file, names),
                None => pattern(reader, value, folder, names),
            };
            created.extend(inner_name(reader, key).map(|name| Created { name, expected }));
        }
    }
    if created.iter().any(|file| file.name.is_empty()) {
        reader.complain(node, "`creates` names files, not the whole folder");
    }
    created
}

/// Expected text, written out or as `{from: path}`.
pub(super) fn pattern(
    reader: &mut Reader,
    node: &Node,
    folder: &Path,
    names: &mut Names,
) -> Option<Pattern> {
    if node.get("from").is_none() {
        return reader.parsed(node, |text| Pattern::parse(text, names));
    }
    let file = source_of(reader, node, folder)?;
    pattern_in(reader, node, &file, names)
}

/// The file that holds an expected text, if it is not written out. Under `creates`, a name alone
/// may stand for one.
pub fn expected_file(node: &Node, folder: &Path, is_created: bool) -> Option<PathBuf> {
    match node.get("from") {
        Some(from) => folder.join(from.text()?.trim()).canonicalize().ok(),
        None => named_file(node, folder).filter(|_| is_created),
    }
}

fn pattern_in(reader: &mut Reader, node: &Node, file: &Path, names: &mut Names) -> Option<Pattern> {
    let text = read_text(reader, node, file)?;
    let report = |problems: Vec<Problem>| {
        for problem in problems.into_iter().take(10) {
            let line = text[..problem.span.start].matches('\n').count() + 1;
            let message = format!("line {line} of {}: {}", file.display(), problem.message);
            reader.note(Problem { span: node.span.clone(), message, ..problem });
        }
    };
    Pattern::parse(&text, names).map_err(report).ok()
}

/// The text of `{from: path}`.
pub(super) fn text_from(reader: &mut Reader, node: &Node, folder: &Path) -> Option<String> {
    let file = source_of(reader, node, folder)?;
    read_text(reader, node, &file)
}

pub(super) fn read_text(reader: &mut Reader, node: &Node, file: &Path) -> Option<String> {
    let why = match limited_file::read(file, MAX_TEXT_MEGABYTES) {
        Ok(bytes) => {
            let (text, encoding) = decode(&bytes);
            let warning = encoding.warning(&file.display().to_string());
            let warning = warning.filter(|it| !reader.warnings.contains(it));
            reader.warnings.extend(warning);
            return Some(text.replace("\r\n", "\n"));
        }
        Err(Unread::TooLarge(limit)) => format!("it is larger than the limit of {limit} MB"),
        Err(Unread::Failed(error)) => error.to_string(),
    };
    reader.complain(node, format!("can't read {}: {why}", file.display()));
    None
}

/// The file or folder that `written` names beside the YAML.
pub(super) fn existing(
    reader: &mut Reader,
    node: &Node,
    written: &str,
    folder: &Path,
) -> Option<PathBuf> {
    let path = folder.join(written);
    if let Some(found) = path.canonicalize().ok().filter(|found| found.is_file() || found.is_dir())
    {
        return Some(found);
    }
    let neighbours =
        path.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten();
    let mut neighbours: Vec<String> =
        neighbours.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    neighbours.sort();
    let problem =
        Problem::new(node.span.clone(), format!("there is no `{written}` beside this file"));
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    reader.note(problem.suggest(&typed, neighbours.iter().map(String::as_str)));
    None
}

/// A path within the program's folder.
pub(super) fn inner_name(reader: &mut Reader, node: &Node) -> Option<String> {
    reader.scalar(node, "a path inside the program's folder, without `..`", |text| {
        inside(text).filter(|_| !text.is_empty())?.into_os_string().into_string().ok()
    })
}

fn inside(written: &str) -> Option<PathBuf> {
    let parts = Path::new(written).components().filter(|part| *part != Component::CurDir);
    parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect()
}

fn source_of(reader: &mut Reader, node: &Node, folder: &Path) -> Option<PathBuf> {
    let fields = reader.fields(node, &keys::names(keys::FROM));
    let from = reader.required(&fields, "from")?;
    let written = reader.word(from)?;
    existing(reader, from, &written, folder)
}

/// The file beside the YAML that a value names, if it names one.
fn named_file(node: &Node, folder: &Path) -> Option<PathBuf> {
    let written = node.text().filter(|text| !text.contains('\n') && !text.starts_with('/'))?;
    folder.join(written).canonicalize().ok().filter(|path| path.is_file())
}

fn copy(
    reader: &mut Reader,
    node: &Node,
    name: PathBuf,
    source: PathBuf,
    laid: &mut Vec<LaidFile>,
) {
    if let Err(error) = list(name, &source, 0, laid) {
        reader.complain(node, format!("can't use {}: {error}", source.display()));
    }
}

fn list(name: PathBuf, source: &Path, depth: usize, laid: &mut Vec<LaidFile>) -> io::Result<()> {
    if depth > MAX_FOLDER_DEPTH || laid.len() >= MAX_FILES {
        return Err(io::Error::other(format!(
            "it passes the limit of {MAX_FILES} files or {MAX_FOLDER_DEPTH} levels"
        )));
    }
    if source.is_file() {
        laid.push(LaidFile { name, content: Content::From(source.to_owned()) });
    } else if source.is_dir() {
        let entries = fs::read_dir(source)?.map(|entry| Ok(entry?.file_name()));
        let mut children = entries.collect::<io::Result<Vec<_>>>()?;
        children.sort();
        for child in children {
            list(name.join(&child), &source.join(&child), depth + 1, laid)?;
        }
    }
    Ok(())
}
