//! Finds the user's Python, and learns what is installed in it.

use std::collections::BTreeSet;
use std::env;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use gradeline_console::process;
use gradeline_console::sandbox::Toolchain;

use super::Unverified;
use super::version::Version;

const PROBE: &str = include_str!("python/probe.py");
const OLDEST: Version = Version([3, 8, 0]);
const HOW_TO_NAME: &str = "install Python 3.8 or later, or name one with --python PATH";

#[derive(Debug, Clone, Default)]
pub(super) struct Interpreter {
    /// The real program, behind any shim.
    pub executable: PathBuf,
    pub version: Version,
    /// `sys.version`, which tells two builds of one version apart.
    pub build: OsString,
    /// Where modules are looked for.
    pub search_path: Vec<PathBuf>,
    /// The other folders that the installation stands in.
    homes: Vec<PathBuf>,
    /// The user's variables that say where packages and libraries are.
    pub variables: Vec<(String, String)>,
}

impl Interpreter {
    /// The interpreters named, or else the first usual one on the PATH. They look for modules in
    /// `folders` first.
    pub(super) fn find(named: &[PathBuf], folders: &[PathBuf]) -> Result<Vec<Self>, Unverified> {
        if named.is_empty() {
            let found = Self::probe(Path::new("python3"), folders)
                .or_else(|why| Self::probe(Path::new("python"), folders).map_err(|_| why));
            return found.map(|python| vec![python]).map_err(|why| {
                Unverified::NoPython(format!("no Python found (python3: {why}); {HOW_TO_NAME}"))
            });
        }
        let mut found: Vec<Self> = Vec::new();
        for name in named {
            let python = Self::probe(name, folders).map_err(|why| {
                Unverified::NoPython(format!("can't use {}: {why}; {HOW_TO_NAME}", name.display()))
            })?;
            if found.iter().all(|other| other.executable != python.executable) {
                found.push(python);
            }
        }
        Ok(found)
    }

    /// What a worker must be able to read.
    pub(super) fn places(&self) -> Vec<PathBuf> {
        let libraries = self.variables.iter().filter(|(name, _)| name == "LD_LIBRARY_PATH");
        let libraries = libraries.flat_map(|(_, paths)| env::split_paths(paths));
        // An editable module is named without its `.py`.
        let modules = self.homes.iter().map(|path| path.with_extension("py"));
        let all =
            self.search_path.iter().chain(&self.homes).cloned().chain(modules).chain(libraries);
        let found: BTreeSet<_> = all.filter(|path| path.is_absolute() && path.exists()).collect();
        found.into_iter().collect()
    }

    fn probe(program: &Path, folders: &[PathBuf]) -> Result<Self, String> {
        let mut command = Command::new(behind_shim(program).as_deref().unwrap_or(program));
        command.args(["-c", PROBE]).stdin(Stdio::null()).env_remove("PYTHONINSPECT");
        if !folders.is_empty() {
            let own = env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
            let all = folders.iter().cloned().chain(own.iter().flat_map(env::split_paths));
            let joined = env::join_paths(all).map_err(|error| format!("`pythonpath`: {error}"))?;
            command.env("PYTHONPATH", joined);
        }
        let output = process::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))
            .and_then(Child::wait_with_output)
            .map_err(|error| error.to_string())?;
        let words: Vec<&[u8]> = output.stdout.split(|&byte| byte == 0).skip(1).collect();
        let mut python = Self::default();
        for fact in words.chunks_exact(2) {
            let value = OsStr::from_bytes(fact[1]);
            match fact[0] {
                b"version" => python.version = value.to_string_lossy().parse().unwrap_or_default(),
                b"build" => python.build = value.into(),
                b"executable" => python.executable = value.into(),
                b"path" => python.search_path.push(value.into()),
                b"prefix" | b"editable" => python.homes.push(value.into()),
                _ => python.variables.extend(variable(fact[1])),
            }
        }
        if python.executable.as_os_str().is_empty() {
            let errors = String::from_utf8_lossy(&output.stderr);
            let said = errors.lines().next().map(|line| format!(" ({line})")).unwrap_or_default();
            return Err(format!("it does not answer as Python does{said}"));
        }
        if python.version < OLDEST {
            return Err(format!("it is Python {}", python.version));
        }
        // Workers get another home, and must still find what `pip install --user` put in this one.
        if python.variables.iter().all(|(name, _)| name != "PYTHONUSERBASE") {
            let base = env::home_dir().map(|home| home.join(".local"));
            python
                .variables
                .extend(base.map(|base| ("PYTHONUSERBASE".into(), base.display().to_string())));
        }
        Ok(python)
    }
}

/// A version manager's shim takes longer to start than a cached run takes in all.
fn behind_shim(program: &Path) -> Option<PathBuf> {
    let name = program.to_str().filter(|name| !name.contains('/'))?;
    let folder =
        env::split_paths(&env::var_os("PATH")?).find(|folder| folder.join(name).is_file())?;
    folder.ends_with("shims").then(|| Toolchain::discover(&[name.to_owned()]).find(name))?
}

/// Reads `NAME=VALUE`. Workers start in another folder, so paths are made absolute.
fn variable(fact: &[u8]) -> Option<(String, String)> {
    let (name, value) =
        str::from_utf8(fact).ok()?.split_once('=').filter(|(_, value)| !value.is_empty())?;
    let absolute = |path| std::path::absolute(Path::new(".").join(path)).ok();
    let paths = env::join_paths(env::split_paths(value).filter_map(absolute)).ok()?;
    Some((name.to_owned(), paths.into_string().ok()?))
}
