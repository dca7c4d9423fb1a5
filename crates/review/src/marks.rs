//! Reads a person's marks from a table: a row for each student, a column for each thing to set.

use std::collections::{HashMap, HashSet};

use gradeline_report::gradebook::names;
use gradeline_report::table::Table;
use gradeline_report::{GRADES_COLUMNS, rounded};
use gradeline_results::{Status, SubmissionResult};
use gradeline_text::formula::unguarded;
use serde_json::{Value, json};

use crate::desk::Desk;
use crate::overrides_file::Change;

/// The titles that the column of students may have, the surest first.
pub(crate) const STUDENT: [&str; 3] = ["id", "student", "email"];
/// The columns of grades.csv that nobody sets.
const FACTS: [&str; 8] = ["", "id", "student", "name", "email", "max_score", "status", "late"];
const OWN_KEYS: [&str; 4] = ["score", "comment", "due", "handed_in"];

/// What a column sets: the key under a student's id, and the field in it if it has several.
struct Column {
    key: Vec<String>,
    field: Option<&'static str>,
}

/// What differs from the results. An error continues the file's name.
pub(crate) fn changes(table: &Table, desk: &Desk) -> Result<Vec<Change>, String> {
    let submissions = &desk.class.results.submissions;
    let Some(sample) = submissions.first() else { return Ok(Vec::new()) };
    // In a copy of grades.csv, `score` is the old sum and not a person's choice.
    let is_grades = table.column(&["max_score"]).is_some();
    let is_ignored = |title: &str| {
        FACTS.contains(&title) || (is_grades && ["score", "late_penalty"].contains(&title))
    };
    let tests = submissions.iter().flat_map(|submission| &submission.tests);
    let test_ids: HashSet<&str> = tests.map(|test| test.id.as_str()).collect();
    let mut columns = Vec::new();
    for (index, title) in table.titles.iter().enumerate() {
        let name = &*unguarded(title);
        // grades.csv titles a test by its id, even if that is a word such as `comment`.
        let column = if is_grades && test_ids.contains(name) && !GRADES_COLUMNS.contains(&name) {
            Column { key: vec!["tests".into(), name.into()], field: Some("score") }
        } else if is_ignored(&title.to_lowercase()) {
            continue;
        } else {
            column(name, sample, desk)?
        };
        if table.titles[..index].contains(title) {
            return Err(format!("has two columns titled {title:?}"));
        }
        columns.push((index, column));
    }
    let mut by_key: HashMap<String, Vec<&SubmissionResult>> = HashMap::new();
    for submission in submissions {
        let email = submission.student.email.as_ref().map(|email| email.to_lowercase());
        for key in
            email.filter(|email| *email != submission.id).into_iter().chain([submission.id.clone()])
        {
            by_key.entry(key).or_default().push(submission);
        }
    }
    let (mut changes, mut seen) = (Vec::<Change>::new(), HashSet::new());
    for (number, row) in &table.rows {
        let cell = |titles: &[&str]| {
            table.column(titles).map_or("".into(), |column| unguarded(&row[column]))
        };
        let (key, name) = (&*cell(&STUDENT), &*cell(&["name"]));
        let found = by_key.get(key).or(by_key.get(&key.to_lowercase())).map(Vec::as_slice);
        let Some([student]) = found else {
            return Err(format!(
                "names {key:?} in row {number}, who is no one student of this class"
            ));
        };
        if student.student.name.as_ref().is_some_and(|known| names::differ(known, name)) {
            return Err(format!(
                "gives {key:?} the name {name:?} in row {number}, which is not theirs"
            ));
        } else if !seen.insert(&student.id) {
            return Err(format!("names {key:?} a second time in row {number}"));
        }
        let first = changes.len();
        for (index, Column { key, field }) in &columns {
            let written = unguarded(&row[*index]);
            let Some(text) = new_text(&written, key, *field, student) else {
                continue;
            };
            if is_points(key, *field) && !text.parse().is_ok_and(f64::is_finite) {
                let title = &table.titles[*index];
                return Err(format!(
                    "has {text:?} under {title:?} in row {number}, which is no number"
                ));
            }
            let at = changes[first..].iter().position(|change| change.key == *key).unwrap_or_else(
                || {
                    let was =
                        key.iter().fold(desk.file.student(&student.id), |value, part| &value[part]);
                    let (value, was) = (was.clone(), was.clone());
                    changes.push(Change {
                        student: student.id.clone(),
                        key: key.clone(),
                        value,
                        was,
                    });
                    changes.len() - 1 - first
                },
            );
            set_field(&mut changes[first + at], *field, text);
        }
    }
    changes.retain(|change| change.value != change.was);
    Ok(changes)
}

fn column(title: &str, sample: &SubmissionResult, desk: &Desk) -> Result<Column, String> {
    if let Some(key) =
        OWN_KEYS.iter().find(|key| key.eq_ignore_ascii_case(&title.replace(' ', "_")))
    {
        return Ok(Column { key: vec![(*key).into()], field: None });
    }
    let assignment = &desk.class.assignment;
    let subject = |title: &str| {
        let is_it = |id: &str, name: &str, title: &str| {
            id.eq_ignore_ascii_case(title) || name.eq_ignore_ascii_case(title)
        };
        let (as_test, as_line) =
            (title.trim_start_matches("test:"), title.trim_start_matches("rubric:"));
        let whole = assignment.tests.iter().find(|it| is_it(&it.id, &it.name, as_test));
        let case = || assignment.test_of(as_test).map(|_| as_test);
        let line = || sample.rubric.iter().find(|it| is_it(&it.id, &it.name, as_line));
        let test = whole.map(|test| test.id.as_str()).or_else(case);
        test.map(|id| vec!["tests".into(), id.into()])
            .or_else(|| Some(vec!["rubric".into(), line()?.id.clone()]))
    };
    let lower = title.to_ascii_lowercase();
    let commented = lower.strip_suffix("comment").map(|start| &title[..start.len()]);
    let commented = commented.map(|it| it.trim_end_matches([' ', '_', ':']));
    match (subject(title), commented.and_then(subject)) {
        (Some(key), _) => Ok(Column { field: Some(main_field(&key)), key }),
        (None, Some(key)) => Ok(Column { key, field: Some("comment") }),
        (None, None) => Err(format!(
            "has the column {title:?}, which is no test, no rubric line, and none of {}",
            OWN_KEYS.join(", ")
        )),
    }
}

/// The field that a test's or a rubric line's short form stands for.
fn main_field(key: &[String]) -> &'static str {
    if key[0] == "tests" { "score" } else { "level" }
}

fn is_points(key: &[String], field: Option<&str>) -> bool {
    field == Some("score") || key[0] == "score"
}

/// The cell as the overrides spell it, unless it is empty or says what the results already do.
fn new_text(
    cell: &str,
    key: &[String],
    field: Option<&str>,
    student: &SubmissionResult,
) -> Option<String> {
    let text = if is_points(key, field) { cell.replace(',', ".") } else { cell.to_owned() };
    let is_known = match (key, field) {
        ([_, id], Some("score")) => {
            student.tests.iter().filter(|test| test.id == *id).any(|test| {
                let is_open =
                    test.reason.as_ref().is_some_and(|reason| reason.kind.is_unobserved());
                // grades.csv shows 0.125 as 0.13.
                let spellings = [test.score, rounded(test.score)];
                let is_equal = text.parse().is_ok_and(|points: f64| {
                    spellings.iter().any(|known| (points - known).abs() < 1e-6)
                });
                is_equal && !is_open && test.status != Status::Error
            })
        }
        ([_, id], Some("level")) => {
            let mut settled =
                student.rubric.iter().filter(|it| it.id == *id && it.pending.is_empty());
            text.ends_with("(so far)") || settled.any(|line| line.level.as_ref() == Some(&text))
        }
        _ => false,
    };
    (!text.is_empty() && !is_known).then_some(text)
}

fn set_field(change: &mut Change, field: Option<&str>, text: String) {
    let main = main_field(&change.key);
    match (field, &mut change.value) {
        (Some(field), Value::Object(fields)) => drop(fields.insert(field.into(), text.into())),
        (Some("comment"), Value::Null) => change.value = json!({"comment": text}),
        (Some("comment"), short) => *short = json!({main: short, "comment": text}),
        _ => change.value = text.into(),
    }
}
