//! Judges the system calls that the sandbox's filter brings to the supervisor, because the verdict
//! depends on who their target is. The target is a plain number, so it can't change while we look.

use std::ffi::c_int;
use std::os::fd::RawFd;

use super::descendants;

pub(super) fn answer(listener: RawFd) {
    // SAFETY: both structures may be all zeroes, and are the ones that these requests take.
    unsafe {
        let mut call: libc::seccomp_notif = std::mem::zeroed();
        if libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) < 0 {
            return;
        }
        let [first, second, ..] = call.data.args.map(|argument| argument as c_int);
        let judged = match libc::c_long::from(call.data.nr) {
            libc::SYS_ptrace => may_attach(call.pid.cast_signed(), second),
            _ => may_signal(first),
        };
        let mut verdict: libc::seccomp_notif_resp = std::mem::zeroed();
        verdict.id = call.id;
        match judged {
            Ok(()) => verdict.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Err(errno) => verdict.error = -errno,
        }
        libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &mut verdict);
    }
}

/// A program may signal its own processes only. 0 is the caller's own group, and a negative number
/// names a group by its leader.
fn may_signal(target: c_int) -> Result<(), c_int> {
    match if target == 0 { Some(true) } else { descendants::is_descendant(target.saturating_abs()) }
    {
        Some(true) => Ok(()),
        Some(false) => Err(libc::EPERM),
        None => Err(libc::ESRCH),
    }
}

/// LeakSanitizer stops a program's threads from a child that shares their memory, to read their
/// registers. Only such a child may attach, so it gains nothing that it did not have.
fn may_attach(caller: c_int, target: c_int) -> Result<(), c_int> {
    const KCMP_VM: usize = 1;
    let parent = descendants::parent_of(caller).ok_or(libc::EPERM)?;
    if descendants::is_descendant(parent) != Some(true) {
        return Err(libc::EPERM);
    }
    if !descendants::is_thread_of(target, parent) {
        return Err(descendants::parent_of(target).map_or(libc::ESRCH, |_| libc::EPERM));
    }
    // SAFETY: this comparison takes no pointers. Where the host refuses it, the caller can at
    // worst stop its own parent and read its registers.
    let order = unsafe { libc::syscall(libc::SYS_kcmp, caller, target, KCMP_VM, 0_usize, 0_usize) };
    if order > 0 { Err(libc::EPERM) } else { Ok(()) }
}
