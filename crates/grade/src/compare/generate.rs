//! `generate`: cases that an instructor's Python function makes.

use std::collections::HashSet;
use std::path::Path;
use std::process::{Command, Stdio};

use gradeline_console::clock::Seed;
use gradeline_console::process;
use gradeline_text::failure::Failure;
use serde::Deserialize;

use crate::Grader;
use crate::assignment::RunInput;

const SCRIPT: &str = include_str!("generate.py");

#[derive(Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(untagged)]
pub(super) enum Generated {
    /// A call, or the one line of a run.
    Text(String),
    Run(RunInput),
}

/// What the function gives when it is called `count` times, without repeats.
pub(super) fn cases(
    grader: &Grader,
    (file, function): (&Path, &str),
    seed: Seed,
    count: usize,
) -> Result<Vec<Generated>, Failure> {
    let python = grader.host.sandbox().toolchain().find("python3");
    let missing =
        || Failure::Machine("`generate` needs `python3`, which is not on PATH".to_owned());
    let mut command = Command::new(python.ok_or_else(missing)?);
    command.args(["-B", "-c", SCRIPT]).arg(file).arg(function);
    command.args([seed.value().to_string(), count.to_string()]).env("PYTHONHASHSEED", "0");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = process::spawn(&mut command)
        .and_then(|child| child.wait_with_output())
        .map_err(|error| Failure::Machine(format!("can't run `generate`: {error}")))?;
    let mut cases: Vec<Generated> = serde_json::from_slice(&output.stdout).map_err(|_| {
        let said = String::from_utf8_lossy(&output.stderr);
        Failure::Input(format!("`generate` failed in {}:{function}\n{said}", file.display()))
    })?;
    let mut seen = HashSet::new();
    cases.retain(|case| seen.insert(case.clone()));
    Ok(cases)
}
