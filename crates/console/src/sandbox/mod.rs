//! What the launcher applies to a program: confinement and limits.
//!
//! A [`Sandbox`] is worked out once from a [`Policy`]. Each test gets a [`TestDir`], its own folder,
//! and each start of a program a [`RunDir`].

pub mod files;
mod meter;
mod test_dir;
mod toolchain;

use std::io;
use std::path::{Path, PathBuf};

pub use meter::{Excess, Meter};
pub use test_dir::{RunDir, TestDir};
pub use toolchain::Toolchain;

pub(crate) use crate::os::SUPPORT;
use crate::os::{BACKEND, Confiner, HostPaths, Launch, WarmParent};
pub use crate::os::{FOLDER, Level, Policy};
use crate::process::scratch::{self, Folder};

pub struct Sandbox {
    level: Level,
    toolchain: Toolchain,
    confiner: Box<dyn Confiner>,
    /// Holds the support files.
    home: Folder,
}

impl Sandbox {
    /// Prepares `level`. Only starting a program shows whether the host really offers it.
    pub(crate) fn new(level: Level, policy: &Policy, toolchain: &Toolchain) -> io::Result<Self> {
        let home = Folder::new()?;
        let (support, spare) = (home.path().join("support"), home.path().join("spare"));
        scratch::create(&support, 0o755)?;
        scratch::create(&spare, 0o755)?;
        let paths = HostPaths {
            installations: &toolchain.installations,
            programs: &toolchain.named,
            scratch: &scratch::root()?,
            support: &support,
            spare: &spare,
        };
        let confiner = BACKEND.confiner(level, policy, &paths)?;
        Ok(Self { level, toolchain: toolchain.clone(), home, confiner })
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// Sentences on what makes the level `user` unfit here, each with its remedy.
    pub(crate) fn user_gaps(&self) -> &[String] {
        self.confiner.user_gaps()
    }

    /// Whether AddressSanitizer's check for leaks can run.
    pub fn allows_leak_checks(&self) -> bool {
        self.confiner.allows_leak_checks()
    }

    pub(crate) fn has_parents(&self) -> bool {
        self.confiner.has_parents()
    }

    /// Starts an interpreter that pauses just before it first touches `file`.
    pub(crate) fn start_parent(
        &self,
        launch: &Launch,
        run_dir: &RunDir,
        file: &str,
    ) -> io::Result<Box<dyn WarmParent>> {
        self.confiner.start_parent(launch, &run_dir.paths(), file)
    }

    /// Where to put files that every program may read.
    pub fn support(&self) -> PathBuf {
        self.home.path().join("support")
    }

    /// That folder, as programs see it.
    pub fn support_inside(&self) -> PathBuf {
        self.inside(&self.support(), SUPPORT)
    }

    fn inside(&self, outside: &Path, at_full: &str) -> PathBuf {
        if self.level == Level::Full { at_full.into() } else { outside.to_owned() }
    }
}
