//! Each site's download, in every form that an instructor may have it.

use super::*;

/// Checks that `entries` read alike zipped, unpacked and wrapped, and returns the unpacked class.
fn read_in_every_form(site: Site, entries: &Entries, expected: &[&str]) -> Class {
    let paths: Vec<String> = entries.iter().map(|(path, _)| format!("wrapper/{path}")).collect();
    let mut wrapped: Vec<_> = paths.iter().zip(entries).map(|(p, (_, b))| (&**p, *b)).collect();
    wrapped.push(("__MACOSX/wrapper/._a_1_2_game.py", b""));
    let scratch = Scratch::new(&[
        ("flat.zip", &zip(entries)),
        ("wrapped.zip", &zip(&wrapped)),
        ("downloads/submissions.zip", &zip(entries)),
    ]);
    write(&scratch.path("unpacked"), entries);
    write(&scratch.path("wrapped"), &wrapped);
    let unpacked = scratch.class("unpacked");
    for form in ["flat.zip", "wrapped.zip", "downloads", "unpacked", "wrapped"] {
        let class = scratch.class(form);
        assert_eq!(summaries(&class), expected, "{form}");
        assert_eq!(class.site, Some(site));
        assert_eq!(class.not_understood.len(), unpacked.not_understood.len());
        assert!(class.submissions.iter().all(|found| found.origin == scratch.path(form)));
    }
    unpacked
}

fn names(class: &Class) -> Vec<&str> {
    class.submissions.iter().map(|found| found.student.name.as_deref().unwrap_or("-")).collect()
}

fn late(class: &Class) -> Vec<&str> {
    class.submissions.iter().filter(|found| found.student.late).map(|found| &*found.id).collect()
}

#[test]
fn canvas() {
    let class = read_in_every_form(
        Site::Canvas,
        &[
            ("studenta_11_901_game-1.py", b"a"),
            ("studenta_11_902_data_1_2_x.txt", b"d"),
            ("élève_b_LATE_12_903_game-123e4567-e89b-12d3-a456-426614174000.py", b"b"),
            ("studentc_late_13_904_work.zip", &zip(&[("work/game.py", b"c")])),
            ("studentd_14_text.html", b"typed"),
            ("studente_15_1000_game.py", b"later"),
            ("studente_15_999_game.py", b"earlier"),
            ("LATE_anon_Xy3Zq_905_game.py", b"x"),
            ("notes.txt", b""),
        ],
        &[
            "11: data_1_2_x.txt=d game.py=a",
            "12: game.py=b",
            "13: game.py=c",
            "14! it holds no uploaded file, only text or a link",
            "15: game.py=later",
            "Xy3Zq: game.py=x",
        ],
    );
    assert_eq!(names(&class), ["studenta", "élève_b", "studentc", "studentd", "studente", "-"]);
    assert_eq!((late(&class), strays(&class)), (vec!["12", "13", "Xy3Zq"], vec!["notes.txt"]));
}

#[test]
fn moodle() {
    let class = read_in_every_form(
        Site::Moodle,
        &[
            ("Student A_21_assignsubmission_file/game.py", b"a"),
            ("Student A_21_assignsubmission_file/lib/x.py", b"x"),
            ("Student A_21_assignsubmission_onlinetext/onlinetext.html", b"t"),
            ("Élève B_22_assignsubmission_file_/work.zip", &zip(&[("game.py", b"b")])),
            ("Student C_23_assignsubmission_file_game.py", b"c"),
            ("Student C_23_assignsubmission_file___init__.py", b"i"),
            ("Default group_assignsubmission_file/game.py", b"g"),
        ],
        &[
            "21: game.py=a lib/x.py=x onlinetext/onlinetext.html=t",
            "22: game.py=b",
            "23: __init__.py=i game.py=c",
            "Default group: game.py=g",
        ],
    );
    assert_eq!(names(&class), ["Student A", "Élève B", "Student C", "Default group"]);
}

#[test]
fn gradescope() {
    let metadata = "---
submission_1:
  :submitters:
  - :name: Student A
    :sid: '0031'
    :email: a@example.com
  - :name: Élève B
    :sid:
    :email: b@example.com
  :created_at: 2025-01-02 03:04:05.000000000 Z
  :results:
    score: 1.0
...
submission_2:
  :submitters:
  - :name: Student C
    :sid: 33
submission_9:
  :submitters: []
";
    let class = read_in_every_form(
        Site::Gradescope,
        &[
            ("assignment_7_export/submission_metadata.yml", metadata.as_bytes()),
            ("assignment_7_export/submission_1/game.py", b"ab"),
            ("assignment_7_export/submission_2/w.zip", &zip(&[("game.py", b"c")])),
            ("assignment_7_export/submission_3/game.py", b"?"),
        ],
        &[
            "0031: game.py=ab",
            "33: game.py=c",
            "b@example.com: game.py=ab",
            "submission_3: game.py=?",
        ],
    );
    assert_eq!(names(&class), ["Student A", "Student C", "Élève B", "-"]);
    assert_eq!(strays(&class), ["assignment_7_export/submission_9"]);
}

#[test]
fn gradescope_with_its_metadata_as_csv() {
    let metadata = "\u{feff}First Name,Last Name,SID,Email,Submission ID,Lateness (H:M:S)\r\n\
        Student,A,31,a@example.com,1,00:00:00\r\nStudent,B,32,,2,00:10:00\r\nStudent,C,33,,,\r\n";
    let class = read_in_every_form(
        Site::Gradescope,
        &[
            ("submission_metadata.csv", metadata.as_bytes()),
            ("submission_1/game.py", b"a"),
            ("submission_2/game.py", b"b"),
        ],
        &["31: game.py=a", "32: game.py=b"],
    );
    assert_eq!((names(&class), late(&class)), (vec!["Student A", "Student B"], vec!["32"]));
}

#[test]
fn blackboard() {
    let note = "Name: Élève B (s_b)\r\n\r\nFiles:\r\n\tOriginal filename: game.py\r\n\
        \tFilename: Lab_1_s_b_attempt_2025-01-02-03-04-05_67616d65.py\r\n";
    let class = read_in_every_form(
        Site::Blackboard,
        &[
            ("Lab_1_s_a_attempt_2025-01-01-00-00-00_game.py", b"first"),
            ("Lab_1_s_a_attempt_2025-01-03-00-00-00_game(1).py", b"last"),
            ("Lab_1_s_b_attempt_2025-01-02-03-04-05.txt", note.as_bytes()),
            ("Lab_1_s_b_attempt_2025-01-02-03-04-05_67616d65.py", b"b"),
            ("Lab_1_s_c_poging_2025-01-02-03-04-05_w.zip", &zip(&[("game.py", b"c")])),
        ],
        &["s_a: game.py=last", "s_b: game.py=b", "s_c: game.py=c"],
    );
    assert_eq!(names(&class), ["-", "Élève B", "-"]);
    assert_eq!(strays(&class), ["Lab_1_s_a_attempt_2025-01-01-00-00-00_game.py"]);
}

#[test]
fn one_name_that_looks_like_a_sites_does_not_hide_a_plain_class() {
    let scratch =
        Scratch::new(&[("a.py", b"a"), ("b.py", b"b"), ("c.py", b"c"), ("d_2025_1_lab.py", b"d")]);
    let class = scratch.class("");
    assert_eq!((class.site, class.submissions.len()), (None, 4));
}

#[test]
fn a_number_in_a_canvas_name_is_told_from_one_in_a_files() {
    for (entries, people) in [
        ("owl_1_310_8801_game.py elk_1_320_8802_game.py", "owl_1=310 elk_1=320"),
        ("owl_2_310_8801_game.py", "owl_2=310"),
        ("owl_2_310_text.html", "owl_2=310"),
        ("owl_2024_310_8801_game.py owl_2024_310_8802_a.py", "owl_2024=310"),
        ("owl_2024_310_8801_game.py kim_7_8790_game.py", "owl_2024=310 kim=7"),
        ("kim_31_8801_2_game.py", "kim=31"),
        ("kim_310_8801_20250001_game.py", "kim=310"),
        ("kim_31_8801_20250001_game.py lee_32_8790_game.py", "kim=31 lee=32"),
        ("kim_31_8801_90001_game.py kim_31_8802_90001_a.py", "kim=31"),
        ("kim_31_8801_game.py lee_31_8802_game.py", "kim=31-kim lee=31-lee"),
    ] {
        let entries: Vec<_> = entries.split(' ').map(|name| (name, &b""[..])).collect();
        let class = Scratch::new(&entries).class("");
        let found = names(&class).into_iter().zip(&class.submissions);
        let found: Vec<_> = found.map(|(name, it)| format!("{name}={}", it.id)).collect();
        assert_eq!(found.join(" "), people);
    }
}

#[test]
fn canvas_marks_come_off_classes_makefiles_and_data() {
    let scratch = Scratch::new(&[
        ("a_1_1_Shop-1.java", b"s"),
        ("a_1_2_Item (1)-2.java", b"i"),
        ("b_2_3_Makefile-1", b"shop.o"),
        ("b_2_4_shop-3.c", b"c"),
        ("c_3_5_game-1.py", b"'stock.csv' 'map-2.txt'"),
        ("c_3_6_stock-1.csv", b"s"),
        ("c_3_7_map-2.txt", b"m"),
        ("d_4_8_game.py", b"g"),
        ("d_4_9_unnamed-1.txt", b"u"),
    ]);
    let expected = [
        "1: Item.java=i Shop.java=s",
        "2: Makefile=shop.o shop.c=c",
        "3: game.py='stock.csv' 'map-2.txt' map-2.txt=m stock.csv=s",
        "4: game.py=g unnamed-1.txt=u unnamed.txt=u",
    ];
    assert_eq!(summaries(&scratch.class("")), expected);
}

#[test]
fn brightspace() {
    let class = read_in_every_form(
        Site::Brightspace,
        &[
            ("index.html", b""),
            ("41-7 - Student A - Sep 30, 2025 1159 PM/game.py", b"first"),
            ("41-7 - Student A - Sep 30, 2025 1159 PM/rules.py", b"r"),
            ("41-7 - Student A - Sep 30, 2025 1159 PM/draft.py", b"d"),
            ("41-7 - Student A - Oct 1, 2025 1201 AM/game.py", b"import rules"),
            ("42-7 - Élève - B - Oct 1, 2025 900 AM - game.py", b"first"),
            ("42-7 - Élève - B - Oct 1, 2025 1000 AM - w.zip", &zip(&[("game.py", b"b")])),
            ("43-7 - Student C - 01_10_2025 900/game.py", b"c"),
            ("43-7 - Student C - 02_09_2025 900/game.py", b"c"),
        ],
        &[
            "41: game.py=import rules rules.py=r",
            "42: game.py=b",
            "43! the time \"01_10_2025 900\" can't be read, so the last attempt is unknown",
        ],
    );
    assert_eq!(names(&class), ["Student A", "Élève - B", "Student C"]);
    assert_eq!(class.submissions[0].student.handed_in.as_deref(), Some("2025-10-01T00:01:00"));
    assert!(strays(&class).is_empty());
}

#[test]
fn clones_keep_their_names_and_gain_logins() {
    let scratch = Scratch::new(&[
        ("lab-1-submissions/lab-1-mary-ann/game.py", b""),
        ("lab-1-submissions/lab-1-mary-jo/game.py", b""),
        ("clones/cs-lab-ann/.git/HEAD", b""),
        ("clones/cs-lab-bo-b/.git/HEAD", b""),
        ("plain/lab-ann/game.py", b""),
        ("plain/lab-bo/game.py", b""),
    ]);
    let logins = |name| -> Vec<String> {
        scratch.class(name).submissions.into_iter().flat_map(|it| it.student.logins).collect()
    };
    assert_eq!(logins("lab-1-submissions"), ["mary-ann", "mary-jo"]);
    assert_eq!(logins("clones"), ["ann", "bo-b"]);
    assert!(logins("plain").is_empty());
}
