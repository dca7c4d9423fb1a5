//! The level `files`: Landlock's rules.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};

use landlock::{
    ABI, Access, AccessFs, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    Scope, path_beneath_rules,
};

use super::Confiner;
use super::reach::DEVICES;
use crate::os::policy::RunPaths;

/// The newest version whose rights we have thought about. An older kernel applies what it knows.
const NEWEST: ABI = ABI::V9;
/// The first versions that can limit truncation, signals, and Unix sockets in the file system.
pub(super) const TRUNCATE: i32 = 3;
pub(super) const SIGNALS: i32 = 6;
pub(super) const UNIX_SOCKETS: i32 = 9;

/// With namespaces, these are made up or left out. Landlock keeps others' secrets in /proc closed.
const HOST_FACTS: [&str; 7] = [
    "/proc",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
    "/etc/passwd",
    "/etc/group",
    "/etc/hosts",
    "/etc/nsswitch.conf",
];

/// The kernel's version of Landlock; 0 for none.
pub(super) fn abi() -> i32 {
    const VERSION: usize = 1;
    // SAFETY: asking for the version passes no memory.
    unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, 0_usize, 0_usize, VERSION).max(0) as i32
    }
}

pub(super) fn ruleset(
    confiner: &Confiner,
    own: &RunPaths,
    input: BorrowedFd,
) -> io::Result<OwnedFd> {
    let places = |is_writable| {
        let places = confiner.reach.places.iter();
        places.filter(move |place| place.is_writable == is_writable).map(|place| &place.path)
    };
    let build = || -> Result<_, RulesetError> {
        let (read, all) = (AccessFs::from_read(NEWEST), AccessFs::from_all(NEWEST));
        let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let device = AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::IoctlDev;
        let mut rules = Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(places(false), read))?
            .add_rules(path_beneath_rules(HOST_FACTS, read))?
            .add_rules(path_beneath_rules([&confiner.support], read))?
            .add_rules(path_beneath_rules(places(true), write))?
            .add_rules(path_beneath_rules(own.all(), write))?
            .add_rules(path_beneath_rules(DEVICES, device))?;
        if rustix::termios::isatty(input) {
            rules = rules.add_rule(PathBeneath::new(input, device))?;
        }
        Ok(rules)
    };
    Option::from(build().map_err(io::Error::other)?)
        .ok_or_else(|| io::Error::other("the kernel has no Landlock"))
}
