//! Makes one student's work into a plain folder: checked against the limits, with its zips
//! opened and its names restored.

use std::path::PathBuf;

use gradeline_text::failure::Failure;

use super::allowance::{Allowance, SUBMISSION_ENTRIES, Trouble};
use super::expected::Expected;
use super::staging::Staging;
use super::tree::{self, Content, Files, Node};
use super::{archive, copy_marks};
use crate::assignment::KIT_GUIDE;

/// Files that mark their folder as a tool's: a virtual environment, or Cargo's `target`.
const TOOL_FOLDER_MARKS: [&str; 2] = ["pyvenv.cfg", "CACHEDIR.TAG"];

pub(super) enum Work {
    /// A folder on disk, which is used where it is if nothing in it has to change.
    Folder(PathBuf),
    /// What came out of an archive or a course site.
    Files(Files),
    /// One file, whose name stands for the student.
    LoneFile(String, Node),
}

pub(super) struct Prepared {
    pub folder: Result<PathBuf, String>,
    pub notes: Vec<String>,
}

pub(super) fn prepare(
    work: Work,
    expected: &Expected,
    staging: &mut Staging,
) -> Result<Prepared, Failure> {
    let allowance = Allowance::default();
    let mut job = Job { expected, staging, allowance, notes: Vec::new(), is_changed: false };
    let folder = match job.run(work) {
        Ok(folder) => Ok(folder),
        Err(Trouble::Damaged(reason)) => Err(reason),
        Err(Trouble::Fatal(failure)) => return Err(failure),
    };
    Ok(Prepared { folder, notes: job.notes })
}

struct Job<'a, 'root> {
    expected: &'a Expected,
    staging: &'a mut Staging<'root>,
    allowance: Allowance,
    notes: Vec<String>,
    /// Whether the tree differs from the folder on disk in a way that earns no note.
    is_changed: bool,
}

impl Job<'_, '_> {
    fn run(&mut self, work: Work) -> Result<PathBuf, Trouble> {
        let (files, original) = match work {
            Work::Folder(path) => (self.list(&path)?, Some(path)),
            Work::Files(files) => (files, None),
            Work::LoneFile(name, node) => (self.name_lone_file(name, node), None),
        };
        let mut files = self.admit(files, 1)?;
        if original.is_none() {
            files = self.without_wrapper(files);
        }
        self.leave_out_kits(&mut files);
        self.unpack(&mut files, 1)?;
        self.leave_out_unsafe(&mut files, "");
        self.refuse_other_archives(&files)?;
        match original {
            Some(path) if !self.is_changed && self.notes.is_empty() => Ok(path),
            _ => self.staging.write(&files),
        }
    }

    fn list(&mut self, folder: &std::path::Path) -> Result<Files, String> {
        let listing = tree::list(folder)?;
        self.is_changed |= !listing.is_faithful;
        Ok(listing.files)
    }

    fn name_lone_file(&mut self, name: String, node: Node) -> Files {
        let path = self.expected.path_for_lone_file(&name).unwrap_or(&name);
        if path != name {
            self.notes.push(format!("{name} was graded as {path}."));
        }
        let mut parts = path.rsplit('/').map(str::to_owned);
        let file = Files::from([(parts.next().unwrap_or_default(), node)]);
        parts.fold(file, |inner, folder| Files::from([(folder, Node::Folder(inner))]))
    }

    /// Lists every folder and counts everything against the limits.
    fn admit(&mut self, files: Files, depth: usize) -> Result<Files, String> {
        let mut admitted = Files::new();
        for (name, node) in files {
            let size = if let Node::File(content) = &node { content.size } else { 0 };
            self.allowance.count_entry(size, depth)?;
            let inner = match node {
                Node::Refused(reason) => return Err(reason),
                // They may hold hidden tests, which the program must not read.
                Node::Unlisted(path) if super::is_results(&path) => {
                    self.is_changed = true;
                    continue;
                }
                Node::Unlisted(path) => self.list(&path)?,
                Node::Folder(inner) => inner,
                other => {
                    admitted.insert(name, other);
                    continue;
                }
            };
            let is_tools = TOOL_FOLDER_MARKS.iter().any(|mark| inner.contains_key(*mark));
            if is_tools
                && !self.expected.has_at_top(&name)
                && !self.expected.is_any_at_top_of(&inner)
            {
                self.notes.push(format!("{name} was left out: it is a tool's own folder."));
            } else {
                admitted.insert(name, Node::Folder(self.admit(inner, depth + 1)?));
            }
        }
        Ok(admitted)
    }

    /// A kit that is unzipped beside a program has scripts of its own, which are not the student's.
    fn leave_out_kits(&mut self, files: &mut Files) {
        let mut own = files.clone();
        own.retain(|_, node| {
            !matches!(node, Node::Folder(inner) if inner.contains_key(KIT_GUIDE) && !self.expected.is_any_at_top_of(inner))
        });
        if own.len() < files.len() && self.expected.finds_work_in(&own) {
            (*files, self.is_changed) = (own, true);
        }
    }

    /// Zipping a project's folder is as right as zipping its files.
    fn without_wrapper(&self, mut files: Files) -> Files {
        while files.len() == 1
            && let Some((name, Node::Folder(inner))) = files.iter_mut().next()
            && (!self.expected.has_at_top(name) || inner.contains_key(name))
        {
            files = std::mem::take(inner);
        }
        files
    }

    /// Restores names, then opens zips unless all that the assignment asks for is there already.
    fn unpack(&mut self, files: &mut Files, zip_depth: usize) -> Result<(), Trouble> {
        copy_marks::restore(files, self.expected, &mut self.notes);
        if self.expected.are_all_in(files) {
            return Ok(());
        }
        let is_needed = !self.expected.finds_work_in(files);
        self.open_zips(files, zip_depth, is_needed)
    }

    /// A zip beside a program may be data or a backup: it stays, and so does any damage in it.
    fn open_zips(
        &mut self,
        files: &mut Files,
        depth: usize,
        is_needed: bool,
    ) -> Result<(), Trouble> {
        let mut zips = Vec::new();
        for (name, node) in files.iter_mut() {
            match node {
                Node::Folder(inner) if is_needed => self.open_zips(inner, depth, is_needed)?,
                Node::File(content) if archive::is_zip(name) && !self.expected.has_name(name) => {
                    zips.push((name.clone(), content.clone()));
                }
                _ => {}
            }
        }
        for (name, content) in zips {
            let allowance = self.allowance;
            match self.open_zip(&content, depth).map_err(|trouble| trouble.about(&name)) {
                Ok(inner) if is_needed => {
                    files.remove(&name);
                    self.merge(files, &name, inner);
                }
                Ok(inner)
                    if inner.contains_key(KIT_GUIDE) && !self.expected.is_any_at_top_of(&inner) => {
                }
                Ok(inner) if self.expected.finds_work_in(&inner) => self.merge(files, &name, inner),
                Ok(_) => {}
                Err(Trouble::Damaged(reason)) if !is_needed => {
                    self.allowance = allowance;
                    self.notes.push(format!("A zip was left packed: {reason}."));
                }
                Err(trouble) => return Err(trouble),
            }
        }
        Ok(())
    }

    fn open_zip(&mut self, content: &Content, depth: usize) -> Result<Files, Trouble> {
        self.allowance.count_zip(depth)?;
        let files = archive::open(self.staging.seekable(content)?, SUBMISSION_ENTRIES)?;
        let files = self.admit(files, 1)?;
        let mut files = self.without_wrapper(files);
        self.unpack(&mut files, depth + 1)?;
        Ok(files)
    }

    /// Lays a zip's content beside it. What is there already stays.
    fn merge(&mut self, files: &mut Files, zip_name: &str, inner: Files) {
        self.is_changed = true;
        for (name, node) in inner {
            match (files.get_mut(&name), node) {
                (Some(Node::Folder(existing)), Node::Folder(more)) => {
                    self.merge(existing, zip_name, more);
                }
                (Some(_), _) => self.notes.push(format!(
                    "{name} in {zip_name} was left out: the submission has another of that name."
                )),
                (None, node) => {
                    files.insert(name, node);
                }
            }
        }
    }

    fn leave_out_unsafe(&mut self, files: &mut Files, prefix: &str) {
        files.retain(|name, node| {
            let fault = match node {
                Node::Folder(inner) => {
                    self.leave_out_unsafe(inner, &format!("{prefix}{name}/"));
                    return true;
                }
                Node::Link(target) if !stays_inside(target, prefix.matches('/').count()) => {
                    "a link that leads out of the submission"
                }
                Node::Special => "no ordinary file",
                _ => return true,
            };
            self.notes.push(format!("{prefix}{name} was left out: it is {fault}."));
            false
        });
    }

    /// Work in a `.rar` needs a person, where an empty folder would just score nothing.
    fn refuse_other_archives(&self, files: &Files) -> Result<(), String> {
        match files.keys().find(|name| archive::is_other_archive(name)) {
            Some(name) if !self.expected.finds_work_in(files) => {
                Err(format!("{name}: only zip archives are opened; unpack this one by hand"))
            }
            _ => Ok(()),
        }
    }
}

/// Whether a link `depth` folders down stays inside. A `..` after a name is never accepted,
/// since that name may itself be a link.
fn stays_inside(target: &str, depth: usize) -> bool {
    let parts = || target.split('/').filter(|part| !matches!(*part, "" | "."));
    let leading_ups = parts().take_while(|part| *part == "..").count();
    !target.is_empty()
        && !target.starts_with('/')
        && leading_ups <= depth
        && parts().skip(leading_ups).all(|part| part != "..")
}
