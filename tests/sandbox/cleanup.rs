//! Nothing is left behind, however the grader ends.

use std::fs::{self, File};
use std::io::Read;

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use rustix::fs::{CWD, FileType, Mode};
use rustix::process::{Pid, Signal};
use serde_json::json;

use crate::machine::*;

/// A daemon holds a pipe open, so the pipe's end shows its death.
const DAEMON: &str = "import os, signal, sys
open('litter', 'w').close()
if not os.fork():
    os.setsid()
    if os.fork(): os._exit(0)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    os.write(os.open(sys.argv[1], os.O_WRONLY), b'!')
os.read(os.pipe()[0], 1)";

fn check(level: &[&str], signal: Signal) {
    let site = Site::new(THIS);
    let pipe = site.path("pipe");
    rustix::fs::mknodat(CWD, &pipe, FileType::Fifo, Mode::empty(), 0).unwrap();
    rustix::fs::chmod(&pipe, Mode::from_raw_mode(0o666)).unwrap();
    site.write("private/class/ada/main.py", DAEMON);
    let tests =
        json!([{"id": "t", "args": [pipe], "dialogue": "done", "limits": {"wall": "600s"}}]);
    site.assign(
        &json!({"version": 1, "run": "python3 main.py", "allow": {"write": pipe}, "tests": tests}),
    );
    let removals = inotify::init(CreateFlags::CLOEXEC).unwrap();
    inotify::add_watch(&removals, site.path("tmp"), WatchFlags::DELETE).unwrap();
    let mut grader =
        site.spawn(&[&["grade", "private/assignment", "private/class/ada"], level].concat());
    let mut daemon = File::open(&pipe).unwrap();
    daemon.read_exact(&mut [0]).unwrap();

    rustix::process::kill_process_group(Pid::from_child(&grader), signal).unwrap();
    assert!(!grader.wait().unwrap().success());
    assert_eq!(daemon.read(&mut [0]).unwrap(), 0);
    assert!(File::from(removals).read(&mut [0; 4096]).unwrap() > 0);
    assert_eq!(fs::read_dir(site.path("tmp")).unwrap().count(), 0);
}

#[test]
fn after_ctrl_c() {
    check(&[], Signal::INT);
}

#[test]
fn after_kill_9() {
    check(&[], Signal::KILL);
}

#[test]
fn after_kill_9_without_namespaces() {
    check(&["--sandbox=off"], Signal::KILL);
}
