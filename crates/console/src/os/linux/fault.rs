//! Errors between fork and exec, where nothing may be allocated.

use std::ffi::{CString, OsStr};
use std::io;
use std::os::unix::ffi::OsStrExt;

/// A step that failed between fork and exec.
#[derive(Debug, Clone, Copy)]
pub struct Fault {
    /// Completes "can't ...".
    pub step: &'static str,
    pub errno: i32,
}

/// Turns a system call's result into a fault that names `step`.
pub fn check<T: Into<i64> + Copy>(result: T, step: &'static str) -> Result<T, Fault> {
    match result.into() {
        ..0 => Err(Fault { step, errno: io::Error::last_os_error().raw_os_error().unwrap_or(0) }),
        _ => Ok(result),
    }
}

/// Made before the fork, for a system call after it.
pub(crate) fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    CString::new(text.as_ref().as_bytes())
        .map_err(|_| io::Error::new(io::ErrorKind::InvalidInput, "a word holds a NUL character"))
}
