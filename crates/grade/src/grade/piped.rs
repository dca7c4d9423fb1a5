//! Judges what needs no terminal: output on a pipe, files that a program wrote, and its source.

use std::io::ErrorKind;
use std::path::Path;

use gradeline_console::sandbox::{TestDir, files};
use gradeline_results::{Reason, ReasonKind};

use super::dialogue::{check_exit, wrong_output};
use super::{Phase, PreparedSubmission, Seen, Verdict, because};
use crate::assignment::{Created, Test};
use crate::dialogue::{Captures, Pattern};
use crate::source_check::SourceCheck;

pub(super) const MAX_FILE_BYTES: u64 = 16 << 20;

pub(super) fn judge_output(
    test: &Test,
    expected: Option<&Pattern>,
    seen: &Seen,
    captures: &mut Captures,
) -> Verdict {
    if let Phase::Failed(reason) = &seen.phase {
        return Err(reason.clone());
    }
    if let Some(expected) = expected {
        let subject =
            if seen.has_errors { "the output, not counting standard error," } else { "the output" };
        expected.judge(&seen.text, subject, test.mode, captures).map_err(wrong_output)?;
    }
    check_exit(test.exit, seen)
}

impl PreparedSubmission<'_> {
    pub(super) fn judge_files(
        &self,
        test: &Test,
        test_dir: &TestDir,
        captures: &mut Captures,
    ) -> Verdict {
        for Created { name, expected } in &test.creates {
            let text = self.created_text(test_dir, name)?;
            if let Some(expected) = expected {
                expected.judge(&text, name, test.mode, captures).map_err(wrong_output)?;
            }
        }
        Ok(())
    }

    /// What the program wrote in one of the files under `creates`.
    pub(crate) fn created_text(&self, test_dir: &TestDir, name: &str) -> Verdict<String> {
        let bytes = files::read(test_dir.folder(), &self.place(name), MAX_FILE_BYTES);
        bytes.map(|bytes| text_of(&bytes)).map_err(|error| {
            let message = match error.kind() {
                ErrorKind::NotFound => format!("The program did not write the file {name}"),
                _ => format!("The program's file {name} can't be read: {error}"),
            };
            because(ReasonKind::MissingFile, message)
        })
    }

    pub(super) fn judge_source(&self, test: &Test, check: &SourceCheck) -> Verdict {
        let folder = self
            .submission
            .folder
            .as_ref()
            .map_err(|why| because(ReasonKind::DamagedSubmission, why))?;
        let root =
            super::layout::root(&self.files, &super::expected_names(&self.grader.assignment));
        let inner = |name: &str| name.strip_prefix(&root).map(str::to_owned);
        let names: Vec<_> = self.files.iter().filter_map(|name| inner(name)).collect();
        let entry = test.entry.as_ref().and_then(|name| inner(&self.entry(name)?));
        let read = |name: &String| {
            let bytes = files::read(folder, &Path::new(&root).join(name), MAX_FILE_BYTES).ok()?;
            Some((name.clone(), text_of(&bytes)))
        };
        let sources: Vec<_> =
            check.select(&names, entry.as_deref()).into_iter().filter_map(read).collect();
        let findings = check.findings(&sources);
        let Some((first, others)) = findings.split_first() else { return Ok(()) };
        let more = others.iter().take(20).map(|finding| match (&finding.file, finding.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", finding.message),
            _ => finding.message.clone(),
        });
        Err(Box::new(Reason {
            detail: Some(more.collect::<Vec<_>>().join("\n")).filter(|more| !more.is_empty()),
            file: first.file.clone(),
            line: first.line,
            ..*because(ReasonKind::SourceCheck, &first.message)
        }))
    }
}

/// A file's text, with `\n` line ends and no byte order mark.
fn text_of(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
