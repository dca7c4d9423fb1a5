//! Starts a program in a test's folder, with a clean environment.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use super::real_time::RealTime;
use super::{Console, Host, Pace, SETTLE, time};
use crate::clock::{self, Clock, FileTimes, Seed};
use crate::language;
use crate::limits::Limits;
use crate::os::{self, Launch, LaunchError, Tree};
use crate::process::scratch;
use crate::sandbox::{Level, Meter, RunDir, TestDir};
use crate::terminal::{Feed, Stream, Terminal};

/// How to start a program.
#[derive(Debug, Clone)]
pub struct Start {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// On top of the clean environment.
    pub variables: Vec<(String, String)>,
    /// Where it runs, if not in its test's folder.
    pub folder: Option<PathBuf>,
    pub stdin: Stdin,
    pub limits: Limits,
    pub settle: Duration,
    pub pace: Pace,
    /// Its clock also counts the CPU time that it uses, so the run does not replay exactly.
    pub counts_work: bool,
    /// `None` leaves it real time, real entropy and random addresses.
    pub seed: Option<Seed>,
    /// What its clock reads at the start, since 1970, if not what the seed says.
    pub calendar: Option<Duration>,
    /// What it prints may depend on `calendar`, which the user chose.
    pub is_date_chosen: bool,
    /// Its terminal echoes nothing, and the bytes that it prints are kept as they are too.
    pub is_verbatim: bool,
}

#[derive(Debug, Clone)]
pub enum Stdin {
    Terminal,
    Piped(Vec<u8>),
}

impl Start {
    /// On a terminal, with a test's limits and no seed.
    pub fn new(words: Vec<String>) -> Self {
        Self {
            words,
            variables: Vec::new(),
            folder: None,
            stdin: Stdin::Terminal,
            limits: Limits::TEST,
            settle: SETTLE,
            pace: Pace::Usual,
            counts_work: false,
            seed: None,
            calendar: None,
            is_date_chosen: false,
            is_verbatim: false,
        }
    }

    pub(super) fn calendar_with(&self, seed: Seed) -> Duration {
        self.calendar.unwrap_or_else(|| seed.calendar())
    }

    /// Where it runs, as it sees that itself.
    fn folder_inside(&self, run_dir: &RunDir) -> PathBuf {
        self.folder.clone().unwrap_or_else(|| run_dir.test_dir().folder_inside())
    }
}

/// Both ends of a program's standard streams.
pub(super) struct Wiring {
    terminal: Option<Terminal>,
    feed: Feed,
    pub streams: Vec<Stream>,
    pub theirs: [OwnedFd; 3],
}

impl Host {
    pub fn start(&self, test_dir: &TestDir, start: &Start) -> Result<Console, LaunchError> {
        self.start_in(
            test_dir.run_dir().map_err(LaunchError::during("make a temporary folder"))?,
            start,
        )
    }

    pub(crate) fn start_in(&self, run_dir: RunDir, start: &Start) -> Result<Console, LaunchError> {
        let clock =
            self.make_clock(&run_dir, start).map_err(LaunchError::during("make a clock"))?;
        let Wiring { terminal, feed, streams, theirs } =
            Wiring::new(start).map_err(LaunchError::during("open a terminal"))?;
        let meter = Meter::new(&run_dir, start.limits);
        let tree = self.launch(&run_dir, start, theirs.each_ref().map(AsFd::as_fd))?;
        let has_mattered = clock.is_none() && start.is_date_chosen;
        Ok(Console {
            tree,
            terminal,
            feed,
            streams,
            clock,
            meter,
            limits: start.limits,
            has_exact_turns: self.has_exact_turns(),
            settle: start.settle,
            state: None,
            allowance: start.limits.output.try_into().unwrap_or(i64::MAX),
            waited: Duration::ZERO,
            input_has_ended: false,
            time: time::ClockState::new(start.pace, start.is_date_chosen),
            real_time: RealTime { has_mattered, ..RealTime::default() },
            run_dir,
        })
    }

    pub(super) fn make_clock(&self, run_dir: &RunDir, start: &Start) -> io::Result<Option<Clock>> {
        let Some(seed) = start.seed.filter(|_| self.has_virtual_clock()) else { return Ok(None) };
        let calendar = start.calendar_with(seed);
        let (mut clock, test_dir) =
            (Clock::create(run_dir.clock(), seed, calendar)?, run_dir.test_dir());
        if start.counts_work {
            clock.count_work()?;
        }
        // The files in a folder of the user's are not ours to change.
        if start.folder.as_ref().is_none_or(|it| it.starts_with(test_dir.folder_inside())) {
            let folders = [test_dir.folder(), run_dir.temporary()].map(PathBuf::from);
            clock.date_files(FileTimes::new(folders, test_dir.created(), run_dir.is_first()))?;
        }
        Ok(Some(clock))
    }

    /// Starts a confined program on descriptors of the caller's, who then also watches its limits.
    pub fn launch(
        &self,
        run_dir: &RunDir,
        start: &Start,
        stdio: [BorrowedFd; 3],
    ) -> Result<Tree, LaunchError> {
        let not_found = || LaunchError::Program(rustix::io::Errno::NOENT.into());
        let name = start.words.first().ok_or_else(not_found)?;
        let program = match name.contains('/') {
            true => PathBuf::from(name),
            false => self.sandbox().toolchain().find(name).ok_or_else(not_found)?,
        };
        let words: Vec<OsString> = start.words.iter().map(OsString::from).collect();
        let launch = Launch {
            program: &program,
            words: &words,
            environment: &self.environment(run_dir, start),
            folder: &start.folder_inside(run_dir),
            stdio,
            on_terminal: rustix::termios::isatty(stdio[0]),
            replayable_as: start.seed.map(Seed::process_id),
            held_open: scratch::janitor_pipe(),
            is_cold: self.options.cold,
        };
        if let Some(tree) = self.launch_warm(run_dir, start, &launch) {
            return Ok(tree);
        }
        match run_dir.launch(&launch, &start.limits) {
            // A shell would run a script that has no `#!` line itself.
            Err(LaunchError::Program(error)) if error.raw_os_error() == Some(libc::ENOEXEC) => {
                let words = [&["sh".into(), program.clone().into()], &words[1..]].concat();
                let launch = Launch { program: "/bin/sh".as_ref(), words: &words, ..launch };
                run_dir.launch(&launch, &start.limits)
            }
            launched => launched,
        }
    }

    fn environment(&self, run_dir: &RunDir, start: &Start) -> Vec<(OsString, OsString)> {
        let (sandbox, temporary) = (self.sandbox(), run_dir.temporary_inside());
        let support = sandbox.support_inside();
        let mut all: Vec<(OsString, OsString)> = Vec::new();
        let mut set = |name: &str, value: OsString| {
            all.retain(|(earlier, _)| earlier != name);
            all.push((name.into(), value));
        };
        set("PATH", sandbox.toolchain().search_path());
        set("HOME", start.folder_inside(run_dir).into());
        set("TMPDIR", temporary.clone().into());
        for (name, value) in
            [("LANG", os::LOCALE), ("TERM", "xterm"), ("TZ", "UTC"), ("USER", "student")]
        {
            set(name, value.into());
        }
        for (name, value) in language::variables(&support, &temporary, &start.limits, start.seed) {
            set(name, value.into());
        }
        // Our library comes before the sanitizer's. A leak check that can't run would end a sound
        // program with an error.
        let leaks = if sandbox.allows_leak_checks() { "" } else { ":detect_leaks=0" };
        set("ASAN_OPTIONS", format!("verify_asan_link_order=0{leaks}").into());
        let has_clock = run_dir.clock().exists();
        // Without namespaces, the library makes the temporary folder stand in for /dev/shm.
        let needs_stand_in =
            self.can_preload() && !matches!(sandbox.level(), Level::Full | Level::Off);
        if has_clock {
            set("GRADELINE_CLOCK", run_dir.clock_inside().into());
        }
        if needs_stand_in {
            set("GRADELINE_SHM", temporary.into());
        }
        if has_clock || needs_stand_in {
            set("LD_PRELOAD", support.join(clock::PRELOAD_NAME).into());
        }
        for (name, value) in &start.variables {
            set(name, value.into());
        }
        all
    }
}

impl Wiring {
    pub(super) fn new(start: &Start) -> io::Result<Self> {
        let Stdin::Piped(content) = &start.stdin else {
            let terminal = Terminal::open()?;
            let side = || terminal.program_side().try_clone_to_owned();
            let theirs = [side()?, side()?, side()?];
            let (feed, mut stream) =
                (Feed::keyboard(terminal.our_side()?), Stream::new(terminal.our_side()?)?);
            if start.is_verbatim {
                terminal.stop_echo()?;
                stream.verbatim = Some(Vec::new());
            }
            return Ok(Self { terminal: Some(terminal), feed, streams: vec![stream], theirs });
        };
        let pipe = || io::pipe().map(|(from, to)| (OwnedFd::from(from), OwnedFd::from(to)));
        let (input, output, errors) = (pipe()?, pipe()?, pipe()?);
        Ok(Self {
            terminal: None,
            feed: Feed::pipe(input.1, content.clone())?,
            streams: vec![Stream::new(output.0)?, Stream::new(errors.0)?],
            theirs: [input.0, output.1, errors.1],
        })
    }
}
