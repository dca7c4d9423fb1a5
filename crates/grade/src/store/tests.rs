use gradeline_results::TestResult;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn open(folder: &Path) -> Result<Store, Failure> {
    Store::open(folder, "Greeting", Path::new("greeting/assignment.yaml"))
}

fn key(text: &str) -> Key {
    Fingerprint::default().add(text).key()
}

fn result(id: &str, status: Status) -> SubmissionResult {
    let tests = vec![TestResult { status, ..Default::default() }];
    SubmissionResult { id: id.to_owned(), tests, ..Default::default() }
}

#[test]
fn a_journal_torn_at_any_byte_keeps_its_whole_lines_and_takes_new_ones() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path()).unwrap();
    store.record(key("a"), &result("a", Status::Passed)).unwrap();
    let first_end = store.journal.length as usize;
    store.record(key("b"), &result("b", Status::Failed)).unwrap();
    let whole = fs::read(&store.path).unwrap();
    drop(store);
    for length in 0..whole.len() {
        fs::write(folder.path().join(JOURNAL), &whole[..length]).unwrap();
        open(folder.path()).unwrap().record(key("c"), &result("c", Status::Passed)).unwrap();
        let store = open(folder.path()).unwrap();
        let kept = ["a", "b", "c"].map(|id| store.reuse(id, &key(id)).is_some());
        assert_eq!(kept, [length >= first_end, false, true], "torn at {length}");
    }
}

#[test]
fn an_error_or_another_key_is_not_reused() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path()).unwrap();
    store.record(key("a"), &result("a", Status::Error)).unwrap();
    store.record(key("b"), &result("b", Status::Failed)).unwrap();
    assert_eq!(store.reuse("a", &key("a")), None);
    assert_eq!(store.reuse("b", &key("edited")), None);
    assert_eq!(store.reuse("b", &key("b")), Some(result("b", Status::Failed)));
}

#[test]
fn closing_keeps_only_the_last_line_of_each_student() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = open(folder.path()).unwrap();
    for (id, version) in [("a", "1"), ("b", "1"), ("a", "2")] {
        store.record(key(version), &result(id, Status::Passed)).unwrap();
    }
    store.close().unwrap();
    assert_eq!(fs::read_to_string(folder.path().join(JOURNAL)).unwrap().lines().count(), 3);
    let store = open(folder.path()).unwrap();
    assert!(store.reuse("a", &key("2")).is_some() && store.reuse("b", &key("1")).is_some());
}

#[test]
fn the_lock_outlasts_another_look_at_the_journal() {
    let folder = tempfile::tempdir().unwrap();
    let _store = open(folder.path()).unwrap();
    assert!(is_out_folder(folder.path()));
    assert!(open(folder.path()).is_err_and(|it| it.to_string().contains("another gradeline")));
}

#[test]
fn a_journal_of_version_1_still_opens() {
    let folder = tempfile::tempdir().unwrap();
    let sample = include_bytes!("../../../../tests/data/class/stored-v1/progress.jsonl");
    fs::write(folder.path().join(JOURNAL), sample).unwrap();
    let stored_key = serde_json::from_str(&format!("\"{}\"", "1".repeat(64))).unwrap();
    let reused = open(folder.path()).unwrap().reuse("student-a", &stored_key).unwrap();
    assert_eq!((reused.score, reused.tests[0].transcript.len()), (Some(2.0), 3));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn rubbish_after_a_result_costs_nothing(rubbish in any::<Vec<u8>>()) {
        let folder = tempfile::tempdir().unwrap();
        let mut store = open(folder.path()).unwrap();
        store.record(key("a"), &result("a", Status::Passed)).unwrap();
        store.journal.file.write_all(&rubbish).unwrap();
        drop(store);
        prop_assert!(open(folder.path()).unwrap().reuse("a", &key("a")).is_some());
    }
}
