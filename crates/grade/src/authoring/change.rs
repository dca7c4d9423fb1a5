//! New text for one of the user's files.

use std::fs;
use std::path::{Path, PathBuf};

use gradeline_text::Encoding;
use gradeline_text::atomic_file;
use gradeline_text::failure::Failure;
use gradeline_text::yaml::Document;
use similar::TextDiff;

pub struct Change {
    pub(super) path: PathBuf,
    pub(super) encoding: Encoding,
    pub(super) old: String,
    pub(super) new: String,
}

impl Change {
    /// `old` is what was read from `path`.
    pub(super) fn of_document(path: &Path, old: &Document, new: Document) -> Self {
        Self { path: path.to_owned(), encoding: old.encoding, old: old.text.clone(), new: new.text }
    }

    pub fn name(&self) -> String {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        self.path.strip_prefix(here).unwrap_or(&self.path).display().to_string()
    }

    pub fn diff(&self) -> String {
        let [old, new] = [&self.old, &self.new].map(|text| text.replace("\r\n", "\n"));
        let name = self.name();
        TextDiff::from_lines(&old, &new).unified_diff().header(&name, &name).to_string()
    }

    /// All of it or nothing, in the file's own encoding.
    pub fn write(&self) -> Result<(), Failure> {
        let refusal = |why: &str| Failure::Input(format!("{} is not changed: {why}", self.name()));
        if fs::read(&self.path).ok() != self.encoding.encode(&self.old) {
            return Err(refusal("it has just been edited, or has bytes that are not text"));
        }
        if fs::metadata(&self.path).is_ok_and(|file| file.permissions().readonly()) {
            return Err(refusal("it is read-only"));
        }
        let bytes = self.encoding.encode(&self.new);
        let bytes = bytes.ok_or_else(|| refusal("save it as UTF-8, to hold the new characters"))?;
        atomic_file::write(&self.path, &bytes).map_err(|error| refusal(&error.to_string()))
    }
}
