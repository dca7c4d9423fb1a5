//! What a sandbox is asked for.

use std::fmt;
use std::path::{Path, PathBuf};

/// The program's folder, as a program at the level `full` sees it.
pub const FOLDER: &str = "/submission";
/// Likewise our support files, its temporary folder and its clock.
pub(crate) const SUPPORT: &str = "/run/gradeline";
pub(crate) const TEMPORARY: &str = "/tmp";
pub(crate) const CLOCK: &str = "/run/clock";
/// The preloaded library, among the support files.
pub(crate) const PRELOAD_NAME: &str = "gradeline-clock.so";

/// How strongly programs are confined, the strongest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Namespaces: the program sees only its folder and the system
    Full,
    /// Landlock: the contents of other files are protected
    Files,
    /// An unused uid for each test; needs root
    User,
    /// No network and no signals to others, but files are not protected
    Limits,
    /// Resource limits only
    Off,
}

/// What programs may reach.
#[derive(Debug, Clone, Default)]
pub struct Policy {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub network: bool,
    /// Closed even where they lie inside something readable.
    pub private: Vec<PathBuf>,
    /// The words of the commands that will run. The programs that they name become readable.
    pub commands: Vec<String>,
    /// Never take another uid, because the program works in a folder of the user's.
    pub keep_user: bool,
}

/// The places that are the same for every program.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux confines"))]
pub(crate) struct HostPaths<'a> {
    /// The languages' folders and files outside the system's, which programs have to read.
    pub installations: &'a [PathBuf],
    /// The programs that the commands name.
    pub programs: &'a [PathBuf],
    /// Holds every test's folder, so no program may reach it as a whole.
    pub scratch: &'a Path,
    /// Files of ours that every program may read.
    pub support: &'a Path,
    /// An empty folder, for the back end's own use.
    pub spare: &'a Path,
}

/// The places that one start of a program may write to.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux confines"))]
pub(crate) struct RunPaths<'a> {
    pub folder: &'a Path,
    pub temporary: &'a Path,
    pub clock: Option<&'a Path>,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Full, Self::Files, Self::User, Self::Limits, Self::Off];

    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Files => "files",
            Self::User => "user",
            Self::Limits => "limits",
            Self::Off => "off",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[cfg(target_os = "linux")]
impl RunPaths<'_> {
    pub(super) fn all(&self) -> impl Iterator<Item = &Path> {
        [self.folder, self.temporary].into_iter().chain(self.clock)
    }
}
