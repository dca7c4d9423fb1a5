//! Each site's download, packed and unpacked, and archives that must cost only themselves.

use std::fs;

use crate::samples::{self, Entries, zip};
use crate::{Desk, ONLY_ADA, RIGHT, Run};

/// Grades the zip, and checks that its unpacked folder gives the same.
fn grade_download(site: &str, entries: &Entries) -> Run {
    let desk = Desk::with(&[("download.zip", &zip(entries))]);
    samples::write(&desk.path("unpacked"), entries);
    let (packed, unpacked) = (desk.grade("--class download.zip"), desk.grade("--class unpacked"));
    assert!(packed.stderr.contains(&format!("a download from {site}")), "{}", packed.stderr);
    assert_eq!((packed.scores(), packed.strays()), (unpacked.scores(), unpacked.strays()));
    packed
}

#[test]
fn canvas_restores_names_opens_zips_and_takes_the_late_penalty() {
    let nested = zip(&[("lab/game.py", ONLY_ADA), ("__MACOSX/lab/._game.py", b"\0")]);
    let run = grade_download(
        "Canvas",
        &[
            ("renamedfile_11_901_game-1.py", RIGHT),
            ("wörklate_LATE_12_902_game.py", RIGHT),
            ("nestedzip_LATE_13_903_lab.zip", &nested),
            ("onlytext_14_text.html", b"<p>See my email</p>"),
            ("notes.txt", b""),
        ],
    );
    assert_eq!(run.scores(), "11=10 12=9 13=5.4 14=0?");
    assert_eq!(run.strays(), ["notes.txt"]);
    let late = run.submission("12");
    assert_eq!((&late["name"], &late["late_penalty"]), (&"wörklate".into(), &1.into()));
}

#[test]
fn moodle_gives_participant_ids() {
    let run = grade_download(
        "Moodle",
        &[
            ("Élève Un_21_assignsubmission_file/game.py", RIGHT),
            ("学生 二_22_assignsubmission_file_/game (1).py", ONLY_ADA),
        ],
    );
    assert_eq!(run.scores(), "21=10 22=6");
    assert_eq!(run.submission("22")["name"], "学生 二");
}

#[test]
fn gradescope_gives_each_member_of_a_group_the_score() {
    let metadata = "submission_1:\n  :submitters:\n  - :name: Member A\n    :sid: '031'\n  \
                    - :name: Member B\n    :email: b@example.edu\n...\n\
                    submission_2:\n  :submitters:\n  - :name: Alone\n    :sid: '33'\n";
    let run = grade_download(
        "Gradescope",
        &[
            ("assignment_7_export/submission_metadata.yml", metadata.as_bytes()),
            ("assignment_7_export/submission_1/game.py", RIGHT),
            ("assignment_7_export/submission_2/game.py", ONLY_ADA),
        ],
    );
    assert_eq!(run.scores(), "031=10 33=6 b@example.edu=10");
}

#[test]
fn blackboard_grades_the_last_attempt() {
    let earlier = "Lab_1_s_41_attempt_2025-01-02-10-00-00_game.py";
    let run = grade_download(
        "Blackboard",
        &[
            (earlier, ONLY_ADA),
            ("Lab_1_s_41_attempt_2025-01-03-09-00-00_game.py", RIGHT),
            ("Lab_1_s_41_attempt_2025-01-03-09-00-00.txt", b"Name: Two Attempts (s_41)\r\n"),
            ("Lab_1_s_42_attempt_2025-01-02-11-00-00_game.py", ONLY_ADA),
        ],
    );
    assert_eq!(run.scores(), "s_41=10 s_42=6");
    assert_eq!(run.strays(), [earlier]);
}

#[test]
fn a_damaged_or_escaping_archive_costs_only_itself_and_waits_for_a_person() {
    let desk = Desk::with(&[]);
    let outside = desk.path("escaped.py");
    let whole = zip(&[("game.py", RIGHT)]);
    let deep = (0..4).fold(whole.clone(), |inner, _| zip(&[("inner.zip", &inner)]));
    desk.write("class/absolute.zip", zip(&[(outside.to_str().unwrap(), RIGHT)]));
    desk.write("class/climbs.zip", zip(&[("game.py", RIGHT), ("../escaped.py", RIGHT)]));
    desk.write("class/cut.zip", &whole[..whole.len() / 2]);
    desk.write("class/deep.zip", deep);
    desk.write("class/other.rar", "Rar!");
    desk.write("class/whole.zip", whole);

    let run = desk.grade("--class class --out out");
    assert_eq!(run.scores(), "absolute=0? climbs=0? cut=0? deep=0? other=0? whole=10");
    assert_eq!(run.code, 1);
    assert_eq!(run.submission("climbs")["tests"][0]["reason"]["kind"], "damaged-submission");
    assert!(desk.read("out/feedback/deep.txt").contains("depth limit"));
    assert!(desk.read("out/grades.csv").contains("\ncut,,,,10,review,no,0,,\n"));
    assert!(!outside.exists());
    assert_eq!(fs::read_dir(desk.path("class")).unwrap().count(), 6);
}

#[test]
fn a_download_that_is_cut_short_is_refused_before_anything_is_written() {
    let whole = zip(&[("one_1_1_game.py", RIGHT)]);
    let desk = Desk::with(&[("download.zip", &whole[..whole.len() - 30])]);
    desk.grade("--class download.zip --out out").assert_refused("can't read the class");
    assert!(!desk.path("out").exists());
}

#[test]
fn the_command_to_reproduce_a_failure_does_so() {
    let download = zip(&[("one_1_1_game-2.py", ONLY_ADA), ("two_2_2_game.py", RIGHT)]);
    let desk = Desk::with(&[("my download.zip", &download)]);
    let failed = desk.grade("--class 'my download.zip'").submission("1")["tests"][1].take();
    let command = failed["reproduce"].as_str().unwrap().strip_prefix("gradeline ").unwrap();
    let again = desk.run(&format!("{command} --format json"));
    assert_eq!(again.submission("1")["tests"], serde_json::json!([failed]));
}
