//! Files by name, wherever their bytes are: on disk or still inside a zip.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use rustix::fs::Access;
use unicode_normalization::UnicodeNormalization;

use super::allowance::{CLASS_ENTRIES, too_many};
use super::archive::Packed;

/// A folder's content. Each name is one path component, in Unicode's composed form.
pub(super) type Files = BTreeMap<String, Node>;

#[derive(Clone)]
pub(super) enum Node {
    Folder(Files),
    /// A folder on disk that has not been read yet.
    Unlisted(PathBuf),
    File(Content),
    /// A symbolic link and its target.
    Link(String),
    /// A pipe, socket or device.
    Special,
    /// Something that damages the submission it is part of, and why.
    Refused(String),
}

#[derive(Clone)]
pub(super) struct Content {
    pub source: Source,
    /// As declared. Reading stops with an error past it, so limits hold for the real bytes.
    pub size: u64,
    pub executable: bool,
}

#[derive(Clone)]
pub(super) enum Source {
    Disk(PathBuf),
    Zip(Packed),
}

impl Content {
    /// Lends the file's bytes to `consume`.
    pub fn read<T>(&self, consume: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let bounded = |inner: &mut dyn Read| consume(&mut Bounded { inner, left: self.size });
        match &self.source {
            Source::Disk(path) => Ok(bounded(&mut File::open(path)?)),
            Source::Zip(packed) => packed.read(bounded),
        }
    }

    /// The file as text, if it is readable and no larger than `limit` bytes.
    pub fn text(&self, limit: u64) -> Option<String> {
        if self.size > limit {
            return None;
        }
        let mut bytes = Vec::new();
        self.read(|reader| reader.read_to_end(&mut bytes)).flatten().ok()?;
        Some(gradeline_text::decode(&bytes).0)
    }
}

/// Fails once a file turns out longer than it said.
struct Bounded<'a> {
    inner: &'a mut dyn Read,
    left: u64,
}

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        let left = self.left.checked_sub(count as u64);
        self.left = left.ok_or_else(|| io::Error::other("it is larger than its declared size"))?;
        Ok(count)
    }
}

impl Node {
    pub fn is_folder(&self) -> bool {
        matches!(self, Self::Folder(_) | Self::Unlisted(_))
    }

    /// A folder's content, one level deep; nothing for a file.
    pub fn children(&self) -> Result<Files, String> {
        match self {
            Self::Folder(files) => Ok(files.clone()),
            Self::Unlisted(path) => Ok(list(path)?.files),
            _ => Ok(Files::new()),
        }
    }

    fn on_disk(path: PathBuf, metadata: &Metadata) -> io::Result<Self> {
        Ok(if metadata.is_dir() {
            Self::Unlisted(path)
        } else if metadata.is_symlink() {
            Self::Link(fs::read_link(path)?.to_string_lossy().into_owned())
        } else if metadata.is_file() {
            rustix::fs::access(&path, Access::READ_OK)?;
            let executable = metadata.permissions().mode() & 0o111 != 0;
            Self::File(Content { source: Source::Disk(path), size: metadata.len(), executable })
        } else {
            Self::Special
        })
    }
}

/// The name and node of a path from the command line, the one place where a link is followed.
pub(super) fn named_by_user(path: &Path) -> Result<(String, Node), Failure> {
    let unreadable = |error| Failure::Input(format!("can't read {}: {error}", path.display()));
    let real = fs::canonicalize(path).map_err(unreadable)?;
    let name = path.file_name().or(real.file_name()).unwrap_or("submission".as_ref());
    let name = disk_name(name.as_bytes());
    let metadata = fs::metadata(&real).map_err(unreadable)?;
    match Node::on_disk(real, &metadata).map_err(unreadable)? {
        Node::Special => Err(Failure::Input(format!("{} is no folder or file", path.display()))),
        node => Ok((name, node)),
    }
}

pub(super) struct Listing {
    pub files: Files,
    /// Whether `files` is the folder exactly as it is on disk.
    pub is_faithful: bool,
}

pub(super) fn list(folder: &Path) -> Result<Listing, String> {
    let unreadable = |path: &Path, error: io::Error| {
        format!("can't read {}: {error}", path.file_name().unwrap_or_default().display())
    };
    let mut listing = Listing { files: Files::new(), is_faithful: true };
    for entry in fs::read_dir(folder).map_err(|error| unreadable(folder, error))? {
        let entry = entry.map_err(|error| unreadable(folder, error))?;
        let name = disk_name(entry.file_name().as_bytes());
        listing.is_faithful &= entry.file_name() == name.as_str() && !is_litter(&name);
        if is_litter(&name) {
            continue;
        }
        let node = entry.metadata().and_then(|metadata| Node::on_disk(entry.path(), &metadata));
        let node = node.unwrap_or_else(|error| Node::Refused(unreadable(&entry.path(), error)));
        insert(&mut listing.files, name, node);
        if listing.files.len() > CLASS_ENTRIES {
            return Err(too_many(CLASS_ENTRIES));
        }
    }
    Ok(listing)
}

/// Adds a node; where the name is taken, we can't know which was meant.
pub(super) fn insert(files: &mut Files, name: String, node: Node) {
    let node = if files.contains_key(&name) { name_clash(&name) } else { node };
    files.insert(name, node);
}

pub(super) fn name_clash(name: &str) -> Node {
    Node::Refused(format!("it holds two things named {name}"))
}

/// macOS stores `é` as two code points, while programs and gradebooks spell it as one.
pub(super) fn composed(name: &str) -> String {
    name.nfc().collect()
}

fn disk_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) => composed(name),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
    }
}

/// What operating systems and tools leave behind, and nobody meant to hand in.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || matches!(
            name,
            "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini" | ".git" | "__pycache__"
        )
}

/// Calls `visit` with the path of every listed node that is no folder.
pub(super) fn each_file(files: &Files, visit: &mut impl FnMut(&str, &Node)) {
    fn walk(files: &Files, prefix: &str, visit: &mut impl FnMut(&str, &Node)) {
        for (name, node) in files {
            match node {
                Node::Folder(inner) => walk(inner, &format!("{prefix}{name}/"), visit),
                _ => visit(&format!("{prefix}{name}"), node),
            }
        }
    }
    walk(files, "", visit);
}
