//! The instructor's report: one page that needs no script, network or other file.

mod causes;
mod overview;
mod student;

use std::io::{self, Write};

use gradeline_results::SubmissionResult;
use gradeline_text::ci_log;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde::Serialize;

use self::student::{Detail, Student};
use super::Grading;

/// The bytes that all students' sections share, so that a browser can still open the page.
const STUDENTS_BUDGET: usize = 24 << 20;
/// In a larger class, passed tests would use up the budget.
const SMALL_CLASS: usize = 150;

const TEMPLATES: [(&str, &str); 4] = [
    ("overview.html", include_str!("overview.html")),
    ("student.html", include_str!("student.html")),
    ("parts.html", include_str!("parts.html")),
    ("style.css", include_str!("style.css")),
];

/// Stands in overview.html where the students go. Escaped text can't hold it.
const STUDENTS_PLACE: &str = "<!-- students -->";

/// Writes the page a student at a time.
pub(super) fn write(grading: Grading, output: &mut dyn Write) -> io::Result<()> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, source) in TEMPLATES {
        templates.add_template(name, source).map_err(io::Error::other)?;
    }
    let frame = render(&templates, "overview.html", &overview::Overview::new(grading)?)?;
    let (top, bottom) = frame.split_once(STUDENTS_PLACE).unwrap_or((&frame, ""));
    output.write_all(top.as_bytes())?;
    for (position, submission) in grading.submissions().enumerate() {
        let section =
            section(&templates, position, &submission?, grading.results.submissions.len())?;
        output.write_all(section.as_bytes())?;
    }
    writeln!(output, "{bottom}")
}

/// A student's section, in as much detail as fits their share of the page.
fn section(
    templates: &Environment,
    position: usize,
    submission: &SubmissionResult,
    class_size: usize,
) -> io::Result<String> {
    let at =
        |detail| render(templates, "student.html", &Student::new(position, submission, detail));
    let fullest_first = [Detail::Everything, Detail::Failures, Detail::ShortFailures];
    for detail in fullest_first.into_iter().skip(usize::from(class_size > SMALL_CLASS)) {
        let section = at(detail)?;
        if section.len() <= STUDENTS_BUDGET / class_size {
            return Ok(section);
        }
    }
    at(Detail::Causes)
}

fn render(templates: &Environment, name: &str, view: &impl Serialize) -> io::Result<String> {
    let view = from_json(serde_json::to_value(view)?);
    let html = templates.get_template(name).and_then(|template| template.render(view));
    Ok(ci_log::markup(&html.map_err(io::Error::other)?).into_owned())
}

fn from_json(json: serde_json::Value) -> Value {
    use serde_json::Value as Json;
    match json {
        Json::Null => Value::from(()),
        Json::Bool(value) => value.into(),
        Json::Number(number) => number.as_u64().map_or_else(|| number.as_f64().into(), Value::from),
        Json::String(text) => text.into(),
        Json::Array(items) => items.into_iter().map(from_json).collect::<Vec<_>>().into(),
        Json::Object(fields) => {
            let fields = fields.into_iter().map(|(key, field)| (key, from_json(field)));
            fields.collect::<std::collections::BTreeMap<_, _>>().into()
        }
    }
}

/// A link to a student's section.
#[derive(Serialize)]
struct Link {
    position: usize,
    name: String,
}

impl Link {
    fn new(position: usize, submission: &SubmissionResult) -> Self {
        Self { position, name: super::wording::who(submission) }
    }
}
