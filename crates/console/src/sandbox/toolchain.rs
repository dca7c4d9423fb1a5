//! Finds the languages' installations, so that programs can read them and nothing else of a home.
//!
//! A version manager's shim is slow and needs its whole folder, so it is resolved here, once.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::os::BACKEND;
use crate::process;

/// A wrapper script may call any of these.
const LANGUAGES: [&str; 9] =
    ["python3", "python", "ruby", "node", "java", "javac", "rustc", "cc", "go"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// How to ask a shim of any other manager for the program behind it.
const QUESTIONS: [(&str, &str, &str); 3] = [
    ("python3", "-c", "import sys; print(sys.executable)"),
    ("ruby", "-e", "puts RbConfig.ruby"),
    ("node", "-p", "process.execPath"),
];

#[derive(Debug, Clone, Default)]
pub struct Toolchain {
    /// The programs' PATH.
    folders: Vec<PathBuf>,
    /// Folders and files outside the system's that programs have to read.
    pub(super) installations: Vec<PathBuf>,
    /// The programs that the commands name.
    pub(super) named: Vec<PathBuf>,
}

impl Toolchain {
    /// `words` are those of the commands that will run.
    pub fn discover(words: &[String]) -> Self {
        let path = env::var_os("PATH").unwrap_or_default();
        let listed = env::split_paths(&path).filter(|folder| folder.is_absolute());
        let search: Vec<_> =
            listed.flat_map(behind_shims).chain(SYSTEM_PATH.map(Into::into)).collect();
        let mut toolchain = Self::default();
        let locate = |word: &str| match word.contains('/') {
            true => Some(PathBuf::from(word)).filter(|path| path.is_absolute() && path.is_file()),
            false => find_in(&search, word),
        };
        toolchain.named = words.iter().filter_map(|word| locate(word)).collect();
        let programs: Vec<_> =
            LANGUAGES.into_iter().filter_map(locate).chain(toolchain.named.clone()).collect();
        let interpreters: Vec<_> = programs.iter().filter_map(|it| interpreter_of(it)).collect();
        for program in programs.iter().chain(&interpreters) {
            for place in link_chain(program).filter_map(|it| installation(&it)) {
                toolchain
                    .installations
                    .extend(base_of_environment(&place).into_iter().chain([place]));
            }
        }
        for folder in search {
            let is_used = BACKEND.is_system_path(&folder)
                || programs.iter().any(|it| it.parent() == Some(&folder));
            if is_used && !toolchain.folders.contains(&folder) {
                toolchain.folders.push(folder);
            }
        }
        toolchain
    }

    pub fn named(&self) -> &[PathBuf] {
        &self.named
    }

    pub fn search_path(&self) -> OsString {
        env::join_paths(&self.folders).unwrap_or_default()
    }

    /// The program that a confined shell would run for `name`.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        find_in(&self.folders, name)
    }
}

fn find_in(folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    let is_program = |path: &PathBuf| {
        fs::metadata(path).is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
    };
    folders.iter().map(|folder| folder.join(name)).find(is_program)
}

/// What a script's `#!` line names.
fn interpreter_of(script: &Path) -> Option<PathBuf> {
    let mut start = [0; 256];
    let length = fs::File::open(script).ok()?.read(&mut start).ok()?;
    let line = String::from_utf8_lossy(start[..length].strip_prefix(b"#!")?);
    Some(PathBuf::from(line.split_whitespace().next()?)).filter(|path| path.is_absolute())
}

/// The Python installation that a virtual environment was made from.
fn base_of_environment(folder: &Path) -> Option<PathBuf> {
    let settings = fs::read_to_string(folder.join("pyvenv.cfg")).ok()?;
    let home = settings.lines().find_map(|line| line.strip_prefix("home = "))?;
    installation(&Path::new(home).join("python3"))
}

/// A program, each link on the way to its file, and that file.
fn link_chain(program: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |path: &PathBuf| {
        let target = path.parent()?.join(fs::read_link(path).ok()?);
        let is_plain = !target.components().any(|part| part == std::path::Component::ParentDir);
        let folder: PathBuf = if is_plain {
            target.parent()?.into()
        } else {
            target.parent()?.canonicalize().ok()?
        };
        Some(folder.join(target.file_name()?))
    };
    std::iter::successors(Some(program.to_owned()), next).take(16).chain(program.canonicalize())
}

/// What a program needs of the place where it is installed.
fn installation(program: &Path) -> Option<PathBuf> {
    if BACKEND.is_system_path(program) || program.starts_with("/etc/alternatives") {
        return None;
    }
    let home = env::home_dir().unwrap_or_default();
    let is_own_folder = |prefix: &&Path| {
        let holds_more = home.starts_with(prefix) || *prefix == home.join(".local");
        !holds_more && program.parent().is_some_and(|it| it.ends_with("bin")) && is_prefix(prefix)
    };
    Some(program.ancestors().nth(2).filter(is_own_folder).unwrap_or(program).to_owned())
}

/// A project with `bin` and `lib` of its own is not an installation.
fn is_prefix(folder: &Path) -> bool {
    let marks = ["pyvenv.cfg", "include", "lib/rustlib", "lib/ruby", "lib/modules", "pkg/tool"];
    marks.iter().any(|mark| folder.join(mark).exists())
}

/// The folders that a PATH entry stands for.
fn behind_shims(folder: PathBuf) -> Vec<PathBuf> {
    if folder.join("rustup").exists() && folder.join("rustc").exists() {
        return rustup_toolchain().into_iter().chain([folder]).collect();
    }
    let Some(root) = folder.parent().filter(|_| folder.ends_with("shims")) else {
        return vec![folder];
    };
    let selected = selected_versions(root, "PYENV_VERSION", ".python-version", "python3")
        .or_else(|| selected_versions(root, "RBENV_VERSION", ".ruby-version", "ruby"));
    selected.unwrap_or_else(|| QUESTIONS.iter().filter_map(|it| ask(&folder, it)).collect())
}

/// Reads the choice of pyenv or rbenv as they do; `None` if it is not plain.
fn selected_versions(
    root: &Path,
    variable: &str,
    file: &str,
    program: &str,
) -> Option<Vec<PathBuf>> {
    if !root.join("shims").join(program).exists() {
        return None;
    }
    let here = env::current_dir().unwrap_or_default();
    let files = here.ancestors().map(|folder| folder.join(file)).chain([root.join("version")]);
    let chosen = env::var(variable).ok().filter(|value| !value.is_empty());
    let chosen = chosen.or_else(|| files.into_iter().find_map(|it| fs::read_to_string(it).ok()))?;
    let names = chosen.split([':', '\n', '\r', ' ']).filter(|it| !matches!(*it, "" | "system"));
    let folder = |name| Some(root.join("versions").join(name).join("bin")).filter(|it| it.is_dir());
    names.map(folder).collect()
}

fn ask(shims: &Path, (name, option, code): &(&str, &str, &str)) -> Option<PathBuf> {
    let shim = Some(shims.join(name)).filter(|shim| shim.exists())?;
    Some(output_of(Command::new(shim).args([option, code]))?.parent()?.to_owned())
}

fn rustup_toolchain() -> Option<PathBuf> {
    let home = env::var_os("RUSTUP_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".rustup")))?;
    let default = || {
        let settings = fs::read_to_string(home.join("settings.toml")).ok()?;
        let line = settings.lines().find(|line| line.starts_with("default_toolchain"))?;
        Some(line.split('"').nth(1)?.to_owned())
    };
    let name = env::var("RUSTUP_TOOLCHAIN").ok().or_else(default)?;
    let plain = Some(home.join("toolchains").join(name).join("bin")).filter(|it| it.is_dir());
    plain.or_else(|| Some(output_of(Command::new("rustc").arg("--print=sysroot"))?.join("bin")))
}

fn output_of(command: &mut Command) -> Option<PathBuf> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let output = process::spawn(command).ok()?.wait_with_output().ok()?;
    let path = PathBuf::from(String::from_utf8(output.stdout).ok()?.trim_end());
    path.is_absolute().then_some(path)
}
