//! What stands in each row and column of the terminal, for programs that draw on all of it.

use std::sync::LazyLock;

use regex::Regex;

use super::{COLUMNS, ROWS};

/// A code that repeats a character more often than a row is long.
static LONG_REPEAT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9]{3,}b").expect("it is valid"));

/// It draws only when it is asked for its rows, which most tests never do.
#[derive(Default)]
pub(super) struct Grid {
    undrawn: String,
    terminal: Option<avt::Terminal>,
}

impl Grid {
    pub(super) fn write(&mut self, text: &str) {
        self.undrawn.push_str(text);
    }

    /// From the top, each as wide as the terminal. `clean` takes out what should not be drawn.
    pub(super) fn rows(&mut self, clean: fn(String) -> String) -> Vec<String> {
        let terminal = self.terminal.get_or_insert_with(|| {
            avt::Terminal::new(COLUMNS.into(), ROWS.into()).expect("its size is not zero")
        });
        let mut text = clean(std::mem::take(&mut self.undrawn));
        // Or else a few bytes could keep us drawing for long.
        if text.match_indices('b').any(|(at, _)| text[..at].ends_with(char::is_numeric)) {
            text = LONG_REPEAT.replace_all(&text, format!("\x1b[{COLUMNS}b")).into_owned();
        }
        // Rows that scroll away are dropped only at the end of a feed.
        let mut rest = text.as_str();
        while !rest.is_empty() {
            let (piece, later) = rest.split_at(rest.floor_char_boundary(1024));
            terminal.feed(piece);
            rest = later;
        }
        terminal.screen().visible_rows().map(|row| row.text()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_hold_what_was_drawn_last() {
        let mut grid = Grid::default();
        grid.write("gone\x1b[2J\x1b[3;5Hold\x1b[1;1H\x1b(0lq\x1b[2bk\x1b(B\x1b[3");
        assert_eq!(grid.rows(|text| text)[0].trim_end(), "┌───┐");
        grid.write(";5Hnew");
        let rows = grid.rows(|text| text);
        assert_eq!((rows.len(), rows[2].len(), rows[2].trim_end()), (24, 80, "    new"));
    }
}
