//! Runs that are held at their third student: killed there, or watched on a terminal.

use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Stdio;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::fs::{CWD, Mode};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::{ASSIGNMENT, Desk, ONLY_ADA, RIGHT};

const OPTIONS: &str = "--class class --out out --jobs 1";
const PATIENCE: Duration = Duration::from_secs(120);

/// The program of `c` first reads the named pipe `gate/pipe`.
fn gated_class() -> Desk {
    let desk =
        Desk::with(&[("class/a.py", RIGHT), ("class/b.py", ONLY_ADA), ("class/d.py", RIGHT)]);
    let (gate, pipe) = (desk.path("gate"), desk.path("gate/pipe"));
    fs::create_dir(&gate).unwrap();
    rustix::fs::mkfifoat(CWD, &pipe, Mode::from(0o644)).unwrap();
    desk.write("class/c.py", [format!("open({pipe:?}).read()\n").as_bytes(), RIGHT].concat());
    let keys = format!("allow: {{read: [{gate:?}]}}\nlimits: {{wall: 120s}}\n");
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}{keys}"));
    desk
}

/// Returns once that program waits. It goes on when the file is closed; later ones don't wait.
fn hold_at_gate(desk: &Desk) -> File {
    let (pipe, (sender, receiver)) = (desk.path("gate/pipe"), mpsc::channel());
    thread::spawn(move || sender.send(File::options().write(true).open(pipe).unwrap()));
    let held = receiver.recv_timeout(PATIENCE).expect("the third program starts");
    fs::remove_file(desk.path("gate/pipe")).unwrap();
    desk.write("gate/pipe", "");
    held
}

fn finishes_after(signal: Signal) {
    let desk = gated_class();
    let mut command = desk.command(&format!("grade lab {OPTIONS}"));
    let mut first = command.process_group(0).stdout(Stdio::null()).spawn().unwrap();
    let _held = hold_at_gate(&desk);
    let meanwhile = desk.grade(OPTIONS);
    // To the whole group, as a terminal sends Ctrl-C.
    kill_process_group(Pid::from_child(&first), signal).unwrap();
    assert_eq!(first.wait().unwrap().signal(), Some(signal.as_raw()));
    meanwhile.assert_refused("another gradeline is writing");
    desk.run("report out").assert_refused("run the same `gradeline grade` command again");

    let resumed = desk.grade(OPTIONS);
    assert_eq!((resumed.reused(), resumed.scores().as_str()), (2, "a=10 b=6 c=10 d=10"));
    assert_eq!(desk.read("out/results.json"), desk.grade("--class class").stdout);
}

#[test]
fn the_same_command_finishes_after_ctrl_c() {
    finishes_after(Signal::INT);
}

#[test]
fn the_same_command_finishes_after_kill_9() {
    finishes_after(Signal::KILL);
}

#[test]
fn a_terminal_shows_progress_and_a_pipe_does_not() {
    let desk = gated_class();
    let mut command = desk.command(&format!("grade lab {OPTIONS}"));
    command.env("TERM", "xterm");
    let timeout = Some(PATIENCE.as_millis() as u64);
    let mut terminal = rexpect::session::spawn_command(command, timeout).unwrap();
    let held = hold_at_gate(&desk);
    terminal.exp_regex(r"Grading [^\n]*2/4").unwrap();
    drop(held);
    assert!(terminal.exp_eof().unwrap().contains("Mean 9, median 10"));
    assert_eq!(desk.grade("--class class").stderr, "");
}

#[test]
fn tests_that_the_deadline_cuts_off_wait_for_a_person() {
    let desk = Desk::with(&[("a/game.py", b"while True: pass")]);
    desk.write("lab/assignment.yaml", format!("{ASSIGNMENT}limits: {{wall: 1.1s}}"));
    let run = desk.grade("a --deadline 1 --jobs 1");
    assert_eq!(run.scores(), "a=0?");
    assert_eq!(run.submission("a")["tests"][1]["reason"]["kind"], "not-observed");
}
