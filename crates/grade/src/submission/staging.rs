//! The scratch folder that unpacked and renamed submissions are written to.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;

use super::allowance::{CLASS_BYTES, Trouble};
use super::tree::{Content, Files, Node, Source};

pub(super) struct Staging<'a> {
    root: &'a Path,
    bytes_written: u64,
}

impl<'a> Staging<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, bytes_written: 0 }
    }

    /// Writes `files` into a new folder.
    pub fn write(&mut self, files: &Files) -> Result<PathBuf, Trouble> {
        let folder = tempfile::Builder::new().prefix("s").tempdir_in(self.root);
        let folder = folder.map_err(|error| self.unwritable(error))?;
        self.write_into(folder.path(), files)?;
        Ok(folder.keep())
    }

    /// The content as a file that can be read in any order, which a zip has to be.
    pub fn seekable(&mut self, content: &Content) -> Result<File, Trouble> {
        if let Source::Disk(path) = &content.source {
            return File::open(path).map_err(|error| error.to_string().into());
        }
        let mut file = tempfile::tempfile_in(self.root).map_err(|error| self.unwritable(error))?;
        self.copy(content, &mut file)?;
        Ok(file)
    }

    fn write_into(&mut self, folder: &Path, files: &Files) -> Result<(), Trouble> {
        for (name, node) in files {
            let path = folder.join(name);
            match node {
                Node::Folder(inner) => {
                    fs::create_dir(&path).map_err(|error| self.unwritable(error))?;
                    self.write_into(&path, inner)?;
                }
                Node::File(content) => {
                    self.write_file(&path, content).map_err(|trouble| trouble.about(name))?;
                }
                Node::Link(target) => {
                    symlink(target, &path).map_err(|error| self.unwritable(error))?;
                }
                Node::Refused(reason) => return Err(reason.clone().into()),
                Node::Unlisted(_) | Node::Special => {}
            }
        }
        Ok(())
    }

    fn write_file(&mut self, path: &Path, content: &Content) -> Result<(), Trouble> {
        let file = OpenOptions::new().write(true).create_new(true).open(path);
        let mut file = file.map_err(|error| self.unwritable(error))?;
        // Course sites and Windows drop the mode, so scripts and binaries get it back.
        let looks_runnable = self.copy(content, &mut file)?;
        let mode = if content.executable || looks_runnable { 0o755 } else { 0o644 };
        file.set_permissions(Permissions::from_mode(mode)).map_err(|error| self.unwritable(error))
    }

    /// Returns whether the content starts as a script or a binary does. Not `io::copy`, because a
    /// failed read is the submission's fault and a failed write is the machine's.
    fn copy(&mut self, content: &Content, file: &mut File) -> Result<bool, Trouble> {
        self.bytes_written += content.size;
        if self.bytes_written > CLASS_BYTES {
            let limit = CLASS_BYTES >> 30;
            let message = format!("the submissions unpack to more than the limit of {limit} GB");
            return Err(Trouble::Fatal(Failure::Input(message)));
        }
        let copied = content.read(|reader| {
            let mut buffer = [0; 32 * 1024];
            let mut looks_runnable = None;
            loop {
                let count = reader.read(&mut buffer).map_err(|error| error.to_string())?;
                let bytes = &buffer[..count];
                let starts_runnable = bytes.starts_with(b"#!") || bytes.starts_with(b"\x7fELF");
                let looks_runnable = *looks_runnable.get_or_insert(starts_runnable);
                if count == 0 {
                    return Ok(looks_runnable);
                }
                file.write_all(bytes).map_err(|error| self.unwritable(error))?;
            }
        });
        copied.map_err(|error| error.to_string())?
    }

    fn unwritable(&self, error: io::Error) -> Trouble {
        if matches!(error.kind(), ErrorKind::InvalidFilename | ErrorKind::InvalidInput) {
            return format!("it holds a path that no file can have ({error})").into();
        }
        let message = format!("can't unpack into {}: {error}", self.root.display());
        Trouble::Fatal(Failure::Machine(message))
    }
}
