//! A copy of the model in which some files are changed.

use std::{fs, io};

use gradeline_console::process::scratch::Folder;
use gradeline_console::sandbox::files;
use gradeline_text::failure::Failure;

use crate::submission::Submission;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct ChangedFile {
    /// Its path within the model.
    pub file: String,
    pub bytes: Vec<u8>,
}

/// Removed when it is dropped. Programs can't read it, other than as their own submission.
pub(crate) struct ModelCopy {
    pub submission: Submission,
    _folder: Folder,
}

impl ModelCopy {
    pub(crate) fn new(model: &Submission, changes: &[ChangedFile]) -> Result<Self, Failure> {
        Self::write(model, changes)
            .map_err(|error| Failure::Machine(format!("can't copy the model: {error}")))
    }

    fn write(model: &Submission, changes: &[ChangedFile]) -> io::Result<Self> {
        let original = model.folder.as_ref().map_err(|why| io::Error::other(why.clone()))?;
        let folder = Folder::private()?;
        files::copy(original, folder.path(), None)?;
        for ChangedFile { file, bytes } in changes {
            fs::write(folder.path().join(file), bytes)?;
        }
        let submission = Submission { folder: Ok(folder.path().to_owned()), ..model.clone() };
        Ok(Self { submission, _folder: folder })
    }
}
