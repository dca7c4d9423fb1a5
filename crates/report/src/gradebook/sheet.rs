//! A CSV file whose cells can be replaced while every other byte stays.
//!
//! The csv crate does not say where a cell lies in the text, hence this reader.

use std::ops::Range;
use std::path::Path;

use gradeline_text::limited_file;

pub(crate) const MOST_BYTES: u64 = 16 << 20;
pub(crate) const MOST_CELLS: usize = 1_000_000;
/// How far down the header may be.
pub(crate) const MOST_TITLE_ROWS: usize = 20;
pub(crate) const SEPARATORS: [char; 3] = [',', ';', '\t'];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Cell {
    pub value: String,
    /// Its bytes in the text, quotes included.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Row(pub Vec<Cell>);

impl Row {
    /// The trimmed value, empty where the row is too short.
    pub(crate) fn get(&self, column: usize) -> &str {
        self.0.get(column).map_or("", |cell| cell.value.trim())
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|cell| cell.value.trim())
    }
}

/// The file, cut off one byte past the limit. An error continues the file's name.
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    limited_file::read_past(path, MOST_BYTES).map_err(|error| format!("can't be read: {error}"))
}

/// Counts whatever could end a cell, since the separator is not known yet.
pub(crate) fn has_too_many_cells(text: &str) -> bool {
    text.matches([',', ';', '\t', '\n', '\r']).count() > MOST_CELLS
}

/// The rows of `text`, one at a time. An error is the line of a quote that is never closed.
pub(crate) fn rows(text: &str, separator: char) -> impl Iterator<Item = Result<Row, usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let mut row = Row::default();
        while at < text.len() || !row.0.is_empty() {
            let Some(cell) = cell(text, at, separator) else {
                let line = text[..at].matches('\n').count() + 1;
                at = text.len();
                return Some(Err(line));
            };
            let rest = &text[cell.span.end..];
            at = cell.span.end + if rest.starts_with("\r\n") { 2 } else { 1 };
            row.0.push(cell);
            if !rest.starts_with(separator) {
                return Some(Ok(row));
            }
        }
        None
    })
}

fn cell(text: &str, start: usize, separator: char) -> Option<Cell> {
    let mut value = String::new();
    let mut rest = &text[start..];
    if let Some(quoted) = rest.trim_start_matches(' ').strip_prefix('"') {
        rest = quoted;
        loop {
            let (inside, after) = rest.split_once('"')?;
            value.push_str(inside);
            rest = after;
            let Some(more) = rest.strip_prefix('"') else { break };
            value.push('"');
            rest = more;
        }
    }
    let length = rest.find([separator, '\r', '\n']).unwrap_or(rest.len());
    value.push_str(&rest[..length]);
    Some(Cell { value, span: start..text.len() - rest.len() + length })
}

/// `text` with some cells of some rows set. Rows and columns come in rising order.
pub(super) fn replace(
    text: &str,
    separator: char,
    edits: &[(&Row, Vec<(usize, String)>)],
) -> String {
    let mut filled = String::with_capacity(text.len());
    let mut copied = 0;
    for (row, values) in edits {
        let end = row.0.last().map_or(copied, |cell| cell.span.end);
        let mut cells = row.0.len();
        for (column, value) in values {
            let span = row.0.get(*column).map_or(end..end, |cell| cell.span.clone());
            filled.push_str(&text[copied..span.start]);
            // A spreadsheet may have dropped the empty cells at the row's end.
            filled.extend((cells..=*column).map(|_| separator));
            cells = cells.max(column + 1);
            if text[span.clone()].starts_with('"') || value.contains([separator, '"', '\n', ';']) {
                filled.push_str(&format!("\"{}\"", value.replace('"', "\"\"")));
            } else {
                filled.push_str(value);
            }
            copied = span.end;
        }
    }
    filled + &text[copied..]
}

/// As on the sites, the last comma or point is the decimal mark.
pub(super) fn read_number(text: &str) -> Option<f64> {
    let (whole, decimals) = text.rsplit_once([',', '.']).unwrap_or((text, "0"));
    let whole = whole.replace([',', '.', ' ', '\u{a0}'], "");
    format!("{whole}.{decimals}")
        .parse()
        .ok()
        .filter(|value: &f64| !text.is_empty() && value.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn values(text: &str) -> Vec<Vec<String>> {
        let row =
            |row: Result<Row, usize>| row.unwrap().0.into_iter().map(|cell| cell.value).collect();
        rows(text, ',').map(row).collect()
    }

    #[test]
    fn quotes_and_every_line_end_are_read() {
        assert_eq!(values("a,\"b,\"\"\n\"\r\nc,\rd,"), [["a", "b,\"\n"], ["c", ""], ["d", ""]]);
        assert_eq!(rows("a\n\"b", ',').last(), Some(Err(2)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_replaced_cell_reads_back_and_no_other_changes(
            text in "[aé,\" \r\n]{1,30}", value in "[aé,\"\n]{1,5}", column in 0..4usize,
        ) {
            let Ok(before) = rows(&text, ',').collect::<Result<Vec<_>, _>>() else { return Ok(()) };
            let filled = replace(&text, ',', &[(&before[0], vec![(column, value.clone())])]);
            let mut expected = values(&text);
            expected[0].resize(before[0].0.len().max(column + 1), String::new());
            expected[0][column] = value;
            prop_assert_eq!(values(&filled), expected);
        }
    }
}
