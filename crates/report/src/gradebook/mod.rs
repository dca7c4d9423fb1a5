//! Fills in an instructor's own gradebook, from Canvas, Moodle or Brightspace.

mod fill;
mod layout;
mod matching;
mod moodle;
pub mod names;
pub(crate) mod sheet;

use std::path::{Path, PathBuf};

use gradeline_text::failure::Failure;
use gradeline_text::{Encoding, decode};

use self::layout::Layout;
use self::sheet::{MOST_BYTES, MOST_CELLS, MOST_TITLE_ROWS, Row, SEPARATORS};

/// How many rows are looked at to tell what the columns hold.
const SAMPLE_ROWS: usize = 200;

/// A gradebook as it was read.
pub struct Gradebook {
    path: PathBuf,
    text: String,
    encoding: Encoding,
    separator: char,
    layout: Layout,
    /// Those below the header.
    rows: Vec<Row>,
}

impl Gradebook {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let refuse = |problem: &str| Failure::Input(format!("{} {problem}", path.display()));
        let bytes = sheet::read_bytes(path).map_err(|problem| refuse(&problem))?;
        if bytes.len() as u64 > MOST_BYTES {
            return Err(refuse(&format!("is over a gradebook's limit of {} MB", MOST_BYTES >> 20)));
        }
        if bytes.starts_with(b"PK\x03\x04") {
            return Err(refuse("is a zip or an Excel file; a gradebook must be saved as CSV"));
        }
        let (text, encoding) = decode(&bytes);
        if encoding.encode(&text).as_ref() != Some(&bytes) {
            return Err(refuse("has bytes that are not valid in its encoding; export it again"));
        }
        if sheet::has_too_many_cells(&text) {
            return Err(refuse(&format!("is over a gradebook's limit of {MOST_CELLS} cells")));
        }
        let (separator, header, layout) = find_header(&text).ok_or_else(|| {
            refuse(
                "is neither a Canvas gradebook export (with the columns Student and ID), a \
                 Moodle grading worksheet in points (with Identifier and Grade), nor a Brightspace \
                 export (with OrgDefinedId or Username, and a Points Grade)",
            )
        })?;
        let rows = sheet::rows(&text, separator)
            .skip(header + 1)
            .collect::<Result<_, _>>()
            .map_err(|line| refuse(&format!("has a quote on line {line} that is never closed")))?;
        Ok(Self { path: path.to_owned(), text, encoding, separator, layout, rows })
    }

    /// The column named `asked`, or else the one for `assignment`.
    pub fn column(&self, asked: Option<&str>, assignment: &str) -> Result<usize, Failure> {
        let found = self.layout.grade_column(asked, assignment).and_then(|column| {
            let problem = "grades on a scale of labels, and scores need a grade in points";
            if self.layout.uses_scale(&self.rows, column) {
                Err(problem.into())
            } else {
                Ok(column)
            }
        });
        found.map_err(|problem| Failure::Input(format!("{} {problem}", self.path.display())))
    }
}

fn find_header(text: &str) -> Option<(char, usize, Layout)> {
    SEPARATORS.into_iter().find_map(|separator| {
        let rows: Vec<Row> =
            sheet::rows(text, separator).take(SAMPLE_ROWS).map_while(Result::ok).collect();
        rows.iter().take(MOST_TITLE_ROWS).enumerate().find_map(|(index, row)| {
            Some((separator, index, Layout::recognise(row, &rows[index + 1..])?))
        })
    })
}
