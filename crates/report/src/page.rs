//! Lays out coloured lines for a terminal, so that they also read well without the colour.

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use gradeline_text::ci_log;

use super::diff;
use super::excerpt::{self, Line};

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const QUIET: Style = Style::new().dimmed();
const TYPED: Style = AnsiColor::Cyan.on_default().bold();

const LABEL_WIDTH: usize = 12;

/// A text report being written.
#[derive(Default)]
pub(super) struct Page {
    text: String,
}

impl Page {
    /// Adds one line, whose untrusted parts have been through `printable`.
    pub(super) fn line(&mut self, line: &str) {
        // Colour codes may be dropped later, so they can't be relied on to break up a command.
        let plain = strip_str(line).to_string();
        let escaped = ci_log::plain(&plain);
        self.text.push_str(if escaped == plain { line } else { &escaped }.trim_end_matches(' '));
        self.text.push('\n');
    }

    /// Leaves one empty line, unless there is one already.
    pub(super) fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Adds two texts with their differing characters marked by colour and by carets.
    pub(super) fn comparison(&mut self, comparison: &diff::Comparison) {
        self.marked_block("expected", &comparison.expected, GOOD);
        self.marked_block("actual", &comparison.actual, BAD);
    }

    /// The text, with colour codes.
    pub(super) fn finish(self) -> String {
        self.text
    }

    /// The text, without colour codes.
    pub(super) fn finish_plain(self) -> String {
        strip_str(&self.text).to_string()
    }

    /// Adds untrusted sentences beside a label.
    pub(super) fn field(&mut self, label: &str, text: &str) {
        for (index, line) in excerpt::sentences(text).iter().enumerate() {
            let label = if index == 0 { format!("{label}:") } else { String::new() };
            let label = paint(QUIET, &format!("{label:>width$}", width = LABEL_WIDTH + 2));
            self.line(&format!("{label} {line}"));
        }
    }

    /// Adds lines behind a gutter, with what was typed in «angle quotes».
    pub(super) fn block(&mut self, label: &str, lines: &[Line]) {
        for (index, line) in lines.iter().enumerate() {
            let text = draw(line, |typed| paint(TYPED, &format!("«{typed}»")));
            self.guttered(if index == 0 { label } else { "" }, &text);
        }
    }

    /// Closes a block with a remark on how to read it.
    pub(super) fn legend(&mut self, text: &str) {
        self.line(&paint(QUIET, &format!("{:LABEL_WIDTH$} └ {text}", "")));
    }

    fn marked_block(&mut self, label: &str, lines: &[Line], style: Style) {
        for (index, line) in lines.iter().enumerate() {
            let text = draw(line, |differing| paint(style, differing));
            self.guttered(if index == 0 { label } else { "" }, &text);
            let under = |span: &excerpt::Span| {
                if span.marked {
                    "^".repeat(width(&span.text).max(1))
                } else {
                    " ".repeat(width(&span.text))
                }
            };
            if line.spans.iter().any(|span| span.marked) {
                let carets: String = line.spans.iter().map(under).collect();
                self.guttered("", &paint(style, carets.trim_end()));
            }
        }
    }

    fn guttered(&mut self, label: &str, text: &str) {
        self.line(&format!("{} {text}", paint(QUIET, &format!("{label:>LABEL_WIDTH$} │"))));
    }
}

fn draw(line: &Line, mark: impl Fn(&str) -> String) -> String {
    let spans = line.spans.iter();
    let text: String =
        spans.map(|span| if span.marked { mark(&span.text) } else { span.text.clone() }).collect();
    if line.remark { paint(QUIET, &text) } else { text }
}

pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

/// The columns that `text` takes on a terminal.
pub(super) fn width(text: &str) -> usize {
    text.chars().count()
}
