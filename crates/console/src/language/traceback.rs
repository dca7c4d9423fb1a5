//! Finds the exception in a traceback, as Python or IPython prints one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::regex;

/// Where an exception is shown in a text.
pub struct Traceback {
    /// Where it starts: all before was printed.
    pub start: usize,
    /// From the class's name to the end of that line.
    pub last_line: Range<usize>,
}

static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?m)^(-{20,}\n)?.*Traceback \((most recent call|innermost) last\)|^ *(File "|Cell In).*line \d"#;
    regex(pattern)
});

static LAST_LINE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^([\w<>]+\.)*[^\W\d]\w*(:.*| *)$"));

static GROUP: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(?m)^ *\+ Exception Group Traceback(?s:.*?)^ *\| ([\w.]+:.*)"));

impl Traceback {
    pub fn find(text: &str) -> Option<Self> {
        if let Some(group) = GROUP.captures(text) {
            return Some(Self { start: group.get(0)?.start(), last_line: group.get(1)?.range() });
        }
        let (first, last) = (HEADING.find(text), HEADING.find_iter(text).last());
        let last_line = match last {
            // A message may run over several lines.
            Some(heading) => LAST_LINE.find_at(text, heading.end())?,
            None => LAST_LINE
                .find_iter(text)
                .last()
                .filter(|line| text[line.end()..].trim().is_empty())?,
        };
        Some(Self { start: first.unwrap_or(last_line).start(), last_line: last_line.range() })
    }

    /// Whether `text` has a traceback's heading, which tells it from output that only looks alike.
    pub fn is_in(text: &str) -> bool {
        HEADING.is_match(text)
    }

    /// The exception's class, and the first line of its message.
    pub fn exception<'a>(&self, text: &'a str) -> (&'a str, Option<&'a str>) {
        let line = text[self.last_line.clone()].trim_end();
        line.split_once(':').map_or((line, None), |(class, message)| (class, Some(message.trim())))
    }
}
