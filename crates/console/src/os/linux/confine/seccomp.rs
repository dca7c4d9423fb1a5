//! The system calls that a confined program may not make. What the level's other means cover is
//! left to them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{c_int, c_long, c_uint, c_ulong};
use std::io;
use std::os::fd::RawFd;
use std::sync::Arc;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

use super::landlock;
use crate::os::linux::fault::{Fault, check};
use crate::os::policy::Level;

/// Calls that look into other processes, or open large parts of the kernel.
#[rustfmt::skip]
const NEVER: &[c_long] = &[
    SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd, SYS_kcmp,
    SYS_process_madvise, SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot,
    SYS_fsopen, SYS_open_tree, SYS_move_mount, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,
    SYS_keyctl, SYS_add_key, SYS_request_key, SYS_syslog, SYS_open_by_handle_at, SYS_sync,
];
/// Calls whose arguments a filter can't see. Libraries fall back when they seem not to exist.
const ABSENT: &[c_long] = &[SYS_clone3, SYS_io_uring_setup, SYS_pidfd_send_signal];
/// Objects that outlive their process, and that the whole host shares.
#[rustfmt::skip]
const SHARED_OBJECTS: &[c_long] = &[
    SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl,
    SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink,
];
const SIGNALS: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];
/// Calls that act on the process in their first argument, where 0 is the caller.
const ON_A_PROCESS: &[c_long] = &[
    SYS_prlimit64,
    SYS_sched_setaffinity,
    SYS_sched_setscheduler,
    SYS_sched_setparam,
    SYS_sched_setattr,
];
/// What LeakSanitizer asks of a thread that it has attached to. None of these changes the thread.
#[rustfmt::skip]
const LEAK_CHECK_REQUESTS: &[c_uint] = &[
    PTRACE_GETREGSET, PTRACE_CONT, PTRACE_DETACH,
    #[cfg(target_arch = "x86_64")] PTRACE_GETREGS,
];
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
/// Changes by path that Landlock does not check.
#[rustfmt::skip]
const METADATA: &[c_long] = &[
    SYS_fchmodat, FCHMODAT2, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SETXATTRAT,
    SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, REMOVEXATTRAT,
    #[cfg(target_arch = "x86_64")] SYS_chmod,
    #[cfg(target_arch = "x86_64")] SYS_chown,
    #[cfg(target_arch = "x86_64")] SYS_lchown,
];
const F_SETOWN_EX: c_int = 15;
const FIOSETOWN: c_int = 0x8901;
const SIOCSPGRP: c_int = 0x8902;

pub(super) struct Needs {
    pub level: Level,
    pub network: bool,
    pub switches_user: bool,
    pub landlock: i32,
}

#[derive(Clone)]
pub(crate) struct Filter {
    program: Arc<[sock_filter]>,
    /// Signals go to the supervisor to be judged.
    filters_signals: bool,
    /// Those of the optional flags that the kernel knows.
    flags: c_ulong,
}

/// Calls, each with the cases in which it is refused; with none, always.
#[derive(Default)]
struct Rules(BTreeMap<i64, Vec<Vec<Test>>>);

/// An argument's index, and how it compares with a value.
type Test = (u8, SeccompCmpOp, c_int);

impl Filter {
    pub(super) fn new(needs: &Needs) -> io::Result<Self> {
        let has_landlock = |version| needs.level == Level::Files && needs.landlock >= version;
        let is_apart = needs.level == Level::Full || needs.switches_user;
        let filters_signals = !is_apart && !has_landlock(landlock::SIGNALS);
        let mut refused = Rules::always(NEVER);
        refused.when(SYS_clone, [(0, SeccompCmpOp::MaskedEq(CLONE_NEWUSER as u64), CLONE_NEWUSER)]);
        refused.when(SYS_ioctl, [(1, SeccompCmpOp::Eq, TIOCSTI as c_int)]);
        let requests = LEAK_CHECK_REQUESTS.iter().chain([&PTRACE_ATTACH]);
        let is_another = requests.map(|request| (0, SeccompCmpOp::Ne, request.cast_signed()));
        refused.when(SYS_ptrace, is_another.collect::<Vec<_>>());
        let mut judged = Rules::always(if filters_signals { SIGNALS } else { &[] });
        judged.when(SYS_ptrace, [(0, SeccompCmpOp::Eq, PTRACE_ATTACH.cast_signed())]);
        let flags = [SECCOMP_FILTER_FLAG_SPEC_ALLOW, SECCOMP_FILTER_FLAG_NEW_LISTENER];
        let flags = flags.into_iter().filter(|&flag| knows(flag)).sum::<c_ulong>();
        let can_judge = flags & SECCOMP_FILTER_FLAG_NEW_LISTENER != 0;
        if filters_signals && !can_judge {
            return Err(io::Error::other("seccomp can't pass signals to a supervisor here"));
        }
        refused.sockets(needs, needs.level == Level::Full || has_landlock(landlock::UNIX_SOCKETS));
        if needs.level != Level::Full {
            refused.0.extend(Rules::always(SHARED_OBJECTS).0);
        }
        if !is_apart {
            refused.siblings();
        }
        if needs.level == Level::Files && !needs.switches_user {
            refused.0.extend(Rules::always(METADATA).0);
            if !has_landlock(landlock::TRUNCATE) {
                refused.truncation();
            }
        }
        let mut absent = Rules::always(ABSENT);
        if needs.level == Level::Files && !has_landlock(landlock::TRUNCATE) {
            absent.0.insert(SYS_openat2, Vec::new());
        }
        let errno = |number: c_int| SECCOMP_RET_ERRNO | number.cast_unsigned();
        let parts = [
            (refused, errno(EPERM)),
            (absent, errno(ENOSYS)),
            // It fills a disk faster than the meter can look.
            (Rules::always(&[SYS_fallocate]), errno(EOPNOTSUPP)),
            (judged, if can_judge { SECCOMP_RET_USER_NOTIF } else { errno(EPERM) }),
        ];
        let mut program = refuse_x32();
        let ruled: BTreeSet<_> = parts.iter().flat_map(|(rules, _)| rules.0.keys()).collect();
        program.extend(allow_all_but(&ruled.into_iter().map(|&it| it as u32).collect::<Vec<_>>()));
        for (rules, verdict) in parts {
            program.extend(rules.compile(verdict).map_err(io::Error::other)?);
        }
        program.push(instruction(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
        Ok(Self { program: program.into(), filters_signals, flags })
    }

    pub(super) fn can_judge_calls(&self) -> bool {
        self.flags & SECCOMP_FILTER_FLAG_NEW_LISTENER != 0
    }

    /// Its flags and its instructions, for another process to install.
    pub(crate) fn parts(&self) -> (u64, &[sock_filter]) {
        (self.flags, &self.program)
    }

    /// Gives the descriptor on which calls come to be judged.
    pub(super) fn install(&self) -> Result<Option<RawFd>, Fault> {
        let filter = self.program.as_ptr().cast_mut().cast();
        let program = sock_fprog { len: self.program.len() as u16, filter };
        let with = |flags: c_ulong| {
            // SAFETY: the kernel only reads the program, whose instructions have the C layout.
            let result = unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) };
            check(result, "install the seccomp filter")
        };
        match with(self.flags) {
            // A container's runtime has the one listener that a process can have. Without ours,
            // the calls that it would judge fail.
            Err(Fault { errno: EBUSY, .. }) if !self.filters_signals => {
                with(self.flags & !SECCOMP_FILTER_FLAG_NEW_LISTENER).map(|_| None)
            }
            result => result.map(|listener| self.can_judge_calls().then_some(listener as RawFd)),
        }
    }
}

/// Whether the kernel takes this flag; gVisor takes neither of ours.
fn knows(flag: c_ulong) -> bool {
    // SAFETY: with no program this can only fail. The flags are checked before the pointer.
    unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flag, 0_usize) };
    io::Error::last_os_error().raw_os_error() == Some(EFAULT)
}

impl Rules {
    fn always(calls: &[c_long]) -> Self {
        Self(calls.iter().map(|&call| (call, Vec::new())).collect())
    }

    fn when(&mut self, call: c_long, tests: impl Into<Vec<Test>>) {
        self.0.entry(call).or_default().push(tests.into());
    }

    fn sockets(&mut self, needs: &Needs, has_own_unix_sockets: bool) {
        let mut families = vec![AF_UNSPEC];
        if needs.network || needs.level == Level::Full {
            families.extend([AF_INET, AF_INET6, AF_NETLINK]);
        }
        if has_own_unix_sockets {
            families.push(AF_UNIX);
        } else {
            // One of a pair of these could still send to any path.
            for kind in [SOCK_DGRAM, SOCK_RAW] {
                self.when(SYS_socketpair, [(1, SeccompCmpOp::MaskedEq(0xf), kind)]);
            }
        }
        let others: Vec<_> = families.into_iter().map(|it| (0, SeccompCmpOp::Ne, it)).collect();
        self.when(SYS_socket, others);
    }

    /// Other ways to act on a process of the same user.
    fn siblings(&mut self) {
        for &call in ON_A_PROCESS {
            self.when(call, [(0, SeccompCmpOp::Ne, 0)]);
        }
        self.when(SYS_setpriority, [(0, SeccompCmpOp::Ne, 0)]);
        self.when(SYS_setpriority, [(1, SeccompCmpOp::Ne, 0)]);
        self.0.insert(SYS_ioprio_set, Vec::new());
        for (call, request) in [
            (SYS_fcntl, F_SETOWN),
            (SYS_fcntl, F_SETOWN_EX),
            (SYS_ioctl, FIOSETOWN),
            (SYS_ioctl, SIOCSPGRP),
        ] {
            self.when(call, [(1, SeccompCmpOp::Eq, request)]);
        }
    }

    /// Emptying a file without opening it for writing.
    fn truncation(&mut self) {
        let masked = || SeccompCmpOp::MaskedEq((O_ACCMODE | O_TRUNC) as u64);
        self.0.insert(SYS_truncate, Vec::new());
        for mode in [O_RDONLY, O_ACCMODE] {
            self.when(SYS_openat, [(2, masked(), mode | O_TRUNC)]);
            #[cfg(target_arch = "x86_64")]
            self.when(SYS_open, [(1, masked(), mode | O_TRUNC)]);
        }
    }

    /// Instructions that give `verdict` on a match, and otherwise go on to whatever follows them.
    /// seccompiler knows one verdict a filter, and not the one that asks the supervisor.
    fn compile(self, verdict: u32) -> Result<BpfProgram, BackendError> {
        let condition = |(index, comparison, value): Test| {
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value as u64)
        };
        let rule = |tests: Vec<Test>| {
            SeccompRule::new(tests.into_iter().map(condition).collect::<Result<_, _>>()?)
        };
        let call = |(call, cases): (i64, Vec<_>)| {
            Ok((call, cases.into_iter().map(rule).collect::<Result<_, _>>()?))
        };
        let rules = self.0.into_iter().map(call).collect::<Result<_, BackendError>>()?;
        let machine = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Trap, machine)?;
        let mut program = BpfProgram::try_from(filter)?;
        let length = program.len();
        for (index, step) in program.iter_mut().enumerate() {
            match (u32::from(step.code) == BPF_RET | BPF_K, step.k) {
                (true, SECCOMP_RET_TRAP) => step.k = verdict,
                (true, SECCOMP_RET_ALLOW) => {
                    *step = instruction(BPF_JMP | BPF_JA, (length - index - 1) as u32);
                }
                _ => {}
            }
        }
        Ok(program)
    }
}

/// The x32 calls have numbers of their own, which would get past every rule.
fn refuse_x32() -> BpfProgram {
    vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0),
        sock_filter { jf: 1, ..instruction(BPF_JMP | BPF_JGE | BPF_K, 0x4000_0000) },
        instruction(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS.cast_unsigned()),
    ]
}

/// Allows every call of this kind of machine that is not among `calls`, which are sorted, and goes
/// on with the rest. As it installs a filter, the kernel tries it on every call, so the steps that
/// an ordinary one takes are paid hundreds of times in each start.
fn allow_all_but(calls: &[u32]) -> BpfProgram {
    const MACHINE: u32 = 0xc000_0000
        | if cfg!(target_arch = "x86_64") {
            EM_X86_64 as u32
        } else if cfg!(target_arch = "aarch64") {
            EM_AARCH64 as u32
        } else {
            0
        };
    /// `later` is the number of instructions between these and the rest.
    fn search(calls: &[u32], later: usize) -> BpfProgram {
        let (lower, higher) = calls.split_at(calls.len() / 2);
        let test = |kind, call, jf| sock_filter { jf, ..instruction(BPF_JMP | kind | BPF_K, call) };
        if lower.is_empty() {
            let goes_on = instruction(BPF_JMP | BPF_JA, later as u32 + 1);
            let allows = instruction(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
            return vec![test(BPF_JEQ, higher[0], 1), goes_on, allows];
        }
        let higher_part = search(higher, later);
        let lower_part = search(lower, later + higher_part.len());
        let to_higher = instruction(BPF_JMP | BPF_JA, lower_part.len() as u32);
        [vec![test(BPF_JGE, higher[0], 1), to_higher], lower_part, higher_part].concat()
    }
    let search = search(calls, 0);
    let start = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 4),
        sock_filter { jt: 1, ..instruction(BPF_JMP | BPF_JEQ | BPF_K, MACHINE) },
        instruction(BPF_JMP | BPF_JA, search.len() as u32 + 1),
        instruction(BPF_LD | BPF_W | BPF_ABS, 0),
    ];
    [start, search].concat()
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `program` allows the call, or else runs to its end.
    fn allows(program: &[sock_filter], machine: u32, call: u32) -> bool {
        let (mut at, mut loaded) = (0, 0);
        while at != program.len() {
            let sock_filter { code, jt, jf, k } = program[at];
            let branch = |is_true| usize::from(if is_true { jt } else { jf });
            at += 1 + match u32::from(code) {
                code if code == BPF_RET | BPF_K => return k == SECCOMP_RET_ALLOW,
                code if code == BPF_JMP | BPF_JA => k as usize,
                code if code == BPF_JMP | BPF_JEQ => branch(loaded == k),
                code if code == BPF_JMP | BPF_JGE => branch(loaded >= k),
                _ => {
                    loaded = if k == 0 { call } else { machine };
                    0
                }
            };
        }
        false
    }

    #[test]
    fn only_calls_without_a_rule_are_allowed_early() {
        let ruled: Vec<u32> = (0..500).filter(|call| call % 7 == 0 || call % 11 == 3).collect();
        let program = allow_all_but(&ruled);
        let ours = program[1].k;
        for call in 0..600 {
            assert_eq!(allows(&program, ours, call), !ruled.contains(&call), "{call}");
            assert!(!allows(&program, ours + 1, call));
        }
    }
}
