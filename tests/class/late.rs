//! Late work by the day, from each source of a time.

use std::process::Command;

use crate::samples::zip;
use crate::{ASSIGNMENT, Desk, RIGHT};

const BY_THE_DAY: &str = "{due: 2026-03-01T23:59-05:00, penalty: 10%, per: 1d, most: 25%}";

fn set_rule(desk: &Desk, rule: &str) {
    desk.write("lab/assignment.yaml", ASSIGNMENT.replace("{penalty: 10%}", rule));
}

#[test]
fn a_sites_time_is_charged_by_the_day_and_an_extension_moves_the_deadline() {
    let download = zip(&[
        ("1-9 - Ada A - Mar 1, 2026 1159 PM/game.py", RIGHT),
        ("2-9 - Bo B - Mar 2, 2026 1200 AM/game.py", RIGHT),
        ("3-9 - Cy C - Mar 3, 2026 900 AM/game.py", RIGHT),
        ("4-9 - Di D - Apr 1, 2026 900 AM/game.py", RIGHT),
    ]);
    let desk = Desk::with(&[("class.zip", &download)]);
    set_rule(&desk, BY_THE_DAY);
    assert_eq!(desk.grade("--class class.zip --out out").scores(), "1=10 2=9 3=8 4=7.5");
    desk.write("out/overrides.yaml", "students: {3: {due: 2026-03-02}, 4: {due: 2026-04-01}}");
    let run = desk.grade("--class class.zip --out out");
    assert_eq!((run.reused(), run.scores().as_str()), (4, "1=10 2=9 3=9 4=10"));
    assert!(run.submission("4")["late"].is_null());
}

#[test]
fn work_that_is_late_by_an_unknown_time_waits_for_a_person() {
    let download = zip(&[("ada_1_1_game.py", RIGHT), ("bo_LATE_2_2_game.py", RIGHT)]);
    let desk = Desk::with(&[("class.zip", &download)]);
    set_rule(&desk, BY_THE_DAY);
    assert_eq!(desk.grade("--class class.zip --out out").scores(), "1=10 2=9?");
    desk.write("out/overrides.yaml", "students: {2: {handed_in: 2026-03-03 08:00}}");
    assert_eq!(desk.grade("--class class.zip --out out").scores(), "1=10 2=8");
}

#[test]
fn gradescopes_metadata_gives_the_time_the_deadline_and_an_extension() {
    let desk = Desk::with(&[("a/game.py", RIGHT)]);
    set_rule(&desk, "{penalty: 1, per: 1d}");
    let dates =
        |day| format!(r#""assignment": {{"due_date": "2026-03-0{day}T20:59:00.000000-08:00"}}"#);
    for (own_day, scores) in [(1, "a=8"), (2, "a=9"), (3, "a=10")] {
        let (all, own) = (dates(1), dates(own_day));
        let time = r#""created_at": "2026-03-03T10:00:00.000000-08:00""#;
        desk.write("metadata.json", format!(r#"{{{time}, {all}, "users": [{{{own}}}]}}"#));
        assert_eq!(desk.grade("a --metadata metadata.json").scores(), scores);
    }
    desk.write("metadata.json", r#"{"created_at": "yesterday"}"#);
    desk.grade("a --metadata metadata.json").assert_refused("\"yesterday\" is no time");
}

#[test]
#[ignore = "needs Git"]
fn a_clone_is_as_late_as_its_last_commit() {
    let desk = Desk::with(&[("class/plain/game.py", RIGHT)]);
    set_rule(&desk, BY_THE_DAY);
    for (name, time) in [("ada", "2026-03-02T04:59:30Z"), ("bo", "2026-03-02T05:00:00Z")] {
        desk.write(&format!("class/{name}/game.py"), RIGHT);
        for arguments in ["init -q", "-c user.name=a -c user.email=a@b commit -qm a --allow-empty"]
        {
            let mut git = Command::new("git");
            git.args(arguments.split(' ')).current_dir(desk.path("class").join(name));
            assert!(git.env("GIT_COMMITTER_DATE", time).status().unwrap().success());
        }
    }
    let run = desk.grade("--class class");
    assert_eq!(run.scores(), "ada=10 bo=9 plain=10");
    assert!(run.stderr.contains("no time from a site or a commit: 1"), "{}", run.stderr);
}
