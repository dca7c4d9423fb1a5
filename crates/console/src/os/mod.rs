//! Everything that depends on the operating system. The rest of the crate uses POSIX alone, and
//! nothing in here uses the rest of the crate, apart from its limits.
//!
//! A back end supplies the items that are imported from `linux` below:
//!
//! | Item | Its job |
//! |---|---|
//! | [`Tree`] | Start a program so that all its descendants can be found and killed, even if we die |
//! | [`Snapshot`], [`Thread`] | List a tree's threads, whether each can run, and what they use. Equal snapshots must prove that nothing ran between them. A thread's [`Blocked`] may be `Unknown`: a quiet period then ends turns |
//! | [`Confiner`], [`Confinement`], [`Lease`] | Apply a [`Level`], or refuse it; say how to get it (`Level::remedy`) |
//! | [`is_system_path`] | Name the folders that every program may read |
//! | [`PRELOAD`], [`PRELOAD_VARIABLE`] | The library that gives a program the virtual clock |
//! | [`open_terminal`], [`finish_delivering_input`] | Open a pseudo-terminal; wait for typed bytes to arrive |
//! | [`remove_folder_at`] | Remove a folder without following a path that a program controls |

mod forking;
mod launch;
mod linux;
mod policy;

pub(crate) use forking::await_forks;
pub use forking::spawn;
pub use launch::{Blocked, Exit, Launch, LaunchError, Status};
pub(crate) use linux::{
    Confinement, Confiner, Lease, PRELOAD_VARIABLE, finish_delivering_input, is_system_path,
    open_terminal, remove_folder_at,
};
pub use linux::{PRELOAD, Snapshot, Thread, Tree};
pub(crate) use policy::{CLOCK, HostPaths, RunPaths, SUPPORT, TEMPORARY};
pub use policy::{FOLDER, Level, Policy};
