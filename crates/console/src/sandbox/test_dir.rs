//! One test's own folder, and what each start of a program adds to it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, chown};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

use super::{FOLDER, Sandbox, files};
use crate::limits::Limits;
use crate::os::{self, Launch, LaunchError, Lease, RunPaths, Tree};
use crate::process::scratch::{self, Folder};

/// A folder that programs run in, one after another or side by side. It is removed with the last
/// of its clones.
#[derive(Clone)]
pub struct TestDir(Arc<Inner>);

struct Inner {
    sandbox: Arc<Sandbox>,
    folder: PathBuf,
    created: SystemTime,
    runs: AtomicU32,
    running: AtomicU32,
    // In this order, so that the uid is free only once its files are gone.
    root: Folder,
    lease: Option<Box<dyn Lease>>,
}

/// What one start of a program has to itself: a temporary folder, and a place for its clock.
pub struct RunDir {
    test_dir: TestDir,
    number: u32,
    temporary: PathBuf,
    clock: PathBuf,
}

impl TestDir {
    pub(crate) fn new(sandbox: &Arc<Sandbox>) -> io::Result<Self> {
        let created = SystemTime::now();
        let root = Folder::new()?;
        let folder = root.path().join(FOLDER.trim_start_matches('/'));
        scratch::create(&folder, 0o700)?;
        let lease = sandbox.confiner.lease_user()?;
        if let Some(lease) = &lease {
            // No other test gets in, even if this one opens its folder to everybody.
            chown(root.path(), None, Some(lease.uid()))?;
            fs::set_permissions(root.path(), Permissions::from_mode(0o710))?;
        }
        let (sandbox, [runs, running]) = (Arc::clone(sandbox), [0, 0].map(AtomicU32::new));
        Ok(Self(Arc::new(Inner { sandbox, folder, created, runs, running, root, lease })))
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

    /// Removes everything in the folder.
    pub fn empty(&self) -> io::Result<()> {
        let entries = fs::read_dir(self.folder())?.collect::<io::Result<Vec<_>>>()?;
        entries.iter().try_for_each(|it| files::remove(self.folder(), it.file_name().as_ref()))
    }

    pub fn run_dir(&self) -> io::Result<RunDir> {
        let number = self.0.runs.fetch_add(1, Ordering::Relaxed);
        self.0.running.fetch_add(1, Ordering::SeqCst);
        let place = |name| self.0.root.path().join(format!("{name}-{number:04}"));
        let run_dir = RunDir {
            test_dir: self.clone(),
            number,
            temporary: place("tmp"),
            clock: place("clock"),
        };
        scratch::create(&run_dir.temporary, 0o700)?;
        Ok(run_dir)
    }

    pub(crate) fn created(&self) -> SystemTime {
        self.0.created
    }

    pub(super) fn user(&self) -> Option<u32> {
        self.0.lease.as_deref().map(Lease::uid)
    }
}

impl RunDir {
    pub fn test_dir(&self) -> &TestDir {
        &self.test_dir
    }

    /// Whether no program has started in the test's folder before.
    pub(crate) fn is_first(&self) -> bool {
        self.number == 0
    }

    pub fn temporary(&self) -> &Path {
        &self.temporary
    }

    pub(crate) fn write_temporary(&self, name: &Path, content: &[u8]) -> io::Result<()> {
        files::write(&self.temporary, name, content, 0o644, self.test_dir.user())
    }

    pub(crate) fn temporary_inside(&self) -> PathBuf {
        self.test_dir.sandbox().inside(&self.temporary, os::TEMPORARY)
    }

    /// Where to create the clock's page, if there is to be one, before `launch`.
    pub fn clock(&self) -> &Path {
        &self.clock
    }

    pub(crate) fn clock_inside(&self) -> PathBuf {
        self.test_dir.sandbox().inside(&self.clock, os::CLOCK)
    }

    pub(crate) fn paths(&self) -> RunPaths<'_> {
        RunPaths {
            folder: self.test_dir.folder(),
            temporary: &self.temporary,
            clock: self.clock.exists().then_some(&self.clock),
        }
    }

    pub(crate) fn launch(&self, launch: &Launch, limits: &Limits) -> Result<Tree, LaunchError> {
        self.test_dir.sandbox().confiner.launch(launch, &self.paths(), self.test_dir.user(), limits)
    }
}

impl Drop for RunDir {
    fn drop(&mut self) {
        let Inner { running, lease, .. } = &*self.test_dir.0;
        let is_last = running.fetch_sub(1, Ordering::SeqCst) == 1;
        // Not only with the test's folder: a build's is kept while its tests run.
        let idle_user = lease.as_deref().filter(|_| is_last);
        idle_user.inspect(|user| user.kill_orphans());
        let _ = fs::remove_file(&self.clock);
        scratch::remove(&self.temporary);
        for path in idle_user.map(Lease::leftovers).unwrap_or_default() {
            if fs::remove_file(&path).is_err() {
                scratch::remove(&path);
            }
        }
    }
}
