//! Runs tests/browser, which plays in headless Chromium.

use std::process::Command;

fn play(script: &str) {
    let mut node = Command::new("node");
    node.arg(format!("tests/browser/{script}")).current_dir(env!("CARGO_MANIFEST_DIR"));
    let run = node.env("GRADELINE", env!("CARGO_BIN_EXE_gradeline")).output().expect("node runs");
    let said = [run.stdout, run.stderr].concat();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&said));
}

#[test]
#[ignore = "needs Chromium, Node and `npm ci`"]
fn a_host_and_two_phones_play_in_a_browser() {
    play("game.js");
}

#[test]
#[ignore = "needs Chromium, Node and `npm ci`"]
fn slips_of_the_thumb_reloads_and_deadlines_lose_nothing() {
    play("mishaps.js");
}
