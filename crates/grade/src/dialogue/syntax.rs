//! Reads the notation: `<<input>>`, `{{placeholders}}`, `...` and their escapes.

use std::ops::Range;

use gradeline_text::yaml::Problem;

use super::pattern::{Line, Piece};
use super::placeholder::{Placeholder, is_name};
use super::template::Part;
use super::{Expression, Input, Names, Template};

/// Matching recurses once for each.
const MAX_WILDCARDS_A_TURN: usize = 500;
const MAX_PROBLEMS: usize = 100;
const ESCAPED: [&str; 3] = ["<<", "{{", "..."];

type Turn = (Vec<Line>, Option<Input>);

/// A dialogue's turns. The last has no input.
pub(super) fn turns(source: &str, names: &mut Names) -> Result<Vec<Turn>, Vec<Problem>> {
    let mut scanner = Scanner { source, at: 0, names, problems: Vec::new() };
    let mut turns = vec![scanner.turn(true)];
    while turns.last().is_some_and(|(_, input)| input.is_some()) {
        turns.push(scanner.turn(true));
    }
    scanner.finish(turns)
}

/// The lines of a text in which nothing is typed.
pub(super) fn lines(source: &str, names: &mut Names) -> Result<Vec<Line>, Vec<Problem>> {
    let mut scanner = Scanner { source, at: 0, names, problems: Vec::new() };
    let (lines, _) = scanner.turn(false);
    scanner.finish(lines)
}

pub(super) fn template(source: &str, names: &Names) -> Result<Template, Vec<Problem>> {
    let mut scanner = Scanner { source, at: 0, names: &mut names.clone(), problems: Vec::new() };
    let template = scanner.typed(false);
    scanner.finish(template)
}

struct Scanner<'a, 'n> {
    source: &'a str,
    at: usize,
    names: &'n mut Names,
    problems: Vec<Problem>,
}

impl<'a> Scanner<'a, '_> {
    fn finish<T>(self, value: T) -> Result<T, Vec<Problem>> {
        if self.problems.is_empty() { Ok(value) } else { Err(self.problems) }
    }

    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split('\n').next().unwrap_or_default()
    }

    fn take(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        self.at += if found { text.len() } else { 0 };
        found
    }

    fn note(&mut self, offset: usize, problems: impl IntoIterator<Item = Problem>) {
        let moved = |problem: Problem| Problem {
            span: problem.span.start + offset..problem.span.end + offset,
            ..problem
        };
        self.problems.extend(problems.into_iter().map(moved));
    }

    fn turn(&mut self, has_inputs: bool) -> Turn {
        let start = self.at;
        let mut lines = vec![self.line(has_inputs)];
        while self.take("\n") {
            lines.push(self.line(has_inputs));
        }
        if lines.iter().map(Line::wildcards).sum::<usize>() > MAX_WILDCARDS_A_TURN {
            let message =
                format!("more than {MAX_WILDCARDS_A_TURN} captures and `...` in one turn");
            self.note(start, [Problem::new(0..1, message)]);
        }
        (lines, self.take("<<").then(|| self.input()))
    }

    /// Reads up to the end of the line, or to an input.
    fn line(&mut self, has_inputs: bool) -> Line {
        let start = self.at;
        let mut line = Line { source: start..start, pieces: Vec::new() };
        if self.rest().trim_start_matches(' ').starts_with("...")
            && self.rest_of_line().trim() == "..."
        {
            self.at += self.rest_of_line().len();
            line.pieces.push((Piece::AnyLines, start..self.at));
        }
        loop {
            let from = self.at;
            let piece = if has_inputs && self.rest().starts_with("<<") {
                break;
            } else if self.take("{{") {
                let Some(piece) = self.braces() else { continue };
                piece
            } else if let Some(text) = self.literal() {
                Piece::Fixed(Template { parts: vec![Part::Text(text.to_owned())] })
            } else {
                break;
            };
            line.pieces.push((piece, from..self.at));
        }
        line.source.end = self.at;
        line
    }

    /// Reads an escape or a run of ordinary characters; `None` at the end of the line.
    fn literal(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let escaped = |text: &&str| rest.strip_prefix('\\').is_some_and(|r| r.starts_with(text));
        if let Some(text) = ESCAPED.into_iter().find(escaped) {
            self.at += 1 + text.len();
            return Some(text);
        }
        let first = rest.chars().next().filter(|first| *first != '\n')?.len_utf8();
        let length =
            rest[first..].find(['\\', '<', '>', '{', '\n']).map_or(rest.len(), |n| first + n);
        self.at += length;
        Some(&rest[..length])
    }

    /// Reads what follows `{{`.
    fn braces(&mut self) -> Option<Piece> {
        if self.rest().starts_with('{') {
            // Of three braces the first is text, as in `{{{n}}}`.
            self.at -= 1;
            return Some(Piece::Fixed(Template { parts: vec![Part::Text("{".to_owned())] }));
        }
        let inner = self.enclosed("{{", "}}")?;
        if let Some(value) = self.value(inner.clone()) {
            return Some(Piece::Fixed(value));
        }
        let placeholder = Placeholder::parse(&self.source[inner.clone()])
            .map_err(|problem| self.note(inner.start, [problem]));
        // A capture with a wrong type is one mistake, not one more for each use of its name.
        let name = self.source[inner].split(':').next().unwrap_or_default().trim();
        if name != "_" && is_name(name) {
            self.names.insert(name.to_owned());
        }
        placeholder.ok().map(Piece::Capture)
    }

    /// Moves past `close`, and gives what came before it.
    fn enclosed(&mut self, open: &str, close: &str) -> Option<Range<usize>> {
        let start = self.at;
        let found = closing(self.rest(), close).filter(|_| self.problems.len() < MAX_PROBLEMS);
        let Some(length) = found else {
            self.unclosed(start, open, close);
            return None;
        };
        self.at += length + close.len();
        Some(start..start + length)
    }

    fn unclosed(&mut self, after_open: usize, open: &str, close: &str) {
        let problem =
            Problem::new(0..open.len(), format!("this `{open}` has no `{close}` on its line"))
                .help(format!("write `\\{open}` for those characters themselves"));
        self.note(after_open - open.len(), [problem]);
        self.at += self.rest_of_line().len();
    }

    /// Reads `= expression`; `None` if that is not what stands there.
    fn value(&mut self, inner: Range<usize>) -> Option<Template> {
        let source = self.source[inner.clone()].trim_start().strip_prefix('=')?;
        Some(self.expression(inner.end - source.len()..inner.end))
    }

    fn expression(&mut self, range: Range<usize>) -> Template {
        let parsed = Expression::parse(&self.source[range.clone()], self.names)
            .map_err(|problems| self.note(range.start, problems));
        Template { parts: parsed.into_iter().map(Part::Value).collect() }
    }

    /// Reads what follows `<<`, and the end of its line.
    fn input(&mut self) -> Input {
        let input = if self.take("^C>>") {
            Input::Interrupt
        } else if self.take("^D>>") {
            Input::End
        } else if self.rest().starts_with('=') && !self.rest().starts_with("=>>") {
            let inner = self.enclosed("<<", ">>");
            Input::Line(inner.and_then(|inner| self.value(inner)).unwrap_or_default())
        } else {
            Input::Line(self.typed(true))
        };
        let after = self.rest().trim_start_matches([' ', '\t', '\r']);
        if after.is_empty() || after.starts_with('\n') {
            self.at = self.source.len() - after.len();
            self.take("\n");
        } else if matches!(input, Input::Line(_)) && !after.starts_with("<<") {
            let problem = Problem::new(0..self.rest_of_line().len(), "text after an input")
                .help("Enter ends the line, so what the program prints next goes on the next one");
            self.note(self.at, [problem]);
        }
        input
    }

    /// Reads text to type: up to its `>>` if it is `enclosed`, and otherwise to the end.
    fn typed(&mut self, enclosed: bool) -> Template {
        let start = self.at;
        let mut template = Template::default();
        loop {
            if enclosed && !self.rest().starts_with(">>>") && self.take(">>") {
                return template;
            } else if self.take("{{") {
                let Some(inner) = self.enclosed("{{", "}}") else { return template };
                let value = self.value(inner.clone()).unwrap_or_else(|| self.expression(inner));
                template.parts.extend(value.parts);
            } else if let Some(text) = self.literal() {
                template.push(Part::Text(text.to_owned()));
            } else {
                break;
            }
        }
        if enclosed {
            self.unclosed(start, "<<", ">>");
        } else if !matches!(self.rest(), "" | "\n") {
            self.note(self.at, [Problem::new(0..1, "only one line can be typed here")]);
        }
        template
    }
}

/// Where `close` stands on this line, past any quoted text or regular expression.
fn closing(text: &str, close: &str) -> Option<usize> {
    let is_value = text.trim_start_matches(' ').starts_with('=');
    let (mut quote, mut escaped, mut previous) = (None, false, ' ');
    for (at, character) in text.char_indices().take_while(|(_, c)| *c != '\n') {
        let closes = |from: usize| text[from..].trim_start_matches(' ').starts_with(close);
        match (quote, character) {
            _ if escaped => escaped = false,
            (Some(_), '\\') => escaped = true,
            (Some('/'), '/') if !closes(at + 1) => {}
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => {}
            (None, '"' | '\'') if is_value => quote = Some(character),
            (None, '/') if !is_value && previous == ':' => quote = Some('/'),
            (None, _) if text[at..].starts_with(close) => return Some(at),
            (None, _) => {}
        }
        previous = if character == ' ' { previous } else { character };
    }
    None
}
