//! `gradeline report`: every format, the results folder, gradebooks and merging.

#[path = "../common/mod.rs"]
mod common;
mod folder;
mod formats;
mod gradebooks;
mod hostile;
mod merging;
mod page;
mod right_row;

use common::{Desk, Run};
use serde_json::Value;

/// Five submissions: 101 passes, 102 and 103 fail, 104 needs review and 105 has an error.
const CLASS: &str = include_str!("../data/report/stored-v1/results.json");

fn class() -> Value {
    serde_json::from_str(CLASS).unwrap()
}

impl Desk {
    /// With `results` in `in.json`.
    fn with(results: &Value) -> Self {
        let desk = Self::empty();
        desk.write("in.json", results.to_string());
        desk
    }

    fn report(&self, arguments: &str) -> Run {
        self.report_with(arguments, &[])
    }

    fn report_with(&self, arguments: &str, environment: &[(&str, &str)]) -> Run {
        let mut command = self.command(&format!("report {arguments}"));
        Run::of(command.env_clear().envs(environment.iter().copied()))
    }
}

#[track_caller]
fn assert_fit_for_a_student(text: &str) {
    for private in ["Secret", "secret", "STAFF-NOTE", "KeyError", "gradeline replay"] {
        assert!(!text.contains(private), "{private} is in:\n{text}");
    }
}
