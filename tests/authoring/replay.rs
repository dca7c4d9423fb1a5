use serde_json::Value;

use crate::{Desk, finish};

const ASSIGNMENT: &str = "run: python3 main.py
tests:
  - {id: wrong, dialogue: \"...\\n<<Ada>>\\nBye\"}
  - {id: right, dialogue: \"...\\n<<Ada>>\\n...\"}
  - {id: rare, repeat: 50, dialogue: \"{{n:int}}\\n...\\n<<Ada>>\\n...\", assert: n % 10}
  - {id: long, player: 'players.py:play'}
  - {id: style, source: {header_comment: true}}
";
const PROGRAM: &str = "import random
print(random.randrange(10**9))
for number in range(2000):
    print('line', number)
print('\\x1b]0;title\\x07\\x1b[1mHello', input('Name: '), '\\u202e')";

fn desk() -> Desk {
    let desk = Desk::new(ASSIGNMENT, PROGRAM);
    desk.write("task/players.py", "def play(game):\n    game.start()\n    game.send('Bo')\n");
    desk
}

fn graded(desk: &Desk, options: &str) -> Value {
    let said = desk.attempt(&format!("grade task model --format json {options}"), "");
    serde_json::from_str::<Value>(&said.stdout).unwrap()["submissions"][0]["tests"][0].take()
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap()
}

#[test]
fn the_reproducing_command_replays_the_same_run() {
    let desk = desk();
    let test = graded(&desk, "--only wrong --seed 9");
    let command = test["reproduce"].as_str().unwrap().replace("gradeline grade", "replay");
    let shown = desk.run(&command, "", 1).stdout;
    let printed = test["transcript"][0]["output"].as_str().unwrap();
    assert!(shown.starts_with(&format!("{printed}«Ada»\nHello Ada \\u{{202e}}\n")), "{shown}");
    assert!(shown.contains(test["reason"]["message"].as_str().unwrap().split('"').next().unwrap()));
    assert_ne!(
        first_line(&desk.run("replay task model --only wrong", "", 1).stdout),
        first_line(&shown)
    );
}

#[test]
fn nothing_is_cut_from_the_transcript() {
    let desk = desk();
    assert!(!graded(&desk, "--only long").to_string().contains("line 1000\\n"));
    assert_eq!(
        desk.run("replay task model --test long", "", 0).stdout.matches("\nline ").count(),
        2000
    );
}

#[test]
fn the_keyboard_gets_the_run_that_failed() {
    let desk = desk();
    let test = graded(&desk, "--only rare");
    let round = test["transcript"][0]["note"].as_str().unwrap().split(' ').nth(1).unwrap();
    let said =
        desk.run(&format!("replay task model --only rare --keyboard --round {round}"), "Cy\n", 0);
    assert_eq!(
        first_line(&said.stdout),
        first_line(test["transcript"][1]["output"].as_str().unwrap())
    );
    assert!(said.stdout.contains("Name: Cy\nHello Cy") && said.stderr.contains("exit code 0"));
}

#[test]
fn an_instructor_plays_a_copy_on_a_terminal_while_time_passes() {
    let program = "import threading\n\
        open('main.py', 'w').close()\n\
        threading.Timer(0.3, print, ['\\x1b]0;title\\x07Hurry']).start()\n\
        print(1 // int(input('Number: ')))";
    let desk = desk();
    desk.write("class/bo/main.py", program);
    desk.write("class/cy/main.py", "");
    let mut session = desk.on_terminal("replay task --class class --student bo --keyboard");
    session.exp_string("Number: ").unwrap();
    assert_eq!(session.exp_string("Hurry").unwrap(), "");
    session.send_line("0").unwrap();
    assert!(finish(session, 1).contains("The program crashed with ZeroDivisionError"));
    assert_eq!(desk.read("class/bo/main.py"), program);
}

#[test]
fn it_says_what_to_choose() {
    let desk = desk();
    for (line, why) in [
        ("replay task model", "the tests are wrong, right"),
        ("replay task model --only absent", "there is no test `absent`"),
        ("replay task model model --only right", "--student"),
        ("replay task model --only style --keyboard", "runs no program"),
    ] {
        assert!(desk.run(line, "", 2).stderr.contains(why), "{line}");
    }
}
