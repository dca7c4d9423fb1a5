//! What must hold for this crate's private readers, whatever the bytes. The command's own
//! `fuzzing` module lists these among its targets.

use std::collections::BTreeSet;

use gradeline_console::language::Language::{self, Java, Python, Ruby};
use gradeline_text::yaml::Document;

use crate::authoring::from_model::reads;
use crate::check50::config::Config;
use crate::compare::calls::example::Example;
pub use crate::compare::fuzzing::printed_answers;
use crate::compare::{self, Cases, Recorded};
use crate::mutants::{Constants, Marked, Source, rewordings};
pub use crate::prepare::compiled::fuzzing::compiled_layout;
use crate::prepare::notebook;
use crate::source_check::SourceCheck;
use crate::submission::tokens;
pub use crate::suite::fuzzing::suite_events;
use crate::value::{Equality, Likeness, Value, literal};

const LANGUAGES: [Language; 3] = [Python, Ruby, Java];

/// A literal that is written out reads back as an equal value.
pub fn literal(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for language in LANGUAGES {
        let Some(value) = literal::parse(&text, language) else { continue };
        let written = value.source(language);
        let again = literal::parse(&written, language).expect(&written);
        let equality = Equality { language, tolerance: None, forgives_rounding: false };
        if equality.compare(&value, &value) == Likeness::Same {
            assert!(equality.compare(&value, &again) == Likeness::Same, "{language:?}: {written}");
        }
    }
    let decoded = serde_json::from_slice(bytes).ok().and_then(|json| Value::decode(&json));
    decoded.iter().for_each(|value| drop(LANGUAGES.map(|language| value.source(language))));
}

/// An example call that is filled with its own values is still a call.
pub fn example_call(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let own = BTreeSet::from(["f", "g", "Box", "add"].map(str::to_owned));
    for language in LANGUAGES {
        let Some(example) = Example::parse(&text, language, &own) else { continue };
        let filled = example.with(&example.values());
        assert!(Example::parse(&filled, language, &own).is_some(), "{language:?}: {filled}");
        (0..example.holes.len()).for_each(|at| drop(example.giving_argument(at)));
    }
}

/// A file's name on the first line, and then its text, for every reader of source code.
pub fn source_code(bytes: &[u8]) {
    let Some(end) = bytes.iter().position(|byte| *byte == b'\n') else { return };
    let (name, bytes) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end + 1..]);
    let text = gradeline_text::decode(bytes).0;
    let tokens = tokens::of(&name, &text);
    assert!(tokens.iter().all(|it| text.get(it.span.clone()).is_some()));
    assert!(tokens.is_sorted_by(|one, next| one.span.end <= next.span.start));
    let files = [(name.to_string(), text)];
    source_checks(&files);
    compare::fuzzing::source(&files);
    Source::parse(&name, bytes).into_iter().for_each(model_source);
}

/// With every rule on, each finding points at a line of the file.
fn source_checks(files: &[(String, String); 1]) {
    let names = |names: &str| names.split(' ').map(str::to_owned).collect();
    let check = SourceCheck {
        functions: vec![("fee".into(), Some(1)), ("Box.add".into(), None)],
        docstrings: true,
        header_comment: true,
        max_method_lines: Some(1),
        forbidden_imports: names("random os.path java.util set"),
        forbidden_calls: names("max print puts os.system System.exit sort"),
        ..SourceCheck::default()
    };
    let lines = 1..=files[0].1.split(['\n', '\r']).count();
    for finding in check.findings(files, files.clone()) {
        assert!(finding.line.is_none_or(|line| lines.contains(&(line as usize))), "{finding:?}");
    }
}

fn model_source(source: Source) {
    for (line, templates) in reads::in_source(&source) {
        assert!(line <= source.text.lines().count() && !templates.is_empty());
    }
    for mutant in source.mutants() {
        assert!((1..=source.text.lines().count()).contains(&mutant.line));
        drop((mutant.applied_to(&source), mutant.changed_line(&source)));
    }
    let sources = [source];
    drop((sources[0].functions(), sources[0].calls_of(&sources)));
    drop((rewordings(&sources), Constants::of(&sources)));
    assert!(!reads::arguments(&sources, &[]).is_empty());
    Marked::each(&sources).for_each(drop);
}

/// The cases in a kit, or in the cache. What a kit is given, it can read.
pub fn stored_cases(bytes: &[u8]) {
    if let Err(refusal) = Recorded::parse(&String::from_utf8_lossy(bytes)) {
        assert!(refusal.starts_with("these cases"));
    }
    let cached: Vec<Cases> = serde_json::from_slice(bytes).unwrap_or_default();
    if let Some(Ok(recorded)) = Recorded::text_of(7, &cached).map(|text| Recorded::parse(&text)) {
        assert_eq!(recorded.seed, 7);
    }
}

pub fn check50_config(bytes: &[u8]) {
    if let Err(refusal) = Document::parse(".cs50.yml", bytes).and_then(|it| Config::read(&it)) {
        assert!(refusal.to_string().contains(".cs50.yml"));
    }
}

/// Each cell starts on a line of the script, after the cell before it.
pub fn submitted_notebook(bytes: &[u8]) {
    let Ok((script, starts)) = notebook::as_script(bytes) else { return };
    assert!(starts.is_sorted_by(|one, next| one.0 < next.0 && one.1 < next.1));
    assert!(starts.iter().all(|(line, _)| *line as usize <= script.lines().count()));
}
