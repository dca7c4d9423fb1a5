//! Recognises a gradebook of Canvas, Moodle or Brightspace, and finds its columns.

use std::collections::HashMap;

use super::moodle::Worksheet;
use super::sheet::Row;

const CANVAS_KEYS: [&str; 4] = ["id", "sis user id", "sis login id", "integration id"];
const CANVAS_FACTS: [&str; 6] =
    ["student", "lastname", "firstname", "section", "root account", "notes"];
const BRIGHTSPACE_KEYS: [&str; 3] = ["orgdefinedid", "username", "email"];
/// Follows an item's name in the title of its column, and may be followed by `<Numeric …>`.
const POINTS_GRADE: &str = " Points Grade";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Brightspace,
    Canvas,
    Moodle,
}

/// The header of a gradebook.
pub(super) struct Layout {
    pub site: Site,
    header: Row,
    columns: Columns,
    /// For Moodle.
    worksheet: Option<Worksheet>,
}

/// The first column of each title, in lower case. Every row looks its cells up here.
pub(super) type Columns = HashMap<String, usize>;

/// Who a row is about.
#[derive(Default)]
pub(super) struct Person {
    pub name: String,
    /// What else a download may call them.
    pub alias: Option<String>,
    /// The site's own id first, then any login or address.
    pub keys: Vec<String>,
    /// The name of their group, or the cells of which one may be it.
    pub groups: Vec<String>,
}

impl Layout {
    /// `rows` are some of those below the `header`.
    pub(super) fn recognise(header: &Row, rows: &[Row]) -> Option<Self> {
        let mut columns = Columns::new();
        for (column, title) in header.values().enumerate() {
            columns.entry(title.to_lowercase()).or_insert(column);
        }
        let has = |names: &[&str]| find(&columns, names).is_some();
        let has_item = header.values().any(|title| title.contains(POINTS_GRADE));
        let (site, worksheet) = if has(&["id"]) && has(&["student", "lastname"]) {
            (Site::Canvas, None)
        } else if has(&BRIGHTSPACE_KEYS[..2]) && (has_item || has(&["end-of-line indicator"])) {
            (Site::Brightspace, None)
        } else {
            (Site::Moodle, Some(Worksheet::recognise(header, &columns, rows)?))
        };
        Some(Self { site, header: header.clone(), columns, worksheet })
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
                let (title, id) = match header.split_once(POINTS_GRADE) {
                    Some((item, _)) => (item, header),
                    None => split_brackets(header).unwrap_or((header, header)),
                };
                // The maximum in Brightspace's header is no part of the item's name.
                let named = header.split(" <").next().unwrap_or(header);
                id == wanted || [named, title].iter().any(|name| test(&words(name), &words(wanted)))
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
        if let Some(worksheet) = &self.worksheet {
            return vec![worksheet.grade];
        }
        let is_assignment = |column: &usize| match self.site {
            Site::Brightspace => self.title(*column).contains(POINTS_GRADE),
            _ => is_canvas_assignment(&self.title(*column).to_lowercase()),
        };
        (0..self.header.0.len()).filter(is_assignment).collect()
    }

    pub(super) fn feedback_column(&self) -> Option<usize> {
        self.worksheet.as_ref()?.feedback
    }

    /// What the site grades `column` out of, as it is written.
    pub(super) fn maximum<'a>(&'a self, rows: &'a [Row], column: usize) -> Option<&'a str> {
        match self.site {
            Site::Brightspace => {
                self.title(column).split_once("MaxPoints:")?.1.split([' ', '>']).next()
            }
            Site::Canvas => {
                let is_points = |cell: &str| cell.to_lowercase().contains("points possible");
                // A student's row holds a grade, whatever else it says.
                let mut others = rows.iter().filter(|row| self.person(row).is_none());
                Some(others.find(|row| row.values().any(is_points))?.get(column))
            }
            // With the maximum's column deleted, a comment must not pass for it.
            Site::Moodle if self.feedback_column() == Some(column + 1) => None,
            Site::Moodle => {
                rows.iter().map(|row| row.get(column + 1)).find(|cell| !cell.is_empty())
            }
        }
    }

    /// A scale stands in the maximum's place, with a label on each line.
    pub(super) fn uses_scale(&self, rows: &[Row], grade: usize) -> bool {
        let title = self.title(grade + 1).to_lowercase();
        self.site == Site::Moodle
            && (["scale", "skala", "barème", "escala"].contains(&title.as_str())
                || self.maximum(rows, grade).is_some_and(|cell| cell.contains('\n')))
    }

    /// Why nothing in the row can be trusted, if so.
    pub(super) fn shift(&self, row: &Row) -> Option<&'static str> {
        let is_long = row.values().skip(self.header.0.len()).any(|cell| !cell.is_empty());
        is_long.then_some("the row has more cells than the header, so its columns may have shifted")
    }

    /// Why the site's own grade must stay, if it must.
    pub(super) fn lock(&self, row: &Row, grade: usize) -> Option<&'static str> {
        if let Some(shift) = self.shift(row) {
            Some(shift)
        } else if row.get(grade).eq_ignore_ascii_case("ex") {
            Some("excused in the gradebook")
        } else {
            let is_locked = self.worksheet.as_ref().is_some_and(|it| it.is_locked(row));
            is_locked.then_some("the grade is locked in the gradebook")
        }
    }

    /// The student of a row; none for rows such as `Points Possible`.
    pub(super) fn person(&self, row: &Row) -> Option<Person> {
        if let Some(worksheet) = &self.worksheet {
            return worksheet.person(row);
        }
        let cell = |names: &[&str]| find(&self.columns, names).map_or("", |column| row.get(column));
        let (name, keys) = match self.site {
            Site::Brightspace => {
                ([cell(&["first name"]), cell(&["last name"])], &BRIGHTSPACE_KEYS[..])
            }
            _ => ([cell(&["student", "lastname"]), cell(&["firstname"])], &CANVAS_KEYS[..]),
        };
        // Brightspace puts # before an id, and a script may have made 101 into 101.0.
        let keys =
            keys.iter().map(|key| cell(&[key]).trim_start_matches('#').trim_end_matches(".0"));
        let keys: Vec<String> = keys.filter(|key| !key.is_empty()).map(str::to_owned).collect();
        let group = find(&self.columns, &["group"]).map(|column| row.get(column).to_owned());
        let (name, groups) = (name.join(" ").trim().to_owned(), Vec::from_iter(group));
        (!keys.is_empty()).then_some(Person { name, alias: None, keys, groups })
    }
}

fn is_canvas_assignment(title: &str) -> bool {
    // With a grading period, a total reads `Current Score (Fall 2020)`. An assignment has its id there.
    let period = split_brackets(title).filter(|(_, inside)| inside.parse::<u64>().is_err());
    let title = period.map_or(title, |(before, _)| before);
    let is_total = ["score", "points", "grade"].iter().any(|total| {
        let kinds = ["current", "final", "override"];
        kinds.iter().any(|kind| title.ends_with(&format!("{kind} {total}")))
    });
    !title.is_empty()
        && !is_total
        && !CANVAS_KEYS.iter().chain(&CANVAS_FACTS).any(|it| *it == title)
}

pub(super) fn find(columns: &Columns, names: &[&str]) -> Option<usize> {
    names.iter().filter_map(|name| columns.get(*name).copied()).min()
}

/// `Title (12345)` as its two parts.
pub(super) fn split_brackets(title: &str) -> Option<(&str, &str)> {
    let (before, inside) = title.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((before.trim_end(), inside))
}

/// Lower-case words with a space on each side, so that `PA 1` is not found in `PA 10`.
fn words(text: &str) -> String {
    format!(" {} ", super::names::words(text).join(" "))
}
