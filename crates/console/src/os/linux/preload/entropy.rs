//! Seeded entropy: a stream for each process, wherever a program asks the system for some.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicU64, Ordering::SeqCst};

use crate::page::{GOLDEN, mix};
use crate::{file_times, parent, shared, sys};

/// How much an opened /dev/urandom holds.
const DEVICE_BYTES: usize = 1 << 20;

/// 0 until this process first draws, so that helpers which never do leave the others' streams alone.
static STATE: AtomicU64 = AtomicU64::new(0);
static FORKS: AtomicU64 = AtomicU64::new(0);

pub fn attach() {
    extern "C" fn before_fork() {
        FORKS.fetch_add(1, SeqCst);
    }
    // Derived from the parent's stream, so that it does not matter which child runs first.
    extern "C" fn in_child() {
        let (parent, forks) = (STATE.load(SeqCst), FORKS.swap(0, SeqCst));
        if parent != 0 {
            STATE.store(mix(parent ^ mix(forks)), SeqCst);
        }
    }
    type Handler = Option<extern "C" fn()>;
    // musl's function ignores the last argument.
    if let Some(found) = sys::find(c"__register_atfork").or_else(|| sys::find(c"pthread_atfork")) {
        let register: extern "C" fn(Handler, Handler, Handler, *mut c_void) -> c_int =
            unsafe { core::mem::transmute(found) };
        register(Some(before_fork), None, Some(in_child), null_mut());
    }
}

/// For a fork that the program did not ask for, and that must leave its stream alone.
pub fn save() -> [u64; 2] {
    [STATE.load(SeqCst), FORKS.load(SeqCst)]
}

pub fn restore([state, forks]: [u64; 2]) {
    STATE.store(state, SeqCst);
    FORKS.store(forks, SeqCst);
}

fn draw() -> Option<u64> {
    let page = shared()?;
    if STATE.load(SeqCst) == 0 {
        let stream = page.streams.fetch_add(1, SeqCst) as u64 + 1;
        STATE.store(mix(page.seed.load(SeqCst) as u64 ^ mix(stream)), SeqCst);
    }
    Some(mix(STATE.fetch_add(GOLDEN, SeqCst)))
}

pub unsafe fn fill(buffer: *mut u8, length: usize) -> Option<()> {
    if buffer.is_null() {
        return None;
    }
    let mut state = draw()?;
    for chunk in unsafe { core::slice::from_raw_parts_mut(buffer, length) }.chunks_mut(8) {
        state = state.wrapping_add(GOLDEN);
        chunk.iter_mut().zip(mix(state).to_le_bytes()).for_each(|(byte, drawn)| *byte = drawn);
    }
    Some(())
}

/// Opens a file of seeded bytes if `path` names a random device.
unsafe fn open_device(path: *const c_char) -> Option<c_int> {
    unsafe {
        shared()?;
        let path = (!path.is_null()).then(|| CStr::from_ptr(path))?;
        if path != c"/dev/urandom" && path != c"/dev/random" {
            return None;
        }
        let file = sys::memfd_create(c"urandom".as_ptr(), 0);
        sys::ftruncate(file, DEVICE_BYTES as i64);
        let bytes = sys::map_shared(file, DEVICE_BYTES);
        if fill(bytes.cast(), DEVICE_BYTES).is_none() {
            sys::close(file);
            return None;
        }
        sys::munmap(bytes, DEVICE_BYTES);
        Some(file)
    }
}

unsafe fn note_mode(mode: *const c_char) {
    let mode = if mode.is_null() { b"" } else { unsafe { CStr::from_ptr(mode) }.to_bytes() };
    if mode.iter().any(|letter| matches!(letter, b'w' | b'a' | b'+')) {
        file_times::note_writing();
    }
}

replace! {
    fn getrandom(buffer: *mut u8, length: usize, flags: c_uint) -> isize as real {
        fill(buffer, length).map_or_else(real, |()| length as isize)
    }

    fn getentropy(buffer: *mut u8, length: usize) -> c_int as real {
        fill(buffer, length).map_or_else(real, |()| 0)
    }

    fn arc4random() -> u32 as real {
        draw().map_or_else(real, |drawn| drawn as u32)
    }

    fn arc4random_uniform(bound: u32) -> u32 as real {
        draw().map_or_else(real, |drawn| (drawn % u64::from(bound.max(1))) as u32)
    }

    fn arc4random_buf(buffer: *mut u8, length: usize) -> () as real {
        fill(buffer, length).unwrap_or_else(real)
    }

    /// C++'s `std::random_device`, which would otherwise ask the processor.
    fn _ZNSt13random_device9_M_getvalEv(device: *mut c_void) -> u32 as real {
        draw().map_or_else(real, |drawn| drawn as u32)
    }

    fn open(path: *const c_char, flags: c_int, mode: c_uint) -> c_int as real {
        parent::before_using(path);
        file_times::note_opening(flags);
        open_device(path).unwrap_or_else(real)
    }

    fn open64(path: *const c_char, flags: c_int, mode: c_uint) -> c_int as real {
        parent::before_using(path);
        file_times::note_opening(flags);
        open_device(path).unwrap_or_else(real)
    }

    fn fopen(path: *const c_char, mode: *const c_char) -> *mut c_void as real {
        parent::before_using(path);
        note_mode(mode);
        open_device(path).map_or_else(real, |file| sys::fdopen(file, mode))
    }

    fn fopen64(path: *const c_char, mode: *const c_char) -> *mut c_void as real {
        parent::before_using(path);
        note_mode(mode);
        open_device(path).map_or_else(real, |file| sys::fdopen(file, mode))
    }
}
