//! The back end for Linux. `build.rs` compiles `preload/` by itself.

#![allow(unsafe_code)]

mod confine;
mod fault;
mod process;
mod terminal;
mod wake_signal;

use std::ffi::OsStr;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::Path;
use std::{fs, io};

pub(crate) use confine::{Confinement, Confiner, Lease, is_system_path};
pub use process::{Snapshot, Thread, Tree};
pub(crate) use terminal::{finish_delivering_input, open_terminal};

/// The library that is preloaded into programs.
pub const PRELOAD: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload.so"));
pub(crate) const PRELOAD_VARIABLE: &str = "LD_PRELOAD";

/// Removes the folder `name` in `parent`, with all that it holds.
pub(crate) fn remove_folder_at(parent: BorrowedFd, name: &OsStr) -> io::Result<()> {
    fs::remove_dir_all(Path::new(&format!("/proc/self/fd/{}", parent.as_raw_fd())).join(name))
}
