//! Text from outside: decoding users' files, and showing untrusted text safely.

mod encoding;
mod printable;

pub(crate) use encoding::{Encoding, decode};
pub(crate) use printable::printable;
