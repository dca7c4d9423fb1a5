//! The player library's readers of text, which need no program.

#[test]
fn reads_times_menus_and_pauses() {
    let mut python = assert_cmd::Command::new("python3");
    python
        .args(["-B", "tests/library/reading.py"])
        .env("PYTHONPATH", "crates/grade/src/player/python");
    python.assert().success();
}
