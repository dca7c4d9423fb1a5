//! The supervisor that a parent forks for one start. It is process 1 of that start's namespaces:
//! it mounts the start's own folders, forks the program, and kills whatever is left at the end.
//!
//! It can't use the code of `process/supervisor.rs`, which the grader forks: this library has
//! neither `std` nor crates, and must leave the interpreter's heap alone. They share `protocol`; a
//! change to what a program starts with has to be made in both.

use core::ffi::{c_int, c_long, c_ulong};

use super::calls::{self, Fault, check};
use super::network::Network;
use super::program::{Paused, Program};
use super::request::Request;
use super::socket;
use crate::protocol::{
    self, FAILED, HOST, IS_PARENT, LAST_PID, MAX_REQUEST, OWN_NETWORK, REPORT_BYTES, STARTED,
};
use crate::sys;

/// The request, and then a pointer for each of its texts, however short they are.
const SPACE: usize = MAX_REQUEST * (1 + size_of::<usize>());

/// Returns only in a program that goes on from the pause.
pub fn supervise(control: c_int, paused: Paused) {
    // Not on the stack or the heap, where the program would find it.
    let space = sys::map_private(SPACE).cast::<u8>();
    if space.is_null() {
        fail(control, Fault("read the request", sys::errno()));
    }
    let (buffer, spare) = unsafe {
        let spare = core::slice::from_raw_parts_mut(space.add(MAX_REQUEST).cast(), MAX_REQUEST);
        (core::slice::from_raw_parts_mut(space, MAX_REQUEST), spare)
    };
    let (length, [input, output, errors, fourth, fifth, _]) = socket::receive(control, buffer, 0);
    let mut request = Request(&buffer[..length]);
    let (flags, last_pid) = (request.number(), request.text().to_bytes());
    let entered = enter(flags, last_pid, &mut request).and_then(|()| {
        (flags & OWN_NETWORK != 0).then(|| Network::enter([fourth, fifth])).transpose()
    });
    let network = entered.unwrap_or_else(|fault| fail(control, fault));
    let [ours, theirs] =
        socket::pair().unwrap_or_else(|| fail(control, Fault("make a socket", sys::errno())));
    match check(calls::fork(), "fork the program").unwrap_or_else(|fault| fail(control, fault)) {
        0 => {
            let (files, is_replayable) = ([input, output, errors, fourth], !last_pid.is_empty());
            let program =
                Program { flags, is_replayable, files, supervisor: theirs, request, spare };
            program.start(&paused).unwrap_or_else(|fault| fail(theirs, fault));
            unsafe { sys::munmap(space.cast(), SPACE) };
        }
        program => {
            let parents_socket = if flags & IS_PARENT == 0 { -1 } else { fourth };
            [input, output, errors, theirs, parents_socket].into_iter().for_each(calls::close);
            attend(control, ours, program, network)
        }
    }
}

fn fail(socket: c_int, Fault(step, errno): Fault) -> ! {
    socket::report(socket, [FAILED, errno.into(), 0, 0], step);
    calls::exit()
}

fn enter(flags: u64, last_pid: &[u8], request: &mut Request) -> Result<(), Fault> {
    const WRITE_ONLY: c_int = 1;
    const READ_ONLY_AND_INERT: c_ulong = 15;
    const DETACH: c_int = 2;
    if !last_pid.is_empty() {
        // Without it the program is process 2, which replays as well.
        let file = calls::open(LAST_PID, WRITE_ONLY);
        calls::write(file, last_pid);
        calls::close(file);
    }
    for _ in 0..request.number() {
        calls::bind(request.text(), request.text(), request.number() == 1)?;
    }
    let (kind, options) = (c"proc".as_ptr(), c"hidepid=ptraceable".as_ptr());
    unsafe {
        let mounted = calls::mount(kind, c"/proc".as_ptr(), kind, READ_ONLY_AND_INERT, options);
        check(mounted, "mount /proc")?;
        // The parent's folder now lies under the program's, and must not stay within reach.
        check(calls::chdir(c"/".as_ptr()), "enter the new root")?;
        if flags & IS_PARENT == 0 {
            check(calls::umount2(HOST.as_ptr(), DETACH), "drop the host's folders")?;
        }
    }
    Ok(())
}

fn attend(control: c_int, from_program: c_int, program: c_int, network: Option<Network>) -> ! {
    const SET_DUMPABLE: c_int = 4;
    const SET_NAME: c_int = 15;
    unsafe {
        sys::prctl(SET_NAME, c"supervisor".as_ptr());
        sys::prctl(SET_DUMPABLE, 0_usize);
    }
    let (mut listener, mut message) = (-1, [0; REPORT_BYTES]);
    loop {
        match socket::receive(from_program, &mut message, 0) {
            (0, _) => break,
            (1, [file, ..]) => listener = file,
            (length, _) => {
                socket::send(control, &message[..length], None);
                calls::exit();
            }
        }
    }
    calls::close(from_program);
    socket::report(control, [STARTED, 0, 0, 0], "");
    let status = watch(control, program, listener);
    // In a namespace of process ids, -1 means that namespace only.
    calls::kill(-1, calls::SIGKILL);
    let [mut own, mut children] = [[0; 18]; 2];
    unsafe {
        while calls::waitpid(-1, core::ptr::null_mut(), calls::ANY_KIND) > 0 {}
        calls::getrusage(0, &mut own);
        calls::getrusage(-1, &mut children);
    }
    socket::report(control, protocol::exited(status, &own, &children), "");
    network.into_iter().for_each(Network::pass_on);
    calls::exit()
}

/// Gives the program's wait status, or that of a kill if the grader hung up first.
fn watch(control: c_int, program: c_int, mut listener: c_int) -> c_int {
    let mut child_ended = [0; 16];
    child_ended[0] = 1 << (calls::SIGCHLD - 1);
    let children = unsafe { calls::signalfd(-1, &child_ended, 0) };
    loop {
        let (events, mut status) = (calls::poll([control, children, listener]), 0);
        if events[1] != 0 {
            calls::read(children, &mut [0; 128]);
        }
        let flags = calls::NO_HANG | calls::ANY_KIND;
        while let ended @ 1.. = unsafe { calls::waitpid(-1, &mut status, flags) } {
            if ended == program {
                return status;
            }
        }
        match events {
            [grader, _, _] if grader != 0 => return calls::SIGKILL,
            [_, _, 0] => {}
            [_, _, 1] => judge_attaching(listener),
            _ => listener = -1,
        }
    }
}

/// With namespaces, the filter only asks about attaching to a thread. LeakSanitizer does that from
/// a child that shares its program's memory, and so gains nothing by it. Where the host refuses the
/// comparison, a program can at worst stop its own processes and read their registers.
fn judge_attaching(listener: c_int) {
    const RECEIVE: c_ulong = 0xc050_2100;
    const SEND: c_ulong = 0xc018_2101;
    const SAME_MEMORY: usize = 1;
    /// A `struct seccomp_notif`, and below a `struct seccomp_notif_resp`.
    #[repr(C)]
    #[derive(Default)]
    struct Call {
        id: u64,
        caller: u32,
        _about: [u32; 5],
        arguments: [u64; 6],
    }
    #[repr(C)]
    struct Verdict(u64, i64, c_int, u32);
    let mut call = Call::default();
    unsafe {
        if calls::ioctl(listener, RECEIVE, (&raw mut call).cast()) < 0 {
            return;
        }
        let (caller, target) = (call.caller as usize, call.arguments[1] as u32 as usize);
        let order: c_long = calls::raw(calls::KCMP, [caller, target, SAME_MEMORY, 0, 0]);
        let (error, goes_on) = if order > 0 { (-sys::EPERM, 0) } else { (0, 1) };
        let mut verdict = Verdict(call.id, 0, error, goes_on);
        calls::ioctl(listener, SEND, (&raw mut verdict).cast());
    }
}
