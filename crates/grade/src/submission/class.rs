//! Finds the students in a folder of submissions or a course site's download.

use std::path::{Path, PathBuf};

use gradeline_results::{StrayFile, Student};
use gradeline_text::failure::Failure;

use super::allowance::{CLASS_ENTRIES, SUBMISSION_BYTES, Trouble};
use super::expected::{Expected, is_program};
use super::prepare::{Prepared, Work, prepare};
use super::site::{self, Download};
use super::staging::Staging;
use super::tree::{self, Content, Files, Node};
use super::{Class, Ids, Site, Submission, archive, clones, copy_marks, id_of, not_work, work_of};
use crate::assignment::Assignment;

/// How many folders or zips may be wrapped around a download.
const WRAPPERS: usize = 3;

/// Reads every submission of a class. The paths in `own` are the instructor's, should they lie in
/// it. `assignment` is searched for the names of files that a site may have changed. The other
/// arguments are as for [`super::from_paths`].
pub fn from_class(
    path: &Path,
    own: &[&Path],
    expected_names: &[String],
    assignment: Option<&Assignment>,
    staging: &Path,
) -> Result<Class, Failure> {
    let expected =
        assignment.into_iter().fold(Expected::new(expected_names), Expected::with_text_of);
    let mut reader = Reader {
        path,
        own: own.iter().filter_map(|path| path.canonicalize().ok()).collect(),
        expected,
        staging: Staging::new(staging),
        ids: Ids::default(),
        class: Class { submissions: Vec::new(), not_understood: Vec::new(), site: None },
    };
    reader.read().map_err(|trouble| match trouble {
        Trouble::Damaged(reason) => {
            Failure::Input(format!("can't read the class {}: {reason}", path.display()))
        }
        Trouble::Fatal(failure) => failure,
    })?;
    let mut class = reader.class;
    class.submissions.sort_by(|a, b| a.id.cmp(&b.id));
    class.not_understood.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(class)
}

struct Reader<'a> {
    path: &'a Path,
    own: Vec<PathBuf>,
    expected: Expected,
    staging: Staging<'a>,
    ids: Ids,
    class: Class,
}

/// One folder of the class, and the path from the class's top to it.
struct Level {
    files: Files,
    prefix: String,
}

impl Reader<'_> {
    fn read(&mut self) -> Result<(), Trouble> {
        let (_, node) = tree::named_by_user(self.path).map_err(Trouble::Fatal)?;
        let is_packed = !node.is_folder();
        let mut levels = vec![Level { files: self.open(&node)?, prefix: String::new() }];
        loop {
            let level = &levels[levels.len() - 1];
            if let Some(download) = self.recognise(&level.files) {
                self.list_beside_wrappers(&levels);
                return self.add_download(download, &level.prefix);
            }
            match self.inner_level(level) {
                Some(inner) if levels.len() <= WRAPPERS => levels.push(inner),
                _ => break,
            }
        }
        let students_at = self.level_of_students(&levels, is_packed);
        levels.truncate(students_at + 1);
        self.list_beside_wrappers(&levels);
        self.add_plain(levels.swap_remove(students_at), is_packed)
    }

    fn open(&mut self, node: &Node) -> Result<Files, Trouble> {
        let mut files = match node {
            Node::File(content) => archive::open(self.staging.seekable(content)?, CLASS_ENTRIES)?,
            folder => folder.children()?,
        };
        not_work::set_aside(&mut files, &self.own);
        Ok(files)
    }

    /// One oddly named file among many ordinary submissions does not make a site's download.
    fn recognise(&self, files: &Files) -> Option<Download> {
        site::recognise(files).filter(|download| {
            let rest = || download.rest.iter().filter_map(|(name, _)| files.get_key_value(name));
            let others = rest().filter(|(name, node)| is_submission(name, node));
            others.count() <= 2 * (files.len() - rest().count())
        })
    }

    /// The content of the only folder or zip at this level, which may be a wrapper.
    fn inner_level(&mut self, level: &Level) -> Option<Level> {
        let mut candidates = level.files.iter().filter(|(name, node)| is_submission(name, node));
        let (name, node) = candidates.next().filter(|_| candidates.next().is_none())?;
        if let Node::File(Content { size, source: tree::Source::Zip(_), .. }) = node
            && *size > SUBMISSION_BYTES
        {
            return None;
        }
        let files = self.open(node).ok()?;
        Some(Level { files, prefix: format!("{}{name}/", level.prefix) })
    }

    /// Tells a wrapper around a class from a class of one.
    fn level_of_students(&self, levels: &[Level], is_packed: bool) -> usize {
        let looks_handed_in = |(name, node): &(&String, &Node)| {
            let holds_expected = |files: Files| self.expected.is_any_at_top_of(&files);
            archive::is_zip(name) || node.children().is_ok_and(holds_expected)
        };
        let innermost = &levels[levels.len() - 1].files;
        let is_one_project = self.expected.is_any_at_top_of(innermost);
        let has_many = innermost.iter().filter(looks_handed_in).nth(1).is_some();
        let has_only_folders = innermost.len() > 1 && innermost.values().all(Node::is_folder);
        let is_class = !is_one_project && (has_many || (is_packed && has_only_folders));
        if is_class { levels.len() - 1 } else { 0 }
    }

    fn list_beside_wrappers(&mut self, levels: &[Level]) {
        for level in &levels[..levels.len() - 1] {
            for (name, node) in level.files.iter().filter(|(name, node)| !is_submission(name, node))
            {
                self.list_stray(&level.prefix, name, why_no_submission(node));
            }
        }
    }

    fn list_stray(&mut self, prefix: &str, name: &str, reason: String) {
        self.class.not_understood.push(StrayFile { path: format!("{prefix}{name}"), reason });
    }

    fn add_download(&mut self, download: Download, prefix: &str) -> Result<(), Trouble> {
        self.class.site = Some(download.site);
        for (name, reason) in download.rest {
            self.list_stray(prefix, &name, reason);
        }
        for mut upload in download.uploads {
            let (files, notes) = (&mut upload.files, &mut upload.notes);
            copy_marks::complete(files, upload.earlier, &self.expected, notes);
            if download.site == Site::Canvas {
                copy_marks::restore_canvas(files, &self.expected, notes);
            }
            let mut prepared = self.prepare(Work::Files(upload.files))?;
            if !upload.has_files {
                prepared.folder = Err("it holds no uploaded file, only text or a link".to_owned());
            }
            prepared.notes.splice(0..0, upload.notes);
            for (id, student) in upload.students {
                self.add(&id, student, None, &prepared);
            }
        }
        Ok(())
    }

    fn add_plain(&mut self, level: Level, is_packed: bool) -> Result<(), Trouble> {
        // Folders go first, so that `sample/` keeps its id beside `sample.zip`.
        let (folders, files): (Vec<_>, Vec<_>) =
            level.files.into_iter().partition(|(_, node)| node.is_folder());
        for (name, node) in folders.into_iter().chain(files) {
            if !is_submission(&name, &node) {
                self.list_stray(&level.prefix, &name, why_no_submission(&node));
                continue;
            }
            let own_path = match &node {
                Node::Unlisted(path)
                | Node::File(Content { source: tree::Source::Disk(path), .. })
                    if !is_packed =>
                {
                    path.file_name().map(|name| self.path.join(&level.prefix).join(name))
                }
                _ => None,
            };
            let id = id_of(&name, &node);
            let id = if self.ids.0.contains(id) { &name } else { id }.to_owned();
            let prepared = self.prepare(work_of(name, node))?;
            self.add(&id, Student::default(), own_path, &prepared);
        }
        let folder = self.path.canonicalize().unwrap_or_default().join(&level.prefix);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        clones::find_logins(&mut self.class.submissions, name.trim_end_matches(".zip"));
        Ok(())
    }

    fn prepare(&mut self, work: Work) -> Result<Prepared, Trouble> {
        prepare(work, &self.expected, &mut self.staging).map_err(Trouble::Fatal)
    }

    fn add(&mut self, id: &str, student: Student, own_path: Option<PathBuf>, prepared: &Prepared) {
        self.class.submissions.push(Submission {
            id: self.ids.take(id),
            student,
            in_download: own_path.is_none(),
            origin: own_path.unwrap_or_else(|| self.path.to_owned()),
            folder: prepared.folder.clone(),
            notes: prepared.notes.clone(),
        });
    }
}

/// Whether an entry of a plain class folder is somebody's work, and not a README or a gradebook.
fn is_submission(name: &str, node: &Node) -> bool {
    let is_work = is_program(name) || archive::is_zip(name) || archive::is_other_archive(name);
    !name.starts_with('.')
        && match node {
            Node::Folder(_) | Node::Unlisted(_) => true,
            Node::File(content) => is_work || (content.executable && !name.contains('.')),
            Node::Refused(_) => is_work && !name.contains('/'),
            Node::Link(_) | Node::Special => false,
        }
}

fn why_no_submission(node: &Node) -> String {
    match node {
        Node::Refused(reason) => reason,
        Node::Link(_) => "it is a link, and links are not followed",
        Node::Folder(_) | Node::Unlisted(_) => "it is a hidden folder",
        Node::File(_) | Node::Special => "it is not a folder, a zip or a program",
    }
    .to_owned()
}
