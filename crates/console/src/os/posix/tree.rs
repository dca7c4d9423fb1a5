//! A program as a process group. A process that leaves the group, and whose parent then ends, is
//! out of our reach.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use rustix::termios::{self, QueueSelector};

use super::listing::{self, Process};
use super::start::{Watchdog, start_program};
use crate::limits::Limits;
use crate::os::backend::ProcessTree;
use crate::os::launch::{Exit, Launch, LaunchError, Status};
use crate::os::snapshot::{Snapshot, Thread};

/// Running `ps` is slow, so its answer stands for this long.
const SAMPLE_PERIOD: Duration = Duration::from_millis(80);
const RETRY_PAUSE: Duration = Duration::from_millis(2);

pub(super) struct ProcessGroup {
    /// It is reaped last, so that its id, which is the group's, goes to nobody else before.
    leader: Pid,
    watchdog: Option<Watchdog>,
    /// A thread writes to it when the leader has ended.
    ended: Arc<(PipeReader, PipeWriter)>,
    terminal: Option<OwnedFd>,
    exit: Option<Exit>,
    sample: Mutex<Sample>,
}

struct Sample {
    taken: Instant,
    snapshot: Snapshot,
    cpu: Duration,
    /// How many samples in a row found nothing that can run.
    times_at_rest: u32,
}

impl ProcessGroup {
    pub(super) fn launch(launch: &Launch, limits: &Limits) -> Result<Self, LaunchError> {
        let failed = LaunchError::during("watch the program");
        let ended = Arc::new(io::pipe().map_err(&failed)?);
        let terminal = launch.on_terminal.then(|| launch.stdio[0].try_clone_to_owned());
        let terminal = terminal.transpose().map_err(&failed)?;
        let watchdog = Watchdog::start(launch.held_open).map_err(&failed)?;
        let leader = start_program(launch, limits)?;
        let guarded = watchdog.guard(leader);
        let sample = Mutex::new(Sample::of(&[], 0));
        let tree = Self { leader, watchdog: Some(watchdog), ended, terminal, exit: None, sample };
        let ended = Arc::clone(&tree.ended);
        let waiter = move || {
            await_end(leader);
            (&ended.1).write_all(&[0])
        };
        guarded.and_then(|()| thread::Builder::new().spawn(waiter)).map_err(&failed)?;
        Ok(tree)
    }

    /// Empty if `ps` fails, as it may when the machine has no process to spare.
    fn family(&self) -> Vec<Process> {
        listing::family(self.leader.as_raw_nonzero().get(), listing::all().unwrap_or_default())
    }

    fn sample(&self) -> MutexGuard<'_, Sample> {
        let mut sample = self.sample.lock().unwrap_or_else(PoisonError::into_inner);
        if sample.taken.elapsed() >= SAMPLE_PERIOD {
            *sample = Sample::of(&self.family(), sample.times_at_rest);
        }
        sample
    }

    fn kill_group(&self) {
        // Fails if all of it is dead already.
        let _ = rustix::process::kill_process_group(self.leader, Signal::KILL);
    }
}

impl ProcessTree for ProcessGroup {
    fn ended(&self) -> BorrowedFd<'_> {
        self.ended.0.as_fd()
    }

    fn wait(&mut self) -> io::Result<Exit> {
        if let Some(exit) = self.exit {
            return Ok(exit);
        }
        await_end(self.leader);
        self.kill_group();
        self.watchdog = None;
        Ok(*self.exit.insert(reap(self.leader)?))
    }

    fn kill(&mut self) -> io::Result<Exit> {
        if self.watchdog.is_some() {
            // While their parents live, which is how we know those that left the group.
            for thread in Sample::of(&self.family(), 0).snapshot.threads {
                thread.signal(Signal::KILL);
            }
            self.kill_group();
            while !has_ended(self.leader, WaitIdOptions::NOHANG) {
                thread::sleep(RETRY_PAUSE);
                // On macOS a session's leader does not end until its output has been read.
                if let Some(terminal) = &self.terminal {
                    let _ = termios::tcflush(terminal, QueueSelector::OFlush);
                }
            }
        }
        self.wait()
    }

    fn snapshot(&self) -> Snapshot {
        self.sample().snapshot.clone()
    }

    /// `ps` sees one process after another, so a single sample may miss work that is passed on.
    fn at_rest(&self) -> Option<Snapshot> {
        let sample = self.sample();
        (sample.times_at_rest >= 2).then(|| sample.snapshot.clone())
    }

    fn cpu(&self, _: &Snapshot) -> Duration {
        self.sample().cpu
    }

    /// We can't see what is shared, so this is the least that it can be.
    fn distinct_memory(&self, snapshot: &Snapshot) -> Option<u64> {
        snapshot.threads.iter().map(|thread| thread.memory).max()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

impl Sample {
    fn of(family: &[Process], times_at_rest_before: u32) -> Self {
        let thread = |&Process { pid, state, memory, .. }: &Process| Thread {
            pid,
            tid: pid,
            own_tid: pid,
            state,
            memory,
            ..Thread::default()
        };
        let threads: Vec<_> = family.iter().map(thread).collect();
        let is_at_rest =
            threads.iter().all(Thread::is_at_rest) && !threads.iter().all(Thread::is_dead);
        Self {
            taken: Instant::now(),
            snapshot: Snapshot { threads, ..Snapshot::default() },
            cpu: family.iter().map(|process| process.cpu).sum(),
            times_at_rest: if is_at_rest { times_at_rest_before.saturating_add(1) } else { 0 },
        }
    }
}

fn await_end(pid: Pid) {
    while !has_ended(pid, WaitIdOptions::empty()) {
        thread::sleep(RETRY_PAUSE);
    }
}

/// Leaves the process to be reaped. macOS also reports one that has only stopped.
fn has_ended(pid: Pid, options: WaitIdOptions) -> bool {
    let options = options | WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
    match retry_on_intr(|| rustix::process::waitid(WaitId::Pid(pid), options)) {
        Ok(status) => status.is_some_and(|it| it.exited() || it.killed() || it.dumped()),
        Err(_) => true,
    }
}

fn reap(pid: Pid) -> io::Result<Exit> {
    let mut status = 0;
    // SAFETY: all zeroes is a valid `rusage`, and both pointers are to locals.
    let (reaped, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(pid.as_raw_nonzero().get(), &mut status, 0, &mut usage), usage)
    };
    if reaped < 0 {
        return Err(io::Error::last_os_error());
    }
    let duration = |time: libc::timeval| {
        Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
    };
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok(Exit { status: Status::of_wait(status), cpu, peak_memory: 0 })
}
