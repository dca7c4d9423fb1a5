//! What the launcher applies to a program: confinement and limits.
//!
//! A [`Sandbox`] is worked out once from a [`Policy`]. Each test gets a [`TestDir`], its own folder,
//! and each start of a program a [`Confinement`], which the supervisor applies.

#![allow(unsafe_code)]

mod confinement;
pub mod files;
mod landlock;
mod meter;
mod mounts;
mod reach;
mod seccomp;
mod skeleton;
mod test_dir;
mod toolchain;
mod user;

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use confinement::Confinement;
pub use meter::{Excess, Meter};
use reach::Reach;
pub use test_dir::{RunDir, TestDir};
pub use toolchain::Toolchain;

use crate::process::scratch::{self, Folder};

/// The program's folder and our support files, as a program with namespaces sees them.
pub const FOLDER: &str = "/submission";
pub(crate) const SUPPORT: &str = "/run/gradeline";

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

pub struct Sandbox {
    level: Level,
    toolchain: Toolchain,
    network: bool,
    /// Holds the support files, and the place for the program's root.
    home: Folder,
    skeleton: Arc<skeleton::Skeleton>,
    reach: Reach,
    filter: Option<seccomp::Filter>,
    switches_user: bool,
    /// What an unused uid could reach but must not, or must reach but could not.
    user_gaps: Vec<String>,
}

impl Sandbox {
    /// Prepares `level`. Only starting a program shows whether the host really offers it.
    pub fn new(level: Level, policy: &Policy, toolchain: &Toolchain) -> io::Result<Self> {
        let abi = landlock::abi();
        let may_switch = rustix::process::geteuid().is_root() && !policy.keep_user;
        match level {
            Level::Files if abi == 0 => return Err(io::Error::other("the kernel has no Landlock")),
            Level::User if !may_switch => return Err(io::Error::other("it needs root")),
            _ => {}
        }
        let home = Folder::new()?;
        scratch::create(&home.path().join("support"), 0o755)?;
        let reach = Reach::new(policy, toolchain, &scratch::root()?);
        scratch::create(&home.path().join(mounts::SITE), 0o755)?;
        let skeleton = Arc::new(mounts::root_skeleton(&reach)?);
        let unreachable = |programs| user::unreachable(programs, policy, home.path());
        let switches_user = match level {
            Level::User => true,
            Level::Files => may_switch && unreachable(&toolchain.installations).is_empty(),
            _ => false,
        };
        let user_gaps = match level {
            Level::User => [unreachable(&toolchain.named), user::exposed(&policy.private)].concat(),
            _ => Vec::new(),
        };
        let needs = seccomp::Needs { level, network: policy.network, switches_user, landlock: abi };
        let filter = (level != Level::Off).then(|| seccomp::Filter::new(&needs)).transpose()?;
        let (toolchain, network) = (toolchain.clone(), policy.network);
        Ok(Self {
            level,
            toolchain,
            network,
            home,
            skeleton,
            reach,
            filter,
            switches_user,
            user_gaps,
        })
    }

    pub fn level(&self) -> Level {
        self.level
    }

    pub fn toolchain(&self) -> &Toolchain {
        &self.toolchain
    }

    /// Sentences on what makes the level `user` unfit here, each with its remedy.
    pub(crate) fn user_gaps(&self) -> &[String] {
        &self.user_gaps
    }

    /// Where to put files that every program may read.
    pub fn support(&self) -> PathBuf {
        self.home.path().join("support")
    }

    /// That folder, as programs see it.
    pub fn support_inside(&self) -> PathBuf {
        self.inside(&self.support(), SUPPORT)
    }

    fn inside(&self, outside: &Path, with_namespaces: &str) -> PathBuf {
        if self.level == Level::Full { with_namespaces.into() } else { outside.to_owned() }
    }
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

    /// How to get this level on a machine that lacks it.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Full => {
                "It needs Linux 5.12 and user namespaces: on Ubuntu, `sudo sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0`; in Docker, `--security-opt \
                 seccomp=unconfined --security-opt systempaths=unconfined`."
            }
            Self::Files => "It needs Linux 5.13 with `landlock` in the boot option `lsm`.",
            Self::User => "Run gradeline as root, best in a container.",
            Self::Limits => "It needs Linux 5.5 with seccomp.",
            Self::Off => "It needs /bin/sh, /proc and a pseudo-terminal.",
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}
