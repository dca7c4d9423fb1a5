//! Banks in CSV and TSV, as spreadsheets save them.

use std::ops::Range;

use super::Snippet;
use super::keys::{Key, Keys};
use super::slot::Style;
use super::tree::{Node, SyntaxError, Value};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may stand, below titles and notes.
const HEADER_SEARCH_ROWS: usize = 30;

struct Row {
    cells: csv::StringRecord,
    span: Range<usize>,
}

/// A mapping for each row below the header.
pub(super) fn entries(text: &str, keys: &Keys) -> Result<Vec<Node>, SyntaxError> {
    let names = |row: &Row, key| {
        row.cells.iter().any(|cell| keys.meaning(cell).is_some_and(|(found, _)| found == key))
    };
    for delimiter in DELIMITERS {
        let mut rows = rows(text, delimiter);
        let is_header = |row: &Row| names(row, Key::Code) && names(row, Key::Output);
        let Some(header) = rows.by_ref().take(HEADER_SEARCH_ROWS).find(is_header) else { continue };
        let is_data = |row: &Row| {
            row.cells != header.cells && row.cells.iter().any(|cell| !cell.trim().is_empty())
        };
        return Ok(rows.filter(is_data).map(|row| entry(text, &header, &row, delimiter)).collect());
    }
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let message = "no row names the columns `code` and `output`; add a header, or say what \
                   yours are called with --key code=NAME --key output=NAME";
    Err(SyntaxError::new(0, message))
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    let mut reader = builder.from_reader(text.as_bytes());
    std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        let mut cells = csv::StringRecord::new();
        reader.read_record(&mut cells).ok().filter(|found| *found)?;
        let end = reader.position().byte() as usize;
        let raw = text.get(start..end)?.trim_start_matches(['\r', '\n']);
        let start = end - raw.len();
        Some(Row { cells, span: start..start + raw.trim_end_matches(['\r', '\n']).len() })
    })
}

fn entry(text: &str, header: &Row, row: &Row, delimiter: u8) -> Node {
    let unreadable = |why: &str| Node::fixed(Value::Unreadable(why.into()), row.span.clone());
    let Some(spans) = cell_spans(text, &row.span, delimiter) else {
        return unreadable("a cell's opening quote is never closed");
    };
    if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty()) {
        return unreadable(&format!(
            "the row has more cells than the header; put a cell that holds {:?} in double quotes",
            char::from(delimiter)
        ));
    }
    let fields = header.cells.iter().zip(&row.cells).zip(spans).map(|((name, cell), span)| {
        let style = Style::Cell { delimiter };
        (name.to_owned(), Node { value: Value::Text(cell.to_owned()), span, style })
    });
    Node::fixed(Value::Map(fields.collect()), row.span.clone())
}

/// Where each cell of a row stands, which the CSV reader does not tell. `None` if a quote is open.
fn cell_spans(text: &str, row: &Range<usize>, delimiter: u8) -> Option<Vec<Range<usize>>> {
    let bytes = text.as_bytes();
    let (mut spans, mut start, mut in_quotes) = (Vec::new(), row.start, false);
    for at in row.clone() {
        if bytes[at] == b'"' && bytes[start] == b'"' {
            in_quotes = !in_quotes && (at == start || bytes[at - 1] == b'"');
        } else if bytes[at] == delimiter && !in_quotes {
            spans.push(start..at);
            start = at + 1;
        }
    }
    spans.push(start..row.end);
    (!in_quotes).then_some(spans)
}

/// Undoes a spreadsheet's saving `True` as `TRUE`, unless the code could well print capitals.
pub(super) fn restore_booleans(snippet: &mut Snippet) {
    let shouts = ["TRUE", "FALSE", "upper", "swapcase"].iter().any(|w| snippet.code.contains(w));
    if shouts || matches!(snippet.output.as_str(), "True" | "False") {
        return;
    }
    for cell in snippet.distractors.iter_mut().chain([&mut snippet.output]) {
        if matches!(cell.as_str(), "TRUE" | "FALSE") {
            cell[1..].make_ascii_lowercase();
        }
    }
}
