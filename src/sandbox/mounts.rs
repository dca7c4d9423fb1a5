//! The level `full`: namespaces, and a root folder that holds only what a program may reach.

use std::ffi::{CStr, CString, c_int};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::ptr::null;

use super::reach::{DEVICES, Place, Reach};
use super::{FOLDER, SUPPORT, Sandbox};
use crate::process::{Fault, c_string, check};

pub(super) const TEMPORARY: &str = "/tmp";
pub(super) const CLOCK: &str = "/run/clock";
/// Where the C library, looking for the terminal's name, finds it.
const TERMINAL: &str = "/dev/console";
const SHARED_MEMORY: &str = "/dev/shm";

const FILES: [(&str, &str); 5] = [
    ("/etc/passwd", "student:x:1000:1000::/submission:/bin/sh\n"),
    ("/etc/group", "student:x:1000:\n"),
    (TERMINAL, ""),
    ("/etc/nsswitch.conf", "passwd: files\ngroup: files\nhosts: files dns\n"),
    (CLOCK, ""),
];
const LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

pub(super) struct Root {
    skeleton: CString,
    binds: Vec<Bind>,
    uid_map: String,
    gid_map: String,
    shares_network: bool,
}

struct Bind {
    source: CString,
    target: CString,
    is_writable: bool,
}

/// Makes the mount points, once for all programs.
pub(super) fn build_skeleton(skeleton: &Path, reach: &Reach) -> io::Result<()> {
    for folder in [FOLDER, SUPPORT, TEMPORARY, SHARED_MEMORY, "/proc", "/etc"] {
        fs::create_dir_all(under(skeleton, folder))?;
    }
    for (path, text) in FILES.into_iter().chain(DEVICES.map(|device| (device, ""))) {
        fs::write(under(skeleton, path), text)?;
    }
    let name = rustix::system::uname().nodename().to_string_lossy().into_owned();
    fs::write(
        under(skeleton, "/etc/hosts"),
        format!("127.0.0.1 localhost {name}\n::1 localhost\n"),
    )?;
    for (path, target) in LINKS {
        symlink(target, under(skeleton, path))?;
    }
    furnish(skeleton, Path::new("/"), reach)
}

/// Makes in `folder`, which will be seen at `seen_at`, the mount points and links that belong there.
fn furnish(folder: &Path, seen_at: &Path, reach: &Reach) -> io::Result<()> {
    let spot = |path: &Path| -> io::Result<Option<PathBuf>> {
        let Ok(rest) = path.strip_prefix(seen_at) else { return Ok(None) };
        let spot = folder.join(rest);
        fs::create_dir_all(spot.parent().unwrap_or(folder))?;
        Ok(spot.symlink_metadata().is_err().then_some(spot))
    };
    for place in &reach.places {
        match spot(&place.path)? {
            Some(spot) if place.is_folder => fs::create_dir(spot)?,
            Some(spot) => drop(File::create(spot)?),
            None => {}
        }
    }
    for (path, target) in &reach.links {
        spot(path)?.map_or(Ok(()), |spot| symlink(target, spot))?;
    }
    Ok(())
}

impl Root {
    pub(super) fn new(
        sandbox: &Sandbox,
        folder: &Path,
        temporary: &Path,
        clock: Option<&Path>,
        terminal: Option<&Path>,
    ) -> io::Result<Self> {
        let skeleton = sandbox.home.path().join("root");
        let bind = |source: &Path, target: &Path, is_writable| -> io::Result<Bind> {
            let target = c_string(under(&skeleton, target))?;
            Ok(Bind { source: c_string(source)?, target, is_writable })
        };
        let mut binds = vec![bind(&skeleton, Path::new("/"), false)?];
        for seen_at in [TEMPORARY, SHARED_MEMORY].map(Path::new) {
            furnish(temporary, seen_at, &sandbox.reach)?;
            binds.push(bind(temporary, seen_at, true)?);
        }
        for Place { path, is_writable, .. } in &sandbox.reach.places {
            binds.push(bind(path, path, *is_writable)?);
        }
        for device in DEVICES.map(Path::new) {
            binds.push(bind(device, device, false)?);
        }
        binds.push(bind(&sandbox.support(), Path::new(SUPPORT), false)?);
        binds.push(bind(folder, Path::new(FOLDER), true)?);
        binds.extend(clock.map(|clock| bind(clock, Path::new(CLOCK), true)).transpose()?);
        binds.extend(terminal.map(|it| bind(it, Path::new(TERMINAL), false)).transpose()?);
        Ok(Self {
            skeleton: c_string(&skeleton)?,
            binds,
            uid_map: format!("1000 {} 1", rustix::process::geteuid().as_raw()),
            gid_map: format!("1000 {} 1", rustix::process::getegid().as_raw()),
            shares_network: sandbox.network,
        })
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
            self.binds.iter().try_for_each(Bind::mount)?;
            check(libc::chdir(self.skeleton.as_ptr()), "enter the new root")?;
            let flags = libc::MS_RDONLY | libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOEXEC;
            let (proc, options) = (c"proc".as_ptr(), c"hidepid=ptraceable".as_ptr());
            check(libc::mount(proc, proc, proc, flags, options.cast()), "mount /proc")?;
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
    fn mount(&self) -> Result<(), Fault> {
        const READ_ONLY: u64 = 1;
        let (source, target) = (self.source.as_ptr(), self.target.as_ptr());
        let attributes = [READ_ONLY, 0, 0, 0];
        // SAFETY: the strings are ours, and `attributes` has the layout of `mount_attr`.
        unsafe {
            let mounted = libc::mount(source, target, null(), libc::MS_BIND | libc::MS_REC, null());
            check(mounted, "mount a folder")?;
            if !self.is_writable {
                let (call, size) = (libc::SYS_mount_setattr, size_of_val(&attributes));
                let (from, flags) = (libc::AT_FDCWD, libc::AT_RECURSIVE);
                let sealed = libc::syscall(call, from, target, flags, attributes.as_ptr(), size);
                check(sealed, "make a mount read-only")?;
            }
        }
        Ok(())
    }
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
