//! Lets a program signal its own processes only, on hosts where nothing else can see to that.
//!
//! The sandbox's filter brings each call that sends a signal to the supervisor. The target is the
//! call's first argument, a plain number, so it can't change while we look.

use std::os::fd::RawFd;

use super::descendants;

pub(super) fn answer(listener: RawFd) {
    // SAFETY: both structures may be all zeroes, and are the ones that these requests take.
    unsafe {
        let mut call: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) < 0 {
            return;
        }
        let mut verdict: libc::seccomp_notif_resp = std::mem::zeroed();
        verdict.id = call.id;
        // 0 is the caller's own group, and a negative number names a group by its leader.
        let target = (call.data.args[0] as i32).saturating_abs();
        match if target == 0 { Some(true) } else { descendants::is_descendant(target) } {
            Some(true) => verdict.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Some(false) => verdict.error = -libc::EPERM,
            None => verdict.error = -libc::ESRCH,
        }
        libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut verdict);
    }
}
