//! Makes this process a parent: it starts as usual, pauses just before it first touches the
//! program's file, and is forked there for each start. So a child goes on exactly as a cold start
//! would, with the same memory at the same addresses. The parent never sees a program or a request.
//!
//! The heap must stay as the interpreter left it, so nothing here allocates.

mod calls;
mod network;
mod program;
mod request;
mod socket;
mod supervisor;

use core::ffi::{CStr, c_char, c_int};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::protocol::{GREETING, PARENT_SOCKET, PAUSED};
use crate::{entropy, readings, shared, sys, ticks, timers};

static IS_STARTING: AtomicBool = AtomicBool::new(false);
/// The greeting, with the folder and the file. It is written before there are threads.
static mut GREETED_WITH: [u8; 1024] = [0; 1024];

/// Looks for a greeting, as the process starts.
pub fn attach() {
    let message = unsafe { &mut *(&raw mut GREETED_WITH).cast::<[u8; 1023]>() };
    let length = socket::peek(PARENT_SOCKET, message);
    if !message[..length].starts_with(GREETING) {
        return;
    }
    socket::receive(PARENT_SOCKET, &mut [0], 0);
    calls::close_on_exec(PARENT_SOCKET);
    // The interpreter starts with no more rights than a program has.
    calls::use_capabilities(false);
    IS_STARTING.store(true, SeqCst);
    if folder_and_file().1.is_empty() {
        pause();
    }
}

fn folder_and_file() -> (&'static [u8], &'static [u8]) {
    let message = unsafe { &*(&raw const GREETED_WITH).cast::<[u8; 1023]>() };
    let mut texts = message[GREETING.len()..].split(|&byte| byte == 0);
    (texts.next().unwrap_or_default(), texts.next().unwrap_or_default())
}

/// Call this before a path is looked at or opened.
pub unsafe fn before_using(path: *const c_char) {
    if !IS_STARTING.load(SeqCst) || path.is_null() {
        return;
    }
    let (path, (folder, file)) = (unsafe { CStr::from_ptr(path) }.to_bytes(), folder_and_file());
    let in_folder = path.strip_prefix(folder).and_then(|rest| rest.strip_prefix(b"/"));
    if path == file || in_folder == Some(file) {
        pause();
    } else if path.starts_with(b"/submission") || path.first().is_some_and(|&first| first != b'/') {
        socket::send(PARENT_SOCKET, path, None);
    }
}

/// Returns only in a program.
fn pause() {
    IS_STARTING.store(false, SeqCst);
    let (errno, drawn) = (sys::errno(), entropy::save());
    let signals = calls::block_signals();
    // Ruby keeps two, to wake its threads. The grader refuses a parent with any other descriptor.
    let event_files = (3..PARENT_SOCKET).take_while(|&file| calls::is_open(file)).count() as c_int;
    calls::use_capabilities(true);
    socket::send(PARENT_SOCKET, PAUSED, None);
    let control = fork_supervisors();
    supervisor::supervise(control, program::Paused { signals, event_files });
    entropy::restore(drawn);
    ticks::forget_cpu_time();
    sys::set_errno(errno);
}

/// Returns only in a supervisor, with its socket.
fn fork_supervisors() -> c_int {
    loop {
        let (1, [control @ (0..), ..]) = socket::receive(PARENT_SOCKET, &mut [0], 0) else {
            calls::exit();
        };
        while unsafe { calls::waitpid(-1, null_mut(), calls::NO_HANG | calls::ANY_KIND) } > 0 {}
        if calls::fork_into_namespaces() == 0 {
            unsafe { sys::close(PARENT_SOCKET) };
            return control;
        }
        unsafe { sys::close(control) };
    }
}

/// In a program that goes on from the pause: takes its own clock in place of the parent's, as far
/// as the interpreter's start has moved that.
fn take_own_clock() -> Option<()> {
    let (parents, own) = (shared()?, crate::map_page()?);
    for (from, to) in parents.moved_by_starting().into_iter().zip(own.moved_by_starting()) {
        to.store(from.load(SeqCst), SeqCst);
    }
    readings::change_epoch(parents, own);
    calls::move_mapping(own, parents)?;
    timers::create_again()
}
