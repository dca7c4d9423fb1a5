//! Counts what becomes of threads, since only `join` tells a Rust program that one has panicked.

use core::ffi::{c_int, c_void};
use core::sync::atomic::Ordering::SeqCst;

use crate::shared;

replace! {
    fn pthread_join(thread: *mut c_void, result: *mut *mut c_void) -> c_int as real {
        let error = real();
        shared().filter(|_| error == 0).map(|page| page.joined.fetch_add(1, SeqCst));
        error
    }

    fn pthread_detach(thread: *mut c_void) -> c_int as real {
        shared().map(|page| page.detached.fetch_add(1, SeqCst));
        real()
    }
}
