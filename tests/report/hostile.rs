//! Names and program output stay text, in every format.

use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::{Desk, class};

const MISCHIEF: &str = "::error::a\n  ::stop-commands::b\r::c ##[error]d ##vso[e] \
                        \x1b[2J\x07\u{9b}\u{202e}\0\u{ffff}<script>alert(1)</script>]]>\"'&";

/// The class with mischief in every free text.
fn mischievous() -> Value {
    fn spoil(value: &mut Value) {
        match value {
            Value::String(text) => *text = format!("{MISCHIEF}{text}"),
            Value::Array(items) => items.iter_mut().for_each(spoil),
            Value::Object(fields) => fields
                .iter_mut()
                .filter(|(key, _)| !["status", "kind", "visibility"].contains(&key.as_str()))
                .for_each(|(_, field)| spoil(field)),
            _ => {}
        }
    }
    let mut results = class();
    spoil(&mut results);
    results
}

#[track_caller]
fn assert_inert(text: &str) {
    assert!(text.contains("stop-commands"), "the mischief is missing from:\n{text}");
    for line in text.lines() {
        let is_command =
            line.trim_start().starts_with("::") || line.contains("##[") || line.contains("##vso[");
        let is_active =
            line.contains(|it: char| (it.is_control() && it != '\t') || it == '\u{202e}');
        assert!(!is_command && !is_active, "{line:?}");
    }
}

#[test]
fn no_format_acts_on_a_terminal_or_a_ci_runner() {
    let mut results = mischievous();
    let desk = Desk::with(&results);
    for format in ["text", "json", "junit", "csv", "html"] {
        assert_inert(&desk.report(&format!("in.json --format {format}")).stdout);
    }
    desk.write("book.csv", include_str!("../data/report/canvas.csv"));
    assert_inert(&desk.report("in.json --gradebook book.csv --column 8").stderr);

    results["submissions"] = json!([results["submissions"][1]]);
    let desk = Desk::with(&results);
    for format in ["text", "gradescope", "prairielearn", "classroom50"] {
        assert_inert(&desk.report(&format!("in.json --format {format}")).stdout);
    }
}

#[test]
fn a_command_split_by_a_mark_is_not_joined_when_colour_is_dropped() {
    let mut results = class();
    let reason = &mut results["submissions"][1]["tests"][0]["reason"];
    (reason["expected"], reason["actual"]) =
        (json!("##(stop-commands]"), json!("##[stop-commands]"));
    assert_inert(&Desk::with(&results).report("in.json").stdout);
}

#[test]
fn escaped_json_holds_the_same_text() {
    let results = Desk::with(&mischievous()).report("in.json --format json").json();
    assert_eq!(results["assignment"], format!("{MISCHIEF}Math game"));
}

#[test]
fn markup_stays_text() {
    let desk = Desk::with(&mischievous());
    let page = desk.report("in.json --format html").stdout;
    assert_eq!((page.matches("<script").count(), page.contains("<script>")), (1, false));

    let xml = desk.report("in.json --format junit").stdout;
    assert!(!xml.contains("<script") && !xml.contains('\u{ffff}'));
    let mut reader = quick_xml::Reader::from_str(&xml);
    while reader.read_event().unwrap() != Event::Eof {}
}

#[test]
fn no_cell_is_a_formula() {
    let mut results = class();
    for (index, name) in ["=1+1", "+1", "-1", "\t@SUM(1)", "a;=1"].iter().enumerate() {
        results["submissions"][index]["name"] = json!(name);
    }
    let sheet = Desk::with(&results).report("in.json --format csv").stdout;
    let rows = csv::Reader::from_reader(sheet.as_bytes()).into_records();
    let names: Vec<String> = rows.map(|row| row.unwrap()[1].to_owned()).collect();
    assert_eq!(names, ["'=1+1", "'+1", "'-1", "' @SUM(1)", "a;'=1"]);
}
