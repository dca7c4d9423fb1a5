//! Findings as the workflow commands that GitHub shows beside the lines of a pull request.

use std::fmt::Write;

use gradeline_text::ci_log;
use gradeline_text::printable;

use super::{Report, text};

pub(super) fn render(report: &Report) -> String {
    let mut commands = String::new();
    for (path, finding) in report.findings().filter(|(_, finding)| !finding.passes()) {
        let title = format!("{} {}", finding.verdict.status.word(), finding.id);
        let (file, title) = (property(path), property(title.trim_end()));
        let message =
            data(format!("{}\n{}", finding.verdict.message, text::detail(finding)).trim_end());
        let _ = writeln!(
            commands,
            "::error file={file},line={},title={title}::{message}",
            finding.line
        );
    }
    for failure in &report.refused {
        let _ = writeln!(commands, "::error::{}", data(&failure.to_string()));
    }
    commands + &ci_log::plain(&text::ending(report))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
