//! One test as the pages show it, or several that share a reason.

use gradeline_results::{Picture, ReasonKind, Status, TestResult};
use serde::Serialize;

use crate::audience::is_visible;
use crate::diff::{Comparison, compare_for};
use crate::excerpt::{Line, both_ends, screen, sentences, shorten};
use crate::text::{is_unearned_extra, place, remarks_on};
use crate::wording::{cause, one_line, status_word, test_fraction, test_name};

/// The lines of a screen that are in sight before it is expanded.
const LINES_IN_SIGHT: usize = 14;
const MOST_DETAIL_LINES: usize = 200;

#[derive(Serialize)]
pub(super) struct TestView {
    tests: Vec<Title>,
    message: Option<String>,
    /// The start of a long screen, folded away.
    earlier: Vec<Line>,
    screen: Vec<Line>,
    comparison: Option<Comparison>,
    blocks: Vec<(&'static str, Vec<Line>)>,
    /// Each one's name, and its address.
    pictures: Vec<(String, String)>,
    remarks: Vec<(&'static str, String)>,
}

#[derive(Serialize)]
struct Title {
    name: String,
    score: String,
    status: &'static str,
    is_hidden: bool,
    is_extra: bool,
}

impl TestView {
    /// Shows up to `lines` lines of the screen, and with none only the cause.
    pub(super) fn new(tests: &[&TestResult], lines: usize) -> Self {
        let first = tests[0];
        let message = (first.status != Status::Passed).then(|| cause(first));
        let mut view = Self {
            tests: tests.iter().map(|test| Title::new(test)).collect(),
            message: message.map(|text| if lines == 0 { shorten(&text, 300) } else { text }),
            earlier: Vec::new(),
            screen: Vec::new(),
            comparison: None,
            blocks: Vec::new(),
            pictures: Vec::new(),
            remarks: Vec::new(),
        };
        if lines > 0 {
            view.add_evidence(first, lines);
        }
        if lines > 0 || first.status == Status::Passed {
            let place = first.reason.as_ref().and_then(place).map(|place| ("where", place));
            let remarks = remarks_on(tests).into_iter().map(|(label, text)| (label, text.clone()));
            let command = first.reproduce.clone().map(|command| ("reproduce", command));
            view.remarks = shown(place.into_iter().chain(remarks).chain(command));
        }
        view
    }

    pub(super) fn with_pictures(mut self, tests: &[&TestResult]) -> Self {
        // In an `img`, an SVG runs no script and loads nothing.
        let shown = |Picture { name, data }: &Picture| {
            Some((one_line(name), format!("data:{};base64,{data}", Picture::media_type(name)?)))
        };
        self.pictures = tests.iter().flat_map(|test| &test.pictures).filter_map(shown).collect();
        self
    }

    fn add_evidence(&mut self, test: &TestResult, lines: usize) {
        self.screen = screen(&test.transcript, lines);
        if self.screen.len() > LINES_IN_SIGHT + 4 {
            self.earlier = self.screen.drain(..self.screen.len() - LINES_IN_SIGHT).collect();
        }
        let Some(reason) = &test.reason else { return };
        let mut blocks = vec![("details", &reason.detail)];
        match (&reason.expected, &reason.actual) {
            (Some(expected), Some(actual)) => {
                self.comparison = Some(compare_for(reason, expected, actual))
            }
            (expected, actual) => blocks.extend([("expected", expected), ("actual", actual)]),
        }
        let block = |(label, text): (_, &Option<String>)| {
            Some((label, both_ends(text.as_ref()?, lines.min(MOST_DETAIL_LINES))))
        };
        self.blocks = blocks.into_iter().filter_map(block).collect();
    }
}

impl Title {
    fn new(test: &TestResult) -> Self {
        let status = match test.reason.as_ref().map(|reason| reason.kind) {
            Some(ReasonKind::Manual) => "waiting",
            Some(ReasonKind::Overridden) => "marked",
            _ if is_unearned_extra(test) => "unearned",
            _ => status_word(test.status),
        };
        Self {
            name: test_name(test),
            score: test_fraction(test),
            status,
            is_hidden: !is_visible(test),
            is_extra: test.extra_credit,
        }
    }
}

pub(super) fn shown(
    remarks: impl Iterator<Item = (&'static str, String)>,
) -> Vec<(&'static str, String)> {
    remarks.map(|(label, text)| (label, sentences(&text).join("\n"))).collect()
}
