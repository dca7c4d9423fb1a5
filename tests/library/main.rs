//! The player library's readers of text and its explorer, each tried by a player in `players.py`.

#[test]
fn reads_times_and_prompts_and_finds_a_way_in() {
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("gradeline");
    command.args(["grade", "tests/library", "tests/library/maze.py"]);
    let is_posix = std::env::var_os("GRADELINE_BACKEND").is_some_and(|name| name == "posix");
    command.args(is_posix.then_some("--sandbox=limits"));
    command.assert().success().stdout(predicates::str::contains("4/4"));
}
