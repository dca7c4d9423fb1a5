//! `gradeline export`, with each file read back by an importer of its own.

mod formats;
mod selection;

use std::fs;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

const FORMATS: [&str; 5] = ["moodle", "qti", "gift", "kahoot", "anki"];

/// A scratch folder, where commands run and write the file `out`.
struct Desk(TempDir);

impl Desk {
    /// `bank` is saved as `bank.json`.
    fn with(bank: &Value) -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::write(desk.0.path().join("bank.json"), bank.to_string()).unwrap();
        desk
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradeline"));
        command.arg("export").args(args.split(' ')).current_dir(self.0.path());
        command.env("XDG_CACHE_HOME", self.0.path().join("cache"));
        command
    }

    fn export(&self, args: &str) -> Assert {
        self.command(args).args(["-o", "out"]).assert()
    }

    fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.0.path().join(name)).ok()
    }

    fn import(&self, format: &str) -> Vec<Value> {
        let mut python = Command::new("python3");
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/importer.py"));
        let run = python.arg(format).arg(self.0.path().join("out")).assert().success();
        serde_json::from_slice(&run.get_output().stdout).unwrap()
    }

    /// The ids in a Moodle export.
    fn names(&self) -> Vec<String> {
        self.import("moodle").iter().map(|one| one["name"].as_str().unwrap().into()).collect()
    }
}
