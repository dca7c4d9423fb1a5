//! Lines of a page that show output, and how to put other output in their place.

use std::ops::Range;

use gradeline_console::language::Traceback;

use crate::bank::claim::{Effect, Raised};
use crate::bank::rewrite::Edit;
use crate::bank::source::Source;

const BLANK_LINE: &str = "<BLANKLINE>";

/// A line of the file, without its line end.
#[derive(Debug, Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub start: usize,
    /// Where the next line starts.
    pub end: usize,
    whole: &'a str,
    /// What is left after the indentation and `>` of the blocks that it stands in.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn all(text: &'a str) -> Vec<Self> {
        let mut end = 0;
        let lines = text.split_inclusive('\n').zip(1..).map(|(line, number)| {
            let (start, whole) = (end, line.trim_end_matches(['\r', '\n']));
            end += line.len();
            Self { number, start, end, whole, text: whole }
        });
        lines.collect()
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    pub(super) fn indent(&self) -> &'a str {
        &self.text[..self.text.len() - self.text.trim_start_matches([' ', '\t']).len()]
    }

    /// Without as much of `margin` as it starts with.
    pub(super) fn inside(self, margin: &str) -> Self {
        let mut text = self.text;
        for wanted in margin.chars() {
            text = text.strip_prefix(wanted).unwrap_or(text);
        }
        Self { text, ..self }
    }

    /// Without its first bytes.
    pub(super) fn after(self, length: usize) -> Self {
        Self { text: &self.text[length..], ..self }
    }

    /// The same place in the file, read as other text.
    pub(super) fn reading<'b>(&self, text: &'b str) -> Line<'b> {
        Line { number: self.number, start: self.start, end: self.end, whole: text, text }
    }

    /// All that has been taken off its start.
    pub(super) fn margin(&self) -> &'a str {
        &self.whole[..self.whole.len() - self.text.len()]
    }
}

pub(super) fn joined(lines: &[Line]) -> String {
    lines.iter().flat_map(|line| [line.text, "\n"]).collect()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Shows {
    Output,
    Error,
    /// What follows a `>>>`, where an empty line is spelled `<BLANKLINE>`.
    Reply,
}

#[derive(Debug, Clone)]
pub(super) struct Passage {
    shows: Shows,
    text: String,
    /// Where each line starts in the file, and where the last one ends.
    bounds: Vec<usize>,
    /// What goes before a new line.
    margin: String,
    /// Set within a docstring.
    pub in_string: Option<Escapes>,
    /// Its margin is a prompt, which a second line must not repeat.
    pub is_one_line: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Escapes {
    Raw,
    Usual,
}

impl Passage {
    /// `start` is where `lines` start, or would if there were any.
    pub(super) fn new(shows: Shows, start: usize, lines: &[Line], margin: String) -> Self {
        let is_blank = |line: &Line| shows == Shows::Reply && line.text.trim() == BLANK_LINE;
        let text =
            lines.iter().flat_map(|line| [if is_blank(line) { "" } else { line.text }, "\n"]);
        let bounds = [start].into_iter().chain(lines.iter().map(|line| line.end)).collect();
        Self { shows, text: text.collect(), bounds, margin, in_string: None, is_one_line: false }
    }

    fn traceback(&self) -> Option<Traceback> {
        let is_error = self.shows == Shows::Error || Traceback::is_in(&self.text);
        is_error.then(|| Traceback::find(&self.text))?
    }

    pub(super) fn effect(&self) -> Effect {
        let Some(traceback) = self.traceback() else { return Effect::printing(&self.text) };
        let mut effect = Effect::of_traceback(&traceback, &self.text);
        if let Some(message) = effect.error.as_mut().and_then(|error| error.message.as_mut()) {
            message.push_str(&self.text[traceback.last_line.end..self.message_end(&traceback)]);
        }
        effect
    }

    /// In a transcript, a message goes on to the next empty line.
    fn message_end(&self, traceback: &Traceback) -> usize {
        let end = traceback.last_line.end;
        let is_whole = self.shows == Shows::Reply && !self.text.contains("Exception Group");
        let rest = self.text[end..].split("\n\n").next().filter(|_| is_whole);
        end + rest.unwrap_or_default().trim_end().len()
    }

    /// Replaces the printed text and the exception's line, and no line that stays the same.
    pub(super) fn edit(
        &self,
        printed: Option<&str>,
        error: Option<&Raised>,
        source: &Source,
    ) -> Option<Edit> {
        let (mut text, traceback) = (self.text.clone(), self.traceback());
        if let (Some(traceback), Some(error)) = (&traceback, error) {
            let most = if self.shows == Shows::Reply { usize::MAX } else { 1 };
            let line = error.line();
            let lines: Vec<_> = line.lines().take_while(|it| !it.is_empty()).take(most).collect();
            let old = traceback.last_line.start..self.message_end(traceback);
            text.replace_range(old, &lines.join("\n"));
        }
        if let Some(printed) = printed {
            let lines: String = printed.trim_end().lines().flat_map(|line| [line, "\n"]).collect();
            text.replace_range(..traceback.map_or(text.len(), |traceback| traceback.start), &lines);
        }
        let (old, new): (Vec<_>, Vec<_>) = (self.text.lines().collect(), text.lines().collect());
        if self.is_one_line && new.len() > 1 {
            return None;
        }
        let (removed, added) = changed_lines(&old, &new);
        let span = self.bounds[removed.start]..self.bounds[removed.end];
        let lines = new[added].iter().map(|&line| match (line.trim(), self.shows) {
            ("", Shows::Reply) => format!("{}{BLANK_LINE}", self.margin),
            _ if line.is_empty() => self.margin.trim_end().to_owned(),
            _ => format!("{}{line}", self.margin),
        });
        let mut text: String = lines.map(|line| line + source.line_end()).collect();
        // The file's last line may have no line end.
        if !source.text()[..span.end].ends_with('\n') && !text.is_empty() {
            text.truncate(text.len() - source.line_end().len());
            if span.is_empty() {
                text.insert_str(0, source.line_end());
            }
        }
        if let Some(escapes) = self.in_string {
            let may_close = ["\"\"\"", "'''"].iter().any(|quotes| text.contains(quotes))
                || text.ends_with(['\\', source.text()[span.end..].chars().next().unwrap_or('"')])
                    && !text.ends_with('\n');
            if may_close {
                return None;
            }
            if escapes == Escapes::Usual {
                text = text.replace('\\', "\\\\");
            }
        }
        Some(Edit { span, text })
    }
}

/// What is left of each list without the start and the end that they share.
fn changed_lines(old: &[&str], new: &[&str]) -> (Range<usize>, Range<usize>) {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tails = old[head..].iter().rev().zip(new[head..].iter().rev());
    let tail = tails.take_while(|(old, new)| old == new).count();
    (head..old.len() - tail, head..new.len() - tail)
}
