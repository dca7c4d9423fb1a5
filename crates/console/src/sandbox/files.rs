//! Reaches into a folder that a program controls, without ever following a link out of it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown, lchown, symlink};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{AtFlags, Dir, Mode, OFlags, RawMode};
use rustix::io::Errno;

use crate::limits::MAX_FOLDER_DEPTH;
use crate::os;
use crate::process::scratch;

/// A file costs at least a block, so that a million empty ones count too.
const BLOCK: u64 = 4096;
/// No program needs these, and they can be large.
const LEFT_OUT: [&str; 2] = [".git", "__pycache__"];

/// Reads a regular file of at most `most` bytes.
pub fn read(folder: &Path, name: &Path, most: u64) -> io::Result<Vec<u8>> {
    // Links that stay inside are fine. The walk below holds even if one changes meanwhile.
    let (real, root) = (folder.join(name).canonicalize()?, folder.canonicalize()?);
    let outside = |_| io::Error::other("it is a link out of the folder");
    let (parent, last) = open_parent(folder, real.strip_prefix(root).map_err(outside)?, None)?;
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let file = File::from(rustix::fs::openat(parent, last, flags, Mode::empty())?);
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    file.take(most + 1).read_to_end(&mut bytes)?;
    match bytes.len() as u64 > most {
        true => Err(io::Error::other(format!("it is larger than {} MB", most >> 20))),
        false => Ok(bytes),
    }
}

pub(super) fn write(
    folder: &Path,
    name: &Path,
    mut content: impl Read,
    mode: u32,
    user: Option<u32>,
) -> io::Result<()> {
    remove(folder, name)?;
    let (parent, last) = open_parent(folder, name, Some(user))?;
    let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
    let mut file =
        File::from(rustix::fs::openat(parent, last, flags, Mode::from_raw_mode(mode as RawMode))?);
    io::copy(&mut content, &mut file)?;
    fchown(&file, user, user)?;
    drop(file);
    if mode & 0o111 != 0 {
        os::await_forks();
    }
    Ok(())
}

/// Removes whatever has this name, if anything has.
pub fn remove(folder: &Path, name: &Path) -> io::Result<()> {
    let (parent, last) = match open_parent(folder, name, None) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => return Err(error),
        Err(_) => return Ok(()),
        Ok(found) => found,
    };
    remove_entry(parent.as_fd(), last, 0)
}

fn remove_entry(parent: BorrowedFd, name: &OsStr, depth: usize) -> io::Result<()> {
    match rustix::fs::unlinkat(parent, name, AtFlags::empty()) {
        Ok(()) | Err(Errno::NOENT) => return Ok(()),
        // Linux gives the first for a folder, and macOS the second.
        Err(Errno::ISDIR | Errno::PERM) if depth <= MAX_FOLDER_DEPTH => {}
        Err(error) => return Err(error.into()),
    }
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let folder = rustix::fs::openat(parent, name, flags, Mode::empty())?;
    for entry in Dir::read_from(&folder)?.collect::<Result<Vec<_>, _>>()? {
        let name = OsStr::from_bytes(entry.file_name().to_bytes());
        if name != "." && name != ".." {
            remove_entry(folder.as_fd(), name, depth + 1)?;
        }
    }
    Ok(rustix::fs::unlinkat(parent, name, AtFlags::REMOVEDIR)?)
}

/// Opens the folder that holds `name`. With `owner`, it makes the folders on the way.
fn open_parent<'a>(
    folder: &Path,
    name: &'a Path,
    owner: Option<Option<u32>>,
) -> io::Result<(OwnedFd, &'a OsStr)> {
    let outside =
        || io::Error::new(io::ErrorKind::InvalidInput, "that is no name inside the folder");
    let parts =
        name.components().filter(|part| *part != Component::CurDir).map(|part| match part {
            Component::Normal(part) => Ok(part),
            _ => Err(outside()),
        });
    let mut parts = parts.collect::<io::Result<Vec<_>>>()?;
    let last = parts.pop().ok_or_else(outside)?;
    let flags = OFlags::DIRECTORY | OFlags::CLOEXEC;
    let mut parent = rustix::fs::open(folder, flags, Mode::empty())?;
    for part in parts {
        let open = || rustix::fs::openat(&parent, part, flags | OFlags::NOFOLLOW, Mode::empty());
        parent = match (open(), owner) {
            (Err(_), Some(user)) => {
                let _ = rustix::fs::unlinkat(&parent, part, AtFlags::empty());
                rustix::fs::mkdirat(&parent, part, Mode::from_raw_mode(0o755))?;
                let made = open()?;
                fchown(&made, user, user)?;
                made
            }
            (opened, _) => opened?,
        };
    }
    Ok((parent, last))
}

/// Copies the files, folders and links of `source`, in which nothing runs, into `target`.
pub fn copy(source: &Path, target: &Path, user: Option<u32>) -> io::Result<()> {
    if copy_entries(source, target, user, 0)? {
        os::await_forks();
    }
    Ok(())
}

/// Gives whether any copy is executable.
fn copy_entries(source: &Path, target: &Path, user: Option<u32>, depth: usize) -> io::Result<bool> {
    if depth > MAX_FOLDER_DEPTH {
        return Err(io::Error::other(format!("its folders are more than {MAX_FOLDER_DEPTH} deep")));
    }
    let mut entries = fs::read_dir(source)?.collect::<io::Result<Vec<_>>>()?;
    // Some file systems list files in the order that they were made.
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut has_program = false;
    for entry in entries.iter().filter(|it| !LEFT_OUT.iter().any(|name| it.file_name() == *name)) {
        let (found, from, to) = (entry.metadata()?, entry.path(), target.join(entry.file_name()));
        if found.is_dir() {
            scratch::create(&to, 0o755)?;
            has_program |= copy_entries(&from, &to, user, depth + 1)?;
        } else if found.is_symlink() {
            symlink(fs::read_link(&from)?, &to)?;
        } else if found.is_file() {
            let is_program = found.mode() & 0o111 != 0;
            let mut file = File::create_new(&to)?;
            io::copy(&mut File::open(&from)?, &mut file)?;
            file.set_permissions(Permissions::from_mode(if is_program { 0o755 } else { 0o644 }))?;
            // `make` goes by these.
            file.set_modified(found.modified()?)?;
            has_program |= is_program;
        } else {
            continue;
        }
        if user.is_some() {
            lchown(&to, user, user)?;
        }
    }
    Ok(has_program)
}

/// The regular files under `folder`, sorted, with `/` between folders.
pub fn list(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    walk(folder, 0, &mut |path, found| {
        let name =
            path.strip_prefix(folder).ok().and_then(Path::to_str).filter(|_| found.is_file());
        let is_kept = |name: &&str| !name.split('/').any(|part| LEFT_OUT.contains(&part));
        names.extend(name.filter(is_kept).map(str::to_owned));
    });
    names.sort();
    names
}

/// The bytes that `folder` takes, less those `excused`; `None` if a part of it is hidden from us.
pub(super) fn size(folder: &Path, excused: &HashMap<PathBuf, u64>) -> Option<u64> {
    let mut total = 0;
    // Not by blocks alone: some file systems count them late, and others compress.
    let mut add = |path: &Path, found: &fs::Metadata| {
        total += found.len().max(BLOCK).saturating_sub(excused.get(path).map_or(0, |it| *it));
    };
    walk(folder, 0, &mut add).then_some(total)
}

/// Gives whether it saw everything.
fn walk(folder: &Path, depth: usize, visit: &mut dyn FnMut(&Path, &fs::Metadata)) -> bool {
    let entries = match fs::read_dir(folder) {
        Ok(_) if depth > MAX_FOLDER_DEPTH => return false,
        Ok(entries) => entries,
        Err(error) => return error.kind() != io::ErrorKind::PermissionDenied,
    };
    let mut is_whole = true;
    for entry in entries.flatten() {
        let Ok(found) = entry.metadata() else { continue };
        visit(&entry.path(), &found);
        is_whole &= !found.is_dir() || walk(&entry.path(), depth + 1, visit);
    }
    is_whole
}
