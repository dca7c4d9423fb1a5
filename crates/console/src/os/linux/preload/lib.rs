//! The library that is preloaded into programs under test. It stands between a program and the
//! C library for time and entropy. `build.rs` compiles it alone, without `std` or any crate.
//!
//! A timed wait writes its deadline into the shared page and then blocks with no real time-out.
//! Only the watcher moves the clock; it then sends `WAKE_SIGNAL` to the waiter.
//!
//! Every exported function has the contract of the C function that it replaces. It must load
//! into musl's programs too, so what only glibc has is looked up, never linked to.

#![no_std]

#[macro_use]
mod sys;
mod alarms;
mod confined;
mod descriptors;
mod entropy;
mod file_times;
mod locks;
#[path = "../../../clock/page.rs"]
mod page;
mod parent;
mod polling;
#[path = "../protocol.rs"]
mod protocol;
mod python_locks;
mod readings;
mod runtime;
mod sleeps;
mod threads;
mod ticks;
mod timers;
mod wait;
#[path = "../wake_signal.rs"]
mod wake_signal;

use core::ptr::null_mut;
use core::sync::atomic::{AtomicI64, AtomicPtr, Ordering::SeqCst};

use page::Page;

static PAGE: AtomicPtr<Page> = AtomicPtr::new(null_mut());

/// The shared page; without one, every function passes its call on.
fn shared() -> Option<&'static Page> {
    unsafe { PAGE.load(SeqCst).as_ref() }
}

impl Page {
    fn now(&self) -> i64 {
        self.waited.load(SeqCst) + self.ticked.load(SeqCst) + self.computed.load(SeqCst)
    }

    /// All that this library writes in a process that has not yet waited for anything.
    fn moved_by_starting(&self) -> [&AtomicI64; 12] {
        [
            &self.ticked,
            &self.streak,
            &self.stood_still,
            &self.has_timed_work,
            &self.joined,
            &self.detached,
            &self.has_real_timer,
            &self.readings,
            &self.writes_files,
            &self.streams,
            &self.serial,
            &self.attached,
        ]
    }
}

#[used]
#[unsafe(link_section = ".init_array")]
static ATTACH: extern "C" fn() = attach;

extern "C" fn attach() {
    let errno = sys::errno();
    if let Some(page) = map_page() {
        page.attached.fetch_add(1, SeqCst);
        runtime::attach();
        readings::attach(page);
        entropy::attach();
        PAGE.store(core::ptr::from_ref(page).cast_mut(), SeqCst);
    }
    parent::attach();
    sys::set_errno(errno);
}

fn map_page() -> Option<&'static Page> {
    let path = sys::variable(c"GRADELINE_CLOCK")?;
    unsafe {
        let file = sys::open_file(path.as_ptr(), sys::O_RDWR | sys::O_CLOEXEC, 0);
        let page = sys::map_shared(file, size_of::<Page>());
        sys::close(file);
        page.cast::<Page>().as_ref()
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe { sys::abort() }
}
