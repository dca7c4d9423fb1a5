//! Findings for a person: what did not pass, and a line that sums up.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use gradeline_text::ci_log;
use gradeline_text::{is_invisible, printable};
use similar::{ChangeTag, TextDiff};

use super::Report;
use crate::verify::baseline::BaselineUse;
use crate::verify::finding::{Finding, Status};

const MOST_LINES: usize = 30;
const MOST_LISTED: usize = 20;
const LONGEST_LINE: usize = 200;

pub(super) fn render(report: &Report) -> String {
    let mut text = String::new();
    let is_recorded = matches!(report.baseline, Some(BaselineUse::Recorded(_)));
    for (path, finding) in report.findings().filter(|(_, it)| is_recorded || !it.is_known) {
        let (word, colour, message) = match finding.verdict.status {
            Status::Ok if finding.is_updated => {
                ("updated", AnsiColor::Green, "the real output is now stored")
            }
            Status::Ok => continue,
            Status::Skipped => ("skipped", AnsiColor::Yellow, &*finding.verdict.message),
            status => (status.word(), AnsiColor::Red, &*finding.verdict.message),
        };
        let style = Style::new().fg_color(Some(colour.into())).bold();
        let id = if finding.id.is_empty() {
            String::new()
        } else {
            format!(" [{}]", one_line(&finding.id))
        };
        let (path, line, message) = (one_line(path), finding.line, one_line(message));
        let _ = writeln!(text, "{path}:{line}: {style}{word}{style:#}{id}: {message}");
        text.extend(detail(finding).lines().flat_map(|line| ["    ", line, "\n"]));
    }
    ci_log::plain(&(text + &ending(report))).into_owned()
}

/// What got no verdict but may need a look, and the summary.
pub(super) fn ending(report: &Report) -> String {
    let mut text = String::new();
    let crashed = report.not_compared().filter(|(_, it)| it.is_silent && it.verdict.has_crashed);
    let crashed = crashed
        .map(|(path, it)| format!("{path}:{}: not compared: {}", it.line, it.verdict.message));
    let unchecked = report.unchecked.iter().map(|path| format!("{path}: nothing to check"));
    for lines in [crashed.collect::<Vec<_>>(), unchecked.collect()] {
        text.extend(lines.iter().take(MOST_LISTED).map(|line| one_line(line) + "\n"));
        if let Some(more @ 1..) = lines.len().checked_sub(MOST_LISTED) {
            let _ = writeln!(text, "and {more} more like it; --format json lists them all");
        }
    }
    let _ = match &report.baseline {
        Some(BaselineUse::Recorded(path)) => writeln!(
            text,
            "{}: recorded as the baseline; commit it, and only new findings will fail",
            one_line(&path.to_string_lossy())
        ),
        Some(BaselineUse::Applied(path, gone @ 1..)) => writeln!(
            text,
            "{}: {gone} of its findings no longer occur; delete it to record it afresh",
            one_line(&path.to_string_lossy())
        ),
        _ => Ok(()),
    };
    text + &summary(report)
}

/// The clauses for what got no verdict.
fn unseen(report: &Report) -> String {
    let counted = |count: usize, noun: &str, rest: &str| {
        (count > 0).then(|| format!("; {count} {noun}{} {rest}", if count == 1 { "" } else { "s" }))
    };
    let silent = report.files.iter().flat_map(|file| &file.silent);
    let blocks = match silent.clone().filter(|it| it.verdict.has_crashed).count() {
        0 => "not compared".to_owned(),
        crashed => format!("not compared, of which {crashed} crashed"),
    };
    let blocks = counted(silent.count(), "block", &blocks);
    blocks.into_iter().chain(counted(report.unread.len(), "file", "not read")).collect()
}

fn summary(report: &Report) -> String {
    let mut counts: BTreeMap<Status, usize> = BTreeMap::new();
    report
        .findings()
        .for_each(|(_, finding)| *counts.entry(finding.verdict.status).or_default() += 1);
    let mut parts: Vec<_> =
        counts.iter().rev().map(|(status, count)| format!("{count} {}", status.word())).collect();
    let updated = report.findings().filter(|(_, finding)| finding.is_updated).count();
    parts.extend((updated > 0).then(|| format!("{updated} updated")));
    let known = report.findings().filter(|(_, finding)| finding.is_known).count();
    parts.extend((known > 0).then(|| format!("{known} known from the baseline")));
    let counted = if parts.is_empty() { "nothing checked".into() } else { parts.join(", ") };
    let counted = counted + &unseen(report);
    match (&report.pythons[..], report.seeds) {
        ([], _) => format!("{counted}\n"),
        (pythons, 1) => format!("{counted} (Python {}; 1 hash seed)\n", pythons.join(", ")),
        (pythons, seeds) => {
            format!("{counted} (Python {}; {seeds} hash seeds)\n", pythons.join(", "))
        }
    }
}

/// The evidence: two outputs that differ, as a diff.
pub(super) fn detail(finding: &Finding) -> String {
    let verdict = &finding.verdict;
    match (&verdict.outputs[..], &finding.expected, &verdict.actual) {
        (_, Some(stored), Some(real))
            if matches!(verdict.status, Status::Wrong | Status::VersionDependent) =>
        {
            diff(["stored", "real"], stored, real)
        }
        ([one, other], ..) => diff(["one run", "another"], one, other),
        _ => String::new(),
    }
}

fn diff([old_name, new_name]: [&str; 2], old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| -> Vec<&str> { text.split_terminator('\n').collect() });
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old, &new);
    // Space at the end of a line is marked only where it may be the difference.
    let has_twin = |line: &str, others: &[&str]| {
        others.iter().any(|other| other.trim_end() == line.trim_end())
    };
    let mut lines = Vec::new();
    for (index, group) in diff.grouped_ops(2).iter().enumerate() {
        lines.extend((index > 0).then(|| "...".to_owned()));
        for change in group.iter().flat_map(|op| diff.iter_changes(op)).take(MOST_LINES + 1) {
            let line: &str = change.value();
            let (sign, is_marked) = match change.tag() {
                ChangeTag::Equal => (' ', false),
                ChangeTag::Delete => ('-', has_twin(line, &new)),
                ChangeTag::Insert => ('+', has_twin(line, &old)),
            };
            let spaces = if is_marked { line.len() - line.trim_end_matches(' ').len() } else { 0 };
            let shown = format!("{}{}", &line[..line.len() - spaces], "·".repeat(spaces));
            lines.push(format!("{sign} {}", shortened(&shown)).trim_end().to_owned());
        }
        if lines.len() > MOST_LINES {
            lines.splice(MOST_LINES.., ["...".to_owned()]);
            break;
        }
    }
    if lines.is_empty() {
        String::new()
    } else {
        format!("--- {old_name}\n+++ {new_name}\n{}\n", lines.join("\n"))
    }
}

fn shortened(line: &str) -> String {
    let kept: String = line.chars().take(LONGEST_LINE).collect();
    let rest = if kept.len() < line.len() { "..." } else { "" };
    // Text pasted from a web page brings characters that look like a space or like nothing.
    let spell = |letter: char| match is_invisible(letter) && !letter.is_control() {
        true => letter.escape_unicode().to_string(),
        false => letter.to_string(),
    };
    let spelled: String = kept.chars().map(spell).collect();
    format!("{}{rest}", printable(&spelled))
}

fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}
