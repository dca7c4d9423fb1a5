//! What the command does before anybody joins.

use std::fs;
use std::io::Read;

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::BANK;
use crate::harness::Server;

const GRADELINE: &str = env!("CARGO_BIN_EXE_gradeline");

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
