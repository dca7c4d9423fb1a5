//! Reads a zip's table of contents into a tree. Nothing is unpacked here.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::rc::Rc;

use zip::ZipArchive;
use zip::read::Config;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::allowance::{FOLDER_DEPTH, too_deep, too_many};
use super::expected::has_extension;
use super::tree::{self, Content, Files, Node, Source};

/// A class download wraps each submission in a few folders of its own.
const PATH_DEPTH: usize = FOLDER_DEPTH + 4;
const NAME_BYTES: usize = 255;
const LINK_BYTES: u64 = 1024;

/// A file inside a zip.
#[derive(Clone)]
pub(super) struct Packed {
    archive: Rc<RefCell<ZipArchive<BufReader<File>>>>,
    index: usize,
}

impl Packed {
    pub fn read<T>(&self, consume: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        let mut archive = self.archive.borrow_mut();
        let file = archive.by_index(self.index);
        Ok(consume(&mut file.map_err(|error| io::Error::other(explain(error)))?))
    }
}

pub(super) fn is_zip(name: &str) -> bool {
    has_extension(name, &["zip"])
}

/// An archive of a kind that we don't open.
pub(super) fn is_other_archive(name: &str) -> bool {
    has_extension(name, &["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"])
}

pub(super) fn open(file: File, entry_limit: usize) -> Result<Files, String> {
    let mut reader = BufReader::new(file);
    // The count is checked first, as the table of contents alone could fill the memory.
    if ZipIterable::try_new(&mut reader, Config::default()).map_err(explain)?.len() > entry_limit {
        return Err(too_many(entry_limit));
    }
    let archive = ZipArchive::new(reader).map_err(explain)?;
    let table = archive.metadata();
    let archive = Rc::new(RefCell::new(archive));
    let mut files = Files::new();
    for index in 0..table.len() {
        let entry = table.entry(index).map_err(explain)?;
        let path = tree::composed(&entry.name().map_err(explain)?).replace('\\', "/");
        let mode = entry.unix_mode().unwrap_or(0);
        let source = Source::Zip(Packed { archive: Rc::clone(&archive), index });
        let content = Content { source, size: entry.size(), executable: mode & 0o111 != 0 };
        let node = if path.ends_with('/') {
            Node::Folder(Files::new())
        } else if entry.encrypted() {
            Node::Refused(format!("{path} is encrypted with a password"))
        } else if entry.is_symlink() {
            content.text(LINK_BYTES).map_or(Node::Special, Node::Link)
        } else {
            Node::File(content)
        };
        place(&mut files, &path, node);
    }
    Ok(files)
}

/// Puts `node` at `path`. A path that can't be accepted leaves a refusal in the last folder that
/// it named properly, so that in a class download it costs that one student.
fn place(root: &mut Files, path: &str, node: Node) {
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let refusal = first_fault(path, &parts);
    if refusal.is_none() && parts.iter().any(|part| tree::is_litter(part)) {
        return;
    }
    let (folders, name, node) = match (refusal, parts.split_last()) {
        (Some((at, reason)), _) => (&parts[..at], path, Node::Refused(reason)),
        (None, Some((name, folders))) => (folders, *name, node),
        (None, None) => return,
    };
    let mut files = root;
    for &folder in folders {
        let next = files.entry(folder.to_owned()).or_insert_with(|| Node::Folder(Files::new()));
        make_folder(next, folder);
        let Node::Folder(inner) = next else { return };
        files = inner;
    }
    match (files.get_mut(name), node) {
        (Some(existing), Node::Folder(_)) => make_folder(existing, name),
        (Some(Node::Folder(_)), Node::File(Content { size: 0, .. })) => {}
        (_, node) => tree::insert(files, name.to_owned(), node),
    }
}

/// Some tools list a folder as an empty file; anything else under a folder's name is a clash.
fn make_folder(node: &mut Node, name: &str) {
    match node {
        Node::Folder(_) => {}
        Node::File(Content { size: 0, .. }) => *node = Node::Folder(Files::new()),
        _ => *node = tree::name_clash(name),
    }
}

/// The index of the first part of a path that we refuse, and why.
fn first_fault(path: &str, parts: &[&str]) -> Option<(usize, String)> {
    let escapes = || format!("the path {path} leads outside the archive's folder");
    let has_drive = matches!(path.as_bytes(), [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..]);
    if !parts.is_empty() && (path.starts_with('/') || has_drive) {
        return Some((0, escapes()));
    }
    parts.iter().enumerate().find_map(|(at, part)| {
        let reason = if *part == ".." {
            escapes()
        } else if at >= PATH_DEPTH {
            too_deep()
        } else if part.contains('\0') || part.len() > NAME_BYTES {
            "it holds a name that no file can have".to_owned()
        } else {
            return None;
        };
        Some((at, reason))
    })
}

fn explain(error: ZipError) -> String {
    match error {
        ZipError::CompressionMethodNotSupported(_) | ZipError::UnsupportedArchive(_) => {
            format!("it needs packing again as an ordinary zip ({error})")
        }
        _ => format!("it is damaged or no zip ({error})"),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn sample_zip() -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for name in ["a/game.py", "a/b/é.txt"] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(b"print('hello')\n").unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn no_accepted_path_leaves_its_folder(paths in prop::collection::vec("[ab./:\\x00é]{0,9}", 0..8)) {
            let mut files = Files::new();
            for path in &paths {
                place(&mut files, path, Node::Special);
            }
            tree::each_file(&files, &mut |path, node| {
                let is_plain = |part| !matches!(part, "" | "." | "..") && !part.contains('\0');
                assert!(matches!(node, Node::Refused(_)) || path.split('/').all(is_plain));
            });
        }

        #[test]
        fn a_corrupted_zip_never_panics(edits in prop::collection::vec(any::<(usize, u8)>(), 1..6)) {
            let mut bytes = sample_zip();
            let length = bytes.len();
            for (at, byte) in edits {
                bytes[at % length] = byte;
            }
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&bytes).unwrap();
            tree::each_file(&open(file, 10).unwrap_or_default(), &mut |_, node| {
                if let Node::File(content) = node {
                    assert!(content.text(100).is_none_or(|text| text.len() as u64 <= 3 * content.size));
                }
            });
        }
    }
}
