//! `source`: checks on a submission's text, which run nothing.

use std::path::Path;

use gradeline_console::sandbox::files;
use gradeline_results::{Reason, ReasonKind};
use gradeline_text::decode;

use super::TestRun;
use super::files::MAX_FILE_BYTES;
use crate::outcome::Outcome;
use crate::prepare::layout;
use crate::reason::{Verdict, because};
use crate::source_check::SourceCheck;

pub(super) fn run(run: TestRun, check: &SourceCheck) -> Outcome {
    Outcome::of(|_| judge(run, check))
}

fn judge(TestRun { prepared, test, .. }: TestRun, check: &SourceCheck) -> Verdict {
    let folder = prepared.handed_in()?;
    let root = layout::root(&prepared.files, &layout::expected_names(&prepared.grader.assignment));
    let inner = |name: &str| name.strip_prefix(&root).map(str::to_owned);
    let names: Vec<_> = prepared.files.iter().filter_map(|name| inner(name)).collect();
    let entry = test.source_file().and_then(|name| inner(&prepared.entry(&name)?));
    let read_from = |folder: &Path| -> Vec<(String, String)> {
        let read = |name: &String| {
            let bytes = files::read(folder, &Path::new(&root).join(name), MAX_FILE_BYTES).ok()?;
            Some((name.clone(), decode(&bytes).0.replace("\r\n", "\n")))
        };
        check.select(&names, entry.as_deref()).into_iter().filter_map(read).collect()
    };
    let mut sources = read_from(folder);
    // A notebook beside the scripts may be rough work, so it counts only where there are none.
    if let Some(folder) = prepared.with_scripts().filter(|_| sources.is_empty()) {
        sources = read_from(folder);
    }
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
