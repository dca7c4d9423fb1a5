//! Banks in CSV and TSV, as spreadsheets save them.

use std::ops::Range;

use super::Snippet;
use super::keys::{Key, Keys};
use super::question::options;
use super::tree::{Node, SyntaxError, Value};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header may stand, below titles and notes.
pub(super) const HEADER_SEARCH_ROWS: usize = 30;
/// Bytes kept of a column's title, which every row holds a copy of.
pub(super) const MAX_TITLE: usize = 256;
pub(super) const NO_HEADER: &str = "no row names the columns `code` and `output`; add a header, or \
    say what yours are called with --key code=NAME --key output=NAME";

struct Row {
    cells: Vec<String>,
    span: Range<usize>,
    /// Where each cell stands. `None` if a quote is open.
    cell_spans: Option<Vec<Range<usize>>>,
}

/// A mapping for each row below the header, and the delimiter.
pub(super) fn entries(text: &str, keys: &Keys) -> Result<(Vec<Node>, u8), SyntaxError> {
    let is_header = |row: &Row| is_header(row.cells.iter().map(String::as_str), keys);
    for delimiter in DELIMITERS {
        let header = rows(text, text, delimiter).take(HEADER_SEARCH_ROWS).find(is_header);
        let Some(header) = header else { continue };
        let is_spaced = header.cells[1..].iter().all(|name| name.starts_with(' '));
        let parted = if is_spaced { &spaces_as_delimiters(text, delimiter) } else { text };
        let mut rows = rows(parted, text, delimiter);
        let Some(header) = rows.find(is_header) else { continue };
        let is_data = |row: &Row| {
            row.cells != header.cells && row.cells.iter().any(|cell| !cell.trim().is_empty())
        };
        let entries = rows.filter(is_data).map(|row| entry(&header, row, delimiter));
        return Ok((entries.collect(), delimiter));
    }
    if text.trim().is_empty() {
        return Ok((Vec::new(), b','));
    }
    Err(SyntaxError::new(0, NO_HEADER))
}

pub(super) fn is_header<'a>(cells: impl Iterator<Item = &'a str> + Clone, keys: &Keys) -> bool {
    let names = |key| cells.clone().any(|it| keys.means(it, key));
    let has_options = || cells.clone().filter_map(options::column).count() > 1;
    names(Key::Code) && (names(Key::Output) || names(Key::Options) || has_options())
}

/// For a table typed with a space after each delimiter, which the CSV reader would take as part of
/// the cell. The space becomes a second delimiter, so that no byte moves.
fn spaces_as_delimiters(text: &str, delimiter: u8) -> String {
    let delimiter = char::from(delimiter);
    let (mut previous, mut starts_cell, mut is_quoted, mut in_quotes) = ('\n', true, false, false);
    let letters = text.chars().map(|letter| {
        let is_gap = starts_cell && letter == ' ' && previous == delimiter;
        is_quoted = if starts_cell { letter == '"' } else { is_quoted };
        in_quotes ^= is_quoted && letter == '"';
        starts_cell = is_gap || !in_quotes && (letter == delimiter || letter == '\n');
        previous = letter;
        if is_gap { delimiter } else { letter }
    });
    letters.collect()
}

/// `text` is `typed`, perhaps after `spaces_as_delimiters`.
fn rows<'a>(text: &'a str, typed: &'a str, delimiter: u8) -> impl Iterator<Item = Row> + 'a {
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
        let span = start..start + raw.trim_end_matches(['\r', '\n']).len();
        let mut cells: Vec<String> = cells.iter().map(str::to_owned).collect();
        let mut cell_spans = cell_spans(text, &span, delimiter);
        if let Some(spans) = &mut cell_spans {
            let is_cell =
                |span: &Range<usize>| !(span.is_empty() && typed[span.end..].starts_with(' '));
            let mut kept = spans.iter().map(is_cell);
            cells.retain(|_| kept.next().unwrap_or(true));
            spans.retain(is_cell);
        }
        Some(Row { cells, span, cell_spans })
    })
}

fn entry(header: &Row, row: Row, delimiter: u8) -> Node {
    let unreadable = |why: &str| Node::new(Value::unreadable(why), row.span.clone());
    let Some(spans) = row.cell_spans else {
        return unreadable("a cell's opening quote is never closed");
    };
    if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.trim().is_empty()) {
        return unreadable(&format!(
            "the row has more cells than the header; put a cell that holds {:?} in double quotes",
            char::from(delimiter)
        ));
    }
    let fields = header.cells.iter().zip(&row.cells).zip(spans).map(|((name, cell), span)| {
        let name = &name[..name.floor_char_boundary(MAX_TITLE)];
        (Node::string(name, header.span.clone()), Node::string(cell, span))
    });
    Node::new(Value::Map(fields.collect()), row.span.clone())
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
    let answers = snippet.question.iter_mut().flat_map(|question| &mut question.answers);
    let answers = answers.map(|answer| &mut answer.text);
    for cell in snippet.distractors.iter_mut().chain([&mut snippet.output]).chain(answers) {
        if matches!(cell.as_str(), "TRUE" | "FALSE") {
            cell[1..].make_ascii_lowercase();
        }
    }
}
