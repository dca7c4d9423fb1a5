//! An instructor's week through the real `gradeline grade`: downloads in, grades out.

mod downloads;
mod handing_back;
mod interrupted;
mod overrides;
mod regrading;
mod samples;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use samples::Entries;
use serde_json::Value;
use tempfile::TempDir;

/// A visible test of 6 points and a hidden one of 4. Late work loses a tenth.
const ASSIGNMENT: &str = include_str!("../data/class/greeter/assignment.yaml");
const RIGHT: &[u8] = b"print(f\"Hello, {input('Name? ')}!\")\n";
/// Passes the visible test only.
const ONLY_ADA: &[u8] = b"input('Name? ')\nprint('Hello, Ada!')\n";

/// A scratch folder with the assignment in `lab`, where commands run.
struct Desk(TempDir);

struct Run {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Desk {
    fn with(entries: &Entries) -> Self {
        let desk = Self(TempDir::new().unwrap());
        desk.write("lab/assignment.yaml", ASSIGNMENT);
        samples::write(desk.0.path(), entries);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        samples::write(self.0.path(), &[(name, bytes.as_ref())]);
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gradeline"));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Run {
        let output = self.command(arguments).output().unwrap();
        Run {
            code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    fn grade(&self, arguments: &str) -> Run {
        self.run(&format!("grade lab --format json {arguments}"))
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    fn submission(&self, id: &str) -> Value {
        let all = self.json()["submissions"].take();
        all.as_array().unwrap().iter().find(|it| it["id"] == id).expect(id).clone()
    }

    /// `ada=10 bo=0?`, where `?` marks review.
    fn scores(&self) -> String {
        let score = |it: &Value| {
            let mark = if it["review"] == true { "?" } else { "" };
            format!("{}={}{mark}", it["id"].as_str().unwrap(), it["score"])
        };
        let all = self.json()["submissions"].take();
        all.as_array().unwrap().iter().map(score).collect::<Vec<_>>().join(" ")
    }

    fn strays(&self) -> Vec<String> {
        let all = self.json()["not_understood"].take();
        all.as_array().into_iter().flatten().map(|it| it["path"].as_str().unwrap().into()).collect()
    }

    /// How many submissions were not graded again.
    fn reused(&self) -> usize {
        let note = self.stderr.lines().find(|line| line.contains("are unchanged"));
        note.map_or(0, |note| note.split(' ').nth(1).unwrap().parse().unwrap())
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        assert!(self.code == 2 && self.stderr.contains(words), "{}: {}", self.code, self.stderr);
    }
}
