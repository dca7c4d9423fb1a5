//! One small game in each language: it asks, sleeps, rolls and tells the time.

use std::process::Command;

use gradeline::Program;
use tempfile::TempDir;

use crate::seconds;

fn source(name: &str) -> String {
    format!("{}/fixtures/programs/dice/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// Checks every turn, and gives the roll.
fn play(program: &Program, seed: u64) -> String {
    let mut game = program.clone().seed(seed).start().unwrap();
    assert_eq!(game.turn().text(), "Name: ");
    assert_eq!(game.wait(seconds(600)).unwrap().text(), "");
    let turn = game.send("Zoë").unwrap();
    let roll = turn.text().split(' ').nth(2).unwrap_or_default().to_owned();
    assert_eq!(turn.text(), format!("Zoë rolls {roll} after 630 s\nAgain? "));
    let last = game.send("no").unwrap();
    assert_eq!((last.text(), last.exit_code()), ("Bye\n", Some(0)));
    roll
}

fn replays(program: &Program) {
    let rolls = [1, 1, 2].map(|seed| play(program, seed));
    assert!(rolls[0] == rolls[1] && rolls[0] != rolls[2], "{rolls:?}");
}

fn compiled(compiler: &str, name: &str) -> (Program, TempDir) {
    let folder = TempDir::new().unwrap();
    let program = folder.path().join("dice");
    assert!(
        Command::new(compiler)
            .arg(source(name))
            .arg("-o")
            .arg(&program)
            .status()
            .unwrap()
            .success()
    );
    (Program::new(program), folder)
}

#[test]
fn python() {
    replays(&Program::new("python3").args([source("dice.py")]));
}

#[test]
fn python_behind_a_wrapper_script() {
    replays(&Program::new("sh").args(["-c", "python3 \"$0\" | cat; true", &source("dice.py")]));
}

#[test]
fn shell() {
    replays(&Program::new("sh").args([source("dice.sh")]));
}

#[test]
fn c() {
    replays(&compiled("cc", "dice.c").0);
}

#[test]
fn rust() {
    replays(&compiled("rustc", "dice.rs").0);
}

#[test]
#[ignore = "needs Ruby"]
fn ruby() {
    replays(&Program::new("ruby").args([source("dice.rb")]));
}

#[test]
#[ignore = "needs Node"]
fn node() {
    replays(&Program::new("node").args([source("dice.js")]));
}

#[test]
#[ignore = "needs Node"]
fn node_readline_echoes_by_itself_and_answers_from_a_timer() {
    let script = "const io = readline.createInterface({input: process.stdin, output: process.stdout});
        const ask = () => io.question('> ', line => setTimeout(() => { console.log(line + '!'); ask() }, 2000));
        ask()";
    let mut game = Program::new("node").args(["-e", script]).start().unwrap();
    assert_eq!(game.turn().text(), "> ");
    for word in ["one", "two"] {
        assert_eq!(game.send(word).unwrap().text(), format!("{word}!\n> "));
    }
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_sleeps_take_their_time_and_no_more() {
    let script = "t = Time.now; 100.times { sleep 0.5; sleep 0 }; puts (Time.now - t).round(2)";
    assert_eq!(Program::new("ruby").args(["-e", script]).start().unwrap().turn().text(), "50.0\n");
}

#[test]
#[ignore = "needs Java"]
fn java() {
    play(&Program::new("java").args([source("Dice.java")]).cpu_limit(seconds(30)), 1);
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_reline_gets_its_cursor_query_answered() {
    let script = "require 'reline'; 2.times { puts Reline.readline('> ').upcase }";
    let mut game = Program::new("ruby").args(["-e", script]).start().unwrap();
    assert_eq!(game.turn().text(), "> ");
    assert_eq!(game.send("one").unwrap().text(), "ONE\n> ");
    assert_eq!(game.send("two").unwrap().text(), "TWO\n");
}

#[test]
#[ignore = "needs Ruby"]
fn ruby_threads_timeouts_warnings_and_gems() {
    let script = "require 'timeout'; require 'prime'; A = 1; A = 2; warn 'mine'
        Thread.new { sleep 5; puts 'tick' }
        begin; Timeout.timeout(10) { print '? '; gets }; rescue Timeout::Error; puts 7.prime?; end";
    let mut game = Program::new("ruby").args(["-e", script]).start().unwrap();
    assert_eq!(game.turn().text(), "mine\n? ");
    assert_eq!(game.wait(seconds(9)).unwrap().text(), "tick\n");
    assert_eq!(game.wait(seconds(2)).unwrap().text(), "true\n");
}
