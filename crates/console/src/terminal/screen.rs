//! Turns a terminal's bytes into the text that a person would have read.
//!
//! Within a line, the cursor and erasing work as on a terminal. A line that the cursor has left is
//! final, so text that a screen clear erased is kept.

use vte::{Params, Parser, Perform};

use super::grid::Grid;
use super::{COLUMNS, ROWS};

#[derive(Default)]
pub struct Screen {
    parser: Parser,
    /// The start of a character that a read cut in two.
    partial: Vec<u8>,
    page: Page,
    grid: Grid,
    /// The part of the page's first line that an earlier `take` gave out.
    given: String,
    echo: Option<Echo>,
}

/// What was typed, so that it can be kept out of the output.
pub enum Echo {
    /// A line that the terminal echoes.
    Line,
    /// A line that the program may echo itself, or hide.
    UnechoedLine(String),
    /// Keys that the terminal echoes.
    Keys(String),
}

#[derive(Default)]
struct Page {
    finished: String,
    line: Vec<char>,
    column: usize,
    saved_column: usize,
    /// Known only after the cursor was put on a row.
    row: Option<u16>,
    /// Answers to the program's questions about the terminal.
    answers: Vec<u8>,
}

impl Screen {
    pub fn write(&mut self, bytes: &[u8]) {
        let bytes = [std::mem::take(&mut self.partial).as_slice(), bytes].concat();
        let mut chunks = bytes.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            self.advance(chunk.valid());
            match str::from_utf8(chunk.invalid()) {
                Ok(_) => {}
                Err(error) if error.error_len().is_none() && chunks.peek().is_none() => {
                    self.partial = chunk.invalid().to_vec();
                }
                Err(_) => self.advance("\u{fffd}"),
            }
        }
    }

    fn advance(&mut self, text: &str) {
        self.parser.advance(&mut self.page, text.as_bytes());
        self.grid.write(text);
    }

    /// What the terminal shows now.
    pub(crate) fn rows(&mut self, clean: fn(String) -> String) -> Vec<String> {
        self.grid.rows(clean)
    }

    /// Nothing more will come.
    pub fn close(&mut self) {
        if !std::mem::take(&mut self.partial).is_empty() {
            self.page.print('\u{fffd}');
        }
    }

    pub fn expect(&mut self, echo: Echo) {
        // Or else an escape code that was never ended would swallow the echo, and all after it.
        self.parser = Parser::new();
        self.echo = Some(echo);
    }

    pub(crate) fn take_answers(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.page.answers)
    }

    /// Whether the cursor stands after some text, as it does behind most prompts.
    pub(crate) fn has_unfinished_line(&self) -> bool {
        self.page.line.iter().any(|character| !character.is_whitespace())
    }

    /// The whole lines since the last `take`.
    pub(crate) fn finished_lines(&self) -> &str {
        &self.page.finished
    }

    /// The text since the last call, without the echo of what was typed.
    pub fn take(&mut self) -> String {
        let line: String = self.page.line.iter().collect();
        let text = std::mem::take(&mut self.page.finished) + &line;
        let given = std::mem::replace(&mut self.given, line);
        // A line that was drawn over is given again, whole.
        let new = text.strip_prefix(&given).unwrap_or(&text);
        let (first, rest) = new.split_once('\n').unwrap_or((new, ""));
        match self.echo.take() {
            Some(Echo::Line) => rest,
            Some(Echo::UnechoedLine(typed)) if shows_only(first, &given, &typed) => rest,
            Some(Echo::Keys(keys)) => new.strip_prefix(&keys).unwrap_or(new),
            _ => new,
        }
        .to_owned()
    }
}

/// Whether `line` holds nothing but the prompt and what was typed, plain or as stars.
fn shows_only(line: &str, prompt: &str, typed: &str) -> bool {
    let shown = line.strip_prefix(prompt.trim_end()).unwrap_or(line).trim();
    shown == typed.trim() || shown.chars().all(|character| matches!(character, '*' | '•'))
}

impl Page {
    fn end_line(&mut self) {
        self.finished.extend(self.line.drain(..));
        self.finished.push('\n');
    }

    /// The cursor goes to another row.
    fn leave_line(&mut self) {
        if self.line.iter().all(|character| *character == ' ') {
            self.line.clear();
        } else {
            self.end_line();
        }
    }

    /// Never far past the text, so that a few bytes can't make a long line.
    fn move_to(&mut self, column: usize) {
        self.column = column.min(self.line.len().max(usize::from(COLUMNS) - 1));
    }

    fn blank(&mut self, columns: std::ops::Range<usize>) {
        let end = columns.end.min(self.line.len());
        self.line[columns.start.min(end)..end].fill(' ');
    }

    fn go_to_row(&mut self, row: u16) {
        if self.row.replace(row) != Some(row) {
            self.leave_line();
        }
    }
}

impl Perform for Page {
    fn print(&mut self, character: char) {
        if character.is_control() && character != '\t' {
            return;
        }
        if self.line.len() <= self.column {
            self.line.resize(self.column + 1, ' ');
        }
        self.line[self.column] = character;
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\n' | 0x0b | 0x0c => {
                self.end_line();
                (self.column, self.row) = (0, None);
            }
            b'\r' => self.column = 0,
            0x08 => self.column = self.column.saturating_sub(1),
            b'\t' => self.print('\t'),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _: bool, action: char) {
        let value = |index| params.iter().nth(index).and_then(|it| it.first()).map_or(0, |&it| it);
        let count = usize::from(value(0).max(1));
        match (action, value(0)) {
            _ if !intermediates.is_empty() => {}
            ('C', _) => self.move_to(self.column + count),
            ('D', _) => self.column = self.column.saturating_sub(count),
            ('G' | '`', _) => self.move_to(count - 1),
            ('H' | 'f', row) => {
                self.go_to_row(row.max(1));
                self.move_to(usize::from(value(1).max(1)) - 1);
            }
            ('d', row) => self.go_to_row(row.max(1)),
            ('A' | 'B' | 'E' | 'F' | 'S' | 'T', _) => {
                self.leave_line();
                self.row = None;
                self.move_to(if matches!(action, 'E' | 'F') { 0 } else { self.column });
            }
            ('K' | 'J', 0) => self.line.truncate(self.column),
            ('K', 1) => self.blank(0..self.column + 1),
            ('K', 2) => self.line.clear(),
            ('J', _) => self.leave_line(),
            ('X', _) => self.blank(self.column..self.column + count),
            ('P', _) => {
                let end = (self.column + count).min(self.line.len());
                self.line.drain(self.column.min(end)..end);
            }
            ('b', _) => {
                let last = self.column.checked_sub(1).and_then(|it| self.line.get(it).copied());
                (0..count.min(COLUMNS.into())).for_each(|_| self.print(last.unwrap_or(' ')));
            }
            ('s', _) => self.saved_column = self.column,
            ('u', _) => self.move_to(self.saved_column),
            ('n', 6) => {
                let (row, column) = (self.row.unwrap_or(ROWS), self.column + 1);
                self.answers.extend(format!("\x1b[{row};{column}R").bytes());
            }
            _ => {}
        }
        if self.line.is_empty() {
            self.move_to(self.column);
        }
    }

    fn esc_dispatch(&mut self, intermediates: &[u8], _: bool, byte: u8) {
        match (intermediates, byte) {
            ([], b'c' | b'E') => {
                self.leave_line();
                (self.column, self.row) = (0, None);
            }
            ([], b'7') => self.saved_column = self.column,
            ([], b'8') => self.move_to(self.saved_column),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn text(pieces: &[&[u8]]) -> String {
        let mut screen = Screen::default();
        pieces.iter().for_each(|piece| screen.write(piece));
        screen.close();
        screen.take()
    }

    #[test]
    fn bytes_read_as_a_person_would_see_them() {
        let cases: [(&[u8], &str); 9] = [
            (b"\x1b[1;31mred\x1b[0m\r\n", "red\n"),
            (b"10%\r100%\r\n", "100%\n"),
            (b"cat\x08\x08ow\r\n", "cow\n"),
            (b"waiting...\r\x1b[Kdone", "done"),
            (b"kept\x1b[H\x1b[2J\x1b[3Jnew", "kept\nnew"),
            (b"kept\r\n\x1b[2J\x1b[1;1Hnew", "kept\nnew"),
            (b"\x1b]0;title\x07text\x07", "text"),
            (b"a\xff\xfeb\xe2\x82", "a\u{fffd}\u{fffd}b\u{fffd}"),
            (b"\x1b[2;1Hone\x1b[2;5Htwo\x1b[3;1Hthree", "one two\nthree"),
        ];
        for (bytes, expected) in cases {
            assert_eq!(text(&[bytes]), expected, "{}", bytes.escape_ascii());
        }
    }

    #[test]
    fn echo_is_left_out_whoever_makes_it() {
        let after = |echo, bytes: &[u8]| {
            let mut screen = Screen::default();
            screen.write(b"Name: ");
            assert_eq!(screen.take(), "Name: ");
            screen.expect(echo);
            screen.write(bytes);
            screen.take()
        };
        let unechoed = || Echo::UnechoedLine("ada".into());
        assert_eq!(after(Echo::Line, b"ada\r\nada\r\n"), "ada\n");
        assert_eq!(after(unechoed(), b"\r\x1b[KName: ada\r\nHi"), "Hi");
        assert_eq!(after(unechoed(), b"***\r\nHi"), "Hi");
        assert_eq!(after(unechoed(), b"Hi ada\r\n"), "Hi ada\n");
        assert_eq!(after(Echo::Keys("y".into()), b"yes"), "es");
    }

    fn piece() -> impl Strategy<Value = Vec<u8>> {
        let known = [
            "é", "🎲", "\r\n", "\r", "\x08", "\x1b[", "2J", "K", "9C", "5;5H", "3P", "\x1b]",
            "\x07",
        ];
        prop_oneof![
            prop::sample::select(known.map(|it| it.as_bytes().to_vec()).to_vec()),
            prop::collection::vec(any::<u8>(), 0..3),
        ]
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]
        #[test]
        fn any_split_of_the_same_bytes_gives_the_same_turn(
            pieces in prop::collection::vec(piece(), 0..40),
            size in 1_usize..8,
        ) {
            let bytes = pieces.concat();
            let whole = text(&[&bytes]);
            prop_assert_eq!(text(&bytes.chunks(size).collect::<Vec<_>>()), whole.as_str());
            prop_assert!(!whole.contains(|it: char| it.is_control() && !matches!(it, '\n' | '\t')));
        }
    }
}
