//! `grade --sources`: a folder of code for each student, as JPlag, Dolos and compare50 take it.

use std::collections::HashSet;
use std::path::Path;
use std::{fs, io};

use gradeline_grade::assignment::Assignment;
use gradeline_grade::submission::{Starter, Submission};
use gradeline_text::failure::Failure;

/// Says that the folder is ours to empty.
const MARK: &str = ".gradeline-sources";

/// Refuses a `folder` that holds anything else, or that the next grading would take for work.
pub(super) fn check(
    folder: &Path,
    handed_in: impl Iterator<Item = impl AsRef<Path>>,
) -> Result<(), Failure> {
    let refuse = |why: &str| Err(Failure::Input(format!("--sources {} {why}", folder.display())));
    let whole = std::path::absolute(folder).unwrap_or_default();
    let real = whole.ancestors().find_map(|path| path.canonicalize().ok()).unwrap_or_default();
    if handed_in.filter_map(|path| path.as_ref().canonicalize().ok()).any(|it| real.starts_with(it))
    {
        return refuse("lies among the submissions; name a folder outside them");
    }
    let is_empty = fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    match folder.exists() && !is_empty && !folder.join(MARK).exists() {
        true => refuse("holds other files; name a new or empty folder"),
        false => Ok(()),
    }
}

/// Gives how many folders it wrote. A group has one, and whoever wrote no code has none.
pub(super) fn write(
    folder: &Path,
    assignment: &Assignment,
    submissions: &[&Submission],
) -> Result<usize, Failure> {
    let write = || -> io::Result<usize> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(MARK), "")?;
        for entry in
            fs::read_dir(folder)?.flatten().filter(|it| it.file_type().is_ok_and(|it| it.is_dir()))
        {
            fs::remove_dir_all(entry.path())?;
        }
        let (starter, mut groups, mut count) = (Starter::of(assignment), HashSet::new(), 0);
        let names = gradeline_report::safe_names(submissions.iter().map(|it| it.id.as_str()));
        for (submission, name) in submissions.iter().zip(names) {
            let is_first =
                submission.student.group.as_ref().is_none_or(|group| groups.insert(group));
            let Some(work) = submission.folder.as_ref().ok().filter(|_| is_first) else { continue };
            let files = starter.own_files(work);
            count += usize::from(!files.is_empty());
            for file in files {
                let path = folder.join(&name).join(&file.name);
                path.parent().map(fs::create_dir_all).transpose()?;
                fs::write(path, file.bytes)?;
            }
        }
        Ok(count)
    };
    write().map_err(|error| Failure::Machine(format!("can't write {}: {error}", folder.display())))
}
