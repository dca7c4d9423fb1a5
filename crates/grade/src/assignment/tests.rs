use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use gradeline_results::{Reason, ReasonKind, Status, TestResult};
use proptest::prelude::*;

use super::overrides::Overrides;
use super::*;
use crate::dialogue::{Captures, MatchMode, Reply};

const STORED: &str = "../../tests/data/assignment/stored-v1";
const STORED_TEXT: &str =
    include_str!("../../../../tests/data/assignment/stored-v1/assignment.yaml");

fn stored() -> Assignment {
    load(Path::new(STORED)).unwrap_or_else(|failure| panic!("{failure}"))
}

fn beside_stored(bytes: &[u8]) -> Result<Assignment, Failure> {
    from_document(&Document::parse("a.yaml", bytes)?, &Path::new(STORED).join(FILE_NAME))
}

#[test]
fn a_test_inherits_from_the_top_what_it_does_not_set() {
    let assignment = stored();
    let [starts, talks, _, calls, ..] = &assignment.tests[..] else { panic!() };
    assert_eq!((starts.name.as_str(), starts.points, starts.repeat), ("starts", 1.0, 1));
    assert_eq!((starts.mode, starts.exit), (MatchMode::Loose, Exit::Any));
    assert_eq!((talks.mode, talks.exit), (MatchMode::Exact, Exit::Waiting));
    assert_eq!((talks.think.as_millis(), talks.settle.as_secs()), (100, 120));
    assert_eq!(starts.limits.cpu, Duration::from_millis(1500));
    let (cpu, wall) = (Duration::from_secs(30), Duration::from_secs(60));
    let limits = Limits { cpu, wall, memory: 1 << 30, output: 64 << 10, processes: 4, disk: 1000 };
    assert_eq!(talks.limits, limits);
    let entries = [starts, talks, calls].map(|test| test.entry.as_deref().unwrap());
    assert_eq!(entries, ["main.py", "talk.rb", "lib.py"]);
    let answer = |test: &Test, turn| Reply::answer(&test.replies, turn).map(|answer| answer.line);
    assert_eq!(answer(talks, "sure of the level?").unwrap(), "2");
    assert_eq!(answer(talks, "sure?").unwrap(), "yes");
    assert_eq!(answer(calls, "sure?"), None);
}

#[test]
fn files_are_resolved_and_folders_listed() {
    let assignment = stored();
    let copy = Content::From(assignment.folder.join("data/in.txt"));
    let laid =
        |name: &str, content: &Content| LaidFile { name: name.into(), content: content.clone() };
    let own = Content::Text("own".into());
    assert_eq!(
        assignment.tests[1].files,
        [laid("data/in.txt", &copy), laid("note.txt", &own), laid("copy.txt", &copy)]
    );
    assert_eq!(assignment.support, [laid("in.txt", &copy)]);
    assert_eq!(assignment.allow.read, [assignment.folder.join("data")]);
    assert_eq!(assignment.late.as_ref().map(|rule| rule.penalty), Some(Penalty::Percent(10.0)));
    let Action::Piped { stdin, stdout: Some(stdout) } = &assignment.tests[2].action else {
        panic!()
    };
    assert_eq!(stdin, "1\n2\n");
    assert!(stdout.judge("3", "it", MatchMode::Exact, &mut Captures::default()).is_ok());
}

#[test]
fn the_value_of_an_option_is_not_taken_for_the_java_class() {
    for options in ["-ea", "-cp lib", "--module-path fx --add-modules javafx.base"] {
        let run = Run::Shell(format!("java {options} shop.Main"));
        assert_eq!(run.java_file().as_deref(), Some("shop/Main.java"), "{options}");
    }
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let windows = format!("\u{feff}{}", STORED_TEXT.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16] {
        // Only UTF-16 earns a warning.
        let read = Assignment { warnings: stored().warnings, ..beside_stored(bytes).unwrap() };
        assert_eq!(format!("{read:?}"), format!("{:?}", stored()));
    }
}

#[test]
fn every_mistake_is_shown_under_its_line() {
    for entry in fs::read_dir("../../tests/data/assignment/mistakes").unwrap() {
        let path = entry.unwrap().path();
        let message = load(&path).unwrap_err().to_string();
        insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), message);
        let windows = fs::read_to_string(&path).unwrap().replace('\n', "\r\n");
        let again = Document::parse(path.to_str().unwrap(), windows.as_bytes())
            .and_then(|document| from_document(&document, &path));
        assert_eq!(again.unwrap_err().to_string(), message);
    }
}

/// The stored rubric's first line, when the tests with these ids have this status and the rest pass.
fn overall(ids: &[&str], status: Status) -> (String, Vec<String>) {
    let assignment = stored();
    let result = |test: &Test| {
        let status = if ids.contains(&test.id.as_str()) { status } else { Status::Passed };
        TestResult {
            id: test.id.clone(),
            tags: test.tags.clone(),
            score: if status == Status::Passed { test.points } else { 0.0 },
            max_score: test.points,
            extra_credit: test.extra_credit,
            reason: (status == Status::Blocked).then(|| Reason::new(ReasonKind::NotObserved, "")),
            status,
            ..TestResult::default()
        }
    };
    let results: Vec<TestResult> = assignment.tests.iter().map(result).collect();
    let line = assignment.rubric.judge(&results, &BTreeMap::new()).remove(0);
    (line.level.unwrap(), line.pending)
}

#[test]
fn a_rubric_gives_the_best_level_that_needs_no_person() {
    let level = |name: &str, pending: &[&str]| {
        (name.to_owned(), pending.iter().map(|text| (*text).to_owned()).collect())
    };
    let failing = |ids| overall(ids, Status::Failed);
    assert_eq!(failing(&[]), level("Meets expectations", &["Exemplary: The code is clear."]));
    assert_eq!(failing(&["plays"]), level("Meets expectations", &[]));
    assert_eq!(failing(&["style"]), level("Meets expectations", &[]));
    assert_eq!(failing(&["style", "piped"]), level("Revision needed", &[]));
    assert_eq!(failing(&["starts"]), level("Revision needed", &[]));
    assert_eq!(failing(&["piped", "calls"]), level("Not assessable", &[]));
    let open = "Meets expectations: depends on tests that could not be graded";
    assert_eq!(
        overall(&["talks"], Status::Blocked),
        level("Revision needed", &["Exemplary: The code is clear.", open])
    );
}

#[test]
fn overrides_hold_a_persons_decisions() {
    let assignment = stored();
    let overrides =
        Overrides::load(&Path::new(STORED).join("overrides.yaml"), &assignment).unwrap();
    let student = &overrides.students["student-a"];
    assert_eq!(student.run, Some(Run::Shell("ruby lib/play.rb".into())));
    assert_eq!((student.tests["piped"].score, student.reviewed), (Some(0.5), true));
    assert_eq!(overrides.students["1042"].ruling.score, Some(8.5));
    let lines = assignment.rubric.judge(&[], &student.rubric);
    assert_eq!((lines[1].level.as_deref(), lines[1].pending.len()), (Some("3"), 0));
    assert_eq!(lines[0].comment.as_deref(), Some("Very clear."));
    let undecided = assignment.rubric.judge(&[], &BTreeMap::new()).remove(1);
    assert_eq!((undecided.level, undecided.pending.len()), (None, 1));
}

#[test]
fn overrides_are_checked_against_the_assignment() {
    let path = Path::new("../../tests/data/assignment/wrong-overrides.yaml");
    insta::assert_snapshot!(Overrides::load(path, &stored()).unwrap_err());
}

proptest! {
    #![proptest_config(proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_damaged_file_loads_or_is_refused_with_a_line(
        start in 0..STORED_TEXT.len(),
        length in 0..12_usize,
        patch in "[-:,{}\\[\\]9e é\n]{0,4}",
    ) {
        let mut text = STORED_TEXT.to_owned();
        text.replace_range(start..(start + length).min(text.len()), &patch);
        if let Err(failure) = beside_stored(text.as_bytes()) {
            prop_assert!(failure.to_string().contains("a.yaml:"), "{}", failure);
        }
    }
}
