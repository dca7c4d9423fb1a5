//! This process's one temporary folder, which is removed however the process ends.
//!
//! A janitor waits on a pipe that we and every supervisor hold open. So even after `kill -9` it
//! removes the folder, and not before the last program is dead.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os;

const REMOVE: &str = r#"chmod -R u+rwx "$1"; rm -rf "$1""#;
/// Anything deeper is left to `rm`, which needs no stack for it.
const MAX_DEPTH: usize = 64;

static SCRATCH: Mutex<Option<(PathBuf, Child)>> = Mutex::new(None);

/// A folder under the scratch folder, removed when this is dropped.
#[derive(Debug)]
pub struct Folder(PathBuf);

impl Folder {
    /// Others may pass through it, as a program under another uid must, but not list it.
    pub fn new() -> io::Result<Self> {
        Self::with_mode(0o711)
    }

    pub fn private() -> io::Result<Self> {
        Self::with_mode(0o700)
    }

    fn with_mode(mode: u32) -> io::Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        // Of one length, so that a program's addresses do not depend on it.
        let path = root()?.join(format!("{:08}", COUNT.fetch_add(1, Ordering::Relaxed)));
        create(&path, mode)?;
        Ok(Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        remove(&self.0);
    }
}

/// Makes a folder with exactly this mode, whatever the umask.
pub fn create(path: &Path, mode: u32) -> io::Result<()> {
    fs::create_dir(path)?;
    fs::set_permissions(path, Permissions::from_mode(mode))
}

pub fn root() -> io::Result<PathBuf> {
    let mut scratch = lock();
    if let Some((path, _)) = &*scratch {
        return Ok(path.clone());
    }
    let wanted = std::env::temp_dir();
    let located = |error| io::Error::other(format!("can't write to {}: {error}", wanted.display()));
    let mut parent = wanted.canonicalize().map_err(located)?;
    // LD_PRELOAD and the languages' option variables can't quote a path.
    if parent.to_str().is_none_or(|path| path.contains([' ', ':'])) {
        parent = "/tmp".into();
    }
    let folder =
        tempfile::Builder::new().prefix("gradeline-").tempdir_in(parent).map_err(located)?;
    fs::set_permissions(folder.path(), Permissions::from_mode(0o711))?;
    let janitor = os::spawn(
        shell(&format!("trap '' HUP INT TERM; read _; {REMOVE}"), folder.path())
            .stdin(Stdio::piped())
            .process_group(0),
    )?;
    Ok(scratch.insert((folder.keep(), janitor)).0.clone())
}

/// Removes the scratch folder now, so that it is gone when the command has returned.
pub fn clear() {
    if let Some((path, mut janitor)) = lock().take() {
        remove(&path);
        let _ = janitor.kill();
        let _ = janitor.wait();
    }
}

/// The janitor waits for as long as anybody holds this open.
pub(crate) fn janitor_pipe() -> Option<RawFd> {
    Some(lock().as_ref()?.1.stdin.as_ref()?.as_raw_fd())
}

/// Removes a folder in which nothing runs any more, whatever a program left in it.
pub fn remove(path: &Path) {
    if remove_plain(path, 0).is_err() && path.symlink_metadata().is_ok() {
        // What even this can't remove, the janitor will try again.
        let _ = os::spawn(shell(REMOVE, path).stdin(Stdio::null())).map(|mut rm| rm.wait());
    }
}

fn remove_plain(folder: &Path, depth: usize) -> io::Result<()> {
    if fs::remove_dir(folder).is_ok() {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_type()?.is_dir() {
            true if depth < MAX_DEPTH => remove_plain(&entry.path(), depth + 1)?,
            _ => fs::remove_file(entry.path())?,
        }
    }
    fs::remove_dir(folder)
}

fn shell(script: &str, path: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script, "janitor"]).arg(path).current_dir("/");
    command.env_clear().env("PATH", "/usr/bin:/bin").stdout(Stdio::null()).stderr(Stdio::null());
    command
}

fn lock() -> MutexGuard<'static, Option<(PathBuf, Child)>> {
    SCRATCH.lock().unwrap_or_else(PoisonError::into_inner)
}
