use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Desk, finish};

const EMPTY: &str = "run: python3 main.py\ntests: []\n";
const GREETER: &str = "print('Hello,', input('Name: '))";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Recording {
    program: String,
    options: String,
    /// `{answer}` is the next line that the program, given `--answers`, says is right.
    input: String,
    /// The new test, after its id, unless that depends on the seed.
    test: Option<String>,
    exit: i32,
    says: String,
}

#[test]
fn games_become_tests() {
    let cases: BTreeMap<String, Recording> =
        serde_saphyr::from_str(include_str!("recordings.yaml")).unwrap();
    let mut problems = Vec::new();
    for (name, case) in cases {
        let desk = Desk::new(EMPTY, &case.program);
        let mut input = case.input.clone();
        if input.contains("{answer}") {
            let told = desk.run("record task model --dry-run -- --answers", "", 0).stderr;
            input = told.lines().fold(input, |input, line| input.replacen("{answer}", line, 1));
        }
        let said = desk.attempt(&format!("record task model {}", case.options), &input);
        let test = input.lines().fold(said.stdout.clone(), |test, line| {
            test.replace(&format!("FILL_IN(\"{line}\")"), "FILL_IN(...)")
        });
        let is_right =
            case.test.is_none_or(|it| test == format!("- id: recorded-1\n{}", indented(&it)));
        if !is_right || said.code != case.exit || !said.stderr.contains(&case.says) {
            problems.push(format!("{name} exits {}:\n{}{}", said.code, said.stdout, said.stderr));
        } else if case.exit == 0 {
            desk.run("grade task model --seed 77", "", 0);
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}

#[test]
fn a_person_plays_on_a_terminal_that_no_escape_code_reaches() {
    let program = "import random\n\
        a, b = random.randint(1, 99), random.randint(1, 99)\n\
        print('\\x1b]0;title\\x07\\x1b[31mReady\\x1b[0m')\n\
        print('Right' if int(input(f'Add {a} and {b}: ')) == a + b else 'Wrong')\n\
        input('Again? ')";
    let desk = Desk::new(EMPTY, program);
    let mut session = desk.on_terminal("record task model --id adds");
    let (before, question) = session.exp_regex(r"Add \d+ and \d+: ").unwrap();
    assert!(before.contains("Ready") && !before.contains(['\x1b', '\x07']), "{before:?}");
    let sum: u32 = question.split([' ', ':']).filter_map(|it| it.parse::<u32>().ok()).sum();
    session.send_line(&sum.to_string()).unwrap();
    session.exp_regex(r"Right\s+Again\? ").unwrap();
    session.send_control('d').unwrap();
    assert!(finish(session, 0).contains("the model passes it on 3 seeds"));
    assert!(
        desk.assignment().contains("Add {{n1:int}} and {{n2:int}}: <<= n1 + n2>>\n      Right\n")
    );
    desk.run("grade task model --only adds --seed 5", "", 0);
}

#[test]
fn ctrl_c_on_the_terminal_writes_nothing() {
    let desk = Desk::new(EMPTY, GREETER);
    let mut session = desk.on_terminal("record task model");
    session.exp_string("Name: ").unwrap();
    session.send_control('c').unwrap();
    session.exp_eof().unwrap();
    assert_eq!(desk.assignment(), EMPTY);
}

#[test]
fn the_test_is_added_and_no_other_byte_changes() {
    let new = "- id: new\n  dialogue: |\n    Name: <<Ada>>\n    Hello, Ada\n";
    let layouts = [
        (
            "run: python3 main.py\ntests:\n- id: a\n  stdout: |\n    # text\n",
            "\n",
            "\n# Late.\nlate: {penalty: 1}\n",
            "",
        ),
        (
            "\u{feff}run: python3 main.py\r\ntests:  # all\r\n    - {id: a, exit: 0}\r\n",
            "\r\n",
            "...\r\n",
            "    ",
        ),
        ("tests:\n", "", "run: python3 main.py", "  "),
    ];
    for (before, gap, after, margin) in layouts {
        let desk = Desk::new(&format!("{before}{after}"), GREETER);
        desk.run("record task model --id new", "Ada\r\n", 0);
        let end = if before.contains('\r') { "\r\n" } else { "\n" };
        let added: String = new.lines().map(|line| format!("{margin}{line}{end}")).collect();
        assert_eq!(desk.assignment(), format!("{before}{gap}{added}{after}"));
    }
}

#[test]
fn an_assignment_needs_no_tests_yet_and_ids_count_up() {
    let desk = Desk::new("run: python3 main.py", GREETER);
    desk.run("record task model", "Ada\n", 0);
    assert!(desk.run("record task model", "Bo\n", 0).stdout.starts_with("- id: recorded-2\n"));
    assert!(desk.run("grade task model", "", 0).stdout.contains("Score: 2/2"));
}

#[test]
fn a_refusal_leaves_the_file_alone() {
    let one = "run: python3 main.py\ntests:\n  - {id: a, exit: 0}\n";
    let refusals = [
        (one, GREETER, "--id a", "there is a test `a` already"),
        (one, GREETER, "--think soon", "expected a duration"),
        (one, "1 / 0", "", "the model failed. The program crashed with ZeroDivisionError"),
        (
            "run: python3 main.py\ntests: [{id: a, exit: 0}]\n",
            GREETER,
            "",
            "lines that start with `- `",
        ),
        ("tests: []\n", GREETER, "", "the key `run` is missing"),
    ];
    for (assignment, program, options, why) in refusals {
        let desk = Desk::new(assignment, program);
        let said = desk.run(&format!("record task model {options}"), "Ada\n", 2);
        assert!(said.stderr.contains(why), "{}", said.stderr);
        assert_eq!(desk.assignment(), assignment);
    }
    let desk = Desk::new(one, GREETER);
    assert!(desk.run("record task model", &"x".repeat(70_000), 2).stderr.contains("limit"));
    desk.run("record task model --dry-run", "Ada\n", 0);
    assert_eq!(desk.assignment(), one);
}
