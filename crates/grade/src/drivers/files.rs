//! What is judged once a program has run: the files that it wrote, and the test's assertions.

use std::io::ErrorKind;

use gradeline_console::sandbox::{TestDir, files};
use gradeline_results::ReasonKind;

use super::TestRun;
use super::dialogue::wrong_output;
use crate::assignment::Created;
use crate::dialogue::Captures;
use crate::prepare::PreparedSubmission;
use crate::reason::{Verdict, because};

pub(super) const MAX_FILE_BYTES: u64 = 16 << 20;

/// `creates`, then `assert`.
pub(super) fn judge_afterwards(
    run: TestRun,
    test_dir: &TestDir,
    captures: &mut Captures,
) -> Verdict {
    for Created { name, expected } in &run.test.creates {
        let text = created_text(run.prepared, test_dir, name)?;
        if let Some(expected) = expected {
            expected.judge(&text, name, run.test.matching(), captures).map_err(wrong_output)?;
        }
    }
    run.test.asserts.iter().try_for_each(|assert| {
        assert.check(captures).map_err(|why| super::call::failed_assert(assert, captures, why))
    })
}

/// What the program wrote in one of the files under `creates`.
pub(crate) fn created_text(
    prepared: &PreparedSubmission,
    test_dir: &TestDir,
    name: &str,
) -> Verdict<String> {
    let bytes = files::read(test_dir.folder(), &prepared.place(name), MAX_FILE_BYTES);
    bytes.map(|bytes| text_of(&bytes)).map_err(|error| {
        let message = match error.kind() {
            ErrorKind::NotFound => format!("The program did not write the file {name}"),
            _ => format!("The program's file {name} can't be read: {error}"),
        };
        because(ReasonKind::MissingFile, message)
    })
}

/// A file's text, with `\n` line ends and no byte order mark.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
