//! Chooses the files that a lesson gets a copy of.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use serde::Serialize;

use super::cache::{digest, stamp};
use super::files::is_passed_over;
use super::names::Names;
use super::program::Step;
use super::project::read_text;
use crate::bank::Kind;

/// For `--data`, and for the files that a lesson names.
const NAMED: Room = Room { bytes: 1 << 30, files: 20_000 };
/// For the rest of its folder, which may be a whole project. They are copied for every run.
const UNNAMED: Room = Room { bytes: 32 << 20, files: 1000 };
const MOST_LISTED: usize = 50_000;
const BLOCK: u64 = 4096;

#[derive(Clone, Copy)]
struct Room {
    bytes: u64,
    files: u64,
}

impl Room {
    fn take(&mut self, file: &File) -> bool {
        let fits = file.size <= self.bytes && self.files > 0;
        if fits {
            *self = Self { bytes: self.bytes - file.size, files: self.files - 1 };
        }
        fits
    }
}

#[derive(Debug, Clone)]
pub(super) struct File {
    /// Its path in the working folder. That of a folder ends in `/`.
    pub name: String,
    pub source: PathBuf,
    pub size: u64,
    stamp: String,
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct LessonFiles {
    /// Changes whenever a file does. Empty if there are none.
    pub digest: String,
    #[serde(skip)]
    pub files: Vec<File>,
    /// The package whose docstrings are run, followed by `/`.
    #[serde(skip)]
    pub package: Option<String>,
}

impl LessonFiles {
    /// What the copies count as, against the limit on files.
    pub(super) fn size(&self) -> u64 {
        let size: u64 = self.files.iter().map(|file| file.size + 2 * BLOCK).sum();
        // Bytecode comes on top.
        if self.package.is_some() { 4 * size } else { size }
    }
}

/// A Python file, as it is imported.
pub(super) struct Module {
    /// The folder that holds it, or its top package.
    root: PathBuf,
    /// Its path from there.
    pub name: String,
}

impl Module {
    pub(super) fn at(path: &Path) -> Self {
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let root = path.ancestors().skip(1).find(|folder| !folder.join("__init__.py").is_file());
        let root = root.unwrap_or(Path::new("/"));
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned();
        Self { root: root.to_owned(), name }
    }

    /// The package and code of each `conftest.py` above it that gives doctests names, the
    /// outermost first. The search ends with the project.
    pub(super) fn conftests(&self) -> Vec<(String, String)> {
        let (path, mut found) = (self.root.join(&self.name), Vec::new());
        for folder in path.ancestors().skip(1) {
            let code = read_text(&folder.join("conftest.py"));
            if let Some(code) = code.ok().filter(|code| code.contains("doctest_namespace")) {
                let package = folder.strip_prefix(&self.root).unwrap_or(Path::new(""));
                found.insert(0, (package.to_string_lossy().replace('/', "."), code));
            }
            let marks =
                [".git", "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];
            if marks.iter().any(|name| folder.join(name).exists()) {
                break;
            }
        }
        found
    }
}

/// What lies in the folders of data and of lessons. Each is listed once.
pub(super) struct Folders {
    data: Vec<File>,
    listed: HashMap<PathBuf, Vec<File>>,
}

impl Folders {
    pub(super) fn new(data_folders: &[PathBuf]) -> Result<Self, Failure> {
        let (mut data, mut room) = (Vec::new(), NAMED);
        for folder in data_folders {
            let refusal = |why: &str| Failure::Input(format!("{}: {why}", folder.display()));
            fs::read_dir(folder).map_err(|it| refusal(&format!("can't use it as data: {it}")))?;
            let files = list(folder);
            if !files.iter().all(|file| room.take(file)) {
                return Err(refusal(
                    "data may come to 1 GB and 20,000 files; name a smaller folder",
                ));
            }
            data.extend(files);
        }
        Ok(Self { data, listed: HashMap::new() })
    }

    /// Code that has nothing to do with files gets none of its folder, and so does not depend on it.
    pub(super) fn files_for(
        &mut self,
        lesson: &Path,
        module: Option<&Module>,
        steps: &[Step],
    ) -> LessonFiles {
        let names: Vec<Names> = steps.iter().map(|step| Names::of(python_in(step))).collect();
        let texts = names.iter().flat_map(|names| names.texts.iter().copied());
        let text = texts.chain(module.map(|it| &*it.name)).collect::<Vec<_>>().join("\n");
        let words: HashSet<&str> =
            text.split(|it: char| !it.is_alphanumeric() && it != '_').collect();
        let is_named = |file: &&File| {
            let top = file.name.split('/').next().unwrap_or_default();
            match top.rsplit_once('.') {
                Some(("", _)) => text.contains(top) || top == ".env" && text.contains("dotenv"),
                Some((stem, "py")) => words.contains(stem) || text.contains(top),
                Some((_, ending)) => text.contains(top) || text.contains(&format!("*.{ending}")),
                None => words.contains(top) || top.contains([' ', '-']) && text.contains(top),
            }
        };
        let parent = lesson.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let folder = module.map_or(parent, |module| &module.root);
        let listed = self.listed.entry(folder.to_owned()).or_insert_with(|| list(folder));
        let (named, others): (Vec<&File>, Vec<&File>) = listed.iter().partition(is_named);

        let package = module
            .and_then(|it| it.name.split_inclusive('/').next())
            .filter(|it| it.ends_with('/'));
        // A module of the lesson's own may open anything.
        let may_open = names.iter().any(|names| names.opens_files || names.seeks_files)
            || !named.is_empty() && package.is_none();
        let others = others.into_iter().filter(|file| may_open && !file.name.starts_with('.'));
        let [mut for_named, mut for_others] = [NAMED, UNNAMED];
        let named = named.into_iter().filter(|file| for_named.take(file));
        let chosen = named.chain(others.filter(|file| for_others.take(file))).chain(&self.data);
        // Data takes the place of whatever has its name, be that a file or a folder.
        let mut by_name: BTreeMap<&str, &File> = chosen.map(|file| (&*file.name, file)).collect();
        for file in &self.data {
            let (bare, is_folder) = (file.name.trim_end_matches('/'), file.name.ends_with('/'));
            if is_folder {
                by_name.remove(bare);
            } else if by_name.contains_key(&*format!("{bare}/")) {
                by_name.retain(|name, _| {
                    !name.strip_prefix(bare).is_some_and(|it| it.starts_with('/'))
                });
            }
        }
        let files: Vec<File> = by_name.into_values().cloned().collect();
        let digest = if files.is_empty() {
            String::new()
        } else {
            digest(format!(
                "{package:?} {:?}",
                Vec::from_iter(files.iter().map(|it| (&it.name, &it.source, &it.stamp)))
            ))
        };
        LessonFiles { digest, files, package: package.map(str::to_owned) }
    }
}

/// A preparing step has a line of ours above its code.
fn python_in(step: &Step) -> &str {
    match step.kind {
        Kind::Prepare => step.code.split_once('\n').map_or("", |(_, code)| code),
        _ => &step.code,
    }
}

/// The nearest first. A link is followed only within the folder itself or the current one, so that
/// a contributed lesson can't read the rest of the machine.
fn list(root: &Path) -> Vec<File> {
    let homes: Vec<PathBuf> = [root, Path::new(".")].iter().flat_map(fs::canonicalize).collect();
    let (mut found, mut pending) = (Vec::new(), VecDeque::from([(String::new(), root.to_owned())]));
    while let Some((above, folder)) = pending.pop_front().filter(|_| found.len() < MOST_LISTED) {
        let mut entries: Vec<_> = fs::read_dir(&folder).into_iter().flatten().flatten().collect();
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (source, Ok(name)) = (entry.path(), entry.file_name().into_string()) else {
                continue;
            };
            let is_allowed = |real: PathBuf| {
                let is_loop =
                    folder.ancestors().flat_map(fs::canonicalize).any(|it| it.starts_with(&real));
                !is_loop && homes.iter().any(|home| real.starts_with(home))
            };
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            if is_link && !fs::canonicalize(&source).is_ok_and(is_allowed) {
                continue;
            }
            let Ok(about) = fs::metadata(&source) else { continue };
            if about.is_file() {
                let (name, stamp) = (format!("{above}{name}"), stamp(&source));
                found.push(File { name, source, size: about.len(), stamp });
            } else if about.is_dir() && !is_passed_over(&source) {
                let name = format!("{above}{name}/");
                pending.push_back((name.clone(), source.clone()));
                found.push(File { name, source, size: 0, stamp: String::new() });
            }
        }
    }
    found
}
