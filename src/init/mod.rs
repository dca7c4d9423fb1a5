//! Writes a starter assignment, or one of ours, from the copies inside the binary; or a draft
//! from the user's solution.

use std::borrow::Cow;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use gradeline_console::process::scratch::Folder;
use gradeline_console::sandbox::files;
use gradeline_grade::assignment::{self, schema};
use gradeline_grade::authoring::from_model::{self, Draft};
use gradeline_grade::{Options, submission};
use gradeline_text::failure::Failure;
use include_dir::{Dir, DirEntry, include_dir};

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/init/starter");
static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/grader");
static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures/submissions");

pub(crate) const SUBMISSIONS: &str = "submissions";
const CHECKS: &str = gradeline_grade::check50::FILE_NAMES[0];
const MODEL: &str = "model";
const SCHEMA_COMMENT: &str = "# yaml-language-server: $schema=";

type File = (PathBuf, Cow<'static, [u8]>);

pub(crate) fn example_names() -> Vec<&'static str> {
    let is_example = |dir: &&Dir| {
        [assignment::FILE_NAME, CHECKS].iter().any(|it| dir.contains(dir.path().join(it)))
    };
    EXAMPLES.dirs().filter(is_example).filter_map(|dir| dir.path().to_str()).collect()
}

pub(crate) fn write(folder: &Path, example: Option<&str>) -> Result<(), Failure> {
    write_files(folder, files_of(example))
}

/// A model that lies in `folder` already is named where it is. Any other is copied there.
pub(crate) fn write_from_model(
    folder: &Path,
    model: &Path,
    options: Options,
) -> Result<Draft, Failure> {
    check_free(&folder.join(assignment::FILE_NAME))?;
    let staging = Folder::private().map_err(|error| Failure::Machine(error.to_string()))?;
    let found = submission::from_paths(&[model.to_owned()], &[], staging.path())?;
    let found =
        found.first().ok_or_else(|| Failure::Input(format!("{} is empty", model.display())))?;
    let real = |path: &Path| path.canonicalize().ok();
    let inside = real(model).zip(real(folder)).and_then(|(model, folder)| {
        Some(model.strip_prefix(folder).ok()?.to_str()?.to_owned()).filter(|it| !it.is_empty())
    });
    let draft = from_model::draft(found, inside.as_deref().unwrap_or(MODEL), options)?;
    let mut all: Vec<File> =
        vec![(assignment::FILE_NAME.into(), draft.text.clone().into_bytes().into())];
    if let (None, Ok(source)) = (inside, &found.folder) {
        for name in files::list(source) {
            let unreadable =
                |error| Failure::Input(format!("can't read the model's {name}: {error}"));
            let bytes = fs::read(source.join(&name)).map_err(unreadable)?;
            let is_built =
                bytes.starts_with(b"\x7fELF") || name.ends_with(".class") || name.ends_with(".pyc");
            if !is_built && !name.starts_with('.') {
                all.push((Path::new(MODEL).join(name), bytes.into()));
            }
        }
    }
    write_files(folder, all)?;
    Ok(draft)
}

fn check_free(path: &Path) -> Result<(), Failure> {
    match path.symlink_metadata() {
        Ok(_) => Err(Failure::Input(format!(
            "{} is there already, and `init` overwrites nothing; choose another folder",
            path.display()
        ))),
        Err(_) => Ok(()),
    }
}

/// Adds the schema. Writes nothing if any file is in the way.
fn write_files(folder: &Path, mut files: Vec<File>) -> Result<(), Failure> {
    add_schema(&mut files);
    files.retain(|(name, bytes)| {
        let path = folder.join(name);
        let is_there = path.is_file() && fs::read(path).is_ok_and(|found| found == **bytes);
        name == assignment::FILE_NAME || !is_there
    });
    files.iter().try_for_each(|(name, _)| check_free(&folder.join(name)))?;
    // The YAML comes last, so that an interrupted `init` can be run again.
    files.sort_by_key(|(name, _)| name == assignment::FILE_NAME);
    files.iter().try_for_each(|(name, bytes)| {
        let path = folder.join(name);
        create(&path, bytes)
            .map_err(|error| Failure::Input(format!("can't write {}: {error}", path.display())))
    })
}

fn files_of(example: Option<&str>) -> Vec<File> {
    let mut files = Vec::new();
    match example {
        None => collect(&STARTER, Path::new(""), &mut files),
        Some(name) => {
            EXAMPLES.get_dir(name).inspect(|dir| collect(dir, Path::new(""), &mut files));
            for sample in SAMPLES.get_dir(name).into_iter().flat_map(Dir::dirs) {
                let id = sample.path().file_name().unwrap_or_default();
                collect(sample, &Path::new(SUBMISSIONS).join(id), &mut files);
            }
        }
    }
    files
}

fn add_schema(files: &mut Vec<File>) {
    if files.iter().any(|(name, _)| name == CHECKS) {
        return;
    }
    for (_, bytes) in files.iter_mut().filter(|(name, _)| name == assignment::FILE_NAME) {
        let text = String::from_utf8_lossy(bytes);
        let rest: String =
            text.split_inclusive('\n').filter(|l| !l.starts_with(SCHEMA_COMMENT)).collect();
        *bytes = format!("{SCHEMA_COMMENT}{}\n{rest}", schema::FILE_NAME).into_bytes().into();
    }
    files.push((schema::FILE_NAME.into(), schema::text().into_bytes().into()));
}

fn collect(dir: &'static Dir, under: &Path, files: &mut Vec<File>) {
    for entry in dir.entries() {
        let name = under.join(entry.path().file_name().unwrap_or_default());
        match entry {
            DirEntry::Dir(_) if name.ends_with("__pycache__") => {}
            DirEntry::Dir(dir) => collect(dir, &name, files),
            DirEntry::File(file) => files.push((name, file.contents().into())),
        }
    }
}

fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    // The embedded copies have no modes.
    let mode = if bytes.starts_with(b"#!") { 0o777 } else { 0o666 };
    OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?.write_all(bytes)
}
