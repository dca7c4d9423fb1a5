//! Text from outside: decoding users' files, reading YAML, showing untrusted text safely, and
//! replacing files whole. Also what all commands share: their `Failure`, and the cache's folder.

pub mod atomic_file;
pub mod ci_log;
mod encoding;
pub mod failure;
pub mod formula;
pub mod limited_file;
mod printable;
pub mod tree;
pub mod yaml;

pub use encoding::{Encoding, decode};
pub use printable::{is_invisible, printable};

/// Where gradeline may keep what it can work out again, if the user has such a folder.
pub fn cache_folder() -> Option<std::path::PathBuf> {
    let named = std::env::var_os("XDG_CACHE_HOME").map(std::path::PathBuf::from);
    let named = named.filter(|path| path.is_absolute());
    Some(named.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("gradeline"))
}
