//! What we know of the runtime that this library was loaded into.

use core::ffi::{c_int, c_void};
use core::ptr::null_mut;
use core::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};

use crate::sys;

/// The JVM's own threads, which wake all the time and must not drive the clock.
const HOUSEKEEPERS: [&[u8]; 10] = [
    b"VM ",
    b"G1 ",
    b"GC ",
    b"C1 ",
    b"C2 ",
    b"Sweeper",
    b"Common-Cleaner",
    b"Monitor Defl",
    b"Service Thread",
    b"process reaper",
];

static IS_PYTHON: AtomicBool = AtomicBool::new(false);
static IS_JVM: AtomicBool = AtomicBool::new(false);
/// Node's main thread; null in any other runtime.
static NODE_THREAD: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
/// Python's or Ruby's function that says whether this thread holds the interpreter's lock.
static HOLDS_LOCK: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
/// glibc's flag; musl has none.
static SINGLE_THREADED: AtomicPtr<c_void> = AtomicPtr::new(null_mut());

pub fn attach() {
    IS_JVM.store(sys::find(c"JLI_Launch").is_some(), SeqCst);
    if sys::find(c"node_module_register").is_some() {
        NODE_THREAD.store(sys::pthread_self(), SeqCst);
    }
    let in_python = sys::find(c"PyGILState_Check");
    IS_PYTHON.store(in_python.is_some(), SeqCst);
    let holds_lock = in_python.or_else(|| sys::find(c"ruby_thread_has_gvl_p"));
    HOLDS_LOCK.store(holds_lock.unwrap_or_default(), SeqCst);
    SINGLE_THREADED.store(sys::find(c"__libc_single_threaded").unwrap_or_default(), SeqCst);
}

pub fn is_python() -> bool {
    IS_PYTHON.load(SeqCst)
}

pub fn is_ruby() -> bool {
    !is_python() && !HOLDS_LOCK.load(SeqCst).is_null()
}

pub fn is_jvm() -> bool {
    IS_JVM.load(SeqCst)
}

pub fn is_node() -> bool {
    !NODE_THREAD.load(SeqCst).is_null()
}

pub fn may_have_threads() -> bool {
    let flag = SINGLE_THREADED.load(SeqCst).cast::<u8>();
    flag.is_null() || unsafe { flag.read_volatile() } == 0
}

/// Whether the calling thread may be running the program's own code. How often a runtime reads the
/// clock for itself, as while a thread waits for Python's lock, differs from run to run.
pub fn is_in_program() -> bool {
    let holds_lock = HOLDS_LOCK.load(SeqCst);
    if !holds_lock.is_null() && may_have_threads() {
        let holds_lock: extern "C" fn() -> c_int = unsafe { core::mem::transmute(holds_lock) };
        return holds_lock() != 0;
    }
    !is_node() || NODE_THREAD.load(SeqCst) == sys::pthread_self()
}

pub fn is_jvm_housekeeper() -> bool {
    is_jvm_thread(&HOUSEKEEPERS)
}

/// Whether the calling thread is a JVM's, and its name starts with one of `names`.
pub fn is_jvm_thread(names: &[&[u8]]) -> bool {
    const PR_GET_NAME: c_int = 16;
    let mut name = [0_u8; 16];
    is_jvm()
        && unsafe { sys::prctl(PR_GET_NAME, name.as_mut_ptr()) } == 0
        && names.iter().any(|prefix| name.starts_with(prefix))
}
