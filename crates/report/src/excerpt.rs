//! Cuts transcripts and other long text down to lines that are safe and short enough to show.

use gradeline_results::Event;
use gradeline_text::printable;
use serde::Serialize;

use super::wording::count;

/// The most characters shown of one line.
pub(super) const LINE_WIDTH: usize = 160;
const MESSAGE_LENGTH: usize = 4000;

/// One line to draw, free of control characters.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Line {
    pub spans: Vec<Span>,
    /// Our own words, such as how much was left out.
    pub remark: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Span {
    pub text: String,
    /// Typed, in a transcript; different, in a comparison.
    pub marked: bool,
}

impl Line {
    pub(super) fn remark(text: &str) -> Self {
        Self { remark: true, ..Self::plain(text) }
    }

    fn plain(text: &str) -> Self {
        Self { spans: vec![Span::new(text, false)], remark: false }
    }

    pub(super) fn left_out(lines: usize, which: &str) -> Self {
        Self::remark(&format!("… {}", count(lines, &format!("{which} line"))))
    }
}

impl Span {
    fn new(text: &str, marked: bool) -> Self {
        let text = printable(&shorten(text, LINE_WIDTH)).replace('\t', "    ").replace('\n', " ");
        Self { text, marked }
    }
}

/// `text` with its middle left out if it has more than `most` characters.
pub(super) fn shorten(text: &str, most: usize) -> String {
    let length = text.chars().count();
    if length <= most {
        return text.to_owned();
    }
    let (head, tail) = (most * 2 / 3, most / 6);
    let offset = |characters| text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at);
    let (start, end) = (&text[..offset(head)], &text[offset(length - tail)..]);
    format!("{start}… ({} more) …{end}", length - head - tail)
}

/// The printable lines of a message, note or comment.
pub(super) fn sentences(text: &str) -> Vec<String> {
    printable(&shorten(text.trim_end(), MESSAGE_LENGTH)).lines().map(String::from).collect()
}

/// The last `most` lines of the screen, with what was typed marked.
pub(super) fn screen(transcript: &[Event], most: usize) -> Vec<Line> {
    let mut rows = Rows::default();
    for event in transcript {
        match event {
            Event::Output(text) => rows.print(text),
            Event::Input(text) => rows.end(Ending::Typed(text)),
            Event::Note(text) => {
                rows.end_unfinished();
                rows.end(Ending::Remark(text));
            }
        }
    }
    rows.end_unfinished();

    let rows = rows.finished;
    let skipped = if rows.len() > most + 1 { rows.len() - most } else { 0 };
    let earlier: usize = rows[..skipped].iter().map(|row| row.times).sum();
    let mut lines = Vec::from_iter((earlier > 0).then(|| Line::left_out(earlier, "earlier")));
    for row in &rows[skipped..] {
        let line = row.line();
        if row.times > 3 {
            lines.push(line);
            lines.push(Line::remark(&format!("… the same line {} more times", row.times - 1)));
        } else {
            lines.extend(std::iter::repeat_n(line, row.times));
        }
    }
    lines
}

/// Both ends of `text`: a compiler says most at its start, and a crash at its end.
pub(super) fn both_ends(text: &str, most: usize) -> Vec<Line> {
    let all: Vec<&str> = text.trim_end().lines().collect();
    if all.len() <= most + 1 {
        return all.into_iter().map(Line::plain).collect();
    }
    let (head, tail) = (&all[..most / 2], &all[all.len() - most / 2..]);
    let gap = Line::left_out(all.len() - head.len() - tail.len(), "more");
    let plain = |line: &&str| Line::plain(line);
    head.iter().map(plain).chain([gap]).chain(tail.iter().map(plain)).collect()
}

#[derive(Default)]
struct Rows<'a> {
    finished: Vec<Row<'a>>,
    unfinished: String,
}

/// A line of the screen, and how often it came in a row.
struct Row<'a> {
    printed: String,
    ending: Ending<'a>,
    times: usize,
}

#[derive(PartialEq)]
enum Ending<'a> {
    Printed,
    Typed(&'a str),
    Remark(&'a str),
}

impl<'a> Rows<'a> {
    fn print(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            self.unfinished.push_str(piece.trim_end_matches('\n'));
            if piece.ends_with('\n') {
                self.end(Ending::Printed);
            }
        }
    }

    fn end_unfinished(&mut self) {
        if !self.unfinished.is_empty() {
            self.end(Ending::Printed);
        }
    }

    fn end(&mut self, ending: Ending<'a>) {
        let printed = std::mem::take(&mut self.unfinished);
        match self.finished.last_mut() {
            Some(last) if last.printed == printed && last.ending == ending => last.times += 1,
            _ => self.finished.push(Row { printed, ending, times: 1 }),
        }
    }
}

impl Row<'_> {
    fn line(&self) -> Line {
        let mut line = Line::plain(&self.printed);
        match self.ending {
            Ending::Printed => {}
            Ending::Typed(text) => line.spans.push(Span::new(text, true)),
            Ending::Remark(text) => return Line::remark(&format!("({text})")),
        }
        line
    }
}
