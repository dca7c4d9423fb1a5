//! What the command does before anybody joins.

use std::fs;
use std::io::Read;
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::BANK;
use crate::harness::Server;

const GRADELINE: &str = env!("CARGO_BIN_EXE_gradeline");

const FAULTY: &str = "\
- {id: sound, code: print(1), output: 1}
- {id: mistaken, code: print(2), output: 3}
- {id: lucky, code: import random; print(random.random()), output: 0.5}
- {id: unfinished, code: print(4)}
";

fn with_faulty_bank(prepare: impl FnOnce(&mut Command) -> &mut Command) -> Server {
    let home = TempDir::new().unwrap();
    fs::write(home.path().join("bank.yaml"), FAULTY).unwrap();
    Server::spawn(prepare(Server::command(GRADELINE, home.path()).arg("bank.yaml")), home)
}

#[test]
fn snippets_that_fail_are_left_out_by_name() {
    let server = with_faulty_bank(|command| command);
    let stderr = server.stderr();
    for line in ["mistaken: wrong", "lucky: nondeterministic", "unfinished: invalid"] {
        assert!(stderr.contains(&format!("left out: {line}")), "{stderr}");
    }
    let meta = server.meta("");
    assert!(meta["total"] == 1 && meta["verified"] == true, "{meta}");
}

#[test]
fn without_python_it_plays_and_says_that_the_bank_is_unverified() {
    let server = with_faulty_bank(|command| command.env("PATH", "/nowhere"));
    assert!(server.stderr().contains("the bank is unverified: no Python found"));
    let meta = server.meta("");
    assert!(meta["total"] == 3 && meta["verified"] == false, "{meta}");
}

#[test]
fn a_named_python_has_to_work() {
    let home = TempDir::new().unwrap();
    let mut host = Server::command(GRADELINE, home.path());
    host.args([BANK, "--port", "0", "--python", "/no/python"]);
    host.assert().code(3).stderr(contains("can't use /no/python"));
}

#[test]
fn with_no_bank_it_plays_the_whole_of_ours() {
    let server = Server::start(&[]);
    assert!(!server.stderr().contains("left out"), "{}", server.stderr());
    let meta = server.meta("");
    assert!(meta["total"].as_u64() >= Some(175) && meta["verified"] == true, "{meta}");
}

#[test]
fn it_prints_a_qr_code_and_stops_at_ctrl_c() {
    let mut server = Server::start(&[BANK]);
    kill_process(Pid::from_child(&server.process), Signal::INT).unwrap();
    let mut code = String::new();
    server.stdout.read_to_string(&mut code).unwrap();
    assert!(code.lines().count() > 12 && code.chars().all(|c| "█▀▄ \n".contains(c)), "{code}");
    assert!(server.process.wait().unwrap().success());
}

#[test]
fn a_port_or_a_folder_in_use_is_named() {
    let server = Server::start(&[BANK]);
    let port = server.port.to_string();
    for (args, words) in [
        (&["--port", &port][..], format!("can't listen on 127.0.0.1:{port}")),
        (&["--port", "0", "--state", "gradeline/host"], "is using gradeline/host".to_owned()),
    ] {
        let mut second = Server::command(GRADELINE, &server.path(""));
        second.arg(BANK).args(args).assert().code(2).stderr(contains(words));
    }
}

#[test]
fn a_bank_with_nothing_to_play_is_refused() {
    let home = TempDir::new().unwrap();
    let bank = format!("- {{id: long, code: print('x' * 1001), output: {}}}", "x".repeat(1001));
    fs::write(home.path().join("bank.yaml"), bank).unwrap();
    let host = |bank| Server::command(GRADELINE, home.path()).args([bank, "--port", "0"]).assert();
    host("bank.yaml")
        .code(2)
        .stderr(contains("left out: long: its output is longer"))
        .stderr(contains("no snippet left to play"));
    host("missing.yaml").code(2).stderr(contains("missing.yaml"));
}
