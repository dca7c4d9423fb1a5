//! The spreadsheet that Kahoot imports. Its cells are short, and it has none for an explanation.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook};

use super::{Item, NOTHING, PROMPT, Written, shown};
use crate::bank::Snippet;

/// Kahoot's template has said 120 and 75; these lower ones are also in use, and satisfy both.
const QUESTION_LENGTH: usize = 95;
const ANSWER_LENGTH: usize = 60;
const SECONDS: u32 = 60;

/// From 0: the importer looks for its headers in row 8.
const HEADER_ROW: u32 = 7;
const HEADERS: [&str; 7] = [
    "Question",
    "Answer 1",
    "Answer 2",
    "Answer 3",
    "Answer 4",
    "Time limit (sec)",
    "Correct answer(s)",
];

pub(super) fn check(snippet: &Snippet) -> Result<(), String> {
    for (part, length, limit) in [
        ("question", length(&question(snippet)), QUESTION_LENGTH),
        ("output", length(shown(&snippet.output)), ANSWER_LENGTH),
    ] {
        if length > limit {
            return Err(format!("its {part} has {length} characters, and Kahoot holds {limit}"));
        }
    }
    Ok(())
}

pub(super) fn holds_answer(text: &str) -> bool {
    length(text) <= ANSWER_LENGTH
}

pub(super) fn write(title: &str, items: &[Item]) -> Written {
    let mut workbook = Workbook::new();
    // The date would be all that differed between two exports.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let (bold, code) = (Format::new().set_bold(), Format::new().set_font_name("Courier New"));
    let code = code.set_text_wrap();
    let sheet = workbook.add_worksheet();
    sheet.set_column_width(1, 50)?.set_column_range_width(2, 7, 20)?;
    sheet.write_string_with_format(1, 1, title, &bold)?;
    sheet.write_row_with_format(HEADER_ROW, 1, HEADERS, &bold)?;
    for (number, item) in (1u32..).zip(items) {
        let row = HEADER_ROW + number;
        let options = item.options.iter().map(|text| answer(text));
        sheet.write_number(row, 0, number)?;
        sheet.write_string_with_format(row, 1, question(item.snippet), &code)?;
        sheet.write_row_with_format(row, 2, options, &code)?;
        sheet.write_row(row, 6, [SECONDS, item.right as u32 + 1])?;
    }
    Ok(workbook.save_to_buffer()?)
}

pub(super) fn notes(items: &[Item]) -> Vec<String> {
    let note = |words: &str, applies: fn(&Item) -> bool| {
        let names: Vec<_> = items.iter().filter(|item| applies(item)).map(Item::name).collect();
        (!names.is_empty()).then(|| format!("{words}: {}", names.join(", ")))
    };
    let notes = [
        note("Kahoot has no place for the explanations of", |item| {
            item.snippet.explanation.is_some()
        }),
        note("the file keeps line breaks and spacing, but Kahoot may not; look over", |item| {
            let is_spaced = |text: &str| text.contains(['\n', '\t']) || text.contains("  ");
            is_spaced(shown(&item.snippet.code))
                || item.options.iter().any(|text| is_spaced(text) || text.starts_with(' '))
        }),
    ];
    notes.into_iter().flatten().collect()
}

/// The code, under the prompt when there is room for both.
fn question(snippet: &Snippet) -> String {
    let input = snippet.stdin.as_deref().map(|stdin| format!("\nInput:\n{}", shown(stdin)));
    let bare = format!("{}{}", shown(&snippet.code), input.unwrap_or_default());
    let asked = format!("{PROMPT}\n{bare}");
    if length(&asked) <= QUESTION_LENGTH { asked } else { bare }
}

fn answer(text: &str) -> &str {
    if text.trim().is_empty() { NOTHING } else { text }
}

/// As a spreadsheet and a browser count, where an emoji is two.
fn length(text: &str) -> usize {
    text.encode_utf16().count()
}
