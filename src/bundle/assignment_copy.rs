//! Copies an assignment's folder without the students' work, and proves that the copy is whole.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use gradeline_grade::assignment::{self, Action, Assignment, Compare, Content};
use gradeline_grade::check50::{self, Checks};
use gradeline_grade::submission;
use gradeline_text::failure::Failure;

/// The copy's name in the bundle.
pub(super) const FOLDER: &str = "assignment";

/// Names that no folder beside the copy can have.
const TAKEN: [&str; 5] = [FOLDER, "..", "executables", "gradeline", "lib"];

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 256 << 20;
const MOST_DEPTH: usize = 32;

#[derive(Default)]
pub(super) struct Copy {
    /// Each file's name in the bundle, and its path here.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// Paths within the assignment's folder that a person may miss.
    pub left_out: Vec<String>,
    bytes: u64,
}

/// Makes the copy under `scratch`.
pub(super) fn make(assignment: &Assignment, scratch: &Path) -> Result<Copy, Failure> {
    let refuse =
        |why: &str| Failure::Input(format!("can't bundle {}: {why}", assignment.folder.display()));
    let mut original = assignment.clone();
    let mut named = take_paths(&mut original);
    named.push(assignment.path.clone());
    let imports: Vec<_> = assignment.checks().into_iter().flat_map(Checks::imports).collect();
    for folder in imports.iter().filter_map(|it| assignment.folder.join(it).canonicalize().ok()) {
        named.extend(check50::FILE_NAMES.map(|name| folder.join(name)));
    }
    let mut copy = Copy::default();
    let copier = Copier { folder: &assignment.folder, named: &named, scratch };
    copier
        .add(&assignment.folder, Path::new(FOLDER), &mut copy)
        .map_err(|error| refuse(&error.to_string()))?;
    // Checks that are imported from the folder next door stay next door.
    for name in imports.iter().filter_map(|it| it.strip_prefix("..").ok()) {
        if name.iter().count() > 1 || TAKEN.iter().any(|it| name == Path::new(it)) {
            return Err(refuse(&format!(
                "it imports ../{}; move that folder into this one",
                name.display()
            )));
        }
        copier
            .add(&assignment.folder.join("..").join(name), name, &mut copy)
            .map_err(|error| refuse(&error.to_string()))?;
    }

    // A name that no longer finds its file may be read as plain text, so compare what is read.
    let folder = scratch.join(FOLDER);
    let loaded = assignment::load(&folder.join(assignment.path.file_name().unwrap_or_default()));
    let is_whole = |mut loaded: Assignment| {
        take_paths(&mut loaded).iter().all(|path| path.starts_with(&folder))
            && format!("{:?}", (&loaded.tests, &loaded.support))
                == format!("{:?}", (&original.tests, &original.support))
    };
    if loaded.is_ok_and(is_whole) {
        return Ok(copy);
    }
    Err(refuse(&match named.iter().find(|path| !path.starts_with(&assignment.folder)) {
        Some(path) => format!("it uses {}; copy or link that into the folder", path.display()),
        None => "it reads a file that is outside the folder, hidden or under `submissions`; \
                 move that file beside the YAML"
            .to_owned(),
    }))
}

/// Takes out every path on this machine that the tests depend on.
pub(super) fn take_paths(assignment: &mut Assignment) -> Vec<PathBuf> {
    let mut paths = Vec::from_iter(assignment.stand_ins.take());
    paths.append(&mut assignment.models);
    let mut laid = Vec::from_iter(&mut assignment.support);
    for test in &mut assignment.tests {
        laid.extend(&mut test.files);
        if let Action::Compare(Compare { generate: Some((file, _)), .. }) = &mut test.action {
            paths.push(std::mem::take(file));
        }
        if let Action::StudentTests(wanted) = &mut test.action {
            paths.append(&mut wanted.faults);
        }
        if let Action::Player { file, .. } = &mut test.action {
            paths.push(std::mem::take(file));
        }
    }
    for file in laid {
        if let Content::From(path) = &mut file.content {
            paths.push(std::mem::take(path));
        }
    }
    paths
}

struct Copier<'a> {
    folder: &'a Path,
    /// What the assignment names, and so is never left out.
    named: &'a [PathBuf],
    scratch: &'a Path,
}

impl Copier<'_> {
    /// Follows links, since what they lead to won't be on Gradescope.
    fn add(&self, source: &Path, name: &Path, copy: &mut Copy) -> io::Result<()> {
        let target = self.scratch.join(name);
        let located = |error| io::Error::other(format!("{}: {error}", source.display()));
        if source.is_file() {
            copy.bytes += source.metadata()?.len();
            if copy.bytes > MOST_BYTES || copy.files.len() >= MOST_FILES {
                return Err(too_large());
            }
            fs::copy(source, &target).map_err(located)?;
            copy.files.push((name.to_owned(), target));
        } else if source.is_dir() {
            if name.components().count() > MOST_DEPTH {
                return Err(too_large());
            }
            fs::create_dir(&target)?;
            let entries = fs::read_dir(source).and_then(Iterator::collect::<io::Result<Vec<_>>>);
            let mut entries = entries.map_err(located)?;
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries {
                if self.is_wanted(&entry.path(), &mut copy.left_out) {
                    self.add(&entry.path(), &name.join(entry.file_name()), copy)?;
                }
            }
        }
        Ok(())
    }

    fn is_wanted(&self, path: &Path, left_out: &mut Vec<String>) -> bool {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if self.named.iter().any(|named| named.starts_with(&real)) {
            return true;
        }
        let is_at_top = path.parent() == Some(self.folder);
        // The model may lie among the students' work, which must stay behind all the same.
        let is_beside_model = path.parent() == Some(&self.folder.join("submissions"))
            && !self.named.iter().any(|named| real.starts_with(named));
        let is_class =
            is_beside_model || is_at_top && (name == "submissions" || name.ends_with(".zip"));
        if is_class || submission::is_results(path) || path.join("pyvenv.cfg").exists() {
            left_out.push(path.strip_prefix(self.folder).unwrap_or(path).display().to_string());
            return false;
        }
        !name.starts_with('.') && name != "__pycache__"
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "it passes the limit of {MOST_FILES} files, {} MB or {MOST_DEPTH} levels; give the \
         assignment a folder of its own",
        MOST_BYTES >> 20
    ))
}
