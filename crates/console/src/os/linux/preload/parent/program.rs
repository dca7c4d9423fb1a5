//! A forked program's first steps: it takes its terminal and its limits, and gives up its rights.

use core::ffi::{CStr, c_int, c_ulong};
use core::ptr::null_mut;

use super::calls::{self, Fault, check};
use super::request::Request;
use super::socket;
use crate::protocol::{EXECUTE, IS_PARENT, ON_TERMINAL, PARENT_SOCKET};
use crate::sys::{self, SignalSet};

const DIE_WITH_PARENT: c_int = 1;
const NO_NEW_PRIVILEGES: c_int = 38;
const NEW_LISTENER: u64 = 8;
const TAKE_TERMINAL: c_ulong = 0x540e;
const FIXED_ADDRESSES: c_ulong = 0x4_0000;

/// The parent's state at its pause, where a fork does not keep that.
pub struct Paused {
    pub signals: SignalSet,
    /// How many it holds, from descriptor 3 on.
    pub event_files: c_int,
}

pub struct Program<'a> {
    pub flags: u64,
    pub is_replayable: bool,
    /// The standard streams, and a parent's socket.
    pub files: [c_int; 4],
    /// Takes the seccomp listener, or a failure. It closes when the program runs.
    pub supervisor: c_int,
    /// From the working folder on.
    pub request: Request<'a>,
    pub spare: &'a mut [usize],
}

impl Program<'_> {
    /// Returns without a fault only to go on from the pause.
    pub fn start(mut self, paused: &Paused) -> Result<(), Fault> {
        const PASS: &str = "pass descriptors to the program";
        check(calls::setsid(), "start a session")?;
        for (place, file) in (0..3).zip(self.files) {
            check(calls::dup3(file, place, 0), PASS)?;
        }
        unsafe {
            if self.flags & ON_TERMINAL != 0 {
                check(calls::ioctl(0, TAKE_TERMINAL, null_mut()), "take the terminal")?;
            }
            check(calls::chdir(self.request.text().as_ptr()), "enter the program's folder")?;
            for _ in 0..self.request.number() {
                let [resource, soft, hard] = [(); 3].map(|()| self.request.number());
                check(calls::setrlimit(resource as c_int, &[soft, hard]), "set a limit")?;
            }
        }
        let filter_flags = self.request.number();
        let length = self.request.number() as usize;
        let filter = self.request.bytes(8 * length);
        if self.flags & IS_PARENT == 0 {
            self.restrict(filter, filter_flags)?;
        } else {
            check(calls::dup3(self.files[3], PARENT_SOCKET, 0), PASS)?;
        }
        unsafe { sys::prctl(DIE_WITH_PARENT, calls::SIGKILL as usize) };
        match self.request.text() {
            path if path.is_empty() => go_on(paused),
            path => self.execute(path, paused),
        }
    }

    fn restrict(&self, filter: &[u8], flags: u64) -> Result<(), Fault> {
        #[repr(C)]
        struct Filter(u16, *const u8);
        check(calls::drop_capabilities(), "drop capabilities")?;
        let sealed = unsafe { sys::prctl(NO_NEW_PRIVILEGES, 1_usize, 0_usize, 0_usize, 0_usize) };
        check(sealed, "give up new privileges")?;
        let filter = Filter((filter.len() / 8) as u16, filter.as_ptr());
        let arguments = [1, flags as usize, (&raw const filter).expose_provenance(), 0, 0];
        let installed = unsafe { calls::raw(calls::SECCOMP, arguments) };
        let listener = check(installed, "install the seccomp filter")?;
        if flags & NEW_LISTENER != 0 {
            socket::send(self.supervisor, &[0], Some(listener as c_int));
        }
        Ok(())
    }

    fn execute(mut self, path: &CStr, paused: &Paused) -> Result<(), Fault> {
        if self.is_replayable {
            // Containers refuse this, and the languages' start-up hooks then stand in.
            calls::personality(FIXED_ADDRESSES);
        }
        let (words, spare) = self.request.list(self.spare);
        let (variables, _) = self.request.list(spare);
        calls::restore_signals(&paused.signals);
        check(unsafe { calls::execve(path.as_ptr(), words.as_ptr(), variables.as_ptr()) }, EXECUTE)
            .map(drop)
    }
}

fn go_on(paused: &Paused) -> Result<(), Fault> {
    for file in 3..3 + paused.event_files {
        let new = calls::eventfd(0, calls::status_flags(file) & sys::O_NONBLOCK);
        check(calls::dup3(new, file, sys::O_CLOEXEC), "make an event file")?;
    }
    super::take_own_clock().ok_or_else(|| Fault("take the clock", sys::errno()))?;
    calls::close_from_to(3 + paused.event_files, c_int::MAX);
    calls::restore_signals(&paused.signals);
    Ok(())
}
