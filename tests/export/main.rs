//! `gradeline export`, with each file read back by an importer of its own.

#[path = "../common/mod.rs"]
mod common;
mod formats;
mod reading_back;
mod selection;

use std::fs;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use common::Desk;
use serde_json::Value;

const FORMATS: [&str; 5] = ["moodle", "qti", "gift", "kahoot", "anki"];

impl Desk {
    /// `bank` is saved as `bank.json`.
    fn with(bank: &Value) -> Self {
        let desk = Self::empty();
        desk.write("bank.json", bank.to_string());
        desk
    }

    /// Writes the file `out`.
    fn export(&self, args: &str) -> Assert {
        self.command(&format!("export {args}")).args(["-o", "out"]).assert()
    }

    fn bytes(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.path(name)).ok()
    }

    fn import(&self, format: &str) -> Vec<Value> {
        let mut python = Command::new("python3");
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/importer.py"));
        let run = python.arg(format).arg(self.path("out")).assert().success();
        serde_json::from_slice(&run.get_output().stdout).unwrap()
    }

    /// The ids in a Moodle export.
    fn names(&self) -> Vec<String> {
        self.import("moodle").iter().map(|one| one["name"].as_str().unwrap().into()).collect()
    }
}
