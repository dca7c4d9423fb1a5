//! What must hold for each reader, whatever the bytes. `fuzz/run` looks for bytes that break it,
//! and `cargo test` replays those kept in `fuzz/inputs`, as they are and with small changes.
//!
//! Where a target needs several texts, a line `%%` parts them.

mod class;
#[cfg(test)]
mod tests;

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use clap::ValueEnum;
use gradeline_console::language;
use gradeline_console::process::Status;
use gradeline_console::terminal::{Echo, Screen};
use gradeline_grade::assignment::overrides::Overrides;
use gradeline_grade::assignment::{self, Assignment};
use gradeline_grade::dialogue::{Captures, Dialogue, Input, MatchMode, Names, write};
use gradeline_grade::{fuzzing as grade, submission};
use gradeline_report::gradebook::Gradebook;
use gradeline_report::{self as report, Format, Grading};
use gradeline_results::Results;
use gradeline_results::Transcripts;
use gradeline_text::failure::Failure;
use gradeline_text::yaml;
use gradeline_verify::bank::{self, Effect, Keys, Source};
use gradeline_verify::verify::{Baseline, Project};
use tempfile::TempDir;

type Check = fn(&[u8]);

const TARGETS: &[(&str, Check)] = &[
    ("dialogue", dialogue),
    ("notation", notation),
    ("assignment", assignment),
    ("overrides", overrides),
    ("bank-js", |bytes| document("bank.ts", bytes)),
    ("bank-json", |bytes| ["a.json", "a.jsonl"].iter().for_each(|name| document(name, bytes))),
    ("bank-csv", |bytes| document("bank.csv", bytes)),
    ("bank-yaml", |bytes| document("bank.yaml", bytes)),
    ("bank-gift", |bytes| document("bank.gift", bytes)),
    ("bank-text", |bytes| document("bank.txt", bytes)),
    ("bank-xml", |bytes| document("bank.xml", bytes)),
    ("bank-package", |bytes| zipped_bank("bank.zip", bytes)),
    ("bank-workbook", |bytes| zipped_bank("bank.xlsx", bytes)),
    ("markdown", |bytes| document("lesson.md", bytes)),
    ("transcript", |bytes| document("lesson.rst", bytes)),
    ("notebook", |bytes| document("lesson.ipynb", bytes)),
    ("python", |bytes| document("lesson.py", bytes)),
    ("verify-settings", verify_settings),
    ("archive", archive),
    ("names", names),
    ("gradebook", gradebook),
    ("results", results),
    ("terminal", terminal),
    ("crash", crash),
    ("literal", grade::literal),
    ("example-call", grade::example_call),
    ("source-code", grade::source_code),
    ("compiled-layout", grade::compiled_layout),
    ("printed-answers", grade::printed_answers),
    ("stored-cases", grade::stored_cases),
    ("check50-config", grade::check50_config),
    ("suite-events", grade::suite_events),
    ("submitted-notebook", grade::submitted_notebook),
    ("metadata", class::metadata),
    ("roster", class::roster),
    ("graded-folder", class::graded_folder),
    #[cfg(feature = "review")]
    ("marks", class::marks),
    #[cfg(feature = "review")]
    ("overrides-edit", class::overrides_edit),
    ("calc", |bytes| dialogue(&[b"{{text}} <<= calc(text)>>\n%%\n", bytes].concat())),
];

/// The check that goes by this name.
pub fn target(name: &str) -> Option<Check> {
    TARGETS.iter().find(|(known, _)| *known == name).map(|(_, check)| *check)
}

/// A dialogue, then the turns that a program took.
fn dialogue(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut parts = text.split("\n%%\n");
    let source = parts.next().unwrap_or_default();
    let dialogue = match Dialogue::parse(source, &mut Names::new()) {
        Ok(dialogue) => dialogue,
        Err(problems) => return assert!(problems.iter().all(|it| it.span.end <= source.len())),
    };
    let mut captures = Captures::default();
    for (step, turn) in dialogue.steps().iter().zip(parts) {
        let fits = |mode| step.judge(turn, mode, &mut captures.clone()).is_ok();
        let (exactly, loosely) = (fits(MatchMode::Exact), fits(MatchMode::Loose));
        assert!(loosely || !exactly, "loose is stricter than exact");
        assert!(step.begins_with(turn, MatchMode::Loose, &captures) || !loosely);
        if let Ok(edit) = step.refresh(source, turn, MatchMode::Exact, &mut captures) {
            assert!(source.get(edit.range).is_some());
        }
        if let Some(Input::Line(line)) = &step.input {
            drop(line.render(&captures));
        }
    }
}

/// What a program printed, then a typed line: once recorded, they read back as themselves.
fn notation(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (printed, typed) = text.split_once("\n%%\n").unwrap_or((&text, ""));
    let typed = typed.lines().next().unwrap_or_default();
    let lines: Vec<_> = printed.split('\n').map(write::output).collect();
    let source = lines.join("\n") + &write::input(typed);
    let dialogue = Dialogue::parse(&source, &mut Names::new()).expect(&source);
    let (step, captures) = (&dialogue.steps()[0], &mut Captures::default());
    step.judge(printed, MatchMode::Exact, captures).expect(&source);
    let Some(Input::Line(line)) = &step.input else { panic!("nothing is typed in {source}") };
    assert_eq!(line.render(captures).as_deref(), Ok(typed));
}

fn assignment(bytes: &[u8]) {
    let Some(document) = accepted(yaml::Document::parse("fuzzed", bytes)) else { return };
    if leaves_folder(&document.root) {
        return;
    }
    let Some(read) = accepted(assignment::from_document(&document, &STORED.path)) else { return };
    assert!(!read.tests.is_empty());
    for test in &read.tests {
        assert!(test.points.is_finite() && test.points >= 0.0);
        assert_eq!(read.tests.iter().filter(|other| other.id == test.id).count(), 1);
        assert!(test.needs.iter().all(|id| read.tests.iter().any(|other| other.id == *id)));
    }
}

/// An assignment may name any file of the machine, and the fuzzer is to read only the samples.
fn leaves_folder(node: &yaml::Node) -> bool {
    match &node.value {
        yaml::Value::Scalar(text, _) => Path::new(text.trim())
            .components()
            .any(|part| matches!(part, Component::RootDir | Component::ParentDir)),
        yaml::Value::List(items) => items.iter().any(leaves_folder),
        yaml::Value::Map(entries) => entries.iter().any(|(_, value)| leaves_folder(value)),
    }
}

fn overrides(bytes: &[u8]) {
    let (_folder, path) = saved("overrides.yaml", bytes);
    let Some(read) = accepted(Overrides::load(&path, &STORED)) else { return };
    let most: f64 = STORED.tests.iter().map(|test| test.points).sum();
    for student in read.students.values() {
        let mut scores = student.tests.values().chain([&student.ruling]).filter_map(|it| it.score);
        assert!(scores.all(|score| (0.0..=most).contains(&score)));
    }
}

/// A bank or lesson, then an output that `--update` stores in each of its entries.
fn document(name: &str, bytes: &[u8]) {
    let (file, output) = split_last_text(bytes).unwrap_or((bytes, b"new\n"));
    let (keys, output) = (Keys::default(), String::from_utf8_lossy(output).replace('\r', ""));
    let Some(source) = accepted(Source::new(Path::new(name), file)) else { return };
    let Some(before) = accepted(bank::Document::of(&source, &keys)) else { return };
    gradeline_verify::fuzzing::page_questions(&source, &before);
    let effect = Effect::ending_in_error(&output).unwrap_or_else(|| Effect::printing(&output));
    let count = |document: &bank::Document| match document {
        bank::Document::Bank(bank) => bank.entries.len(),
        bank::Document::Lesson(blocks) => blocks.len(),
    };
    let wanted: Vec<_> = (0..count(&before)).map(|index| (index, &effect)).take(8).collect();
    let Some((new, replaced)) = bank::rewrite(&source, &before, &keys, &wanted) else { return };
    let reread = Source::new(Path::new(name), &new.bytes().unwrap()).unwrap();
    let after = bank::Document::of(&reread, &keys).unwrap();
    assert_eq!(count(&after), count(&before));
    let (bank::Document::Bank(bank), None) = (after, &effect.error) else { return };
    for index in replaced {
        let stored = &bank.entries[index].snippet.as_ref().unwrap().output;
        let is_one_longer = |long: &str, short: &str| long.strip_suffix('\n') == Some(short);
        assert!(
            *stored == output || is_one_longer(stored, &output) || is_one_longer(&output, stored),
            "{stored:?} was stored for {output:?}"
        );
    }
}

/// The same bytes as a project's settings, as pytest's, and as a baseline.
fn verify_settings(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    for name in ["gradeline.toml", "pyproject.toml"] {
        accepted(Project::parse(Path::new(name), &text, bank::Leeway::default()));
    }
    for name in ["pytest.ini", "pytest.toml"] {
        let (folder, path) = saved(name, bytes);
        // The search for settings stops at a repository's top.
        fs::create_dir(folder.path().join(".git")).unwrap();
        Project::find(Some(&path)).expect("pytest's mistakes are not ours to refuse");
    }
    accepted(Baseline::parse(bytes).map_err(Failure::Input));
}

/// A zip file, or the entries to make one of, since a changed byte would only fail a checksum.
fn zipped_bank(name: &str, bytes: &[u8]) {
    let bytes = if bytes.starts_with(b"PK") { bytes.to_vec() } else { zipped(bytes) };
    if let Some(source) = accepted(Source::new(Path::new(name), &bytes)) {
        accepted(bank::Document::of(&source, &Keys::default()));
    }
}

/// A class download.
fn archive(bytes: &[u8]) {
    let (folder, path) = saved("class.zip", bytes);
    let staging = path.with_file_name("staging");
    fs::create_dir(&staging).unwrap();
    let class = submission::from_class(&path, &[], &["game.py".into()], None, &staging);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "something was written outside");
    let Some(class) = accepted(class) else { return };
    assert!(class.submissions.is_sorted_by(|first, second| first.id < second.id));
    for submission in class.submissions {
        assert!(!submission.id.is_empty());
        submission.folder.iter().for_each(|folder| assert_links_stay_in(folder, folder));
    }
}

fn assert_links_stay_in(root: &Path, folder: &Path) {
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        assert!(entry.path().canonicalize().ok().is_none_or(|real| real.starts_with(root)));
        if entry.file_type().unwrap().is_dir() {
            assert_links_stay_in(root, &entry.path());
        }
    }
}

/// The entries of a class download.
fn names(bytes: &[u8]) {
    archive(&zipped(bytes));
}

/// Each entry is a name and the lines of its content, or `name -> target`.
fn zipped(bytes: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored = zip::CompressionMethod::Stored;
    let options = zip::write::SimpleFileOptions::default().compression_method(stored);
    for entry in String::from_utf8_lossy(bytes).split("\n%%\n") {
        let (name, content) = entry.split_once('\n').unwrap_or((entry, ""));
        if let Some((name, target)) = name.split_once(" -> ") {
            drop(zip.add_symlink(name, target, options));
        } else if zip.start_file(name, options).is_ok() {
            zip.write_all(content.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

/// A filled gradebook still reads, and filling it again changes nothing.
fn gradebook(bytes: &[u8]) {
    static RESULTS: LazyLock<Results> = LazyLock::new(|| {
        let path = in_project("tests/data/report/stored-v1/results.json");
        report::read_all(&[path], &mut Transcripts::default()).unwrap()
    });
    for scale in [false, true] {
        let (_folder, path) = saved("gradebook.csv", bytes);
        let fill = || {
            let book = accepted(Gradebook::read(&path))?;
            let column = accepted(book.column(None, &RESULTS.assignment))?;
            accepted(book.fill(&RESULTS, column, scale, &path))?;
            Some(fs::read(&path).unwrap().escape_ascii().to_string())
        };
        if let Some(once) = fill() {
            assert_eq!(fill(), Some(once));
        }
    }
}

/// Results that were accepted render in every format, and what we write of them is accepted.
fn results(bytes: &[u8]) {
    let ((_folder, path), mut transcripts) = (saved("results.json", bytes), Transcripts::default());
    let paths = [path];
    let Some(results) = accepted(report::read_all(&paths, &mut transcripts)) else { return };
    for &format in Format::value_variants() {
        let (grading, mut output) =
            (Grading { results: &results, transcripts: &transcripts }, vec![]);
        accepted(report::write(grading, format, &mut output));
        if format == Format::Json {
            fs::write(&paths[0], output).unwrap();
            report::read_all(&paths, &mut Transcripts::default()).unwrap();
        }
    }
}

/// Any split gives the same turns, which hold no control codes and are not much longer.
fn terminal(bytes: &[u8]) {
    let turns = |size: usize| {
        let (mut screen, mut turns) = (Screen::default(), Vec::new());
        for turn in bytes.split(|byte| *byte == 0) {
            turn.chunks(size).for_each(|piece| screen.write(piece));
            turns.push(screen.take());
            screen.expect(match turn.len() % 3 {
                0 => Echo::Line,
                1 => Echo::UnechoedLine("ada".into()),
                _ => Echo::Keys("y".into()),
            });
        }
        turns
    };
    let whole = turns(usize::MAX);
    assert_eq!(turns(1), whole);
    assert_eq!(turns(7), whole);
    for turn in whole {
        assert!(!turn.contains(|it: char| it.is_control() && !matches!(it, '\n' | '\t')));
        assert!(turn.chars().count() <= 81 * bytes.len());
    }
}

/// The output of a program that ended badly.
fn crash(bytes: &[u8]) {
    let output = language::without_noise(String::from_utf8_lossy(bytes).into_owned());
    assert_eq!(language::crash(&output, Status::Code(0)), None);
    assert!(language::crash(&output, Status::Signal(libc::SIGSEGV)).is_some());
    drop(language::debugger(&output));
    if let Some(crash) = language::crash(&output, Status::Code(134)) {
        let reason = gradeline_grade::reason::of_crash(&crash);
        assert!(reason.detail.is_none_or(|detail| detail.lines().count() <= 12));
        assert!(!reason.message.contains('\n'), "{:?}", reason.message);
    }
}

static STORED: LazyLock<Assignment> =
    LazyLock::new(|| assignment::load(&in_project("tests/data/assignment/stored-v1")).unwrap());

/// A refusal must blame the file, and say something.
fn accepted<T>(outcome: Result<T, Failure>) -> Option<T> {
    match &outcome {
        Err(Failure::Machine(message)) => panic!("the machine was blamed: {message}"),
        Err(Failure::Input(message)) => assert!(!message.is_empty()),
        Ok(_) => {}
    }
    outcome.ok()
}

/// What stands before the last line `%%`, and what after it.
fn split_last_text(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = bytes.windows(4).rposition(|four| four == b"\n%%\n")?;
    Some((&bytes[..=at], &bytes[at + 4..]))
}

fn saved(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join(name);
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
