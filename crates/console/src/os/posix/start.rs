//! Starts a program in a session of its own, and a watchdog that kills it if we die.

use std::io::{self, Write};
use std::os::fd::{BorrowedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::fs::Mode;
use rustix::process::{Pid, Resource, Rlimit};

use crate::limits::Limits;
use crate::os::forking::spawn;
use crate::os::launch::{Launch, LaunchError};

/// Its input ends when we die.
const WATCHDOG: &str = r#"read group || exit; read _; kill -s KILL -- "-$group""#;
/// Descriptors are given out from the lowest, and we never hold this many.
const MAX_DESCRIPTORS: RawFd = 4096;
/// What `exec` says of a file that is no program. Any other error is the machine's.
const PROGRAMS_FAULTS: [i32; 7] = [
    libc::E2BIG,
    libc::EACCES,
    libc::ELOOP,
    libc::ENAMETOOLONG,
    libc::ENOENT,
    libc::ENOEXEC,
    libc::ENOTDIR,
];

/// Dropping it lets the group live on, whose id may then go to other processes.
pub(super) struct Watchdog(Child);

impl Watchdog {
    /// It keeps `held_open` open until it has done its job.
    pub(super) fn start(held_open: Option<RawFd>) -> io::Result<Self> {
        // SAFETY: the owner of this descriptor keeps it open while programs run.
        let held_open = held_open.map(|file| unsafe { BorrowedFd::borrow_raw(file) });
        let output = held_open.map(|file| file.try_clone_to_owned()).transpose()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", WATCHDOG, "watchdog"]).env_clear().current_dir("/");
        command.stdin(Stdio::piped()).stderr(Stdio::null());
        command.stdout(output.map_or_else(Stdio::null, Stdio::from));
        // SAFETY: `detach` neither allocates nor locks.
        unsafe { command.pre_exec(detach) };
        spawn(&mut command).map(Self)
    }

    pub(super) fn guard(&self, group: Pid) -> io::Result<()> {
        let line = format!("{}\n", group.as_raw_nonzero());
        self.0.stdin.as_ref().map_or(Ok(()), |mut input| input.write_all(line.as_bytes()))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The caller has to reap the process.
pub(super) fn start_program(launch: &Launch, limits: &Limits) -> Result<Pid, LaunchError> {
    let mut command = Command::new(launch.program);
    if let Some((name, arguments)) = launch.words.split_first() {
        command.arg0(name).args(arguments);
    }
    command.env_clear().envs(launch.environment.iter().cloned()).current_dir(launch.folder);
    let stream = |index: usize| {
        let copy = launch.stdio[index].try_clone_to_owned();
        copy.map_err(LaunchError::during("pass descriptors to the program"))
    };
    command.stdin(stream(0)?).stdout(stream(1)?).stderr(stream(2)?);
    let (on_terminal, backstops) = (launch.on_terminal, limits.backstops());
    // SAFETY: `first_steps` neither allocates nor locks.
    unsafe { command.pre_exec(move || first_steps(on_terminal, &backstops)) };
    match spawn(&mut command) {
        Ok(child) => Ok(Pid::from_child(&child)),
        Err(error) if error.raw_os_error().is_none_or(|it| PROGRAMS_FAULTS.contains(&it)) => {
            Err(LaunchError::Program(error))
        }
        Err(error) => Err(LaunchError::during("start a process")(error)),
    }
}

fn first_steps(on_terminal: bool, backstops: &[(Resource, u64)]) -> io::Result<()> {
    detach()?;
    if on_terminal {
        rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?;
    }
    rustix::process::umask(Mode::from_raw_mode(0o022));
    for &(resource, most) in backstops {
        let most = Some(rustix::process::getrlimit(resource).maximum.unwrap_or(most).min(most));
        rustix::process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }
    Ok(())
}

/// Leaves our session, our ignored signals and our descriptors behind.
fn detach() -> io::Result<()> {
    // SAFETY: plain system calls, which fail harmlessly for a number that is not in use.
    unsafe {
        if libc::setsid() < 0 {
            return Err(io::Error::last_os_error());
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        // On macOS a new pipe lacks this flag for a moment, in which we may have forked.
        for file in 3..MAX_DESCRIPTORS {
            libc::fcntl(file, libc::F_SETFD, libc::FD_CLOEXEC);
        }
    }
    Ok(())
}
