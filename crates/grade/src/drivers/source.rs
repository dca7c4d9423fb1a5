//! `source`: checks on a submission's text, which run nothing.

use std::path::Path;

use gradeline_console::language::Language;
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
    let handed_in = prepared.handed_in()?;
    let root = layout::root(&prepared.files, &layout::expected_names(&prepared.grader.assignment));
    let inner = |name: &str| name.strip_prefix(&root).map(str::to_owned);
    let names: Vec<_> = prepared.files.iter().filter_map(|name| inner(name)).collect();
    let entry = test.source_file().and_then(|name| inner(&prepared.entry(&name)?));
    let read = |name: &String| {
        let folder = prepared.with_scripts().unwrap_or(handed_in);
        let bytes = files::read(folder, &Path::new(&root).join(name), MAX_FILE_BYTES).ok()?;
        Some((name.clone(), decode(&bytes).0.replace("\r\n", "\n")))
    };
    let mut selected = check.select(&names, entry.as_deref());
    let may_be_rough_work = |name: &&String| {
        prepared.is_unasked_notebook(&format!("{root}{name}"))
            && !check.files.iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    if selected.iter().any(|name| Language::of_source(name).is_some() && !may_be_rough_work(name)) {
        selected.retain(|name| !may_be_rough_work(name));
    }
    let sources: Vec<_> = selected.iter().copied().filter_map(read).collect();
    let is_other_source = |name: &&String| {
        Language::of_source(name).is_some() && layout::is_work(name) && !selected.contains(name)
    };
    let findings = check.findings(&sources, names.iter().filter(is_other_source).filter_map(read));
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
