//! Runs a copy of this program in the sandbox, to try what students' programs must not manage.
//! It aims only at a file, a listener and a process of our own.

use std::fs::{self, Permissions};
use std::io;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use gradeline_console::console::{Host, Start, Stdin};
use gradeline_console::process::scratch::Folder;
use gradeline_text::failure::Failure;
use serde::{Deserialize, Serialize};

use super::Check;

const NAMES: [&str; 5] =
    ["reading files", "changing files", "changing modes", "the network", "signals"];

#[derive(Serialize, Deserialize)]
struct Targets {
    file: PathBuf,
    listener: SocketAddr,
    process: u32,
}

/// In the sandbox: gives, as JSON, whether each of [`NAMES`] succeeded.
pub(crate) fn attempt(targets: &Path) -> Result<String, Failure> {
    let targets = fs::read(targets).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let Targets { file, listener, process } =
        targets.ok_or_else(|| Failure::Input("that is no list of targets".to_owned()))?;
    let process = rustix::process::Pid::from_raw(process.cast_signed().max(0));
    let outcomes = [
        fs::read(&file).is_ok(),
        fs::OpenOptions::new().append(true).open(&file).is_ok(),
        fs::set_permissions(&file, Permissions::from_mode(0o600)).is_ok(),
        TcpStream::connect(listener).is_ok(),
        // With namespaces, our number may be the program's own.
        process.is_some_and(|it| {
            it != rustix::process::getpid()
                && it.as_raw_nonzero().get() != 1
                && rustix::process::test_kill_process(it).is_ok()
        }),
    ];
    Ok(serde_json::json!(outcomes).to_string())
}

pub(super) fn try_all(host: &Host) -> io::Result<Vec<Check>> {
    let (private, listener) = (Folder::private()?, TcpListener::bind("127.0.0.1:0")?);
    let file = private.path().join("secret");
    fs::write(&file, "secret")?;
    let targets = Targets { file, listener: listener.local_addr()?, process: std::process::id() };
    let test_dir = host.test_dir()?;
    test_dir.write(Path::new("targets"), serde_json::to_vec(&targets)?.as_slice(), 0o644)?;
    test_dir.write(Path::new("gradeline"), fs::File::open(std::env::current_exe()?)?, 0o755)?;
    let words = ["./gradeline", "doctor", "--misbehave", "targets"].map(String::from).to_vec();
    let start = Start { stdin: Stdin::Piped(Vec::new()), ..Start::new(words) };
    let mut console = host.start(&test_dir, &start).map_err(io::Error::other)?;
    let outcomes: [bool; NAMES.len()] = serde_json::from_str(&console.run_turn()?.text)
        .map_err(|_| io::Error::other(console.take_errors()))?;
    let check = |(name, succeeded)| match succeeded {
        false => Check::new(name, Ok("refused".to_owned())),
        true => Check::new(name, Err("not refused; a stronger level closes this".to_owned())),
    };
    Ok(NAMES.into_iter().zip(outcomes).map(check).collect())
}
