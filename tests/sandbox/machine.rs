//! Runs gradeline as it would run on another kind of machine.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use rustix::thread::CapabilitySet;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use serde_json::Value;
use tempfile::TempDir;

const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, Default)]
pub struct Machine {
    pub is_ordinary_user: bool,
    /// No user namespaces, no ptrace capability, and addresses that stay random.
    pub is_container: bool,
    pub lacks_landlock: bool,
    /// As gVisor, it takes no flag with a seccomp filter.
    pub lacks_seccomp_flags: bool,
    /// As an old gVisor.
    pub lacks_subreapers: bool,
    /// As some containers that do allow user namespaces.
    pub lacks_clone3: bool,
    pub has_one_core: bool,
    /// It has the back end that macOS has.
    pub is_posix: bool,
}

pub const THIS: Machine = Machine {
    is_ordinary_user: false,
    is_container: false,
    lacks_landlock: false,
    lacks_seccomp_flags: false,
    lacks_subreapers: false,
    lacks_clone3: false,
    has_one_core: false,
    is_posix: false,
};
pub const MAC: Machine = Machine { is_posix: true, ..THIS };
pub const LAPTOP: Machine = Machine { is_ordinary_user: true, ..THIS };
pub const LAPTOP_WITHOUT_NAMESPACES: Machine = Machine { is_container: true, ..LAPTOP };
pub const CONTAINER: Machine = Machine { is_container: true, ..THIS };
pub const OLD_CONTAINER: Machine = Machine { lacks_landlock: true, ..CONTAINER };
pub const BARE: Machine = Machine { is_ordinary_user: true, ..OLD_CONTAINER };

/// A folder for one test. `private` in it is closed to other users, and `tmp` is gradeline's.
pub struct Site {
    machine: Machine,
    folder: TempDir,
}

impl Site {
    pub fn new(machine: Machine) -> Self {
        let site = Self { machine, folder: TempDir::new().unwrap() };
        for (name, mode) in
            [("", 0o755), ("private", 0o700), ("private/home", 0o700), ("tmp", 0o755)]
        {
            fs::create_dir_all(site.path(name)).unwrap();
            fs::set_permissions(site.path(name), Permissions::from_mode(mode)).unwrap();
        }
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> PathBuf {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub fn copy_files(&self, from: &str, to: &str) {
        for entry in
            fs::read_dir(from).unwrap().map(Result::unwrap).filter(|it| it.path().is_file())
        {
            self.write(
                &format!("{to}/{}", entry.file_name().display()),
                fs::read(entry.path()).unwrap(),
            );
        }
    }

    /// Gives a file to the user that gradeline runs as.
    pub fn own(&self, path: &Path) {
        if self.machine.is_ordinary_user {
            assert!(
                Command::new("chown")
                    .arg("-R")
                    .arg(NOBODY.to_string())
                    .arg(path)
                    .status()
                    .unwrap()
                    .success()
            );
        }
    }

    /// A command of the user that gradeline runs as.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("TOKEN", "secret").env("TMPDIR", self.path("tmp")).current_dir(self.path(""));
        if self.machine.is_ordinary_user || self.machine.is_container {
            command
                .env("PATH", "/usr/local/bin:/usr/bin:/bin")
                .env("HOME", self.path("private/home"));
        }
        if self.machine.is_posix {
            command.env("GRADELINE_BACKEND", "posix");
        }
        if self.machine.is_ordinary_user {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn spawn(&self, args: &[&str]) -> Child {
        let mut program = PathBuf::from(env!("CARGO_BIN_EXE_gradeline"));
        if self.machine.is_ordinary_user {
            // By another process, so that no child of ours holds the copy open for writing.
            assert!(
                Command::new("cp").arg(&program).arg(self.path("")).status().unwrap().success()
            );
            program = self.path("gradeline");
        }
        self.own(&self.path(""));
        // Tests that a shell runs in the background inherit that Ctrl-C is ignored.
        let mut command = self.command("/usr/bin/env");
        command
            .arg("--default-signal=INT")
            .arg(program)
            .args(args)
            .env("GRADELINE_ALWAYS_WARM", "1")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0);
        // What is taken from one thread is taken from its children, and from nobody else.
        std::thread::scope(|scope| {
            let weakened = scope.spawn(|| {
                self.machine.weaken_this_thread();
                command.spawn().unwrap()
            });
            weakened.join().unwrap()
        })
    }

    pub fn run(&self, args: &[&str]) -> Output {
        self.spawn(args).wait_with_output().unwrap()
    }

    /// Grades `private/class/ada` by `private/assignment`, and gives the results. Where the starts
    /// were warm, cold ones must give the same verdicts.
    pub fn grade(&self, options: &[&str]) -> Value {
        let grade = |more: &[&str]| -> Value {
            let command = ["grade", "private/assignment", "private/class/ada", "--format=json"];
            let output = self.run(&[&command, options, more].concat());
            serde_json::from_slice(&output.stdout)
                .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
        };
        let verdicts = |results: &Value| -> Vec<_> {
            let verdict = |(id, test): (_, &Value)| {
                (id, test["status"].clone(), test["reason"]["kind"].clone())
            };
            tests_of(results).into_iter().map(verdict).collect()
        };
        let results = grade(&[]);
        if results["start"] == "warm" {
            assert_eq!(verdicts(&results), verdicts(&grade(&["--cold"])), "warm, then cold");
        }
        results
    }

    pub fn assign(&self, assignment: &Value) {
        self.write("private/assignment/assignment.yaml", assignment.to_string());
    }
}

impl Machine {
    fn weaken_this_thread(self) {
        let mut refused = BTreeMap::new();
        if self.is_container {
            if rustix::process::geteuid().is_root() {
                for capability in [
                    CapabilitySet::SYS_PTRACE,
                    CapabilitySet::SYS_ADMIN,
                    CapabilitySet::DAC_READ_SEARCH,
                ] {
                    rustix::thread::remove_capability_from_bounding_set(capability).unwrap();
                }
            }
            let flag = libc::CLONE_NEWUSER as u64;
            let has_flag = SeccompCondition::new(
                0,
                SeccompCmpArgLen::Dword,
                SeccompCmpOp::MaskedEq(flag),
                flag,
            );
            refused
                .insert(libc::SYS_clone, vec![SeccompRule::new(vec![has_flag.unwrap()]).unwrap()]);
            refused.extend([(libc::SYS_unshare, vec![]), (libc::SYS_personality, vec![])]);
        }
        if self.lacks_landlock {
            refused.insert(libc::SYS_landlock_create_ruleset, vec![]);
        }
        let (errno, machine) =
            (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH.try_into().unwrap());
        let filter = SeccompFilter::new(refused, SeccompAction::Allow, errno, machine).unwrap();
        seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
        if self.lacks_seccomp_flags {
            let has_flags = SeccompCondition::new(1, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0);
            let rule = SeccompRule::new(vec![has_flags.unwrap()]).unwrap();
            let (rules, errno) =
                ([(libc::SYS_seccomp, vec![rule])], SeccompAction::Errno(libc::EINVAL as u32));
            let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, errno, machine);
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        }
        if self.lacks_subreapers {
            let rule = |option: i32| {
                let (length, equals) = (SeccompCmpArgLen::Dword, SeccompCmpOp::Eq);
                let is_option = SeccompCondition::new(0, length, equals, option as u64);
                SeccompRule::new(vec![is_option.unwrap()]).unwrap()
            };
            let rules = [libc::PR_SET_CHILD_SUBREAPER, libc::PR_GET_CHILD_SUBREAPER].map(rule);
            let (rules, errno) =
                ([(libc::SYS_prctl, rules.into())], SeccompAction::Errno(libc::EINVAL as u32));
            let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, errno, machine);
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        }
        if self.lacks_clone3 {
            let (rules, errno) =
                ([(libc::SYS_clone3, vec![])], SeccompAction::Errno(libc::ENOSYS as u32));
            let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, errno, machine);
            seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        }
        if self.has_one_core {
            let mut cores = rustix::thread::CpuSet::new();
            cores.set(rustix::thread::sched_getcpu());
            rustix::thread::sched_setaffinity(None, &cores).unwrap();
        }
    }
}

/// The only submission's tests, by id.
pub fn tests_of(results: &Value) -> BTreeMap<String, &Value> {
    let tests = results["submissions"][0]["tests"].as_array().unwrap();
    tests.iter().map(|test| (test["id"].as_str().unwrap().to_owned(), test)).collect()
}

/// The command lines that hold `marker`, of all living processes.
pub fn processes_with(marker: &Path) -> Vec<String> {
    let lines = fs::read_dir("/proc")
        .unwrap()
        .filter_map(|it| fs::read(it.ok()?.path().join("cmdline")).ok());
    let lines = lines.map(|bytes| String::from_utf8_lossy(&bytes).replace('\0', " "));
    lines.filter(|line| line.contains(marker.to_str().unwrap())).collect()
}

/// The status of each of the only submission's tests, in the order of their ids.
pub fn statuses(results: &Value) -> Vec<&str> {
    tests_of(results).values().map(|test| test["status"].as_str().unwrap()).collect()
}
