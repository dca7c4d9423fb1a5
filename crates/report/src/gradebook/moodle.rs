//! Finds the columns of Moodle's grading worksheet.
//!
//! Their titles are translated, but their order is fixed: identifier, [name, address and the like],
//! status, [group], [marker], grade, maximum, [workflow state], whether the grade can be changed,
//! the submission's date, [its text], the grade's date, [feedback]. Titles serve for a sheet whose
//! columns somebody has moved or deleted.

use super::layout::{Columns, Person, find, split_brackets};
use super::sheet::{Row, read_number};

const FULL_NAME: [&str; 4] = ["full name", "vollständiger name", "nom complet", "nombre completo"];
const GROUP: [&str; 4] = ["group", "gruppe", "groupe", "grupo"];
const NO: [&str; 20] = [
    "no",
    "nein",
    "non",
    "nee",
    "não",
    "nu",
    "ne",
    "nej",
    "nei",
    "nie",
    "ez",
    "ei",
    "hayır",
    "нет",
    "ні",
    "όχι",
    "否",
    "いいえ",
    "아니오",
    "لا",
];

pub(super) struct Worksheet {
    identifier: usize,
    name: Option<usize>,
    /// The group's column, or those of which one may be it.
    groups: Vec<usize>,
    pub grade: usize,
    /// Those that may say that the grade can't be changed.
    locks: Vec<usize>,
    pub feedback: Option<usize>,
}

impl Worksheet {
    /// `rows` are some of those below the `header`.
    pub(super) fn recognise(header: &Row, columns: &Columns, rows: &[Row]) -> Option<Self> {
        let first_titled = header.values().position(|title| !title.is_empty())?;
        let identifier = find(columns, &["identifier"]).unwrap_or(first_titled);
        let by_order = grade_by_order(header, identifier, rows);
        // "Last modified (grade)" often names the grade's column in its brackets.
        let named = header.values().filter_map(split_brackets);
        let by_brackets =
            named.filter_map(|(_, name)| find(columns, &[&name.to_lowercase()])).last();
        let in_english = find(columns, &["identifier"]).and(find(columns, &["grade"]));
        let grade = in_english.or(by_order).or(by_brackets)?;

        let is_status = |column: &usize| header.get(*column).eq_ignore_ascii_case("status");
        let mut between = (identifier + 1..grade).filter(|column| !is_status(column));
        let groups = match find(columns, &GROUP) {
            Some(column) => vec![column],
            None if in_english.is_some() => Vec::new(),
            None => (grade.saturating_sub(2).max(identifier + 2)..grade).collect(),
        };
        let name = find(columns, &FULL_NAME).or(between.find(|column| !groups.contains(column)));
        let titled_lock =
            find(columns, &["grade can be changed", "bewertung kann geändert werden"]);
        let by_place = by_order.into_iter().flat_map(|grade| [grade + 2, grade + 3]);
        let locks = titled_lock.map_or_else(|| by_place.collect(), |column| vec![column]);
        let feedback = feedback(header, grade, by_order.is_some() && in_english.is_none());
        Some(Self { identifier, name, groups, grade, locks, feedback })
    }

    pub(super) fn is_locked(&self, row: &Row) -> bool {
        self.locks.iter().any(|column| NO.contains(&row.get(*column).to_lowercase().as_str()))
    }

    pub(super) fn person(&self, row: &Row) -> Option<Person> {
        let (word, id) = split_identifier(row.get(self.identifier))?;
        let address = row.values().find(|cell| cell.contains('@') && !cell.contains(' '));
        Some(Person {
            name: self.name.map_or("", |column| row.get(column)).to_owned(),
            // Under blind marking, a download calls everybody by this word.
            alias: Some(word.to_owned()),
            keys: [id].into_iter().chain(address).map(str::to_owned).collect(),
            groups: self.groups.iter().map(|column| row.get(*column).to_owned()).collect(),
        })
    }
}

/// `Participant 12` as its word, which depends on the language, and its number.
fn split_identifier(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|last: char| last.is_ascii_digit());
    Some((word, &cell[word.len()..])).filter(|(_, id)| !id.is_empty())
}

/// The maximum is the same number in every row, with words after it. The grade stands before it.
fn grade_by_order(header: &Row, identifier: usize, rows: &[Row]) -> Option<usize> {
    let word = |row: &Row| Some(split_identifier(row.get(identifier))?.0.to_owned());
    let rows: Vec<&Row> = rows.iter().filter(|row| word(row).is_some()).collect();
    let first = *rows.first()?;
    let is_worksheet = word(header).is_none()
        && word(first).is_some_and(|word| word.contains(char::is_alphabetic))
        && rows.iter().all(|row| word(row) == word(first));
    let is_grade = |grade: &usize| {
        let maximum = read_number(first.get(grade + 1));
        let fits = |row: &&Row| {
            (row.get(*grade).is_empty() || read_number(row.get(*grade)).is_some())
                && read_number(row.get(grade + 1)) == maximum
                && row.get(grade + 2).contains(char::is_alphabetic)
        };
        // A row whose cells have shifted is refused later, by itself.
        let mut whole = rows.iter().copied().filter(|row| row.0.len() <= header.0.len());
        maximum.is_some() && whole.all(|row| fits(&row))
    };
    (identifier + 2..header.0.len().saturating_sub(4)).rfind(is_grade).filter(|_| is_worksheet)
}

/// Feedback plugins add their columns after the date of the grade, whose title has brackets.
fn feedback(header: &Row, grade: usize, is_in_order: bool) -> Option<usize> {
    let later = || grade + 1..header.0.len();
    let is_titled = |column: &usize| {
        let title = header.get(*column).to_lowercase();
        ["feedback", "comment", "kommentar", "coment"].iter().any(|word| title.contains(word))
    };
    let is_date = |column: &usize| header.get(*column).contains(['(', '（']);
    let after_dates = later().filter(is_date).nth(1).map(|date| date + 1);
    let is_last = |column: &usize| is_in_order && column + 1 == header.0.len();
    later().rfind(is_titled).or(after_dates.filter(is_last))
}
