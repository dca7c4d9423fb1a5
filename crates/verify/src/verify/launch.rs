//! Starts workers in the sandbox. Each is confined once, with all that it forks.

use std::fs::{self, File, Permissions};
use std::io::{self, PipeReader, Read, Seek};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use gradeline_console::console::{Host, HostOptions, Start};
use gradeline_console::limits::Limits;
use gradeline_console::process::{self, Tree, scratch};
use gradeline_console::sandbox::{Excess, Meter, Policy, RunDir};
use gradeline_text::failure::Failure;

use super::Settings;
use super::interpreter::Interpreter;
use super::program::{Limit, Program};
use super::store;

macro_rules! sources {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("python/gradeline_worker/", $name, ".py")))),*]
    };
}

const PACKAGE: &str = "gradeline_worker";
const HOOK: &str = include_str!("python/sitecustomize.py");
#[rustfmt::skip]
const MODULES: [(&str, &str); 16] = sources!(
    "__init__", "clock", "conditions", "folders", "heap", "kernel", "machine", "parts", "plain",
    "pretty", "records", "scopes", "script", "server", "session", "stand_in"
);

/// Ready to start workers of one interpreter.
pub(super) struct Launcher<'a> {
    pub python: &'a Interpreter,
    pub settings: &'a Settings,
    host: Host,
}

/// A running worker. Dropping it ends all its processes, and then removes its files.
pub(super) struct Process {
    tree: Tree,
    pub output: PipeReader,
    /// Where each job has its folders, as the job sees it.
    pub run_folder: PathBuf,
    errors: File,
    meter: Meter,
    _run_dir: RunDir,
}

impl<'a> Launcher<'a> {
    pub(super) fn new(
        python: &'a Interpreter,
        settings: &'a Settings,
        programs: &[&Program],
    ) -> Result<Self, Failure> {
        let commands = vec![python.executable.display().to_string()];
        let policy = Policy { commands, read: python.places(), ..Policy::default() };
        let host = Host::for_own_code(
            &policy,
            HostOptions { sandbox: settings.sandbox, portable: false, cold: true },
        )
        .map_err(|error| Failure::Machine(error.to_string()))?;
        host.risk().iter().for_each(|risk| (settings.warn)(risk));
        install(python, &host.sandbox().support().join("verify")).map_err(|error| {
            Failure::Machine(format!("can't write the worker's files: {error}"))
        })?;
        let files = programs.iter().map(|it| &it.files).filter(|it| !it.files.is_empty());
        let folder = host.sandbox().support().join("verify/files");
        store::fill(&folder, &files.collect::<Vec<_>>(), python)
            .map_err(|error| Failure::Machine(format!("can't copy the lessons' files: {error}")))?;
        Ok(Self { python, settings, host })
    }

    pub(super) fn start(
        &self,
        request: &str,
        hash_seed: u32,
        limits: Limits,
    ) -> io::Result<Process> {
        let test_dir = self.host.test_dir()?;
        test_dir.write(Path::new("request"), request.as_bytes(), 0o644)?;
        let (run_dir, run_folder) = (test_dir.run_dir()?, test_dir.folder_inside().join("run"));
        let words = [&self.python.executable, &run_folder.join("main.py")];
        // Time is counted for each snippet, not for the worker.
        let limits = Limits { cpu: Duration::from_secs(1 << 30), ..limits };
        let start = Start {
            variables: self.variables(hash_seed),
            limits,
            ..Start::new(words.map(|word| word.display().to_string()).into())
        };
        let ((input, _), (output, theirs)) = (io::pipe()?, io::pipe()?);
        let errors = tempfile::tempfile_in(scratch::root()?)?;
        let meter = Meter::new(&run_dir, limits);
        let stdio = [input.as_fd(), theirs.as_fd(), errors.as_fd()];
        let tree = self.host.launch(&run_dir, &start, stdio).map_err(io::Error::other)?;
        Ok(Process { tree, output, run_folder, errors, meter, _run_dir: run_dir })
    }

    /// Nothing is inherited but what tells Python where its packages are.
    fn variables(&self, hash_seed: u32) -> Vec<(String, String)> {
        let mut search_path =
            self.host.sandbox().support_inside().join("verify").display().to_string();
        let mut variables = self.python.variables.clone();
        for (_, own) in variables.extract_if(.., |(name, _)| name == "PYTHONPATH") {
            search_path = format!("{search_path}:{own}");
        }
        let ours = [
            ("PYTHONPATH", &*search_path),
            ("PYTHONHASHSEED", &hash_seed.to_string()),
            ("PYTHONWARNINGS", ""),
            ("PYTHONDONTWRITEBYTECODE", ""),
            ("TZ", "UTC0"),
            // Threads don't survive a fork, and no window can be opened.
            ("OPENBLAS_NUM_THREADS", "1"),
            ("MPLBACKEND", "agg"),
        ];
        variables.extend(ours.map(|(name, value)| (name.to_owned(), value.to_owned())));
        variables
    }
}

/// Writes the worker's code where it can be read, but not changed, from inside the sandbox.
fn install(python: &Interpreter, folder: &Path) -> io::Result<()> {
    scratch::create(folder, 0o755)?;
    scratch::create(&folder.join(PACKAGE), 0o755)?;
    let modules = MODULES.map(|(name, text)| (format!("{PACKAGE}/{name}.py"), text));
    for (name, text) in modules.into_iter().chain([("sitecustomize.py".into(), HOOK)]) {
        fs::write(folder.join(&name), text)?;
        fs::set_permissions(folder.join(name), Permissions::from_mode(0o644))?;
    }
    // Importing it once leaves bytecode, which every worker would otherwise compile for itself.
    let mut command = Command::new(&python.executable);
    command.args([
        "-S",
        "-c",
        &format!("from {PACKAGE} import clock, machine, pretty, server, session"),
    ]);
    command.current_dir(folder).env_clear().envs(python.variables.clone());
    process::spawn(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?
        .wait()?;
    Ok(())
}

impl Process {
    /// A limit that its processes have passed together.
    pub(super) fn excess(&mut self) -> Option<Limit> {
        self.meter.check(&self.tree).map(|excess| match excess {
            Excess::Cpu => Limit::Processor,
            Excess::Wall => Limit::Waiting,
            Excess::Memory => Limit::Memory,
            Excess::Output => Limit::Output,
            Excess::Processes => Limit::Processes,
            Excess::Disk => Limit::Disk,
            Excess::Folders => Limit::Folders,
        })
    }

    /// What the interpreter itself has said on stderr.
    pub(super) fn complaint(&mut self) -> String {
        let mut said = Vec::new();
        let _ =
            self.errors.rewind().and_then(|()| (&self.errors).take(4000).read_to_end(&mut said));
        String::from_utf8_lossy(&said).into_owned()
    }
}
