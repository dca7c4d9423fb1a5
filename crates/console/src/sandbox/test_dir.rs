//! One test's own folder, and what each start of a program adds to it.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use super::user::Lease;
use super::{Confinement, FOLDER, Level, Sandbox, files, landlock, mounts};
use crate::limits::Limits;
use crate::process::scratch::{self, Folder};

/// A folder that programs run in, one after another or side by side. It is removed with the last
/// of its clones.
#[derive(Clone)]
pub struct TestDir(Arc<Inner>);

struct Inner {
    sandbox: Arc<Sandbox>,
    folder: PathBuf,
    stays: AtomicU32,
    // In this order, so that the uid is free only once its files are gone.
    root: Folder,
    lease: Option<Lease>,
}

/// What one start of a program has to itself: a temporary folder, and a place for its clock.
pub struct RunDir {
    test_dir: TestDir,
    temporary: PathBuf,
    clock: PathBuf,
}

impl TestDir {
    pub fn new(sandbox: &Arc<Sandbox>) -> io::Result<Self> {
        let root = Folder::new()?;
        let folder = root.path().join(FOLDER.trim_start_matches('/'));
        scratch::create(&folder, 0o700)?;
        let lease = sandbox.switches_user.then(Lease::take).transpose()?;
        let sandbox = Arc::clone(sandbox);
        Ok(Self(Arc::new(Inner { sandbox, folder, stays: AtomicU32::new(0), root, lease })))
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.0.sandbox
    }

    /// A program has been here, so reach into it through [`files`] only.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// The folder, as programs see it.
    pub fn folder_inside(&self) -> PathBuf {
        self.sandbox().inside(self.folder(), FOLDER)
    }

    /// Writes a file of ours, in place of whatever has its name.
    pub fn write(&self, name: &Path, content: impl io::Read, mode: u32) -> io::Result<()> {
        files::write(self.folder(), name, content, mode, self.user())
    }

    /// Copies a folder into this one, in which nothing has run yet.
    pub fn fill(&self, source: &Path) -> io::Result<()> {
        files::copy(source, self.folder(), self.user())
    }

    pub fn run_dir(&self) -> io::Result<RunDir> {
        let number = self.0.stays.fetch_add(1, Ordering::Relaxed);
        let place = |name| self.0.root.path().join(format!("{name}-{number:04}"));
        let run_dir =
            RunDir { test_dir: self.clone(), temporary: place("tmp"), clock: place("clock") };
        scratch::create(&run_dir.temporary, 0o700)?;
        Ok(run_dir)
    }

    fn user(&self) -> Option<u32> {
        self.0.lease.as_ref().map(Lease::uid)
    }
}

impl RunDir {
    pub fn test_dir(&self) -> &TestDir {
        &self.test_dir
    }

    pub fn temporary(&self) -> &Path {
        &self.temporary
    }

    pub(crate) fn write_temporary(&self, name: &Path, content: &[u8]) -> io::Result<()> {
        files::write(&self.temporary, name, content, 0o644, self.test_dir.user())
    }

    pub(crate) fn temporary_inside(&self) -> PathBuf {
        self.test_dir.sandbox().inside(&self.temporary, mounts::TEMPORARY)
    }

    /// Where to create the clock's page, if there is to be one, before `confine`.
    pub fn clock(&self) -> &Path {
        &self.clock
    }

    pub(crate) fn clock_inside(&self) -> PathBuf {
        self.test_dir.sandbox().inside(&self.clock, mounts::CLOCK)
    }

    /// `stdio` are the program's ends of its terminal or pipes.
    pub(crate) fn confine(&self, stdio: &[BorrowedFd], limits: &Limits) -> io::Result<Confinement> {
        let (sandbox, folder) = (self.test_dir.sandbox(), self.test_dir.folder());
        let clock = self.clock.exists().then_some(self.clock.as_path());
        let own: Vec<&Path> = [folder, &self.temporary].into_iter().chain(clock).collect();
        let user = self.test_dir.user();
        if user.is_some() {
            own.iter().try_for_each(|path| std::os::unix::fs::lchown(path, user, user))?;
            // Or else it could not open /dev/stdin.
            stdio.iter().try_for_each(|file| std::os::unix::fs::fchown(file, user, user))?;
        }
        let mut confinement = Confinement::new(sandbox, user, limits);
        match sandbox.level {
            Level::Full => {
                let name = rustix::termios::ttyname(stdio[0], Vec::new()).ok();
                let terminal = name.as_ref().and_then(|name| name.to_str().ok()).map(Path::new);
                confinement.root =
                    Some(mounts::Root::new(sandbox, folder, &self.temporary, clock, terminal)?);
            }
            Level::Files => confinement.ruleset = Some(landlock::ruleset(sandbox, &own, stdio[0])?),
            Level::User | Level::Limits | Level::Off => {}
        }
        Ok(confinement)
    }
}

impl Drop for RunDir {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.clock);
        scratch::remove(&self.temporary);
    }
}
