//! Starts a worker process, and ends it.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::interpreter::Interpreter;

pub(super) struct Launch<'a> {
    pub python: &'a Interpreter,
    pub script: &'a Path,
    /// The one folder that the worker may write to.
    pub folder: &'a Path,
    pub environment: Vec<(OsString, OsString)>,
    pub errors: File,
}

/// A running worker. It leaves when its input is closed.
pub(super) struct Process(Child);

impl Launch<'_> {
    /// Returns the process and its output.
    pub(super) fn start(self) -> io::Result<(Process, File)> {
        let (output, writer) = io::pipe()?;
        let child = Command::new(&self.python.executable)
            .arg(self.script)
            .current_dir(self.folder)
            .env_clear()
            .envs(self.environment)
            .stdin(Stdio::piped())
            .stdout(writer)
            .stderr(self.errors)
            .spawn()?;
        Ok((Process(child), OwnedFd::from(output).into()))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
