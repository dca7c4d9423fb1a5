//! Keeps correct programs working in a sandbox that has no namespaces. There the shared /dev/shm
//! is closed, and so is changing a mode by path, which Landlock can't limit.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::ptr::null_mut;

use crate::sys;

const SEMAPHORE_BYTES: usize = 32;

/// The private folder that stands in for /dev/shm.
fn private_folder() -> Option<&'static CStr> {
    sys::variable(c"GRADELINE_SHM")
}

/// Calls `action` with the path of a named object; `None` when no folder stands in.
unsafe fn at_private_path(
    prefix: &[u8],
    name: *const c_char,
    action: impl FnOnce(*const c_char) -> c_int,
) -> Option<c_int> {
    let folder = private_folder()?.to_bytes();
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let name = name.strip_prefix(b"/").unwrap_or(name);
    let mut path = [0_u8; 1024];
    if name.is_empty() || name.contains(&b'/') {
        return Some(sys::fail(sys::EINVAL));
    }
    if folder.len() + prefix.len() + name.len() >= path.len() {
        return Some(sys::fail(sys::ENAMETOOLONG));
    }
    path.iter_mut().zip(folder.iter().chain(prefix).chain(name)).for_each(|(to, from)| *to = *from);
    Some(action(path.as_ptr().cast()))
}

/// Tries a refused change of mode again through a descriptor, which Landlock does check.
unsafe fn change_mode_by_opening(
    refusal: c_int,
    folder: c_int,
    path: *const c_char,
    mode: c_uint,
) -> c_int {
    if refusal == 0 || sys::errno() != sys::EPERM || private_folder().is_none() {
        return refusal;
    }
    unsafe {
        let file = sys::open_at(folder, path, sys::O_NONBLOCK | sys::O_CLOEXEC, 0);
        if file < 0 {
            return -1;
        }
        let result = sys::fchmod(file, mode);
        sys::close(file);
        result
    }
}

replace! {
    fn shm_open(name: *const c_char, flags: c_int, mode: c_uint) -> c_int as real {
        at_private_path(b"/shm.", name, |path| sys::open_file(path, flags | sys::O_CLOEXEC, mode)).unwrap_or_else(real)
    }

    fn shm_unlink(name: *const c_char) -> c_int as real {
        at_private_path(b"/shm.", name, |path| sys::unlink(path)).unwrap_or_else(real)
    }

    fn sem_open(name: *const c_char, flags: c_int, mode: c_uint, value: c_uint) -> *mut c_void as real {
        const SEEK_END: c_int = 2;
        let open = |path| sys::open_file(path, flags & !3 | sys::O_RDWR | sys::O_CLOEXEC, mode);
        let Some(file) = at_private_path(b"/sem.", name, open) else { return real() };
        if file < 0 {
            return null_mut();
        }
        let is_new = flags & sys::O_CREAT != 0 && sys::lseek(file, 0, SEEK_END) == 0;
        sys::ftruncate(file, SEMAPHORE_BYTES as i64);
        let semaphore = sys::map_shared(file, SEMAPHORE_BYTES);
        sys::close(file);
        if is_new && !semaphore.is_null() {
            sys::sem_init(semaphore, 1, value);
        }
        semaphore
    }

    fn sem_close(semaphore: *mut c_void) -> c_int as real {
        private_folder().map_or_else(real, |_| sys::munmap(semaphore, SEMAPHORE_BYTES))
    }

    fn sem_unlink(name: *const c_char) -> c_int as real {
        at_private_path(b"/sem.", name, |path| sys::unlink(path)).unwrap_or_else(real)
    }

    fn chmod(path: *const c_char, mode: c_uint) -> c_int as real {
        change_mode_by_opening(real(), sys::AT_FDCWD, path, mode)
    }

    fn fchmodat(folder: c_int, path: *const c_char, mode: c_uint, flags: c_int) -> c_int as real {
        if flags == 0 { change_mode_by_opening(real(), folder, path, mode) } else { real() }
    }
}
