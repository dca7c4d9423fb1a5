//! The parts of the C library that this library calls, for 64-bit Linux.

use core::ffi::{CStr, c_char, c_int, c_long, c_uint, c_void};
use core::ptr::null_mut;

use crate::page::SECOND;

pub const EPERM: c_int = 1;
pub const EINTR: c_int = 4;
pub const EINVAL: c_int = 22;
pub const ENAMETOOLONG: c_int = 36;
pub const ETIMEDOUT: c_int = 110;
pub const O_RDWR: c_int = 2;
pub const O_CREAT: c_int = 0o100;
pub const O_NONBLOCK: c_int = 0o4000;
pub const O_CLOEXEC: c_int = 0o2_000_000;
pub const AT_FDCWD: c_int = -100;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timespec(pub i64, pub i64);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Timeval(pub i64, pub i64);

pub type SignalSet = [u64; 16];

#[repr(C)]
pub struct SignalAction {
    pub handler: extern "C" fn(c_int),
    pub mask: SignalSet,
    pub flags: c_int,
    pub restorer: usize,
}

impl Timespec {
    pub fn from_nanos(nanos: i64) -> Self {
        Self(nanos.div_euclid(SECOND), nanos.rem_euclid(SECOND))
    }

    /// `None` for a missing or invalid time, which the C library then deals with.
    pub unsafe fn read(time: *const Self) -> Option<i64> {
        let &Self(seconds, nanos) = unsafe { time.as_ref() }?;
        (seconds >= 0 && (0..SECOND).contains(&nanos))
            .then(|| seconds.saturating_mul(SECOND).saturating_add(nanos))
    }
}

impl Timeval {
    pub fn from_nanos(nanos: i64) -> Self {
        Self(nanos / SECOND, nanos % SECOND / 1000)
    }

    pub fn nanos(self) -> i64 {
        self.0.saturating_mul(SECOND).saturating_add(self.1.saturating_mul(1000))
    }
}

unsafe extern "C" {
    pub fn abort() -> !;
    pub fn close(file: c_int) -> c_int;
    fn dlerror() -> *mut c_char;
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    pub fn fchmod(file: c_int, mode: c_uint) -> c_int;
    pub fn fdopen(file: c_int, mode: *const c_char) -> *mut c_void;
    pub fn ftruncate(file: c_int, length: i64) -> c_int;
    fn getenv(name: *const c_char) -> *const c_char;
    pub safe fn getpid() -> c_int;
    pub safe fn gettid() -> c_int;
    pub fn lseek(file: c_int, offset: i64, whence: c_int) -> i64;
    pub fn memfd_create(name: *const c_char, flags: c_uint) -> c_int;
    fn mmap(
        at: *mut c_void,
        size: usize,
        access: c_int,
        flags: c_int,
        file: c_int,
        offset: i64,
    ) -> *mut c_void;
    pub fn munmap(at: *mut c_void, size: usize) -> c_int;
    pub fn prctl(option: c_int, ...) -> c_int;
    pub safe fn pthread_self() -> *mut c_void;
    pub fn pthread_sigmask(how: c_int, set: *const SignalSet, old: *mut SignalSet) -> c_int;
    pub fn sem_init(semaphore: *mut c_void, shared: c_int, value: c_uint) -> c_int;
    pub fn sigaction(signal: c_int, new: *const SignalAction, old: *mut SignalAction) -> c_int;
    pub fn unlink(path: *const c_char) -> c_int;
    safe fn __errno_location() -> *mut c_int;
}

/// The C library's own definition of a function that this library replaces.
macro_rules! real {
    ($name:ident: fn($($argument:ty),*) -> $result:ty) => {{
        use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};
        static FOUND: AtomicPtr<core::ffi::c_void> = AtomicPtr::new(core::ptr::null_mut());
        if FOUND.load(Relaxed).is_null() {
            FOUND.store($crate::sys::find_next(concat!(stringify!($name), "\0")), Relaxed);
        }
        core::mem::transmute::<*mut core::ffi::c_void, unsafe extern "C" fn($($argument),*) -> $result>(
            FOUND.load(Relaxed),
        )
    }};
}

/// Exports a function in place of the C library's. In its body, `$real()` makes the same call to
/// the C library.
macro_rules! replace {
    ($($(#[$doc:meta])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty
        as $real:ident $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            unsafe {
                let $real = || real!($name: fn($($type),*) -> $result)($($argument),*);
                $body
            }
        }
    )*};
}

/// A symbol of the program or of any of its libraries.
pub fn find(name: &CStr) -> Option<*mut c_void> {
    let found = unsafe { dlsym(null_mut(), name.as_ptr()) };
    if found.is_null() {
        // The program must not find our error.
        unsafe { dlerror() };
    }
    (!found.is_null()).then_some(found)
}

pub unsafe fn find_next(name: &str) -> *mut c_void {
    const RTLD_NEXT: *mut c_void = -1_isize as *mut c_void;
    // Before glibc 2.36, dlsym gave the obsolete versions of these functions.
    let version = match name {
        "pthread_cond_timedwait\0" => Some(c"GLIBC_2.3.2"),
        _ => name.starts_with("timer_").then_some(c"GLIBC_2.3.3"),
    };
    unsafe {
        if cfg!(target_arch = "x86_64")
            && let Some(version) = version
            && let Some(found) = find(c"dlvsym")
        {
            let dlvsym: extern "C" fn(*mut c_void, *const c_char, *const c_char) -> *mut c_void =
                core::mem::transmute(found);
            return dlvsym(RTLD_NEXT, name.as_ptr().cast(), version.as_ptr());
        }
        dlsym(RTLD_NEXT, name.as_ptr().cast())
    }
}

pub fn errno() -> c_int {
    unsafe { *__errno_location() }
}

pub fn set_errno(code: c_int) {
    unsafe { *__errno_location() = code }
}

/// Sets `errno` and gives C's failure value.
pub fn fail(code: c_int) -> c_int {
    set_errno(code);
    -1
}

/// Turns "-1 and errno" into an error number, as the pthread functions give it.
pub fn error_number(result: c_long) -> c_int {
    if result < 0 { errno() } else { 0 }
}

pub fn variable(name: &CStr) -> Option<&'static CStr> {
    unsafe {
        let value = getenv(name.as_ptr());
        (!value.is_null()).then(|| CStr::from_ptr(value))
    }
}

pub unsafe fn open_at(folder: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    unsafe {
        real!(openat: fn(c_int, *const c_char, c_int, c_uint) -> c_int)(folder, path, flags, mode)
    }
}

pub unsafe fn open_file(path: *const c_char, flags: c_int, mode: c_uint) -> c_int {
    unsafe { open_at(AT_FDCWD, path, flags, mode) }
}

/// Maps a file for reading and writing; null on failure.
pub unsafe fn map_shared(file: c_int, size: usize) -> *mut c_void {
    const MAP_SHARED: c_int = 1;
    map(size, MAP_SHARED, file)
}

/// Zeroes that are no part of the heap; null on failure.
pub fn map_private(size: usize) -> *mut c_void {
    const PRIVATE_WITHOUT_FILE: c_int = 0x22;
    map(size, PRIVATE_WITHOUT_FILE, -1)
}

fn map(size: usize, flags: c_int, file: c_int) -> *mut c_void {
    const READ_WRITE: c_int = 3;
    let mapped = unsafe { mmap(null_mut(), size, READ_WRITE, flags, file, 0) };
    if mapped as isize == -1 { null_mut() } else { mapped }
}

/// Turns an error number into "-1 and errno".
pub fn with_errno(error: c_int) -> c_int {
    if error == 0 { 0 } else { fail(error) }
}
