//! `init`, `record`, `grade --update` and `replay`, as an instructor runs them.

mod audit;
#[path = "../common/mod.rs"]
mod common;
mod from_model;
mod init;
mod kit;
mod record;
mod replay;
mod update;

use common::{Desk, Run};
use rexpect::session::PtySession;

impl Desk {
    /// With the assignment in `task` and a program in `model`.
    fn new(assignment: &str, program: &str) -> Self {
        let desk = Self::empty();
        desk.write("task/assignment.yaml", assignment);
        desk.write("model/main.py", program);
        desk
    }

    fn assignment(&self) -> String {
        self.read("task/assignment.yaml")
    }

    /// Runs a command line with `input` piped in, and checks its exit code.
    #[track_caller]
    fn run(&self, line: &str, input: &str, code: i32) -> Run {
        let said = self.attempt(line, input);
        assert_eq!(said.code, code, "{line}\n{}{}", said.stdout, said.stderr);
        said
    }

    fn attempt(&self, line: &str, input: &str) -> Run {
        assert_cmd::Command::from(self.command(line)).write_stdin(input).output().unwrap().into()
    }

    fn on_terminal(&self, line: &str) -> PtySession {
        let mut command = self.command(line);
        command.env("NO_COLOR", "1");
        rexpect::session::spawn_command(command, Some(120_000)).unwrap()
    }
}

/// The rest of what a command printed on its terminal.
#[track_caller]
fn finish(mut session: PtySession, code: i32) -> String {
    let rest = session.exp_eof().unwrap();
    let status = session.process().wait().unwrap();
    assert!(matches!(status, rexpect::process::WaitStatus::Exited(_, it) if it == code), "{rest}");
    rest
}
