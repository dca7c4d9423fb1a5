//! Reports the virtual present as the time of a file that was written since the clock last moved.
//! The watcher gives such files that time for good before it moves the clock.

use core::ffi::{c_char, c_int, c_uint};
use core::sync::atomic::Ordering::SeqCst;

use crate::page::{SECOND, file_time};
use crate::readings::{REALTIME, real_time};
use crate::{parent, shared};

/// A `struct stat` or `struct statx`, as 64-bit words. A time takes two of them.
type Status = *mut i64;

struct Layout {
    /// Where the time of the last change of content stands, and then the other times.
    modified: usize,
    others: &'static [usize],
    /// Where the file's kind stands, counted in quarters of a word.
    mode: usize,
}

const IN_STAT: Layout = Layout {
    modified: 11,
    others: &[9, 13],
    mode: if cfg!(target_arch = "x86_64") { 12 } else { 8 },
};
const IN_STATX: Layout = Layout { modified: 14, others: &[8, 10, 12], mode: 14 };
/// A terminal and a pipe, which are new for each start but lie in no folder.
const STREAMS: [u16; 2] = [0o2, 0o1];

/// Spares the watcher from searching the folders of a program that writes nothing.
pub fn note_writing() {
    if let Some(page) = shared() {
        page.writes_files.store(1, SeqCst);
    }
}

pub fn note_opening(flags: c_int) {
    const WRITES_OR_CREATES: c_int = 0o103;
    if flags & WRITES_OR_CREATES != 0 {
        note_writing();
    }
}

pub unsafe fn correct_statx(result: c_int, status: Status) -> c_int {
    unsafe { correct(result, status, IN_STATX) }
}

unsafe fn correct(
    result: c_int,
    status: Status,
    Layout { modified, others, mode }: Layout,
) -> c_int {
    let Some(page) = shared().filter(|_| result == 0) else { return result };
    let since = page.files_since.load(SeqCst);
    let is_real = |time| since > 0 && time >= since && time <= real_time(REALTIME) + SECOND;
    unsafe {
        let get = |at: usize| {
            status.add(at).read().saturating_mul(SECOND).saturating_add(status.add(at + 1).read())
        };
        let mut time = get(modified);
        if is_real(time) {
            let present = page.epoch.load(SeqCst) + page.now();
            time = file_time(time, present, page.flows_since.load(SeqCst));
            if !STREAMS.contains(&(status.cast::<u16>().add(mode).read() >> 12)) {
                note_writing();
            }
        }
        // Nobody can set the times of creation and of the last change of any kind.
        for &at in others.iter().chain([&modified]).filter(|&&at| is_real(get(at))) {
            status.add(at).write(time.div_euclid(SECOND));
            status.add(at + 1).write(time.rem_euclid(SECOND));
        }
    }
    result
}

/// Each also has the name that programs built for a glibc before 2.33 call.
macro_rules! replace_stat {
    ($($name:ident / $old:ident ($($before:ident: $type:ty),*; $($after:ident: $last:ty)?)
        $(of $path:ident)?;)*) => {$(
        replace! {
            fn $name($($before: $type,)* status: Status $(, $after: $last)?) -> c_int as real {
                $(parent::before_using($path);)?
                correct(real(), status, IN_STAT)
            }
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $old(
            _version: c_int, $($before: $type,)* status: Status $(, $after: $last)?
        ) -> c_int {
            unsafe { $name($($before,)* status $(, $after)?) }
        }
    )*};
}

replace_stat! {
    stat / __xstat(path: *const c_char;) of path;
    stat64 / __xstat64(path: *const c_char;) of path;
    lstat / __lxstat(path: *const c_char;) of path;
    lstat64 / __lxstat64(path: *const c_char;) of path;
    fstat / __fxstat(file: c_int;);
    fstat64 / __fxstat64(file: c_int;);
    fstatat / __fxstatat(folder: c_int, path: *const c_char; flags: c_int) of path;
    fstatat64 / __fxstatat64(folder: c_int, path: *const c_char; flags: c_int) of path;
}

replace! {
    fn statx(folder: c_int, path: *const c_char, flags: c_int, wanted: c_uint, status: Status) -> c_int as real {
        parent::before_using(path);
        correct_statx(real(), status)
    }

    fn openat(folder: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int as real {
        parent::before_using(path);
        note_opening(flags);
        real()
    }

    fn openat64(folder: c_int, path: *const c_char, flags: c_int, mode: c_uint) -> c_int as real {
        parent::before_using(path);
        note_opening(flags);
        real()
    }

    fn creat(path: *const c_char, mode: c_uint) -> c_int as real {
        note_writing();
        real()
    }

    fn mkdir(path: *const c_char, mode: c_uint) -> c_int as real {
        note_writing();
        real()
    }
}
