//! The check of [`crate::fuzzing`] for the lines that a suite's runner writes.

use super::failure::Blame;
use super::runner::Event;

/// A student's code can write these lines too.
pub fn suite_events(bytes: &[u8]) {
    let own = ["main.py", "src/Main.java"].map(|name| (name.to_owned(), name.to_owned()));
    let blame = Blame { own: own.to_vec(), ..Blame::default() };
    for line in String::from_utf8_lossy(bytes).lines() {
        let Ok(Event { problem: Some(problem), .. }) = serde_json::from_str(line) else { continue };
        let reason = blame.problem(&problem, None);
        assert!(!reason.message.is_empty());
        assert!(reason.file.is_none_or(|file| own.iter().any(|(_, name)| *name == file)));
    }
}
