//! An instructor's week through the real `gradeline grade`: downloads in, grades out.

#[path = "../common/mod.rs"]
mod common;
mod downloads;
mod encodings;
mod handing_back;
mod interrupted;
mod java;
mod late;
mod marking;
mod overrides;
mod regrading;
#[cfg(feature = "review")]
mod review;
mod samples;

use common::{Desk, Run};
use samples::Entries;
use serde_json::Value;

/// A visible test of 6 points and a hidden one of 4. Late work loses a tenth.
const ASSIGNMENT: &str = include_str!("../data/class/greeter/assignment.yaml");
const RIGHT: &[u8] = b"print(f\"Hello, {input('Name? ')}!\")\n";
/// Passes the visible test only.
const ONLY_ADA: &[u8] = b"input('Name? ')\nprint('Hello, Ada!')\n";

impl Desk {
    /// With the assignment in `lab`.
    fn with(entries: &Entries) -> Self {
        let desk = Self::empty();
        desk.write("lab/assignment.yaml", ASSIGNMENT);
        samples::write(desk.root(), entries);
        desk
    }

    fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }

    fn grade(&self, arguments: &str) -> Run {
        self.run(&format!("grade lab --format json {arguments}"))
    }
}

impl Run {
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
}
