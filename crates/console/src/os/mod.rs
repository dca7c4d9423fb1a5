//! Everything that depends on the operating system. The rest of the crate uses POSIX alone, and
//! nothing in here uses the rest of the crate, apart from its limits.
//!
//! There are two back ends, which implement the traits in `backend`. `linux` has the sandbox, exact
//! turns and the virtual clock. `posix` has none of those, and runs anywhere: macOS uses it, and
//! Linux does when the variable `GRADELINE_BACKEND` is `posix`.

mod backend;
mod forking;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
mod policy;
mod posix;
mod snapshot;

use std::sync::LazyLock;

pub use backend::Tree;
pub(crate) use backend::{Backend, Confiner, Lease, WarmParent};
pub(crate) use forking::await_forks;
pub use forking::spawn;
pub use launch::{Blocked, Exit, Launch, LaunchError, Status};
pub(crate) use policy::{CLOCK, HostPaths, PRELOAD_NAME, RunPaths, SUPPORT, TEMPORARY};
pub use policy::{FOLDER, Level, Policy};
pub use snapshot::{Snapshot, Thread};

/// Older versions of macOS have no `C.UTF-8`.
pub(crate) const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

pub(crate) static BACKEND: LazyLock<&dyn Backend> = LazyLock::new(|| {
    #[cfg(target_os = "linux")]
    if std::env::var_os("GRADELINE_BACKEND").is_none_or(|name| name != "posix") {
        return &linux::Linux;
    }
    &posix::Posix
});

impl Level {
    /// How to get this level on a machine that lacks it.
    pub fn remedy(self) -> &'static str {
        BACKEND.remedy(self)
    }
}
