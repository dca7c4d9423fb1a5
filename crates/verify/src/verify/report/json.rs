//! Findings as JSON. These types are the format: a rename elsewhere can't change it.

use gradeline_text::ci_log;
use serde::Serialize;

use super::Report;

#[derive(Serialize)]
struct Findings<'a> {
    version: u32,
    pythons: &'a [String],
    seeds: u32,
    snippets: Vec<Snippet<'a>>,
    not_compared: Vec<NotCompared<'a>>,
    unchecked: &'a [String],
    unread: &'a [String],
    errors: Vec<String>,
}

#[derive(Serialize)]
struct Snippet<'a> {
    id: &'a str,
    file: &'a str,
    line: usize,
    status: &'a str,
    message: &'a str,
    expected: Option<&'a str>,
    actual: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    outputs: &'a [String],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    versions: Vec<OnVersion<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    updated: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    known: bool,
}

#[derive(Serialize)]
struct NotCompared<'a> {
    file: &'a str,
    line: usize,
    reason: &'a str,
    ran: bool,
    crashed: bool,
}

#[derive(Serialize)]
struct OnVersion<'a> {
    python: &'a str,
    status: &'a str,
}

pub(super) fn render(report: &Report) -> serde_json::Result<String> {
    let snippets = report.findings().map(|(file, finding)| Snippet {
        id: &finding.id,
        file,
        line: finding.line,
        status: finding.verdict.status.word(),
        message: &finding.verdict.message,
        expected: finding.expected.as_deref(),
        actual: finding.verdict.actual.as_deref(),
        outputs: &finding.verdict.outputs,
        versions: (finding.versions.iter().filter(|_| report.pythons.len() > 1))
            .map(|(python, status)| OnVersion { python, status: status.word() })
            .collect(),
        updated: finding.is_updated,
        known: finding.is_known,
    });
    let not_compared = report.not_compared().map(|(file, finding)| NotCompared {
        file,
        line: finding.line,
        reason: &finding.verdict.message,
        ran: !finding.versions.is_empty(),
        crashed: finding.verdict.has_crashed,
    });
    let findings = Findings {
        version: 1,
        pythons: &report.pythons,
        seeds: report.seeds,
        snippets: snippets.collect(),
        not_compared: not_compared.collect(),
        unchecked: &report.unchecked,
        unread: &report.unread,
        errors: report.refused.iter().map(ToString::to_string).collect(),
    };
    Ok(format!("{}\n", ci_log::json(&serde_json::to_string_pretty(&findings)?)))
}
