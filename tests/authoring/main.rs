//! `init`, `record`, `grade --update` and `replay`, as an instructor runs them.

mod init;
mod record;
mod replay;
mod update;

use std::fs;
use std::process::Command;

use rexpect::session::PtySession;

/// A scratch folder, with the assignment in `task` and a program in `model`.
struct Desk(tempfile::TempDir);

struct Said {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn new(assignment: &str, program: &str) -> Self {
        let desk = Self::empty();
        desk.write("task/assignment.yaml", assignment);
        desk.write("model/main.py", program);
        desk
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn assignment(&self) -> String {
        self.read("task/assignment.yaml")
    }

    fn command(&self, line: &str) -> Command {
        // Tests that a shell runs in the background inherit that Ctrl-C is ignored.
        let mut command = Command::new("env");
        command.args(["--default-signal=INT", "NO_COLOR=1", env!("CARGO_BIN_EXE_gradeline")]);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    /// Runs a command line with `input` piped in, and checks its exit code.
    #[track_caller]
    fn run(&self, line: &str, input: &str, code: i32) -> Said {
        let said = self.attempt(line, input);
        assert_eq!(said.code, code, "{line}\n{}{}", said.out, said.err);
        said
    }

    fn attempt(&self, line: &str, input: &str) -> Said {
        let output =
            assert_cmd::Command::from(self.command(line)).write_stdin(input).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Said { code: output.status.code().unwrap(), out, err }
    }

    fn on_terminal(&self, line: &str) -> PtySession {
        rexpect::session::spawn_command(self.command(line), Some(120_000)).unwrap()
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
