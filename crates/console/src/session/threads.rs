//! Threads that failed in Ruby or Rust. Both report that at once, and then hand the failure to
//! whoever joins the thread. So it is a crash only if nobody does.

use std::path::Path;

use crate::console::Console;
use crate::language::{self, Cause, Crash};
use crate::sandbox::files;

/// `start.rb` adds a byte to this for each exception that reached another thread.
const RUBY_JOINS: &str = ".gradeline-joins";
const MAX_JOINS: u64 = 1 << 20;

#[derive(Default)]
pub(super) struct FailedThreads {
    count: usize,
    last: Option<Crash>,
}

impl FailedThreads {
    pub(super) fn note(&mut self, output: &str) {
        if let Some((count, crash)) = language::joinable_failures(output) {
            (self.count, self.last) = (self.count + count, Some(crash));
        }
    }

    /// The last failure, unless the program has learnt of them all.
    pub(super) fn unjoined(&self, console: &Console) -> Option<Crash> {
        let crash = self.last.clone()?;
        let Cause::Panic(message) = &crash.cause else {
            let joins =
                files::read(console.run_dir().temporary(), Path::new(RUBY_JOINS), MAX_JOINS);
            return (joins.map_or(0, |it| it.len()) < self.count).then_some(crash);
        };
        // We see how many of Rust's threads were joined, but not which.
        match console.joined_and_detached() {
            Some([joined, _]) if joined < self.count => Some(crash),
            Some([_, 0]) => None,
            _ => Some(Crash { cause: Cause::MaybeJoined(message.clone()), ..crash }),
        }
    }
}
