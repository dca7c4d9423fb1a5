//! The instructor's report: one page that needs no network or other file. The review page shows
//! the same parts.

mod outcome;
mod overview;
mod student;

use std::io::{self, Write};
use std::sync::LazyLock;

use base64::Engine;
use gradeline_results::SubmissionResult;
use gradeline_text::ci_log;
use minijinja::{Environment, UndefinedBehavior, Value};
use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::student::Summary;
use self::student::{Detail, Student};
use super::Grading;
use super::wording::who;

pub const STYLE: &str = include_str!("style.css");
/// Searches, sorts and filters the students. The page reads whole without it.
const SCRIPT: &str = include_str!("students.js");

/// The bytes that all students' sections share, so that a browser can still open the page.
const STUDENTS_BUDGET: usize = 24 << 20;
/// In a larger class, passed tests would use up the budget, and a section is parsed only as it is
/// opened.
const SMALL_CLASS: usize = 150;

static TEMPLATES: LazyLock<Environment> = LazyLock::new(|| {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    for (name, source) in [
        ("overview.html", include_str!("overview.html")),
        ("student.html", include_str!("student.html")),
        ("results.html", include_str!("results.html")),
        ("parts.html", include_str!("parts.html")),
        ("style.css", STYLE),
    ] {
        templates.add_template(name, source).expect("the template is valid");
    }
    templates
});

/// These stand in overview.html where the students and the script go. Escaped text can't hold them.
const STUDENTS_PLACE: &str = "<!-- students -->";
const SCRIPT_PLACE: &str = "<!-- script -->";

/// Writes the page a student at a time.
pub(super) fn write(grading: Grading, output: &mut dyn Write) -> io::Result<()> {
    let digest = base64::engine::general_purpose::STANDARD.encode(Sha256::digest(SCRIPT));
    let frame = render("overview.html", &overview::Overview::new(grading, digest)?)?;
    let (top, bottom) = frame.split_once(STUDENTS_PLACE).unwrap_or((&frame, ""));
    output.write_all(top.as_bytes())?;
    let submissions = &grading.results.submissions;
    for position in by_name(submissions) {
        let submission = grading.transcripts.restore(&submissions[position])?;
        output.write_all(section(position, &submission, submissions.len())?.as_bytes())?;
    }
    let script = format!("<script type=\"module\">{SCRIPT}</script>");
    writeln!(output, "{}", bottom.replacen(SCRIPT_PLACE, &script, 1))
}

/// One student's tests and transcripts, as their section of the report shows them.
pub fn results(submission: &SubmissionResult) -> io::Result<String> {
    render("results.html", &Student::new(0, submission, Detail::Everything, false))
}

/// The submissions' positions, in the order of their names, where 9 comes before 10.
pub fn by_name(submissions: &[SubmissionResult]) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..submissions.len()).collect();
    positions.sort_by_cached_key(|position| name_order(&submissions[*position]));
    positions
}

fn name_order(submission: &SubmissionResult) -> String {
    let name: Vec<char> = who(submission).to_lowercase().chars().collect();
    let runs = name.chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit());
    let padded = |run: &[char]| match run[0].is_ascii_digit() {
        true => format!("{:0>20}", String::from_iter(run)),
        false => String::from_iter(run),
    };
    runs.map(padded).collect()
}

/// A student's section, in as much detail as fits their share of the page.
fn section(
    position: usize,
    submission: &SubmissionResult,
    class_size: usize,
) -> io::Result<String> {
    let is_large = class_size > SMALL_CLASS;
    let at = |detail| render("student.html", &Student::new(position, submission, detail, is_large));
    let fullest_first = [Detail::Everything, Detail::Failures, Detail::ShortFailures];
    for detail in fullest_first.into_iter().skip(usize::from(is_large)) {
        let section = at(detail)?;
        if section.len() <= STUDENTS_BUDGET / class_size {
            return Ok(section);
        }
    }
    at(Detail::Causes)
}

fn render(name: &str, view: &impl Serialize) -> io::Result<String> {
    let view = from_json(serde_json::to_value(view)?);
    let html = TEMPLATES.get_template(name).and_then(|template| template.render(view));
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
        Self { position, name: who(submission) }
    }
}
