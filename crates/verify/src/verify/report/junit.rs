//! Findings as JUnit XML: a suite for each file.

use gradeline_text::ci_log;
use quick_junit::{NonSuccessKind, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{FileReport, Report, text};
use crate::verify::finding::{Finding, Status};

pub(super) fn render(report: &Report) -> Result<String, SerializeError> {
    let mut xml = quick_junit::Report::new("gradeline verify");
    xml.add_test_suites(report.files.iter().filter(|it| !it.findings.is_empty()).map(suite));
    for failure in &report.refused {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(failure.to_string());
        let mut suite = TestSuite::new("refused");
        suite.add_test_case(TestCase::new(failure.to_string(), status));
        xml.add_test_suite(suite);
    }
    // XML can't hold these two characters, even escaped.
    Ok(ci_log::markup(&xml.to_string()?).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}"))
}

fn suite(file: &FileReport) -> TestSuite {
    let mut suite = TestSuite::new(&file.path);
    for finding in &file.findings {
        let name = if finding.id.is_empty() { &file.path } else { &finding.id };
        let mut case = TestCase::new(name, status(finding));
        case.set_classname(&file.path);
        case.extra.insert("file".into(), file.path.as_str().into());
        case.extra.insert("line".into(), finding.line.to_string().into());
        suite.add_test_case(case);
    }
    suite
}

fn status(finding: &Finding) -> TestCaseStatus {
    let verdict = &finding.verdict;
    let mut status = match verdict.status {
        Status::Ok => return TestCaseStatus::success(),
        _ if finding.passes() => TestCaseStatus::skipped(),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_message(&verdict.message).set_type(verdict.status.word());
    status.set_description(text::detail(finding));
    status
}
