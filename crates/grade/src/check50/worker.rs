//! A confined Python process that has loaded the checks, and forks once for each.
//!
//! It shares a test's folder with the programs that it asks for. Its library and its copy of the
//! checks are in its own temporary folder.
//!
//! Starting one costs more than a student's checks do. Only its forks hear of a student, so it may
//! go on to the next, if those have run no code of the student's and have left nothing behind.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use gradeline_console::console::{Host, Start, Stop};
use gradeline_console::limits::Limits;
use gradeline_console::process::{LaunchError, Tree, scratch};
use gradeline_console::sandbox::{Meter, RunDir, TestDir, files};
use include_dir::{Dir, DirEntry, include_dir};
use rustix::event::{PollFd, PollFlags, Timespec};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Checks;
use super::protocol::{Loaded, Setup, Task};
use crate::java::put;
use crate::submission;

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/check50/python");
/// The library, as the worker that listed the checks compiled it. Compiling it for each student
/// would take longer than starting Python does.
static BYTECODE: OnceLock<Vec<(String, Vec<u8>)>> = OnceLock::new();
const BYTECODE_FOLDER: &str = "check50/__pycache__";
/// This takes the working folder, which will be the student's, off Python's path.
const BOOT: &str =
    "import os, sys; sys.path[0] = os.environ['TMPDIR']; from check50._serve import serve; serve()";
/// Processor time is counted for each check, not for the worker.
const LIMITS: Limits = Limits { cpu: Duration::from_secs(1 << 30), ..Limits::BUILD };
const LOOK_EVERY: Timespec = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
const MAX_MESSAGE_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 << 20;

pub(super) struct Worker {
    // First, so that the process is dead before its folders go.
    tree: Tree,
    to: PipeWriter,
    from: BufReader<PipeReader>,
    meter: Meter,
    /// How long it may be silent.
    pub patience: Duration,
    /// As it was before its first check.
    footprint: Option<Footprint>,
    run_dir: RunDir,
}

/// Where one student could leave something for the next.
#[derive(PartialEq)]
struct Footprint {
    processes: usize,
    /// The mode and size of the test's folder, and the size of its extended attributes.
    folder: (u32, u64, Option<usize>),
    /// When each thing in its temporary folder last changed, which no program can set.
    temporary: Vec<(i64, i64)>,
}

/// Where the checks are.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub checks: &'a Checks,
    pub folder: &'a Path,
    /// Submissions and results, which are no part of the checks even if they lie among them.
    pub private: &'a [PathBuf],
}

impl Worker {
    pub(super) fn start(
        host: &Host,
        source: Source,
        is_listing: bool,
    ) -> io::Result<(Self, Loaded)> {
        let run_dir = host.test_dir()?.run_dir()?;
        unpack(&LIBRARY, run_dir.temporary())?;
        let cache = run_dir.temporary().join(BYTECODE_FOLDER);
        make_folder(&cache)?;
        for (name, bytes) in BYTECODE.get().into_iter().flatten() {
            put(&cache, name.as_ref(), bytes)?;
        }
        let real = source.checks.folders(source.folder);
        let private = source.private.iter().filter_map(|it| it.canonicalize().ok()).collect();
        let mut copier = Copier { private, files: 0, bytes: 0 };
        for folder in &real {
            let mut copy = run_dir.temporary().to_owned();
            for part in Path::new("checks").iter().chain(folder.iter().skip(1)) {
                copy.push(part);
                make_folder(&copy)?;
            }
            copier.copy(folder, &copy)?;
        }
        let start = Start {
            limits: LIMITS,
            variables: vec![("PYTHONHASHSEED".to_owned(), "0".to_owned())],
            // `-s` leaves out packages under HOME, which is the student's folder.
            ..Start::new(["python3", "-s", "-c", BOOT].map(String::from).to_vec())
        };
        let ((input, to), (from, output)) = (io::pipe()?, io::pipe()?);
        rustix::io::ioctl_fionbio(&to, true)?;
        let nowhere = File::options().write(true).open("/dev/null")?;
        let meter = Meter::new(&run_dir, LIMITS);
        let tree = host.launch(&run_dir, &start, [input.as_fd(), output.as_fd(), nowhere.as_fd()]);
        let tree = tree.map_err(|error| match error {
            LaunchError::Program(error) if error.kind() == ErrorKind::NotFound => {
                io::Error::other("checks need `python3`, which is not on PATH")
            }
            error => io::Error::other(error.to_string()),
        })?;
        drop((input, output));
        let (from, patience) = (BufReader::new(from), Duration::from_secs(120));
        let mut worker = Self { tree, to, from, meter, patience, footprint: None, run_dir };
        let folders = source.checks.folders.iter().zip(&real);
        let folders = folders.map(|((path, config), real)| (&**path, &**real, config)).collect();
        worker.send(&Setup { folders, is_listing })?;
        let loaded = worker.receive()?;
        if matches!(loaded, Loaded::Listed(_)) {
            let made = worker.run_dir.temporary().join("bytecode");
            let read = |name: String| {
                Some((name.clone(), files::read(&made, name.as_ref(), 1 << 20).ok()?))
            };
            BYTECODE.get_or_init(|| files::list(&made).into_iter().filter_map(read).collect());
        }
        worker.footprint = worker.footprint().ok();
        Ok((worker, loaded))
    }

    /// Whether another student may have it. Its test's folder must be empty.
    pub(super) fn is_as_new(&self) -> bool {
        self.footprint.is_some() && self.footprint().ok() == self.footprint
    }

    fn footprint(&self) -> io::Result<Footprint> {
        let (mut temporary, mut pending) = (Vec::new(), vec![self.run_dir.temporary().to_owned()]);
        while let Some(path) = pending.pop() {
            let found = path.symlink_metadata()?;
            temporary.push((found.ctime(), found.ctime_nsec()));
            if found.is_dir() {
                pending.extend(fs::read_dir(path)?.flatten().map(|entry| entry.path()));
            }
        }
        let folder = self.test_dir().folder();
        let attributes = rustix::fs::listxattr(folder, &mut [0_u8; 0]).ok();
        let found = folder.metadata()?;
        let processes = self.tree.snapshot().processes().count();
        Ok(Footprint { processes, folder: (found.mode(), found.len(), attributes), temporary })
    }

    pub(super) fn begin(&mut self, task: &Task) -> io::Result<()> {
        self.to.write_all(b"\n")?;
        self.send(task)
    }

    pub(super) fn test_dir(&self) -> &TestDir {
        self.run_dir.test_dir()
    }

    pub(super) fn send(&mut self, message: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let (mut rest, began) = (line.as_slice(), Instant::now());
        while !rest.is_empty() {
            match self.to.write(rest) {
                Ok(count) => rest = &rest[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    is_ready(self.to.as_fd(), PollFlags::OUT)?;
                    self.watch(began)?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(super) fn receive<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let (mut line, began) = (Vec::new(), Instant::now());
        while line.last() != Some(&b'\n') {
            if self.from.buffer().is_empty()
                && !is_ready(self.from.get_ref().as_fd(), PollFlags::IN)?
            {
                self.watch(began)?;
                continue;
            }
            let bytes = self.from.fill_buf()?;
            let length = bytes.iter().position(|it| *it == b'\n').map_or(bytes.len(), |at| at + 1);
            line.extend_from_slice(&bytes[..length]);
            self.from.consume(length);
            if length == 0 {
                return Err(io::Error::other("its Python process ended"));
            }
            if line.len() > MAX_MESSAGE_BYTES {
                let most = MAX_MESSAGE_BYTES >> 20;
                return Err(io::Error::other(format!("it logged or returned over {most} MB")));
            }
        }
        Ok(serde_json::from_slice(&line)?)
    }

    fn watch(&mut self, began: Instant) -> io::Result<()> {
        if let Some(excess) = self.meter.check(&self.tree) {
            let said = Stop::Over(excess).describe(&LIMITS);
            return Err(io::Error::other(said.replacen("The program", "it", 1)));
        }
        match began.elapsed() > self.patience {
            true => Err(io::Error::other(format!("it hung for {} s", self.patience.as_secs()))),
            false => Ok(()),
        }
    }
}

fn is_ready(file: BorrowedFd, event: PollFlags) -> io::Result<bool> {
    let mut files = [PollFd::from_borrowed_fd(file, event)];
    Ok(rustix::io::retry_on_intr(|| rustix::event::poll(&mut files, Some(&LOOK_EVERY)))? > 0)
}

fn make_folder(path: &Path) -> io::Result<()> {
    if path.is_dir() { Ok(()) } else { scratch::create(path, 0o755) }
}

fn unpack(folder: &Dir, target: &Path) -> io::Result<()> {
    for entry in folder.entries() {
        match entry {
            DirEntry::Dir(inner) if inner.path().ends_with("__pycache__") => {}
            DirEntry::Dir(inner) => unpack(inner, target)?,
            DirEntry::File(file) => put(target, file.path(), file.contents())?,
        }
    }
    Ok(())
}

struct Copier {
    private: Vec<PathBuf>,
    files: usize,
    bytes: u64,
}

impl Copier {
    /// Follows links, since what they lead to is out of the worker's reach.
    fn copy(&mut self, folder: &Path, target: &Path) -> io::Result<()> {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (from, to) = (entry.path(), target.join(entry.file_name()));
            let Ok(found) = from.metadata() else { continue };
            if self.private.contains(&from) || (found.is_dir() && is_foreign(&from)) {
                continue;
            }
            (self.files, self.bytes) = (self.files + 1, self.bytes + found.len());
            if self.files > MAX_FILES || self.bytes > MAX_BYTES {
                return Err(io::Error::other(format!(
                    "their folder passes the limit of {MAX_FILES} files or {} MB",
                    MAX_BYTES >> 20
                )));
            }
            if found.is_dir() {
                make_folder(&to).and_then(|()| self.copy(&from, &to))?;
            } else if found.is_file() {
                io::copy(&mut File::open(&from)?, &mut File::create(&to)?)?;
                let is_program = found.permissions().mode() & 0o111 != 0;
                let mode = if is_program { 0o755 } else { 0o644 };
                fs::set_permissions(to, Permissions::from_mode(mode))?;
            }
        }
        Ok(())
    }
}

fn is_foreign(folder: &Path) -> bool {
    [".git", "__pycache__", "submissions"].iter().any(|name| folder.ends_with(name))
        || folder.join("pyvenv.cfg").exists()
        || submission::is_results(folder)
}
