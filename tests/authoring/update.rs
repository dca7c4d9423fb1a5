use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;

use serde::Deserialize;

use crate::Desk;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Update {
    program: String,
    /// The file before and after: a line starts with `-` if it goes, `+` if it comes, else a space.
    diff: String,
    options: String,
    exit: i32,
    says: String,
}

fn side(diff: &str, left_out: char, end: &str) -> String {
    let lines = diff.lines().filter(|line| !line.starts_with(left_out));
    let text: String = lines.map(|line| format!("{}{end}", line.get(1..).unwrap_or(""))).collect();
    format!("run: python3 main.py{end}{text}")
}

#[test]
fn only_the_expected_text_changes() {
    let cases: BTreeMap<String, Update> =
        serde_saphyr::from_str(include_str!("updates.yaml")).unwrap();
    let mut problems = Vec::new();
    for (name, case) in cases {
        for (bom, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let desk = Desk::new(&(bom.to_owned() + &side(&case.diff, '+', end)), &case.program);
            let said = desk.attempt(&format!("grade task model --update {}", case.options), "");
            let is_right = desk.assignment() == bom.to_owned() + &side(&case.diff, '-', end);
            let mut new_lines = case.diff.lines().filter(|line| line.starts_with('+'));
            let is_shown = new_lines.all(|line| said.stderr.contains(line))
                && said.stderr.contains(&case.says);
            if !is_right || !is_shown || said.code != case.exit {
                problems.push(format!(
                    "{name} exits {}:\n{}{}",
                    said.code,
                    desk.assignment(),
                    said.stderr
                ));
            }
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

const OLD: &str = "run: python3 main.py\ntests:\n  - id: a\n    dialogue: |\n      old";

#[test]
fn files_beside_the_assignment_are_updated_too() {
    let assignment =
        "run: python3 main.py\ntests: {id: a, stdout: {from: out.txt}, creates: {log: log.txt}}";
    let desk = Desk::new(assignment, "print('one\\nnew 2'); open('log', 'w').write('new')");
    desk.write("task/out.txt", "one\r\nold {{n:int}}\r\n");
    desk.write("task/log.txt", "old\n");
    let results = desk.run("grade task model --update --format json", "", 0).stdout;
    serde_json::from_str::<serde_json::Value>(&results).unwrap();
    assert_eq!(desk.read("task/out.txt"), "one\r\nnew {{n:int}}\r\n");
    assert_eq!(desk.read("task/log.txt"), "new\n");
    assert_eq!(desk.assignment(), assignment);
}

#[test]
fn the_encoding_and_mode_are_kept_and_a_read_only_file_is_refused() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    };
    let desk = Desk::new("", "print('né')");
    let path = desk.path("task/assignment.yaml");
    desk.write("task/assignment.yaml", utf16(OLD));
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(desk.run("grade task model --update", "", 2).stderr.contains("read-only"));
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    desk.run("grade task model --update", "", 0);
    assert_eq!(std::fs::read(&path).unwrap(), utf16(&OLD.replace("old", "né")));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn it_takes_one_model_and_no_class() {
    let desk = Desk::new(OLD, "print('new')");
    desk.run("grade task model model --update", "", 2);
    desk.run("grade task --class . --update", "", 2);
    assert_eq!(desk.assignment(), OLD);
}
