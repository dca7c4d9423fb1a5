//! Works out which of the host's files a confined program can reach.

use std::fs;
use std::path::{Path, PathBuf};

use crate::os::policy::{HostPaths, Policy};

const SYSTEM: &[&str] =
    &["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/var/lib/gems", "/nix/store"];
/// Beginnings of the names in /etc that languages and their libraries need.
const SETTINGS: &[&str] = &[
    "alternatives",
    "crypto-policies",
    "fonts",
    "gemrc",
    "gitconfig",
    "java",
    "ld.so",
    "matplotlibrc",
    "mime.types",
    "mono",
    "os-release",
    "perl",
    "php",
    "protocols",
    "python3",
    "R",
    "services",
    "terminfo",
];
/// Node refuses to start if these exist but can't be read.
const OPENSSL_SETTINGS: [&str; 2] = ["/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf"];
const NETWORK_SETTINGS: &[&str] = &["/etc/resolv.conf", "/etc/ssl/certs", "/etc/pki/tls/certs"];

pub(super) const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    /// As it was named. Programs look for it there, though a link may lead elsewhere.
    pub path: PathBuf,
    pub is_writable: bool,
    pub is_folder: bool,
}

/// Sorted, so that a folder comes before what is in it.
#[derive(Debug, Default)]
pub(super) struct Reach {
    pub places: Vec<Place>,
    /// Links in folders that are not reachable themselves, with their targets.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Reach {
    pub(super) fn new(policy: &Policy, paths: &HostPaths) -> Self {
        let home = std::env::home_dir().filter(|home| home.parent().is_some());
        let private = policy.private.iter().cloned().chain(home).chain([paths.scratch.to_owned()]);
        let private: Vec<_> = private.filter_map(|path| path.canonicalize().ok()).collect();
        let mut reach = Self::default();
        for path in SYSTEM.iter().map(PathBuf::from).chain(settings()) {
            reach.add_entry(path, false, &private);
        }
        let network = NETWORK_SETTINGS.iter().filter(|_| policy.network).map(PathBuf::from);
        for path in network.chain(paths.installations.iter().chain(&policy.read).cloned()) {
            reach.add(path, false, &private);
        }
        for path in &policy.write {
            reach.add(path.clone(), true, &private);
        }
        reach.places.sort();
        reach.places.dedup();
        let all = reach.places.clone();
        reach.places.retain(|place| !all.iter().any(|outer| outer.covers(place)));
        reach
    }

    /// Adds a link as a link, and anything else as a place.
    fn add_entry(&mut self, path: PathBuf, is_writable: bool, private: &[PathBuf]) {
        match fs::read_link(&path) {
            Ok(target) => self.links.push((path, target)),
            Err(_) => self.add(path, is_writable, private),
        }
    }

    /// A folder that holds something private is added as its other entries.
    fn add(&mut self, path: PathBuf, is_writable: bool, private: &[PathBuf]) {
        let Ok(real) = path.canonicalize() else { return };
        if !private.iter().any(|closed| closed.starts_with(&real) && *closed != real) {
            let is_folder = real.is_dir();
            return self.places.push(Place { path, is_writable, is_folder });
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            if !private.contains(&real.join(entry.file_name())) {
                self.add_entry(entry.path(), is_writable, private);
            }
        }
    }
}

impl Place {
    fn covers(&self, inner: &Self) -> bool {
        self != inner && inner.path.starts_with(&self.path) && self.is_writable >= inner.is_writable
    }
}

/// Whether every program may read `path` anyway.
pub(crate) fn is_system_path(path: &Path) -> bool {
    SYSTEM.iter().any(|root| path.starts_with(root))
}

fn settings() -> Vec<PathBuf> {
    let is_wanted = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        SETTINGS.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes()))
    };
    let entries = fs::read_dir("/etc").into_iter().flatten().flatten();
    entries
        .filter(is_wanted)
        .map(|entry| entry.path())
        .chain(OPENSSL_SETTINGS.map(Into::into))
        .collect()
}
