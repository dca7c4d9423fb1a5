//! Folders, files and zips, alone and in a class.

use std::os::unix::fs::PermissionsExt;

use super::*;

#[test]
fn a_folder_with_nothing_to_change_is_used_in_place() {
    let scratch = Scratch::new(&[("a/game.py", b"1"), ("a/lib/x.py", b"2"), ("a/old.zip", b"?")]);
    for name in ["a", "a/", "a/.", "a/lib/.."] {
        let submission = scratch.one(name);
        assert_eq!((submission.id.as_str(), submission.folder), ("a", Ok(scratch.path("a"))));
    }
}

#[test]
fn a_name_is_restored_in_a_copy_and_only_when_it_is_wanted() {
    let scratch = Scratch::new(&[
        ("a/game-2.py", b"old"),
        ("a/game-10.py", b"import helper"),
        ("a/helper-1.py", b"h"),
        ("a/level-1.txt", b"l"),
        ("a/part-1.py", b"p"),
        ("b/game.py", b"kept"),
        ("b/game-1.py", b"copy"),
    ]);
    assert_eq!(
        summary(&scratch.one("a")),
        "a: game-2.py=old game.py=import helper helper.py=h level-1.txt=l part-1.py=p"
    );
    assert!(scratch.path("a/game-10.py").exists() && !scratch.path("a/game.py").exists());
    assert_eq!(summary(&scratch.one("b")), "b: game-1.py=copy game.py=kept");
}

#[test]
fn a_class_folder_may_mix_folders_files_and_zips() {
    let nested = zip(&[("outer/inner.zip", &zip(&[("project/game (1).py", b"c")]))]);
    let scratch = Scratch::new(&[
        ("a/game.py", b"a"),
        ("a.zip", &zip(&[("game.py", b"again")])),
        ("b.py", b"b"),
        ("c.ZIP", &nested),
        ("d/work.zip", &zip(&[("d/game.py", b"d"), ("__MACOSX/d/._game.py", b"")])),
        ("d/report.txt", b"r"),
        ("README.md", b""),
        (".vscode/settings.json", b""),
        (".DS_Store", b""),
    ]);
    let class = scratch.class("");
    let expected = ["a: game.py=a", "a.zip: game.py=again", "b: game.py=b", "c: game.py=c"];
    assert_eq!(summaries(&class)[..4], expected);
    assert_eq!(summaries(&class)[4..], ["d: game.py=d report.txt=r"]);
    assert_eq!(strays(&class), [".vscode", "README.md"]);
    assert_eq!((class.site, &class.submissions[2].origin), (None, &scratch.path("b.py")));
}

#[test]
fn a_wrapper_around_a_class_is_told_from_a_class_of_one() {
    let two: &Entries = &[("all/a/game.py", b"a"), ("all/b/game.py", b"b")];
    let mut scratch = Scratch::new(&[("class.zip", &zip(two))]);
    write(&scratch.path("two"), two);
    write(&scratch.path("one"), &[("a/lib/game.py", b"a"), ("a/test/check.py", b"t")]);
    write(&scratch.path("deep"), &[("a/project/game.py", b"a")]);
    for name in ["class.zip", "two"] {
        assert_eq!(summaries(&scratch.class(name)), ["a: game.py=a", "b: game.py=b"]);
    }
    assert!(scratch.class("class.zip").submissions[0].in_download);
    assert_eq!(summaries(&scratch.class("one")), ["a: lib/game.py=a test/check.py=t"]);
    assert_eq!(summaries(&scratch.class("deep")), ["a: project/game.py=a"]);

    write(&scratch.path(""), &[("lib.zip", &zip(&[("project/lib/game.rb", b"r")]))]);
    scratch.expected = vec!["lib/game.rb".to_owned()];
    assert_eq!(summary(&scratch.one("lib.zip")), "lib: lib/game.rb=r");
}

#[test]
fn names_read_alike_however_they_were_stored() {
    let unflagged = |stored: &[u8]| {
        let stand_in = "#".repeat(stored.len());
        let paths = [format!("{stand_in}\\game.py"), "b\\game.py".to_owned()];
        patched(zip(&[(&paths[0], b"1"), (&paths[1], b"2")]), stand_in.as_bytes(), stored)
    };
    let scratch = Scratch::new(&[
        ("utf8.zip", &unflagged("élève".as_bytes())),
        ("cp437.zip", &unflagged(b"\x82l\x8ave")),
        ("nfd.zip", &unflagged("e\u{301}le\u{300}ve".as_bytes())),
        ("disk/e\u{301}le\u{300}ve/game.py", b"1"),
        ("disk/b/game.py", b"2"),
    ]);
    for name in ["utf8.zip", "cp437.zip", "nfd.zip", "disk"] {
        assert_eq!(summaries(&scratch.class(name)), ["b: game.py=2", "élève: game.py=1"], "{name}");
    }
}

#[test]
fn two_paths_of_one_name_get_different_ids() {
    let scratch = Scratch::new(&[("a/work/game.py", b"a"), ("b/work/game.py", b"b")]);
    let paths = [scratch.path("a/work"), scratch.path("b/work")];
    let found = from_paths(&paths, &[], scratch.staging.path()).unwrap();
    assert_eq!([summary(&found[0]), summary(&found[1])], ["work: game.py=a", "work-2: game.py=b"]);
}

#[test]
fn tools_folders_are_left_out_and_scripts_stay_runnable() {
    let entries: &Entries =
        &[("game.py", b"#!"), ("venv/pyvenv.cfg", b""), ("venv/x.py", b""), (".git/HEAD", b"")];
    let scratch = Scratch::new(&[("a.zip", &zip(entries))]);
    let submission = scratch.one("a.zip");
    assert_eq!(summary(&submission), "a: game.py=#!");
    assert_eq!(submission.notes, ["venv was left out: it is a tool's own folder."]);
    let script = submission.folder.unwrap().join("game.py");
    assert_eq!(script.metadata().unwrap().permissions().mode() & 0o777, 0o755);
}

#[test]
fn a_zip_beside_a_program_never_replaces_or_damages_it() {
    let mut scratch = Scratch::new(&[
        ("a/game.py", b"new"),
        ("a/backup.zip", &zip(&[("game.py", b"old"), ("words.py", b"w")])),
        ("a/torn.zip", b"PK"),
    ]);
    scratch.expected.push("words.py".to_owned());
    assert_eq!(summary(&scratch.one("a")), "a: backup.zip game.py=new torn.zip words.py=w");
}
