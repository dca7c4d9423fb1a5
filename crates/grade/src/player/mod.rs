//! The Python helper processes that players run in, outside the sandbox. Starting one is slow, so
//! each is used again. `python/gradeline` is the library that players import.

mod protocol;

use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use gradeline_console::process::{self, scratch::Folder};
use include_dir::{Dir, include_dir};
pub use protocol::{CallReport, CallRequest, Request, Task, TurnReport};
use rustix::event::{PollFd, PollFlags, Timespec};
use serde::Serialize;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/player/python");
/// How long a player may compute between two requests.
const PATIENCE: Timespec = Timespec { tv_sec: 60, tv_nsec: 0 };

pub struct Pool {
    python: Option<PathBuf>,
    idle: Mutex<Vec<Helper>>,
    library: OnceLock<io::Result<Folder>>,
}

pub struct Helper {
    child: Child,
    requests: BufReader<ChildStdout>,
}

impl Pool {
    pub fn new(python: Option<PathBuf>) -> Self {
        Self { python, idle: Mutex::default(), library: OnceLock::new() }
    }

    pub fn take(&self) -> io::Result<Helper> {
        if let Some(helper) = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop() {
            return Ok(helper);
        }
        let missing = || io::Error::other("players need `python3`, which is not on PATH");
        let unpack = || Folder::private().and_then(|it| LIBRARY.extract(it.path()).map(|()| it));
        let library = self
            .library
            .get_or_init(unpack)
            .as_ref()
            .map_err(|it| io::Error::other(it.to_string()))?;
        let mut command = Command::new(self.python.as_ref().ok_or_else(missing)?);
        command
            .arg("-B")
            .arg(library.path().join("serve.py"))
            .env("PYTHONHASHSEED", "0")
            .env("PYTHONUTF8", "1");
        // That would drop a player's `assert`s, and pass every program.
        command.env_remove("PYTHONOPTIMIZE").env_remove("PYTHONSAFEPATH");
        let mut child = process::spawn(
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()),
        )?;
        let requests = BufReader::new(child.stdout.take().ok_or_else(missing)?);
        Ok(Helper { child, requests })
    }

    /// Only for a helper whose player has finished.
    pub(crate) fn give_back(&self, helper: Helper) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(helper);
    }
}

impl Helper {
    pub fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(&line)
    }

    pub(crate) fn receive(&mut self) -> io::Result<Request> {
        let mut files = [PollFd::new(self.requests.get_ref(), PollFlags::IN)];
        if rustix::io::retry_on_intr(|| rustix::event::poll(&mut files, Some(&PATIENCE)))? == 0 {
            return Err(io::Error::other(format!("it did nothing for {} s", PATIENCE.tv_sec)));
        }
        let mut line = String::new();
        match self.requests.read_line(&mut line)? {
            0 => Err(io::Error::other("its Python process ended")),
            _ => Ok(serde_json::from_str(&line)?),
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
