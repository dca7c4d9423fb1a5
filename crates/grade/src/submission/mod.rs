//! Turns folders, files, zips and course sites' downloads into students and their files.
//!
//! Everything is first read into a tree of names ([`tree`]), checked and rearranged there, and
//! written out once, so nothing that was refused ever reaches the disk. Originals never change.

mod allowance;
mod archive;
mod class;
mod clones;
mod copy_marks;
mod expected;
mod metadata;
mod not_work;
mod own_code;
mod prepare;
mod site;
mod staging;
pub mod tokens;
mod tree;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use class::from_class;
use expected::Expected;
pub use expected::is_program;
use gradeline_results::{StrayFile, Student};
use gradeline_text::failure::Failure;
pub use metadata::Metadata;
pub use not_work::is_results;
pub use own_code::Starter;
pub use site::Site;
use staging::Staging;
use tree::{Files, Node};

use crate::store::Fingerprint;

/// One student's work.
#[derive(Debug, Clone)]
pub struct Submission {
    pub id: String,
    pub student: Student,
    /// What the user would pass to name it: its folder or file, or the class download.
    pub origin: PathBuf,
    /// Whether `origin` is a class download, and so needs `--class` and the id.
    pub in_download: bool,
    /// A plain folder of its files, whose links all stay inside it, or why it is damaged.
    pub folder: Result<PathBuf, String>,
    /// For the instructor: what was renamed, unpacked or left out.
    pub notes: Vec<String>,
}

impl Submission {
    /// Changes with the names and bytes of its files, and with nothing else.
    pub fn digest(&self) -> String {
        let mut fingerprint = Fingerprint::default();
        match &self.folder {
            Ok(folder) => {
                fingerprint.add_content(folder, &|path| path.ends_with(".git") || is_results(path))
            }
            Err(why) => _ = fingerprint.add(why),
        }
        fingerprint.short()
    }
}

/// Everybody in a folder of submissions or a course site's download.
#[derive(Debug)]
pub struct Class {
    /// Sorted by id; no two share one.
    pub submissions: Vec<Submission>,
    pub not_understood: Vec<StrayFile>,
    /// The course site whose layout was recognised.
    pub site: Option<Site>,
}

/// Reads one submission from each path: a folder, a file or a zip.
///
/// `expected_names` are the paths that the assignment mentions. Whatever has to be unpacked or
/// renamed is written under `staging`, which the caller removes.
pub fn from_paths(
    paths: &[PathBuf],
    expected_names: &[String],
    staging: &Path,
) -> Result<Vec<Submission>, Failure> {
    let expected = Expected::new(expected_names);
    let mut staging = Staging::new(staging);
    let mut ids = Ids::default();
    let mut submissions = Vec::new();
    for path in paths {
        let (name, node) = tree::named_by_user(path)?;
        let id = ids.take(id_of(&name, &node));
        let prepared = prepare::prepare(work_of(name, node), &expected, &mut staging)?;
        submissions.push(Submission {
            id,
            student: Student::default(),
            origin: path.clone(),
            in_download: false,
            folder: prepared.folder,
            notes: prepared.notes,
        });
    }
    Ok(submissions)
}

/// A folder's name, or a file's without its extension.
fn id_of<'a>(name: &'a str, node: &Node) -> &'a str {
    if node.is_folder() { name } else { expected::split_extension(name).0 }
}

/// The work that one folder or file stands for.
fn work_of(name: String, node: Node) -> prepare::Work {
    match node {
        Node::Unlisted(path) => prepare::Work::Folder(path),
        Node::Folder(files) => prepare::Work::Files(files),
        file if archive::is_zip(&name) => prepare::Work::Files(Files::from([(name, file)])),
        file => prepare::Work::LoneFile(name, file),
    }
}

/// Hands out ids, no two alike.
#[derive(Default)]
struct Ids(HashSet<String>);

impl Ids {
    fn take(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        let mut number = 1;
        while !self.0.insert(id.clone()) {
            number += 1;
            id = format!("{wanted}-{number}");
        }
        id
    }
}

#[cfg(test)]
mod tests;
