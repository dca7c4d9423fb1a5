//! The files of a graded class, and what course sites and people add to them.

use std::fs;
use std::path::PathBuf;

use gradeline_grade::assignment::{self, overrides::Overrides};
use gradeline_grade::graded::{GradedClass, Record};
use gradeline_grade::submission::Metadata;
use gradeline_report::roster::Roster;
use gradeline_results::Student;
use tempfile::TempDir;

use super::{accepted, in_project, saved};

pub(super) fn metadata(bytes: &[u8]) {
    let (_folder, path) = saved("submission_metadata.json", bytes);
    if let Some(read) = accepted(Metadata::read(&path)) {
        assert!(read.due().is_none_or(|due| assignment::Moment::parse(due).is_some()));
        let _ = read.extension();
    }
}

pub(super) fn roster(bytes: &[u8]) {
    let (_folder, path) = saved("roster.csv", bytes);
    let Some(roster) = accepted(Roster::read(&path)) else { return };
    let mut student = Student::default();
    assert!(roster.identify("lab-ada", &mut student) || student.logins.is_empty());
}

/// A copy of the stored class beside its assignment, and the path of its results.
fn course() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let top = folder.path().canonicalize().unwrap();
    for (from, to) in [("greeter", "lab"), ("graded-v1", "out")] {
        fs::create_dir(top.join(to)).unwrap();
        for entry in fs::read_dir(in_project("tests/data/class").join(from)).unwrap().flatten() {
            fs::copy(entry.path(), top.join(to).join(entry.file_name())).unwrap();
        }
    }
    (folder, top.join("out"))
}

/// The journal if it starts as one, and otherwise `grading.json`.
pub(super) fn graded_folder(bytes: &[u8]) {
    let (_folder, out) = course();
    let is_journal = bytes.starts_with(br#"{"gradeline"#);
    fs::write(out.join(if is_journal { "progress.jsonl" } else { "grading.json" }), bytes).unwrap();
    let Some(Some(record)) = accepted(Record::read(&out)) else { return };
    // Not the one that the record names, which may be any file of the machine.
    let assignment = assignment::load(&out.with_file_name("lab")).unwrap();
    if let Some(mut class) = accepted(GradedClass::new(&out, record, assignment)) {
        accepted(class.score(&Overrides::default(), &|_| true));
    }
}

/// A table of marks is taken whole or not at all, and leaves overrides that can be read.
#[cfg(feature = "review")]
pub(super) fn marks(bytes: &[u8]) {
    let (_folder, out) = course();
    let (table, overrides) = (out.with_file_name("marks.csv"), out.join("overrides.yaml"));
    fs::write(&table, bytes).unwrap();
    let before = fs::read(&overrides).unwrap();
    if accepted(gradeline_review::import_marks(&out, &table)).is_none() {
        return assert_eq!(fs::read(&overrides).unwrap(), before);
    }
    Overrides::load(&overrides, &assignment::load(&out.with_file_name("lab")).unwrap()).unwrap();
}

/// An overrides file, then a comment. The review page saves an edit only if it reads back as meant,
/// so the edit may fail. With nothing to change, it must change nothing.
#[cfg(feature = "review")]
pub(super) fn overrides_edit(bytes: &[u8]) {
    use gradeline_review::overrides_file::{to_json, with_content};
    use gradeline_text::yaml::Document;
    use serde_json::{Value, json};

    let (file, comment) = super::split_last_text(bytes).unwrap_or((bytes, b"new"));
    let Some(document) = accepted(Document::parse("overrides.yaml", file)) else { return };
    let content = to_json(&document.root);
    let Some(students) = content["students"].as_object() else { return };
    assert!(with_content(&document, &content).is_none_or(|text| text == document.text));
    let comment = String::from_utf8_lossy(comment);
    for id in students.keys().map(String::as_str).chain([&*comment]) {
        for value in [json!({"comment": comment, "tests": {"a": "1"}}), Value::Null] {
            let mut wanted = content.clone();
            wanted["students"][id] = value;
            let text = with_content(&document, &wanted).unwrap_or_default();
            accepted(Document::parse("overrides.yaml", text.as_bytes()));
        }
    }
}
