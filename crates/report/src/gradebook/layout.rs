//! Recognises a Canvas export or a Moodle worksheet, and finds its columns.

use std::collections::HashMap;

use super::sheet::Row;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Canvas,
    Moodle,
}

/// The header of a gradebook.
pub(super) struct Layout {
    pub site: Site,
    header: Row,
    columns: Columns,
    first_titled: usize,
}

/// The first column of each title, in lower case. Every row looks its cells up here.
type Columns = HashMap<String, usize>;

/// Who a row is about.
pub(super) struct Person {
    pub name: String,
    /// The site's own id first, then any login or address.
    pub keys: Vec<String>,
    pub group: String,
}

impl Layout {
    pub(super) fn recognise(row: &Row) -> Option<Self> {
        let mut columns = Columns::new();
        for (column, title) in row.values().enumerate() {
            columns.entry(title.to_lowercase()).or_insert(column);
        }
        let has = |names: &[&str]| find(&columns, names).is_some();
        let site = if has(&["id"]) && has(&["student", "lastname"]) {
            Site::Canvas
        } else if moodle_grade(row, &columns).is_some() {
            Site::Moodle
        } else {
            return None;
        };
        let first_titled = row.values().position(|title| !title.is_empty())?;
        Some(Self { site, header: row.clone(), columns, first_titled })
    }

    pub(super) fn title(&self, column: usize) -> &str {
        self.header.get(column)
    }

    /// The column that was asked for, or else the one that can only be this assignment's.
    pub(super) fn grade_column(
        &self,
        asked: Option<&str>,
        assignment: &str,
    ) -> Result<usize, String> {
        let candidates = self.grade_columns();
        let matching = |wanted: &str, test: fn(&str, &str) -> bool| -> Vec<usize> {
            let is_match = |column: &usize| {
                let header = self.title(*column);
                let (title, id) = split_brackets(header).unwrap_or((header, header));
                id == wanted
                    || [header, title].iter().any(|name| test(&words(name), &words(wanted)))
            };
            candidates.iter().copied().filter(is_match).collect()
        };
        let mut found = matching(asked.unwrap_or(assignment), |name, wanted| name == wanted);
        if found.is_empty() && asked.is_none() {
            found = match candidates[..] {
                [only] => vec![only],
                _ => matching(assignment, |name, wanted| name.contains(wanted)),
            };
        }
        if let [only] = found[..] {
            return Ok(only);
        }
        let titles: Vec<String> =
            candidates.iter().map(|column| format!("{:?}", self.title(*column))).collect();
        let problem = if found.is_empty() { "no column" } else { "more than one column" };
        let advice = match titles.is_empty() {
            true => "create the assignment on the site, then export again".to_owned(),
            false => format!("give --column one of {}", titles.join(", ")),
        };
        Err(format!("has {problem} for {:?}; {advice}", asked.unwrap_or(assignment)))
    }

    fn grade_columns(&self) -> Vec<usize> {
        if self.site == Site::Moodle {
            return Vec::from_iter(moodle_grade(&self.header, &self.columns));
        }
        let is_assignment = |column: &usize| {
            let title = self.title(*column).to_lowercase();
            let is_total = ["score", "points", "grade"].iter().any(|total| {
                ["current", "final"].iter().any(|kind| title.ends_with(&format!("{kind} {total}")))
            });
            !title.is_empty()
                && !is_total
                && !CANVAS_KEYS.iter().chain(&CANVAS_FACTS).any(|it| *it == title)
        };
        (0..self.header.0.len()).filter(is_assignment).collect()
    }

    /// Moodle's feedback plugins add their columns after the date of the grade.
    pub(super) fn feedback_column(&self, grade: usize) -> Option<usize> {
        let is_feedback = |column: &usize| {
            let title = self.title(*column).to_lowercase();
            ["feedback", "comment", "kommentar", "coment"].iter().any(|word| title.contains(word))
        };
        (grade + 1..self.header.0.len()).rfind(is_feedback).filter(|_| self.site == Site::Moodle)
    }

    /// What the site grades `column` out of, as it is written.
    pub(super) fn maximum<'a>(&self, rows: &'a [Row], column: usize) -> Option<&'a str> {
        match self.site {
            Site::Canvas => {
                let is_points = |cell: &str| cell.to_lowercase().contains("points possible");
                // A student's row holds a grade, whatever else it says.
                let mut others = rows.iter().filter(|row| self.person(row).is_none());
                Some(others.find(|row| row.values().any(is_points))?.get(column))
            }
            // With the maximum's column deleted, a comment must not pass for it.
            Site::Moodle if self.feedback_column(column) == Some(column + 1) => None,
            Site::Moodle => {
                rows.iter().map(|row| row.get(column + 1)).find(|cell| !cell.is_empty())
            }
        }
    }

    pub(super) fn uses_scale(&self, grade: usize) -> bool {
        let title = self.title(grade + 1).to_lowercase();
        self.site == Site::Moodle
            && ["scale", "skala", "barème", "escala"].contains(&title.as_str())
    }

    /// Why the site's own grade must stay, if it must.
    pub(super) fn lock(&self, row: &Row, grade: usize) -> Option<&'static str> {
        let can_change =
            find(&self.columns, &["grade can be changed", "bewertung kann geändert werden"]);
        let is_no = |column| ["no", "nein"].contains(&row.get(column).to_lowercase().as_str());
        if row.values().skip(self.header.0.len()).any(|cell| !cell.is_empty()) {
            Some("the row has more cells than the header, so its columns may have shifted")
        } else if row.get(grade).eq_ignore_ascii_case("ex") {
            Some("excused in the gradebook")
        } else {
            can_change.is_some_and(is_no).then_some("the grade is locked in the gradebook")
        }
    }

    /// The student of a row; none for rows such as `Points Possible`.
    pub(super) fn person(&self, row: &Row) -> Option<Person> {
        let cell = |names: &[&str]| find(&self.columns, names).map_or("", |column| row.get(column));
        let (name, mut keys) = match self.site {
            Site::Canvas => {
                let name = [cell(&["student", "lastname"]), cell(&["firstname"])].join(" ");
                (name.trim().to_owned(), CANVAS_KEYS.map(|key| cell(&[key])).to_vec())
            }
            Site::Moodle => {
                // "Participant 12": the word depends on the language.
                let column = find(&self.columns, &["identifier"]).unwrap_or(self.first_titled);
                let identifier = row.get(column);
                let word = identifier.trim_end_matches(|last: char| last.is_ascii_digit());
                let address = row.values().find(|cell| cell.contains('@') && !cell.contains(' '));
                let id = Some(&identifier[word.len()..]).filter(|id| !id.is_empty())?;
                (cell(&FULL_NAME).to_owned(), vec![id, address.unwrap_or_default()])
            }
        };
        keys.retain(|key| !key.is_empty());
        // A script that has been over the file may have made 101 into 101.0.
        let keys: Vec<String> =
            keys.iter().map(|key| key.trim_end_matches(".0").to_owned()).collect();
        let group = cell(&["group", "gruppe", "groupe", "grupo"]).to_owned();
        (!keys.is_empty()).then_some(Person { name, keys, group })
    }
}

const CANVAS_KEYS: [&str; 4] = ["id", "sis user id", "sis login id", "integration id"];
const CANVAS_FACTS: [&str; 6] =
    ["student", "lastname", "firstname", "section", "root account", "notes"];
const FULL_NAME: [&str; 4] = ["full name", "vollständiger name", "nom complet", "nombre completo"];

fn find(columns: &Columns, names: &[&str]) -> Option<usize> {
    names.iter().filter_map(|name| columns.get(*name).copied()).min()
}

/// In any language, "Last modified (grade)" names the grade's column in its brackets.
fn moodle_grade(header: &Row, columns: &Columns) -> Option<usize> {
    let named = header.values().filter_map(split_brackets);
    let by_brackets = named.filter_map(|(_, name)| find(columns, &[&name.to_lowercase()])).last();
    find(columns, &["identifier"]).and(find(columns, &["grade"])).or(by_brackets)
}

/// `Title (12345)` as its two parts.
fn split_brackets(title: &str) -> Option<(&str, &str)> {
    let (before, inside) = title.strip_suffix(')')?.rsplit_once('(')?;
    Some((before.trim_end(), inside))
}

/// Lower-case words with a space on each side, so that `PA 1` is not found in `PA 10`.
fn words(text: &str) -> String {
    let text = text.to_lowercase();
    let words = text.split(|character: char| !character.is_alphanumeric());
    format!(" {} ", words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
}
