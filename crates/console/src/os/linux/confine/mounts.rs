//! The level `full`: namespaces, and a root folder that holds only what a program may reach.

use std::ffi::{CStr, CString, c_int};
use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::ptr::null;
use std::sync::Arc;

use super::Confiner;
use super::forks::{MOUNT_POINTS, in_host};
use super::reach::{DEVICES, Place, Reach};
use super::skeleton::{Entry, Skeleton};
use crate::os::linux::fault::{Fault, c_string, check};
use crate::os::linux::protocol::HOST;
use crate::os::policy::{CLOCK, FOLDER, RunPaths, SUPPORT, TEMPORARY};

/// Where the C library, looking for the terminal's name, finds it.
pub(super) const TERMINAL: &str = "/dev/console";
pub(super) const SHARED_MEMORY: &str = "/dev/shm";

const FILES: [(&str, &str); 5] = [
    ("/etc/passwd", "student:x:1000:1000::/submission:/bin/sh\n"),
    ("/etc/group", "student:x:1000:\n"),
    (TERMINAL, ""),
    ("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
    (CLOCK, ""),
];
const LINKS: [(&str, &CStr); 4] = [
    ("/dev/fd", c"/proc/self/fd"),
    ("/dev/stdin", c"/proc/self/fd/0"),
    ("/dev/stdout", c"/proc/self/fd/1"),
    ("/dev/stderr", c"/proc/self/fd/2"),
];

pub(super) struct Root {
    /// Where the root is put together.
    mount_point: CString,
    skeleton: Arc<Skeleton>,
    binds: Vec<Bind>,
    uid_map: String,
    gid_map: String,
    shares_network: bool,
    /// Where parents get a /proc that they may write to.
    parents_proc: Option<CString>,
}

pub(crate) struct Bind {
    pub source: CString,
    pub target: CString,
    pub is_writable: bool,
}

pub(super) fn terminal_of(input: BorrowedFd) -> Option<PathBuf> {
    Some(rustix::termios::ttyname(input, Vec::new()).ok()?.to_str().ok()?.into())
}

/// For what programs may reach in the places that their temporary folder covers.
pub(super) fn make_mount_points(temporary: &Path, reach: &Reach) -> io::Result<()> {
    for seen_at in [TEMPORARY, SHARED_MEMORY] {
        Skeleton::new(seen_at, Vec::new(), reach)?.build(&c_string(temporary)?)?;
    }
    Ok(())
}

/// What the root holds besides its mounts, worked out once for all programs.
pub(super) fn root_skeleton(reach: &Reach) -> io::Result<Skeleton> {
    let host = HOST.to_str().map_err(io::Error::other)?;
    let folders = [FOLDER, SUPPORT, TEMPORARY, SHARED_MEMORY, "/proc", host];
    let mut own = Vec::from(folders.map(|path| (path, Entry::Folder)));
    let files = FILES.into_iter().chain(DEVICES.map(|device| (device, "")));
    own.extend(files.map(|(path, text)| (path, Entry::File(text.to_owned()))));
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    own.push(("/etc/hosts", Entry::File(format!("127.0.0.1 localhost {name}\n::1 localhost\n"))));
    own.extend(LINKS.map(|(path, target)| (path, Entry::Link(target.to_owned()))));
    Skeleton::new("/", own, reach)
}

impl Root {
    pub(super) fn new(
        confiner: &Confiner,
        &RunPaths { folder, temporary, clock }: &RunPaths,
        terminal: Option<&Path>,
    ) -> io::Result<Self> {
        let mount_point = &confiner.mount_point;
        let bind = |source: &Path, target: &Path, is_writable| {
            Bind::new(source, &under(mount_point, target), is_writable)
        };
        let mut binds = Vec::new();
        make_mount_points(temporary, &confiner.reach)?;
        for seen_at in [TEMPORARY, SHARED_MEMORY] {
            binds.push(bind(temporary, Path::new(seen_at), true)?);
        }
        for Place { path, is_writable, .. } in &confiner.reach.places {
            binds.push(bind(path, path, *is_writable)?);
        }
        for device in DEVICES.map(Path::new) {
            binds.push(bind(device, device, false)?);
        }
        binds.push(bind(&confiner.support, Path::new(SUPPORT), false)?);
        binds.push(bind(folder, Path::new(FOLDER), true)?);
        binds.extend(clock.map(|clock| bind(clock, Path::new(CLOCK), true)).transpose()?);
        binds.extend(terminal.map(|it| bind(it, Path::new(TERMINAL), false)).transpose()?);
        Ok(Self {
            mount_point: c_string(mount_point)?,
            skeleton: Arc::clone(&confiner.skeleton),
            binds,
            uid_map: format!("1000 {} 1", rustix::process::geteuid().as_raw()),
            gid_map: format!("1000 {} 1", rustix::process::getegid().as_raw()),
            shares_network: confiner.network,
            parents_proc: None,
        })
    }

    /// Adds what the mounts of each start come from.
    pub(super) fn for_parents(mut self, confiner: &Confiner) -> io::Result<Self> {
        let place = |name| under(&confiner.mount_point, in_host(name));
        let [terminals, proc, _] = MOUNT_POINTS.map(place);
        // First, or else the scratch folder would bring a copy of all our other mounts along.
        let scratch = Bind::new(&confiner.scratch, &place(""), true)?;
        self.binds.splice(..0, [scratch, Bind::new(Path::new("/dev/pts"), &terminals, true)?]);
        Ok(Self { parents_proc: Some(c_string(proc)?), ..self })
    }

    pub(super) fn namespaces(&self) -> c_int {
        let network = if self.shares_network { 0 } else { libc::CLONE_NEWNET };
        libc::CLONE_NEWUSER | libc::CLONE_NEWNS | libc::CLONE_NEWPID | libc::CLONE_NEWIPC | network
    }

    /// In the supervisor, which is process 1 of the new namespaces.
    pub(super) fn enter(&self, last_pid: Option<&str>) -> Result<(), Fault> {
        // SAFETY: plain system calls on strings that `self` owns.
        unsafe {
            // Or else our own files in /proc might not be ours to write.
            libc::prctl(libc::PR_SET_DUMPABLE, 1_usize);
            write(c"/proc/self/setgroups", "deny")?;
            write(c"/proc/self/uid_map", &self.uid_map)?;
            write(c"/proc/self/gid_map", &self.gid_map)?;
            if let Some(last_pid) = last_pid {
                // Without it the program is process 2, which replays as well.
                let _ = write(c"/proc/sys/kernel/ns_last_pid", last_pid);
            }
            let private = libc::MS_REC | libc::MS_PRIVATE;
            check(libc::mount(null(), c"/".as_ptr(), null(), private, null()), "take over mounts")?;
            // In memory, as making and removing it on a disk would take longer than a test.
            let (tmpfs, mode) = (c"tmpfs".as_ptr(), c"mode=755".as_ptr());
            check(
                libc::mount(tmpfs, self.mount_point.as_ptr(), tmpfs, 0, mode.cast()),
                "make a root",
            )?;
            self.skeleton
                .build(&self.mount_point)
                .map_err(|error| Fault { step: "fill the root", errno: error.raw_os_error() })?;
            make_read_only(&self.mount_point)?;
            self.binds.iter().try_for_each(Bind::mount)?;
            check(libc::chdir(self.mount_point.as_ptr()), "enter the new root")?;
            let flags = libc::MS_RDONLY | libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC;
            let (proc, options) = (c"proc".as_ptr(), c"hidepid=ptraceable".as_ptr());
            check(libc::mount(proc, proc, proc, flags, options.cast()), "mount /proc")?;
            if let Some(target) = &self.parents_proc {
                let flags = flags & !libc::MS_RDONLY;
                check(libc::mount(proc, target.as_ptr(), proc, flags, null()), "mount /proc")?;
            }
            let here = c".".as_ptr();
            check(libc::syscall(libc::SYS_pivot_root, here, here), "change the root")?;
            check(libc::umount2(here, libc::MNT_DETACH), "drop the host's root")?;
        }
        if !self.shares_network {
            raise_loopback();
        }
        Ok(())
    }
}

impl Bind {
    pub(super) fn new(source: &Path, target: &Path, is_writable: bool) -> io::Result<Self> {
        Ok(Self { source: c_string(source)?, target: c_string(target)?, is_writable })
    }

    fn mount(&self) -> Result<(), Fault> {
        let (source, target) = (self.source.as_ptr(), self.target.as_ptr());
        let flags = libc::MS_BIND | libc::MS_REC;
        // SAFETY: the strings are ours.
        check(unsafe { libc::mount(source, target, null(), flags, null()) }, "mount a folder")?;
        if self.is_writable { Ok(()) } else { make_read_only(&self.target) }
    }
}

fn make_read_only(mount: &CStr) -> Result<(), Fault> {
    const READ_ONLY: u64 = 1;
    let attributes = [READ_ONLY, 0, 0, 0];
    let (call, size) = (libc::SYS_mount_setattr, size_of_val(&attributes));
    let (from, flags) = (libc::AT_FDCWD, libc::AT_RECURSIVE);
    // SAFETY: `attributes` has the layout of `mount_attr`.
    let sealed =
        unsafe { libc::syscall(call, from, mount.as_ptr(), flags, attributes.as_ptr(), size) };
    check(sealed, "make a mount read-only").map(drop)
}

/// Lets a program's own processes talk over 127.0.0.1. Few do, so a failure stops nothing.
fn raise_loopback() {
    // SAFETY: all zeroes is a valid `ifreq`, which is what the request takes.
    unsafe {
        let socket = libc::socket(libc::AF_INET, libc::SOCK_DGRAM | libc::SOCK_CLOEXEC, 0);
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = libc::IFF_UP as _;
        libc::ioctl(socket, libc::SIOCSIFFLAGS, &request);
        libc::close(socket);
    }
}

fn write(path: &CStr, text: &str) -> Result<(), Fault> {
    use rustix::fs::{Mode, OFlags};
    rustix::fs::open(path, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())
        .and_then(|file| rustix::io::write(file, text.as_bytes()))
        .map(drop)
        .map_err(|error| Fault { step: "set up a user namespace", errno: error.raw_os_error() })
}

fn under(root: &Path, path: impl AsRef<Path>) -> PathBuf {
    root.join(path.as_ref().strip_prefix("/").unwrap_or(path.as_ref()))
}
