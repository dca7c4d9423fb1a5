//! Unused uids for root to run programs as, and what such a uid can reach.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::os::backend::Lease;
use crate::os::linux::orphans;
use crate::os::policy::Policy;

/// Above the accounts of distributions, and within what a container maps.
const UIDS: std::ops::Range<u32> = 60_600..61_100;
const OPEN_FOLDERS: [&str; 5] = ["/tmp", "/var/tmp", "/dev/shm", "/run/lock", "/var/crash"];
const MAX_DEPTH: usize = 8;

static ACCOUNTS: LazyLock<HashSet<u32>> = LazyLock::new(|| {
    let text = ["/etc/passwd", "/etc/group"].map(|it| fs::read_to_string(it).unwrap_or_default());
    let lines = text.iter().flat_map(|text| text.lines());
    lines.filter_map(|line| line.split(':').nth(2)?.parse().ok()).collect()
});

pub(crate) struct UnusedUid {
    uid: u32,
    /// A name that only one process can hold, and that leaves nothing behind.
    _claim: UnixDatagram,
}

impl UnusedUid {
    pub(crate) fn take() -> io::Result<Self> {
        for uid in UIDS.filter(|uid| !ACCOUNTS.contains(uid)) {
            let name = SocketAddr::from_abstract_name(format!("gradeline-uid-{uid}"))?;
            match UnixDatagram::bind_addr(&name) {
                Ok(claim) => return Ok(Self { uid, _claim: claim }),
                Err(error) if error.kind() == io::ErrorKind::AddrInUse => {}
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other(format!("every uid from {} to {} is in use", UIDS.start, UIDS.end)))
    }
}

impl Lease for UnusedUid {
    fn uid(&self) -> u32 {
        self.uid
    }

    fn kill_orphans(&self) {
        orphans::kill_all(self.uid);
    }

    fn leftovers(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut unvisited: Vec<_> = OPEN_FOLDERS.map(|it| (PathBuf::from(it), 0)).into();
        while let Some((folder, depth)) = unvisited.pop() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let Ok(status) = entry.metadata() else { continue };
                // Such as /tmp/.X11-unix. Another test's folder might turn into a link under us.
                let is_open = status.is_dir() && status.mode() & 0o002 != 0;
                if status.uid() == self.uid {
                    found.push(entry.path());
                } else if is_open && depth < MAX_DEPTH && !UIDS.contains(&status.uid()) {
                    unvisited.push((entry.path(), depth + 1));
                }
            }
        }
        found
    }
}

/// Sentences on what programs need but an unused uid could not reach.
pub(super) fn unreachable(programs: &[PathBuf], policy: &Policy, ours: &Path) -> Vec<String> {
    let needed = programs.iter().chain(&policy.read).chain(&policy.write);
    let gap = |path: &Path| {
        let closed = closed_on_the_way(path)?;
        Some(format!(
            "an unused uid can't reach {}, because {} is closed to others; install it elsewhere, \
             or run `chmod o+x {1}`",
            path.display(),
            closed.display()
        ))
    };
    let unwritable = policy.write.iter().filter(|path| mode(path) & 0o002 == 0).map(|path| {
        format!("an unused uid can't write to {0}; run `chmod o+w {0}`", path.display())
    });
    needed.map(PathBuf::as_path).chain([ours]).filter_map(gap).chain(unwritable).collect()
}

/// Sentences on what is private but an unused uid could reach.
pub(super) fn exposed(private: &[PathBuf]) -> Vec<String> {
    let is_open = |path: &&PathBuf| {
        // What does not exist yet will be created readable.
        let existing = path.ancestors().find(|it| it.exists()).unwrap_or(path);
        mode(existing) & 0o007 != 0 && closed_on_the_way(existing).is_none()
    };
    let sentence = |path: &PathBuf| {
        let mend = if path.exists() { "run `chmod o-rwx" } else { "run `mkdir -p -m 700" };
        format!("any user can read {0}; {mend} {0}`", path.display())
    };
    private.iter().filter(is_open).map(sentence).collect()
}

/// The first folder above `path` that others may not pass through.
fn closed_on_the_way(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    let above = real.ancestors().skip(1).chain(path.ancestors().skip(1));
    above.filter(|it| it.is_absolute() && mode(it) & 0o001 == 0).last().map(Path::to_owned)
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).map_or(0, |found| found.mode())
}
