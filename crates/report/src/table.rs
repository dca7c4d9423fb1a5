//! Reads a table that a person or a site saved as CSV: a roster, or marks.

use std::path::Path;

use gradeline_text::decode;
use gradeline_text::failure::Failure;

use crate::gradebook::sheet::{self, MOST_BYTES, MOST_CELLS, MOST_TITLE_ROWS, SEPARATORS};

pub struct Table {
    /// Trimmed.
    pub titles: Vec<String>,
    /// Those below the titles that hold anything, each with its number in the file and a trimmed
    /// cell for every title.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Table {
    /// As [`Self::parse`], from a file.
    pub fn read(path: &Path, keys: &[&str]) -> Result<Self, Failure> {
        let refuse = |problem: String| Failure::Input(format!("{} {problem}", path.display()));
        sheet::read_bytes(path).and_then(|bytes| Self::parse(&bytes, keys)).map_err(refuse)
    }

    /// The titles are the first row that has one of `keys`. An error continues the file's name.
    pub fn parse(bytes: &[u8], keys: &[&str]) -> Result<Self, String> {
        if bytes.starts_with(b"PK\x03\x04") {
            return Err("is a zip or an Excel file; save it as CSV".into());
        }
        let text = decode(bytes).0;
        if bytes.len() as u64 > MOST_BYTES || sheet::has_too_many_cells(&text) {
            return Err(format!(
                "is over the limit of {} MB or {MOST_CELLS} cells",
                MOST_BYTES >> 20
            ));
        }
        let header = |separator| {
            let rows = sheet::rows(&text, separator).take(MOST_TITLE_ROWS).map_while(Result::ok);
            let has_key = |row: &sheet::Row| row.values().any(|title| is_one_of(title, keys));
            let (index, row) = rows.enumerate().find(|(_, row)| has_key(row))?;
            Some((separator, index, row))
        };
        let headers = SEPARATORS.into_iter().filter_map(header);
        let (separator, index, header) = headers
            .max_by_key(|(.., row)| row.0.len())
            .ok_or_else(|| format!("has no column titled {}", keys.join(" or ")))?;
        let titles: Vec<String> = header.values().map(str::to_owned).collect();
        let mut rows = Vec::new();
        for (index, row) in sheet::rows(&text, separator).enumerate().skip(index + 1) {
            let row =
                row.map_err(|line| format!("has a quote on line {line} that is never closed"))?;
            if row.values().skip(titles.len()).any(|cell| !cell.is_empty()) {
                return Err(format!("has more cells in row {} than it has titles", index + 1));
            }
            if (rows.len() + 1) * titles.len() > MOST_CELLS {
                return Err(format!("is over the limit of {MOST_CELLS} cells"));
            }
            if row.values().any(|cell| !cell.is_empty()) {
                rows.push((
                    index + 1,
                    (0..titles.len()).map(|it| row.get(it).to_owned()).collect(),
                ));
            }
        }
        Ok(Self { titles, rows })
    }

    /// The column with the first of `titles` that there is.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        titles.iter().find_map(|wanted| self.titles.iter().position(|it| is_one_of(it, &[wanted])))
    }
}

/// Letter case does not count, and a space may stand for `_`.
fn is_one_of(title: &str, wanted: &[&str]) -> bool {
    wanted.iter().any(|wanted| title.replace(' ', "_").eq_ignore_ascii_case(wanted))
}
