//! Reads a user's file up to a limit. Its size is not asked for, since a pipe or a device has none.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("can't read it: {0}")]
    Failed(#[from] io::Error),
    #[error("it is over {0} MB")]
    TooLarge(u64),
}

pub fn read(path: &Path, megabytes: u64) -> Result<Vec<u8>, Unread> {
    let limit = megabytes << 20;
    let bytes = read_past(path, limit)?;
    if bytes.len() as u64 > limit { Err(Unread::TooLarge(megabytes)) } else { Ok(bytes) }
}

/// The file, cut off one byte past `limit`, for a parser that refuses what is too long by itself.
pub fn read_past(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_with_no_end_is_refused() {
        assert_eq!(read(Path::new("/dev/zero"), 1).unwrap_err().to_string(), "it is over 1 MB");
    }
}
