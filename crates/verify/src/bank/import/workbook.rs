//! Banks in Excel's workbooks. Every sheet with a header is read.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};
use gradeline_text::tree::Style;

use super::archive::{self, damaged};
use crate::bank::keys::{Key, Keys};
use crate::bank::table::{self, HEADER_SEARCH_ROWS, MAX_TITLE};
use crate::bank::tree::{Node, Value};

const MAX_CELLS: usize = 2_000_000;
/// Cells may share their text, so this is not bounded by the size of the file.
const MAX_TEXT_MEGABYTES: usize = 256;

/// By column.
type Row = BTreeMap<u32, Value>;

/// A mapping for each row below a header. Its span starts at the row's number. A cell that holds a
/// number is a plain scalar: how it was typed is lost.
pub(in crate::bank) fn entries(bytes: &[u8], keys: &Keys) -> Result<Vec<Node>, String> {
    archive::open(bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut entries, mut has_header, mut cells, mut text) = (Vec::new(), false, 0, 0);
    for name in workbook.sheet_names() {
        // A chart is a sheet too.
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(calamine::XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(damaged)?,
        };
        let mut rows = BTreeMap::<u32, Row>::new();
        while let Some(cell) = reader.next_cell().map_err(damaged)? {
            let Some(value) = value(cell.get_value()) else { continue };
            cells += 1;
            text += text_of(&value).len();
            if cells > MAX_CELLS || text > MAX_TEXT_MEGABYTES << 20 {
                return Err(format!("it has over {MAX_CELLS} cells or {MAX_TEXT_MEGABYTES} MB"));
            }
            let (row, column) = cell.get_position();
            rows.entry(row).or_default().insert(column, value);
        }
        let is_header = |row: &Row| table::is_header(row.values().map(text_of), keys);
        let mut rows = rows.into_iter();
        let header = rows.by_ref().take(HEADER_SEARCH_ROWS).find(|(_, row)| is_header(row));
        let Some((_, header)) = header else { continue };
        has_header = true;
        let data =
            rows.filter(|(_, row)| !row.values().map(text_of).eq(header.values().map(text_of)));
        entries.extend(
            data.filter_map(|(number, row)| entry(&header, row, number as usize + 1, keys)),
        );
    }
    if has_header { Ok(entries) } else { Err(table::NO_HEADER.into()) }
}

/// `None` for a row with nothing under the header, such as a template's numbered ones.
fn entry(header: &Row, row: Row, number: usize, keys: &Keys) -> Option<Node> {
    let span = number..number;
    let field = |name: &Value, value| {
        let name = text_of(name);
        let name = &name[..name.floor_char_boundary(MAX_TITLE)];
        (Node::string(name, span.clone()), Node::new(value, span.clone()))
    };
    // An empty cell is not stored, and may be an output.
    let output = header.iter().take(100).filter(|(column, name)| {
        !row.contains_key(column) && keys.means(text_of(name), Key::Output)
    });
    let empty: Vec<_> =
        output.map(|(_, name)| field(name, Value::Scalar(String::new(), Style::Quoted))).collect();
    let mut fields: Vec<_> =
        row.into_iter().filter_map(|(at, value)| Some(field(header.get(&at)?, value))).collect();
    (!fields.is_empty()).then(|| {
        fields.extend(empty);
        Node::new(Value::Map(fields), span.clone())
    })
}

fn value(cell: &DataRef) -> Option<Value> {
    let text = |text: &str| Value::Scalar(text.to_owned(), Style::Quoted);
    Some(match cell {
        DataRef::Empty | DataRef::SharedString("") => return None,
        DataRef::String(string) if string.is_empty() => return None,
        DataRef::String(string) => text(string),
        DataRef::SharedString(string) => text(string),
        DataRef::Bool(truth) => text(if *truth { "TRUE" } else { "FALSE" }),
        DataRef::Int(number) => Value::Scalar(number.to_string(), Style::Plain),
        DataRef::Float(number) => Value::Scalar(number.to_string(), Style::Plain),
        _ => Value::unreadable(
            "the spreadsheet made a date or an error of it; type it after an apostrophe",
        ),
    })
}

fn text_of(value: &Value) -> &str {
    if let Value::Scalar(text, _) = value { text } else { "" }
}
