//! The engine, through the library's API: real programs on a real terminal.

mod calls;
mod languages;
mod structure;
mod time;
mod turns;

use std::time::Duration;

use gradeline::{Program, Session};

fn python(source: &str) -> Program {
    Program::new("python3").args(["-c", source])
}

fn start(source: &str) -> Session {
    python(source).start().unwrap()
}

fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}
