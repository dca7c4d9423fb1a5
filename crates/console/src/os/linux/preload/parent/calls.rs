//! The system calls that only parents and supervisors make. None goes through our own replacements.

use core::ffi::{CStr, c_char, c_int, c_long, c_ulong, c_void};
use core::ptr::{null, null_mut};

use crate::page::Page;
use crate::sys::{self, SignalSet};

pub const NO_HANG: c_int = 1;
pub const ANY_KIND: c_int = 0x4000_0000;
pub const SIGKILL: c_int = 9;
pub const SIGCHLD: c_int = 17;
pub const NEW_NETWORK: c_int = 0x4000_0000;
const SET_MASK: c_int = 2;

pub const SECCOMP: c_long = if cfg!(target_arch = "x86_64") { 317 } else { 277 };
pub const KCMP: c_long = if cfg!(target_arch = "x86_64") { 312 } else { 272 };
const CLONE3: c_long = 435;
const CLOSE_RANGE: c_long = 436;
const MOUNT_SETATTR: c_long = 442;

unsafe extern "C" {
    safe fn _exit(status: c_int) -> !;
    fn capget(header: *mut [u32; 2], sets: *mut [u32; 6]) -> c_int;
    fn capset(header: *mut [u32; 2], sets: *const [u32; 6]) -> c_int;
    pub fn chdir(path: *const c_char) -> c_int;
    pub safe fn dup3(from: c_int, to: c_int, flags: c_int) -> c_int;
    pub safe fn eventfd(count: u32, flags: c_int) -> c_int;
    pub fn execve(path: *const c_char, words: *const usize, variables: *const usize) -> c_int;
    pub safe fn fork() -> c_int;
    pub fn getrusage(who: c_int, usage: *mut [i64; 18]) -> c_int;
    pub safe fn kill(process: c_int, signal: c_int) -> c_int;
    pub fn mount(
        source: *const c_char,
        target: *const c_char,
        kind: *const c_char,
        flags: c_ulong,
        options: *const c_char,
    ) -> c_int;
    fn mremap(from: *const Page, size: usize, new_size: usize, flags: c_int, ...) -> isize;
    pub safe fn personality(kind: c_ulong) -> c_int;
    pub safe fn setns(file: c_int, kind: c_int) -> c_int;
    pub fn setrlimit(resource: c_int, limits: *const [u64; 2]) -> c_int;
    pub safe fn setsid() -> c_int;
    pub fn signalfd(file: c_int, signals: *const SignalSet, flags: c_int) -> c_int;
    pub fn umount2(target: *const c_char, flags: c_int) -> c_int;
    pub safe fn unshare(kinds: c_int) -> c_int;
    pub fn waitpid(process: c_int, status: *mut c_int, flags: c_int) -> c_int;
}

/// A step that failed, which completes "can't ...", and the error's number.
pub struct Fault(pub &'static str, pub c_int);

pub fn check<T: Into<i64> + Copy>(result: T, step: &'static str) -> Result<T, Fault> {
    if result.into() < 0 { Err(Fault(step, sys::errno())) } else { Ok(result) }
}

pub fn exit() -> ! {
    _exit(0)
}

pub unsafe fn raw(number: c_long, [a, b, c, d, e]: [usize; 5]) -> c_long {
    unsafe {
        real!(syscall: fn(c_long, usize, usize, usize, usize, usize) -> c_long)(
            number, a, b, c, d, e,
        )
    }
}

pub unsafe fn ioctl(file: c_int, request: c_ulong, data: *mut c_void) -> c_int {
    unsafe { real!(ioctl: fn(c_int, c_ulong, *mut c_void) -> c_int)(file, request, data) }
}

pub fn read(file: c_int, buffer: &mut [u8]) -> usize {
    let (start, size) = (buffer.as_mut_ptr(), buffer.len());
    unsafe { real!(read: fn(c_int, *mut u8, usize) -> isize)(file, start, size).max(0) as usize }
}

pub fn write(file: c_int, bytes: &[u8]) {
    unsafe {
        real!(write: fn(c_int, *const u8, usize) -> isize)(file, bytes.as_ptr(), bytes.len())
    };
}

/// Waits until one of the files can be read, and gives the events of each.
pub fn poll<const COUNT: usize>(files: [c_int; COUNT]) -> [i16; COUNT] {
    #[repr(C)]
    struct Watched(c_int, i16, i16);
    let mut watched = files.map(|file| Watched(file, 1, 0));
    unsafe {
        real!(poll: fn(*mut Watched, usize, c_int) -> c_int)(watched.as_mut_ptr(), COUNT, -1)
    };
    watched.map(|it| it.2)
}

pub fn open(path: &CStr, flags: c_int) -> c_int {
    unsafe { sys::open_file(path.as_ptr(), flags | sys::O_CLOEXEC, 0) }
}

pub fn close(file: c_int) {
    unsafe { sys::close(file) };
}

pub fn close_from_to(first: c_int, last: c_int) {
    unsafe { raw(CLOSE_RANGE, [first as usize, last as usize, 0, 0, 0]) };
}

fn control(file: c_int, command: c_int, value: usize) -> c_int {
    unsafe { real!(fcntl: fn(c_int, c_int, usize) -> c_int)(file, command, value) }
}

pub fn is_open(file: c_int) -> bool {
    control(file, 1, 0) >= 0
}

pub fn close_on_exec(file: c_int) {
    control(file, 2, 1);
}

pub fn status_flags(file: c_int) -> c_int {
    control(file, 3, 0)
}

/// Gives the signals that were blocked before.
pub fn block_signals() -> SignalSet {
    let mut before = [0; 16];
    unsafe { sys::pthread_sigmask(SET_MASK, &[u64::MAX; 16], &mut before) };
    before
}

pub fn restore_signals(blocked: &SignalSet) {
    unsafe { sys::pthread_sigmask(SET_MASK, blocked, null_mut()) };
}

/// Gives a header, and for each half of the capabilities: effective, permitted and inheritable.
fn capabilities() -> ([u32; 2], [u32; 6]) {
    let (mut header, mut sets) = ([0x2008_0522, 0], [0; 6]);
    unsafe { capget(&mut header, &mut sets) };
    (header, sets)
}

/// Takes up the capabilities that we hold, or lays them aside.
pub fn use_capabilities(is_on: bool) {
    let (mut header, mut sets) = capabilities();
    for half in sets.chunks_exact_mut(3) {
        half[0] = if is_on { half[1] } else { 0 };
    }
    unsafe { capset(&mut header, &sets) };
}

pub fn drop_capabilities() -> c_int {
    unsafe { capset(&mut capabilities().0, &[0; 6]) }
}

/// The child is the first process of new namespaces for mounts, process ids and System V objects.
/// Its end sends no signal, so we need no handler that a program would inherit.
pub fn fork_into_namespaces() -> c_long {
    let arguments: [u64; 8] = [0x0002_0000 | 0x2000_0000 | 0x0800_0000, 0, 0, 0, 0, 0, 0, 0];
    unsafe {
        raw(CLONE3, [arguments.as_ptr().expose_provenance(), size_of_val(&arguments), 0, 0, 0])
    }
}

pub fn bind(source: &CStr, target: &CStr, is_writable: bool) -> Result<(), Fault> {
    const BIND_ALL: c_ulong = 0x1000 | 0x4000;
    const RECURSIVE: usize = 0x8000;
    let read_only: [u64; 4] = [1, 0, 0, 0];
    let (source, target) = (source.as_ptr(), target.as_ptr());
    unsafe {
        check(mount(source, target, null(), BIND_ALL, null()), "mount a folder")?;
        if !is_writable {
            let (from, attributes) =
                (sys::AT_FDCWD as usize, read_only.as_ptr().expose_provenance());
            let sealed =
                raw(MOUNT_SETATTR, [from, target.expose_provenance(), RECURSIVE, attributes, 32]);
            check(sealed, "make a mount read-only")?;
        }
    }
    Ok(())
}

/// Maps the page `from` at the address of `to`, in its place.
pub fn move_mapping(from: &Page, to: &Page) -> Option<()> {
    const MOVE_TO: c_int = 3;
    let (size, to) = (size_of::<Page>(), core::ptr::from_ref(to));
    (unsafe { mremap(from, size, size, MOVE_TO, to) } != -1).then_some(())
}
