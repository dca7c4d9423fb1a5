//! The supervisor, and the program's first steps.
//!
//! Both are forked from a process with many threads, so they may neither allocate nor lock:
//! everything is prepared in a [`Plan`] first. Errors go back as a [`Fault`] over the socket.
//!
//! `preload/parent/supervisor.rs` is a second supervisor, for starts that are forked from a parent.
//! That one runs inside an interpreter, without `std` or any crate, and serves only the level
//! `full`. This one serves every level, and starts the first parent. They share `protocol`; a
//! change to what a program starts with has to be made in both.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, RawFd};
use std::ptr::{null, null_mut};

use rustix::process::Pid;

use super::{call_filter, descendants, report};
use crate::os::launch::Launch;
use crate::os::linux::confine::Confinement;
use crate::os::linux::fault::{Fault, c_string, check};
use crate::os::linux::protocol::EXECUTE;

/// Where the supervisor keeps its descriptors. Number 4 is the one that it only holds open.
const CONTROL: RawFd = 3;
/// What the confinement passes on.
const PASSED: RawFd = 5;
const KEPT: usize = 6;

pub(super) struct Plan<'a> {
    program: CString,
    words: Strings,
    environment: Strings,
    folder: CString,
    stdio: [RawFd; 3],
    held_open: Option<RawFd>,
    on_terminal: bool,
    /// The process id before the one that the program should get, as text.
    last_pid: Option<String>,
    confinement: &'a Confinement,
}

/// A null-terminated array of C strings.
struct Strings {
    pointers: Vec<*const c_char>,
    _owned: Vec<CString>,
}

/// Until `exec` the program shares the supervisor's memory, and leaves its results here.
struct SharedWithChild<'a> {
    plan: &'a Plan<'a>,
    fault: Option<Fault>,
    /// Brings the calls that `call_filter` judges.
    listener: RawFd,
}

impl<'a> Plan<'a> {
    pub(super) fn new(launch: &Launch, confinement: &'a Confinement) -> io::Result<Self> {
        let variables = launch.environment.iter().map(|(name, value)| {
            c_string([name.as_os_str(), value].join(std::ffi::OsStr::new("=")))
        });
        Ok(Self {
            program: c_string(launch.program)?,
            words: Strings::new(launch.words.iter().map(c_string))?,
            environment: Strings::new(variables)?,
            folder: c_string(launch.folder)?,
            stdio: launch.stdio.map(|file| file.as_raw_fd()),
            held_open: launch.held_open,
            on_terminal: launch.on_terminal,
            last_pid: launch.last_pid(),
            confinement,
        })
    }

    pub(super) fn fork(&self, control: RawFd) -> io::Result<Pid> {
        let [input, output, errors] = self.stdio;
        let held_open = self.held_open.unwrap_or(control);
        let passed = self.confinement.passed().unwrap_or(control);
        let flags = libc::c_long::from(self.confinement.namespaces() | libc::SIGCHLD);
        // SAFETY: without a new stack this is a plain fork, and the child keeps to the rule at
        // the top of this file. Signals are blocked so that none of our handlers runs in it.
        unsafe {
            let mut before = MaybeUninit::uninit();
            libc::pthread_sigmask(libc::SIG_SETMASK, &signals(None), before.as_mut_ptr());
            let pid = libc::syscall(libc::SYS_clone, flags, 0_usize, 0_usize, 0_usize, 0_usize);
            if pid == 0 {
                match arrange([input, output, errors, control, held_open, passed]) {
                    Ok(()) => self.supervise().unwrap_or_else(|it| report::send_fault(CONTROL, it)),
                    Err(fault) => report::send_fault(control, fault),
                }
                libc::_exit(0);
            }
            let error = io::Error::last_os_error();
            libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
            Pid::from_raw(pid.max(0) as i32).ok_or(error)
        }
    }

    fn supervise(&self) -> Result<(), Fault> {
        let is_init = self.confinement.namespaces() & libc::CLONE_NEWPID != 0;
        // SAFETY: plain system calls on valid arguments.
        let children = unsafe {
            // Out of the grader's group, so that its Ctrl-C leaves us to clean up.
            libc::setsid();
            libc::prctl(libc::PR_SET_NAME, c"supervisor".as_ptr());
            for signal in 1..=64 {
                libc::signal(signal, libc::SIG_DFL);
            }
            let became_subreaper = libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1_usize);
            // With a uid of their own, orphans can be found without that.
            if self.confinement.user().is_none() {
                check(became_subreaper, "become a subreaper")?;
            }
            let child_ended = signals(Some(libc::SIGCHLD));
            check(libc::signalfd(-1, &child_ended, libc::SFD_CLOEXEC), "watch for children")?
        };
        self.confinement.enter(self.last_pid.as_deref())?;
        // SAFETY: as above. Our memory is a copy of the grader's, so nobody may read it.
        unsafe { libc::prctl(libc::PR_SET_DUMPABLE, 0_usize) };
        let (program, listener) = self.start()?;
        for file in [0, 1, 2, PASSED] {
            // SAFETY: only the program needs these now.
            unsafe { libc::close(file) };
        }
        report::send_started(CONTROL);
        let status = watch(program, children, listener);
        descendants::kill_all(status.is_none().then_some(program), is_init);
        report::send_exit(CONTROL, status.unwrap_or(libc::SIGKILL));
        Ok(())
    }

    /// Starts the program as `vfork` would, and returns once it has run `exec`.
    fn start(&self) -> Result<(c_int, RawFd), Fault> {
        extern "C" fn first_steps(shared: *mut c_void) -> c_int {
            // SAFETY: this is the `SharedWithChild` below, whose owner is suspended.
            let shared = unsafe { &mut *shared.cast::<SharedWithChild>() };
            let Err(fault) = shared.plan.execute(&mut shared.listener);
            shared.fault = Some(fault);
            127
        }
        let mut stack = [MaybeUninit::<u128>::uninit(); 4096];
        let mut shared = SharedWithChild { plan: self, fault: None, listener: -1 };
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::CLONE_FILES | libc::SIGCHLD;
        let top = stack.as_mut_ptr_range().end.cast();
        // SAFETY: the stack and `shared` outlive the child's use of them.
        let pid = unsafe { libc::clone(first_steps, top, flags, (&raw mut shared).cast()) };
        check(pid, "fork the program")?;
        shared.fault.map_or(Ok((pid, shared.listener)), |fault| {
            descendants::kill_all(None, false);
            Err(fault)
        })
    }

    fn execute(&self, listener: &mut RawFd) -> Result<std::convert::Infallible, Fault> {
        // SAFETY: plain system calls on strings that the plan owns.
        unsafe {
            check(libc::setsid(), "start a session")?;
            if self.on_terminal {
                check(libc::ioctl(0, libc::TIOCSCTTY, 0), "take the terminal")?;
            }
            if self.last_pid.is_some() {
                // Containers refuse this, and the languages' start-up hooks then stand in.
                libc::personality(libc::ADDR_NO_RANDOMIZE as libc::c_ulong);
            }
            libc::umask(0o022);
            check(libc::chdir(self.folder.as_ptr()), "enter the program's folder")?;
            *listener = self.confinement.restrict(PASSED)?.unwrap_or(-1);
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as usize);
            libc::sigprocmask(libc::SIG_UNBLOCK, &signals(None), null_mut());
            let (words, variables) = (&self.words.pointers, &self.environment.pointers);
            check(
                libc::execve(self.program.as_ptr(), words.as_ptr(), variables.as_ptr()),
                EXECUTE,
            )?;
        }
        Err(Fault { step: EXECUTE, errno: 0 })
    }
}

impl Strings {
    fn new(strings: impl Iterator<Item = io::Result<CString>>) -> io::Result<Self> {
        let owned = strings.collect::<io::Result<Vec<_>>>()?;
        let pointers = owned.iter().map(|string| string.as_ptr()).chain([null()]).collect();
        Ok(Self { pointers, _owned: owned })
    }
}

/// Moves `files` to descriptors 0 and up, and closes all others.
fn arrange(mut files: [RawFd; KEPT]) -> Result<(), Fault> {
    const STEP: &str = "pass descriptors to the program";
    // SAFETY: this process uses no descriptor but these from here on.
    unsafe {
        for file in &mut files {
            *file = check(libc::fcntl(*file, libc::F_DUPFD, KEPT as c_int), STEP)?;
        }
        for (place, file) in (0..).zip(files) {
            check(
                libc::dup3(file, place, if place < CONTROL { 0 } else { libc::O_CLOEXEC }),
                STEP,
            )?;
        }
        if libc::syscall(libc::SYS_close_range, KEPT, u32::MAX as usize, 0_usize) < 0 {
            for file in KEPT as c_int..libc::getdtablesize().min(1 << 16) {
                libc::close(file);
            }
        }
    }
    Ok(())
}

/// Gives the program's wait status, or `None` if the grader hung up first.
fn watch(program: c_int, children: RawFd, listener: RawFd) -> Option<c_int> {
    let mut files = [CONTROL, children, listener].map(|fd| libc::pollfd {
        fd,
        events: libc::POLLIN,
        revents: 0,
    });
    loop {
        let (mut signal, mut status) = ([0_u8; 128], 0);
        // SAFETY: each pointer is to a local of the size that the call expects.
        unsafe {
            libc::poll(files.as_mut_ptr(), 3, -1);
            if files[1].revents != 0 {
                libc::read(children, signal.as_mut_ptr().cast(), signal.len());
            }
            while let pid @ 1.. = libc::waitpid(-1, &mut status, libc::WNOHANG | libc::__WALL) {
                if pid == program {
                    return Some(status);
                }
            }
        }
        match files.map(|file| file.revents) {
            [grader, _, _] if grader != 0 => return None,
            [_, _, 0] => {}
            [_, _, libc::POLLIN] => call_filter::answer(listener),
            _ => files[2].fd = -1,
        }
    }
}

/// One signal, or all.
fn signals(only: Option<c_int>) -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: either branch initialises the set.
    unsafe {
        match only {
            Some(signal) => {
                libc::sigemptyset(set.as_mut_ptr());
                libc::sigaddset(set.as_mut_ptr(), signal)
            }
            None => libc::sigfillset(set.as_mut_ptr()),
        };
        set.assume_init()
    }
}
