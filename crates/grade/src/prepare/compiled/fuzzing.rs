//! The check of [`crate::fuzzing`] for laying out Java, C and C++. It runs none of the commands.

use std::fs;
use std::path::{Component, Path};

use gradeline_text::decode;
use gradeline_text::yaml::Document;
use serde_json::{Value, json};

use crate::assignment::{self, Assignment};
use crate::prepare::{PreparedSubmission, layout};
use crate::submission::Submission;
use crate::{Grader, Options};

thread_local! {
    /// Examining the machine takes longer than all the rest.
    static GRADER: Grader = {
        let plain = assignment_of("true", "true", &[]).unwrap();
        Grader::new(plain, Options { is_own_code: true, ..Options::default() }).unwrap()
    };
}

/// A line each for `build` and `run`, and then the files: a name, and the lines of its text. A name
/// after `+` is the assignment's. Every file stays in the folder, and no line of a source moves.
pub fn compiled_layout(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split("\n%%\n").map(|part| part.split_once('\n').unwrap_or((part, "")));
    let (build, run) = parts.next().unwrap_or_default();
    let (folder, mut laid) = (tempfile::tempdir().unwrap(), Vec::new());
    for (name, text) in parts.filter(|(name, _)| stays_inside(name)) {
        let path = folder.path().join(name);
        match name.strip_prefix('+') {
            Some(name) => laid.push(json!({name: text})),
            // Not every name can be a file's.
            None => _ = path.parent().map(fs::create_dir_all).map(|_| fs::write(&path, text)),
        }
    }
    let Some(assignment) = assignment_of(build, run, &laid) else { return };
    let grader = GRADER.with(|it| it.for_model(assignment));
    let submission = Submission {
        id: "ada".into(),
        student: Default::default(),
        origin: folder.path().into(),
        in_download: false,
        folder: Ok(folder.path().into()),
        notes: Vec::new(),
    };
    let mut prepared = PreparedSubmission::as_handed_in(&grader, &submission);
    prepared.folder = layout::root(&prepared.files, &layout::expected_names(&grader.assignment));
    super::arrange(&mut prepared, |_| {});

    assert!(prepared.renamed.iter().all(|(from, _)| prepared.files.contains(from)));
    let mut places = prepared.renamed.iter().map(|(_, to)| to).chain(prepared.rewritten.keys());
    let commands_climb = build.contains("..") || run.contains("..");
    assert!(commands_climb || places.all(|it| stays_inside(it)), "{:?}", prepared.rewritten);
    let sources = prepared.places_of_sources();
    for (place, text) in &prepared.rewritten {
        // What we write ourselves has one line.
        let Some(lines) = text.as_deref().map(line_breaks).filter(|it| *it != 1) else { continue };
        let origins = sources.iter().filter(|it| it.1 == *place);
        let mut texts = origins.filter_map(|(origin, _)| prepared.read_source(origin));
        assert!(texts.any(|bytes| line_breaks(&decode(&bytes).0) == lines), "{place}: {text:?}");
    }
}

fn assignment_of(build: &str, run: &str, files: &[Value]) -> Option<Assignment> {
    let tests = [json!({"id": "a", "dialogue": "..."})];
    let text = json!({"version": 1, "build": build, "run": run, "files": files, "tests": tests});
    let document = Document::parse("fuzzed", text.to_string().as_bytes()).ok()?;
    assignment::from_document(&document, &std::env::temp_dir().join("assignment.yaml")).ok()
}

fn stays_inside(name: &str) -> bool {
    Path::new(name).components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
}

fn line_breaks(text: &str) -> usize {
    text.matches('\n').count()
}
