//! Where turns begin and end, and what their text is.

use std::time::Duration;

use gradeline::Program;

use crate::{python, start};

#[test]
fn a_read_without_a_prompt_is_a_turn() {
    let mut game = start("a = input(); b = input(); print(b, a)");
    assert!(game.turn().is_waiting());
    assert_eq!(game.send("one").unwrap().text(), "");
    assert_eq!(game.send("two").unwrap().text(), "two one\n");
}

#[test]
fn a_long_computation_does_not_split_a_turn() {
    let game = start("print('a', end='', flush=True); sum(range(10**7)); input('b')");
    assert_eq!(game.turn().text(), "ab");
}

#[test]
fn busy_threads_do_not_split_turns() {
    let mut game = start(
        "import threading, queue
work, done = queue.Queue(), queue.Queue()
def serve():
    while True: done.put(work.get() + 1)
for _ in range(3): threading.Thread(target=serve, daemon=True).start()
def read():
    while True: work.put(int(input()))
threading.Thread(target=read, daemon=True).start()
while True: print(done.get())",
    );
    for number in 0..500 {
        assert_eq!(game.send(&number.to_string()).unwrap().text(), format!("{}\n", number + 1));
    }
}

#[test]
fn a_program_that_spins_is_not_waiting() {
    let spinning = python("print('Guess: ', end='', flush=True)\nwhile True: pass");
    let error = spinning.cpu_limit(Duration::from_millis(1500)).start().err().unwrap().to_string();
    assert!(error.contains("endless loop") || error.contains("stuck"), "{error}");
}

#[test]
fn a_flood_is_stopped() {
    let error = python("while True: print('x' * 999)").start().err().unwrap().to_string();
    assert!(error.starts_with("The program printed more than 1 MB"), "{error}");
}

#[test]
fn a_long_line_arrives_whole() {
    let mut game = start("while True: input(); print(len(input()))");
    for length in (2000..=20_000).step_by(1000) {
        let line = "é".repeat(length);
        assert_eq!(game.send(&line).unwrap().text(), "");
        assert_eq!(game.send(&line).unwrap().text(), format!("{length}\n"));
    }
}

#[test]
fn hidden_and_edited_input_leaves_no_echo() {
    let mut game =
        start("import getpass, readline; print(getpass.getpass('PIN: ')); print(input('> '))");
    assert_eq!(game.turn().text(), "PIN: ");
    assert_eq!(game.send("1234").unwrap().text(), "1234\n> ");
    assert_eq!(game.send("again").unwrap().text(), "again\n");
}

#[test]
fn a_key_needs_no_enter() {
    let mut game = start("import sys, tty; tty.setcbreak(0); print(repr(sys.stdin.read(1)))");
    assert_eq!(game.press("y").unwrap().text(), "'y'\n");
}

#[test]
fn every_read_after_ctrl_d_gets_end_of_input() {
    let mut game = start("import os; print([os.read(0, 9) for _ in range(3)])");
    assert_eq!(game.end_input().unwrap().text(), "[b'', b'', b'']\n");
    let mut game = start("while True:\n try: input()\n except EOFError: pass");
    assert!(game.end_input().unwrap_err().to_string().contains("after the end of input"));
}

#[test]
fn ctrl_c_interrupts() {
    let mut game = start("try: input('? ')\nexcept KeyboardInterrupt: print('bye')");
    assert_eq!(game.interrupt().unwrap().text(), "bye\n");
    assert_eq!(Program::new("cat").start().unwrap().interrupt().unwrap().signal(), Some(2));
}

#[test]
fn typing_after_the_end_is_an_error_that_shows_the_screen() {
    let error = start("print('done')").send("more").unwrap_err().to_string();
    assert!(error.contains("has ended") && error.ends_with("done\n"), "{error}");
}

#[test]
fn the_environment_is_clean() {
    let game = start("import os; print(os.environ['LANG'], 'CARGO' in os.environ, os.listdir())");
    assert_eq!(game.turn().text(), "C.UTF-8 False []\n");
}

#[test]
fn the_terminal_has_a_name() {
    let game = start("import os; print('named', file=open(os.ttyname(0), 'w'), flush=True)");
    assert_eq!(game.turn().text(), "named\n");
}

#[test]
fn a_missing_program_is_named() {
    let error = Program::new("no-such-program").start().err().unwrap().to_string();
    assert!(error.starts_with("no-such-program: "), "{error}");
}

#[test]
fn a_full_screen_program_shows_on_the_grid() {
    let mut game = start(
        "import curses
def play(screen):
    for column in range(2, 5):
        screen.erase(); screen.box(); screen.addstr(3, column, '@'); screen.getkey()
curses.wrapper(play)",
    );
    let (first, second) = (game.turn().clone(), game.press("l").unwrap());
    assert_eq!(first.screen()[0], format!("┌{}┐", "─".repeat(78)));
    assert_eq!(first.screen()[3], format!("│ @{:76}│", ""));
    assert_eq!(second.screen()[3], format!("│  @{:75}│", ""));
}
