//! Boils everything that a result depends on down to one key.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Equal keys mean that grading again would give the same result.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key(String);

impl std::fmt::Display for Key {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Clone, Default)]
pub struct Fingerprint(Sha256);

impl Fingerprint {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0.update((bytes.len() as u64).to_le_bytes());
        self.0.update(bytes);
        self
    }

    /// Adds the names and bytes under `path`, leaving out whatever `is_skipped`. Where it is and
    /// when it was saved make no difference, so a fresh download of the same work has the same key.
    /// A link inside it counts by its text.
    pub fn add_content(&mut self, path: &Path, is_skipped: &dyn Fn(&Path) -> bool) {
        let added = fs::metadata(path).and_then(|found| self.add_node(path, &found, is_skipped));
        if let Err(error) = added {
            self.add(error.to_string());
        }
    }

    /// Adds which file a program is, without reading all of it.
    pub fn add_identity(&mut self, path: &Path) {
        let Ok(real) = fs::canonicalize(path) else { return };
        let Ok(found) = fs::metadata(&real) else { return };
        self.add(real.as_os_str().as_encoded_bytes());
        self.add(format!("{} {} {}", found.len(), found.mtime(), found.mtime_nsec()));
    }

    pub fn key(&self) -> Key {
        Key(self.0.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// Enough to tell one student's work from another, and short enough to stand in a person's file.
    pub fn short(&self) -> String {
        self.key().0[..16].to_owned()
    }

    fn add_node(
        &mut self,
        path: &Path,
        found: &fs::Metadata,
        is_skipped: &dyn Fn(&Path) -> bool,
    ) -> io::Result<()> {
        if found.is_dir() {
            let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
            entries.sort_by_key(fs::DirEntry::file_name);
            self.add("folder");
            for entry in entries.iter().filter(|entry| !is_skipped(&entry.path())) {
                self.add(entry.file_name().as_encoded_bytes());
                let inner = entry.metadata();
                let added =
                    inner.and_then(|inner| self.add_node(&entry.path(), &inner, is_skipped));
                if let Err(error) = added {
                    self.add(error.to_string());
                }
            }
            self.add("/");
        } else if found.is_symlink() {
            self.add("link").add(fs::read_link(path)?.as_os_str().as_encoded_bytes());
        } else if found.is_file() {
            self.add(format!("file {} {}", found.len(), found.mode() & 0o100));
            let mut reader = BufReader::new(File::open(path)?);
            while let bytes @ [_, ..] = reader.fill_buf()? {
                let count = bytes.len();
                self.0.update(bytes);
                reader.consume(count);
            }
        }
        Ok(())
    }
}
