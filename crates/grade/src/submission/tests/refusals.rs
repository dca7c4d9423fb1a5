//! What is refused, and that it costs nobody else.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use super::*;

/// Changes a field in the first entry of a zip's table of contents.
fn with_table_field(mut bytes: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let at = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap() + offset;
    bytes[at..at + value.len()].copy_from_slice(value);
    bytes
}

#[test]
fn a_bad_archive_costs_only_itself_and_leaves_nothing_behind() {
    const FLAGS: usize = 8;
    const CHECKSUM: usize = 16;
    const SIZE: usize = 24;
    let good = || zip(&[("game.py", b"print('hello')")]);
    let nested = (0..3).fold(good(), |inner, _| zip(&[("inner.zip", &inner)]));
    let names: Vec<String> = (0..=allowance::SUBMISSION_ENTRIES).map(|n| format!("{n}/")).collect();
    let mut crowded = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in names {
        crowded.add_directory(name, SimpleFileOptions::default()).unwrap();
    }
    let cases = [
        (zip(&[("game.py", b""), ("../escaped", b"")]), "leads outside"),
        (zip(&[("a\\..\\..\\escaped", b"")]), "leads outside"),
        (zip(&[("/escaped", b"")]), "leads outside"),
        (zip(&[("C:\\escaped", b"")]), "leads outside"),
        (zip(&[(&"a/".repeat(5000), b"")]), "depth limit of 32"),
        (zip(&[(&"a".repeat(300), b"")]), "no file can have"),
        (zip(&[("a", b"file"), ("a/game.py", b"")]), "two things named a"),
        (nested, "depth limit of 3"),
        (crowded.finish().unwrap().into_inner(), "limit of 20000 files"),
        (with_table_field(good(), SIZE, &(300_u32 << 20).to_le_bytes()), "limit of 256 MB"),
        (with_table_field(good(), SIZE, &3_u32.to_le_bytes()), "game.py: "),
        (with_table_field(good(), CHECKSUM, &[1, 2, 3, 4]), "checksum"),
        (with_table_field(good(), FLAGS, &[1]), "encrypted"),
        (good()[..60].to_vec(), "damaged or no zip"),
        (Vec::new(), "damaged or no zip"),
    ];
    for (bytes, reason) in cases {
        let scratch = Scratch::new(&[("bad.zip", &bytes), ("good/game.py", b"1")]);
        let found = summaries(&scratch.class(""));
        assert!(found[0].starts_with("bad! ") && found[0].contains(reason), "{reason}: {found:?}");
        assert_eq!(found[1], "good: game.py=1");
        assert_eq!(fs::read_dir(scratch.staging.path()).unwrap().count(), 0);
    }
}

#[test]
fn an_escaping_path_in_a_download_costs_at_most_its_student() {
    let entries: &Entries =
        &[("a/game.py", b"a"), ("a/../../x", b""), ("b/game.py", b"b"), ("../y.py", b"")];
    let scratch = Scratch::new(&[("class.zip", &zip(entries))]);
    let class = scratch.class("class.zip");
    let damaged = "a! the path a/../../x leads outside the archive's folder";
    assert_eq!(summaries(&class), [damaged, "b: game.py=b"]);
    assert_eq!(strays(&class), ["../y.py"]);
}

#[test]
fn only_links_that_stay_inside_are_kept() {
    let scratch = Scratch::new(&[("class/a/src/main.py", b"1"), ("secret", b"s")]);
    let absolute = scratch.path("secret").display().to_string();
    let links = [
        ("game.py", "src/main.py"),
        ("src/again.py", "../game.py"),
        ("absolute", &absolute),
        ("up", "../../secret"),
        ("through", "src/../../../secret"),
    ];
    let mut packed = zip::ZipWriter::new(Cursor::new(Vec::new()));
    packed.start_file("src/main.py", SimpleFileOptions::default()).unwrap();
    packed.write_all(b"1").unwrap();
    for (name, target) in links {
        symlink(target, scratch.path("class/a").join(name)).unwrap();
        packed.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
    }
    fs::write(scratch.path("class/b.zip"), packed.finish().unwrap().into_inner()).unwrap();
    symlink("..", scratch.path("class/c")).unwrap();

    let class = scratch.class("class");
    let files = "game.py=1 src/again.py=1 src/main.py=1";
    assert_eq!(summaries(&class), [format!("a: {files}"), format!("b: {files}")]);
    assert_eq!(class.submissions[0].notes.len(), 3);
    assert_eq!(strays(&class), ["c"]);
}

#[test]
fn an_archive_of_another_kind_is_left_to_a_person() {
    let scratch = Scratch::new(&[("a.rar", b"Rar!"), ("b/game.py", b"b"), ("b/old.7z", b"7")]);
    let damaged = "a! a.rar: only zip archives are opened; unpack this one by hand";
    assert_eq!(summaries(&scratch.class("")), [damaged, "b: game.py=b old.7z=7"]);
}

#[test]
fn a_missing_or_damaged_class_is_the_users_mistake() {
    let scratch = Scratch::new(&[("class.zip", b"<html>")]);
    for name in ["class.zip", "absent"] {
        let failure =
            from_class(&scratch.path(name), &[], &[], None, scratch.staging.path()).unwrap_err();
        assert!(matches!(failure, Failure::Input(message) if message.contains(name)));
    }
}
