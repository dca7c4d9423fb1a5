//! What the tests of the commands share. Each crate adds its own methods to these types.

#![allow(dead_code, reason = "no crate uses all of it")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder where commands run, with a cache of its own.
pub struct Desk(TempDir);

/// How a command ended.
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `gradeline`, with `arguments` split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        // Tests that a shell runs in the background inherit that Ctrl-C is ignored.
        let mut command = Command::new("/usr/bin/env");
        command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_gradeline")]);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.root());
        // The back end of macOS has no other level, and strangers' code is refused without this.
        let is_posix = std::env::var_os("GRADELINE_BACKEND").is_some_and(|name| name == "posix");
        let grades = ["grade ", "audit "].iter().any(|it| arguments.starts_with(it));
        if is_posix && grades && !arguments.contains("--sandbox") {
            command.arg("--sandbox=limits");
        }
        command.env("XDG_CACHE_HOME", self.path(".cache")).env_remove("CLICOLOR_FORCE");
        command
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    pub fn assert_refused(&self, words: &str) {
        assert!(self.code == 2 && self.stderr.contains(words), "{}: {}", self.code, self.stderr);
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Self { code: output.status.code().unwrap(), stdout, stderr }
    }
}
