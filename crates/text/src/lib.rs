//! Text from outside: decoding users' files, reading YAML, showing untrusted text safely, and
//! replacing files whole.

pub mod atomic_file;
pub mod ci_log;
mod encoding;
pub mod failure;
mod printable;
pub mod tree;
pub mod yaml;

pub use encoding::{Encoding, decode};
pub use printable::{is_invisible, printable};
